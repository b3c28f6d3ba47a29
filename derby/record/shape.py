"""The shape of a race record, as people's editors and other referees spell it."""

from contextlib import suppress
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, create_model, field_validator, model_validator

import engine
from derby.journal.migration import recognised
from derby.record.writer import FORMAT
from derby.referee import race
from derby.storage.checking import ShapeError, checked, refusal
from derby.storage.lenient import BLANK_IS_NONE, TIDY_KEYS, Colour, Lenient, Number, Text, Truth, Whole, between, one_of
from engine import HOUSE_RULES, FoulKind, RuleError, at_the_start
from engine.messages import N_, SENTENCE

MAX_TURNS = 1000  # a race has about 25
MAX_FINISH = 1000
MAX_FOULS = 50  # in a turn, repaired ones included
MAX_LIST = 1000  # players, bets, notes, calls or cards in the deck

T = TypeVar("T")


def _limited(value: Any, limit: int) -> Any:
    if isinstance(value, list) and len(value) > limit:
        raise refusal(N_("{place} has more than the limit of {max_length} entries"), max_length=limit)
    return value


def _at_most(limit: int) -> BeforeValidator:
    """Unlike pydantic's own limit, this is checked before the entries are."""
    return BeforeValidator(lambda value: _limited(value, limit))


Maybe = Annotated[T | None, BLANK_IS_NONE]
Many = Annotated[tuple[T, ...], _at_most(MAX_LIST)]
Kind = Annotated[FoulKind, one_of(FoulKind)]
Spaces = Annotated[dict[Colour, Whole], TIDY_KEYS]
Rules = create_model("Rules", __base__=Lenient, **dict.fromkeys(HOUSE_RULES, (Truth, False)))  # type: ignore[call-overload]


class Move(Lenient):
    horse: Colour
    steps: Whole


class Card(Lenient):
    id: Maybe[Text] = None
    left: Move
    phantom: Whole
    right: Move

    @property
    def value(self) -> engine.Card:
        return engine.Card(self.id, engine.Move(**dict(self.left)), self.phantom, engine.Move(**dict(self.right)))

    @model_validator(mode="after")
    def _of_the_game(self) -> Self:
        try:
            _ = self.value
        except RuleError as error:
            raise ValueError(error) from None
        return self


class Bet(Lenient):
    player: Text
    first: Maybe[Colour] = None
    second: Maybe[Colour] = None
    third: Maybe[Colour] = None

    @property
    def value(self) -> engine.Bet:
        return engine.Bet(**dict(self))


class Call(Lenient):
    at: Number
    card: Maybe[Text] = None
    kind: Kind
    horse: Maybe[Colour] = None

    @property
    def value(self) -> race.Call:
        return race.Call(**dict(self))


class Question(Lenient):
    kind: Annotated[Literal["card", "position", "order"], one_of(("card", "position", "order"))]
    text: Text
    horse: Maybe[Colour] = None
    cards: Many[Card] = ()
    spaces: Many[Whole] = ()
    orders: Many[Many[Colour]] = ()

    @property
    def value(self) -> race.Question:
        cards = tuple(card.value for card in self.cards)
        return race.Question(self.kind, recognised(self.text), self.horse, cards, self.spaces, self.orders)


class Target(Lenient):
    horse: Colour
    space: Whole


class Foul(Lenient):
    kind: Kind
    horse: Maybe[Colour] = None
    reason: Text = ""
    repair: Text = ""
    corrected: Truth = False
    targets: Many[Target] = ()
    choices: Many[Target] = ()

    @property
    def value(self) -> engine.Foul:
        targets, choices = (tuple(engine.Target(**dict(t)) for t in each) for each in (self.targets, self.choices))
        reason = recognised(self.reason) or SENTENCE.format(words=self.kind.label)
        return engine.Foul(self.kind, self.horse, reason, self.repair, self.corrected, targets, choices)


class TurnEnd(Lenient):
    """The table as one turn left it."""

    positions: Spaces
    card: Maybe[Card] = None
    finished: Many[Colour] = ()


class Turn(TurnEnd):
    fouls: tuple[Foul, ...] = ()
    player: Any = None  # worked out again, unless it is given
    player_given: Truth = False
    let_stand: Truth = False
    card_inferred: Truth = False
    unsure: Truth = False
    question: Maybe[Question] = None
    waits_for: Maybe[Whole] = None
    open: Truth = False
    edited: Truth = False
    inserted: Truth = False
    tapped: Truth = False
    placed: Many[Colour] = ()
    seen: Maybe[TurnEnd] = None
    played_at: Number = 0.0
    decided_at: Number = 0.0

    @field_validator("fouls", mode="plain")
    @classmethod
    def _repaired(cls, given: Any) -> tuple[Foul, ...]:
        """A repaired foul leaves no trace in the positions, so it is kept. All else here is worked out again."""
        known = []
        for foul in _limited(given, MAX_FOULS) if isinstance(given, list) else []:
            with suppress(ShapeError):  # such as another referee's own kind of foul
                known.append(checked(Foul, foul))
        return tuple(foul for foul in known if foul.corrected)


class Version(Lenient):
    """Read first, since a later format may have any shape."""

    format: Whole = FORMAT


class Record(Lenient):
    finish: Annotated[Whole, between(1, MAX_FINISH)]
    turns: Annotated[tuple[Turn, ...], _at_most(MAX_TURNS)]
    name: Text = ""
    created_at: Text = ""
    source: Text = ""
    edition: Text = ""
    track: Text = ""
    players: Many[Text] = ()
    colours: Many[Many[Colour]] = ()
    house_rules: Rules = Field(default_factory=Rules)  # type: ignore[valid-type]
    start: Spaces = Field(default_factory=at_the_start)
    start_ranking: Many[Colour] = ()
    ended_early: Truth = False
    bets: Many[Bet] = ()
    result: Many[Colour] = ()
    bets_in_full: Truth = True
    revealed: Maybe[Truth] = None
    notes: Many[Text] = ()
    deck: Many[Card] = ()
    calls: Many[Call] = ()
