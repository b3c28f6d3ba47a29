"""Where a live race's pictures come from."""

from dataclasses import dataclass, field
from functools import partial
from typing import Literal, TypeAlias

from derby import samples
from derby.capture import cameras, streams
from derby.capture.feeds import BrowserFeed, CaptureFeed, Feed, FileFeed
from derby.capture.phone import PhoneFeed
from derby.capture.screen import Screen
from derby.capture.video import Recording, recording_name
from derby.language import N_
from derby.referee.race import DEMO

Kind: TypeAlias = Literal["camera", "browser", "phone", "stream", "video", "demo", "taps"]

CAMERA_FROZEN_S = 3.0  # a working sensor's noise makes every frame differ
STREAM_FROZEN_S = 30.0  # compression hides that noise, but not across several key frames


@dataclass(frozen=True)
class Source:
    """`where` is a camera's name, a stream's address with its password, or a video's paths, one on each line."""

    kind: Kind
    where: str = field(default="", repr=False)

    @property
    def name(self) -> str:
        """Safe to show, log and save."""
        match self.kind:
            case "camera":
                return self.where
            case "browser":
                return self.where or N_("The browser's camera")
            case "phone":
                return N_("The phone")
            case "stream":
                return streams.stream_name(self.where)
            case "video":
                return recording_name(self.where.split("\n"))
            case "demo":
                return DEMO
            case "taps":
                return N_("By taps")

    @property
    def recorded(self) -> bool:
        return self.kind in ("video", "demo")

    def open(self, screen: Screen, start: float = 0.0, hold: bool = False) -> Feed:
        """Returns at once; a camera that is slow or missing shows in the feed's status."""
        match self.kind:
            case "camera":
                return CaptureFeed(self.name, partial(cameras.open_camera, self.where), screen, CAMERA_FROZEN_S)
            case "browser":
                return BrowserFeed(screen)
            case "phone":
                return PhoneFeed(screen)
            case "stream":
                return CaptureFeed(self.name, partial(streams.open_stream, self.where), screen, STREAM_FROZEN_S)
            case "video" | "demo":
                return FileFeed(
                    Recording(self.where.split("\n") if self.where else [samples.RACE]), screen, start, hold
                )
            case "taps":
                raise ValueError("Play by taps has no pictures")


TAPS = Source("taps")
