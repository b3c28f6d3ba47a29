"""Draws the table for a random race."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from derby.editions.edition import Edition
from tools.simulator import mishaps
from tools.simulator.artwork.ink import pick
from tools.simulator.render import Figure, Shake
from tools.simulator.table import Table, lay_table

WEBCAM_JPEG_QUALITY = 80


def random_table(edition: Edition, seed: int, hard: bool, living: bool, **fixed: Any) -> Table:
    """Keywords go to `lay_table`, and overrule what is drawn."""
    rng = np.random.default_rng([seed, 13])
    setting: dict[str, Any] = {"jpeg": WEBCAM_JPEG_QUALITY if rng.random() < 0.1 else None}
    if living:
        setting |= _living_room(rng, seed)
    # A small, dim picture of cards that are also far off or steeply seen can't be read by anybody.
    if hard and rng.random() < 0.5 and "tilt" not in setting:
        setting |= {"exposure": rng.uniform(0.35, 0.55), "noise": rng.uniform(3, 6), "frame_wh": (960, 540)}
    sleeves = (hard or living) and rng.random() < 0.12
    table = lay_table(mishaps.sleeved(edition) if sleeves else edition, seed, **(setting | fixed))
    if not living:
        return table
    if "pieces" not in fixed:
        table = pick(rng, (pastel_horses, big_horses))(table) if rng.random() < 0.3 else table
    return replace(table, props=tuple(prop for prop in table.props if isinstance(prop, Figure)))  # bets come later


def _living_room(rng: Generator, seed: int) -> dict[str, Any]:
    setting: dict[str, Any] = {"laying": pick(rng, ("piles",) * 6 + ("own", "own", "row", "board"))}
    if setting["laying"] == "piles" and rng.random() < 0.25:
        setting |= {"tilt": rng.uniform(45, 60), "field": rng.uniform(48, 62)}  # a laptop's camera
    if setting["laying"] in ("own", "row"):  # the board lies so that the cards round it still fit the picture
        setting |= {"board_angle": pick(rng, (0, 180)) + rng.normal(0, 3), "tilt": rng.uniform(20, 42)}
    if rng.random() < 0.45:
        shakes = (
            Shake(tremble_px=rng.uniform(1, 5), seed=seed),
            Shake(tremble_px=rng.uniform(0, 1.5), drift_px=rng.uniform(6, 22), seed=seed),
            Shake(tremble_px=rng.uniform(0.5, 2), hand_px=rng.uniform(8, 20), seed=seed),
            Shake(tremble_px=rng.uniform(0, 1), breathing_px=rng.uniform(3, 12), seed=seed),
        )
        setting |= {"shake": pick(rng, shakes), "fill": rng.uniform(0.84, 0.9)}  # the game stays in the picture
    if rng.random() < 0.12:
        setting["flicker"] = rng.uniform(0.06, 0.25)
    return setting


def pastel_horses(table: Table, white: float = 0.42) -> Table:
    """Each paint is brightened, and mixed with that share of white."""
    paints = {
        name: tuple((white + (0.92 - white) * np.divide(paint, max(paint))).tolist())
        for name, paint in table.pieces.paints.items()
    }
    return replace(table, pieces=replace(table.pieces, paints=paints))


def big_horses(table: Table, times: float = 1.6) -> Table:
    """So many times as big, or as big as can stand side by side in the stalls."""
    stalls = [table.board.to_table(xy) for xy in table.track.stalls.values()]
    room = min((float(np.linalg.norm(one - other)) for one, other in combinations(stalls, 2)), default=np.inf)
    size = max(table.pieces.size, min(times * table.pieces.size, 1.1 * room))
    return replace(table, pieces=replace(table.pieces, size=size))
