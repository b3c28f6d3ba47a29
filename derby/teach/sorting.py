"""Decides what each photo is of: the deck, or which side of the board. In doubt it asks, and replaces nothing."""

from collections.abc import Iterable
from copy import deepcopy

from derby.editions.edition import EditionError
from derby.editions.pictures import shrink
from derby.language import N_
from derby.teach.deck.checking import has_cards, keep_photo, read_cards, remove_photo
from derby.teach.draft import Draft, OfferedPhoto, Side
from derby.teach.draft_folder import keep_picture, kept_picture
from derby.teach.rephoto import carried_over
from derby.teach.track.marking import change_side, take_photo
from derby.teach.track.proposal.board import PHOTO_SIDE
from vision.board.finder import BoardFinder
from vision.board.geometry import Board
from vision.reading import Picture


def add_photos(draft: Draft, photos: Iterable[tuple[str, Picture]], problems: list[str]) -> None:
    """All of a box's photos at once, each with what to call it in `problems`.

    One that shows neither cards nor a track stays with the deck, where cards can be added to it by hand.
    """
    added = {}
    for name, photo in photos:
        try:
            added[keep_photo(draft, photo, name)] = name
        except EditionError as error:
            problems.append(str(error))
    if any(map(has_cards, added)):
        read_cards(draft)  # first, since the cards tell whether the camera mirrors
    for kept, name in added.items():
        if has_cards(kept):
            continue
        if _find_side(draft, kept_picture(kept)):
            problems.append(N_("{what} shows a side of the board that has a photo already.").format(what=name))
            remove_photo(draft, kept)
        elif _take_if_plainly_a_board(draft, kept_picture(kept)):
            remove_photo(draft, kept)
        elif draft.open_photo not in added:
            draft.open_photo = kept


def move_to_board(draft: Draft, photo: str) -> None:
    """The owner says that one of the deck's photos shows the board."""
    if photo in draft.photos:
        index = draft.free_side or 0
        remove_photo(draft, photo)
        offer_photo(draft, index, kept_picture(photo))
        draft.step = index + 1


def offer_photo(draft: Draft, index: int, photo: Picture) -> None:
    """A photo that was given for this side. If it may be of another, it waits in `draft.offered`."""
    photo, side = shrink(photo, PHOTO_SIDE), _best_state(draft, index)
    board = _find_side(draft, photo)
    shows = int(board.name) if board else None
    if shows != index and (board or side.usable):
        draft.offered = OfferedPhoto(keep_picture(photo), index, shows)
    elif board and side.checked and side.usable:
        change_side(draft, index, carried_over(side, photo, board))
    else:
        take_photo(draft, index, photo)


def use_offered_photo(draft: Draft, index: int | None) -> None:
    """The owner's answer: the side that it is for, or none."""
    offered, draft.offered = draft.offered, None
    if offered is None:
        return
    if index != offered.side:
        keep_last_photo(draft, offered.side)
    if index is not None:
        take_photo(draft, index, kept_picture(offered.photo))
        draft.step = index + 1


def keep_last_photo(draft: Draft, index: int) -> None:
    side = draft.sides[index]
    if side.photo and side.stage == "photo":
        side.stage = "course" if side.usable and not side.corners_moved else "corners"


def _best_state(draft: Draft, index: int) -> Side:
    return draft.finished_side(index) or draft.sides[index]


def _find_side(draft: Draft, photo: Picture) -> Board | None:
    """Named by its index."""
    sides = (_best_state(draft, index) for index in range(len(draft.sides)))
    pictures = {str(index): kept_picture(side.picture) for index, side in enumerate(sides) if side.picture}
    return BoardFinder(pictures).find(photo)


def _take_if_plainly_a_board(draft: Draft, photo: Picture) -> bool:
    """Rows of cards can pass for a track too, but have no stalls or ranking table."""
    index = draft.free_side
    if index is None:
        return False
    tried = deepcopy(draft)
    take_photo(tried, index, photo)
    side = tried.sides[index]
    if plain := side.usable and bool(side.stalls or side.slots):
        draft.sides, draft.undo = tried.sides, tried.undo
    return plain
