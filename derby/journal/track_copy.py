"""A race's own copy of its track, so that it replays after its edition is edited or deleted."""

import cv2

from derby.editions.edition import Edition, Track
from derby.referee.events import Began, Outline, TrackOutlines
from vision.reading import Array

PICTURE_SIDE = 1000  # px: the longer side of the copy, enough for a diagram's backdrop
PICTURE_QUALITY = 80


def keep_track(track: Track) -> tuple[TrackOutlines, bytes]:
    height, width = track.picture.shape[:2]
    scale = min(1.0, PICTURE_SIDE / max(height, width))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small = cv2.resize(track.picture, size, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, PICTURE_QUALITY])[1].tobytes()
    stalls = {horse: (float(x), float(y)) for horse, (x, y) in track.stalls.items()}
    return TrackOutlines(
        (width, height), tuple(map(_outline, track.spaces)), stalls, tuple(map(_outline, track.ranking))
    ), jpeg


def is_on(began: Began, track: Track, edition: Edition) -> bool:
    """Was the race begun on this side of the board? It may have been renamed since."""
    if any(each.name == began.track for each in edition.tracks):
        return track.name == began.track
    return began.layout is not None and began.layout.spaces == tuple(map(_outline, track.spaces))


def _outline(corners: Array) -> Outline:
    return tuple((round(float(x), 1), round(float(y), 1)) for x, y in corners)
