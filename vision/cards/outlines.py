"""Finds card-shaped outlines in a picture, knowing nothing of the deck."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.cards.shapes import area, gap, overlap, sides
from vision.reading import Array, Picture

# Px on the long side of the picture that is searched.
WORKING_PX = 800
# A card's area, as a share of the picture's.
AREAS = (0.0015, 0.9)
# Its short side over its long side, with room for perspective.
LEAST_ASPECT = 0.3
# Share of its hull that a patch must fill, and of its four-sided outline that the hull must fill.
LEAST_SOLIDITY, LEAST_FILL = 0.8, 0.92
# Levels at which each channel is cut. A card under a shadow stands out at few of them.
CUTS = 11
# Step in Lab levels across an edge, and the share of the outline that must have one.
LEAST_STEP, LEAST_SUPPORT = 6.0, 0.7


def find_card_outlines(image: Picture) -> list[Array]:
    """The corners (4, 2) of each card-like thing, clockwise from the start of a long side."""
    return whole_cards(outline_candidates(image))


def whole_cards(found: list[Array]) -> list[Array]:
    """Of nested outlines, those that are cards."""
    # A tray, a sheet or two cards that touch hold smaller outlines. A card's printed frame nearly fills the card.
    trays = [
        outer
        for outer in found
        if sum(area(inner) for inner in _apart([c for c in found if _inside(c, outer) and _oblong(c)]))
        > 0.4 * area(outer)
    ]
    return _apart([corners for corners in found if not any(corners is tray for tray in trays)])


def outline_candidates(image: Picture) -> list[Array]:
    """Every distinct four-sided outline with an edge round it, nested ones too, best supported first."""
    scale = min(1.0, WORKING_PX / max(image.shape[:2]))
    if min(image.shape[:2]) * scale < 8:
        return []
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    lab = cv2.cvtColor(cv2.GaussianBlur(small, (3, 3), 0.7), cv2.COLOR_BGR2Lab)
    least, most = (share * lab.shape[0] * lab.shape[1] for share in AREAS)
    scored = []
    for mask in _masks(lab):
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if len(contour) >= 4 and least < cv2.contourArea(contour) < most:
                corners = _four_sides(contour)
                if corners is not None and (support := _support(lab, corners)) >= LEAST_SUPPORT:
                    scored.append((support, corners))
    distinct: list[Array] = []
    for _, corners in sorted(scored, key=lambda pair: -pair[0]):
        if all(min(gap(corners, other), gap(corners, other[[2, 3, 0, 1]])) > 0.05 for other in distinct):
            distinct.append(corners)
    return [(corners + 0.5) / scale - 0.5 for corners in distinct]


def _masks(lab: Picture) -> Iterator[Array]:
    light, *colours = cv2.split(lab)
    square = np.ones((3, 3), np.uint8)
    for channel, cuts in ((light, CUTS), *((colour, CUTS // 2) for colour in colours)):
        low, high = np.percentile(channel[::4, ::4], [1, 99.5])
        if high - low > 2 * LEAST_STEP:
            for level in np.linspace(low, high, cuts + 2)[1:-1]:
                yield cv2.medianBlur(cv2.compare(channel, float(level), cv2.CMP_GT), 3)
    # Against its surroundings, for uneven light. Dark cards come out as the holes.
    around = cv2.blur(light, (WORKING_PX // 8, WORKING_PX // 8))
    for factor in (0.85, 1.05, 1.25):
        yield cv2.morphologyEx(
            cv2.compare(light, cv2.convertScaleAbs(around, alpha=factor), cv2.CMP_GT), cv2.MORPH_OPEN, square
        )
    # Between edges, for a card as pale as the table or lying on another.
    for least in (12, 30, 80):
        yield ~cv2.dilate(cv2.Canny(lab, least, 2.2 * least), square)


def _four_sides(contour: Array) -> Array | None:
    """The lines along a patch's four longest straight stretches meet at its corners, however rounded those are."""
    hull = cv2.convexHull(contour).reshape(-1, 2).astype(np.float32)
    hull_area = cv2.contourArea(hull)
    if cv2.contourArea(contour) < LEAST_SOLIDITY * hull_area:
        return None
    starts = cv2.approxPolyDP(hull, max(1.0, 0.012 * np.sqrt(hull_area)), True).reshape(-1, 2).astype(np.float64)
    steps = np.roll(starts, -1, axis=0) - starts
    lengths = np.linalg.norm(steps, axis=1)
    chosen: list[int] = []
    for index in np.argsort(-lengths):
        if len(chosen) < 4 and all(steps[index] @ steps[i] < 0.8 * lengths[index] * lengths[i] for i in chosen):
            chosen.append(int(index))
    if len(chosen) < 4 or lengths[chosen].sum() < 0.55 * lengths.sum():
        return None
    chosen.sort()
    lines = np.cross(*(np.c_[ends[chosen], np.ones(4)] for ends in (starts, starts + steps)))
    meets = np.cross(lines, np.roll(lines, 1, axis=0))
    if (np.abs(meets[:, 2]) < 0.6 * lengths[chosen] * np.roll(lengths[chosen], 1)).any():  # sharper than 37 degrees
        return None
    corners = meets[:, :2] / meets[:, 2:]
    if not LEAST_FILL < hull_area / max(area(corners), 1) < 1 / LEAST_FILL:
        return None
    if cv2.contourArea(corners.astype(np.float32), oriented=True) < 0:
        corners = corners[::-1]
    length, height = sides(corners)
    if min(length, height) < LEAST_ASPECT * max(length, height):
        return None
    return corners if length >= height else corners[[1, 2, 3, 0]]


def _support(lab: Picture, corners: Array) -> float:
    """The share of the outline along which the picture steps, plus a little for a high step."""
    steps = np.roll(corners, -1, axis=0) - corners
    outward = steps[:, ::-1] * (1, -1) / np.linalg.norm(steps, axis=1, keepdims=True)
    along = corners[:, None] + steps[:, None] * np.linspace(0.12, 0.88, 10)[:, None]
    across = (along[:, :, None] + outward[:, None, None] * np.arange(-3, 4)[:, None]).reshape(40, 7, 2)
    profile = cv2.remap(lab, across.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    height = np.linalg.norm(profile[:, 2:].astype(np.float32) - profile[:, :-2], axis=2)
    stepped = (height.max(axis=1) > LEAST_STEP).reshape(4, 10).mean(axis=1)
    return float(stepped.mean() + 0.001 * height[:, 2].mean()) if stepped.min() >= 0.3 else 0.0


def _inside(inner: Array, outer: Array) -> bool:
    return area(inner) < 0.55 * area(outer) and overlap(inner, outer) > 0.9


def _oblong(corners: Array) -> bool:
    length, height = sides(corners)
    return 0.45 < height / length < 0.85


def _apart(outlines: list[Array]) -> list[Array]:
    """Of those that lie on each other, the largest."""
    kept: list[Array] = []
    for corners in sorted(outlines, key=area, reverse=True):
        if all(overlap(corners, other) < 0.6 for other in kept):
            kept.append(corners)
    return kept
