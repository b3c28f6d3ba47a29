"""Changes to the order of a side's spaces: a missed one, one too many, or the wrong way round."""

import cv2
import numpy as np

from derby.editions.edition import EditionError
from derby.editions.schema import MAX_SPACES
from derby.language import N_
from derby.teach.draft import Mark, Side, points
from derby.teach.draft_folder import kept_picture
from derby.teach.track.complex_points import as_complex, as_xy, unit
from derby.teach.track.spaces import outline_spaces
from derby.teach.track.stalls import propose_stalls
from derby.teach.track.widening import set_width
from vision.reading import Array

LOOP_GAP = 1.5  # of the start's longest side: a finish that is nearer to it than this closes a loop
OVERLAP = 0.1  # the share of a new space that a neighbour must cover to be outlined again
OFF_CENTRE = 0.12  # of its length: a click this far from the middle of two merged spaces is well inside one of them


def outline_new_spaces(side: Side) -> None:
    """Outline each space that has no outline. Its neighbours are outlined again, and the rest stay as they are."""
    if len(side.spaces) < 2:
        raise EditionError(N_("A track needs at least two spaces: the start and the finish."))
    if side.width:
        set_width(side, side.width)
        return
    new = [at for at, space in enumerate(side.spaces) if not space.outline]
    outlines = outline_spaces(kept_picture(side.picture), np.array([space.click for space in side.spaces]))
    for at, space in enumerate(side.spaces):
        beside = [outlines[other] for other in new if abs(other - at) == 1]
        if at in new or any(not space.fixed or _share_in(other, space.outline) > OVERLAP for other in beside):
            side.spaces[at] = Mark(space.click, points(outlines[at]))


def insert_space(side: Side, xy: list[float]) -> None:
    """A missed space goes next to the one that has taken its print, or else that is nearest."""
    if len(side.spaces) >= MAX_SPACES:
        return
    depths = [_depth(space, xy) for space in side.spaces]
    nearest = int(np.argmax(depths))
    middles = [_middle(space) for space in side.spaces[max(0, nearest - 1) : nearest + 2]]
    middle, forward = _middle(side.spaces[nearest]), unit(middles[-1] - middles[0])
    way = 1 if ((complex(*xy) - middle) / forward).real > 0 else -1
    at = nearest + (way > 0)
    if at in (0, len(side.spaces)) and _is_missing_start(side, xy):
        at = 0
    elif at == 0 and is_loop(side):  # what lies behind an oval's start is its finish
        at = len(side.spaces)
    if depths[nearest] > 0:
        _make_room(side.spaces[nearest], middle, -way * forward)
    side.spaces.insert(at, Mark(xy))
    outline_new_spaces(side)


def remove_space(side: Side, at: int) -> None:
    """Its neighbours may take its print, unless the owner has drawn them."""
    if at == 0 and side.removed_start is None:
        side.removed_start = side.spaces[0].click
    del side.spaces[at]
    if 0 < at < len(side.spaces):
        side.spaces[at - 1 : at + 1] = [one if one.fixed else Mark(one.click) for one in side.spaces[at - 1 : at + 1]]
    outline_new_spaces(side)


def start_at(side: Side, at: int) -> None:
    """Round a loop, the spaces before the new start come last."""
    side.spaces, side.removed_start = side.spaces[at:] + side.spaces[:at], None
    if not side.stalls or _depth(side.spaces[0], _start_xy(side)) < 0:
        find_stalls_again(side)


def reverse_spaces(side: Side) -> None:
    """Round a loop, the stalls stay the start. Otherwise the start and the finish change places."""
    if is_loop(side) and side.stalls:
        side.spaces[1:] = side.spaces[:0:-1]
    else:
        side.spaces, side.removed_start = side.spaces[::-1], None
        find_stalls_again(side)


def find_stalls_again(side: Side) -> None:
    stalls = propose_stalls(kept_picture(side.picture), np.array(side.spaces[0].outline, np.float32))
    side.stalls = {str(horse): points(np.array(xy)) for horse, xy in stalls.items()}


def _make_room(space: Mark, middle: complex, way: complex) -> None:
    """Move the click of a space that was really two into the half that lies this way."""
    length = np.ptp((as_complex(space.outline) / way).real)
    if ((complex(*space.click) - middle) / way).real < OFF_CENTRE * length:
        space.click = points(as_xy(np.array(middle + way * length / 4)))


def _start_xy(side: Side) -> list[float]:
    """Where the race is known to start, whichever space is first now."""
    return points(np.mean(list(side.stalls.values()), 0)) if side.stalls else side.removed_start or side.spaces[0].click


def _is_missing_start(side: Side, xy: list[float]) -> bool:
    """Whether the first space is well past the start, and this click is on the start or on the way from it."""
    clicks = as_complex([space.click for space in side.spaces])
    start, step = complex(*_start_xy(side)), np.median(abs(np.diff(clicks)))
    forward = unit(_middle(side.spaces[1]) - _middle(side.spaces[0]))
    gap, offset = ((clicks[0] - start) / forward).real, (complex(*xy) - start) / forward
    return bool(gap > step / 2 and -step / 2 < offset.real < gap and abs(offset) < gap + step)


def _depth(space: Mark, xy: list[float]) -> float:
    """In px inside its outline; below 0 outside."""
    return cv2.pointPolygonTest(np.array(space.outline, np.float32), xy, True)


def is_loop(side: Side) -> bool:
    """Whether the finish lies just behind the start."""
    start, first, finish = (_middle(side.spaces[at]) for at in (0, 1, -1))
    size = max(cv2.minAreaRect(np.array(side.spaces[0].outline, np.float32))[1])
    behind = (start - finish) / unit(first - start)
    return abs(behind) < LOOP_GAP * size and behind.real > abs(behind.imag)


def _middle(space: Mark) -> complex:
    moments = cv2.moments(np.array(space.outline, np.float32))
    return complex(moments["m10"], moments["m01"]) / moments["m00"] if moments["m00"] else complex(*space.click)


def _share_in(outline: Array, other: list[list[float]]) -> float:
    x, y, width, height = cv2.boundingRect(outline.astype(np.int32))
    own, others = (
        cv2.fillPoly(np.zeros((height, width), np.uint8), [np.array(one, np.int32) - (x, y)], 1)
        for one in (outline, other)
    )
    return float((own & others).sum() / max(1, own.sum()))
