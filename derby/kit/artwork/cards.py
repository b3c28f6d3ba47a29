"""The race cards."""

import itertools

from derby.kit.artwork.colours import INK, PAINTS, PAPER, SLATE, WHITE, draw_symbol, lettering, mix
from derby.kit.artwork.horse import draw_horse, draw_racehorse
from derby.kit.artwork.pen import BLACK, Pen, curve, text_width
from engine import HORSES, Card, Horse, Move

CARD_MM = (90.0, 52.0)  # ten fit on a sheet of A4 or Letter

BORDER = 2.6  # mm; leaves room for a wobbly cut
_PANEL = (27.6, CARD_MM[1] - 2 * BORDER)
BAND = 8.0  # mm; the height of the strip that names a colour

# For the left horse, the phantom and the right horse: a seat for each colour at a round table of six.
_SEATS = ((0, 1, 2, 3, 4, 5), (0, 3, 5, 1, 4, 2), (0, 4, 1, 5, 2, 3))


def race_cards() -> tuple[Card, ...]:
    """Each ordered pair of colours once.

    Each number is how many seats on from the left horse the right one sits. So on a colour's five cards on either
    side, each of the three numbers takes every value from 1 to 5 once.
    """
    cards = []
    for number, (left, right) in enumerate(itertools.permutations(range(len(HORSES)), 2), 1):
        first, phantom, second = ((seats[right] - seats[left]) % len(HORSES) for seats in _SEATS)
        cards.append(Card(f"c{number:02}", Move(HORSES[left], first), phantom, Move(HORSES[right], second)))
    return tuple(cards)


def draw_race_card(pen: Pen, card: Card) -> None:
    pen.box((0, 0, *CARD_MM), PAPER)
    width, height = _PANEL
    pitch = (CARD_MM[0] - 2 * BORDER - width) / 2
    for place, move in ((0, card.left), (2, card.right)):
        with pen.at(BORDER + place * pitch, BORDER):
            draw_panel(pen, move.horse, width, height)
            draw_colour_name(pen, move.horse, width / 2, height - BAND / 2, 3.9, lettering(move.horse))
            pen.text(width / 2, 10.5, str(move.steps), 20, INK)
            draw_racehorse(pen, move.horse, width / 2, 28.6, 26)
    with pen.at(BORDER + pitch, BORDER):
        pen.clip(0, 0, width, height, 2.4)
        pen.box((0, 0, width, height), SLATE)
        _hill(pen, width, height, mix(SLATE, WHITE, 0.1))
        pen.box((0, height - BAND, width, BAND), INK)
        pen.text(width / 2, 10.5, str(card.phantom), 20, WHITE)
        draw_horse(pen, width / 2, 28.6, 26, WHITE, "#cdd6de")
        pen.text(width / 2, height - BAND / 2, "PHANTOM", 3.9, WHITE)


def draw_colour_name(pen: Pen, horse: Horse, x: float, y: float, size: float, colour: str) -> None:
    """The symbol and the name, centred together."""
    name = horse.upper()
    left = x - (text_width(name, size, BLACK) + 1.25 * size) / 2
    draw_symbol(pen, horse, left + 0.48 * size, y, 0.48 * size, colour)
    pen.text(left + 1.25 * size, y, name, size, colour, anchor=0)


def draw_panel(pen: Pen, horse: Horse, width: float, height: float) -> None:
    paint = PAINTS[horse]
    pen.clip(0, 0, width, height, 2.4)
    pen.box((0, 0, width, height), mix(paint, WHITE, 0.8))
    _hill(pen, width, height, mix(paint, WHITE, 0.66))
    pen.box((0, height - BAND, width, BAND), paint)


def _hill(pen: Pen, width: float, height: float, colour: str) -> None:
    top = height - BAND - 8
    ridge = curve([(0, top + 1), (0.3 * width, top - 1), (0.7 * width, top + 0.8), (width, top - 0.6)], closed=False)
    pen.shape([*ridge, (width, height), (0, height)], colour)
