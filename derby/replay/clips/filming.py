"""Films a race, but only while something happens."""

import math
from collections import deque
from contextlib import suppress

import numpy as np

from derby.referee.pieces import Pieces
from derby.replay.clips.encoder import RUN_FRAMES, Encoder
from derby.replay.clips.footage import Footage, FootageError, Shot
from derby.replay.clips.keeping import clips_on
from derby.replay.clips.resting_pieces import resting_pieces
from vision.reading import Array, Frame, Picture

# Frames are halved until they fit, which is the cheapest clean way to shrink. A scan has less time to spare,
# and half of 720p is free: the motion test has just made it.
LIVE_SIDE_PX, SCAN_SIDE_PX = 1280, 960
FRAME_GAP_S = 0.1  # the least between two frames that are filmed
# Seconds of frames that wait unencoded. A card or a horse is reported about this long after the hand set out, and
# later if the arm stayed over the track.
BEFORE_S, BEFORE_BUSY_S = 2.0, 5.0
AFTER_S = 1.5  # for the hand to leave
FIDGETING_S = 10.0  # hands that change nothing for this long are only pointing
SAVE_LIVE_S, SAVE_SCAN_S = 0.5, 10.0  # between writes: live, a foul's clip is asked for at once
MOST_UNSAVED = 20 * RUN_FRAMES  # frames, a minute's worth: before the first turn, or while the disk is full


class Filming:
    def __init__(self, footage: Footage, scanning: bool) -> None:
        self._footage = footage
        self._side_px, self._save_s = (SCAN_SIDE_PX, SAVE_SCAN_S) if scanning else (LIVE_SIDE_PX, SAVE_LIVE_S)
        self._encoder = Encoder(footage.size) if clips_on() else None
        self._waiting: deque[tuple[float, Picture, bytes]] = deque()
        self._unsaved: list[Shot] = []
        self._saved_looks = 0
        self._seen_at = self._busy_at = self._changed_at = self._active_at = self._saved_at = -math.inf

    def see(self, frame: Frame, from_board: Array | None, changed: bool, busy: bool) -> None:
        """`from_board` takes the board's own units to the frame. `changed`: a piece has moved or a card has landed."""
        time = frame.time
        self._changed_at = time if changed else self._changed_at
        self._busy_at = time if busy else self._busy_at
        if changed or (busy and time - self._changed_at < FIDGETING_S):
            self._active_at = time
        if self._encoder is None or time - self._seen_at < FRAME_GAP_S:
            return
        self._seen_at = time
        self._waiting.append((time, _fitted(frame, self._side_px), _placing(from_board, frame)))
        while self._waiting[0][0] < time - (BEFORE_BUSY_S if time - self._busy_at < AFTER_S else BEFORE_S):
            self._waiting.popleft()
        while self._waiting and time - self._active_at <= AFTER_S:
            self._unsaved.append(self._encoder.encode(*self._waiting.popleft()))
        if len(self._unsaved) > MOST_UNSAVED:
            del self._unsaved[: next(n for n, shot in enumerate(self._unsaved) if n and shot.key)]

    def save(self, tracked: Pieces, now: bool = False) -> None:
        """Writes what is due."""
        if not now and self._encoder and self._seen_at - self._saved_at < self._save_s:
            return
        self._saved_at = self._seen_at
        if not clips_on():
            self._encoder, self._unsaved = None, []
            self._waiting.clear()
        elif self._encoder is None:
            self._encoder = Encoder(self._footage.size)
        elif self._unsaved:
            with suppress(FootageError):  # the journal reports a full disk, and the frames keep for a while
                self._footage.add(self._unsaved, resting_pieces(tracked, self._saved_looks))
                self._unsaved, self._saved_looks = [], len(tracked.looks)


def _fitted(frame: Frame, side_px: int) -> Picture:
    """Of even sides, as H.264 needs."""
    width, height = frame.wh
    while max(width, height) > side_px:
        width, height = width // 2, height // 2
    size = max(2, width - width % 2), max(2, height - height % 2)
    return frame.image if size == frame.wh else frame.resized(size)


def _placing(from_board: Array | None, frame: Frame) -> bytes:
    return (
        b"" if from_board is None else (from_board / [[frame.wh[0]], [frame.wh[1]], [1]]).astype(np.float32).tobytes()
    )
