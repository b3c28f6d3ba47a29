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
    best = _within_frame(photo)
    # The clearest frame may be the track's own: on a checked cloth, or in a scan, where the board has no edge.
    if best and _is_cut_short(best) and (wider := _within_frame(photo, best.corners)):
        best = min(best, wider, key=_doubtfulness)
    if best and not _is_cut_short(best):
        return best
    whole = _proposal(photo, corners_of(photo))
    if _doubtfulness(whole) < (_doubtfulness(best) if best else np.inf):
        return replace(whole, layout=replace(whole.layout, doubts=[doubts.CORNERS, *whole.layout.doubts]))
    return best or replace(whole, corners=whole.corners + 2 * INSET * (whole.corners.mean(axis=0) - whole.corners))


def _within_frame(photo: Picture, around: Array | None = None) -> BoardProposal | None:
    corners = propose_corners(photo, around)
    try:
        return None if corners is None else _proposal(photo, corners)
    except EditionError:  # the corners make no four-sided board
        return None


def _proposal(photo: Picture, corners: Array) -> BoardProposal:
    picture = square_board(photo, corners)
    return BoardProposal(photo, corners, picture, propose_layout(picture))


def _is_cut_short(proposal: BoardProposal) -> bool:
    """Whether something is missing that may lie outside its corners."""
    return bool({doubts.NO_TRACK, doubts.START, doubts.FINISH, doubts.NO_RANKING} & set(proposal.layout.doubts))


def _doubtfulness(proposal: BoardProposal) -> float:
    return len(proposal.layout.doubts) if proposal.layout.spaces else np.inf
