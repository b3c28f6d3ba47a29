import numpy as np
import pytest

from vision.board.geometry import Board
from vision.cards.plane import Plane
from vision.geometry import rectangle

CENTRE = np.array([640, 360])


def filmed(xy, focal):
    """From the board's picture to the frame, through an equidistant fisheye lens. A long one is almost straight."""
    offset = (xy - (420, 300)) * 0.9
    radius = np.linalg.norm(offset, axis=1, keepdims=True) + 1e-9
    return CENTRE + offset / radius * focal * np.arctan(radius / focal)


@pytest.mark.parametrize("focal", [600, 900, 1e6])
def test_a_card_beside_the_board_keeps_its_size_and_shape_through_any_lens(focal):
    xy = np.random.default_rng(0).random((200, 2)) * (840, 600)
    table = Plane.under(Board.fit("a", np.zeros((600, 840, 3), np.uint8), xy, filmed(xy, focal), (1280, 720)))
    card = filmed(rectangle(168, 112) + np.array([900, 250]), focal)
    assert table.size(card) == pytest.approx((168 / 840, 112 / 840), rel=0.08)
    across = table.axes(card.mean(axis=0)[None])[0, 0, 0]
    assert across * 168 / 840 == pytest.approx(card[1, 0] - card[0, 0], rel=0.08)
