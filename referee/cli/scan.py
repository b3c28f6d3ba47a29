"""The command that referees a video."""

from pathlib import Path

import click

from engine import HOUSE_RULES, DerbyError, HouseRules, deal_for
from referee.cli.output import FILE, edition_option, json_option, progress, say, say_json, warn
from referee.cli.report import report
from referee.record.writer import to_record

_RULES = {name.replace("_", "-"): name for name in HOUSE_RULES}
_RULES_HELP = "\b\nHouse rules:\n" + "\n".join(f"  {flag}\n    {HOUSE_RULES[name]}." for flag, name in _RULES.items())


@click.command(epilog=_RULES_HELP)
@click.argument("video", type=FILE)
@edition_option
@click.option("--player", "players", multiple=True, metavar="NAME", help="Once each, the starting player first.")
@click.option(
    "--rule", "rules", multiple=True, type=click.Choice(list(_RULES)), metavar="RULE", help="A house rule, from below."
)
@json_option
def scan(video: Path, edition: str | None, players: tuple[str, ...], rules: tuple[str, ...], as_json: bool) -> None:
    """Referee a race from a video, and save it.

    It finds out by itself which side of the board is up. Fouls don't change the exit status.
    """
    from editions.library import open_edition
    from referee.scan import scan as scan_video
    from vision.capture.video import SourceError

    if players:
        deal_for(len(players))
    house_rules = HouseRules(**{_RULES[flag]: True for flag in rules})
    box = open_edition(edition)
    try:
        with progress("Watching") as on_progress:
            race = scan_video(video, box, on_progress, players, house_rules)
    except SourceError as error:
        raise DerbyError(str(error)) from None
    if as_json:
        say_json(to_record(race))
    else:
        report(race)
    if race.trouble:
        raise DerbyError(race.trouble)
    if as_json:
        for note in race.notes:
            warn(f"Note: {note}")
    else:
        say(f"Saved as {race.id}")


COMMANDS = (scan,)
