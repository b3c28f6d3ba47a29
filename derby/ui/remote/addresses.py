"""This computer's addresses on the home network, read from its list of interfaces. No socket is opened."""

import os
import re
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from derby.language import _
from engine import DerbyError

SETTING = "DERBY_REMOTE_ADDRESS"
# In the order in which home routers favour them. Any other address may face the internet, and is never offered.
HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
# Virtual machines, containers and VPNs have such addresses too, but a phone seldom reaches them.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|lx[cd]br|vmnet|vboxnet|u?tun|tap|wg|ppp|ipsec|zt)"
    r"|virtual|vmware|hyper-v|vpn|wireguard|wintun|tunnel|zerotier",
    re.IGNORECASE,
)


def home_addresses() -> dict[str, str]:
    """Each address with the name of its interface, the likeliest first."""
    if chosen := os.environ.get(SETTING):
        return {_checked(chosen): SETTING}
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), rank, ip.ip, ip.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        for rank, network in enumerate(HOME_NETWORKS)
        if isinstance(ip.ip, str) and IPv4Address(ip.ip) in network
    ]
    return {address: name for _, _, address, name in sorted(found)}


def _checked(text: str) -> str:
    try:
        address = IPv4Address(text)
    except ValueError:
        address = None
    if address is None or address.is_unspecified:
        problem = _("{name} is {value}. It must be one of this computer's addresses, like 192.168.1.20.")
        raise DerbyError(problem.format(name=SETTING, value=repr(text)))
    return str(address)
