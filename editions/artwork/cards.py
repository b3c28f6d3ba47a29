"""The race cards and the betting cards."""

import itertools

from editions.artwork.colours import GOLD, INK, PAINTS, PAPER, SLATE, WHITE, draw_symbol, lettering, mix
from editions.artwork.horse import draw_horse, draw_racehorse
from editions.artwork.pen import BLACK, BOLD, TITLE, Pen, curve, text_width
from editions.library import BUILT_IN_NAME
from engine import HORSES, Card, Horse, Move

CARD_MM = (90.0, 52.0)  # ten fit on a sheet of A4 or Letter
BET_MM = (45.0, 68.0)
BETS = ("1st", "2nd", "3rd", "Bluff")

_BORDER = 2.6  # mm; leaves room for a wobbly cut
_PANEL = (27.6, CARD_MM[1] - 2 * _BORDER)
_BAND = 8.0  # mm; the height of the strip that names a colour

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
    pitch = (CARD_MM[0] - 2 * _BORDER - width) / 2
    for place, move in ((0, card.left), (2, card.right)):
        with pen.at(_BORDER + place * pitch, _BORDER):
            _panel(pen, move.horse, width, height)
            pen.text(width / 2, 10.5, str(move.steps), 20, INK)
            draw_racehorse(pen, move.horse, width / 2, 28.6, 26)
    with pen.at(_BORDER + pitch, _BORDER):
        pen.clip(0, 0, width, height, 2.4)
        pen.box((0, 0, width, height), SLATE)
        _hill(pen, width, height, mix(SLATE, WHITE, 0.1))
        pen.box((0, height - _BAND, width, _BAND), INK)
        pen.text(width / 2, 10.5, str(card.phantom), 20, WHITE)
        draw_horse(pen, width / 2, 28.6, 26, WHITE, "#cdd6de")
        pen.text(width / 2, height - _BAND / 2, "PHANTOM", 3.9, WHITE)


def draw_bet(pen: Pen, horse: Horse, bet: str) -> None:
    pen.box((0, 0, *BET_MM), PAPER)
    width, height = (side - 2 * _BORDER for side in BET_MM)
    with pen.at(_BORDER, _BORDER):
        _panel(pen, horse, width, height)
        _rosette(pen, horse, width / 2, 21)
        pen.text(width / 2, 21, bet, 10 if bet[0].isdigit() else 7.6, INK)
        hint = {"1st": "This horse wins", "2nd": "This horse is second", "3rd": "This horse is third"}
        pen.text(width / 2, height - _BAND - 3.6, hint.get(bet, "This means nothing"), 3.3, INK, BOLD)


def draw_bet_back(pen: Pen, horse: Horse) -> None:
    """The same for a player's four cards. Its wide margin forgives a printer that shifts the second side."""
    width, height = BET_MM
    pen.box((0, 0, width, height), PAPER)
    pen.box((5, 5, width - 10, height - 10), SLATE, r=2.4)
    pen.box((6.5, 6.5, width - 13, height - 13), None, GOLD, 0.3, r=1.6)
    for y, word in zip((15, 21.5), BUILT_IN_NAME.split(), strict=True):
        pen.text(width / 2, y, word, 6.4, PAPER, TITLE)
    pen.disc(width / 2, 39, 9.5, PAINTS[horse], GOLD, 0.6)
    draw_symbol(pen, horse, width / 2, 39, 5, lettering(horse))
    pen.text(width / 2, 55, f"{horse.upper()}’S BET", 3.4, PAPER)


def draw_colour_name(pen: Pen, horse: Horse, x: float, y: float, size: float, colour: str) -> None:
    """The symbol and the name, centred together."""
    name = horse.upper()
    left = x - (text_width(name, size, BLACK) + 1.25 * size) / 2
    draw_symbol(pen, horse, left + 0.48 * size, y, 0.48 * size, colour)
    pen.text(left + 1.25 * size, y, name, size, colour, anchor=0)


def _panel(pen: Pen, horse: Horse, width: float, height: float) -> None:
    paint = PAINTS[horse]
    pen.clip(0, 0, width, height, 2.4)
    pen.box((0, 0, width, height), mix(paint, WHITE, 0.8))
    _hill(pen, width, height, mix(paint, WHITE, 0.66))
    pen.box((0, height - _BAND, width, _BAND), paint)
    draw_colour_name(pen, horse, width / 2, height - _BAND / 2, 3.9, lettering(horse))


def _hill(pen: Pen, width: float, height: float, colour: str) -> None:
    top = height - _BAND - 8
    ridge = curve([(0, top + 1), (0.3 * width, top - 1), (0.7 * width, top + 0.8), (width, top - 0.6)], closed=False)
    pen.shape([*ridge, (width, height), (0, height)], colour)


def _rosette(pen: Pen, horse: Horse, x: float, y: float) -> None:
    paint = PAINTS[horse]
    dark = mix(paint, "#000000", 0.25)
    for turn in (-17, 17):
        with pen.at(x, y, turn=turn):
            pen.shape([(-4, 0), (4, 0), (4, 23.5), (0, 20), (-4, 23.5)], dark)
    for turn in range(0, 360, 20):
        with pen.at(x, y, turn=turn):
            pen.disc(0, 13, 2.8, paint)
    pen.disc(x, y, 13.2, paint)
    pen.disc(x, y, 11.2, WHITE, dark, 0.5)
