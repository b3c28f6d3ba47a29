"""Decides which card lies at a rough pose, or that it can't be told."""

from dataclasses import dataclass

import numpy as np

from vision.cards import compare
from vision.cards.deck import Deck, Face
from vision.cards.face import Cutout, sample, unit
from vision.geometry import gap
from vision.reading import Array, CardSeen, Picture, Quad

# Correlations below which it is no card of this deck: as guessed, after the rough fit, and after the fine one.
LEAST_RANKED, LEAST_ROUGH, LEAST_FINE = 0.5, 0.68, 0.62
# Likeness, the correlation of fine detail, that a name needs, and that makes it a card in this deck's style.
NAMING_LIKENESS, STYLE_LIKENESS = 0.8, 0.7
# The same for the worse end: one end of a card, with bare table beside it, is much like the end of another.
NAMING_END, STYLE_END = 0.55, 0.3
# Likeness added to that for a card all under glare: the less is left, the more easily it matches by chance.
GLARE_DOUBT = 0.3
# So many cards are fitted one by one, the last of them only if their rough correlation is this close to the best.
RIVALS, RIVAL_REACH = (3, 9), 0.2
# The lead that a name needs, and what is added for the square of the misfit: a card that the deck lacks also leads.
LEAST_LEAD, LEAD_FOR_MISFIT = 0.22, 9.0
AMPLE_LEAD = 0.8  # enough whatever the misfit: the edge of a shadow or a gleam can make that large
# Mixed light and glare stay below this. Beyond it lies the same print in another colour, which the deck lacks.
MOST_OFF_HUE = 0.25
# A card has no rival if the next is less than this share as alike, in a deck with enough cards to show that.
UNRIVALLED, FAIR_SAMPLE = 0.5, 12
# Share of the print that glare may wipe out of a card that is still named.
MOST_WIPED = 0.45
# Card lengths that the rough fit may move a corner from the guess.
MOST_DRIFT = 0.3


@dataclass(frozen=True, eq=False)
class Fit:
    face: Face
    cutout: Cutout
    pose: Array
    likeness: float

    @property
    def corners_xy(self) -> Array:
        return self.cutout.corners(self.pose)


@dataclass(frozen=True, eq=False)
class Match:
    """The most alike card at one place. Corners are in the order of a face, which lies on its long side."""

    faces: tuple[Face, ...]  # best first
    corners_xy: Quad
    likeness: float
    weakest_end: float
    misfit: float
    off_hue: float
    lead: float  # over the closest card that plays differently
    unrivalled: bool  # the deck has nothing else like it, so a misfit is a finger or a gleam, and no other card
    wiped: float  # share of the print that glare wipes out
    leads: tuple[float, ...] = ()  # over each of `faces`

    @property
    def named(self) -> bool:
        if self.unrivalled:
            return self.resembles and self.wiped <= MOST_WIPED
        clear = self.lead >= min(LEAST_LEAD + LEAD_FOR_MISFIT * self.misfit**2, AMPLE_LEAD)
        return clear and self.whole and self.off_hue <= MOST_OFF_HUE

    @property
    def whole(self) -> bool:
        """All of a card is in view, and it is much like one of this deck."""
        return self.likeness >= NAMING_LIKENESS and self.weakest_end >= NAMING_END and self.wiped <= MOST_WIPED

    @property
    def glare(self) -> bool:
        return self.wiped > 0

    @property
    def resembles(self) -> bool:
        """It is a card in this deck's style, whether or not the deck has it."""
        return self.likeness >= STYLE_LIKENESS + self.wiped * GLARE_DOUBT and self.weakest_end >= STYLE_END

    def seen(self) -> CardSeen:
        best, likely = self.faces[0], tuple(face.id for face in self.faces[:3])
        corners_xy = best.upright(self.corners_xy)
        return CardSeen(best.id if self.named else None, corners_xy, likely, self.glare, self.leads[:3], self.likeness)


def fit_roughly(image: Picture, corners_xy: Quad, deck: Deck) -> Fit | None:
    """The cheap first step: the most alike card pulled into place, or None if nothing is like it."""
    cutout, pose = Cutout(image, corners_xy, deck.layout), np.eye(3)
    face, likeness = None, 0.0
    for _ in range(2):
        likenesses, slides = deck.rank(cutout.ink(pose))
        best = int(likenesses.argmax())
        if deck.faces[best] is face or likenesses[best] < LEAST_RANKED:
            break
        face = deck.faces[best]
        pose, likeness = face.rough_aligner.fit(cutout, _slid(pose, slides[best]))
        if likeness < LEAST_ROUGH - RIVAL_REACH / 2:
            break
    if face is None or likeness < LEAST_ROUGH or gap(corners_xy, cutout.corners(pose)) > MOST_DRIFT:
        return None
    return Fit(face, cutout, pose, likeness)


def name_card(start: Fit, deck: Deck) -> Match | None:
    """Fit each plausible card, then compare the best with each rival where the two differ."""
    fits = _fit_rivals(start, deck)
    if not fits:
        return None
    pose = fits[0].pose
    colours = start.cutout.colours(pose)
    ink = deck.layout.ink(colours)
    inks = [sample(fit.face.ink, np.linalg.inv(fit.pose) @ pose, deck.layout.size_wh) for fit in fits]
    wiped = compare.glare(colours, ink, inks[0])
    seen = compare.bands(ink, wiped)
    shown = [compare.as_seen(compare.bands(own, wiped), seen) for own in inks]
    best = 0
    leads = [compare.lead(seen, shown[best], rival) for rival in shown]
    if min(leads) < 0:  # colour can overrule the plain correlation, but that leaves more doubt
        best = int(np.argmin(leads))
        leads = [compare.lead(seen, shown[best], rival) / 2 for rival in shown]
    order = sorted(range(len(fits)), key=lambda index: (index != best, leads[index]))
    lead = min((leads[index] for index in order if fits[index].face.value != fits[best].face.value), default=1.0)
    printed = compare.energy(inks[best])
    return Match(
        faces=tuple(fits[index].face for index in order),
        corners_xy=fits[best].corners_xy,
        likeness=float(unit(seen.fine) @ unit(shown[best].fine)),
        weakest_end=compare.weakest_end(seen, shown[best]),
        misfit=compare.misfit(seen, shown[best]),
        off_hue=compare.off_hue(seen, shown[best]),
        lead=min(lead, 1.0),
        unrivalled=len(deck.faces) >= FAIR_SAMPLE and best == 0 and fits[1].likeness < UNRIVALLED * fits[0].likeness,
        wiped=float(printed[wiped].sum() / (printed.sum() + 1e-9)),
        leads=tuple(0.0 if index == best else float(leads[index]) for index in order),
    )


def _fit_rivals(start: Fit, deck: Deck) -> list[Fit]:
    """Best first. Each has a pose of its own, since no two of an owner's pictures are cropped alike."""
    cutout = start.cutout
    fits: list[Fit] = []
    likenesses, slides = deck.rank(cutout.ink(start.pose))
    for rank, index in enumerate(np.argsort(-likenesses)[: RIVALS[1]]):
        if rank >= RIVALS[0] and likenesses.max() - likenesses[index] > _reach(fits[0].likeness):
            break
        face = deck.faces[index]
        pose = start.pose if face is start.face else face.rough_aligner.fit(cutout, _slid(start.pose, slides[index]))[0]
        fits.append(Fit(face, cutout, *face.aligner.fit(cutout, pose)))
        if fits[0].likeness < LEAST_FINE:
            return []
    return sorted(fits, key=lambda fit: -fit.likeness)


def _reach(likeness: float) -> float:
    """How far behind in the ranking a rival may be. The ranking is as unsure as the best fit is poor."""
    return min(RIVAL_REACH, RIVAL_REACH / 4 + 2 * (1 - likeness))


def _slid(pose: Array, by_xy: Array) -> Array:
    return pose @ [[1, 0, by_xy[0]], [0, 1, by_xy[1]], [0, 0, 1]]
