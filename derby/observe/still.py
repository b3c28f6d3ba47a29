"""What is on the table in one picture."""

from typing import Any

from derby.editions.edition import Edition
from derby.observe.observer import deck_of
from derby.observe.spaces import space_under, spaces_near
from derby.observe.still_pieces import named_pieces
from vision.board.finder import BoardFinder
from vision.cards.still import find_cards
from vision.horses.detector import read_horses
from vision.reading import COLOURS, Array, Picture


def _points(xy: Array) -> list[list[float]]:
    return [[round(float(x), 1), round(float(y), 1)] for x, y in xy]


def look(picture: Picture, edition: Edition) -> dict[str, Any]:
    """The JSON of `derby look`."""
    board = BoardFinder({track.name: track.picture for track in edition.tracks}).find(picture)
    pieces = []
    if board:
        track = edition.track(board.name)
        for piece, colour in named_pieces(read_horses(picture, board).pieces, track, edition.horses):
            depths, slot = spaces_near(track, piece.foot_xy)
            pieces.append(
                {
                    "colour": colour,
                    "foot": _points(board.to_frame(piece.foot_xy))[0],
                    "space": space_under(depths) if slot is None else None,
                    "place": None if slot is None else slot + 1,
                }
            )
    cards = find_cards(picture, deck_of(edition), board) if edition.cards else []
    return {
        "track": board.name if board else None,
        "board": _points(board.corners_xy) if board else None,
        "pawns": [piece for piece in pieces if piece["colour"] in COLOURS],
        "other_pieces": [piece for piece in pieces if piece["colour"] not in COLOURS],
        "cards": [{"id": card.id, "corners": _points(card.corners_xy)} for card in cards],
    }
