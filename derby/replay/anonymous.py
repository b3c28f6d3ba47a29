"""A race with nothing in it of the players or their room, for a bug report that anyone may read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from derby.referee import events as ev
from derby.referee.names import as_spelt, seat_name
from derby.replay.photos import QUALITY, SIDE
from engine import Bet
from vision.board.finder import BoardFinder
from vision.board.geometry import Board
from vision.reading import Picture


def anonymous_events(events: Sequence[ev.Event], players: Sequence[str]) -> Iterator[ev.Event]:
    """`players` become Player 1, Player 2 and so on. Names that were since changed get the numbers after theirs."""
    known = list(players)

    def seat(name: str) -> str:
        if as_spelt(name, known) is None:
            known.append(name)
        return seat_name(known.index(as_spelt(name, known) or name) + 1)

    def bet_of_a_seat(bet: Bet) -> Bet:
        return replace(bet, player=seat(bet.player))

    imported = any(isinstance(event, ev.Imported) for event in events)
    for event in events:
        if isinstance(event, ev.Step):
            event = replace(event, label="")
        match event:
            case ev.Created():
                yield replace(event, name="", source="", players=tuple(map(seat, event.players)))
            case ev.Seated():
                yield replace(event, players=tuple(map(seat, event.players)))
            case ev.PlayerNamed(player=str(player)) | ev.Imported(player=str(player)):
                yield replace(event, player=seat(player))
            case ev.BetPlaced():
                yield replace(event, bet=bet_of_a_seat(event.bet))
            case ev.BetsShown():
                yield replace(event, bets=tuple(map(bet_of_a_seat, event.bets)))
            case ev.Renamed():
                pass
            case ev.Noted() if imported:  # anybody may have written a record's notes
                pass
            case _:
                yield event


class BoardCutter:
    """Cuts the board out of a race's stills."""

    def __init__(self, track_jpeg: bytes | None) -> None:
        track = _decoded(track_jpeg) if track_jpeg else None
        self._finder = BoardFinder({} if track is None else {"": track})
        self._board: Board | None = None
        self._thorough = True  # until a search fails: a board that is too bare to be found fails in every still

    def cut(self, jpeg: bytes) -> bytes | None:
        """The board alone, seen from above. None if it is not found."""
        still = _decoded(jpeg)
        board = self._finder.find(still, self._board, self._thorough)
        if board is None:
            self._thorough = False
            return None
        self._board, flat = board, board.flatten(still, SIDE / max(board.picture.shape[:2]))
        return cv2.imencode(".jpg", flat, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()


def _decoded(jpeg: bytes) -> Picture:
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
