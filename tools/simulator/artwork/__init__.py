"""Seeded random editions, so that nothing is trained or tuned on one look."""

from tools.simulator.artwork.edition import as_photographed, random_edition
from tools.simulator.artwork.ink import PIXELS_PER_MM
from tools.simulator.artwork.tracks import random_track

__all__ = ["PIXELS_PER_MM", "as_photographed", "random_edition", "random_track"]
