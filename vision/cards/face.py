"""A card's print as a small picture with the room's light taken out, so that any two can be compared."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.geometry import homography, project, rectangle, size
from vision.reading import Array, Picture, Quad

# Face px along a card: enough for a pip or a corner index, and near the size of the smallest card in a frame.
LENGTH_PX = 76
# Share of the card's height left out all round: an owner's photos show slivers of table there.
TRIM = 0.06
# Blur in face px, which evens out sharp and soft cameras. Video keeps colour at half the resolution.
GREY_BLUR_PX, COLOUR_BLUR_PX = 0.8, 1.3
# Face px over which the paper's colour is judged: wider than a patch of ink, narrower than a shadow.
PAPER_REACH_PX = 21
# Share of the card's mean light that is added everywhere, so that noise in black areas is not taken for print.
DARK_SHARE = 0.08
# Gives the ink of coloured cards about the strength that it has on pale ones.
BRIGHTEST_GAIN = 1.3
# A cutout has this many px for each face px, and this many face px of table around the card.
CUTOUT_ZOOM, CUTOUT_MARGIN_PX = 1.5, 10
# Blur, in face px, that parts patches of colour from fine detail, and the share of the patches left out in aligning.
BROAD_PX, BROAD_CUT = 1.6, 0.7
# BGR to brightness, red against green, and yellow against blue. Colour counts extra: shadows leave it alone.
OPPONENT = np.array([[0.25, 0.45, 0.3], [0, -1, 1], [-0.6, 0.4, 0.2]], np.float32)


@dataclass(frozen=True)
class FaceGrid:
    """What all faces of a deck share. A face always lies on its long side."""

    aspect: float  # height over length, at most 1
    pale: bool  # the paper is the brightest thing on the cards

    @cached_property
    def size_wh(self) -> tuple[int, int]:
        trim = 2 * TRIM * self.aspect
        return round(LENGTH_PX * (1 - trim)), max(16, round(LENGTH_PX * (self.aspect - trim)))

    @cached_property
    def outline_xy(self) -> Array:
        """(4, 2): the card's corners in face px."""
        return rectangle(LENGTH_PX, LENGTH_PX * self.aspect, centred=True) + (np.array(self.size_wh) - 1) / 2

    def ink(self, colours: Array) -> Array:
        """How the print departs from the paper around it, in OPPONENT's channels. Light and its colour cancel out."""
        reach = (PAPER_REACH_PX, PAPER_REACH_PX)
        if self.pale:  # a closing follows the edge of a shadow exactly
            pad = PAPER_REACH_PX // 2  # so that a shadow on a corner is wide enough too
            padded = cv2.copyMakeBorder(colours, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
            paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones(reach, np.uint8))[pad:-pad, pad:-pad]
            light = colours + paper
        else:
            # Against the brightest print nearby. Against its own colour, a channel that the ink leaves almost dark
            # would swing with every veil of glare and every camera's saturation.
            paper = cv2.blur(colours, reach)
            light = BRIGHTEST_GAIN * cv2.blur(cv2.dilate(colours, np.ones(reach, np.uint8)), reach)
        dark = tuple(DARK_SHARE * level + 1 for level in cv2.mean(paper))
        return cv2.transform((colours - paper) / cv2.add(light, dark), OPPONENT)


class Cutout:
    """The part of a picture around a card, from which its face is sampled at slightly different poses.

    A pose is a homography from face px to where they lie relative to the corners first given.
    """

    def __init__(self, image: Picture, corners_xy: Quad, layout: FaceGrid) -> None:
        self.layout = layout
        self._to_frame = homography(layout.outline_xy, corners_xy)
        shift = CUTOUT_MARGIN_PX * CUTOUT_ZOOM
        self._to_cutout = np.array([[CUTOUT_ZOOM, 0, shift], [0, CUTOUT_ZOOM, shift], [0, 0, 1]])
        wh = tuple(round((side + 2 * CUTOUT_MARGIN_PX) * CUTOUT_ZOOM) for side in layout.size_wh)
        # Four samples a px where the picture is much finer, or stripes and noise would alias.
        fine = 2 if size(corners_xy)[0] > 1.3 * LENGTH_PX * CUTOUT_ZOOM else 1
        from_fine = np.array([[1, 0, (1 - fine) / 2], [0, 1, (1 - fine) / 2], [0, 0, fine]])
        warp = self._to_frame @ np.linalg.inv(self._to_cutout) @ from_fine
        cut = sample(image, warp, (wh[0] * fine, wh[1] * fine))
        cut = cv2.resize(cut, wh, interpolation=cv2.INTER_AREA).astype(np.float32)
        soft = cv2.GaussianBlur(cut, (0, 0), COLOUR_BLUR_PX * CUTOUT_ZOOM)
        detail = cv2.GaussianBlur(cv2.cvtColor(cut, cv2.COLOR_BGR2GRAY), (0, 0), GREY_BLUR_PX * CUTOUT_ZOOM)
        detail -= cv2.cvtColor(soft, cv2.COLOR_BGR2GRAY)
        self._colours = np.maximum(soft + cv2.merge([detail] * 3), 0)

    def colours(self, pose: Array) -> Array:
        """The face in float32 BGR."""
        return sample(self._colours, self._to_cutout @ pose, self.layout.size_wh)

    def ink(self, pose: Array) -> Array:
        return self.layout.ink(self.colours(pose))

    def corners(self, pose: Array) -> Array:
        return project(self._to_frame @ pose, self.layout.outline_xy)


def sample(image: Array, warp: Array, size_wh: tuple[int, int]) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, warp, size_wh, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def rough(ink: Array) -> Array:
    """Ink at half the size and blurred, for comparing faces that are not yet aligned."""
    half = cv2.pyrDown(ink)
    return cv2.addWeighted(cv2.GaussianBlur(half, (3, 3), 0.7), 1, cv2.blur(half, (7, 7)), -BROAD_CUT, 0)


def broad(ink: Array) -> Array:
    return cv2.GaussianBlur(ink, (9, 9), BROAD_PX)


def crisp(ink: Array) -> Array:
    """Ink with its detail to the fore, for the last step of aligning."""
    return cv2.addWeighted(ink, 1, broad(ink), -BROAD_CUT, 0)


def unit(ink: Array) -> Array:
    """A vector whose dot product with another is their correlation."""
    flat = cv2.subtract(ink, cv2.mean(ink)).ravel()
    return flat / np.float32(np.sqrt(flat @ flat) + 1e-6)
