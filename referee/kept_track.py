"""A race's own copy of its track, so that it replays after its edition is edited or deleted."""

import cv2
import numpy as np

from editions.edition import Track
from referee.events import Layout, Outline
from vision.reading import Array

PICTURE_SIDE = 1000  # px: the longer side of the copy, enough for a diagram's backdrop
PICTURE_QUALITY = 80


def keep_track(track: Track) -> tuple[Layout, bytes]:
    height, width = track.picture.shape[:2]
    scale = min(1.0, PICTURE_SIDE / max(height, width))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small = cv2.resize(track.picture, size, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, PICTURE_QUALITY])[1].tobytes()
    stalls = {horse: (float(x), float(y)) for horse, (x, y) in track.stalls.items()}
    return Layout(
        (width, height), tuple(map(_outline, track.spaces)), stalls, tuple(map(_outline, track.ranking))
    ), jpeg


def restore_track(name: str, layout: Layout, jpeg: bytes | None) -> Track:
    width, height = layout.wh
    small = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    picture = np.full((height, width, 3), 255, np.uint8) if small is None else cv2.resize(small, (width, height))
    return Track(
        name,
        picture,
        tuple(np.array(outline, np.float32) for outline in layout.spaces),
        {horse: (x, y) for horse, (x, y) in layout.stalls.items()},
        tuple(np.array(outline, np.float32) for outline in layout.ranking),
    )


def _outline(corners: Array) -> Outline:
    return tuple((round(float(x), 1), round(float(y), 1)) for x, y in corners)
