"""A whole race from one seed: a fresh edition, room and players, with their habits and fouls."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np

from derby.editions.edition import Edition
from engine import HORSES, FoulKind
from tools.simulator import habits, mishaps, onlookers, preparation, random_mishaps
from tools.simulator.artwork import as_photographed, random_edition
from tools.simulator.artwork.ink import pick
from tools.simulator.race import BRISK, ORDINARY, StagedRace
from tools.simulator.random_mishaps import BETWEEN_TURNS, HIDING, IN_SIGHT, LOOK_S
from tools.simulator.random_table import random_table
from tools.simulator.table import point

# Seeds below TUNING_SEEDS are for training; those from FINAL_SEEDS on are kept for the published measurement.
TUNING_SEEDS, FINAL_SEEDS = 1_000_000, 2_000_000

STANDING_FOULS, REPAIRED_FOULS = 0.15, 0.06  # shares of the turns of a race that has fouls
HABITS = 0.3  # the share of all turns
# Shares of the turns of a hard or living race. They are drawn apart, so one turn can have all three.
MISHAPS_BEFORE, MISHAPS_IN_SIGHT, MISHAPS_HIDING = 0.2, 0.08, 0.14


def _long_pause_s(race: StagedRace) -> float:
    """Up to half a minute, and mostly a few seconds."""
    return 2 + 28 * race.rng.random() ** 3


_CARD_FIRST: tuple[Callable[[StagedRace], None], ...] = (
    habits.count_in_hops,
    habits.count_in_two,
    habits.change_mind,
    habits.overshoot,
    lambda race: habits.think(race, _long_pause_s(race)),
    habits.linger,
    habits.stand_on_line,
    habits.keep_to_own_colour,
    habits.play_beside_track,
)
_MOVE_FIRST: tuple[Callable[[StagedRace], None], ...] = (
    lambda race: habits.move_first(race, int(race.rng.integers(1, 4))),
    lambda race: habits.move_first(race, 1, _long_pause_s(race)),
)


def has_fouls(seed: int) -> bool:
    """True for one of every two seeds, and as often for odd ones as for even ones."""
    return seed.bit_count() % 2 == 1


def random_race(seed: int, hard: bool = False, living: bool = False, **setting: Any) -> tuple[StagedRace, Edition]:
    """The race, and its edition as an owner would have taught it. Keywords go to `lay_table`.

    Every race has all the habits. A hard one adds every mishap and glare, and may be dim, small or brisk. A living
    one adds every mishap, bets, onlookers, other ways to lay the cards and a camera that may move.
    """
    return _stage(seed, hard, living, [len(HORSES)], setting)


def random_evening(
    seed: int, races: int = 3, hard: bool = False, living: bool = False, **setting: Any
) -> tuple[StagedRace, Edition]:
    """Several races at one table; see `StagedRace.evening_truth`. Any but the last may stop with three horses home."""
    rng = np.random.default_rng([seed, 14])
    return _stage(seed, hard, living, [pick(rng, (3, len(HORSES))) for _ in range(races - 1)] + [len(HORSES)], setting)


def _stage(seed: int, hard: bool, living: bool, home: list[int], setting: dict[str, Any]) -> tuple[StagedRace, Edition]:
    rng = np.random.default_rng([seed, 12])
    edition = random_edition(seed)
    pace = BRISK if rng.random() < (0.6 if hard else 0.35 if living else 0.2) else ORDINARY
    pace = replace(pace, eager=pick(rng, (0, 0.3, 0.7)) if living else 0, gives_way=True)
    race = StagedRace(random_table(edition, seed, hard, living, **setting), pace=pace)
    if (hard or living) and race.table.laying == "piles" and rng.random() < 0.08:
        mishaps.mat_like_the_cards(race)
    if hard or (living and rng.random() < 0.15):
        mishaps.glare(race, point(rng.uniform(-150, 150, 2)), rng.uniform(35, 70), rng.uniform(0.3, 0.65), rng.random())
    if living:
        if rng.random() < 0.3:
            preparation.unpack_horses(race)
        preparation.lay_bets(race, int(rng.integers(6, 25)), by_hand=rng.random() < 0.35)
    pointing = pick(rng, (0.05, 0.25, 0.6)) if living else 0
    for number, finishers in enumerate(home):
        if number:
            preparation.next_race(race)
        while len(race.ranking) < finishers:
            _any_turn(race, has_fouls(seed), hard or living, pointing)
    race.settle(3)
    if living and rng.random() < 0.6:
        onlookers.hold_cards(race, int(rng.integers(1, 4)))
    if (hard or living) and rng.random() < 0.06:
        random_mishaps.fidget(race)
    return race, as_photographed(edition, seed)


def _any_turn(race: StagedRace, fouls: bool, troubled: bool, pointing: float) -> None:
    rng = race.rng
    if not race.deck:
        race.settle(LOOK_S)
        if race.played:
            mishaps.clear_piles(race)
        race.shuffle()
        race.wait(2)
    before, in_sight, hiding = troubled & (rng.random(3) < (MISHAPS_BEFORE, MISHAPS_IN_SIGHT, MISHAPS_HIDING))
    hiding &= random_mishaps.may_hide(race)
    if before or in_sight or hiding:
        race.settle(LOOK_S)
    if before:
        pick(rng, BETWEEN_TURNS)(race)
    beside = pick(rng, IN_SIGHT) if in_sight else None
    with ExitStack() as during:
        if beside:
            during.enter_context(beside(race))
        if hiding:
            during.enter_context(pick(rng, HIDING)(race))
        start = race.now
        # A horse moved before its card can't be told from a part of a foul just before, or from the play of a card
        # that is only on show.
        card_first = beside is random_mishaps.cards_on_show or bool(race.turns and race.turns[-1]["fouls"])
        _play(race, fouls, _CARD_FIRST if card_first else _CARD_FIRST + _MOVE_FIRST, repairs=not hiding)
        if rng.random() < pointing and race.turns[-1]["note"] != "repaired_foul":
            race.note_hand(random_mishaps.point_during_turn(race, start))
        if race.turns[-1]["fouls"]:  # or nobody could say whose foul it was
            race.settle(0.3)


def _play(race: StagedRace, fouls: bool, ways: tuple[Callable[[StagedRace], None], ...], repairs: bool) -> None:
    chance = race.rng.random()
    foul, repaired = pick(race.rng, (FoulKind.PHANTOM_ON_CARD_HORSE, *FoulKind)), repairs and chance < REPAIRED_FOULS
    if fouls and chance < REPAIRED_FOULS + STANDING_FOULS and race.can_foul(foul, repaired):
        race.turn(foul, repaired=repaired)
    elif chance > 1 - HABITS:
        pick(race.rng, ways)(race)
    else:
        race.turn()
