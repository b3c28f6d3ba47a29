"""From one photo of the empty board to a whole proposal."""

from contextlib import suppress
from dataclasses import dataclass, replace

from derby.editions.edition import EditionError, Track
from derby.editions.pictures import shrink
from derby.teach.track.corners import find_corners
from derby.teach.track.proposal import doubts
from derby.teach.track.proposal.layout import Layout, propose_layout
from derby.teach.track.squaring import square_board
from vision.geometry import rectangle
from vision.reading import Array, Picture

PHOTO_SIDE = 2400  # px, which leaves the squared board all its detail
ALL_BOARD = 0.015  # of the photo: with the board's corners this near to its own, it is a scan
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
    found, whole = find_corners(photo), rectangle(photo.shape[1] - 1, photo.shape[0] - 1)
    board = None
    if found and (abs(found.xy - whole) / whole[2]).max() > ALL_BOARD:
        with suppress(EditionError):  # the corners make no four-sided board
            board = _proposal(photo, found.xy, [] if found.clear else [doubts.EDGE])
    if board and board.layout.spaces:
        return board
    scan = _proposal(photo, whole, [doubts.CORNERS])
    if scan.layout.spaces:
        return scan
    return board or replace(scan, corners=whole + 2 * INSET * (whole.mean(axis=0) - whole))


def _proposal(photo: Picture, corners: Array, about_corners: list[str]) -> BoardProposal:
    picture = square_board(photo, corners)
    layout = propose_layout(picture)
    if layout.spaces:
        layout = replace(layout, doubts=about_corners + layout.doubts)
    return BoardProposal(photo, corners, picture, layout)
