"""All that is kept of a race in pictures: its stills and its footage."""

import math
from collections.abc import Sequence

from derby.journal.journal import Journal
from derby.observe.observations import Landing, Look, Observation
from derby.observe.observer import Observer
from derby.observe.spaces import board_size
from derby.replay.clips.filming import Filming
from derby.replay.clips.footage import Footage
from derby.replay.clips.resting_pieces import RestingPiece, resting_pieces
from derby.replay.clips.stills import Stills, clutter
from vision.reading import Frame


class Recorder:
    """One for each race. It is given every frame that the observer saw, once the journal has its rulings."""

    def __init__(self, journal: Journal, scanning: bool = False) -> None:
        self._journal = journal
        self._stills = Stills(journal)
        self._showing: tuple[RestingPiece, ...] = ()
        self._spots: set[tuple[float, ...]] = set()
        self._filming = Filming(Footage(journal), scanning) if journal.id else None  # else the race is not kept
        self._look: Look | None = None

    def see(self, frame: Frame, news: Sequence[Observation], observer: Observer) -> None:
        """`frame` is the camera's own, not the steadied one."""
        self._look = look = next((each for each in reversed(news) if isinstance(each, Look)), self._look)
        if look is None or (tracked := self._journal.pieces) is None:
            return
        landed = {each.since: observer.card_pictures.get(each.since) for each in news if isinstance(each, Landing)}
        changed = bool(landed)
        if any(each is look for each in news):
            standing = resting_pieces(tracked, len(tracked.looks))
            was, self._spots = self._spots, {piece.foot_xy for piece in standing}
            self._showing = tuple(piece for piece in standing if piece.until == math.inf)
            changed |= was != self._spots
        race = self._journal.race()
        self._stills.see(frame, clutter(look, observer.motion), self._showing, changed, landed)
        self._stills.save(race)
        if self._filming:
            board, track, from_board = observer.board, observer.track, None
            if board and track:
                from_board = observer.to_camera @ board.homography * (board_size(track), board_size(track), 1)
            self._filming.see(frame, from_board, changed, look.busy)
            if race.turns:
                self._filming.save(tracked)

    def end(self) -> None:
        self._stills.hurry()
        self._stills.save(race := self._journal.race())
        if race.turns and self._filming and (tracked := self._journal.pieces):
            self._filming.save(tracked, now=True)
