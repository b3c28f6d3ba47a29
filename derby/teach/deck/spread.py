"""Picks out the cards that are spread out in one photo: things of a card's shape and of one size, printed alike."""

from dataclasses import dataclass

import cv2
import numpy as np

from derby.teach.deck.cutting import off_shape, resized, snapped, table_plane
from derby.teach.track.proposal.board import propose_board
from vision.cards.finder import LENGTHS_PX, Outline, find_outlines
from vision.geometry import area, corners_of, cut, grown, homography, overlap, project, sides
from vision.reading import Array, Picture, Quad

LEAST_LENGTH = 1 / 20  # of the photo's long side: each of 30 cards is about twice as long
# The finder's scores for a card that is like no other in the photo, for one of several, and for one more of their size.
CLEAR, SURE, LIKELY = 0.72, 0.5, 0.3
SAME_AREA = 1.8  # factor between the areas of the middle card and the nearest or the farthest, in a slanting photo
SAME_SIZE = 0.25  # natural log: how far an outline's sides may be from the others' on the table
MAX_COVERED = 0.2  # the share of a card that another may overlap
CUT_OFF = 0.04  # of a card's length: a corner farther outside the photo is missing, and not just rounded
ASKEW = 0.05  # of a card's short side: a corner this far from where a card's would be makes the cut doubtful
PRINT_WH, PRINT_SHARE = (48, 32), 0.8  # px at which a card's print is looked at, and how much of it: no edge or frame
INK_STEP = 0.15  # natural log of the change in brightness at the edge of print
LEAST_SPAN = 0.68  # of a card's length or height: three horses span more, and the number on a space or a slot less
ALIKE = 0.75  # the correlation between where two cards of one deck have print
BOARD_SHARE = 0.2  # of the photo's area: a lone outline this large is a board, or a mat under the cards
LEAST_COVER = 0.15  # of a larger outline around them: cards cover more of a mat, and ranking slots less of a board
ON_THE_TRACK = 0.5  # the share of the outlines that lie on spaces or slots, if they are part of the print
STRAY_CARDS = 2  # so few beside a whole board were left lying there, and the photo is of the board
SLOT_LENGTH = 0.11  # of the photo's long side: a single row of things shorter than this is a ranking table


@dataclass(frozen=True, eq=False)
class Spread:
    """The cards in a photo, in reading order. Corners run clockwise, starting along either long side."""

    quads: Array  # (n, 4, 2) in the photo
    flat: Array  # (n, 4, 2) as seen from straight above, in card lengths
    aspect: float  # long side over short
    askew: Array  # (n,) whether the outline may have missed the card's edge

    @classmethod
    def of(cls, photo: Picture, quads: Array, askew: Array) -> "Spread":
        plane = table_plane(quads, (photo.shape[1], photo.shape[0]))
        lying = np.array([_lying(quad, plane) for quad in quads])
        length, height = _usual_size(flat := project(plane, lying))
        return cls(lying, flat / length, float(length / height), askew)


def find_spread(photo: Picture) -> Spread | None:
    wh = photo.shape[1], photo.shape[0]
    outlines = find_outlines(photo, max(LENGTHS_PX[0], LEAST_LENGTH * max(wh)), LIKELY)
    whole = [outline for outline in outlines if not _cut_off(outline.quad, wh)]
    groups = sorted(_by_size([outline for outline in whole if outline.score >= SURE]), key=_weight, reverse=True)
    deck = next((group for group in groups if _are_cards(photo, group, outlines)), None)
    if deck is None or _shows_a_board(photo, sure := np.array([outline.quad for outline in deck])):
        return None
    plane = table_plane(sure, wh)
    usual = _usual_size(project(plane, sure))
    misfits = [np.abs(np.log(_usual_size(project(plane, outline.quad)) / usual)).max() for outline in whole]
    cards = _apart([outline for outline, misfit in zip(whole, misfits, strict=True) if misfit < SAME_SIZE]) or deck
    quads = np.array(_in_reading_order([_lying(outline.quad, plane) for outline in cards]))
    askew = off_shape(project(plane, quads), usual) > ASKEW
    for index in np.flatnonzero(askew):
        quads[index] = resized(photo, project(plane, quads[index]), usual, plane)
    return Spread.of(photo, np.array([snapped(photo, quad, usual[0] / usual[1]) for quad in quads]), askew)


def _cut_off(quad: Quad, wh: tuple[int, int]) -> bool:
    return bool(np.abs(quad - quad.clip(0, wh)).max() > CUT_OFF * sides(quad).max())


def _by_size(outlines: list[Outline]) -> list[list[Outline]]:
    """For each outline, those of about its size. No group comes twice."""
    areas = np.log([area(outline.quad) + 1 for outline in outlines])
    members = np.unique(np.abs(areas[:, None] - areas) < np.log(SAME_AREA), axis=0)
    return [_apart([outlines[index] for index in np.flatnonzero(row)]) for row in members]


def _weight(group: list[Outline]) -> float:
    """Larger outlines count for more than their area, so that cards outweigh the panels that fill them."""
    return sum(area(outline.quad) ** 1.5 * outline.score**2 for outline in group)


def _are_cards(photo: Picture, group: list[Outline], outlines: list[Outline]) -> bool:
    """As against a board, or the spaces, slots and scenery on one."""
    quads = np.array([outline.quad for outline in group])
    covered = sum(map(area, quads))
    around = [other for other in outlines if all(overlap(other.quad, quad) > 1 - MAX_COVERED for quad in quads)]
    if any(covered < LEAST_COVER * area(other.quad) for other in around):
        return False
    if len(quads) == 1 and covered > BOARD_SHARE * photo.shape[0] * photo.shape[1]:
        return False
    length, breadth = np.median(sides(quads).max(1)), min(cv2.minAreaRect(quads.mean(1).astype(np.float32))[1])
    if len(quads) > 1 and breadth < length / 2 and length < SLOT_LENGTH * max(photo.shape):
        return False
    inks = np.array([_ink(photo, quad) for quad in quads])
    if np.median(np.maximum(inks.any(1).mean(1), inks.any(2).mean(1))) < LEAST_SPAN:
        return False
    return bool(_likeness(inks) > ALIKE or np.median([outline.score for outline in group]) > CLEAR)


def _shows_a_board(photo: Picture, quads: Array) -> bool:
    """Spaces and stalls can look just like cards. Rows of cards can pass for a track too, but have no stalls."""
    board = propose_board(photo)
    if not board.layout.stalls:
        return False
    to_board = homography(board.corners * max(photo.shape) / max(board.photo.shape), corners_of(board.picture))
    marks, middles = board.layout.spaces + board.layout.slots, project(to_board, quads.mean(axis=1)).tolist()
    on_the_track = sum(any(cv2.pointPolygonTest(mark, xy, False) >= 0 for mark in marks) for xy in middles)
    return len(middles) <= STRAY_CARDS or on_the_track > ON_THE_TRACK * len(middles)


def _ink(photo: Picture, quad: Quad) -> Array:
    """A mask of where the print has edges, whatever their colours."""
    levels = np.log1p(cv2.GaussianBlur(cut(photo, grown(quad, PRINT_SHARE), PRINT_WH), (3, 3), 0), dtype=np.float32)
    return cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(2) > INK_STEP


def _likeness(inks: Array) -> float:
    """The usual correlation of a card's print with that of the most alike other card, either way up."""
    soft = np.array([cv2.blur(ink.astype(np.float32), (5, 5)).ravel() for ink in inks])
    soft -= soft.mean(1, keepdims=True)
    soft /= np.linalg.norm(soft, axis=1, keepdims=True) + 1e-6
    return float(np.median((np.maximum(soft @ soft.T, soft @ soft[:, ::-1].T) * (1 - np.eye(len(inks)))).max(1)))


def _usual_size(flat: Array) -> Array:
    """The median length and height of one quad or many."""
    return np.median(np.sort(sides(flat).reshape(-1, 2, 2).mean(1)), axis=0)[::-1]


def _lying(quad: Quad, plane: Array) -> Quad:
    top, right, bottom, left = sides(project(plane, quad))
    return np.roll(quad, int(top + bottom < left + right), 0)


def _apart(outlines: list[Outline]) -> list[Outline]:
    """Those that don't overlap an earlier one."""
    kept: list[Outline] = []
    for outline in outlines:
        if all(overlap(outline.quad, other.quad) < MAX_COVERED for other in kept):
            kept.append(outline)
    return kept


def _in_reading_order(quads: list[Quad]) -> list[Quad]:
    rows: list[list[Quad]] = []
    for quad in sorted(quads, key=lambda quad: quad[:, 1].mean()):
        if rows and quad[:, 1].mean() - rows[-1][-1][:, 1].mean() < np.ptp(quad[:, 1]) / 2:
            rows[-1].append(quad)
        else:
            rows.append([quad])
    return [quad for row in rows for quad in sorted(row, key=lambda quad: quad[:, 0].mean())]
