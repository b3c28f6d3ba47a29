"""From places where a card may lie to the cards that do."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision.cards.deck import Deck
from vision.cards.finder import Outline
from vision.cards.naming import Match, fit_roughly, name_card
from vision.cards.plane import Plane
from vision.cards.sweep import STEP
from vision.geometry import gap, overlap, size
from vision.reading import Array, Frame, Picture, Quad

# The lengths that a card may have, in board lengths, likeliest first and close enough for the sweep to bridge.
LENGTHS = (0.18, 0.21, 0.155, 0.245, 0.133, 0.285, 0.114, 0.33, 0.098, 0.39, 0.084, 0.46)
# Frame px along the smallest card worth trying to read.
LEAST_LENGTH_PX = 36
# How far below a better one at its place a guess may score and still be fitted.
GUESS_REACH = 0.15
# A card named with this likeness ends the search at its place.
BEYOND_DOUBT = 0.88
# Of two readings of one place, a named one wins unless the other is this much more alike.
NAME_BONUS = 0.02
# Two whole cards overlap by no more than this share.
SAME_PLACE = 0.25
# How far a fitted card may be from the deck's shape on the table: lens, tilt and curl distort it a little.
MOST_STRETCH, MOST_TAPER = 1.35, 0.22
# Card lengths within which two fits are the same.
SAME_FIT = 0.05
# Poses fitted at one place. The top card of a pile is nearly always the first.
TRIES = 4
# Poses from one sweep, at most: a checked tablecloth is a little like a card everywhere.
MOST_GUESSES = 80
# Seen at a slant, an outline whose short side is over this share of its long one may be a card lying either way.
SQUARISH = 0.7
# An outline is read each way up whose rough likeness is within this of the best way's.
WAY_UP_REACH = 0.12
# Card lengths between places that are searched each by itself, and from a guess to the far corner of its fitted card.
PLACES_APART, CARD_REACH = 1.5, 0.9
# Card lengths from the picture's edge within which a card's centre leaves too little of it in view. Hands lie there.
OFF_THE_EDGE = 0.15


def read_places(
    frame: Frame, where: Array, table: Plane, lengths: Sequence[float], deck: Deck, least: float
) -> list[Match]:
    """The cards of any of those lengths that are centred in `where`. Only their parts of the picture are made."""
    lengths = [length for length in lengths if length * table.unit_px >= LEAST_LENGTH_PX]
    if not (lengths and where.any()):
        return []
    scale, matches = max(where.shape) / max(frame.wh), []
    rim = int(OFF_THE_EDGE * min(lengths) * table.unit_px * scale)
    where = cv2.rectangle(where.astype(np.uint8), (0, 0), where.shape[::-1], (0,), 2 * rim + 1)
    side = int(PLACES_APART * max(lengths) * table.unit_px * scale) | 1
    near = cv2.dilate(where, np.ones((side, side), np.uint8))
    for outline in cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        place = cv2.fillPoly(np.zeros_like(near), [outline], (1,)) & where
        box_xy = np.cumsum(np.reshape(cv2.boundingRect(place), (2, 2)), axis=0) / scale
        image = frame.around(box_xy, CARD_REACH * max(lengths) * np.linalg.norm(table.axes(box_xy), axis=2).max())
        guesses = [guess for length in lengths for guess in _sweep(image, place.view(bool), table, length, deck, least)]
        matches += _read_guesses(image, sorted(guesses, key=lambda guess: -guess.score), table, deck)
    return matches


def _sweep(image: Picture, where: Array, table: Plane, length: float, deck: Deck, least: float) -> list[Outline]:
    """Poses that score `least` or more, best first, for cards of `length` centred in `where`, a shrunken mask."""
    scale = max(where.shape) / max(image.shape[:2])
    if not deck.faces:
        return []
    left, top, width, height = cv2.boundingRect(where.view(np.uint8))
    if not width:
        return []
    mass = cv2.moments(where[top : top + height, left : left + width].view(np.uint8), binaryImage=True)
    middle = np.array([[left + mass["m10"] / mass["m00"], top + mass["m01"] / mass["m00"]]]) / scale
    # The step follows the table's foreshortening along each axis of the frame.
    step_x, step_y = np.linalg.norm(table.axes(middle)[0], axis=1) * length * STEP * scale
    x = np.arange(left + min(step_x, width - 1) / 2, left + width - 0.5, step_x)
    y = np.arange(top + min(step_y, height - 1) / 2, top + height - 0.5, step_y)
    down, across = np.nonzero(where[np.ix_(np.round(y).astype(int), np.round(x).astype(int))])
    if not len(down):
        return []
    centres = (np.stack([x[across], y[down]], axis=1) + 0.5) / scale - 0.5
    most = min(TRIES + int(len(centres) * STEP**2 * TRIES), MOST_GUESSES)
    return deck.sweeper.sweep(image, centres, table.axes(centres) * length, least, most)


def _read_guesses(image: Picture, guesses: Iterable[Outline], table: Plane, deck: Deck) -> list[Match]:
    """One match for each place: a named card if there is one, or else the most alike."""
    matches: list[Match] = []
    tried: list[Outline] = []
    for guess in guesses:
        sure = (match for match in matches if match.named and match.likeness >= BEYOND_DOUBT)
        if any(overlap(match.corners_xy, guess.quad) > SAME_PLACE for match in sure):
            continue
        here = [other.score for other in tried if overlap(other.quad, guess.quad) > SAME_PLACE]
        if len(here) >= TRIES or max(here, default=0) > guess.score + GUESS_REACH:
            continue
        tried.append(guess)
        fit = fit_roughly(image, guess.quad, deck)
        if fit is None or any(gap(match.corners_xy, fit.corners_xy) < SAME_FIT for match in matches):
            continue
        if _has_decks_shape(fit.corners_xy, table, deck) and (match := name_card(fit, deck)):
            matches.append(match)
    return best_of(matches)


def read_outline(image: Picture, quad: Quad, deck: Deck, mirrored: bool) -> list[Match]:
    """The card in one of the finder's outlines, which doesn't say which way up it lies."""
    quad, (length, height) = quad[[1, 0, 3, 2]] if mirrored else quad, size(quad)
    turns = (0, 1, 2, 3) if height / length > SQUARISH else (0, 2)
    fits = [fit for turn in turns if (fit := fit_roughly(image, np.roll(quad, turn, axis=0), deck))]
    best = max((fit.likeness for fit in fits), default=0)
    return best_of([match for fit in fits if fit.likeness > best - WAY_UP_REACH and (match := name_card(fit, deck))])


def best_of(matches: list[Match]) -> list[Match]:
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: -match.likeness - NAME_BONUS * match.named):
        if all(overlap(match.corners_xy, other.corners_xy) <= SAME_PLACE for other in kept):
            kept.append(match)
    return kept


def _has_decks_shape(quad: Quad, table: Plane, deck: Deck) -> bool:
    a, b, c, d = table.from_frame(quad)
    across, down = (b - a + c - d) / 2, (d - a + c - b) / 2
    most, least = np.linalg.svd([across, down / deck.layout.aspect], compute_uv=False)
    taper = np.linalg.norm(a - b + c - d) / most
    return bool(most < MOST_STRETCH * least and taper < MOST_TAPER)
