"""From one photo of the empty board to a whole proposal."""

from dataclasses import dataclass, replace

import numpy as np

from editions.edition import EditionError, Track
from editions.pictures import shrink
from editions.teach.track.proposal import doubts
from editions.teach.track.proposal.layout import Layout, propose_layout
from editions.teach.track.squaring import corners_of, propose_corners, square_board
from vision.reading import Array, Picture

PHOTO_SIDE = 2400  # px, which leaves the squared board all its detail
SQUARE_ON = 0.012  # of a side's length, by which it may be off level or upright in a scan
INSET = 0.1  # of the photo: where the corners are put for the owner to drag, when no board is found


@dataclass(frozen=True, eq=False)
class BoardProposal:
    photo: Picture
    corners: Array  # in the photo, clockwise from the top left
    picture: Picture  # the board, squared
    layout: Layout

    def as_track(self, name: str) -> Track | None:
        found = self.layout
        return (
            Track(name, self.picture, tuple(found.spaces), found.stalls, tuple(found.slots)) if found.spaces else None
        )


def propose_board(photo: Picture) -> BoardProposal:
    photo = shrink(photo, PHOTO_SIDE)
    framed = _within_frame(photo)
    # In a scan or a cropped photo the board has no edge, and any frame that was found is part of its print.
    # A slanting frame is more likely the board's, and gives way only to a much clearer reading.
    to_beat = _doubtfulness(framed) - (not _is_square_on(framed.corners)) if framed else np.inf
    if framed and to_beat <= 0:
        return framed
    whole = _proposal(photo, corners_of(photo))
    if _doubtfulness(whole) < to_beat:
        return replace(whole, layout=replace(whole.layout, doubts=[doubts.CORNERS, *whole.layout.doubts]))
    return framed or replace(whole, corners=whole.corners + 2 * INSET * (whole.corners.mean(axis=0) - whole.corners))


def _within_frame(photo: Picture) -> BoardProposal | None:
    corners = propose_corners(photo)
    try:
        return None if corners is None else _proposal(photo, corners)
    except EditionError:  # the corners make no four-sided board
        return None


def _proposal(photo: Picture, corners: Array) -> BoardProposal:
    picture = square_board(photo, corners)
    return BoardProposal(photo, corners, picture, propose_layout(picture))


def _is_square_on(corners: Array) -> bool:
    sides = abs(corners - np.roll(corners, 1, axis=0))
    return bool((sides.min(axis=1) < SQUARE_ON * sides.max(axis=1)).all())


def _doubtfulness(proposal: BoardProposal) -> float:
    return len(proposal.layout.doubts) if proposal.layout.spaces else np.inf
