"""Straightens the outlines in a photo by laying its cards on top of one another.

On a checked cloth one card's edge is easily mistaken for a stripe. But the cards share their print and their edge,
and the cloth lies differently around each, so only what belongs to the cards is left in a stack of them.
"""

from itertools import combinations

import cv2
import numpy as np

from editions.teach.deck.cutting import cut, in_photo, rectangle, table_plane, warp
from editions.teach.deck.quads import area, shared_area, sides
from vision.reading import Array, Picture

MIN_STACK = 4  # cards; fewer can't outvote a bad one
SHORT_PX = 72  # the card's short side while it is laid on the stack
RIM_PX = 4  # this much table is taken with it, so that its edge counts too
BLURS = (2.5, 1.0)  # px, from rough to fine
ROUNDS = 2  # the second has a sharper stack
# The next four are shares of the card's short side.
WORTH_MOVING = 0.025  # an outline that is nearer than this lies on the edge, which is the better guide
FRAME_REACH = 0.09  # outlines that lie on a printed frame are within this of the edge
BAND_REACH = 0.42  # and those that all lack a band of the print, within this
ASKEW = 0.05  # a corner this far from where a card's would be makes the cut doubtful
EDGE_PX = 120  # the card's short side while the stack's edge is sought
EDGE_BLUR_PX = 3  # from the foot of an edge to its middle
BUSY_TABLE = 0.08  # of its brightness: how much a patterned cloth varies along a card's side
UNLIKE_TABLE = 0.2  # of the table's brightness
CLEAR_EDGE = 3.0  # times the strength that the stack has beyond it
FAINTEST_EDGE = 12.0  # Sobel units, about two grey levels a pixel
MAX_OVERLAP = 0.02  # of a card; outlines that overlap more have grown on to their neighbours
UNLIKE = 0.8  # of the usual correlation with the stack, below which the cut is doubtful


def straightened(photo: Picture, upright: Array) -> tuple[Array, Array]:
    """The (n, 4, 2) outlines, which start at each card's top left, and which of them are still doubtful."""
    if len(upright) < MIN_STACK:
        return upright, np.zeros(len(upright), bool)
    wh = _size(photo, upright, SHORT_PX)
    quads = upright
    for _ in range(ROUNDS):
        stack = np.median([_seen(photo, quad, wh) for quad in quads], 0)
        cards = _as_cards(photo, quads)
        laid = [_laid_on(stack, photo, card, wh) for card in cards]
        for index in np.flatnonzero(_gaps(quads, cards) > WORTH_MOVING):  # either may be the nearer start
            laid[index] = max(laid[index], _laid_on(stack, photo, quads[index], wh), key=lambda fit: fit[1])
        quads, likeness = (np.array(column) for column in zip(*laid, strict=True))
    quads = _to_the_edge(photo, quads)
    quads = np.where((_gaps(quads, upright) < WORTH_MOVING)[:, None, None], upright, quads)
    return quads, (likeness < UNLIKE * np.median(likeness)) | (_gaps(quads, _as_cards(photo, quads)) > ASKEW)


def _gaps(quads: Array, others: Array) -> Array:
    return np.linalg.norm(quads - others, axis=2).max(1) / sides(quads).min(1)


def _flat(photo: Picture, quads: Array) -> tuple[Array, Array, Array]:
    """The way to the table's plane, the outlines on it, and a card's width and height there."""
    plane = table_plane(quads, (photo.shape[1], photo.shape[0]))
    flat = warp(quads, plane)
    return plane, flat, np.median(sides(flat).reshape(-1, 2), 0)


def _size(photo: Picture, quads: Array, short_px: int) -> tuple[int, int]:
    size = _flat(photo, quads)[2]
    width, height = np.rint(size * short_px / size.min())
    return int(width), int(height)


def _as_cards(photo: Picture, quads: Array) -> Array:
    """Each outline replaced by the nearest rectangle of a card's size on the table."""
    plane, flat, size = _flat(photo, quads)
    corners, card = flat @ (1, 1j), (rectangle(*size) - size / 2) @ (1, 1j)
    middles = corners.mean(1, keepdims=True)
    turns = (corners - middles) @ card.conj()
    fitted = middles + np.outer(turns / np.abs(turns), card)
    return warp(np.stack([fitted.real, fitted.imag], 2), np.linalg.inv(plane))


def _seen(photo: Picture, quad: Array, wh: tuple[int, int], margin: int = RIM_PX) -> Array:
    """Where the print has edges, whatever their colours."""
    steps = cv2.morphologyEx(
        cut(photo, quad, wh, margin, cv2.INTER_LINEAR), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)
    ).max(2)
    return np.sqrt(steps.astype(np.float32))


def _laid_on(stack: Array, photo: Picture, quad: Array, wh: tuple[int, int]) -> tuple[Array, float]:
    """The outline at which a card is most like the stack, and its correlation there."""
    margin = SHORT_PX // 4
    seen, stop = _seen(photo, quad, wh, margin), (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)
    shift = np.array([(1, 0, margin - RIM_PX), (0, 1, margin - RIM_PX), (0, 0, 1)], np.float32)
    try:
        for blur in BLURS:
            pair = (cv2.GaussianBlur(picture, (0, 0), blur) for picture in (stack, seen))
            likeness, shift = cv2.findTransformECC(*pair, shift, cv2.MOTION_HOMOGRAPHY, stop, None, 1)
    except cv2.error:  # nothing like the stack is there
        return quad, 0.0
    corners = warp(rectangle(*wh) + RIM_PX - 0.5, shift) + 0.5 - margin
    if np.abs(corners - rectangle(*wh)).max() > margin:
        return quad, 0.0
    return in_photo(corners, quad, wh), likeness


def _to_the_edge(photo: Picture, quads: Array) -> Array:
    """All the outlines, moved alike to the outermost straight edge that nearly every card has."""
    wh, margin = _size(photo, quads, EDGE_PX), round(BAND_REACH * EDGE_PX)
    patches = np.array(
        [
            cv2.GaussianBlur(cut(photo, quad, wh, margin, cv2.INTER_LINEAR).astype(np.float32), (0, 0), 1)
            for quad in quads
        ]
    )
    on_end = patches.swapaxes(1, 2)
    left, right, top, bottom = (
        _outward(np.ascontiguousarray(way), margin)
        for way in (patches, patches[:, :, ::-1], on_end, on_end[:, :, ::-1])
    )
    if np.abs((left, right, top, bottom)).max() < EDGE_BLUR_PX + 1:  # so near, an edge can't be told from its frame
        return quads
    corners = rectangle(wh[0] + left + right, wh[1] + top + bottom) - np.array((left, top))
    grown = np.array([in_photo(corners, quad, wh) for quad in quads])
    crowded = any(shared_area(a, b) > MAX_OVERLAP * area(a) for a, b in combinations(grown, 2))
    return quads if crowded else grown


def _outward(patches: Array, margin: int) -> float:
    """How many px to the left of the outlines the cards' left edge lies."""
    near, inside = margin - round(FRAME_REACH * EDGE_PX), margin + round(FRAME_REACH * EDGE_PX)
    beside = patches[:, margin:-margin, :inside]
    steps = np.linalg.norm([cv2.Sobel(patch, cv2.CV_32F, 1, 0) for patch in beside], axis=3)
    profile = np.quantile(np.quantile(steps, 0.25, 1), 0.2, 0)
    clear = profile > max(FAINTEST_EDGE, CLEAR_EDGE * float(np.median(profile[:margin])))
    table = patches[:, [near - 1, -near], margin:-margin].swapaxes(1, 2)  # along the two neighbouring sides
    for start in np.flatnonzero(clear & ~np.roll(clear, 1)):
        rise = profile[start : start + EDGE_BLUR_PX + 1]
        edge = start + int(np.append(np.diff(rise) < 0, True).argmax())
        if edge >= near or _is_band(beside[:, :, edge + EDGE_BLUR_PX : near + EDGE_BLUR_PX], table):
            return margin - edge - 0.5
    return 0.0


def _is_band(strip: Array, table: Array) -> bool:
    """Whether the strip is part of the print, and not the gap before the next card. Both are (card, along, across)."""
    colour = np.median(table, (0, 1, 2))
    strip_busy, table_busy = (np.median(pixels.std(1).max(2)) / (colour.max() + 1) for pixels in (strip, table))
    if table_busy > BUSY_TABLE:
        return bool(strip_busy < table_busy / 2)
    return bool(np.abs(np.median(strip, (0, 1, 2)) - colour).max() > UNLIKE_TABLE * colour.max())
