import numpy as np
import pytest

from derby.editions.edition import Track
from derby.observe.spaces import space_under, spaces_near


def box(left, top):
    return np.array([[left, top], [left + 100, top], [left + 100, top + 100], [left, top + 100]], float)


TRACK = Track(
    "t",
    np.zeros((1000, 1000, 3), np.uint8),
    spaces=tuple(box(100 * index, 100) for index in range(5)),
    ranking=tuple(box(110 * index, 400) for index in range(6)),
)


@pytest.mark.parametrize(
    ("foot", "depths", "space", "slot"),
    [
        ((285, 150), {2: 0.015, 3: -0.015}, 2, None),
        ((304, 150), {3: 0.004, 2: -0.004}, 3, None),
        ((285, 220), {2: -0.02, 3: -0.025}, 2, None),
        ((250, 300), {}, None, None),
        ((160, 450), {4: 0.05}, 4, 1),
    ],
)
def test_where_a_foot_stands(foot, depths, space, slot):
    found, place = spaces_near(TRACK, foot)
    assert (found, space_under(found), place) == (pytest.approx(depths), space, slot)
