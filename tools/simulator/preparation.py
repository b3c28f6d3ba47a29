"""What comes before a race's first card: the horses go to their stalls, and the bets are laid."""

from dataclasses import replace

import numpy as np

from engine import HORSES
from tools.simulator import mishaps
from tools.simulator.artwork.cards import betting_card_back
from tools.simulator.artwork.ink import pick
from tools.simulator.artwork.tracks import random_theme
from tools.simulator.clearance import distance, in_play
from tools.simulator.race import StagedRace
from tools.simulator.render import Flat
from tools.simulator.table import BETTING_CARD_MM, point

BETS_EACH = 4


def unpack_horses(race: StagedRace) -> None:
    """Call it first: the horses start in a huddle where the cards will go, and are stood in their stalls."""
    for place, index in enumerate(race.rng.permutation(len(HORSES))):
        horse, gap = HORSES[index], 1.3 * race.table.pieces.size
        xy = np.add(race.table.piles[0], (gap * (place % 3 - 1), gap * (place // 3 - 0.5)))
        race.horses[horse].change(0, xy=point(xy))
        race.note_space(horse, None, 0)
    _stall_horses(race)


def next_race(race: StagedRace) -> None:
    """The race ends as it stands, whether or not all are home. The table is cleared and set for another."""
    race.settle(3)
    if race.played:
        mishaps.clear_piles(race)
    race.start_again()
    _stall_horses(race)


def _stall_horses(race: StagedRace) -> None:
    for index in race.rng.permutation(len(HORSES)):
        race.take(HORSES[index])
        race.put(HORSES[index], 0, race.stall(HORSES[index]))
    race.leave()
    race.wait(race.rng.uniform(1, 2.5))


def lay_bets(race: StagedRace, count: int = 24, by_hand: bool = True) -> None:
    """As near to the stalls as they can be, on the board or off it. Unless laid by hand, they are always there."""
    bets = _bets(race, count)
    if not by_hand:
        for bet in bets:
            race.timeline.add(0, bet)
        return
    for first in range(0, len(bets), BETS_EACH):
        race.stand_in = race.table.players[first // BETS_EACH % len(race.table.players)]
        race.bring(bets[first])
        for bet in bets[first + 1 : first + BETS_EACH]:
            held = race.timeline.add(race.now, replace(bet, xy=race.hand.last.xy, lift=4))
            seconds = race.reach(bet.xy, lift=4)
            held.set(race.now, bet, seconds, arc=12)
        race.leave()
    race.stand_in = None
    race.wait(race.rng.uniform(1, 2))


def _bets(race: StagedRace, count: int) -> list[Flat]:
    rng, theme = race.rng, random_theme(race.rng)
    backs = [betting_card_back(theme, horse) for horse in HORSES]
    width = pick(rng, (BETTING_CARD_MM, rng.uniform(BETTING_CARD_MM, 63)))
    stalls = [race.stall(horse) for horse in HORSES]
    spots = np.mean(stalls, axis=0) + rng.uniform(-350, 350, (1500, 2))
    spots = spots[distance(spots, in_play(race)) > 0.8 * width]  # at most a corner is over a space
    angle = race.board.angle + pick(rng, (0, 90, 90))
    bets = []
    for index in rng.permutation(len(HORSES) * BETS_EACH)[:count]:
        xy = spots[(distance(spots, [pick(rng, stalls)]) + rng.uniform(0, 110, len(spots))).argmin()]
        bets.append(Flat(backs[index // BETS_EACH], point(xy), width, rng.normal(angle, 16), rounding=3))
    return bets
