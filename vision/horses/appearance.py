"""How a piece looks, and how like a horse's piece that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean, median

PAINT_SPREAD = 0.25  # in log colour: 19 in 20 readings of a paint are nearer to it, whatever the shade and background
SAME_PAINT = 0.35  # likeness from which two paints can't be told apart
BRIGHTNESS_WEIGHT = 0.3  # against hue, since shade changes it most
BLACK_LEVEL = 0.08  # added to each channel, so that noise in a dark one does not count
LEAST_ODDS = 0.0003  # of a horse that the colour's name rules out


@dataclass(frozen=True)
class Appearance:
    """Its fields are a stored format."""

    colours: tuple[float, ...]  # the model's odds for the six colours' names. The rest is for any other colour
    paint: tuple[float, ...]  # blue, green and red from 0 to 1, with the room's light taken out

    @property
    def other_colour(self) -> float:
        return max(1 - sum(self.colours), 0)


@lru_cache(maxsize=64)
def typical(appearances: tuple[Appearance, ...]) -> Appearance:
    colours = zip(*(each.colours for each in appearances), strict=True)
    paints = zip(*(each.paint for each in appearances), strict=True)
    return Appearance(tuple(round(fmean(odds), 3) for odds in colours), tuple(round(median(p), 3) for p in paints))


def paint_likeness(one: Appearance, other: Appearance) -> float:
    """From 0 to 1. It falls off slowly, since a half-hidden piece can be far out."""
    ratios = [math.log((a + BLACK_LEVEL) / (b + BLACK_LEVEL)) for a, b in zip(one.paint, other.paint, strict=True)]
    shade = (1 - BRIGHTNESS_WEIGHT) * sum(ratios) / len(ratios)
    return (1 + sum((ratio - shade) ** 2 for ratio in ratios) / PAINT_SPREAD**2) ** -2


def likeness(piece: Appearance, horse: int, known: Appearance | None) -> float:
    """From 0 to 1, by paint and by name: the horse's own, or whatever the model calls its known piece."""
    if known is None:
        return piece.colours[horse] + LEAST_ODDS
    names, own = (*known.colours, known.other_colour), (*piece.colours, piece.other_colour)
    name = max(own[horse], sum(a * b for a, b in zip(names, own, strict=True)) / max(names))
    return math.sqrt(name + LEAST_ODDS) * paint_likeness(piece, known)  # the two are read from the same pixels


def horse_odds(piece: Appearance, horses: Sequence[Appearance | None]) -> tuple[float, ...]:
    """For each horse. They sum to less than 1 for a piece that is like none of them."""
    if not any(horses):
        return piece.colours
    alike = [likeness(piece, horse, known) for horse, known in enumerate(horses)]
    nearest_paint = max(paint_likeness(piece, known) for known in horses if known)
    any_horse = min(max(sum(piece.colours), nearest_paint / SAME_PAINT), 1)
    return tuple(round(any_horse * each / sum(alike), 3) for each in alike)
