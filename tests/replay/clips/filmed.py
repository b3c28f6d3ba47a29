"""A described table whose race is saved and filmed. A frame's grey level tells what was on the table."""

import io
from types import SimpleNamespace
from unittest.mock import patch

import av
import cv2
import numpy as np

from derby.journal.store import Store
from derby.replay.clips.clip import clip_of
from tests.referee.described import DescribedTable

WH = (96, 64)
CARD_GREY, HAND = 30, 200


class FilmedTable(DescribedTable):
    """The left half of the picture grows lighter with each card. The right half is white while a hand is there."""

    board, to_camera = SimpleNamespace(homography=np.diag([3.0, 2.0, 1.0])), np.eye(3)
    cards_laid, wh = 0, WH

    def __init__(self, **options):
        with patch.object(Store, "in_memory", Store.new):
            super().__init__(**options)

    def land(self, card, *args, **how):
        self.cards_laid += 1
        return super().land(card, *args, since=self.time, **how)  # when its place was last seen without it

    def wait(self, seconds=1.0):
        self.picture = np.full((*self.wh[::-1], 3), CARD_GREY * self.cards_laid, np.uint8)
        self.picture[:, self.wh[0] // 2 :] = (
            255 if self.hand else 8 * sum(p.spaces[0] for p in self.pieces.values()) % HAND
        )
        return super().wait(seconds)

    def still(self, number, moment):
        jpeg = self.journal.jpeg(self.race.turns[number - 1].key, moment)
        return jpeg and shown(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))

    def clip(self, number):
        return clip_of(self.journal, self.race.turns[number - 1])


def shown(grey):
    """The number of cards laid, and the sum of the horses' spaces or else "hand"."""
    left, right = int(grey[8, 8]), int(grey[8, -8])
    return round(left / CARD_GREY), "hand" if right > HAND else round(right / 8)


def story(mp4, first=0):
    """What a video shows, without repeats."""
    with av.open(io.BytesIO(mp4)) as video:
        frames = [shown(frame.to_ndarray(format="bgr24")[..., 1]) for frame in video.decode(video=0)][first:]
    return [frame for frame, last in zip(frames, [None, *frames], strict=False) if frame != last]


def played(clip):
    return story(clip.mp4, clip.frame_at(clip.cut.start))
