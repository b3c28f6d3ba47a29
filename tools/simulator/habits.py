"""Fair turns that are not played straight. Each function plays one turn of a staged race."""

import numpy as np

from engine import Horse
from tools.simulator import script
from tools.simulator.clearance import distance, in_play
from tools.simulator.race import StagedRace
from tools.simulator.script import Step
from tools.simulator.table import free_spot, point
from vision.reading import Array, Point


def count_in_hops(race: StagedRace) -> None:
    race.move(*race.fair_steps(race.lay()), hops=True)
    race.end_turn()


def count_in_two(race: StagedRace, pause_s: float = 1.5) -> None:
    """A horse is left part of the way while the hand is out of the picture."""
    steps = race.fair_steps(race.lay())
    detour = script.counted_in_two(steps, race.positions, race.rng)
    _move_with_pauses(race, detour or steps, pause_s)
    race.end_turn("counted_in_two" if detour else None)


def change_mind(race: StagedRace, pause_s: float = 1.5) -> None:
    """The phantom's steps go to one horse, are taken back, and go to another."""
    card = race.lay()
    steps = race.fair_steps(card)
    detour = script.changed_mind(steps, card, race.positions, race.finish, race.rng)
    _move_with_pauses(race, detour or steps, pause_s)
    race.end_turn("changed_mind" if detour else None)


def _move_with_pauses(race: StagedRace, steps: list[Step], pause_s: float) -> None:
    """The player sits back after each step that a later one changes."""
    for index, step in enumerate(steps):
        race.move(step)
        if any(later.horse == step.horse for later in steps[index + 1 :]):
            race.leave()
            race.wait(pause_s)


def overshoot(race: StagedRace) -> None:
    """A horse is put down one space too far, and moved back before the hand lets go."""
    first, *rest = race.fair_steps(race.lay())
    if first.space + 1 < race.finish:
        race.move(Step(first.horse, first.space + 1))
    race.move(first, *rest)
    race.end_turn()


def think(race: StagedRace, seconds: float = 12) -> None:
    """A long pause after the first horse."""
    first, *rest = race.fair_steps(race.lay())
    race.move(first)
    race.leave()
    race.wait(seconds)
    race.move(*rest)
    race.end_turn()


def move_first(race: StagedRace, horses: int = 1, pause_s: float | None = None) -> None:
    """That many horses are moved before the card is laid."""
    steps = race.fair_steps(race.deck[-1])
    race.move(*steps[:horses])
    race.leave()
    race.wait(pause_s or race.rng.uniform(0.8, 1.6))
    race.lay()
    race.move(*steps[horses:])
    race.end_turn()


def linger(race: StagedRace, seconds: float = 1.6) -> None:
    """The hand stays on the last horse while the next player's card lands."""
    race.move(*race.fair_steps(race.lay()))
    race.end_turn(linger=seconds)


def stand_on_line(race: StagedRace, over_mm: float = 1.0) -> None:
    """The last horse moved stands on a line of its space, with the centre of its base just over it."""
    *steps, last = sorted(race.fair_steps(race.lay()), key=lambda step: -step.space)
    race.move(*steps)
    if last.space + 1 >= race.finish:
        race.move(last)
    else:
        race.take(last.horse)
        race.put(last.horse, last.space, _on_line(race, last.horse, last.space, over_mm))
    race.end_turn()


def _on_line(race: StagedRace, horse: Horse, space: int, over_mm: float) -> Point:
    own, other = (race.table.track.spaces[index] for index in (space, space + int(race.rng.choice((-1, 1)))))
    ends = race.board.to_table(_shared_corners(own, other))[:, :2]
    across = (ends[1] - ends[0])[::-1] * (1, -1) / np.linalg.norm(ends[1] - ends[0])
    across *= np.sign(across @ (free_spot(race.board, other, 0, [], race.rng) - ends[0]))
    spots = np.linspace(ends[0], ends[1], 9)[2:-2] + across * over_mm
    taken = np.array([piece.last.xy for each, piece in race.horses.items() if each != horse])
    return point(spots[np.linalg.norm(spots[:, None] - taken, axis=2).min(1).argmax()])


def _shared_corners(one: Array, other: Array) -> Array:
    """The two ends of the line between neighbouring spaces."""
    gaps = np.linalg.norm(one[:, None] - other, axis=2).min(1)
    return one[np.argsort(gaps)[:2]]


def keep_to_own_colour(race: StagedRace) -> None:
    """Each horse is put on the part of its space that is printed nearest to its own colour."""
    table = race.table
    for step in race.fair_steps(race.lay()):
        spots = np.array([race.spot(step.horse, step.space) for _ in range(20)])
        x, y = race.board.to_picture(spots).round().astype(int).T
        unlike = np.linalg.norm(table.track.picture[y, x] / 255 - table.pieces.paints[step.horse], axis=1)
        race.take(step.horse)
        race.put(step.horse, step.space, point(spots[unlike.argmin()]))
    race.end_turn()


def play_beside_track(race: StagedRace) -> None:
    """The card is laid on the board where it covers no space, if there is room for that."""
    size = race.table.track.picture.shape[1::-1]
    spots = race.board.to_table(race.rng.uniform(0.03, 0.97, (100, 2)) * size)[:, :2]
    spots = spots[distance(spots, np.vstack([in_play(race), *race.obstacles])) > race.table.card_mm / 2]
    free = [point(xy) for xy in spots if race.table.in_picture(xy, margin=race.table.card_mm / 2)]
    race.move(*race.fair_steps(race.lay(xy=free[0] if free else None)))
    race.end_turn()


def play_on_board(race: StagedRace) -> None:
    """The card is laid on the board itself, as far as can be from the horses and where they are going."""
    card = race.deck[-1]
    steps = race.fair_steps(card)
    track = race.table.track
    busy = [race.board.to_table(track.spaces[step.space])[:, :2] for step in steps]
    busy.append(np.array([piece.last.xy for piece in race.horses.values()]))
    spots = race.board.to_table(race.rng.uniform(0.2, 0.8, (60, 2)) * track.picture.shape[1::-1])[:, :2]
    race.lay(card, point(spots[np.linalg.norm(spots[:, None] - np.vstack(busy), axis=2).min(1).argmax()]))
    race.move(*steps)
    race.end_turn()
