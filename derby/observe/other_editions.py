"""Whose board it is, when it is not the chosen edition's."""

from collections.abc import Iterator

from derby.editions.edition import Edition
from derby.editions.library import list_editions, open_edition
from engine import DerbyError
from vision.board.finder import BoardFinder
from vision.reading import Picture


def search_other_editions(image: Picture, chosen: Edition, thorough: bool = True) -> Iterator[Edition | None]:
    """For each other edition here: itself if its board is in the picture, else None. See `BoardFinder.find`."""
    for listed in list_editions():
        if listed.name == chosen.name or listed.problem:
            continue
        try:
            edition = open_edition(listed.folder)
        except DerbyError:
            continue
        finder = BoardFinder({track.name: track.picture for track in edition.tracks})
        yield edition if edition.cards and finder.find(image, thorough=thorough) else None
