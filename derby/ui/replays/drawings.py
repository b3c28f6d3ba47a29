"""The parts of the Replays page as HTML. They are laid out in `parts.html`, and their looks in `assets/replays.css`."""

from statistics import fmean
from typing import Any

from markupsafe import Markup

from derby.journal.folder import ENDING
from derby.journal.journal import Journal, Moment
from derby.journal.summary import Summary
from derby.language import _, clock, translated
from derby.language.markup import macros
from derby.referee.events import TrackOutlines
from derby.referee.race import Race, Turn
from derby.replay import words
from derby.replay.paints import SYMBOL
from derby.replay.story import fouls_by_player, headline
from derby.ui.components.drawings import card_html, chip, picture_html, podium_html, ranking_html
from engine import HORSES, Positions


def parts() -> Any:
    return macros("ui/replays/parts.html")


def name(race: Summary, number: int) -> str:
    """`number` is its place in its evening."""
    return race.name if race.named else _("Race {number}").format(number=number)


def full_name(race: Summary, number: int) -> str:
    return f"{name(race, number)} ({when})" if (when := words.when(race)) else name(race, number)


def row(race: Summary, number: int) -> Markup:
    """The date is in its evening's heading."""
    facts = _facts(race, clock(race.began) if race.began else "")
    horses = [(horse, SYMBOL[horse]) for horse in race.ranking]
    return parts().row(name(race, number), facts, headline(race), bool(race.winners), horses)


def title(race: Summary, number: int) -> Markup:
    return parts().title(name(race, number), headline(race) if race.winners else "", _facts(race, words.when(race)))


def _facts(race: Summary, when: str) -> list[str]:
    file = _("A copy, in {file}") if race.copy else _("In {file}")
    facts = [
        when,
        words.setting(race),
        words.counts(race.turns, race.fouls, race.repaired, race.unsure),
        _("Ended early") if race.ended_early else "",
        file.format(file=race.file + ENDING) if race.file else _("A copy, which is not scored") * race.copy,
    ]
    return list(filter(None, facts))


def strip(race: Race, here: int) -> Markup:
    return parts().strip([(turn, words.headline(turn)) for turn in race.turns], here)


def ruling(turn: Turn, with_card: bool) -> Markup:
    moves = [chip(horse, f"{turn.before[horse]} → {turn.positions[horse]}") for horse in turn.moves]
    card = card_html(turn.card, small=True) if with_card else ""
    return parts().ruling(turn, card, words.headline(turn), moves, words.remarks(turn), words.provenance(turn))


def stills(journal: Journal, turn: Turn) -> Markup:
    """Before and after, and between them the foul if it was repaired."""
    figures = [(_("Before"), _still(journal, turn, "before", turn.before))]
    if len(turn.fouls) > len(turn.standing) and (jpeg := journal.jpeg(turn.key, "foul")):
        figures.append((_("The foul"), picture_html(jpeg, _("The table before the foul was repaired"))))
    figures.append((_("After"), _still(journal, turn, "after", turn.positions)))
    return parts().stills(figures)


def _still(journal: Journal, turn: Turn, moment: Moment, positions: Positions) -> Markup | None:
    if jpeg := journal.jpeg(turn.key, moment):
        sentence = _("The table before turn {turn}") if moment == "before" else _("The table after turn {turn}")
        return picture_html(jpeg, sentence.format(turn=turn.number))
    board = journal.board()
    return _drawn_table(*board, positions) if board else None


def _drawn_table(layout: TrackOutlines, jpeg: bytes, positions: Positions) -> Markup:
    """Stands in for a picture that the camera never took: the race's copy of its track, with the horses on it."""
    groups = []
    for space in sorted(set(positions.values())):
        x, y = (
            fmean(axis) / size for axis, size in zip(zip(*layout.spaces[space], strict=True), layout.wh, strict=True)
        )
        groups.append((f"left:{x:.1%};top:{y:.1%}", [(h, SYMBOL[h]) for h in HORSES if positions[h] == space]))
    return parts().drawn_table(picture_html(jpeg, _("The track")), groups)


def summary(race: Race) -> Markup:
    result = podium_html(race.places) if race.over else ranking_html(race.ranking)
    fates = [(fate.bet.player, words.bet(fate.bet), translated(fate.sentence)) for fate in race.fates]
    return parts().summary(fouls_by_player(race), words.outcome(race), result, words.winners(race), fates)
