"""The pages to read: the rules, and how to put the kit together."""

from derby.editions.library import BUILT_IN_NAME
from derby.kit.artwork.cards import CARD_MM, draw_race_card, race_cards
from derby.kit.artwork.colours import GOLD, INK, PAINTS, PAPER, SLATE, WHITE, mix
from derby.kit.artwork.course import BOARD_MM, COURSES
from derby.kit.artwork.horse import draw_horse
from derby.kit.artwork.pen import TITLE, Pen, curve
from derby.kit.artwork.scenery import WOOD
from derby.kit.layout import FIRST_BET_PAGE, FIRST_CARD_PAGE, FIRST_TILE_PAGE
from derby.kit.lettering import STRONG, wrapped, write
from derby.language import N_, _, listed
from engine import Horse

WIDTH = 180.0  # mm of text, on either paper
COLUMN = 86.0
_TYPE, _HEADING, _PARAGRAPH_GAP, _SECTION_GAP = 3.55, 7, 1.6, 4.5  # mm
_LEADING = 1.3  # of the type's size

Section = tuple[str, ...]  # a heading, then paragraphs

_SET_UP: Section = (
    N_("Set up"),
    N_(
        "Choose a track and stand the six horses in their stalls. Everyone picks a colour and takes its four betting"
        " cards. With three players take two colours each, and with two take three."
    ),
    N_(
        "Shuffle the race cards and deal them all: 5 each to six players, 6 to five, 10 to three, 15 to two. Four"
        " players get 7 each, and two cards go back unseen."
    ),
)
_BET: Section = (
    N_("Bet"),
    N_(
        "You may back any horse. Study your hand, then lay 1st face down by the horse you expect to win. Add 2nd and"
        " 3rd if you dare, or bet on those places alone. Bluff counts for nothing: put it where it will mislead."
    ),
)
_RACE: Section = (
    N_("Race"),
    N_(
        "Take turns round the table. Lay one card face up beside the board and move three different horses: the two"
        " on the card by their own numbers, and one of the other four by the white phantom's number."
    ),
    N_("The phantom's steps all go to one horse, and never to a horse that is on the card."),
)
_WIN: Section = (
    N_("Win"),
    N_(
        "A horse that finishes goes to the next free place on the ranking table. When all six are home, turn the"
        " bets over. A wrong 1st ruins a bet. The player who named the winner wins; between several, a right 2nd"
        " decides, then a right 3rd. If nobody named the winner, a bet with no 1st can still win."
    ),
)
_DEFAULTS: Section = (
    N_("Our answers to open questions"),
    N_(
        "Horses may share a space. Reaching or passing the finish is enough. A finished horse's move lapses, and the"
        " phantom must go to a horse still running if it can. Horses that finish on one card rank in the order moved."
        " If the cards run out, deal again. Equal best bets share the win."
    ),
)
_CAMERA: Section = (
    N_("For the camera"),
    N_(
        "Run “derby app”. Fix the camera high, looking down, with the whole board and the played cards in view."
        " Straight above is best; up to 45° works."
    ),
    N_("Light the table evenly, and move any lamp that shines back off the print."),
    N_(
        "Lay each card flat beside the board. Stand horses well inside their spaces, a little apart, and take your"
        " hand away when you have moved."
    ),
)
_HORSES: Section = (
    N_("Horses"),
    N_(
        "Cut out each strip and fold it away from you on the three dashed lines. Glue or tape the pale tab inside"
        " the base, to make a tent. A pinch of modelling clay inside keeps it steady."
    ),
    N_("Any pawns in these six colours work too."),
)
_BOARD: Section = (
    N_("Board (pages {first_board} to {last_board})"),
    N_(
        "Each track takes four sheets. Cut along the edges that say “joins”, from mark to mark. Push the sheets"
        " together until the four round targets are whole, and tape them from behind: tape on the front shines into"
        " the camera. Then trim the outside."
    ),
)
_CARDS: Section = (
    N_("Cards (pages {first_bet} to {last_card})"),
    N_(
        "Print pages {first_bet} to {last_bet} on both sides, turning on the long edge, and everything else on one"
        " side. Use matt card thick enough to hide what is on it."
    ),
)
_PAGE_NUMBERS = {
    "first_bet": FIRST_BET_PAGE + 1,
    "last_bet": FIRST_CARD_PAGE,
    "last_card": FIRST_TILE_PAGE,
    "first_board": FIRST_TILE_PAGE + 1,
    "last_board": FIRST_TILE_PAGE + 4 * len(COURSES),
}


def draw_rules(pen: Pen, page_width: float) -> None:
    with pen.at((page_width - WIDTH) / 2, 14):
        pen.box((0, 0, WIDTH, 36), SLATE, r=4)
        draw_horse(pen, 32, 18, 44, WHITE, GOLD)
        pen.text(60, 14.5, BUILT_IN_NAME, 15.5, PAPER, TITLE, anchor=0)
        write(pen, 61, 27.5, _("Six horses, one phantom and a secret bet. For 2 to 6 players."), 4, GOLD, STRONG)
        y = _sections(pen, 0, 46, 182, _SET_UP, _BET, _RACE)
        card = next(card for card in race_cards() if (card.left.horse, card.right.horse) == (Horse.RED, Horse.GREEN))
        with pen.at(0, y - 4, COLUMN / CARD_MM[0]):
            draw_race_card(pen, card)
            pen.box((0, 0, *CARD_MM), None, mix(PAPER, INK, 0.3), r=1)
        example = _(
            "Here {horse} runs {steps} and {other} runs {number}."
            " You choose whether {horses} runs the phantom's {count}."
        ).format(
            horse=card.left.horse,
            steps=card.left.steps,
            other=card.right.horse,
            number=card.right.steps,
            horses=listed(card.others, "or"),
            count=card.phantom,
        )
        _paragraph(pen, 0, y + CARD_MM[1], example)
        with pen.at(WIDTH - COLUMN, _sections(pen, WIDTH - COLUMN, 46, 196, _WIN, _DEFAULTS, _CAMERA) - 3):
            _table(pen)
        credit = _(
            "The game is Domino Derby Favorite. The artwork, tracks and card values here are this edition's own."
        )
        write(pen, WIDTH / 2, 250, credit, 2.8, SLATE, anchor=0.5)


def draw_assembly(pen: Pen, page_width: float) -> None:
    """Around the horses' strips."""
    with pen.at((page_width - WIDTH) / 2, 0):
        write(pen, 0, 20, _("Make the game"), 10, INK, TITLE)
        write(pen, 0, 31, _("Print at 100% (“actual size”), never “fit to page”."), _TYPE, INK, STRONG)
        pen.line([(WIDTH - 100, 24), (WIDTH, 24)], INK)
        for tick in range(11):
            pen.line([(WIDTH - 10 * tick, 24), (WIDTH - 10 * tick, 22 if tick % 5 else 20)], INK)
        write(pen, WIDTH - 50, 16.5, _("This line should measure 100 mm"), 2.8, SLATE, anchor=0.5)
        y = _sections(pen, 0, 146, 188, _HORSES)
        with pen.at(WIDTH - 62, 145):
            _tent(pen)
        _sections(pen, 0, y, 262, _BOARD, _CARDS)
        with pen.at(WIDTH - COLUMN, y + 2, COLUMN / BOARD_MM[0]):
            width, height = BOARD_MM
            pen.canvas.doForm(COURSES[0].name)
            pen.line([(width / 2, -4), (width / 2, height + 4)], WHITE, 6)
            pen.line([(-4, height / 2), (width + 4, height / 2)], WHITE, 6)


def _table(pen: Pen) -> None:
    """A camera on its stand, with the board and a card in view."""
    pen.shape([(14, 24), (80, 24), (86, 50), (0, 50)], mix(WOOD, WHITE, 0.75))
    pen.shape([(20, 28), (58, 28), (57, 46), (12, 46)], mix(PAINTS[Horse.GREEN], PAPER, 0.55), WOOD)
    pen.shape(curve([(24, 32), (52, 32), (51, 42), (19, 42)]), None, PAPER, 3.6)
    pen.shape([(63, 35), (73, 35), (74, 40), (63, 40)], WHITE, SLATE)
    for corner in ((16, 26), (76, 26), (80, 48), (7, 48)):
        pen.line([(45, 7), corner], SLATE, 0.2, dash=0.9)
    pen.line([(79, 28), (77, 2), (48, 2)], SLATE, 1.1)
    pen.box((75.5, 27, 7, 2), SLATE, r=1)
    pen.box((43, 4, 4, 3), SLATE, r=0.6)
    pen.box((40, -0.5, 10, 5.5), INK, r=1.4)


def _tent(pen: Pen) -> None:
    paint = PAINTS[Horse.RED]
    pen.shape([(0, 27), (7, 0), (13, 32)], mix(paint, WHITE, 0.85), INK)
    pen.shape([(0, 27), (13, 32), (11.6, 24)], mix(paint, WHITE, 0.6), INK)
    pen.shape([(7, 0), (32, -2), (38, 29), (13, 32)], paint, INK)
    with pen.at(22.5, 14, turn=-5):
        draw_horse(pen, 0, 0, 20, WHITE, mix(WHITE, paint, 0.3))


def _sections(pen: Pen, x: float, y: float, bottom: float, *sections: Section) -> float:
    """In the largest type that ends above `bottom`. Returns where the next section would begin."""
    texts = [[_(text).format(**_PAGE_NUMBERS) for text in section] for section in sections]

    def height(size: float) -> float:
        lines = [len(wrapped(paragraph, size, COLUMN)) for section in texts for paragraph in section[1:]]
        return sum(lines) * size * _LEADING + len(lines) * _PARAGRAPH_GAP + len(texts) * (_HEADING + _SECTION_GAP)

    size = _TYPE
    while y + height(size) > bottom:
        size -= 0.05
    for heading, *paragraphs in texts:
        write(pen, x, y, heading, 5.8, WOOD, TITLE)
        y += _HEADING
        for paragraph in paragraphs:
            y = _paragraph(pen, x, y, paragraph, size) + _PARAGRAPH_GAP
        y += _SECTION_GAP
    return y


def _paragraph(pen: Pen, x: float, y: float, text: str, size: float = _TYPE) -> float:
    for line in wrapped(text, size, COLUMN):
        write(pen, x, y, line, size, INK)
        y += size * _LEADING
    return y
