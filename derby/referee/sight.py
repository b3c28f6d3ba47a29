"""How well the race is seen: running measures of what is read, and the advice and notes that follow from them."""

from collections.abc import Sequence

from derby.language import stored
from derby.observe.observations import Advice, Gap, Landing, Look, Observation, Trouble
from derby.referee.race import Race

BLINDING = ("no_colour", "too_fast", "cards_unread")  # the advice that players must follow for the race to be refereed
MANY_QUESTIONS = 0.25  # share of the turns, from which they have a common cause. A table that is seen well has a tenth
FEWEST_QUESTIONS = 2  # that are worth a note
MOVES_IN_A_TURN = 3
UNREAD_MOVES = 7  # with no card named among them: the third turn has begun
TIME_LAPSE_S = 0.6  # for each horse moved. The briskest players take about 1.5
FEWEST_MOVES = 7  # from which their pace says something
LASTING_S = 3.0  # trouble that passes sooner is worth no note
NEVER_CLEAR = 0.9  # share of the time for which hands are at work


class Sight:
    def __init__(self) -> None:
        self._trouble = Trouble(0.0)
        self._lasted: tuple[Advice, ...] = ()  # trouble that is over, and that no note has told of yet
        self._furthest: dict[int, int] = {}  # by horse: the space on which it was plainly seen
        self._moves = 0  # times that a horse was seen further on than ever
        self._first_move_at = self._last_move_at = 0.0
        self._unread_moves = self._unnamed_cards = 0  # since a card was last named
        self._look: Look | None = None
        self._watched_s = self._busy_s = 0.0
        self._gaps: list[Gap] = []  # that no note has told of yet

    def see(self, seen: Observation) -> None:
        match seen:
            case Trouble():
                self._lasted += self._trouble.advice if seen.time - self._trouble.time >= LASTING_S else ()
                self._trouble = seen
            case Gap() if seen.long:
                self._gaps += [seen] * bool(self._moves and not seen.restart)
                self._moved(MOVES_IN_A_TURN * seen.cut, seen.time)
                self._furthest = {}  # the cards of any moves in it were never on show
            case Landing(named=True):
                self._unread_moves = self._unnamed_cards = 0
            case Landing():
                self._unnamed_cards += 1
            case Look():
                self._count(seen)

    @property
    def time_lapse(self) -> bool:
        """Whatever is read in one is chance, fouls too."""
        return self._moves >= FEWEST_MOVES and self._last_move_at - self._first_move_at < self._moves * TIME_LAPSE_S

    @property
    def advice(self) -> tuple[Advice, ...]:
        """What is wrong with the play as it is seen. The observer has that on the picture."""
        if self.time_lapse:
            return (Advice("too_fast", stored.TOO_FAST),)
        if self._unread_moves >= UNREAD_MOVES:
            return (Advice("cards_unread", stored.OTHER_CARDS if self._unnamed_cards > 1 else stored.NO_CARDS),)
        return ()

    def notes(self, race: Race, time: float, final: bool) -> list[str]:
        """Those that the race should have and lacks. Each kind is said once."""
        lasting = self._trouble.advice if time - self._trouble.time >= LASTING_S else ()
        notes = [each.text for each in (*self._lasted, *lasting, *self.advice)]
        for gap in self._gaps:
            gone = stored.CUT if gap.cut else stored.NOTHING_SEEN
            notes.append(gone.format(seconds=round(gap.since), until=round(gap.time)))
        self._lasted, self._gaps = (), []
        if final and len(race.questions) >= FEWEST_QUESTIONS and not (notes or race.notes):
            many = len(race.questions) >= MANY_QUESTIONS * len(race.turns)
            why = self.cause(race) if many else stored.ANSWER_THEM
            notes.append(stored.MANY_QUESTIONS.format(count=len(race.questions), turns=len(race.turns), why=why))
        said = {getattr(note, "id", note) for note in race.notes}
        under_way = bool(self._moves) and not (race.over and not race.questions)
        return [note for note in dict.fromkeys(notes) if under_way and getattr(note, "id", note) not in said]

    def cause(self, race: Race, picture: Sequence[Advice] = ()) -> str:
        """Why there are no turns, or many questions. `picture` is the readiness check's word on the last frame."""
        known = [*self._trouble.advice, *self.advice[: self.time_lapse], *picture, *self.advice]
        plain = [each.text for each in known if each.code not in ("horse_missing", "no_board")]
        if not self._moves:
            return plain[0] if plain and (self._unnamed_cards or self._trouble.advice) else stored.NOTHING_PLAYED
        if plain:
            return plain[0]
        if self._busy_s > NEVER_CLEAR * self._watched_s:
            return stored.HANDS
        about_cards = [turn.question is not None and turn.question.kind == "card" for turn in race.questions]
        if self._unread_moves >= MOVES_IN_A_TURN or 2 * sum(about_cards) > len(about_cards):
            return stored.OTHER_CARDS if self._unnamed_cards else stored.NO_CARDS
        return stored.HORSES_UNSEEN

    def _count(self, look: Look) -> None:
        if last := self._look:
            self._watched_s += look.time - last.time
            self._busy_s += (look.time - last.time) * last.busy
        self._look = look
        for piece in look.read:
            for horse in piece.plainly:
                if piece.spaces[0] > self._furthest.setdefault(horse, piece.spaces[0]):
                    self._furthest[horse] = piece.spaces[0]
                    self._moved(1, look.time)
                    self._unread_moves += 1

    def _moved(self, horses: int, time: float) -> None:
        if horses:
            self._first_move_at, self._last_move_at = self._first_move_at if self._moves else time, time
            self._moves += horses
