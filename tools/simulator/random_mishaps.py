"""Draws mishaps for a random race, each only in a way that an attentive person at the camera could still referee."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import permutations

import numpy as np

from engine import Card, Horse
from tools.simulator import mishaps, onlookers
from tools.simulator.artwork.ink import pick
from tools.simulator.clearance import depth_in, distance, in_play
from tools.simulator.race import StagedRace
from tools.simulator.render import Figure
from tools.simulator.table import direction, point
from vision.reading import Picture

LOOK_S = 0.7  # the table is on show for this long before and after anything hides it
LONGEST_DROPOUT_S = 3.5


def _running(race: StagedRace) -> list[Horse]:
    return [horse for horse, space in race.positions.items() if space < race.finish]


# Between turns. Bumps go back towards the middle, so that the game stays in the picture.


def _bump_board(race: StagedRace) -> None:
    turn = race.table.board.angle - race.board.angle + race.rng.uniform(-3, 3)
    mishaps.bump_board(race, point(race.rng.uniform(-12, 12, 2) - race.board.xy), turn)


def _bump_camera(race: StagedRace) -> None:
    mishaps.bump_camera(race, point(race.rng.uniform(-10, 10, 2) - race.timeline.exposure.last.shift))


def _switch_lamp(race: StagedRace) -> None:
    power = -1 if race.timeline.exposure.last.light[2] > 1.01 else 1
    mishaps.switch_lamp(race, (0.95**power, 1.15**power, 1.35**power))


def _tidy_piles(race: StagedRace) -> None:
    if race.played and race.table.laying == "piles":
        mishaps.tidy_piles(race)


def _clear_piles(race: StagedRace) -> None:
    if race.played:
        mishaps.clear_piles(race, int(race.rng.integers(min(3, len(race.played)))))


def _knock_over(race: StagedRace) -> None:
    horse, size = pick(race.rng, _running(race)), race.table.pieces.size
    headings = race.rng.uniform(0, 360, 16)
    ways, xy = direction(headings).T * size, race.horses[horse].last.xy
    middle, top = (depth_in(race, race.positions[horse], xy + far * ways) for far in (mishaps.ROLL, 2 * mishaps.ROLL))
    fits = (middle > 0.4 * size) & (top > 0) & (distance(xy + mishaps.ROLL * ways, race.taken(horse)) > 1.2 * size)
    if fits.any() and not race.horses[horse].last.fallen:
        mishaps.knock_over(race, horse, headings[fits][0])


def _stand_behind(race: StagedRace) -> None:
    size = race.table.pieces.size
    for horse, other in permutations(_running(race), 2):
        xy, space = [mishaps.behind(race, other)], race.positions[horse]
        fits = depth_in(race, space, xy)[0] > 0.4 * size and distance(xy, race.taken(horse))[0] > size
        if race.positions[other] == space and fits:
            mishaps.stand_behind(race, horse, other)
            return


def _scatter_sweets(race: StagedRace) -> None:
    if not race.obstacles:
        race.obstacles += mishaps.scatter_sweets(race, int(race.rng.integers(2, 6)))


def _arm_before_lens(race: StagedRace) -> None:
    with mishaps.arm_before_lens(race):
        race.wait(race.rng.uniform(0.2, 1.2))
    race.wait(LOOK_S)


BETWEEN_TURNS: tuple[Callable[[StagedRace], None], ...] = (
    _bump_board,
    _bump_camera,
    _switch_lamp,
    mishaps.hunt_focus,
    _tidy_piles,
    _clear_piles,
    _knock_over,
    _knock_over,
    _stand_behind,
    _scatter_sweets,
    _arm_before_lens,
)

# For the length of one turn


@contextmanager
def cards_on_show(race: StagedRace) -> Iterator[None]:
    """A fan of unplayed cards, or a card of another game, lies away from the piles."""
    rng, table = race.rng, race.table
    spots = table.camera.to_table(rng.uniform(0.08, 0.92, (80, 2)) * table.room.frame_wh)
    clutter = [prop.xy for prop in table.props if isinstance(prop, Figure)]
    spots = spots[distance(spots + 15, np.vstack([in_play(race), *clutter])) > 70]
    count = int(rng.integers(2, 5))
    if not len(spots) or len(race.deck) < count + 2:
        yield
        return
    own = race.deck[:count] if rng.random() < 0.7 else []
    shown: list[Card | Picture] = [*own] or [mishaps.playing_card(table.room.seed)]
    del race.deck[: len(own)]
    with mishaps.cards_on_show(race, shown, point(spots[0])):
        yield
        race.settle(LOOK_S)
    race.deck[:0] = own


@contextmanager
def _resting_hand(race: StagedRace) -> Iterator[None]:
    idle = [horse for horse in _running(race) if horse in race.deck[-1].others]
    with mishaps.resting_hand(race, pick(race.rng, idle or _running(race))):
        yield
        race.settle()
    race.wait(LOOK_S)


@contextmanager
def _lean_in(race: StagedRace) -> Iterator[None]:
    rng = race.rng
    gone = onlookers.lean_in(race, pick(rng, race.table.players), race.now + rng.uniform(0, 2), rng.uniform(1.5, 5))
    yield
    race.now = max(race.now, gone + LOOK_S)


@contextmanager
def _short_dropout(race: StagedRace) -> Iterator[None]:
    start = race.now + race.rng.uniform(0, 3)
    end = start + race.rng.uniform(0.4, LONGEST_DROPOUT_S)
    race.timeline.dropouts.append((start, end))
    yield
    race.now = max(race.now, end + LOOK_S)


During = Callable[[StagedRace], AbstractContextManager[None]]
IN_SIGHT: tuple[During, ...] = (mishaps.exposure_swing, mishaps.players_shadow, cards_on_show)
HIDING: tuple[During, ...] = (_resting_hand, _lean_in, _lean_in, _short_dropout, _short_dropout)


def may_hide(race: StagedRace) -> bool:
    """With no ranking table, the order of two finishers has to be seen as they are moved."""
    longest = max(steps for card in race.deck for steps in (card.phantom, *(move.steps for move in card.printed)))
    return bool(race.table.track.ranking) or sum(race.positions[h] + longest >= race.finish for h in _running(race)) < 2


def point_during_turn(race: StagedRace, start: float) -> float:
    """Someone points at horses in the turn that began at `start` and has just been played. Gives the time they stop."""
    rng, who = race.rng, pick(race.rng, race.table.players)
    pieces = list(race.horses.values())
    spots = [point(pick(rng, pieces).last.xy + rng.normal(0, 20, 2)) for _ in range(rng.integers(1, 3))]
    if onlookers.arm_hides_cards(race, who, spots):
        return start
    return onlookers.point_at(race, who, rng.uniform(start, max(start, race.now - 1.5)), spots)


def fidget(race: StagedRace) -> None:
    """Call it last."""
    busy = in_play(race)
    for heading in race.rng.uniform(0, 360, 12).tolist():
        if distance([race.table.edge(heading, -60)], busy)[0] > 90:
            mishaps.fidget(race, heading)
            return
