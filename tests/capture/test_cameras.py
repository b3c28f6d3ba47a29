import asyncio
import sys
import threading
from types import SimpleNamespace

import cv2
import pytest

from derby import capture
from derby.capture import cameras, webcam
from derby.capture.video import SourceError
from tests.capture.back_ends import V4L2, AVFoundation, DirectShow

each_back_end = pytest.mark.parametrize("kind", [DirectShow, AVFoundation, V4L2])


class Mac:
    """PyObjC's AVFoundation. The list of cameras changes only while the main thread runs its run loop."""

    AVMediaTypeVideo = "vide"

    def __init__(self):
        self.permission, self.plugged_in = 3, ["Lid", "Desk", "Desk"]
        self.listed = list(self.plugged_in)
        self.NSDate = SimpleNamespace(dateWithTimeIntervalSinceNow_=float)
        self.NSRunLoop = SimpleNamespace(mainRunLoop=lambda: SimpleNamespace(runUntilDate_=self.run))
        self.AVCaptureDevice = SimpleNamespace(authorizationStatusForMediaType_=lambda kind: self.permission)

    def run(self, until):
        if threading.current_thread() is threading.main_thread():
            self.listed = list(self.plugged_in)


@pytest.fixture
def mac(monkeypatch):
    mac = Mac()
    monkeypatch.setitem(sys.modules, "AVFoundation", mac)
    monkeypatch.setattr(cameras, "BACK_END", cv2.CAP_AVFOUNDATION)
    monkeypatch.setattr(
        cameras, "enumerate_cameras", lambda _: [SimpleNamespace(name=n, index=i) for i, n in enumerate(mac.listed)]
    )
    yield mac
    sys.modules.pop("derby.capture.macos", None)
    vars(capture).pop("macos", None)


@pytest.fixture
def plug_in(mac, monkeypatch):
    """Makes a stand-in the camera "Desk", on its own system. No other camera may be opened."""

    def plug_in(device):
        monkeypatch.setattr(cameras, "BACK_END", device.back_end)
        monkeypatch.setattr(cv2, "VideoCapture", lambda *which: {(1, device.back_end): device}[which])
        monkeypatch.setattr(webcam, "monotonic", lambda: device.now)
        return device

    return plug_in


def test_twins_get_names_of_their_own(mac):
    assert cameras.list_cameras() == ["Lid", "Desk", "Desk (2)"]


@each_back_end
def test_a_usb_2_webcam_gives_1080p_at_full_rate(plug_in, kind):
    device = plug_in(kind())
    cameras.open_camera("Desk")
    assert (device.width, device.fps, device.released) == (1920, 30, False)


@each_back_end
def test_one_that_cannot_compress_is_timed_and_given_a_smaller_size(plug_in, kind):
    device = plug_in(kind(compresses=False))
    cameras.open_camera("Desk")
    assert (device.width, device.fps) == (1280, 10)


@each_back_end
def test_each_grab_waits_for_one_new_frame(plug_in, kind):
    device = plug_in(kind())
    camera = cameras.open_camera("Desk")
    began, first = device.now, device.frames
    assert all(camera.grab() for _ in range(30))
    assert camera.retrieve()[1][0, 0, 0] == first + 30
    assert device.now - began == pytest.approx(1)


@each_back_end
def test_a_camera_that_falls_silent_fails_to_grab(plug_in, kind):
    device = plug_in(kind())
    camera = cameras.open_camera("Desk")
    device.die()
    began = device.now
    assert not camera.grab()
    assert device.now - began < 11


@pytest.mark.parametrize("kind", [DirectShow, V4L2])
def test_an_unplugging_is_noticed_at_once(plug_in, kind):
    device = plug_in(kind())
    camera = cameras.open_camera("Desk")
    device.plugged_in, began = False, device.now
    assert not camera.grab()
    assert device.now == began


@each_back_end
def test_a_camera_that_is_slow_to_wake_is_not_busy(plug_in, kind):
    device = plug_in(kind(wakes_after=3.5))
    cameras.open_camera("Desk")
    assert device.width == 1920


@each_back_end
@pytest.mark.parametrize("fault", [{"opens": False}, {"wakes_after": 1000}], ids=["forbidden", "busy"])
def test_a_busy_or_forbidden_camera_gets_a_plain_message(plug_in, kind, fault):
    device = plug_in(kind(**fault))
    with pytest.raises(SourceError, match=r"Desk .*\. Close other programs"):
        cameras.open_camera("Desk")
    assert device.released


def test_an_unplugged_camera_is_named(mac):
    with pytest.raises(SourceError, match="Attic is not connected"):
        cameras.open_camera("Attic")


@pytest.mark.parametrize(("permission", "advice"), [(0, "is asking"), (1, "System Settings"), (2, "System Settings")])
def test_macos_permission_is_explained(plug_in, mac, permission, advice):
    plug_in(AVFoundation(opens=False))
    mac.permission = permission
    with pytest.raises(SourceError, match=advice):
        cameras.open_camera("Desk")


def test_macos_lists_a_camera_that_is_plugged_in_while_the_view_is_served(mac, monkeypatch):
    from derby.ui import server

    async def serve():
        async with server._lifespan(None):
            await asyncio.sleep(0)
            mac.plugged_in.append("Attic")
            assert "Attic" not in cameras.list_cameras()
            for _ in range(5):
                await asyncio.sleep(0)
            return await asyncio.to_thread(cameras.list_cameras)

    monkeypatch.setattr(cameras, "SYSTEM_NEWS_S", 0)
    monkeypatch.setattr(server, "the_live", lambda: SimpleNamespace(close=lambda: None))
    assert "Attic" in asyncio.run(serve())
