"""Takes all of a box's photos at once, and tells those of the deck from those of the board."""

from collections.abc import Iterable
from copy import deepcopy

from editions.edition import EditionError
from editions.teach.deck.checking import keep_photo, read_cards
from editions.teach.deck.proposal import HOW_TO_SPREAD, NoCardsError
from editions.teach.draft import Draft
from editions.teach.draft_folder import kept_picture
from editions.teach.track.marking import take_photo
from language import N_
from vision.board.finder import BoardFinder
from vision.reading import Picture


def add_photos(draft: Draft, photos: Iterable[tuple[str, Picture]], problems: list[str]) -> None:
    """Each photo comes with what to call it in `problems`."""
    before = len(draft.photos)
    for name, photo in photos:
        try:
            keep_photo(draft, photo, name)
        except NoCardsError as no_cards:
            if _is_taught(draft, photo):
                problems.append(N_("{what} shows a side of the board that has a photo already.").format(what=name))
            elif not _take_as_board(draft, photo):
                problems.append(
                    f"{no_cards} {HOW_TO_SPREAD} " + N_("If it is of the board, give it in the Track step.")
                )
        except EditionError as error:
            problems.append(str(error))
    if len(draft.photos) > before:
        read_cards(draft)


def _is_taught(draft: Draft, photo: Picture) -> bool:
    pictures = {side.name: kept_picture(side.picture) for side in draft.sides if side.picture}
    return BoardFinder(pictures).find(photo) is not None


def _take_as_board(draft: Draft, photo: Picture) -> bool:
    """For the first side that has no photo, and only if a track is found in it."""
    index = next((index for index, side in enumerate(draft.sides) if not side.photo), None)
    if index is None:
        return False
    tried = deepcopy(draft)
    take_photo(tried, index, photo)
    if tried.sides[index].usable:
        draft.sides, draft.undo = tried.sides, tried.undo
    return tried.sides[index].usable
