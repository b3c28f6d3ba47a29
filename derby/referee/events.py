"""What a journal holds. The names of these classes and of their fields are the stored format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias, get_args

from derby.referee.race import Call, Question, SeenTurn
from engine import DEFAULT_RULES, Bet, Card, Foul, FoulKind, Horse, HouseRules, Positions

Outline: TypeAlias = tuple[tuple[float, ...], ...]  # corners, each (x, y)


@dataclass(frozen=True)
class FoulRef:
    """One foul of one turn."""

    key: int
    kind: FoulKind
    horse: Horse | None

    @classmethod
    def of(cls, key: int, foul: Foul) -> "FoulRef":
        return cls(key, foul.kind, foul.horse)


@dataclass(frozen=True)
class TrackOutlines:
    """A track's outlines, in pixels of a picture of size `wh`."""

    wh: tuple[int, ...]
    spaces: tuple[Outline, ...]
    stalls: Mapping[Horse, tuple[float, ...]]
    ranking: tuple[Outline, ...]


@dataclass(frozen=True)
class Created:
    name: str
    created_at: str
    edition: str
    deck: tuple[Card, ...] = ()
    players: tuple[str, ...] = ()
    rules: HouseRules = DEFAULT_RULES
    source: str = ""
    colours: tuple[tuple[Horse, ...], ...] = ()  # of each player in turn


@dataclass(frozen=True)
class Began:
    track: str
    finish: int
    start: Positions
    ranking: tuple[Horse, ...] = ()
    layout: TrackOutlines | None = None


@dataclass(frozen=True)
class Saw:
    turn: SeenTurn


@dataclass(frozen=True)
class Withdrew:
    key: int


@dataclass(frozen=True)
class Called:
    key: int
    call: Call


@dataclass(frozen=True)
class Imported:
    """A turn from a record, with what that record says people did to it."""

    turn: SeenTurn
    seen: SeenTurn | None
    edited: bool = False
    placed: tuple[Horse, ...] = ()
    let_stand: bool = False
    player: str | None = None  # if people said who played it
    tapped: bool = False


@dataclass(frozen=True)
class Noted:
    text: str


@dataclass(frozen=True)
class Warned(Noted):
    """A note of the referee's own, on how well it sees."""


@dataclass(frozen=True)
class TakenOver:
    """The rulings so far are another version's, or of the board's other side. Refereeing goes on from them."""

    observed: int  # the number of observations by then


@dataclass(frozen=True)
class Renamed:
    name: str


@dataclass(frozen=True)
class BetsShown:
    """All the bets at once."""

    bets: tuple[Bet, ...]
    revealed: bool | None = None  # unless this says otherwise, they are if there are any
    in_full: bool = True


@dataclass(frozen=True)
class Undid:
    """Takes back the latest step that still holds."""

    skips_ending: bool = False  # before format 3, `EndedEarly` was a step like any other
    rewinds: bool = False  # the rulings since that step go with it


@dataclass(frozen=True)
class LinedUp:
    """The camera saw the horses back in their stalls."""


@dataclass(frozen=True)
class Reopened:
    """Takes back `EndedEarly` and `ResultGiven`."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """Something that a person said, and can undo."""

    label: str = ""  # in English, for whoever reads a bug report


@dataclass(frozen=True)
class Seated(Step):
    players: tuple[str, ...]


@dataclass(frozen=True)
class PlayerNamed(Step):
    player: str
    key: int | None  # None for the next turn, which has no key yet


@dataclass(frozen=True)
class BetPlaced(Step):
    bet: Bet
    number: int  # which of that player's bets, from 0


@dataclass(frozen=True)
class CardsFound(Step):
    """The colours whose card for that place lay by that horse."""

    step: int  # of the short bets
    place: int
    horse: Horse
    colours: tuple[Horse, ...]
    complete: bool


@dataclass(frozen=True)
class Revealed(Step):
    pass


@dataclass(frozen=True)
class ResultGiven(Step):
    """The first horses as far as they are entered. The third ends the race."""

    order: tuple[Horse, ...]


@dataclass(frozen=True, kw_only=True)
class Correction(Step):
    """A step that changes what happened on the table."""

    at: float = 0.0  # the race's clock when it was said
    observed: int | None = None  # the number of observations by then; format 3 and earlier did not say
    misread: tuple[FoulRef, ...] = ()  # fouls that it showed never happened, so they must not count as repaired


@dataclass(frozen=True)
class TurnCorrected(Correction):
    key: int
    card: Card | None = None
    positions: Positions = field(default_factory=dict)
    order: tuple[Horse, ...] = ()
    confirmed: Question | None = None  # the answer to this question was "as you saw it"


@dataclass(frozen=True)
class StartCorrected(Correction):
    positions: Positions


@dataclass(frozen=True)
class LetStand(Correction):
    calls: tuple[FoulRef, ...]


@dataclass(frozen=True)
class Inserted(Correction):
    key: int
    after: int | None
    card: Card
    positions: Positions  # of the horses that moved
    order: tuple[Horse, ...] = ()


@dataclass(frozen=True)
class Tapped(Inserted):
    """A card that was played with no camera. Its moves follow from the rules and the phantom's horse."""


@dataclass(frozen=True)
class PhantomGiven(Correction):
    key: int
    horse: Horse | None  # None if it lapsed


@dataclass(frozen=True)
class Removed(Correction):
    key: int


@dataclass(frozen=True)
class EndedEarly(Correction):
    pass


AnyCorrection: TypeAlias = (
    TurnCorrected | StartCorrected | LetStand | Inserted | Tapped | PhantomGiven | Removed | EndedEarly
)
AnyStep: TypeAlias = AnyCorrection | Seated | PlayerNamed | BetPlaced | CardsFound | Revealed | ResultGiven
Ruling: TypeAlias = Began | Saw | Withdrew | Called | Warned
Event: TypeAlias = (
    Created | Imported | Renamed | BetsShown | Undid | Reopened | LinedUp | Noted | TakenOver | Ruling | AnyStep
)
EVENT_TYPES: dict[str, type[Event]] = {kind.__name__: kind for kind in get_args(Event)}
