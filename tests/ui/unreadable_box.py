"""A box in which nothing can be found: abstract art, with no edge to a card and no line round a space."""

import cv2
import numpy as np

from derby.editions.edition import Edition, Track
from engine import HORSES, Card, Horse, Move

CARD_WH, BOARD_WH = (440, 280), (1200, 700)
PAPER = (215, 228, 235)
CARDS = (
    Card("c01", Move(Horse.RED, 2), 1, Move(Horse.BLUE, 1)),
    Card("c02", Move(Horse.GREEN, 1), 2, Move(Horse.RED, 1)),
    Card("c03", Move(Horse.YELLOW, 3), 1, Move(Horse.PURPLE, 2)),
)


def _doodles(rng, wh, count, size, darkest):
    picture = np.full((*wh[::-1], 3), PAPER, np.uint8)
    for _ in range(count):
        corners = rng.uniform(0, wh) + rng.uniform(-size, size, (3, 2))
        cv2.fillPoly(picture, [corners.astype(np.int32)], rng.uniform(darkest, darkest + 90, 3).tolist(), cv2.LINE_AA)
    return picture


def _box(left, top, right, bottom):
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)


def unreadable_box():
    rng = np.random.default_rng(7)
    spaces = tuple(_box(x, 140, x + 150, 560) for x in range(75, 1100, 150))
    stalls = {horse: (150.0, 175.0 + 70 * lane) for lane, horse in enumerate(HORSES)}
    track = Track("a", _doodles(rng, BOARD_WH, 260, 45, darkest=110), spaces, stalls)
    return Edition(
        "Unreadable", (track,), CARDS, {card.id: _doodles(rng, CARD_WH, 40, 50, darkest=20) for card in CARDS}
    )


def deck_photo(edition):
    """The cards lie edge to edge on a cloth of their own pattern. Gives each one's corners too."""
    photo = _doodles(np.random.default_rng(8), (1600, 1000), 520, 50, darkest=20)
    width, height = CARD_WH
    corners = [_box(left, 360, left + width, 360 + height) for left in range(140, 1100, width)]
    for card, quad in zip(edition.cards, corners, strict=True):
        left, top = quad[0].astype(int)
        photo[top : top + height, left : left + width] = edition.card_pictures[card.id]
    return photo, corners


def board_photo(edition, margin=100):
    photo = np.pad(edition.tracks[0].picture, ((margin, margin), (margin, margin), (0, 0)), constant_values=50)
    return photo, _box(0, 0, *BOARD_WH) + margin
