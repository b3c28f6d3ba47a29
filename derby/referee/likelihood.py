"""What the looks say about where each horse stood. Costs are against the reading that fits a look best."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from derby.referee.parameters import Parameters
from derby.referee.pieces import Pieces, Stay, share_out
from engine import HORSES
from vision.reading import Array

Spaces: TypeAlias = tuple[int, ...]  # each horse's space, in the order of HORSES

NO_SPOT = -1
SIGHTED = 1.0  # a horse is seen on a space, and not just allowed there, if it shows and costs less than this
ELSEWHERE = 6.0  # a horse has left its own piece for a space that costs more than this
FAINTEST_CLAIM = 0.2  # odds: a piece with less is no better than the horse's being hidden somewhere
RECENT_S = 0.7  # no hand moves a horse twice in about this time
HALT_S = 1.0  # a horse that stands for this long has been left there, though hands are still about
EACH = np.arange(len(HORSES))
BITS = (1 << EACH).astype(np.uint8)  # a set of horses is a sum of these


class Likelihood:
    """Of the looks from `first` on. Arrays run over those looks, then horses, then spaces.

    `words` holds what people have said: by horse, the spot of the piece that they spoke of, and its true space.
    """

    def __init__(
        self, pieces: Pieces, first: int, ranked: bool, p: Parameters, words: Mapping[int, tuple[int, int]]
    ) -> None:
        self.first, self.look_at, self.long_gaps, self._p = first, pieces.look_at, pieces.long_gaps, p
        looks = pieces.looks[first:]
        self.looks, self.times = first + np.arange(len(looks)), np.array(pieces.times[first:])
        self.busy = np.array([look.busy for look in looks])
        self._stirs = np.cumsum([look.disturbed for look in looks], axis=0)
        hidden = np.array([look.hidden for look in looks])
        self.in_view = 1 - hidden.mean(axis=1)
        self.dark = self.in_view == 0  # such a look stands for the middle of a gap
        self.stays = [stay for stay in pieces.stays if stay.gone is None or stay.gone >= first - 1]
        spaces = np.array([stay.spaces for stay in self.stays] + [np.zeros(pieces.finish + 1)])
        showing, weights = self._weights(pieces, hidden)
        self.chosen = share_out(weights, FAINTEST_CLAIM)
        rows = np.arange(len(looks))[:, None]
        self.shows = showing[rows, self.chosen]
        taken = np.zeros(showing.shape, bool)
        taken[rows, self.chosen] = self.shows
        passed_over = np.diff(self._stirs, axis=0, append=self._stirs[-1:]) / 2  # before the next look
        unseen = p.missed + p.covered * np.maximum(hidden, passed_over) + p.behind * np.minimum(taken @ spaces, 1)
        unseen[:, -1] += p.behind if ranked else p.remembered  # with no ranking table, a finisher is lifted off
        mine = ~taken[:, None] | (self.chosen[..., None] == np.arange(len(spaces)))
        odds = unseen[:, None] + (weights * mine) @ spaces
        usual = ((weights * mine).sum(axis=2) + unseen.sum(axis=1)[:, None])[..., None]
        # A piece is one horse only, so another's is taken only if that one is elsewhere: their colours were confused.
        theirs = np.take_along_axis(weights * ~mine, self.chosen[:, None], 2)[..., None] * spaces[self.chosen][:, None]
        self._owner = BITS[theirs.argmax(axis=2)]
        self._costs = np.log(usual / [odds, odds + theirs.max(axis=2)]).astype(np.float32)
        self.cost, confused = self._costs
        # The owner has paid for leaving its piece unexplained. One horse that explains it gets some of that back.
        confused[:] = confused.clip((1 - ELSEWHERE) * (confused == confused.min(axis=1, keepdims=True)))
        self.spots = np.array([stay.spot for stay in self.stays] + [NO_SPOT])[self.chosen]
        self.seen = np.where(self.spots == NO_SPOT, -1, spaces.argmax(axis=1)[self.chosen])
        # Seen on one space, and on no other that it could as well be on.
        self._plain = self.shows & ((self.cost < ELSEWHERE).sum(axis=2) == 1)
        lasting = [pieces.times[stay.last] - pieces.times[stay.first] >= HALT_S for stay in self.stays]
        self._at_rest = ~self.busy[:, None] | np.array([*lasting, False])[self.chosen]
        for horse, (spot, space) in words.items():
            same = self.spots[:, horse] == spot
            same = np.cumprod(same).astype(bool) if spot == NO_SPOT else same
            self._costs[:, same, horse] = np.where(np.arange(pieces.finish + 1) == space, 0, p.anything_else)
            self.seen[same, horse] = space
        self.in_stalls = (self.seen[-1] == 0) & self.shows[-1]  # for each horse, in the last look

    def _weights(self, pieces: Pieces, hidden: Array) -> tuple[Array, Array]:
        """Which stays show in each look, and their odds of being each horse then. The last stay stands for none."""
        p, count = self._p, len(self.times)
        showing = np.zeros((count, len(self.stays) + 1), bool)
        maybe = np.zeros(showing.shape)
        for column, stay in enumerate(self.stays):
            first, last = stay.first - self.first, stay.last - self.first
            start, stop = max(first, 0), max(last + 1, 0)
            showing[start:stop, column] = True  # also while it was covered, since it was still there afterwards
            apart = np.maximum(pieces.times[stay.first] - self.times, self.times - pieces.times[stay.last])
            maybe[:, column] = p.remembered + p.just_now / (1 + (apart / RECENT_S) ** 2)
            if stay.gone is not None:
                maybe[max(stay.gone - self.first, 0) :, column] = p.faded
            if start:  # it can have been there already only if its space has been partly hidden ever since
                room = np.minimum(8 * hidden[:start, stay.spaces.argmax()], 1)
                maybe[:start, column] *= np.minimum.accumulate(room[::-1])[::-1]
        odds = np.array([stay.odds for stay in self.stays] + [np.zeros(len(HORSES))]).T
        colours = np.array([stay.colours for stay in self.stays] + [np.zeros(len(HORSES))]).T
        real = odds.sum(axis=0) / (odds.sum(axis=0) + 1 / p.faded)
        return showing, np.where(showing[:, None], odds, maybe[:, None] * colours * real)

    def stay(self, look: int, horse: int) -> Stay | None:
        chosen = self.chosen[look - self.first, horse]
        return self.stays[chosen] if chosen < len(self.stays) else None

    def stood(self, spaces: Spaces, since: int, until: float = np.inf) -> Array:
        """For each horse: did it show on its space in any look between those two?"""
        rows = (self.looks >= since) & (self.looks <= until)
        return (self.shows[rows] & (self.cost[:, EACH, spaces][rows] < ELSEWHERE / 2)).any(axis=0)

    def sighted(self, rows: Array) -> Array:
        """For each horse and space: was it plainly seen there in any of these looks?"""
        return ((self.cost[rows] < SIGHTED) & self.shows[rows, :, None]).any(axis=0)

    def costs(
        self, ends: Array, rows: Array, before: Spaces | None, since: int, excused: Sequence[int] = (), laid: int = 0
    ) -> Array:
        """By row, horse and end: the cost, if the horses stood at `before` in the look `since`.

        `laid` is the look in which the turn's card landed.
        """
        costs = self._costs[:, rows]
        left = (costs[0] > ELSEWHERE) * BITS[:, None]
        if before is not None and since >= self.first:
            row, (kept, moving) = since - self.first, self._moving(rows, before, since - self.first, excused, laid)
            # An unchanged spot counts once: what spoke against this space at the start of the turn has been paid for.
            paid, staying = self.cost[row, EACH, before].clip(0), costs[..., EACH, before]
            paid[list(excused)] = 0
            costs[..., EACH, before] = np.where(kept, np.maximum(staying - paid, 0), staying)
            costs += moving
        at = ends.T + EACH[:, None] * costs.shape[-1]
        own, confused, left, owner = (
            each.reshape(len(rows), -1).take(at, 1) for each in (*costs, left, self._owner[rows])
        )
        return np.where(owner & left.sum(axis=1, keepdims=True, dtype=np.uint8), confused, own)

    def _moving(self, rows: Array, before: Spaces, row: int, excused: Sequence[int], laid: int) -> tuple[Array, Array]:
        """Which horses have kept their spots since `row`, and the cost of each one's way to each space."""
        p, spaces, same_spot = self._p, np.arange(self.cost.shape[2]), self.spots[row:] == self.spots[row]
        kept = same_spot[rows - row]
        untouched = (kept & self.shows[rows] & self.shows[row])[..., None] | (self._stirs[rows] == self._stirs[row])[
            :, None
        ]
        undisturbed = p.undisturbed * (self.spots[row] != NO_SPOT)
        undisturbed[list(excused)] = 0
        # A turn is judged on its net move. But most horses go straight there, and few move once more unseen.
        away = self._plain[row:] & (self.seen[row:] != before) & ~same_spot
        stops = away & self._at_rest[row:]
        stopped = row + stops.argmax(axis=0)
        price = np.where(self.first + stopped <= laid, p.early_detour, p.detour) * stops.any(axis=0)
        detour = (price * (rows[:, None] >= stopped))[..., None] * (spaces != self.seen[stopped, EACH, None])
        hidden = p.moved_again * (np.maximum.accumulate(away)[rows - row] & ~self.shows[rows])
        unseen = hidden[..., None] * (spaces != self.seen[rows, :, None])
        costs = np.maximum(unseen, detour) + untouched * undisturbed[:, None]
        costs[:, EACH, before] = unseen[:, EACH, before]
        # A horse that was only supposed to have reached its space, and is next seen short of it, never did.
        found = row + self._plain[row:].argmax(axis=0)
        short = self._plain[found, EACH] & (self.seen[found, EACH] < before) & (found > row)
        return kept, costs + (p.fallen_back * short * (rows[:, None] >= found))[..., None]
