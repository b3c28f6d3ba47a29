"""What the looks say about where each horse stood. Costs are against the reading that fits a look best."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from engine import HORSES
from referee.inference.parameters import Parameters
from referee.inference.pieces import Pieces, Stay
from vision.reading import Array

Spaces: TypeAlias = tuple[int, ...]  # each horse's space, in the order of HORSES

NO_SPOT = -1
SIGHTED = 1.0  # a horse is seen on a space, and not just allowed there, if it shows and costs less than this
ELSEWHERE = 6.0  # a horse has left its own piece for a space that costs more than this
RECENT_S = 0.7  # no hand moves a horse twice in about this time
EACH = np.arange(len(HORSES))


class Likelihood:
    """Of the looks from `first` on. Arrays run over those looks, then horses, then spaces.

    `words` holds what people have said: by horse, the spot of the piece that they spoke of, and its true space.
    """

    def __init__(
        self, pieces: Pieces, first: int, ranked: bool, p: Parameters, words: Mapping[int, tuple[int, int]]
    ) -> None:
        self.first, self._p = first, p
        looks = pieces.looks[first:]
        self.times = np.array(pieces.times[first:])
        self.busy = np.array([look.busy for look in looks])
        self._stirs = np.cumsum([look.disturbed for look in looks], axis=0)
        hidden = np.array([look.hidden for look in looks])
        self.dark = hidden.min(axis=1) == 1  # such a look stands for the middle of a gap
        self.stays = [stay for stay in pieces.stays if stay.gone is None or stay.gone >= first - 1]
        spaces = np.array([stay.spaces for stay in self.stays] + [np.zeros(pieces.finish + 1)])
        showing, weights = self._weights(pieces, hidden)
        self.chosen = _share_out(weights)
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
        self._owner = theirs.argmax(axis=2)
        self.cost, confused = np.log(usual / odds), np.log(usual / (odds + theirs.max(axis=2)))
        self.cost_confused, self._refund = confused.clip(0), (-confused).clip(0)
        self.spots = np.array([stay.spot for stay in self.stays] + [NO_SPOT])[self.chosen]
        self.seen = np.where(self.spots == NO_SPOT, -1, spaces.argmax(axis=1)[self.chosen])
        # Seen on one space, and on no other that it could as well be on.
        self._plain = self.shows & ((self.cost < ELSEWHERE).sum(axis=2) == 1)
        for horse, (spot, space) in words.items():
            same = self.spots[:, horse] == spot
            same = np.cumprod(same).astype(bool) if spot == NO_SPOT else same
            for costs in (self.cost, self.cost_confused):
                costs[same, horse] = np.where(np.arange(pieces.finish + 1) == space, 0, p.anything_else)
            self.seen[same, horse] = space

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

    def sighted(self, looks: Array) -> Array:
        """For each horse and space: was it plainly seen there in any of these looks?"""
        rows = looks - self.first
        return ((self.cost[rows] < SIGHTED) & self.shows[rows, :, None]).any(axis=0)

    def costs(
        self, ends: Array, looks: Array, before: Spaces | None, since: int, excused: Sequence[int] = (), laid: int = 0
    ) -> Array:
        """For each of `looks` and each of `ends`, each horse's cost, if they stood at `before` in the look `since`.

        `laid` is the look in which the turn's card landed.
        """
        rows, at = (looks - self.first)[:, None, None], ends[None]
        cost, confused, owner = (each[rows, EACH, at] for each in (self.cost, self.cost_confused, self._owner))
        taking = np.take_along_axis(cost, owner, 2) > ELSEWHERE
        cost = np.where(taking, confused, cost)
        refund = self._refund[rows, EACH, at] * taking  # to the owner, which has not left that piece unexplained
        owed = np.zeros(cost.shape)
        np.maximum.at(owed, (*(taken := refund.nonzero())[:2], owner[taken]), refund[taken])
        cost = np.maximum(cost - owed, np.minimum(cost, 1))
        if before is None or since < self.first:
            return cost
        row = since - self.first
        same_spot = self.spots[rows, EACH] == self.spots[row]
        # An unchanged spot counts once: what spoke against this space at the start of the turn has been paid for.
        paid = self.cost[row, EACH, before].clip(0)
        paid[list(excused)] = 0
        stayed = at == before
        untouched = (same_spot & self.shows[rows, EACH] & self.shows[row]) | (
            self._stirs[rows, at] == self._stirs[row, at]
        )
        moving = self._p.undisturbed * (untouched & (self.spots[row] != NO_SPOT))
        moving[..., list(excused)] = 0
        cost = np.where(stayed, np.where(same_spot, np.maximum(cost - paid, 0), cost), cost + moving)
        # A turn is judged on its net move. But most horses go straight there, and few move once more unseen.
        away = self._plain[row:] & (self.seen[row:] != before) & (self.spots[row:] != self.spots[row])
        stops = np.where(away & ~self.busy[row:, None], self.seen[row:], -1)
        stopped = (stops >= 0).argmax(axis=0)
        first_stop = stops[stopped, EACH]
        price = np.where(since + stopped <= laid, self._p.early_detour, self._p.detour)
        detour = np.maximum.accumulate(stops >= 0)[rows - row, EACH] & (at != first_stop)
        unseen = (np.maximum.accumulate(away) & ~self.shows[row:])[rows - row, EACH] & (at != self.seen[rows, EACH])
        return cost + np.maximum(self._p.moved_again * unseen, price * (detour & ~stayed))


def _share_out(weights: Array) -> Array:
    """For each look and horse, its piece: the strongest claims go first. The last column stands for none."""
    looks, horses, count = weights.shape
    left, rows = weights.copy(), np.arange(looks)
    chosen = np.full((looks, horses), count - 1)
    for _ in range(horses):
        horse, piece = np.divmod(left.reshape(looks, -1).argmax(axis=1), count)
        fair = left[rows, horse, piece] > 0.2  # fainter claims are no better than its being hidden somewhere
        chosen[rows[fair], horse[fair]] = piece[fair]
        left[rows, horse] = left[rows, :, piece] = 0
    # The clearest piece may be of a doubtful colour, and so have taken the horse that another plainly is.
    claims = np.take_along_axis(weights, chosen[:, None], 2)
    own = claims[:, EACH, EACH]
    gains = np.where(own[:, :, None] * own[:, None] > 0, claims * claims.swapaxes(1, 2), 0)
    gains /= np.maximum(own[:, :, None] * own[:, None], 1e-12)
    one, other = np.divmod(gains.reshape(looks, -1).argmax(axis=1), horses)  # the same horse, if no swap gains
    chosen[rows, one], chosen[rows, other] = chosen[rows, other], chosen[rows, one]
    return chosen
