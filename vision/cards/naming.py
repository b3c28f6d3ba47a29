"""Decides which card lies at a rough pose, or that it can't be told."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.deck import Deck, Face
from vision.cards.face import Cutout, rough, unit
from vision.cards.shapes import gap
from vision.reading import Array, CardSeen, Picture

# Correlations. Below the first, after a rough fit, it is no card of this deck; a name needs the second.
LEAST_LIKENESS, NAMING_LIKENESS = 0.76, 0.88
# At most this many cards are fitted one by one: those whose rough correlation is this close to the best.
RIVALS, RIVAL_REACH = 6, 0.2
# Where two cards differ, what is seen runs from -1 (the rival) to 1 (the best). A name needs this much.
LEAST_LEAD = 0.3
# The difference between two cards must be this many times what the same area usually misfits by.
LEAST_EVIDENCE = 1.0
# The worst spot's misfit, from 0 to about 1, above which something else is printed or lying there.
MOST_MISFIT = 0.35
# Face px over which a spot's misfit is summed, and over which contrast may vary.
SPOT_PX, CONTRAST_PX = 7, 21
# Glare is this much brighter than the paper.
GLARE_GAIN = 1.07
# Share of the print that glare may wipe out of a card that is still named.
MOST_WIPED = 0.45
# Card lengths that a fit may move a corner from the guess.
MOST_DRIFT = 0.3


@dataclass(frozen=True, eq=False)
class Match:
    """The most alike card at one place. Corners are in the order of a face, which lies on its long side."""

    faces: tuple[Face, ...]  # best first
    corners_xy: Array
    likeness: float
    misfit: float
    lead: float
    glare: bool

    @property
    def named(self) -> bool:
        return self.likeness >= NAMING_LIKENESS and self.misfit <= MOST_MISFIT and self.lead >= LEAST_LEAD

    @property
    def resembles(self) -> bool:
        """It is a card in this deck's style, whether or not the deck has it."""
        return self.likeness >= NAMING_LIKENESS

    def seen(self) -> CardSeen:
        best, likely = self.faces[0], tuple(face.id for face in self.faces[:3])
        return CardSeen(best.id if self.named else None, best.upright(self.corners_xy), likely, self.glare)


@dataclass(frozen=True, eq=False)
class Fit:
    face: Face
    cutout: Cutout
    pose: Array
    likeness: float

    @property
    def corners_xy(self) -> Array:
        return self.cutout.corners(self.pose)


def fit_roughly(image: Picture, corners_xy: Array, deck: Deck) -> Fit | None:
    """The cheap first step: the most alike card pulled into place, or None if nothing is like it."""
    cutout, pose = Cutout(image, corners_xy, deck.layout), np.eye(3)
    face, likeness = None, 0.0
    for _ in range(2):
        best = deck.faces[int(_likenesses(cutout, pose, deck).argmax())]
        if best is face:
            break
        face = best
        pose, likeness = face.rough_aligner.fit(cutout, pose)
    if face is None or likeness < LEAST_LIKENESS or gap(corners_xy, cutout.corners(pose)) > MOST_DRIFT:
        return None
    return Fit(face, cutout, pose, likeness)


def name_card(start: Fit, deck: Deck) -> Match:
    """Fit each plausible card, then compare the best with each rival where the two differ."""
    cutout = start.cutout
    likenesses = _likenesses(cutout, start.pose, deck)
    fits = []
    for index in np.argsort(-likenesses)[:RIVALS]:
        if len(fits) < 3 or likenesses[index] > likenesses.max() - RIVAL_REACH:
            face = deck.faces[index]
            fits.append(Fit(face, cutout, *face.aligner.fit(cutout, face.rough_aligner.fit(cutout, start.pose)[0])))
    fits.sort(key=lambda fit: -fit.likeness)
    pose = fits[0].pose
    colours = cutout.colours(pose)
    seen = deck.layout.ink(colours)
    inks = [_moved(fit.face.ink, np.linalg.inv(fit.pose) @ pose) for fit in fits]
    wiped = _glare(colours, seen, fits[0].face)
    clear = (~wiped).astype(np.float32)[..., None]
    seen = seen * clear
    expected = [_with_contrast_of(seen, ink * clear) for ink in inks]
    costs = [float(_energy(seen - ink).sum()) for ink in expected]
    best, *rivals = order = [int(index) for index in np.argsort(costs)]
    leads = [_lead(seen, expected[best], expected[i]) for i in rivals if fits[i].face.value != fits[best].face.value]
    printed = _energy(inks[best])
    readable = printed[wiped].sum() <= MOST_WIPED * printed.sum()
    return Match(
        faces=tuple(fits[index].face for index in order),
        corners_xy=fits[best].corners_xy,
        likeness=float(unit(seen) @ unit(expected[best])),
        misfit=float(_misfit(seen, expected[best]).max()),
        lead=min(leads, default=1.0) if readable else 0.0,
        glare=bool(wiped.any()),
    )


def _likenesses(cutout: Cutout, pose: Array, deck: Deck) -> Array:
    return deck.rough_units @ unit(rough(cutout.ink(pose)))


def _moved(ink: Array, warp: Array) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(ink, warp, ink.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _dot(a: Array, b: Array) -> Array:
    return cv2.transform(a * b, np.ones((1, 3), np.float32))


def _energy(ink: Array) -> Array:
    return _dot(ink, ink)


def _with_contrast_of(seen: Array, ink: Array) -> Array:
    """`ink` as this camera would show it: exposure, sheen and saturation change contrast, within limits."""
    both, own = np.array(cv2.sumElems(seen * ink)[:3]), np.array(cv2.sumElems(ink * ink)[:3]) + 1e-6
    overall = max(both.sum() / own.sum(), 0.05)
    grey, colour = np.clip([both[0] / own[0], both[1:].sum() / own[1:].sum()], overall / 1.4, overall * 1.4)
    ink = cv2.transform(ink, np.diag([grey, colour, colour]))
    energy, reach = _energy(ink), (CONTRAST_PX, CONTRAST_PX)
    pull = 0.3 * float(energy.mean()) + 1e-9
    local = (cv2.blur(_dot(seen, ink), reach) + pull) / (cv2.blur(energy, reach) + pull)
    return ink * cv2.merge([np.clip(local, 0.6, 1.4)] * 3)


def _misfit(seen: Array, expected: Array) -> Array:
    """For each spot, the share of its ink that is unexplained. Faint marks on bare paper count for little."""
    reach, energy = (SPOT_PX, SPOT_PX), _energy(seen) + _energy(expected)
    return cv2.blur(_energy(seen - expected), reach) / (cv2.blur(energy, reach) + 0.5 * float(energy.mean()) + 1e-4)


def _lead(seen: Array, best: Array, rival: Array) -> float:
    """Where the two cards differ most: 1 if `seen` is the best there, -1 if it is the rival, 0 if there's no telling."""
    difference = best - rival
    apart = _energy(difference)
    weight = cv2.blur(apart, (3, 3))
    evidence = float((weight * apart).sum())
    if evidence <= LEAST_EVIDENCE * float(weight.sum() * _energy(seen - best).mean()):
        return 0.0
    return float((weight * _dot(2 * seen - best - rival, difference)).sum()) / evidence


def _glare(colours: Array, seen: Array, face: Face) -> Array:
    """Mask of where the card is brighter than its paper and its print has faded."""
    grey, printed = cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY), _energy(face.ink)
    paper = float(np.median(grey[printed <= np.median(printed)]))
    bright = cv2.blur(grey, (3, 3)) > min(GLARE_GAIN * paper, max(250.0, paper + 3))
    if not bright.any():
        return bright
    reach, both = (SPOT_PX, SPOT_PX), _dot(seen, face.ink)
    inked = cv2.blur(printed, reach)
    contrast = both[~bright].sum() / (printed[~bright].sum() + 1e-6)
    faded = bright & (inked > 0.5 * printed.mean()) & (cv2.blur(both, reach) < 0.35 * contrast * inked)
    if faded.sum() < SPOT_PX**2 / 3:
        return np.zeros_like(bright)
    _, patches = cv2.connectedComponents(bright.view(np.uint8))
    return cv2.dilate(np.isin(patches, patches[faded]).view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
