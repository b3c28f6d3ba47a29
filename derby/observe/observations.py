"""What the observer reports: graded evidence, and no pixels. These classes and their fields are a stored format.

Lengths on the board are shares of its size, the root of its area. A horse's base is about 0.045 wide.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, get_args

from engine import Card
from vision.horses.appearance import Appearance, horse_odds

PLAIN = 0.5  # confidence times the odds of its colour, from which a piece is taken for that horse at a glance
LONG_GAP_S = 6.0  # in which a whole turn can be played


@dataclass(frozen=True)
class Advice:
    code: str  # such as no_board, camera_moves, cut_off, no_colour or horse_missing
    text: str  # what is wrong and what to do


@dataclass(frozen=True)
class Sighting:
    """One reading of one piece."""

    serial: int  # the same for as long as the piece stays on its spot
    foot_xy: tuple[float, ...]
    spaces: tuple[int, ...]  # those near its foot, the nearest first. A slot of the ranking table counts as the finish
    depths: tuple[float, ...]  # how far inside each of them its foot is; negative outside
    confidence: float  # 0 to 1: that a piece stands here at all
    colours: tuple[float, ...]  # the odds of its being each horse
    paint: tuple[float, ...] = ()  # blue, green and red from 0 to 1, with the room's light taken out
    width: float = 0.0
    slot: int | None = None  # on the ranking table, 0 for first
    hand: float = 0.0  # share of its surroundings that a hand covers
    names: tuple[float, ...] = ()  # the odds of each colour's name. Without them, `colours` are those

    @property
    def appearance(self) -> Appearance:
        return Appearance(self.names or self.colours, self.paint)

    @property
    def plainly(self) -> list[int]:
        """The horse that it is taken for at a glance, if it stands on the track and is clear enough."""
        return [horse for horse, odds in enumerate(self.colours) if self.spaces and self.confidence * odds >= PLAIN]

    def named(self, horses: Sequence[Appearance | None]) -> "Sighting":
        """Given how the horses look."""
        return replace(self, colours=horse_odds(self.appearance, horses), names=self.appearance.colours)


@dataclass(frozen=True)
class Look:
    """The board at one moment. A piece that was listed before and is in none of the three lists has gone."""

    time: float
    read: tuple[Sighting, ...]  # the pieces that were read just now
    unchanged: tuple[int, ...]  # serials of the others that show
    covered: tuple[int, ...]  # and of those whose spot does not
    hidden: tuple[float, ...]  # for each space, the share of it that can't be seen
    disturbed: tuple[float, ...]  # and the share that anything has passed over since the last look
    busy: bool = False  # hands are at work on the track
    horses: tuple[Appearance | None, ...] = ()  # how each looks, if that has just changed what a piece is taken for


@dataclass(frozen=True)
class Landing:
    """A card that has come to lie face up."""

    time: float
    since: float  # it landed between this second and `time`
    matches: tuple[Card, ...] = ()  # the deck's most alike cards, best first
    leads: tuple[float, ...] = ()  # how far each is behind the best: 0 is level, and 1 beyond doubt
    likeness: float = 0.0  # of its fine detail to the best match's; low for a card that is not of this deck
    named: bool = False  # the best match is clear, and all of the card shows
    middle_xy: tuple[float, ...] = (0.0, 0.0)  # on the table, in card lengths
    glare: str = ""  # where in the picture, if glare wipes out part of it


@dataclass(frozen=True)
class CardGone:
    time: float
    card_id: str


@dataclass(frozen=True)
class Gap:
    """Nothing was seen from `since` until `time`."""

    time: float
    since: float
    restart: bool = False  # another observer has taken over, so serials start again
    cut: bool = False  # the horses jumped, as when a recording was paused: any time may have passed

    @property
    def long(self) -> bool:
        return self.cut or self.time - self.since > LONG_GAP_S


@dataclass(frozen=True)
class Trouble:
    """What is wrong with the picture from now on, if anything."""

    time: float
    advice: tuple[Advice, ...] = ()


@dataclass(frozen=True)
class Watching:
    """From now on this side of the board is watched, with this deck."""

    time: float
    track: str
    finish: int
    ranked: bool  # it has a ranking table
    deck: tuple[Card, ...]


@dataclass(frozen=True)
class Tick:
    """All that was seen up to this second has been reported."""

    time: float


@dataclass(frozen=True)
class Stop:
    """Watching has stopped, for good or for now."""

    time: float
    cut_short: bool = False  # in the middle of play, so nobody is blamed for what is still owed


Observation: TypeAlias = Look | Landing | CardGone | Gap | Trouble | Watching | Tick | Stop
OBSERVATION_TYPES: dict[str, type[Observation]] = {kind.__name__: kind for kind in get_args(Observation)}
