"""A race as text for the terminal."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from derby.cli.output import say
from derby.journal.folder import ENDING
from derby.journal.summary import Summary
from derby.referee.race import Race, default_name
from derby.replay import words
from engine.ranking import ordinal

if TYPE_CHECKING:
    from derby.referee.again import Rival

_COLOURS = {"foul": "red", "corrected": "yellow", "inferred": "yellow", "unsure": "yellow"}


def listing(race: Summary) -> str:
    """One line of `derby races`."""
    dated = f", {race.began:%Y-%m-%d %H:%M}" if race.began and race.name != default_name(race.began) else ""
    said = [
        words.winners(race).removesuffix("."),
        words.outcome(race),
        "Ended early" if race.ended_early else "",
        words.counts(race.turns, race.fouls, race.repaired, race.unsure).capitalize(),
        "A copy of another race" if race.copy and not race.file else "",
        f"{'A copy of another race, in' if race.copy else 'In'} {race.file}{ENDING}" if race.file else "",
    ]
    return f"{race.id}  {race.name}{dated}  ({'. '.join(filter(None, said))}.)"


def report(race: Race) -> None:
    for line in filter(None, (race.name, words.setting(race))):
        say(line)
    say(f"{'Turn':>4}  {'Card':<32}{'Verdict':<17}Moves")
    for turn in race.turns:
        card, player = str(turn.card or "not known"), f"  ({turn.player})" if turn.player else ""
        colour = _COLOURS.get(turn.verdict)
        say(f"{turn.number:>4}  {card:<32}{words.headline(turn):<17}{words.moves(turn)}{player}", colour)
        for remark in filter(None, (*words.remarks(turn), words.provenance(turn))):
            say(f"{'':8}{remark}", colour)
    say()
    say(f"{words.outcome(race)}. {words.tally(race).capitalize()}.")
    if race.ended_early:
        say(words.early_end(race))
    if placed := [f"{ordinal(place)} {horse}" for horse, place in race.decided_places.items()]:
        say(f"Ranking: {', '.join(placed)}")
    for fate in race.fates:
        say(f"  {fate.bet.player} ({fate.bet}): {fate.sentence}")
    if race.bets or race.settled:
        waiting = "The winner is not revealed yet." if race.over else "The bets are settled when the race is over."
        say(words.winners(race) or waiting)
    for note in race.notes:
        say(f"Note: {note}", "yellow")


def report_accounts(accounts: Mapping[int, Sequence["Rival"]]) -> None:
    say()
    say("A cost is minus the natural logarithm of an account's probability: 2.3 is one in ten.")
    say(f"{'Turn':>4}  {'Cost':>5}  {'Card':<32}Moves")
    for number, rivals in accounts.items():
        for index, rival in enumerate(rivals):
            moves = ", ".join(f"{horse} {steps}" for horse, steps in rival.moves.items()) or "none"
            say(f"{'' if index else number:>4}  {rival.cost:>5.2f}  {rival.card or 'not in the deck'!s:<32}{moves}")
