"""How a history goes on. The only place that decides where one turn ends and the next begins."""

import math
from collections.abc import Iterator

import numpy as np

from referee.inference.candidates import candidates
from referee.inference.cards import CardOdds, Cards
from referee.inference.hypothesis import STALLS, Hypothesis, Play
from referee.inference.likelihood import EACH, Likelihood
from referee.inference.moves import Moves
from referee.inference.parameters import Parameters
from referee.inference.pieces import Pieces
from referee.observe.observations import Landing
from vision.reading import Array

MOST_ENDS, MOST_PAUSES = 6, 3  # of one turn that are followed up, and that are tried as the start of an unseen one
MOST_UNSEEN = 3  # turns in a row, in a gap
ANY_CARD = 3.0  # what an unseen turn's moves cost at the least, as only a card or two of the deck fits them
STRANGE_CARD = 1 / 3  # what a card that can't be named, and may be a bet, counts for as a sign that the race is on
REACH_S = 0.8  # for which the hand that brings a card may have been over the track before the card lands
PAUSE_S = 1.8  # with no horse moved: a pause in play, though hands may never leave a lively table
MOST_WORK = 100_000  # tables weighed against looks, about a fifth of a second, after which no unseen turn is tried
EXPLAINED = 3.2  # a fair turn in full view costs less than this


class Transitions:
    """A timing gives, for each look, the cost of a turn's ending just then."""

    def __init__(
        self, pieces: Pieces, cards: Cards, moves: Moves, seen: Likelihood, p: Parameters, width: float
    ) -> None:
        self._pieces, self._cards, self._moves, self._seen, self._p = pieces, cards, moves, seen, p
        self._looks = np.arange(len(seen.times)) + seen.first
        unmoved = ((seen.seen[1:] == seen.seen[:-1]) | ~seen.shows[1:]).all(axis=1)
        moved_at = np.maximum.accumulate(np.where(np.r_[False, unmoved], -np.inf, seen.times))
        at_work = seen.busy & ((seen.times - moved_at < PAUSE_S) | ((~seen.shows).sum(axis=1) > 1))
        # Of a run of looks that all show the same, a turn need only end in the first or the last.
        same = (seen.seen[1:] == seen.seen[:-1]).all(axis=1) & (at_work[1:] == at_work[:-1])
        within = np.r_[False, same] & np.r_[same, False] & ~seen.dark & ~seen.shows.all(axis=1)
        self._any_time = np.where(within, np.inf, p.no_pause * at_work)
        self._card_timing: Array | None = None  # that of the card which is landing
        self._now = np.where(self._looks == self._looks[-1], 0, np.inf)
        self._best, self._width = math.inf, width  # the least cost so far, and how much more is worth following
        self._known: dict[object, tuple[float, list[Play]]] = {}  # each with the room that it was searched in
        self._work, self._unseen_cost = 0, cards.unseen_cost

    def card_lands(self, beam: list[Hypothesis], card: CardOdds, unseen_turns: bool, latest: bool) -> list[Hypothesis]:
        """It was only shown; or it begins a turn, perhaps after some whose cards went unseen."""
        assert card.landing is not None
        time, (timing, waiting) = card.landing.time, self._timing(card.landing)
        self._best, self._known, self._work, self._card_timing = math.inf, {}, 0, timing
        # The latest card may also have been laid early, by a player who waits for the last to finish.
        shown = math.exp(-min(card.shown, waiting if latest else math.inf))
        found = [each.costing(-math.log(max(each.has_played(card), shown, 1e-300))) for each in beam]
        direct = [(each, self._noted(self._turn_ends(each, timing))) for each in beam if not each.cleared]
        ended = [end for _, ends in direct for end in ends]
        # One that ends early has left moves to the next turn, and has yet to pay for them.
        early = self._pieces.look_at(card.landing.since)
        self._best = min((end.cost + self._p.wrong_distance * (end.since < early) for end in ended), default=math.inf)
        for each in (each for each, ends in direct[:MOST_PAUSES] if unseen_turns and self._wanting(each, ends, timing)):
            for pause in self._pauses(each, np.where(self._seen.times <= time, self._any_time, np.inf)):
                ended += self._noted(self._ends(self._unseen(pause, time), timing, spare=ANY_CARD))
        for end in ended:
            if chance := end.has_played(card):  # it has come into view at last
                found.append(end.costing(-math.log(chance)))
            played = card.played - math.log(max(1 - chance, math.exp(-2 * self._p.played_again)))
            found.append(end.costing(card.shown) if end.cleared else end.costing(played)._replace(card=card))
        return found

    def now(self, beam: list[Hypothesis], unfinished: float = 0.0) -> list[Hypothesis]:
        """How things stand in the last look. `unfinished` is the cost of a turn's being still open."""
        self._best, self._known, self._work = math.inf, {}, 0
        found = self._noted([each for each in beam if each.cleared])
        direct = [(each, self._noted(self._as_it_stands(each, unfinished))) for each in beam if not each.cleared]
        for each in (each for each, ends in direct[:MOST_PAUSES] if self._wanting(each, ends, self._now)):
            for pause in self._pauses(each, self._any_time):
                unseen = self._unseen(pause, math.inf)
                early = unseen._replace(cost=min(unseen.cost, pause.cost + self._p.move_first + unfinished))
                found += self._noted([] if pause.cleared else self._ends(early, self._now, closed=False, spare=1))
                found += self._noted(list(self._clearing(pause)))
        return found + [end for _, ends in direct for end in ends]

    def outlook(self, beam: list[Hypothesis], time: float) -> list[Hypothesis]:
        """Those that can explain the table at that second. Until its turn ends, a history has not paid for it."""
        self._best, self._known = math.inf, {}
        then = np.where(self._looks == self._pieces.look_at(time), 0, np.inf)
        costs = []
        for each in beam:
            ends = self._ends(each, then, closed=False) if each.card or each.start is None else []
            paid = each.cleared or each.since >= self._pieces.look_at(time) or (each.start and not each.card)
            costs.append(each.cost if paid else min((end.cost for end in ends), default=math.inf))
            self._best = min(self._best, costs[-1] + 1)
        likely = sorted(range(len(beam)), key=costs.__getitem__)[: self._p.most_histories]
        return [beam[i] for i in sorted(likely) if costs[i] <= self._best + self._width] or beam[:1]

    def _noted(self, histories: list[Hypothesis]) -> list[Hypothesis]:
        self._best = min([self._best, *(each.cost for each in histories)])
        return histories

    def _wanting(self, history: Hypothesis, ends: list[Hypothesis], timing: Array) -> bool:
        """Is it worth looking for turns whose cards were not seen? Not if the one that was explains everything."""
        since = self._pieces.times[max(history.since, 0)]
        on_time = (end.cost for end in ends if end.since < self._seen.first or not timing[end.since - self._seen.first])
        unexplained = min(on_time, default=math.inf) - history.cost > EXPLAINED
        if history.card is None and history.spaces:  # between two turns nothing has been paid for yet
            seen = self._seen.seen[timing == 0]
            unexplained = bool(((seen >= 0) & (seen != history.spaces)).any())
        in_reach = history.cost + self._p.move_first + 1 < self._best + self._width
        return in_reach and (unexplained or any(gap.time > since for gap in self._pieces.gaps[-1:]))

    def _as_it_stands(self, history: Hypothesis, unfinished: float) -> list[Hypothesis]:
        if history.card is None:
            return self._ends(history, self._now) if history.start is None else [self._waits(history)]
        closed = self._noted(self._ends(history, self._now)) if unfinished else []
        return closed + self._ends(history.costing(unfinished), self._now, closed=False)

    def _timing(self, landing: Landing) -> tuple[Array, float]:
        """Also the cost of the turn's going on even now."""
        p, times = self._p, self._seen.times
        late, reaching = times > landing.time, self._looks >= self._pieces.look_at(landing.since - REACH_S)
        # Once the last player has sat back, the next hand on the board is hardly theirs.
        calm = reaching & ~late & ~self._seen.busy
        rested = calm & (np.diff(times, append=times[-1]) >= REACH_S)
        calm = self._looks[rested if rested.any() else calm]
        early = self._looks < min([self._pieces.look_at(landing.since), *calm[-1:]])
        sat_back = self._looks > (calm[-1] if len(calm) else np.inf)
        lateness = p.move_late + p.late_per_s * (times - landing.time)
        timing = np.where(early, p.move_first + self._any_time, lateness * late + p.second_thought * sat_back)
        return timing, float(lateness[-1] + p.second_thought / 2 * len(calm[:1]))

    def _turn_ends(self, history: Hypothesis, timing: Array) -> list[Hypothesis]:
        return self._ends(history, timing) if history.card or history.start is None else [history]

    def _pauses(self, history: Hypothesis, timing: Array) -> Iterator[Hypothesis]:
        """The moments between two turns that no card marks."""
        pauses = self._turn_ends(history, timing)
        for _ in range(MOST_UNSEEN):
            yield from (pauses := sorted(pauses, key=lambda each: each.cost)[:MOST_PAUSES])
            later = [self._unseen(pause, math.inf) for pause in pauses if not pause.cleared]
            pauses = [end for each in later for end in self._ends(each, timing, spare=self._p.move_first + ANY_CARD)]

    def _unseen(self, pause: Hypothesis, until: float) -> Hypothesis:
        time = self._pieces.times[pause.since]
        in_gap = any(gap.time >= time and gap.since <= until for gap in self._pieces.gaps[-8:])
        cost = min(self._unseen_cost, self._p.unseen_in_gap if in_gap else math.inf)
        return pause.costing(math.inf if pause.cleared else cost)._replace(card=self._cards.unseen(time))

    def _waits(self, history: Hypothesis) -> Hypothesis:
        assert history.spaces is not None
        costs = self._seen.costs(
            np.array([history.spaces]), self._looks[-1:], history.spaces, history.since, history.excused
        )
        return history.costing(float(costs.sum()))

    def _clearing(self, pause: Hypothesis) -> Iterator[Hypothesis]:
        """The last horse is home, or one has gone back to its stall."""
        spaces, seen = np.array(pause.spaces), self._seen
        if pause.cleared:
            yield pause
        elif pause.plays and ((spaces > 0) & (seen.seen[-1] == 0) & seen.shows[-1]).any():
            cost = self._p.clearing_up if spaces.max() == self._moves.finish else self._p.giving_up
            yield pause.costing(cost)._replace(cleared=True)

    def _ends(self, history: Hypothesis, timing: Array, closed: bool = True, spare: float = 0) -> list[Hypothesis]:
        """The ways in which the turn under way may end, or stand as yet. With none, those in which the race starts."""
        room = min(self._best + self._width - history.cost - spare, 3 * self._p.anything_else)
        card = history.card
        if room < 0 or history.cost == math.inf or (self._work > MOST_WORK and card and not card.landing):
            return []
        came_from = history.plays[-1].before if history.plays and card and not card.landing else None
        key = (history.spaces, came_from, history.since, history.excused, card and card.since, timing.tobytes(), closed)
        if key not in self._known or self._known[key][0] < room:
            self._known[key] = room, list(self._plays(history, timing, closed, room))
        ends = []
        for play in self._known[key][1]:
            if play.cost <= room:
                over = closed and card is not None and min(play.after) == self._moves.finish
                start, plays = (history.start, (*history.plays, play)) if card else (play.after, ())
                ends.append(Hypothesis(history.cost + play.cost, start, plays, play.ended, None, play.excused, over))
        return ends

    def _plays(self, history: Hypothesis, timing: Array, closed: bool, room: float) -> Iterator[Play]:
        p, seen, card, before = self._p, self._seen, history.card, history.spaces
        landed = self._pieces.look_at(card.landing.since) if card and card.landing else -1
        marked, last = timing is self._card_timing, timing is self._now
        possible = (self._looks >= max(history.since, landed)) & (timing < self._width + 2)
        if not possible.any():
            return
        looks, timing = self._looks[possible], timing[possible]
        ends = candidates(seen, self._moves, history, looks, timing, closed)
        chances = np.ones((1, len(ends)))
        if card and before:
            chances = np.exp(-card.priors[:, None] - self._moves.costs(card, before, ends, closed))
            chances *= card.landing is not None or (ends != before).any(axis=1)  # no card and no move is no turn
        likely = chances.sum(axis=0) > math.exp(-room)
        ends, chances = ends[likely], chances[:, likely]
        if not likely.any():
            return
        self._work += len(ends) * (len(looks) + len(chances)) * bool(card and not card.landing)
        # One horse may be out of step with the others, if it was plainly seen there at some time near the end.
        sighted = seen.sighted(looks) if closed and card and not last else np.zeros(seen.cost.shape[1:], bool)
        costs = seen.costs(ends, looks, before, history.since, history.excused, max(landed, 0))
        excuse = p.out_of_order if marked else p.out_of_order_unmarked
        excused = sighted[EACH, ends] & (costs > excuse)
        totals = np.where(excused, excuse, costs).sum(axis=2) + timing[:, None]
        if not card:
            totals += self._start_costs(ends, looks)
        elif history.plays and not card.landing and (row := history.since - seen.first) >= 0 and not seen.dark[row]:
            # Were it not for this, any wrong move could be two right ones, with a halt that nobody saw.
            guessed = (seen.seen[row] != before) & np.not_equal(history.plays[-1].before, history.plays[-1].after)
            totals += p.moved_again * ((ends != before) & guessed).sum(axis=1)
        least = totals.min(axis=0)
        when = (totals < least + 0.05).argmax(axis=0)
        least -= np.log(chances.sum(axis=0) + 1e-300)
        # An early end looks cheap until the next turn pays for the rest, so one that is on time is always kept.
        on_time = np.argmin(least + totals[timing == timing.min()].min(axis=0) - totals.min(axis=0))
        for index in dict.fromkeys([*np.argsort(least)[:MOST_ENDS].tolist(), int(on_time)]):
            if least[index] > min(room, least.min() + self._width):
                continue
            shares, cards = chances[:, index] / chances[:, index].sum(), [*(card.cards if card else ()), None]
            ranked = tuple((cards[i], float(shares[i])) for i in np.argsort(-shares).tolist() if shares[i] > 1e-4)
            after, ended, cost = tuple(ends[index].tolist()), int(looks[when[index]]), float(least[index])
            aside, odds = tuple(np.flatnonzero(excused[when[index], index]).tolist()), card or CardOdds({})
            yield Play(odds, ranked, before or STALLS, after, history.since, ended, cost, not closed, aside)

    def _start_costs(self, starts: Array, looks: Array) -> Array:
        """Once the horses have been seen in their stalls, or a card is laid, the race can hardly start elsewhere."""
        p, seen, rows = self._p, self._seen.seen, looks - self._seen.first
        in_stalls = (seen <= 0).all(axis=1) & ((seen < 0).sum(axis=1) <= 1)
        lined_up, late = np.maximum.accumulate(in_stalls)[rows], np.zeros(len(rows))
        for each in self._cards.landings:
            since = self._seen.times > each.time
            since &= np.maximum.accumulate(since & (seen > 0).any(axis=1)) | ~in_stalls[~since].any()
            late = np.maximum(late, since[rows] * (1 if each.named else STRANGE_CARD))
        return np.outer(p.mid_race * (1 + lined_up), starts.any(axis=1)) + p.late_start * late[:, None]
