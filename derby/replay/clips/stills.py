"""Keeps each turn's pictures: the table before and after it, a foul that was then repaired, and its card.

A turn is often ruled on only when the next card has landed. So the clearest recent frames are held, and each turn
takes the one that shows its horses, with its own card on top and the fewest hands.
"""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from derby.journal.journal import Journal
from derby.observe.observations import Look
from derby.referee.race import Race, Turn
from derby.replay.clips.resting_pieces import RestingPiece
from engine import HORSES, Positions
from vision.motion import Motion
from vision.reading import Frame, Picture

PICTURE_SIDE_PX = 960  # enough to see each horse, at about 60 kB
PICTURE_QUALITY = 80
CARDS_KEPT = 6  # the latest, any of which may yet turn out to be a turn's
CHOICES_KEPT = 10  # about three turns' worth
TURNS_REVISITED = 3  # the latest; no frame of an earlier one is still held
CALM_S = 1.0  # a spot that has been still for this long has no hand pausing on it
UNBEATEN_S = 0.4  # a frame that no clearer one follows for this long is worth holding
CLEAR = 0.0005  # clutter that is only noise
BUSY = 0.5  # clutter that hands at work on the track add


def clutter(look: Look, motion: Motion | None) -> float:
    """How much of the picture hands spoil: 0 for none."""
    stirred = 0.0 if motion is None else 1 - float(np.minimum(motion.still_for[::6, ::6], CALM_S).mean()) / CALM_S
    return stirred + sum(look.hidden) / len(look.hidden) + BUSY * look.busy


def _shrunk(frame: Frame) -> Picture:
    scale = PICTURE_SIDE_PX / max(frame.wh)
    return (
        frame.image if scale >= 1 else frame.resized((math.ceil(frame.wh[0] * scale), math.ceil(frame.wh[1] * scale)))
    )


def _jpeg(frame: Frame) -> bytes:
    return cv2.imencode(".jpg", _shrunk(frame), [cv2.IMWRITE_JPEG_QUALITY, PICTURE_QUALITY])[1].tobytes()


@dataclass(eq=False)
class _Choice:
    frame: Frame
    clutter: float
    showing: tuple[RestingPiece, ...]
    _wrong: dict[tuple[int, ...], int] = field(default_factory=dict)  # by positions: how much it contradicts them

    @cached_property
    def jpeg(self) -> bytes:
        return _jpeg(self.frame)

    def rank(self, positions: Positions, start: float, end: float) -> tuple[int, bool, float]:
        """As a picture of the horses standing so, at a time between those two. The least is the best."""
        spaces = tuple(positions[horse] for horse in HORSES)
        if spaces not in self._wrong:
            self._wrong[spaces] = sum(
                any(piece.is_elsewhere(horse, space) for piece in self.showing)
                + (not any(piece.may_be(horse, space) for piece in self.showing))
                for horse, space in zip(HORSES, spaces, strict=True)
            )
        return self._wrong[spaces], not start < self.frame.time <= end, max(self.clutter, CLEAR)


class Stills:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._cards: dict[float, Picture | None] = {}  # by when they landed
        self._choices: deque[_Choice] = deque(maxlen=CHOICES_KEPT)
        self._clearest: _Choice | None = None  # since the table last changed
        self._pictured = {turn.key: turn for turn in journal.race().turns}  # as each was when its picture was taken
        self._laid_at = {key: turn.played_at for key, turn in self._pictured.items()}
        self._chosen: dict[int, _Choice] = {}
        self._saved_for: Race | None = None  # None also once there is a new frame to choose from

    def see(
        self,
        frame: Frame,
        clutter: float,
        showing: tuple[RestingPiece, ...],
        changed: bool,
        landed: Mapping[float, Picture | None],
    ) -> None:
        self._cards = dict([*self._cards.items(), *landed.items()][-CARDS_KEPT:])
        last = self._clearest
        if last and (changed or last.clutter <= CLEAR or frame.time - last.frame.time >= UNBEATEN_S):
            self.hurry()
        if changed or last is None or (last.clutter > CLEAR and clutter < last.clutter):
            self._clearest = _Choice(frame, clutter, showing)

    def hurry(self) -> None:
        """Waits no longer for a clearer frame."""
        choice = self._clearest
        if choice is None or choice in self._choices:
            return
        if max(choice.frame.wh) >= 2 * PICTURE_SIDE_PX:  # ten such frames would take 100 MB
            choice.frame = Frame(choice.frame.time, _shrunk(choice.frame))
        if self._choices and (earlier := self._choices[-1]).clutter >= BUSY and earlier.showing == choice.showing:
            self._choices.pop()
        self._choices.append(choice)
        self._saved_for = None

    def save(self, race: Race) -> None:
        """Gives each of the latest turns its best pictures so far."""
        if race is self._saved_for:
            return
        self._saved_for, turns = race, [turn for turn in race.turns if turn.seen]
        recent = range(max(0, len(turns) - TURNS_REVISITED), len(turns))
        self._chosen = {turns[n].key: self._chosen[turns[n].key] for n in recent if turns[n].key in self._chosen}
        for n in recent if self._clearest else ():
            turn, following = turns[n], turns[n + 1] if n + 1 < len(turns) else None
            if self._laid_at.get(turn.key) != turn.played_at:
                self._save_start(turn, turns[n - 1] if n else None)
            if turn.moves and (following or turn.complete or turn.standing or turn.question):
                self._save_end(turn, following)

    def _save_start(self, turn: Turn, earlier: Turn | None) -> None:
        self._laid_at[turn.key] = turn.played_at
        if (card := self._cards.get(turn.played_at)) is not None:
            self._journal.picture(turn.key, "card", _jpeg(Frame(turn.played_at, card)))
        if jpeg := earlier and self._journal.jpeg(earlier.key, "after"):
            self._journal.picture(turn.key, "before", jpeg)
        elif self._choices:
            choice = min(self._choices, key=lambda choice: choice.rank(turn.before, -math.inf, turn.played_at))
            self._journal.picture(turn.key, "before", choice.jpeg)

    def _save_end(self, turn: Turn, following: Turn | None) -> None:
        assert turn.seen and self._clearest
        # The camera's own word, so that a correction doesn't have an old turn pictured with today's table.
        positions, was, chosen = turn.seen.positions, self._pictured.get(turn.key), self._chosen.get(turn.key)
        moved = was is None or was.seen is None or was.seen.positions != positions
        if not moved and chosen is None:
            return
        next_card = min((since for since in self._cards if since > turn.played_at), default=math.inf)
        end = following.played_at if following and following.played_at > turn.played_at else next_card
        wanted_now = moved and (turn.standing or turn.question)  # a banner is about to show it
        choices = [*filter(None, [chosen]), *self._choices, *([self._clearest] if wanted_now else [])]
        best = min(choices, key=lambda choice: choice.rank(positions, turn.played_at, end), default=self._clearest)
        if was and moved and was.standing and (jpeg := self._journal.jpeg(turn.key, "after")):
            self._journal.picture(turn.key, "foul", jpeg)
        self._pictured[turn.key], self._chosen[turn.key] = turn, best
        if best is not chosen:
            self._journal.picture(turn.key, "after", best.jpeg)
            if following:
                self._journal.picture(following.key, "before", best.jpeg)
