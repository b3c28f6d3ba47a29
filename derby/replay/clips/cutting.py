"""Which seconds of the footage are a turn's, and when and where each of its horses moved."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from derby.journal.journal import Journal
from derby.referee import events as ev
from derby.referee.race import Race, Turn
from derby.replay.clips.footage import Footage, FootageError
from derby.replay.clips.resting_pieces import RestingPiece
from engine import HORSES, Foul, Horse, Positions

LEAD_S = 0.8  # shown before the card lands, or a hand covers a horse
MOVE_LEAD_S = 2.5  # and before the first horse is seen on its new space, if that comes first
TAIL_S = 1.2  # shown after the last
OVERLAP_S = 3.0  # the next card may land this long before the last horse is seen
FEWEST_FRAMES = 3
LONGEST_FRAME_MS = 280  # a pause that was not filmed passes in this time


@dataclass(frozen=True)
class Run:
    """One horse's move. `left` or `reached` is None if the horse was not seen there."""

    horse: Horse
    start: int
    end: int
    left: RestingPiece | None
    reached: RestingPiece | None
    arrives: float
    fouls: tuple[Foul, ...] = ()  # that this move is blamed for
    until: float = math.inf  # when it was taken back


@dataclass(frozen=True)
class Cut:
    start: float
    end: float
    runs: tuple[Run, ...]  # in order of arrival
    fouls: tuple[tuple[float, Foul], ...]  # each with the second from which it shows
    settled: float  # the last horse has arrived
    seconds: float = 0.0  # that it takes to play


def cut_of(journal: Journal, turn: Turn) -> Cut | None:
    """None if the turn was not filmed, or its footage is deleted or damaged."""
    footage = Footage(journal)
    if not footage.size:
        return None
    earlier, later = _neighbours(journal.race(), turn)
    after, next_card = earlier.played_at if earlier else -math.inf, later.played_at if later else math.inf
    try:
        cut = _cut(journal, turn, footage.pieces(after, next_card + OVERLAP_S), earlier, next_card)
        times = footage.times(cut.start, cut.end)
    except FootageError:
        return None
    return replace(cut, seconds=shown_at_ms(times)[-1] / 1000) if len(times) >= FEWEST_FRAMES else None


def shown_at_ms(times: Sequence[float]) -> list[int]:
    """The place in a video of each frame that was filmed at these seconds, and last the video's end."""
    lengths = [min(round((later - time) * 1000), LONGEST_FRAME_MS) for time, later in pairwise(times)]
    return list(accumulate([*lengths, LONGEST_FRAME_MS], initial=0))


def _blames(foul: Foul, horse: Horse) -> bool:
    return horse == foul.horse or any(target.horse == horse for target in foul.targets)


def _neighbours(race: Race, turn: Turn) -> tuple[Turn | None, Turn | None]:
    """The nearest turns that the camera saw. An inserted one has no time of its own."""
    earlier = [each for each in race.turns[: turn.number - 1] if each.seen]
    later = [each for each in race.turns[turn.number :] if each.seen and each.played_at > turn.played_at]
    return earlier[-1] if earlier else None, later[0] if later else None


def _cut(journal: Journal, turn: Turn, pieces: Sequence[RestingPiece], earlier: Turn | None, next_card: float) -> Cut:
    after = earlier.played_at if earlier else -math.inf
    # A verdict that came later than the next card says nothing of when its own turn ended.
    ruled = min(turn.decided_at, next_card) if turn.seen else next_card
    runs, fouls = [], []
    for called_at, positions, repaired in _repaired(journal, turn):
        wrong = [run for run in _runs(turn.before, positions, repaired, pieces, after, called_at) if run.fouls]
        runs += wrong
        fouls += [(max((run.arrives for run in wrong if run.reached), default=called_at), foul) for foul in repaired]
    final = _runs(turn.before, turn.positions, turn.standing, pieces, after, ruled, [run.horse for run in runs])
    runs = sorted([*runs, *final], key=lambda run: run.arrives)
    seen = [run.arrives for run in runs if run.reached and run.arrives > after]
    begins = [time - MOVE_LEAD_S for time in seen] + ([turn.played_at - LEAD_S] if turn.seen else [])
    known = [*seen, *([turn.played_at] if turn.seen else [])]
    known += [ruled] if ruled < next_card or (len(seen) < len(runs) and ruled < math.inf) else []
    settled = max(known, default=ruled)
    ended_before = min(earlier.decided_at, *known, next_card) if earlier else 0.0
    lifted = [run.left.until - LEAD_S for run in runs if run.left and run.left.until < run.arrives]
    start = min([*begins, *(time for time in lifted if time > ended_before)], default=ended_before)
    start = max(start, min(ended_before, start + MOVE_LEAD_S / 2))
    for foul in turn.standing:
        blamed = [run.arrives for run in final if foul in run.fouls and run.reached and run.end != run.start]
        fouls.append((max(blamed or seen, default=settled), foul))
    runs = [_within(run, runs[n + 1 :], settled) for n, run in enumerate(runs)]
    end = max(min(settled + TAIL_S, next_card), settled)
    return Cut(start, end, tuple(runs), tuple(fouls), settled)


def _within(run: Run, later: Sequence[Run], settled: float) -> Run:
    again = next((each for each in later if each.horse == run.horse), None)
    until = math.inf if again is None else min(again.arrives, run.reached.until if run.reached else math.inf)
    return replace(run, arrives=min(run.arrives, settled), until=until)


def _repaired(journal: Journal, turn: Turn) -> list[tuple[float, Positions, list[Foul]]]:
    """When the fouls that were later repaired were called, and how the horses stood then."""
    waiting = {(foul.kind, foul.horse): foul for foul in turn.fouls if foul.corrected}
    calls: dict[float, tuple[float, Positions, list[Foul]]] = {}
    positions = turn.before
    for event in journal.events() if waiting else ():
        if isinstance(event, ev.Saw) and event.turn.key == turn.key:
            positions = event.turn.positions
        elif isinstance(event, ev.Called) and event.key == turn.key:
            call = event.call
            if foul := waiting.pop((call.kind, call.horse), None):
                calls.setdefault(call.at, (call.at, positions, []))[2].append(foul)
    return list(calls.values())


def _runs(
    before: Positions,
    positions: Positions,
    fouls: Sequence[Foul],
    pieces: Sequence[RestingPiece],
    after: float,
    ruled: float,
    put_right: Sequence[Horse] = (),
) -> list[Run]:
    runs = []
    for horse in HORSES:
        start, end = before[horse], positions[horse]
        blamed = tuple(foul for foul in fouls if _blames(foul, horse))
        if start != end or blamed or horse in put_right:
            reached = _arrival(pieces, horse, end, ruled)
            arrives = reached.since if reached else ruled
            earlier = [piece for piece in pieces if piece.may_be(horse, start) and piece.since < arrives]
            left = max(_likeliest(earlier, horse), key=lambda piece: piece.since, default=None)
            runs.append(Run(horse, start, end, left, reached, max(arrives, after), blamed))
    return runs


def _arrival(pieces: Sequence[RestingPiece], horse: Horse, space: int, ruled: float) -> RestingPiece | None:
    """The first that it stood there since it was last elsewhere: a player may count past a space and come back."""
    there = _likeliest([piece for piece in pieces if piece.may_be(horse, space)], horse)
    elsewhere = max((s.since for s in pieces if s.since <= ruled and s.is_elsewhere(horse, space)), default=-math.inf)
    return next((piece for piece in there if piece.since > elsewhere), there[0] if there else None)


def _likeliest(pieces: Sequence[RestingPiece], horse: Horse) -> list[RestingPiece]:
    """Leaves out a horse of a like colour on the same space."""
    best = max((piece.claim(horse) for piece in pieces), default=0.0)
    return [piece for piece in pieces if piece.claim(horse) >= best * 0.6]
