"""The table test: a few turns that show whether this box, camera and light can be refereed."""

from dataclasses import dataclass

from derby.language import N_, listing, stored
from derby.observe.view import TableView
from derby.referee.race import Race, Turn
from engine import HORSES, Horse

CARDS = 3


@dataclass(frozen=True)
class Fault:
    what: str
    remedy: str
    card: Turn | None = None  # whose card can be taught on the spot


@dataclass(frozen=True)
class TableTest:
    race: Race
    view: TableView

    @property
    def cards_read(self) -> int:
        return sum(turn.card is not None and not _unread(turn) for turn in self.race.turns)

    @property
    def moved(self) -> list[Horse]:
        return [horse for horse, seen in self.view.horses.items() if seen.space or seen.place is not None]

    @property
    def fouls(self) -> list[Turn]:
        return [turn for turn in self.race.turns if turn.fouls]

    @property
    def fault(self) -> Fault | None:
        """The first thing to put right, if the players have done all that was asked. None is a pass."""
        picture = next((each.text for each in self.view.advice if each.code != "horse_missing"), "")
        if self.view.track is None:
            return Fault(N_("The board was not found."), picture or N_("Check the edition."))
        if unseen := [horse for horse in HORSES if horse not in self.view.horses]:
            teach = N_("Tap its piece on the picture, and say which horse it is.")
            return Fault(N_("Not seen: {horses}.").format(horses=listing(unseen)), teach)
        if unread := next(filter(_unread, self.race.turns), None):
            what = N_("The card of turn {turn} was not read.").format(turn=unread.number)
            return Fault(what, picture or stored.OTHER_CARDS, unread)
        if self.cards_read < CARDS:
            what = N_("Cards read: {count} of {most}.").format(count=self.cards_read, most=CARDS)
            return Fault(what, picture or N_("Lay the next card face up beside the board, inside the picture."))
        if still := [horse for horse in HORSES if horse not in self.moved]:
            what = N_("Not seen to move: {horses}.").format(horses=listing(still))
            return Fault(what, picture or N_("Move each of them a few spaces."))
        if len(self.fouls) > 1 and self.fouls[1].number <= CARDS:
            check = N_("If you made only one, see under Editions that the cards' numbers and the spaces are right.")
            return Fault(N_("More than one foul was called."), picture or check)
        if not self.fouls:
            again = N_("Lay a card, and give the phantom's steps to a horse that is on it.")
            return Fault(N_("No foul was called."), picture or again)
        return None


def _unread(turn: Turn) -> bool:
    return turn.card_inferred or (turn.question is not None and turn.question.kind == "card")
