"""The pages that get cut up."""

from derby.kit.artwork.board import BLEED, draw_board
from derby.kit.artwork.cards import draw_race_card, race_cards
from derby.kit.artwork.colours import INK, PAINTS, PAPER, SLATE, WHITE, lettering, mix
from derby.kit.artwork.course import BOARD_MM, COURSES
from derby.kit.artwork.horse import draw_horse
from derby.kit.artwork.pen import Pen
from derby.kit.bets import BETS, draw_bet, draw_bet_back, write_colour_name
from derby.kit.layout import HORSE_BASE, HORSE_FACE, HORSE_LENGTH, HORSE_TAB, TILE_MM, Part
from derby.kit.lettering import STRONG, write
from derby.language import N_, _, capitalised, pgettext, track_name
from engine import Horse

OVERLAP = 1.5  # mm printed beyond each cut
# mm from the corner of a cut to the two ends of its mark. Many printers leave a quarter of an inch blank.
MARK = (0.5, 3.3)
CAPTION_OFFSET, CAPTION_SIZE = 2.9, 2.4  # mm, for a margin that is under 10 mm wide

_CAPTIONS = {
    "card": N_("Race cards. Cut from mark to mark. Leave the backs blank."),
    "bet": N_("Betting cards. The next page holds their backs."),
    "bet back": N_("Print these backs behind the page before, or glue the two together. Cut from the front."),
}
_QUARTERS = ((N_("top left"), N_("top right")), (N_("bottom left"), N_("bottom right")))
# Each seam has a target near the board's rim, half on each of its two sheets.
_TARGETS = ((TILE_MM[0], 5), (TILE_MM[0], BOARD_MM[1] - 5), (5, TILE_MM[1]), (BOARD_MM[0] - 5, TILE_MM[1]))


def store_boards(pen: Pen) -> None:
    """Each side of the board goes into the file once, and its four sheets refer to it."""
    for course in COURSES:
        pen.canvas.beginForm(course.name, -BLEED, -BLEED, BOARD_MM[0] + BLEED, BOARD_MM[1] + BLEED)
        draw_board(pen, course)
        for x, y in _TARGETS:
            pen.disc(x, y, 2.6, WHITE, INK, 0.25)
            pen.line([(x - 1.8, y - 1.8), (x + 1.8, y + 1.8)], INK, 0.25)
            pen.line([(x - 1.8, y + 1.8), (x + 1.8, y - 1.8)], INK, 0.25)
        pen.canvas.endForm()


def draw_sheet(pen: Pen, parts: list[Part]) -> None:
    """One page, which holds parts of one kind."""
    kind = parts[0].kind
    xs = sorted({round(part.rectangle[0] + side * part.rectangle[2], 3) for part in parts for side in (0, 1)})
    ys = sorted({round(part.rectangle[1] + side * part.rectangle[3], 3) for part in parts for side in (0, 1)})
    if kind in _CAPTIONS:
        pen.box((xs[0] - OVERLAP, ys[0] - OVERLAP, xs[-1] - xs[0] + 2 * OVERLAP, ys[-1] - ys[0] + 2 * OVERLAP), PAPER)
        write(
            pen,
            xs[0] + 3,
            ys[0] - (CAPTION_OFFSET if kind == "card" else 9),
            _(_CAPTIONS[kind]),
            CAPTION_SIZE,
            SLATE,
            STRONG,
        )
    for part in parts:
        with pen.at(*part.rectangle[:2]):
            _draw_part(pen, part)
    if kind != "bet back":
        _cut_marks(pen, xs, ys)


def _horse_face(pen: Pen, horse: Horse, facing_left: bool = False) -> None:
    """Mostly paint, because the colour is what the camera knows a horse by."""
    pen.box((0, 0, HORSE_LENGTH, HORSE_FACE), PAINTS[horse])
    with pen.at(HORSE_LENGTH / 2, 12.5, mirror=facing_left):
        draw_horse(pen, 0, 0, 22, WHITE, mix(WHITE, PAINTS[horse], 0.3), mix(PAINTS[horse], INK, 0.3))
    write_colour_name(pen, horse, HORSE_LENGTH / 2, 25, 3.4)


def _draw_part(pen: Pen, part: Part) -> None:
    match part.kind:
        case "card":
            draw_race_card(pen, next(card for card in race_cards() if card.id == part.name))
        case "bet":
            draw_bet(pen, Horse(part.name), list(BETS)[part.column])
        case "bet back":
            draw_bet_back(pen, Horse(part.name))
        case "horse":
            _horse_strip(pen, Horse(part.name))
        case "tile":
            _tile(pen, part)


def _horse_strip(pen: Pen, horse: Horse) -> None:
    ridge, length = HORSE_TAB + HORSE_FACE, HORSE_TAB + 2 * HORSE_FACE + HORSE_BASE
    pen.box((0, 0, HORSE_LENGTH, length), PAINTS[horse])
    pen.box((0, 0, HORSE_LENGTH, HORSE_TAB), mix(PAINTS[horse], WHITE, 0.7))
    with pen.at(HORSE_LENGTH, ridge, turn=180):
        _horse_face(pen, horse, facing_left=True)
    with pen.at(0, ridge):
        _horse_face(pen, horse)
    write(pen, HORSE_LENGTH / 2, HORSE_TAB / 2, pgettext("on a fold-up horse", "glue"), 3, INK, STRONG, 0.5)
    base = pgettext("on a fold-up horse", "base")
    write(pen, HORSE_LENGTH / 2, length - HORSE_BASE / 2, base, 3, lettering(horse), STRONG, 0.5)
    for fold in (HORSE_TAB, ridge, ridge + HORSE_FACE):
        pen.line([(0, fold), (HORSE_LENGTH, fold)], INK, 0.15, dash=0.9)


def _tile(pen: Pen, part: Part) -> None:
    width, height = TILE_MM
    with pen.at(0, 0):
        pen.clip(-OVERLAP, -OVERLAP, width + 2 * OVERLAP, height + 2 * OVERLAP)
        with pen.at(-part.column * width, -part.row * height):
            pen.canvas.doForm(part.name)
    title = capitalised(track_name(part.name))
    # The caption takes the outer margin, and the joining notes the two inner ones.
    outer, inner = (
        (height + CAPTION_OFFSET, -CAPTION_OFFSET) if part.row else (-CAPTION_OFFSET, height + CAPTION_OFFSET)
    )
    write(pen, 3, outer, f"{title}: {_(_QUARTERS[part.row][part.column])}", CAPTION_SIZE, SLATE, STRONG)
    joins = _("joins the {corner} sheet")
    write(
        pen,
        width / 2,
        inner,
        joins.format(corner=_(_QUARTERS[1 - part.row][part.column])),
        CAPTION_SIZE,
        SLATE,
        STRONG,
        0.5,
    )
    with pen.at(-CAPTION_OFFSET if part.column else width + CAPTION_OFFSET, height / 2, turn=-90):
        write(pen, 0, 0, joins.format(corner=_(_QUARTERS[part.row][1 - part.column])), CAPTION_SIZE, SLATE, STRONG, 0.5)


def _cut_marks(pen: Pen, xs: list[float], ys: list[float]) -> None:
    for side, edge in ((-1, 0), (1, -1)):
        for x in xs:
            pen.line([(x, ys[edge] + side * reach) for reach in MARK], INK, 0.15)
        for y in ys:
            pen.line([(xs[edge] + side * reach, y) for reach in MARK], INK, 0.15)
