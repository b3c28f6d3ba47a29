"""How each horse looks on pages and in exports. A colour never stands without its name or symbol."""

from engine import HORSES, Horse

# As printed in the project's own edition.
PAINT = dict(zip(HORSES, ("#d62f2f", "#f2821a", "#f7cf1d", "#23863f", "#2468cf", "#8340b5"), strict=True))
SYMBOL = dict(zip(HORSES, ("♥\ufe0e", "▲", "★", "■", "●", "◆"), strict=True))  # U+FE0E: not the emoji heart
INK = {horse: "#201a10" if horse in (Horse.ORANGE, Horse.YELLOW) else "#ffffff" for horse in HORSES}
