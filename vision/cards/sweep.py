"""Compares every card of the deck with many places at once, at every angle.

On a pile of pale cards the top one has no outline to be found, and only its print tells how it lies.

Around each place the picture is sampled on rings. Turning a card then only shifts the samples along the rings, so one
Fourier transform gives its correlation at all angles.
"""

import cv2
import numpy as np

from vision.cards.face import LENGTH_PX, OPPONENT, PAPER_REACH_PX, TRIM, FaceGrid
from vision.cards.finder import Outline
from vision.geometry import rectangle
from vision.reading import Array, Picture

RINGS, ANGLES, HARMONICS = 7, 40, 13
# Blur, in card lengths, that lets a card match from half a step away.
BLUR = 0.04
# Card lengths between the places tried.
STEP = 1 / 13
# Px along a card in the picture that is sampled.
SWEPT_PX = 24
# A place with much less contrast than the cards have can't score well: the floor, as a share of theirs.
CONTRAST_FLOOR = 0.15
# Poses within so many steps and so many angles of a better one are the same card.
SAME_POSE_STEPS, SAME_POSE_TURNS = 2.2, 3
# Places worked on together: few enough to stay in the processor's cache.
BATCH = 128
_LOG = np.log(np.arange(256, dtype=np.float32) + 16)


class Sweeper:
    def __init__(self, pictures: list[Picture], layout: FaceGrid) -> None:
        """`pictures` lie on their long side and have one size."""
        aspect, self._pale = layout.aspect, layout.pale
        self._outline = rectangle(1, aspect, centred=True)
        half = np.array([0.5, aspect / 2]) - TRIM * aspect - BLUR / 2
        radii = (np.arange(RINGS) + 0.7) / RINGS * np.hypot(*half) * 0.95
        self._angles = np.arange(ANGLES) * 2 * np.pi / ANGLES
        around = np.stack([np.cos(self._angles), np.sin(self._angles)], axis=1)
        self._offsets = (radii[:, None, None] * around).reshape(-1, 2).astype(np.float32)
        self._homogeneous = np.vstack([self._offsets.T, np.ones(len(self._offsets), np.float32)])
        weights = (np.abs(self._offsets) <= half).all(axis=1).reshape(RINGS, ANGLES) * radii[:, None]
        weights = (weights / weights.sum()).astype(np.float32)
        self._turned_weights = np.stack([np.roll(weights, turn, axis=1).ravel() for turn in range(ANGLES)], axis=1)

        height, width = pictures[0].shape[:2]
        centre, axes = np.array([[width - 1, height - 1]]) / 2, np.eye(2)[None] * width
        prepared = (_prepare(picture, width, self._pale) for picture in pictures)
        cards = np.concatenate([self._rings(*card, centre, axes) for card in prepared], axis=1)
        cards = cards.reshape(3, -1, RINGS, ANGLES)
        cards -= (cards * weights).sum(axis=(2, 3), keepdims=True)
        variances = (cards**2 * weights).sum(axis=(0, 2, 3)) + 1e-6
        self._floor = CONTRAST_FLOOR**2 * float(variances.min())
        spectra = np.fft.rfft(cards * weights / np.sqrt(variances)[:, None, None])[..., :HARMONICS]
        spectra = spectra.transpose(3, 0, 2, 1).reshape(HARMONICS, 3 * RINGS, -1)
        # The product with the conjugate spectra in real numbers: (harmonic, part and ring, part and card).
        self._spectra = np.block([[spectra.real, -spectra.imag], [spectra.imag, spectra.real]]).astype(np.float32)
        phases = np.arange(HARMONICS)[:, None] * self._angles
        self._forward = np.stack([np.cos(phases), -np.sin(phases)], axis=1).reshape(-1, ANGLES).astype(np.float32)
        self._backward = np.ascontiguousarray(self._forward.T) * np.float32(2 / ANGLES)
        self._backward[:, 0] /= 2

    def sweep(self, image: Picture, centres_xy: Array, axes: Array, least: float, most: int) -> list[Outline]:
        """Up to `most` distinct poses, best first, whose correlation with some card is `least` or more.

        `axes` (n, 2, 2) takes an offset on the table, in card lengths, to one in the image at each of `centres_xy`.
        """
        lengths = np.sqrt(np.abs(np.linalg.det(axes)))
        reach = 0.7 * np.abs(axes).sum(axis=2).max()
        left, top = np.maximum(centres_xy.min(axis=0) - reach, 0).astype(int)
        right, bottom = (centres_xy.max(axis=0) + reach + 1).astype(int)
        prepared, zoom = _prepare(image[top:bottom, left:right], float(lengths.mean()), self._pale)
        batches = [slice(start, start + BATCH) for start in range(0, len(centres_xy), BATCH)]
        scores = np.concatenate(
            [self._scores(self._rings(prepared, zoom, centres_xy[at] - (left, top), axes[at])) for at in batches]
        )
        guesses: list[Outline] = []
        while len(guesses) < most:
            place, turn = np.unravel_index(scores.argmax(), scores.shape)
            if scores[place, turn] < least:
                break
            cos, sin = np.cos(self._angles[turn]), np.sin(self._angles[turn])
            corners = centres_xy[place] + self._outline @ (axes[place] @ [[cos, -sin], [sin, cos]]).T
            guesses.append(Outline(corners, float(scores[place, turn])))
            near = np.linalg.norm(centres_xy - centres_xy[place], axis=1) < SAME_POSE_STEPS * STEP * lengths[place]
            scores[np.ix_(near, (turn + np.arange(-SAME_POSE_TURNS, SAME_POSE_TURNS + 1)) % ANGLES)] = -1
        return guesses

    def _rings(self, prepared: Array, zoom: Array, centres_xy: Array, axes: Array) -> Array:
        """(3, places, samples)."""
        moves = np.dstack([axes * zoom[:, None], (centres_xy + 0.5) * zoom - 0.5]).astype(np.float32)
        x, y = (moves[:, axis] @ self._homogeneous for axis in (0, 1))
        rings = np.empty((3, *x.shape), np.float32)
        for channel, out in zip(prepared, rings, strict=True):
            cv2.remap(channel, x, y, cv2.INTER_LINEAR, out, cv2.BORDER_REPLICATE)
        return rings

    def _scores(self, rings: Array) -> Array:
        """(places, ANGLES): the best card's correlation."""
        places = rings.shape[1]
        means = rings @ self._turned_weights
        variances = (rings * rings).sum(axis=0) @ self._turned_weights - (means * means).sum(axis=0)
        by_angle = rings.reshape(3, places, RINGS, ANGLES).transpose(0, 2, 1, 3).reshape(-1, ANGLES)
        spectra = (self._forward @ by_angle.T).reshape(HARMONICS, 2 * 3 * RINGS, places)
        products = (self._spectra.transpose(0, 2, 1) @ spectra).reshape(2 * HARMONICS, -1)
        best = (self._backward @ products).reshape(ANGLES, -1, places).max(axis=1).T
        return best / np.sqrt(np.maximum(variances, 0) + self._floor)


def _prepare(image: Picture, length_px: float, pale: bool) -> tuple[Array, Array]:
    """Blurred log colour in which a card of `length_px` is SWEPT_PX long, and the zoom along x and y."""
    size = np.array(image.shape[1::-1])
    small_size = np.maximum(np.round(size * SWEPT_PX / length_px), 2).astype(int)
    if length_px > 1.5 * SWEPT_PX:
        image = cv2.resize(cv2.resize(image, small_size * 2), small_size, interpolation=cv2.INTER_AREA)
    else:
        image = cv2.resize(image, small_size)
    levels = cv2.LUT(image, _LOG)
    if pale:  # leave only the ink: shadows, hands and bare table all turn blank
        reach = round(SWEPT_PX * PAPER_REACH_PX / LENGTH_PX) | 1
        levels = -cv2.morphologyEx(levels, cv2.MORPH_BLACKHAT, np.ones((reach, reach), np.uint8))
    return cv2.split(cv2.GaussianBlur(cv2.transform(levels, OPPONENT), (0, 0), BLUR * SWEPT_PX)), small_size / size
