"""What people do while it is not their turn. None of it holds up the play: `race.now` stays as it is."""

from dataclasses import replace

import numpy as np

from tools.simulator.artwork.cards import race_card_back
from tools.simulator.artwork.ink import pick
from tools.simulator.artwork.tracks import random_theme
from tools.simulator.clearance import distance, hidden_by, in_play
from tools.simulator.race import HOVER_MM, StagedRace
from tools.simulator.render import Fan, Flat, Hand, Head
from tools.simulator.table import PILE_REACH, Player, direction, point
from vision.reading import Array, Picture, Point

HAIR = ((0.08, 0.08, 0.09), (0.1, 0.16, 0.26), (0.3, 0.55, 0.72), (0.12, 0.26, 0.58), (0.68, 0.68, 0.68))
FAN_MM = 72  # from the middle of a fan to its corners
FAN_LIFT_MM = 40
ARM_MM = 45  # half the width of a hand or a sleeve
REACH_S, LEAN_S = 0.55, 0.8  # to come in, and to go back


def point_at(race: StagedRace, player: Player, start: float, spots: list[Point]) -> float:
    """A finger hovers over each spot in turn. Gives the time at which the hand has gone."""
    outside = race.waiting_hand(player)
    hand = race.timeline.add(start, replace(outside, pointing=True, grip=0.2))
    time = start
    for xy in spots:
        hand.change(time + REACH_S, REACH_S, xy=xy, lift=race.rng.uniform(35, HOVER_MM))
        time += REACH_S + race.rng.uniform(0.3, 1.1)
    hand.change(time + REACH_S, REACH_S, xy=outside.xy, lift=HOVER_MM)
    hand.set(time + REACH_S, None)
    return time + REACH_S


def arm_hides_cards(race: StagedRace, player: Player, spots: list[Point]) -> bool:
    """Whether an arm that reaches these spots passes over the last card played."""
    arm = np.linspace(spots, [race.waiting_hand(player).shoulder_xy] * len(spots), 30).reshape(-1, 2)
    cards = [card.last.xy for card in race.played[-1:]]
    return bool(cards) and distance(hidden_by(race, arm, 2 * HOVER_MM), cards).min() < PILE_REACH + ARM_MM


def lean_in(race: StagedRace, player: Player, start: float, seconds: float) -> float:
    """A head and shoulders hide a part of the board for so long. Gives the time at which they have gone."""
    rng, camera, way = race.rng, race.table.camera, direction(player.seat)
    lift = camera.position[2] * rng.uniform(0.22, 0.36)
    over = camera.to_table(camera.to_frame(way * rng.uniform(40, 190)), lift)
    outside = camera.to_table(camera.to_frame(race.table.edge(player.seat)), lift) + way * 200
    head = race.timeline.add(start, Head(player.look, pick(rng, HAIR), point(outside), player.seat, lift))
    head.change(start + LEAN_S, LEAN_S, xy=point(over))
    end = start + LEAN_S + seconds
    for time in np.arange(start + LEAN_S + 1.2, end, 1.2).tolist():
        head.change(time, 0.5, xy=point(over + rng.normal(0, 8, 2)))
    head.change(end + LEAN_S, LEAN_S, xy=point(outside))
    head.set(end + LEAN_S, None)
    return end + LEAN_S


def hold_cards(race: StagedRace, players: int = 3) -> int:
    """Call it last: so many players hold their cards as near as they can without hiding the play, and never quite
    still. Now and then a fan dips over the track for a moment. Says how many found room in the picture.
    """
    rng, corners = race.rng, direction(np.arange(0, 360, 45)).T * race.table.card_mm / 2
    busy = np.vstack([in_play(race), *(corners + xy for xy in race.card_spots)])
    back, held = race_card_back(random_theme(rng)), 0
    for index in rng.permutation(len(race.table.players)):
        player = race.table.players[index]
        if held < players and (xy := _room_for_fan(race, player.seat, busy)):
            _hold(race, player, xy, back)
            held += 1
    return held


def _room_for_fan(race: StagedRace, seat: float, busy: Array) -> Point | None:
    way = direction(seat)
    for aside in (0, -90, 90):
        spots = np.arange(100, 500, 8)[:, None] * way + aside * direction(seat + 90)
        clear = distance(hidden_by(race, spots, FAN_LIFT_MM), busy) > FAN_MM
        clear &= distance(hidden_by(race, spots + 130 * way, 2 * FAN_LIFT_MM), busy) > ARM_MM
        # Everything between the fan and its holder has to be clear too.
        clear = np.logical_and.accumulate(clear[::-1])[::-1]
        if clear.any() and race.table.in_picture(spots[clear][0] - 20 * way, FAN_LIFT_MM):
            return point(spots[clear][0])
    return None


def _hold(race: StagedRace, player: Player, xy: Point, back: Picture) -> None:
    rng, way = race.rng, direction(player.seat)
    pivot, count = xy + 34 * way, int(rng.integers(3, 8))
    cards: list[Flat] = []
    for heading in player.seat + np.linspace(-1, 1, count) * rng.uniform(22, 40):
        cards.append(race.table.card(back, pivot - 40 * direction(heading), heading - 90, lift=FAN_LIFT_MM))
    hand = Hand(player.look, point(pivot - 8 * way), point(pivot + 700 * way), FAN_LIFT_MM, grip=0.8)
    fan, time = race.timeline.add(0, Fan(hand, tuple(cards))), 0.0
    while time < race.now:
        dips = rng.random() < 0.05 and np.dot(fan.last.sway, way) > -15
        seconds = rng.uniform(0.5, 1.0)
        time += seconds + rng.uniform(0, 0.8)
        fan.change(time, seconds, sway=point(rng.uniform(-6, 6, 2) - dips * rng.uniform(25, 50) * way))
