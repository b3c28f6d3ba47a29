import json

import numpy as np
import pytest

from derby.editions.edition import Edition, Track
from derby.editions.folder import save_edition
from engine import HORSES, Card, Horse, Move


@pytest.fixture
def tiny():
    """A whole edition that takes no time to save."""

    def box(left, top):
        return np.array([(0, 0), (10, 0), (10, 10), (0, 10)], np.float32) + np.float32([left, top])

    track = Track(
        "a",
        np.full((40, 64, 3), 90, np.uint8),
        tuple(box(10 * index, 0) for index in range(3)),
        {horse: (1.0 + index, 5.0) for index, horse in enumerate(HORSES)},
        tuple(box(10 * index, 20) for index in range(6)),
    )
    cards = (
        Card("c1", Move(Horse.RED, 3), 2, Move(Horse.GREEN, 1)),
        Card("c2", Move(Horse.BLUE, 0), 12, Move(Horse.YELLOW, 4)),
    )
    pictures = {"c1": np.full((20, 30, 3), (0, 0, 200), np.uint8), "c2": np.full((30, 20, 3), (200, 0, 0), np.uint8)}
    return Edition("Tiny", (track,), cards, pictures)


@pytest.fixture
def folder(tiny, tmp_path):
    save_edition(tiny, tmp_path / "ma boîte")
    return tmp_path / "ma boîte"


@pytest.fixture
def description(folder):
    return json.loads((folder / "edition.json").read_text(encoding="utf-8"))
