"""Where each part of the kit is printed. Millimetres from a page's top left; pages count from 0."""

from dataclasses import dataclass

from derby.editions.edition import EditionError
from derby.kit.artwork.cards import CARD_MM, race_cards
from derby.kit.artwork.course import BOARD_MM, COURSES
from derby.kit.artwork.pen import Rectangle
from derby.kit.bets import BET_MM, BETS
from engine import HORSES

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}

# A fold-up horse is one strip: from the top, a tab, two faces that meet at the ridge, and the base.
HORSE_LENGTH, HORSE_TAB, HORSE_FACE, HORSE_BASE = 26.0, 12.0, 30.0, 14.0
TILE_MM = (BOARD_MM[0] / 2, BOARD_MM[1] / 2)

RULES_PAGE, HORSES_PAGE = 0, 1
# Fronts fall on odd pages and backs on the even ones after, as two-sided printing needs.
FIRST_BET_PAGE, FIRST_CARD_PAGE, FIRST_TILE_PAGE = 2, 6, 9
HORSES_TOP = 44.0


@dataclass(frozen=True)
class Part:
    """Something to cut out."""

    kind: str  # "horse", "bet", "bet back", "card" or "tile"
    name: str  # the colour, the card's id or the track's name
    page: int
    rectangle: Rectangle
    column: int = 0  # of a tile on the board; of a bet in BETS
    row: int = 0


def page_size(paper: str, page: int) -> tuple[float, float]:
    if paper not in PAPERS:
        raise EditionError(f"The kit is made for {' or '.join(PAPERS)} paper, not {paper!r}.")
    short, long = PAPERS[paper]
    return (long, short) if page >= FIRST_TILE_PAGE else (short, long)


def kit_parts(paper: str) -> list[Part]:
    def centred(page: int, size: tuple[float, float], grid: tuple[int, int], column: int, row: int) -> Rectangle:
        width, height = page_size(paper, page)
        return width / 2 + (column - grid[0] / 2) * size[0], height / 2 + (row - grid[1] / 2) * size[1], *size

    parts = []
    for index, horse in enumerate(HORSES):
        left = centred(HORSES_PAGE, (HORSE_LENGTH + 4, 0), (len(HORSES), 1), index, 0)[0] + 2
        strip = (left, HORSES_TOP, HORSE_LENGTH, HORSE_TAB + 2 * HORSE_FACE + HORSE_BASE)
        parts.append(Part("horse", horse, HORSES_PAGE, strip))
        page, row = FIRST_BET_PAGE + 2 * (index // 3), index % 3
        for column in range(len(BETS)):
            rectangle = centred(page, BET_MM, (len(BETS), 3), column, row)
            parts += [Part("bet", horse, page, rectangle, column), Part("bet back", horse, page + 1, rectangle)]
    for index, card in enumerate(race_cards()):
        page = FIRST_CARD_PAGE + index // 10
        parts.append(Part("card", str(card.id), page, centred(page, CARD_MM, (2, 5), index % 2, index % 10 // 2)))
    for side, course in enumerate(COURSES):
        for index in range(4):
            page = FIRST_TILE_PAGE + 4 * side + index
            parts.append(Part("tile", course.name, page, centred(page, TILE_MM, (1, 1), 0, 0), index % 2, index // 2))
    return parts
