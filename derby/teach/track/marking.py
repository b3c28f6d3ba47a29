"""What the owner does to a side of the board in a draft. Every action can be undone."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict
from typing import Any

import cv2
import numpy as np

from derby.editions.edition import EditionError
from derby.editions.schema import MAX_OUTLINE_POINTS, MAX_SPACES, MIN_OUTLINE_AREA
from derby.language import N_
from derby.teach.draft import Draft, Mark, Side, points
from derby.teach.draft_folder import keep_picture, kept_picture
from derby.teach.track.order import (
    find_stalls_again,
    insert_space,
    outline_new_spaces,
    remove_space,
    reverse_spaces,
    start_at,
)
from derby.teach.track.proposal.board import propose_board
from derby.teach.track.proposal.doubts import NO_TRACK
from derby.teach.track.proposal.layout import Layout, propose_layout
from derby.teach.track.slots import outline_slots
from derby.teach.track.squaring import square_board
from derby.teach.track.widening import set_width, track_width, widen_to_stalls
from engine import HORSES
from vision.geometry import corners_of, homography, project
from vision.reading import Picture

STAGES = ("photo", "corners", "spaces", "outlines", "stalls", "ranking", "course")
UNDO_DEPTH = 150  # actions; a long track takes about 60
DOUBLE_CLICK = 6.0  # px of the picture within which a second click is the same one
WIDER = 1.25  # for each press
WIDENED = N_("The spaces were narrower than the row of stalls, so they were widened: check them.")
MIRRORED_LIKE_CARDS = N_(
    "The cards' photos were mirrored, so this one was flipped too: check that its print reads properly."
)


def take_photo(draft: Draft, index: int, photo: Picture) -> None:
    """Start a side afresh from a photo of the empty board."""
    if draft.mirrored:
        photo = cv2.flip(photo, 1)
    board = propose_board(photo)
    side = Side(draft.sides[index].name, "corners", keep_picture(board.photo), points(board.corners))
    if board.layout.spaces:
        side.picture, side.squared_from = keep_picture(board.picture), list(side.corners)
    _take_layout(side, board.layout)
    side.doubts += [MIRRORED_LIKE_CARDS] * draft.mirrored
    change_side(draft, index, side)


def mark_side(draft: Draft, index: int, action: dict[str, Any]) -> None:
    """One click or drag. If it raises EditionError, the draft is as it was."""
    if action["do"] == "undo":
        if earlier := draft.undo.get(draft.sides[index].name):
            draft.sides[index] = Side.from_json(earlier.pop())
        return
    side = deepcopy(draft.sides[index])
    if action["do"] != "go" and action.get("seen", side.stage) != side.stage:  # another tab has moved on
        _go(side, action["seen"])
    match action:
        case {"do": "hop", "on": bool(on)} if side.photo:
            if on and side.stage != "ranking":
                _go(side, "spaces")
            draft.hopping = on
        case {"do": "go", "stage": stage} if stage in STAGES:
            _go(side, stage)
        case {"do": "click", "xy": xy}:
            _click(side, _inside(side, xy))
        case {"do": "move", "dot": dot, "xy": xy}:
            _move(side, dot, xy)
        case {"do": "outline", "index": int(at), "points": outline} if at in range(len(shown_marks(side))):
            _redraw(shown_marks(side)[at], _inside(side, outline))
        case {"do": "insert", "xy": xy} if side.stage == "outlines" and side.usable:
            insert_space(side, _inside(side, xy))
        case {"do": "remove", "index": int(at)} if side.stage == "outlines" and at in range(len(side.spaces)):
            remove_space(side, at)
        case {"do": "start", "index": int(at)} if side.stage == "outlines" and at in range(len(side.spaces)):
            start_at(side, at)
        case {"do": "wider" | "narrower" as way} if side.usable:
            set_width(side, track_width(side) * (WIDER if way == "wider" else 1 / WIDER))
        case {"do": "reverse"} if side.usable:
            reverse_spaces(side)
        case {"do": "propose"} if side.photo:
            _go(side, "spaces")
            _take_layout(side, propose_layout(kept_picture(side.picture)))
        case {"do": "accept"} if side.usable:
            if side.stage == "ranking" and side.ranking_unfinished:  # the owner says that there is no table
                side.slots = []
            side.doubts, side.checked = [], True
            draft.step, draft.hopping = draft.step_after(index), False
        case {"do": "flip"} if side.photo:
            _flip(side)
        case {"do": "turn"} if side.picture:
            side.corners = side.corners[-1:] + side.corners[:-1]
            _square(side)
        case {"do": "clear"} if side.stage == "stalls":
            side.stalls = {}
        case {"do": "clear"} if side.stage in ("spaces", "ranking"):
            shown_marks(side).clear()
            if not side.spaces:  # the doubts were about those spaces
                side.doubts, side.removed_start, side.width = [], None, 0
    side.checked |= action["do"] != "propose" and side.spaces != draft.sides[index].spaces and side.stage != "corners"
    change_side(draft, index, side)


def use_dragged_corners(draft: Draft) -> None:
    """The owner has gone on without confirming them. Corners that outline no board leave their side unfinished."""
    for index, side in enumerate(map(deepcopy, draft.sides)):
        if side.corners_moved:
            with suppress(EditionError):
                _square(side)
                change_side(draft, index, side)


def shown_marks(side: Side) -> list[Mark]:
    return side.slots if side.stage == "ranking" else side.spaces


def change_side(draft: Draft, index: int, side: Side) -> None:
    if side != draft.sides[index]:
        draft.undo[side.name] = [*draft.undo.get(side.name, []), asdict(draft.sides[index])][-UNDO_DEPTH:]
        draft.sides[index] = side


def _take_layout(side: Side, layout: Layout) -> None:
    """If no track was found, what is marked stays."""
    if not layout.spaces and side.usable:
        raise EditionError(layout.doubts[0])
    side.doubts = list(layout.doubts)
    if layout.spaces:
        side.spaces = [
            Mark(points(xy), points(outline)) for xy, outline in zip(layout.middles, layout.spaces, strict=True)
        ]
        side.slots = [Mark(points(outline.mean(axis=0)), points(outline)) for outline in layout.slots]
        side.stalls = {str(horse): points(np.array(xy)) for horse, xy in layout.stalls.items()}
        side.stage, side.checked, side.removed_start, side.width = "course", False, None, 0


def _go(side: Side, stage: str) -> None:
    reached = STAGES.index(stage)
    if reached >= STAGES.index("corners") and not side.photo:
        return
    if reached >= STAGES.index("spaces") and side.squared_from != side.corners:
        _square(side)
    if reached >= STAGES.index("outlines") and not side.usable:
        outline_new_spaces(side)
        side.doubts = [doubt for doubt in side.doubts if doubt != NO_TRACK]
    if stage == "stalls" and not side.stalls:
        find_stalls_again(side)
    if (side.stage, stage) == ("stalls", "ranking") and widen_to_stalls(side):
        side.doubts, stage = [*side.doubts, WIDENED], "outlines"
    side.stage = stage


def _square(side: Side) -> None:
    """Cut the board out along its corners. Whatever is marked stays on the same print."""
    corners = np.array(side.corners, np.float32)
    picture = square_board(kept_picture(side.photo), corners)
    if side.picture:
        to_photo = homography(corners_of(kept_picture(side.picture)), np.array(side.squared_from))
        shift = homography(corners, corners_of(picture)) @ to_photo
        side.move_marks(lambda xy: np.clip(project(shift, xy), 0, picture.shape[1::-1]))
    side.picture, side.squared_from = keep_picture(picture), list(side.corners)


def _flip(side: Side) -> None:
    """Undo a mirror. Whatever is marked stays on the same print."""
    photo = kept_picture(side.photo)
    side.photo = keep_picture(cv2.flip(photo, 1))
    side.corners, side.squared_from = (
        [[photo.shape[1] - 1 - x, y] for x, y in corners[1::-1] + corners[:1:-1]]  # they stay clockwise
        for corners in (side.corners, side.squared_from)
    )
    if side.picture:
        picture = kept_picture(side.picture)
        side.picture = keep_picture(cv2.flip(picture, 1))
        side.move_marks(lambda xy: xy * (-1, 1) + (picture.shape[1] - 1, 0))


def _inside(side: Side, xy: Any) -> Any:
    height, width = kept_picture(side.picture or side.photo).shape[:2]
    return points(np.clip(xy, 0, (width - 1, height - 1)))


def _click(side: Side, xy: list[float]) -> None:
    taken = side.stalls.values() if side.stage == "stalls" else [mark.click for mark in shown_marks(side)]
    if any(np.hypot(*np.subtract(xy, other)) < DOUBLE_CLICK for other in taken):
        return
    if side.stage == "spaces" and len(side.spaces) < MAX_SPACES:
        side.spaces.append(Mark(xy))
    elif side.stage == "stalls" and (missing := [horse for horse in HORSES if horse not in side.stalls]):
        side.stalls[str(missing[0])] = xy
    elif side.stage == "ranking" and len(side.slots) < len(HORSES):
        side.slots.append(Mark(xy))
        if len(side.slots) == len(HORSES):
            outlines = outline_slots(kept_picture(side.picture), [(x, y) for x, y in (s.click for s in side.slots)])
            side.slots = [Mark(slot.click, points(new)) for slot, new in zip(side.slots, outlines, strict=True)]


def _move(side: Side, dot: Any, xy: list[float]) -> None:
    if side.stage == "corners" and dot in range(4):
        side.corners[dot] = points(np.array(xy))
    elif side.stage == "stalls" and dot in side.stalls:
        side.stalls[dot] = _inside(side, xy)
    elif side.stage in ("spaces", "ranking") and dot in range(len(shown_marks(side))):
        shown_marks(side)[dot] = Mark(_inside(side, xy))


def _redraw(mark: Mark, outline: list[list[float]]) -> None:
    if not 3 <= len(outline) <= MAX_OUTLINE_POINTS or cv2.contourArea(np.array(outline, np.float32)) < MIN_OUTLINE_AREA:
        raise EditionError(N_("That outline encloses nothing: click its corners in order around it."))
    mark.outline, mark.fixed = outline, True
    if cv2.pointPolygonTest(np.array(outline, np.float32), tuple(mark.click), False) < 0:
        mark.click = points(np.mean(outline, 0))
