"""What the referee has to say about a race at this moment, in words."""

import math
from dataclasses import dataclass
from typing import Literal

from derby.language import Words, _, listed, move, ngettext, pgettext, sentences, stored, track_name, translated
from derby.live.loop import Snapshot
from derby.live.sources import TAPS
from derby.observe.view import TableView
from derby.referee.race import Race, Turn
from derby.referee.sight import BLINDING
from engine import Foul, deal_for, fouls_so_far
from engine.messages import Message


@dataclass(frozen=True)
class Banner:
    """A foul that the players have neither repaired nor accepted."""

    turn: Turn
    fouls: tuple[Foul, ...]
    id: str  # the same all through a repair, so that it is sounded once

    @property
    def reason(self) -> str:
        return sentences(*(foul.reason for foul in self.fouls))

    @property
    def repair(self) -> str:
        if not self.turn.open:
            return _("It stands, and play goes on from the table as it is.")
        return sentences(*(foul.repair for foul in self.fouls))


@dataclass(frozen=True)
class Notice:
    tone: Literal["plain", "good", "trouble"]
    title: str
    text: str = ""
    pressing: bool = False  # shown even beside a question


def banner(race: Race, turn: Turn) -> Banner:
    return Banner(turn, turn.standing, f"{race.id}/{turn.key}/{len(turn.seen.corrected) if turn.seen else 0}")


def current_call(race: Race, time: float = math.inf) -> Banner | None:
    """At that second of the race. After those in the queue comes the foul in the last turn, or a shortfall in the turn
    before, which only the last card brought to light."""
    if race.ended_early or race.lined_up:
        return None
    if queued := race.queued_foul(time):
        return banner(race, queued)
    for turn in reversed(race.turns[-2:]):
        if not turn.standing or turn.let_stand or turn.card is None:
            continue
        played_on = turn is not race.turns[-1]
        if played_on and fouls_so_far(turn.card, turn.before, turn.positions, race.finish, race.rules):
            continue  # it was called in time, and the players chose to play on
        return banner(race, turn)
    return None


def moves_in_words(turn: Turn) -> str:
    moves = [
        move(horse, steps) if steps > 0 else Words(_("{horse} back {steps}").format(horse=horse, steps=-steps))
        for horse, steps in turn.moves.items()
    ]
    return pgettext("a turn's moves", "{moves}.").format(moves=listed(moves)) if moves else _("No horse moved.")


def readiness(view: TableView) -> Notice:
    """Whether a race could start with this picture."""
    if view.advice:
        return Notice("trouble", _("Not quite ready"), _advice(view))
    if view.track is None:
        return Notice("plain", _("Looking at the table…"))
    return Notice("good", _("Ready"), _("Track: {name}").format(name=track_name(view.track.name)))


def notice(now: Snapshot, race: Race) -> Notice:
    """What to say while there is no foul to call."""
    if now.status.state == "ended":
        text = _("Not every horse is home.") if race.begun else _unseen(race)
        cut = _notes_like(race, stored.ENDS_IN_A_TURN)
        return Notice("trouble", translated(now.status.text), translated(cut[0]) if cut else text, True)
    if now.status.state != "live":
        tone: Literal["plain", "trouble"] = "plain" if now.status.state == "opening" else "trouble"
        return Notice(tone, _("Waiting for the picture"), _("The race is kept, and carries on by itself."), True)
    if blind := [each for each in now.view.advice if each.code in BLINDING]:
        return Notice("trouble", _("The referee can't follow the race"), translated(blind[0].text), True)
    if not race.begun:
        return Notice("plain", _("Looking for the board and the horses"), _advice(now.view))
    to_play = _("{player} to play.").format(player=race.whose_turn) if race.whose_turn else ""
    if not race.turns:
        if race.over:
            return Notice("plain", _("Stand the horses in their stalls"), _("Then shuffle and deal."))
        if false_start := _notes_like(race, stored.FALSE_START):
            return Notice("trouble", _("Under starter's orders"), sentences(false_start[-1], to_play))
        title = _("Picking the race up from here") if any(race.start.values()) else _("Under starter's orders")
        how = _("Lay a card face up beside the board, then move the horses.")
        how = _("Play as usual, and tap each card in.") if now.source == TAPS else how
        return Notice("plain", title, sentences(to_play, how))
    if race.cards_ran_out:
        deal = translated(deal_for(len(race.players), len(race.deck)).sentence) if race.players else ""
        return Notice("trouble", _("The cards have run out"), sentences(_("Shuffle them all."), deal, to_play), True)
    turn = race.turns[-1]
    if turn.let_stand:
        return Notice("plain", _("The foul stands"), sentences(_("Play goes on from the table as it is."), to_play))
    if turn.owed and now.dawdling:
        return Notice("plain", translated(turn.owed.sentence), _("No hurry."), True)
    if turn.unsure or not turn.complete:
        moving = _("{player} is moving").format(player=turn.player) if turn.player else _("Moving")
        return Notice("plain", moving, _last_word(race))
    home = ngettext("{horses} is home!", "{horses} are home!", len(turn.finished)).format(horses=listed(turn.finished))
    moves = sentences(moves_in_words(turn), home if turn.finished else "")
    if turn.tapped:
        return Notice("plain", to_play or _("Next card"), moves)
    if turn.verdict == "inferred":
        return Notice("plain", sentences(_("The card was not read."), to_play), moves)
    return Notice("good", sentences(_("Put right.") if turn.fouls else _("Fair move."), to_play), moves)


def headline(race: Race) -> Notice:
    """What to say once the race is over. Nothing hints at the bets until the winner is revealed."""
    first = [horse for horse, place in race.places.items() if place == 1]
    horses, alone = listed(first), len(first) == 1
    if not race.settled:
        title = _("{horses} wins the race!") if alone else _("{horses} share first place!")
        next_step = _("Turn the bets over.") if race.awaits_bets else ""
        return Notice("good", title.format(horses=horses), next_step)
    result = (_("{horses} wins the race.") if alone else _("{horses} share first place.")).format(horses=horses)
    if not race.winners:
        return Notice("plain", _("Nobody wins"), sentences(result, _("No bet is left.")))
    title = _("{player} wins!") if len(race.winners) == 1 else _("{players} share the win!")
    return Notice("good", title.format(player=race.winners[0], players=listed(race.winners)), result)


def _notes_like(race: Race, message: Message) -> list[str]:
    return [note for note in race.notes if getattr(note, "id", "") == message.id]


def _advice(view: TableView) -> str:
    return sentences(*(translated(advice.text) for advice in view.advice))


def _unseen(race: Race) -> str:
    return _("The board of {name} and its horses were never seen. Is it the right edition?").format(name=race.edition)


def _last_word(race: Race) -> str:
    if len(race.turns) < 2:
        return _("They're off!")
    turn = race.turns[-2]
    if turn.tapped:
        return ""
    said = {
        "foul": _("Turn {turn} stands as a foul."),
        "corrected": _("Turn {turn} was put right."),
        "inferred": _("The card of turn {turn} was not read."),
        "unsure": _("Turn {turn} is in question."),
    }
    return said.get(turn.verdict, _("Turn {turn} was fair.")).format(turn=turn.number)
