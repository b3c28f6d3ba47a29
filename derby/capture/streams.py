"""Network streams: their addresses, and reading them."""

import errno
import re
import socket
from urllib.parse import quote, unquote, urlsplit

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from derby.capture.decoded import frame_of
from derby.capture.video import ANY_TITLE, SourceError
from derby.language import N_
from vision.reading import Array

TIMEOUT_S = 5.0  # longer than a Wi-Fi hiccup or the gap between key frames
SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
USUAL_PATH = "/video"  # camera apps show the address of their home page, and keep the stream here
JPEG_START = b"\xff\xd8\xff"
_OPTIONS = {
    "http_proxy": "none",  # a camera is on the home network, and its password is not for a proxy
    "rtsp_flags": "prefer_tcp",
    "fflags": "nobuffer",  # the frames that were read to learn the format are old by then
    "analyzeduration": "200000",  # microseconds
}
# A login runs to the last "@", unless what comes first is plainly a device with a port and a path.
_LOGIN = re.compile(r"(?!(?:[\w-]+\.[\w.-]+|localhost|\[[\w:]+\]):\d+[/?#])([^:/?#]+):(.*)@(?=[\w\[])")


class NoVideo(SourceError):
    """The device answers, but not with video at that path."""


def stream_address(typed: str, name: str = "", password: str = "") -> str:
    """The address as FFmpeg wants it. Phone apps often show theirs without the `http://`."""
    scheme, rest = (
        given.groups() if (given := re.fullmatch(r"(\w+)://(.*)", typed.strip())) else ("http", typed.strip())
    )
    if login := _LOGIN.match(rest):
        name, password, rest = name or unquote(login[1]), password or unquote(login[2]), rest[login.end() :]
    user = f"{quote(name, safe='')}:{quote(password, safe='')}@" if name or password else ""
    url = f"{scheme.lower()}://{user}{rest}"
    try:
        parts = urlsplit(url)
        valid = parts.scheme in SCHEMES and parts.hostname and parts.port != 0 and " " not in parts.hostname
    except ValueError:
        valid = False
    if not valid:
        raise SourceError(
            N_("That is not a stream address. It should start with http:// or rtsp:// and name a device.")
        )
    return url


def stream_name(url: str) -> str:
    """What may be shown of an address. Cameras take passwords before the host, in the path and in the query."""
    parts = urlsplit(url)
    if "@" in parts.path + parts.query + parts.fragment:  # what looks like the host may be half a password
        return N_("The stream")
    return N_("The stream at {address}").format(address=parts.netloc.rpartition("@")[2])


def address_to_store(url: str) -> str:
    """The scheme, host and port, if they are enough to open the stream again. Anything more may be a password."""
    bare = re.fullmatch(rf"(https?://[^/@?#]+)(?:/|{USUAL_PATH})?|(\w+://[^/@?#]+)/?", url)
    return bare[1] or bare[2] if bare else ""


class Stream:
    """Raises SourceError, which names the cause, unless a first picture comes."""

    def __init__(self, url: str, container_format: str | None = None) -> None:
        self._reformatter = VideoReformatter()
        self._latest: av.Packet | av.VideoFrame | None = None
        try:
            self._container = av.open(url, "r", container_format, _OPTIONS, timeout=TIMEOUT_S, **ANY_TITLE)
        except av.FFmpegError as error:
            raise _failure(error, url) from None  # FFmpeg's own error quotes the password
        video = next(iter(self._container.streams.video), None)
        if video and video.codec_context:
            video.codec_context.thread_count = 1  # each further thread adds a frame of lag
            self._packets = self._container.demux(video)
            if self.grab():
                return
        self.release()
        raise _failure(None, url)

    def grab(self) -> bool:
        try:
            return any(map(self._take, self._packets))
        except av.FFmpegError:
            return False

    def retrieve(self) -> tuple[bool, Array | None]:
        if isinstance(self._latest, av.VideoFrame):
            return True, frame_of(self._latest, 0, self._reformatter).image
        data = bytes(self._latest or b"")
        return True, np.frombuffer(data, np.uint8)[data.find(JPEG_START) :]

    def release(self) -> None:
        self._container.close()

    def _take(self, packet: av.Packet) -> bool:
        # Each frame of Motion JPEG stands alone, so it can stay compressed until it turns out to be wanted.
        if packet.stream.codec_context.name == "mjpeg":
            self._latest = packet
            return JPEG_START in bytes(packet)
        try:
            frames = packet.decode()
        except av.InvalidDataError:  # a packet was lost, and the next key frame mends that
            return False
        self._latest = next((each for each in reversed(frames) if isinstance(each, av.VideoFrame)), self._latest)
        return bool(frames)


def open_stream(url: str) -> Stream:
    """A web address with no path is tried as it is, and then with `USUAL_PATH`."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        return Stream(url)
    addresses = [url, *[parts._replace(path=USUAL_PATH).geturl()] * (parts.path in ("", "/"))]
    # Small cameras send each boundary after its picture. FFmpeg reads those only as bare JPEGs, one after another.
    *first, last = [(address, container_format) for container_format in (None, "mjpeg") for address in addresses]
    for attempt in first:
        try:
            return Stream(*attempt)
        except NoVideo:
            continue
    return Stream(*last)


def _failure(error: av.FFmpegError | None, url: str) -> SourceError:
    source = stream_name(url)
    match error:
        case av.HTTPUnauthorizedError() | av.HTTPForbiddenError():
            return SourceError(N_("{source} wants the right name and password.").format(source=source))
        case ConnectionRefusedError():
            refused = N_("{source} refuses the connection. Check the port, and that the camera app is running.")
            return SourceError(refused.format(source=source))
        case OSError(errno=errno.EIO) if _is_known(urlsplit(url).hostname):  # FFmpeg says this of an unknown name too
            pass
        case av.ExitError() | OSError():
            silent = N_("{source} can't be reached. Check the address, and that it is on the same network.")
            return SourceError(silent.format(source=source))
    return NoVideo(N_("{source} answers, but gives no video. Check the end of its address.").format(source=source))


def _is_known(host: str | None) -> bool:
    try:
        return bool(socket.getaddrinfo(host, None))
    except (OSError, UnicodeError):
        return False
