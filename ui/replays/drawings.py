"""The parts of a replay as HTML. Their looks are in `assets/replays.css`."""

from statistics import fmean

from engine import HORSES, Horse, Positions
from referee.journal.events import TrackOutlines
from referee.journal.journal import Journal, Moment
from referee.race import Race, Turn
from referee.replay import words
from referee.replay.story import fouls_by_player
from ui.components.drawings import card_html, chip, picture_html, podium_html, ranking_html
from ui.components.text import html


def token(horse: Horse) -> str:
    return f'<span class="dr-token dr-{horse}" role="img" aria-label="{horse}">{horse[0].upper()}</span>'


def panel(title: str, inside: str, footnote: str = "") -> str:
    note = f'<p class="dr-footnote">{html(footnote)}</p>' if footnote else ""
    return f'<div class="dr-panel dr-story"><div class="dr-label">{html(title)}</div>{inside}{note}</div>'


def strip(race: Race, here: int) -> str:
    buttons = "".join(
        f'<button data-turn="{turn.number}" class="dr-is-{turn.verdict}"'
        f' aria-current="{str(turn.number == here).lower()}"'
        f' title="Turn {turn.number}: {words.headline(turn)}">{turn.number}</button>'
        for turn in race.turns
    )
    return f'<div class="dr-strip" style="--turns:{len(race.turns)}">{buttons}</div>'


def ruling(turn: Turn) -> str:
    player = f" · <bdi>{html(turn.player)}</bdi>" if turn.player else ""
    moves = " ".join(chip(horse, f"{turn.before[horse]} → {turn.positions[horse]}") for horse in turn.moves)
    said = "".join(f"<p>{html(remark)}</p>" for remark in words.remarks(turn))
    if provenance := words.provenance(turn):
        said += f'<p class="dr-quiet">{html(provenance)}</p>'
    return (
        f'<div class="dr-ruling dr-is-{turn.verdict}"><header>{card_html(turn.card, small=True)}'
        f"<div><span>Turn {turn.number}{player}</span><strong>{words.headline(turn)}</strong></div></header>"
        f"<p>{moves or 'No horse moved.'}</p>{said}</div>"
    )


def before_and_after(journal: Journal, turn: Turn) -> str:
    figures = (_figure(journal, turn, "before", turn.before), _figure(journal, turn, "after", turn.positions))
    return f'<div class="dr-moments">{"".join(figures)}</div>'


def _figure(journal: Journal, turn: Turn, moment: Moment, positions: Positions) -> str:
    if jpeg := journal.jpeg(turn.key, moment):
        picture: str = picture_html(jpeg, f"The table {moment} turn {turn.number}")
    elif board := journal.board():
        picture = _drawn_table(*board, positions)
    else:
        picture = '<p class="dr-quiet">No picture was kept.</p>'
    return f"<figure>{picture}<figcaption>{moment.title()}</figcaption></figure>"


def _drawn_table(layout: TrackOutlines, jpeg: bytes, positions: Positions) -> str:
    """Stands in for a picture that the camera never took: the race's copy of its track, with the horses on it."""
    width, height = layout.wh
    groups = ""
    for space in sorted(set(positions.values())):
        x, y = (fmean(axis) for axis in zip(*layout.spaces[space], strict=True))
        tokens = "".join(token(horse) for horse in HORSES if positions[horse] == space)
        groups += f'<div style="left:{x / width:.1%};top:{y / height:.1%}">{tokens}</div>'
    return f'<div class="dr-drawn">{picture_html(jpeg, "The track")}{groups}</div>'


def summary(race: Race) -> str:
    rows = "".join(
        f"<tr><th>{html(row.player)}</th><td>{row.turns}</td><td>{row.standing}</td><td>{row.repaired}</td></tr>"
        for row in fouls_by_player(race)
    )
    head = "<thead><tr><th>Player</th><td>Turns</td><td>Fouls</td><td>Repaired</td></tr></thead>"
    result = str(podium_html(race.places) if race.over else ranking_html(race.ranking))
    if race.fates:
        result += f"<p><b>{html(words.winners(race))}</b></p>" + "".join(
            f'<p><bdi>{html(fate.bet.player)}</bdi>: {fate.bet}. <span class="dr-quiet">{fate.sentence}</span></p>'
            for fate in race.fates
        )
    fouls = panel("Fouls by player", f"<table>{head}<tbody>{rows}</tbody></table>")
    return f'<div class="dr-summary">{fouls}{panel(words.outcome(race), result)}</div>'
