import socket
import threading
from base64 import b64encode
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import cv2
import numpy as np
import pytest

from derby.capture import streams
from derby.capture.video import SourceError
from tests.capture.test_video import write_video
from tools.simulator.phone import PhoneStream

JPEG = cv2.imencode(".jpg", np.full((48, 64, 3), 90, np.uint8))[1].tobytes()
PART = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s" % (len(JPEG), JPEG)


@contextmanager
def camera(body, login=None):
    """Serves `body` on loopback, and gives its address."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            allowed = login is None or self.headers["Authorization"] == f"Basic {b64encode(login.encode()).decode()}"
            self.send_response(200 if allowed else 401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.send_header("Content-Type", "multipart/x-mixed-replace;boundary=frame")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(body * allowed)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def first_picture(url):
    stream = streams.open_stream(url)
    assert stream.grab()
    data = stream.retrieve()[1]
    stream.release()
    return data if data.ndim == 3 else cv2.imdecode(data, cv2.IMREAD_COLOR)


@pytest.mark.parametrize("part", [b"--frame\r\n%s\r\n" % PART, PART + b"\r\n--frame\r\n"], ids=["before", "after"])
def test_motion_jpeg_is_read_wherever_its_boundary_is(part):
    with camera(part * 200) as address:
        assert (first_picture(f"http://{address}/stream") == 90).all()


def test_h264_is_read(tmp_path):
    with av.open(str(write_video(tmp_path / "a.ts", range(0, 9000, 100)))) as written:
        assert written.format.name == "mpegts"
    with camera((tmp_path / "a.ts").read_bytes()) as address:
        assert first_picture(f"http://{address}/live").shape == (64, 96, 3)


def test_no_proxy_is_asked(monkeypatch):
    with camera(b"") as proxy, PhoneStream(JPEG, 60) as phone:
        monkeypatch.setenv("http_proxy", f"http://{proxy}")
        monkeypatch.delenv("no_proxy", raising=False)
        assert (first_picture(f"http://{phone.address}/video") == 90).all()


@pytest.mark.parametrize("password", ["a#b", "a/b", "2468/x", "a?b", "[a]", "a@b:c", "á +%"])
def test_a_password_may_hold_anything_in_the_address_or_in_its_field(password):
    with camera(b"--frame\r\n%s\r\n" % PART * 200, f"me:{password}") as address:
        url = streams.stream_address(f"{address}/video", "me", password)
        assert url == streams.stream_address(f"http://me:{password}@{address}/video")
        assert first_picture(url).size and streams.stream_name(url).endswith(address)


def test_each_failure_names_its_cause_and_no_password(monkeypatch):
    def cause(address):
        with pytest.raises(SourceError) as error:
            streams.open_stream(f"http://me:hunter2@{address}/live")
        assert "hunter2" not in str(error.value)
        return str(error.value)

    with camera(PART, "me:other") as locked, camera(b"<html>Camera app</html>") as page:
        assert "name and password" in cause(locked) and "gives no video" in cause(page)
    monkeypatch.setattr(streams, "TIMEOUT_S", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "refuses the connection" in cause(address)
        silent.listen()
        assert "can't be reached" in cause(address)


@pytest.mark.parametrize(("typed", "served"), [("", "/video"), ("/", "/video"), ("?pin=1", "/video"), ("", "/")])
def test_an_address_with_no_path_also_tries_video(typed, served):
    with PhoneStream(cv2.imencode(".jpg", np.zeros((48, 64, 3), np.uint8))[1].tobytes(), 60, served) as phone:
        capture = streams.open_stream(streams.stream_address(phone.address + typed))
        assert capture.grab()
        capture.release()
        with pytest.raises(SourceError, match="gives no video"):
            streams.open_stream(f"http://{phone.address}/elsewhere")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" phone.test:8080/video ", "http://phone.test:8080/video"),
        ("RTSP://me:Secret@phone.test/Live", "rtsp://me:Secret@phone.test/Live"),
    ],
)
def test_addresses_are_taken_as_people_type_them(typed, url):
    assert streams.stream_address(typed) == url


@pytest.mark.parametrize("typed", ["", "my phone", "file:///race.mp4", "rtsp://me:hunter2@", "http://["])
def test_what_is_no_address_is_refused_without_repeating_it(typed):
    with pytest.raises(SourceError, match="not a stream address") as error:
        streams.stream_address(typed)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://me:2468@phone.test:554/live",
        "rtsp://phone.test/me/2468/live",
        "http://phone.test/2468/video",
        "rtsp://me:a@2468@phone.test/live",
        "rtsp://me:2468/x@phone.test/live",
        "http://phone.test/video?user=me&pwd=2468",
        "http://phone.test/video?pwd=a@2468",
        "rtsp://phone.test/user=me_password=2468_channel=1.sdp",
    ],
)
def test_a_password_is_never_in_a_streams_name(url):
    assert "2468" not in streams.stream_name(url)
    assert streams.address_to_store(url) == ""
