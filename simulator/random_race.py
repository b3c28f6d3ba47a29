"""A whole race from one seed: a fresh edition, room and players, with their habits and fouls."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np

from editions.edition import Edition
from engine import FoulKind
from simulator import habits, mishaps
from simulator.artwork import as_photographed, random_edition
from simulator.artwork.ink import pick
from simulator.race import BRISK, ORDINARY, StagedRace
from simulator.table import lay_table, point

# Seeds below TUNING_SEEDS are for training; those from FINAL_SEEDS on are kept for the published measurement.
TUNING_SEEDS, FINAL_SEEDS = 1_000_000, 2_000_000

STANDING_FOULS, REPAIRED_FOULS, HABITS = 0.15, 0.06, 0.25  # shares of all turns
MISHAPS = 0.2  # the share of a hard race's turns that follow one
_HABITS = (
    habits.count_in_hops,
    habits.count_in_two,
    habits.change_mind,
    habits.overshoot,
    habits.move_first,
    lambda race: habits.think(race, race.rng.uniform(2, 12)),
)
_HARD_HABITS = (*_HABITS, habits.linger, habits.stand_on_line)


def random_race(seed: int, hard: bool = False, **setting: Any) -> tuple[StagedRace, Edition]:
    """The race, and its edition as an owner would have taught it. Keywords go to `lay_table`.

    A hard race is dim, small or brisk, with glare, bumps, shadows and changes of light.
    """
    rng = np.random.default_rng([seed, 12])
    edition = random_edition(seed)
    if hard:
        dim = {"exposure": rng.uniform(0.35, 0.55), "noise": rng.uniform(3, 6), "frame_wh": (960, 540)}
        setting = {**(dim if rng.random() < 0.5 else {}), **setting}
    brisk = rng.random() < (0.6 if hard else 0.2)
    race = StagedRace(lay_table(edition, seed, **setting), pace=BRISK if brisk else ORDINARY)
    if hard:
        mishaps.glare(race, point(rng.uniform(-150, 150, 2)), rng.uniform(35, 70), rng.uniform(0.3, 0.65), rng.random())
    while not race.over:
        if not race.deck:
            mishaps.deal_again(race)
        with ExitStack() as during:
            if hard and race.turns and race.now > race.turns[-1]["done_at"] and rng.random() < MISHAPS:
                _mishap(race, during)
            _any_turn(race, _HARD_HABITS if hard else _HABITS)
    race.wait(3)
    return race, as_photographed(edition, seed)


def _any_turn(race: StagedRace, ways: tuple[Callable[[StagedRace], None], ...]) -> None:
    chance = race.rng.random()
    foul, repaired = pick(race.rng, (FoulKind.PHANTOM_ON_CARD_HORSE, *FoulKind)), chance < REPAIRED_FOULS
    if chance < REPAIRED_FOULS + STANDING_FOULS and race.can_foul(foul, repaired):
        race.turn(foul, repaired=repaired)
    elif chance > 1 - HABITS:
        way = pick(race.rng, ways)
        # A horse moved before its card, straight after a foul, can't be told from a part of that foul or its repair.
        if way is habits.move_first and race.turns and race.turns[-1]["fouls"]:
            race.turn()
        else:
            way(race)
    else:
        race.turn()


def _mishap(race: StagedRace, during: ExitStack) -> None:
    rng, lit = race.rng, race.timeline.exposure.last.light[2] > 1.01
    # Bumps go back towards the middle, so that the game stays in the picture.
    board_by = point(rng.uniform(-12, 12, 2) - race.board.xy)
    camera_by = point(rng.uniform(-10, 10, 2) - race.timeline.exposure.last.shift)
    lamp = (0.95, 1.15, 1.35)
    choices: tuple[Callable[[], object], ...] = (
        lambda: mishaps.bump_board(race, board_by, race.table.board.angle - race.board.angle + rng.uniform(-3, 3)),
        lambda: mishaps.bump_camera(race, camera_by),
        lambda: mishaps.switch_lamp(race, (1 / lamp[0], 1 / lamp[1], 1 / lamp[2]) if lit else lamp),
        lambda: mishaps.hunt_focus(race),
        lambda: mishaps.tidy_piles(race) if race.played else None,
        lambda: during.enter_context(mishaps.exposure_swing(race)),
        lambda: during.enter_context(mishaps.players_shadow(race)),
    )
    pick(rng, choices)()
