"""Measures of how well the camera shows the board."""

import cv2
import numpy as np

from vision.board.geometry import Board
from vision.reading import Picture, Point

WORK_SIDE_PX = 400
BURNT_OUT = 245  # level from which a channel holds no more detail
# Levels by which the most colourful pixels differ from a shade of the picture's own tint: none, and surely some.
# Between them lies a dim room, but also the colour that lingers in compressed video once the camera has lost it.
NO_COLOUR, SOME_COLOUR = 8, 28
FADED = 0.3  # of the usual colourfulness for that brightness, below which it has been lost
COLOURFUL_PX = 12  # of a small frame: half a horse
SETTLING = 0.02  # the share of the usual colourfulness that each frame makes up
GLARE_SHARE = 0.01  # of the board: enough to hide a few horses


def brightness(image: Picture) -> float:
    """Level, 0 to 255, of the picture's lightest parts, so that a dark table is not taken for a dark room."""
    return float(np.quantile(image[::8, ::8].max(axis=2), 0.97))


class ColourWatcher:
    """A camera's night mode gives shades of one tint, grey or not."""

    def __init__(self) -> None:
        self._usual = 0.0

    def has_colour(self, small: Picture) -> bool:
        tint = np.add(cv2.mean(small)[:3], 1)
        shades = cv2.transform(small, np.outer(tint, tint) / (tint @ tint))
        counts = cv2.calcHist([cv2.absdiff(small, shades).reshape(len(small), -1)], [0], None, [256], [0, 256]).ravel()
        level = np.count_nonzero(np.cumsum(counts[::-1]) >= COLOURFUL_PX) - 1
        colourfulness = level / tint.max()
        if level < NO_COLOUR or (level < SOME_COLOUR and colourfulness < FADED * self._usual):
            return False
        self._usual += (colourfulness - self._usual) * (SETTLING if self._usual else 1)
        return True


def _side_by_side(image: Picture, board: Board) -> tuple[Picture, Picture, float]:
    scale = WORK_SIDE_PX / float(np.sqrt(board.picture.shape[0] * board.picture.shape[1]))
    live = board.flatten(image, scale)
    return live, cv2.resize(board.picture, live.shape[1::-1], interpolation=cv2.INTER_AREA), scale


def sharpness(image: Picture, board: Board) -> float:
    """How much of the print's fine detail arrives, against its coarse detail: 1 is all. Noise does not raise it."""
    bands = []
    for picture in _side_by_side(image, board)[:2]:
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
        fine, middle, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma)[12:-12, 12:-12] for sigma in (0.8, 2, 5))
        bands.append((fine - middle, middle - coarse))
    fine, coarse = (
        float((live * printed).sum() / (printed**2 + 1e-6).sum()) for live, printed in zip(*bands, strict=True)
    )
    return fine / max(coarse, 1e-3)


def glare(image: Picture, board: Board) -> Point | None:
    """The middle, in the frame, of the largest patch of board that glare has burnt white."""
    live, printed, scale = _side_by_side(image, board)
    white = (live.min(axis=2) >= BURNT_OUT) & (printed.min(axis=2) < 0.8 * np.quantile(printed, 0.99))
    count, _, stats, middles = cv2.connectedComponentsWithStats(white.astype(np.uint8))
    if count < 2 or stats[1:, cv2.CC_STAT_AREA].max() < GLARE_SHARE * white.size:
        return None
    x, y = board.to_frame(middles[1 + stats[1:, cv2.CC_STAT_AREA].argmax()] / scale)[0]
    return float(x), float(y)
