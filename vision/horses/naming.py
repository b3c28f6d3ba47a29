"""Names the colours in one picture by comparing its pieces, of which there may be several of a colour."""

from collections.abc import Sequence

import numpy as np

from vision.horses.appearance import LEAST_ODDS, Appearance, paint_likeness, typical
from vision.horses.matching import match_chances
from vision.reading import Array

ONE_PAINT = 0.2  # likeness from which two pieces of one picture have the same paint
OWN_NAME = 30.0  # odds that a second paint has a name of its own, against its being the first in other light


def compared(pieces: Sequence[Appearance]) -> Array:
    """By piece, the odds of each colour. Pieces of one paint share a name, and a box has one paint for each name.

    So beside a plain blue, a paint that might be blue or green is green. The surest pieces must come first.
    """
    groups: list[list[int]] = []
    for index, piece in enumerate(pieces):
        alike = [paint_likeness(piece, typical(tuple(pieces[i] for i in group))) for group in groups]
        if max(alike, default=0) >= ONE_PAINT:
            groups[int(np.argmax(alike))].append(index)
        else:
            groups.append([index])
    own = np.array([piece.colours for piece in pieces]).reshape(-1, 6)
    pooled = np.array([own[group].mean(axis=0) + LEAST_ODDS for group in groups]).reshape(-1, 6)
    chances = match_chances(OWN_NAME * pooled)
    shared = chances + (1 - chances.sum(axis=1, keepdims=True)) * pooled / pooled.sum(axis=1, keepdims=True)
    odds = np.zeros_like(own)
    for group, by_name, by_comparison in zip(groups, pooled, shared, strict=True):
        odds[group] = by_comparison * by_name.sum()
    return odds


def other_colour(piece: Appearance) -> str:
    """A word for a paint that is no horse's."""
    lightest, darkest = max(piece.paint), min(piece.paint)
    if lightest < 0.25:
        return "black"
    if darkest < 0.7 * lightest:
        return "brown"
    return "white" if lightest > 0.7 else "grey"
