"""The finish as a short video that phones play: H.264 in its plainest profile, at an even rate, in an MP4."""

import io
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from PIL import Image, ImageDraw

from derby.journal.journal import Journal
from derby.language import _
from derby.referee.race import Race, Turn
from derby.replay import story
from derby.replay.clips.clip import Clip, clip_of
from derby.replay.lettering import write
from derby.replay.poster import GREEN
from engine import DerbyError

FPS = 15
RESULT_S = 2.5  # for which the last picture is held, with the winner's name on it
_BT_601 = 6  # FFmpeg's number for the colour space of the clips
_OPTIONS = {"preset": "veryfast", "profile": "baseline", "crf": "21"}


def finishing_turn(race: Race) -> Turn | None:
    """The turn that brought the first horse home or, in a race that ended before that, the last."""
    last = race.turns[-1] if race.turns and race.over else None
    return next((turn for turn in race.turns if turn.finished), last)


def finish_video(journal: Journal) -> bytes:
    race = journal.race()
    turn = finishing_turn(race)
    if turn is None or (clip := clip_of(journal, turn)) is None:
        raise DerbyError(_("There is no clip of the finish."))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "finish.mp4"  # to put the index first, so that it plays as it loads, FFmpeg needs a file
        with av.open(str(path), "w", options={"movflags": "faststart"}) as video:
            stream = video.add_stream("libx264", FPS, _OPTIONS)
            stream.width, stream.height, stream.pix_fmt = clip.shots[0].width, clip.shots[0].height, "yuv420p"
            stream.codec_context.colorspace = _BT_601
            for number, frame in enumerate(_frames(clip, story.headline(race))):
                frame.pts, frame.time_base = number, 1 / Fraction(FPS)
                frame.pict_type = av.video.frame.PictureType.NONE
                video.mux(stream.encode(frame))
            video.mux(stream.encode())
        return path.read_bytes()


def _frames(clip: Clip, headline: str) -> Iterator[av.VideoFrame]:
    first = min(clip.frame_at(clip.cut.start), len(clip.shots) - 1)
    ticks = [round(ms * FPS / 1000) for ms in clip.shown_at_ms]
    try:
        with av.open(io.BytesIO(clip.mp4), "r") as video:
            for number, frame in enumerate(video.decode(video=0)):
                yield from [frame] * (ticks[number + 1] - ticks[number] if number >= first else 0)
    except av.FFmpegError:
        raise DerbyError(_("The clip of the finish is damaged.")) from None
    yield from [av.VideoFrame.from_image(_announcing(frame.to_image(), headline))] * round(RESULT_S * FPS)


def _announcing(image: Image.Image, headline: str) -> Image.Image:
    draw, band = ImageDraw.Draw(image), min(image.size) // 6
    draw.rectangle((0, image.height - band, image.width, image.height), GREEN)
    write(
        draw, (image.width / 2, image.height - band / 2), headline, max(2, band * 2 // 3), image.width * 0.9, "#ffffff"
    )
    return image
