"""Follows each piece from look to look, for inference and for the clips. Learns what is clutter."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from derby.observe.observations import Gap, Look, Sighting
from derby.referee.parameters import Parameters
from engine import HORSES
from vision.horses.appearance import Appearance
from vision.reading import Array

USUAL_WIDTH = 0.045  # of a base, as a share of the board's size, until tonight's are known
SAME_SPOT = 0.35  # bases: a foot that shifts less has not moved
ONE_PIECE = 1.5  # bases: two feet of a colour that are closer may be one half-hidden horse's, and either the true one
READINGS_KEPT = 4
ANOTHER_PIECE = 0.25  # confidence that changes this much is of something else, such as the print that a horse stood on
SURE = 0.7  # confidence from which a piece is measured
WIDTHS_KEPT = 48  # of the latest pieces that were surely horses
DOUBT_LEFT_IF_NEEDED = 0.2  # of the doubt about a piece, each time that there are six horses only with it
LONG_COVERED_S = 5.0  # longer than a hand takes to make a move
RIVAL_DOUBT = 0.05  # the doubt about a horse while a second piece is just as like it: a die, or a large sweet
RIVAL_ODDS = 1000  # of a piece by its looks alone, from which it counts as such a rival
RENAMED_ODDS = 1.5  # a piece that has become so much more like a horse is no longer taken for clutter
SAME_HORSE_ODDS = 3.0  # in favour of the piece that was that horse a moment ago


@dataclass(eq=False)
class Stay:
    """One piece on one spot. `first`, `last` and `gone` count looks."""

    spot: int  # shared by all stays of one colour on the same spot
    foot_xy: tuple[float, ...]  # as it was first read
    first: int
    last: int
    sightings: list[Sighting]
    gone: int | None = None
    toppled_from: "Stay | None" = None
    clutter: float = 0.0  # the chance that it would be there with no horse
    horse: int | None = None  # which it was taken for when it last showed
    measured: bool = False
    looks_like: float = 0.0  # the odds that it is a horse, by its looks alone
    colours: Array = field(default_factory=lambda: np.zeros(0))  # for each horse: the chance, if it is one
    spaces: Array = field(default_factory=lambda: np.zeros(0))  # for each space: the odds against the likeliest

    def mean(self, values: list) -> Array:
        """Of one value for each reading. A reading past a hand counts for little."""
        weights = [max(0.05, 1 - 3 * each.hand) for each in self.sightings]
        return np.dot(weights, values) / sum(weights)

    @property
    def confidence(self) -> float:
        return float(self.mean([each.confidence for each in self.sightings]))

    @property
    def odds(self) -> Array:
        """For each horse: that it is that horse, against clutter."""
        return self.colours * (self.looks_like / (1 + self.looks_like * self.clutter))

    @property
    def latest(self) -> Sighting:
        return self.sightings[-1]


class Pieces:
    def __init__(self, finish: int, parameters: Parameters) -> None:
        self.finish, self._p = finish, parameters
        self.looks: list[Look] = []
        self.times: list[float] = []
        self.calm_since = math.inf  # when hands last stopped working on the track
        self.gaps: list[Gap] = []
        self.long_gaps: set[int] = set()  # the looks that stand for them
        self.stays: list[Stay] = []
        self._standing: dict[int, Stay] = {}  # by the observer's serial
        self._widths: list[float] = []
        self._width = USUAL_WIDTH

    @property
    def standing(self) -> set[Stay]:
        """The pieces on the board, but for those that have long been covered: their showing again is news."""
        now = self.times[-1] if self.times else 0
        return {stay for stay in self._standing.values() if now - self.times[stay.last] < LONG_COVERED_S}

    def look_at(self, time: float) -> int:
        """The look that held at that second; -1 before the first."""
        return bisect_right(self.times, time) - 1

    def gap(self, gap: Gap) -> None:
        if gap.restart:  # the new observer knows none of these, so they get serials that it will never use
            self._standing = {-1 - number: stay for number, stay in enumerate(self._standing.values())}
        all_over = (1.0,) * (self.finish + 1)
        self.gaps.append(gap)
        self.long_gaps |= {len(self.looks)} if gap.long else set()
        middle = max([(gap.since + gap.time) / 2, *self.times[-1:]])
        self.see(Look(middle, (), (), tuple(self._standing), all_over, all_over))

    def see(self, look: Look) -> None:
        if look.horses:
            self._rename(look.horses)
        index, was = len(self.looks), self._standing
        self.looks.append(look)
        self.times.append(look.time)
        self.calm_since = math.inf if look.busy else min(self.calm_since, look.time)
        self._standing = {serial: was[serial] for serial in (*look.unchanged, *look.covered) if serial in was}
        for serial in set(look.unchanged) & was.keys():
            # What a hand has covered is only remembered until it is read: a piece can be much like the print.
            was[serial].last += was[serial].last == index - 1
        for sighting in look.read:
            self._standing[sighting.serial] = stay = self._stay_of(sighting, was.get(sighting.serial), index)
            self._weigh(stay)
        for serial, stay in was.items():
            if stay not in self._standing.values():
                inherited = serial < 0 and stay.spaces @ look.hidden > 0.1 and not self._replaced(stay)
                self._standing |= {serial: stay} if inherited else {}
                stay.gone = None if inherited else index
        if look.read or look.horses:
            self._learn([stay for stay in self._standing.values() if stay.last == index], look.busy)

    def _rename(self, horses: Sequence[Appearance | None]) -> None:
        """A piece that turns out to be a horse was that horse all along, and so has not moved."""
        for stay in self.stays:
            was, stay.sightings = stay.colours * stay.looks_like, [each.named(horses) for each in stay.sightings]
            self._weigh(stay)
            if (stay.colours * stay.looks_like)[stay.colours.argmax()] > RENAMED_ODDS * was[stay.colours.argmax()]:
                stay.clutter, stay.horse = 0.0, None

    def _replaced(self, stay: Stay) -> bool:
        return any(other.spot == stay.spot for other in self._standing.values())

    def _stay_of(self, sighting: Sighting, known: Stay | None, index: int) -> Stay:
        alike = known and np.minimum(known.latest.colours, sighting.colours).sum() >= 0.3 * sum(sighting.colours)
        known = known if alike else None  # a horse that stood behind another shows on nearly the same spot
        if known and (abs(sighting.confidence - known.confidence) < ANOTHER_PIECE or len(known.sightings) == 1):
            known.sightings, known.last = [*known.sightings, sighting][-READINGS_KEPT:], index
            return known
        stay = Stay(len(self.stays), sighting.foot_xy, index, index, [sighting])
        for old in reversed(self.stays):
            apart = math.dist(old.latest.foot_xy, sighting.foot_xy) / self._width
            if apart < 1 and (old is known or np.argmax(old.latest.colours) == np.argmax(sighting.colours)):
                if apart < SAME_SPOT:
                    stay.spot, stay.toppled_from = old.spot, old.toppled_from
                    stay.clutter = old.clutter * (sighting.confidence < old.confidence + ANOTHER_PIECE)
                    break
                if stay.toppled_from is None and old.horse is not None and (old.gone or index) > index - 4:
                    stay.toppled_from = old
        self.stays.append(stay)
        return stay

    def _weigh(self, stay: Stay) -> None:
        p, sightings, confidence = self._p, stay.sightings, min(max(stay.confidence, 0.05), 0.97)
        colours = stay.mean([each.colours for each in sightings])
        coloured, colours = colours.sum(), colours + p.least_colour
        stay.colours = colours / colours.sum()
        depths = stay.mean([self._depths(each) for each in sightings]) / self._width
        beyond = min(depths.max(), 0)  # a horse beside the track is on the space that it is nearest to
        # Part of the error in placing a foot is the camera's, and does not grow with the horse.
        spread = (p.foot_spread + p.foot_blur * (1 - confidence)) * math.sqrt(USUAL_WIDTH / self._width)
        costs = np.minimum((np.maximum(beyond - depths, 0) / spread) ** 3, p.astray - 5 * (1 - confidence))
        stay.spaces = np.exp(-costs) * (depths > -1.3)
        if stay.toppled_from is not None:
            stay.spaces = np.maximum(stay.spaces, stay.toppled_from.spaces * math.exp(-p.toppled))
        size = math.log2(max(float(stay.mean([each.width or self._width for each in sightings])), 1e-3) / self._width)
        log_odds = p.piece + p.sureness * math.log(confidence / (1 - confidence)) + 2 * math.log(coloured + 0.01)
        log_odds -= p.read_once * (len(sightings) == 1) + p.odd_size * size**2 + 8 * beyond**2
        stay.looks_like = math.exp(log_odds)

    def _depths(self, sighting: Sighting) -> Array:
        depths = np.full(self.finish + 1, -2 * USUAL_WIDTH)
        depths[list(sighting.spaces)] = sighting.depths
        return depths

    def _learn(self, showing: list[Stay], busy: bool) -> None:
        """Shares out the pieces that show. What is left over is clutter, since no horse is in two places."""
        if not showing:
            return
        claims = np.array(
            [stay.odds * np.where(np.arange(len(HORSES)) == stay.horse, SAME_HORSE_ODDS, 1) for stay in showing]
        )
        chosen = share_out(np.vstack([claims, 0 * claims[0]]).T[None], least=1)[0].tolist()
        owners = {horse: showing[row] for horse, row in enumerate(chosen) if row < len(showing)}
        doubts = dict.fromkeys(owners.values(), 0.0)
        for stay, claim in zip(showing, claims, strict=True):
            stay.horse = next((horse for horse, owner in owners.items() if owner is stay), None)
            rival = owners.get(horse := int(claim.argmax())) if stay.horse is None else None
            if rival and math.dist(stay.latest.foot_xy, rival.latest.foot_xy) > ONE_PIECE * self._width:
                theirs, alike = claims[showing.index(rival), horse], stay.looks_like * stay.colours[horse]
                stay.clutter = max(stay.clutter, (theirs / (theirs + claim[horse])) ** 4)
                # Looks can't tell which of the two is the horse, so the moves must be able to.
                doubts[rival] += RIVAL_DOUBT * (alike / (alike + RIVAL_ODDS)) ** 2
        complete = len(owners) == len(HORSES) and not busy
        for stay in owners.values():
            needed = complete and stay.confidence > SURE
            stay.clutter = max(stay.clutter * (DOUBT_LEFT_IF_NEEDED if needed else 1), doubts[stay])
            # In the stalls horses hide one another.
            if needed and doubts[stay] < RIVAL_DOUBT / 4 and stay.latest.width and 0 not in stay.latest.spaces[:1]:
                self._measure(stay)

    def _measure(self, stay: Stay) -> None:
        if not stay.measured:
            stay.measured = True
            self._widths = [*self._widths, stay.latest.width][-WIDTHS_KEPT:]
            self._width = float(np.median(self._widths))


def share_out(claims: Array, least: float) -> Array:
    """By look and horse, its piece: the strongest claims go first. The last stands for none, and has no claims."""
    looks, horses, count = claims.shape
    left, rows, each = claims.copy(), np.arange(looks), np.arange(horses)
    chosen = np.full((looks, horses), count - 1)
    for _ in each:
        horse, piece = np.divmod(left.reshape(looks, -1).argmax(axis=1), count)
        fair = left[rows, horse, piece] > least
        chosen[rows[fair], horse[fair]] = piece[fair]
        left[rows, horse] = left[rows, :, piece] = 0
    # The clearest piece may be of a doubtful colour, and so have taken the horse that another plainly is.
    rivals = np.take_along_axis(claims, chosen[:, None], 2)
    own = rivals[:, each, each]
    gains = rivals * rivals.swapaxes(1, 2) / np.maximum(own[:, :, None] * own[:, None], 1e-12)
    one, other = np.divmod(gains.reshape(looks, -1).argmax(axis=1), horses)  # the same horse, if no swap gains
    chosen[rows, one], chosen[rows, other] = chosen[rows, other], chosen[rows, one]
    return chosen
