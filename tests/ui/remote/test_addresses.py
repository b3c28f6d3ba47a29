"""The choice of address, from stand-in lists of interfaces. Nothing here opens a socket."""

import socket

import ifaddr
import pytest

from derby.ui.remote.addresses import SETTING, home_addresses
from derby.ui.remote.site import Site
from engine import DerbyError


@pytest.fixture
def interfaces(monkeypatch):
    def use(listed):
        adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in listed.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    monkeypatch.delenv(SETTING)
    monkeypatch.setattr(socket, "socket", None)
    return use


@pytest.mark.parametrize(
    ("listed", "offered"),
    [
        (
            {"lo": "127.0.0.1", "docker0": "172.17.0.1", "virbr0": "192.168.122.1", "wlp3s0": "10.0.0.7"},
            ["10.0.0.7", "192.168.122.1", "172.17.0.1"],
        ),
        (
            {"bridge100": "192.168.64.1", "utun4": "10.8.0.2", "awdl0": ("fe80::1", 0, 9), "en0": "172.20.10.2"},
            ["172.20.10.2", "192.168.64.1", "10.8.0.2"],
        ),
        (
            {
                "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
                "Realtek PCIe GbE Family Controller": "169.254.3.9",
                "Intel(R) Wi-Fi 6 AX201 160MHz": "192.168.178.20",
            },
            ["192.168.178.20", "192.168.56.1"],
        ),
    ],
    ids=["Linux", "a Mac on a phone's hotspot", "Windows"],
)
def test_the_real_network_comes_first(interfaces, listed, offered):
    interfaces(listed)
    assert list(home_addresses()) == offered


def test_nothing_listens_on_an_address_that_may_face_the_internet(interfaces):
    interfaces({"lo": "127.0.0.1", "eth0": "203.0.113.5", "tailscale0": "100.64.0.3"})
    with pytest.raises(DerbyError, match="not on a home network"):
        Site("scoreboard", "http", [0], []).start("203.0.113.5")


@pytest.mark.parametrize("setting", ["0.0.0.0", "laptop", "::1"])
def test_the_setting_must_name_one_address(monkeypatch, setting):
    monkeypatch.setenv(SETTING, setting)
    with pytest.raises(DerbyError, match=SETTING):
        home_addresses()
