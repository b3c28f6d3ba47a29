"""The observer on real footage, and with a camera that can't be followed."""

import json

import cv2
import numpy as np
import pytest

from derby import samples
from derby.capture.video import VideoFile
from derby.editions.edition import Edition, Track
from derby.editions.library import default_edition
from derby.journal.journal import Journal
from derby.live.pipeline import Referee
from derby.observe.observations import Look
from derby.observe.observer import Observer
from vision.reading import Frame


def test_nothing_is_read_from_behind_a_real_hand(shared):
    folder = shared / "photos" / "hands-clip"
    spans, video = json.loads((folder / "spans.json").read_text()), VideoFile(folder / "clip.avi")
    still = next(video.frames(start=np.mean(spans["clear"][1]))).image
    height, width = still.shape[:2]
    chessboard = still[: round(0.84 * height), round(0.14 * width) : round(0.63 * width)].copy()
    half = np.array([[0, 0], [0.5, 0], [0.5, 1], [0, 1]])
    halves = tuple(np.add(half, (left, 0)) * chessboard.shape[1::-1] for left in (0, 0.5))
    observer = Observer(Edition("chess", (Track("a", chessboard, halves),)))
    looks = [each for frame in video.frames(observer.wants) for each in observer.see(frame) if isinstance(each, Look)]
    handled = [look for look in looks if any(start <= look.time <= end for start, end in spans["busy"])]
    assert len(handled) > 3 and all(look.busy for look in handled)
    known = set()
    for look in looks:
        arrivals = [piece for piece in look.read if piece.serial not in known and piece.confidence >= 0.5]
        assert look not in handled or not arrivals, look
        known |= {piece.serial for piece in look.read}
    for _, end in spans["clear"][1:]:  # and it does look again whenever the hands have gone
        last_hand = max(stop for _, stop in spans["busy"] if stop < end)
        assert any(last_hand < look.time <= end and not look.busy for look in looks)


@pytest.mark.slow
def test_a_camera_that_swings_is_named_live_and_as_the_cause():
    image, rng = next(VideoFile(samples.RACE).frames()).image, np.random.default_rng(0)
    journal = Journal.create(default_edition())
    referee = Referee(default_edition(), journal)
    for tick in range(36):
        if tick == 8:
            assert referee.view.advice == () and journal.race().notes == ()
        turn = cv2.getRotationMatrix2D(tuple(rng.uniform(0, 700, 2)), rng.uniform(-50, 50) * (tick >= 8), 1)
        referee.see(Frame(tick / 8, cv2.warpAffine(image, turn, image.shape[1::-1], borderMode=cv2.BORDER_REFLECT)))
    assert referee.view.advice[0].code == "camera_moves"
    assert journal.sight.cause(journal.race()).startswith("The camera moves too much")
