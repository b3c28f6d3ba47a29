"""An edition's cards, prepared for comparison."""

from collections.abc import Hashable, Mapping
from functools import cached_property

import cv2
import numpy as np

from vision.cards.align import Aligner
from vision.cards.face import CUTOUT_ZOOM, LENGTH_PX, Cutout, FaceGrid, rough, unit
from vision.cards.sweep import Sweeper
from vision.geometry import rectangle
from vision.reading import Array, Picture, Quad

USUAL_ASPECT = 0.65
# A deck is pale if half of a card is at least this share as bright as its brightest parts.
PALE_SHARE = 0.86
# Rough px by which faces slide each way in ranking: no two of an owner's pictures are cropped alike.
SLIDE_PX = 2
_SLIDES = np.indices((2 * SLIDE_PX + 1,) * 2).reshape(2, -1).T


class Face:
    """One card of the deck."""

    def __init__(self, id: str, value: Hashable, picture: Picture, portrait: bool, layout: FaceGrid) -> None:
        self.id, self.value, self.portrait = id, value, portrait
        height, width = picture.shape[:2]
        cutout = Cutout(picture, rectangle(width, height) - 0.5, layout)
        self.colours = cutout.colours(np.eye(3))
        self.ink = layout.ink(self.colours)

    @cached_property
    def rough_aligner(self) -> Aligner:
        return Aligner(self.ink, is_rough=True)

    @cached_property
    def aligner(self) -> Aligner:
        return Aligner(self.ink, is_rough=False)

    def upright(self, corners_xy: Quad) -> Array:
        """The face's corners in the order of the card's own picture."""
        return corners_xy[[1, 2, 3, 0]] if self.portrait else corners_xy


class Deck:
    """Cards by id. Those with equal `values` play alike, so they need not be told apart."""

    def __init__(self, pictures: Mapping[str, Picture], values: Mapping[str, Hashable] | None = None) -> None:
        aspects = [min(picture.shape[:2]) / max(picture.shape[:2]) for picture in pictures.values()]
        aspect = float(np.median(aspects)) if aspects else USUAL_ASPECT
        self._pictures = {id: _on_its_side(picture, aspect) for id, picture in pictures.items()}
        self.layout = FaceGrid(aspect, _pale(list(self._pictures.values())))
        # One value for a whole deck means that none has been entered yet, not that its cards play alike.
        values = values if values and len(set(values.values())) > 1 else {}
        self.faces = tuple(
            Face(id, values.get(id, id), self._pictures[id], picture.shape[0] > picture.shape[1], self.layout)
            for id, picture in pictures.items()
        )

    @cached_property
    def _middles(self) -> Array:
        """(cards, n): each rough face without its rim."""
        return np.stack([unit(rough(face.ink)[SLIDE_PX:-SLIDE_PX, SLIDE_PX:-SLIDE_PX]) for face in self.faces])

    def rank(self, ink: Array) -> tuple[Array, Array]:
        """Each card's rough correlation with `ink` at its best slide, and those slides (cards, 2) in face px."""
        seen = rough(ink)
        height, width = (side - 2 * SLIDE_PX for side in seen.shape[:2])
        windows = np.stack([seen[y : y + height, x : x + width] for x, y in _SLIDES]).reshape(len(_SLIDES), -1)
        scores = self._middles @ windows.T / (np.sqrt(np.einsum("ij,ij->i", windows, windows)) + 1e-6)
        return scores.max(axis=1), 2 * (_SLIDES[scores.argmax(axis=1)] - SLIDE_PX)

    @cached_property
    def sweeper(self) -> Sweeper:
        return Sweeper(list(self._pictures.values()), self.layout)


def _on_its_side(picture: Picture, aspect: float) -> Picture:
    width, height = round(LENGTH_PX * CUTOUT_ZOOM), max(2, round(LENGTH_PX * CUTOUT_ZOOM * aspect))
    portrait = picture.shape[0] > picture.shape[1]
    size = (height, width) if portrait else (width, height)
    while min(picture.shape[0] / size[1], picture.shape[1] / size[0]) >= 2:  # INTER_AREA is fast only for halving
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    small = cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
    return cv2.rotate(small, cv2.ROTATE_90_CLOCKWISE) if portrait else small


def _pale(pictures: list[Picture]) -> bool:
    if not pictures:
        return True
    middle, top = np.percentile(
        [picture[4:-4:3, 4:-4:3].mean(axis=2).ravel() for picture in pictures], [60, 97], axis=1
    )
    return bool(np.median(middle / (top + 1)) > PALE_SHARE)
