"""How turns and races are put into words, alike on the command line, in the view and in exports."""

import re
from collections.abc import Mapping
from datetime import datetime

from derby.journal.summary import Summary
from derby.language import (
    Words,
    _,
    capitalised,
    horse_name,
    listed,
    moment,
    ngettext,
    percent,
    pgettext,
    place_name,
    sentences,
    track_name,
    translated,
)
from derby.referee.race import Race, Turn, count_fouls
from engine import Bet, Horse


def bet(bet: Bet) -> str:
    picks = [
        pgettext("a bet's pick", "{place} {horse}").format(place=place_name(place), horse=horse)
        for place, horse in enumerate(bet.picks, 1)
        if horse
    ]
    return listed(picks, ",") or _("no horse")


def moves(turn: Turn) -> str:
    each = [
        _("{horse} {start} to {end}").format(horse=horse, start=turn.before[horse], end=turn.positions[horse])
        for horse in turn.moves
    ]
    return listed(each, ",") or _("no move")


def headline(turn: Turn) -> str:
    if turn.let_stand:
        return _("Foul, let stand")
    return {
        "legal": _("Legal"),
        "inferred": _("Card not read"),
        "foul": _("Foul"),
        "corrected": _("Foul, repaired"),
        "unsure": _("Unsure"),
        "playing": _("Not finished"),
    }[turn.verdict]


def remarks(turn: Turn) -> list[str]:
    """The sentences behind a verdict."""
    said = [sentences(foul.reason, _("It was repaired.") if foul.corrected else foul.repair) for foul in turn.fouls]
    if turn.question:
        said.append(translated(turn.question.text))
    elif turn.waits_for:
        said.append(_("The verdict depends on the answer to turn {turn}'s question.").format(turn=turn.waits_for))
    elif turn.verdict == "playing":
        said.append(translated(turn.owed.sentence) or _("No card has been laid yet."))
    elif turn.card_inferred:
        said.append(_("The card was worked out from the moves, so a miscount could pass for a fair move."))
    if turn.finished:
        in_order = pgettext("between horses in their order", ", then ").join(map(horse_name, turn.finished))
        said.append(_("{horses} finished.").format(horses=Words(in_order)))
    return said


def provenance(turn: Turn) -> str:
    """How a turn differs from what the camera saw, if it does."""
    seen = turn.seen
    if seen is None:
        return _("Played by taps.") if turn.tapped else _("A player inserted this turn.")
    saw = []
    if seen.card != turn.card:
        saw.append(_("the card as {card}").format(card=str(seen.card)) if seen.card else _("the card as unreadable"))
    for horse, space in seen.positions.items():
        if space != turn.positions[horse]:
            saw.append(pgettext("what the camera saw", "{horse} on {space}").format(horse=horse, space=space))
    if seen.finished != turn.finished and set(seen.finished) == set(turn.finished):
        saw.append(_("the finishing order as {horses}").format(horses=listed(seen.finished, ",")))
    return _("Corrected by a player. The camera saw {things}.").format(things=listed(saw)) if saw else ""


def outcome(race: Race | Summary) -> str:
    if not race.over:
        return _("Unfinished; {horse} came first").format(horse=race.ranking[0]) if race.ranking else _("Unfinished")
    first = [horse for horse, place in race.places.items() if place == 1]
    return capitalised((_("{horses} won") if len(first) == 1 else _("{horses} tied")).format(horses=listed(first)))


def early_end(race: Race) -> str:
    if race.ended_early and race.result:
        return _("The first three places were entered by hand.")
    return _("The race was ended early. Horses that had not finished rank as they stood.") if race.ended_early else ""


def tally(race: Race) -> str:
    """Such as '21 turns, 2 fouls, 1 repaired'."""
    return counts(len(race.turns), *count_fouls(race.turns), sum(turn.unsure for turn in race.turns))


def counts(turns: int, fouls: int, repaired: int, unsure: int) -> str:
    parts = [
        ngettext("{count} turn", "{count} turns", turns).format(count=turns) if turns else _("no turns"),
        ngettext("{count} foul", "{count} fouls", fouls).format(count=fouls) if fouls else _("no fouls"),
        _("{count} repaired").format(count=repaired) if repaired else "",
        _("{count} unsure").format(count=unsure) if unsure else "",
    ]
    return listed(filter(None, parts), ",")


def setting(race: Race | Summary) -> str:
    return listed(
        filter(None, (race.edition, race.track and _("track {name}").format(name=track_name(race.track)))), ","
    )


def winners(race: Race | Summary) -> str:
    if not race.settled:
        return ""
    if not race.winners:
        return _("No bet is left, so nobody wins.")
    sentence = _("{player} wins.") if len(race.winners) == 1 else _("{players} share the win.")
    return sentence.format(player=race.winners[0], players=listed(race.winners))


def when(race: Race | Summary) -> str:
    try:
        return moment(datetime.fromisoformat(race.created_at))
    except ValueError:
        return ""


def file_stem(race: Race) -> str:
    """A name that every system takes. The prefix keeps clear of Windows's reserved names."""
    return "-".join(["derby", *re.findall(r"[^\W_]+", race.name.lower()[:60])])


def prospects(chances: Mapping[Horse, float]) -> str:
    """The best three chances."""
    best = sorted((horse for horse in chances if chances[horse]), key=lambda horse: -chances[horse])[:3]
    each = [f"{horse_name(horse)} {percent(chances[horse])}" for horse in best]
    return _("To win: {chances}.").format(chances=listed(each, ","))
