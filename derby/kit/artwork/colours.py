"""The edition's colours. Each horse's comes with a symbol, for players who can't tell them apart."""

import numpy as np

from derby.kit.artwork.pen import Pen
from engine import Horse
from vision.reading import Array

INK = "#25303b"
WHITE = "#ffffff"
PAPER = "#fbf7ec"
SLATE = "#3d4a57"
GOLD = "#c9a85c"

PAINTS = {
    Horse.RED: "#d62f2f",
    Horse.ORANGE: "#f2821a",
    Horse.YELLOW: "#f7cf1d",
    Horse.GREEN: "#2b9a48",
    Horse.BLUE: "#2468cf",
    Horse.PURPLE: "#8340b5",
}


def mix(colour: str, other: str, share: float) -> str:
    """`colour` with a share of `other` stirred in."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def lettering(horse: Horse) -> str:
    """The colour that can be read on a horse's paint."""
    return INK if horse is Horse.YELLOW else WHITE


def draw_symbol(pen: Pen, horse: Horse, x: float, y: float, radius: float, colour: str) -> None:
    pen.shape(_SYMBOLS[horse] * radius + (x, y), colour)


def _around(radii: list[float], turn: float = 0) -> Array:
    angles = np.radians(turn + np.linspace(0, 360, len(radii), endpoint=False))
    return np.column_stack([np.sin(angles), -np.cos(angles)]) * np.array(radii)[:, None]


def _heart() -> Array:
    t = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    return np.column_stack([16 * np.sin(t) ** 3, 5 * np.cos(2 * t) + 2 * np.cos(3 * t) - 13 * np.cos(t) - 2]) / 16


_SYMBOLS = {
    Horse.RED: _heart(),
    Horse.ORANGE: _around([1.15] * 3) + np.array([0, 0.25]),
    Horse.YELLOW: _around([1.15, 0.5] * 5) + np.array([0, 0.1]),
    Horse.GREEN: _around([1.15] * 4, 45),
    Horse.BLUE: _around([0.92] * 36),
    Horse.PURPLE: _around([1.15, 0.9] * 2),
}
