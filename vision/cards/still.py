"""The face-up cards in one picture."""

import numpy as np

from vision.board.geometry import Board
from vision.cards import unknown
from vision.cards.changes import snapshot
from vision.cards.deck import Deck
from vision.cards.finder import LENGTHS_PX, Outline, find_outlines
from vision.cards.naming import Match
from vision.cards.plane import Plane
from vision.cards.search import LENGTHS, best_of, read_outline, read_places
from vision.geometry import area, filled, gap, overlap, size
from vision.motion import shrink
from vision.reading import CardSeen, Frame, Picture, Quad

# The shortest card that is looked for, as a share of the picture's long side, if that is more than the finder's least.
LEAST_LENGTH = 1 / 32
# The score from which an outline that matches nothing is listed as a card.
SURE_OUTLINE = 0.6
# The sweep's score from which a pose is fitted, and the most outlines that are swept.
LEAST_SWEPT, MOST_SWEPT = 0.5, 40
# The lengths that are swept until a card has been named, as multiples of the outline's.
OUTLINE_TO_CARD = (0.85, 1.0, 1.17)
# The part of an outline that named cards leave free, in cards, below which it holds no other.
LEAST_FREE = 0.6
# Picture px in each px of the mask that says where to sweep.
MASK_PX = 4
# Share of an outline that a named card covers if they are the same card.
SAME_CARD = 0.8
# Factor by which the areas of one deck's cards may differ in a picture.
MOST_AREA_RATIO = 2.5
# Share of a card that another covers if it lies under that one.
COVERED = 0.2


def find_cards(image: Picture, deck: Deck, board: Board | None = None) -> list[CardSeen]:
    """Every face-up card, or the top one of each pile, in reading order."""
    table = Plane.under(board) if board else None
    outlines = find_outlines(image, max(LENGTHS_PX[0], LEAST_LENGTH * max(image.shape[:2])))
    if table:
        outlines = [outline for outline in outlines if min(LENGTHS) <= max(table.size(outline.quad)) <= max(LENGTHS)]
    matches = _match_all(image, outlines, deck, table) if deck.faces else []
    named = [match.corners_xy for match in matches if match.named]
    cards = [
        match.seen() for match in matches if match.named or (match.resembles and _fits_in(match.corners_xy, named))
    ]
    small = snapshot(shrink(image))
    scale = max(small.shape[:2]) / max(image.shape[:2])
    for quad in (outline.quad for outline in outlines if outline.score >= SURE_OUTLINE):
        taken = [card.corners_xy for card in cards] + ([board.corners_xy] if board else [])
        free = all(overlap(quad, other) < COVERED for other in taken) and _fits_in(quad, named)
        shaped = unknown.card_shaped(table.size(quad) if table else size(quad), deck)
        if free and shaped and unknown.has_a_face(quad * scale, small, deck):
            cards.append(CardSeen(None, quad))
    return sorted(cards, key=lambda card: tuple(card.corners_xy.mean(axis=0)[::-1]))


def _match_all(image: Picture, outlines: list[Outline], deck: Deck, table: Plane | None) -> list[Match]:
    """Each outline is read. What no named card covers may be a pile or a touching card, and is swept."""
    matches: list[Match] = []
    for outline in outlines:
        if not _taken(outline.quad, matches):
            matches += read_outline(image, outline.quad, deck, bool(table and table.mirrored))
    shape = tuple(side // MASK_PX for side in image.shape[:2])
    for outline in outlines[:MOST_SWEPT]:
        named = [match.corners_xy for match in matches if match.named]
        model = min(named, key=lambda quad: gap(quad, outline.quad), default=outline.quad)
        where = filled(outline.quad / MASK_PX, shape)
        for quad in named:
            where &= ~filled(quad / MASK_PX, shape)
        if LEAST_FREE < where.sum() * MASK_PX**2 / area(model) < MOST_AREA_RATIO:
            plane = table or Plane.around(model, deck.layout.aspect)
            length = max(plane.size(model))
            lengths = [length] if named else [length * factor for factor in OUTLINE_TO_CARD]
            matches += read_places(Frame(0, image), where, plane, lengths, deck, LEAST_SWEPT)
    return best_of(matches)


def _taken(quad: Quad, matches: list[Match]) -> bool:
    return any(match.named and overlap(quad, match.corners_xy) > SAME_CARD for match in matches)


def _fits_in(quad: Quad, named: list[Quad]) -> bool:
    """Is it about as large as the named cards, and not under one of them?"""
    if not named:
        return True
    ratio = area(quad) / float(np.median([area(other) for other in named]))
    return 1 / MOST_AREA_RATIO < ratio < MOST_AREA_RATIO and all(overlap(quad, other) < COVERED for other in named)
