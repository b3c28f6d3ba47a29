"""Short videos cut from the sample race."""

import json
from functools import cache

from derby import samples
from derby.capture.video import VideoFile
from tools.simulator.video import write_video
from vision.reading import Frame

TRUTH = json.loads(samples.RACE_TRUTH.read_text(encoding="utf-8"))
TURNS = TRUTH["turns"]
FPS = 7.5
# The last turn, and then the first two from the stalls. The second of those is a foul.
TWO_RACES = ((TURNS[-1]["played_at"] - 2, TURNS[-1]["done_at"] + 2), (0, TURNS[1]["done_at"] + 2.5))


def cut(path, *spans):
    """Writes these (from, to) seconds, one after another."""
    write_video(path, (Frame(number / FPS, image) for number, image in enumerate(_images(spans))), 8, 20, "ultrafast")
    return path


@cache
def two_races(folder):
    """`folder` is the test run's own, so that this is made once."""
    return cut(folder / "two-races.mp4", *TWO_RACES)


def _images(spans):
    for due, end in spans:
        for frame in VideoFile(samples.RACE).frames(start=due):
            if frame.time > end:
                break
            if frame.time >= due:
                due += 1 / FPS
                yield frame.image
