"""The betting cards. The referee does not read them, so they are in the kit's language."""

from derby.editions.library import BUILT_IN_NAME
from derby.kit.artwork.cards import BAND, BORDER, draw_panel
from derby.kit.artwork.colours import GOLD, INK, PAINTS, PAPER, SLATE, WHITE, draw_symbol, lettering, mix
from derby.kit.artwork.pen import TITLE, Pen
from derby.kit.lettering import STRONG, width_of, write
from derby.language import N_, _, horse_name
from engine import Horse
from engine.ranking import ordinal

BET_MM = (45.0, 68.0)
BETS = {  # each with its hint
    ordinal(1): N_("This horse wins"),
    ordinal(2): N_("This horse is second"),
    ordinal(3): N_("This horse is third"),
    N_("Bluff"): N_("This means nothing"),
}


def draw_bet(pen: Pen, horse: Horse, bet: str) -> None:
    pen.box((0, 0, *BET_MM), PAPER)
    width, height = (side - 2 * BORDER for side in BET_MM)
    with pen.at(BORDER, BORDER):
        draw_panel(pen, horse, width, height)
        write_colour_name(pen, horse, width / 2, height - BAND / 2, 3.9)
        _rosette(pen, horse, width / 2, 21)
        write(pen, width / 2, 21, _(bet), 10 if bet[0].isdigit() else 7.6, INK, STRONG, 0.5)
        write(pen, width / 2, height - BAND - 3.6, _(BETS[bet]), 3.3, INK, STRONG, 0.5)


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
    write(pen, width / 2, 55, _("{horse}'s bet").format(horse=horse).upper(), 3.2, PAPER, STRONG, 0.5)


def write_colour_name(pen: Pen, horse: Horse, x: float, y: float, size: float) -> None:
    """The symbol and the name, centred together."""
    name = horse_name(horse).upper()
    left = x - (width_of(name, size) + 1.25 * size) / 2
    draw_symbol(pen, horse, left + 0.48 * size, y, 0.48 * size, lettering(horse))
    write(pen, left + 1.25 * size, y, name, size, lettering(horse), STRONG)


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
