"""The command that referees a video."""

from pathlib import Path

import click

from derby.cli.output import FILE, edition_option, json_option, progress, say, say_json, warn
from derby.cli.report import report
from derby.record.writer import to_record
from engine import HOUSE_RULES, DerbyError, HouseRules, deal_for

_RULES = {name.replace("_", "-"): name for name in HOUSE_RULES}
_RULES_HELP = "\b\nHouse rules:\n" + "\n".join(f"  {flag}\n    {HOUSE_RULES[name]}." for flag, name in _RULES.items())


@click.command(epilog=_RULES_HELP)
@click.argument("video", type=FILE, nargs=-1, required=True)
@edition_option
@click.option("--player", "players", multiple=True, metavar="NAME", help="Once each, the starting player first.")
@click.option(
    "--rule", "rules", multiple=True, type=click.Choice(list(_RULES)), metavar="RULE", help="A house rule, from below."
)
@click.option("--all", "every", is_flag=True, help="Every race in the video, and not just the first.")
@json_option
def scan(
    video: tuple[Path, ...],
    edition: str | None,
    players: tuple[str, ...],
    rules: tuple[str, ...],
    every: bool,
    as_json: bool,
) -> None:
    """Referee a race from a video, and save it.

    Several files are one recording, in the order given.
    It finds out by itself which side of the board is up. Fouls don't change the exit status.
    """
    from derby.capture.video import SourceError
    from derby.editions.library import open_edition
    from derby.live import scan as scanning

    if players:
        deal_for(len(players))
    house_rules = HouseRules(**{_RULES[flag]: True for flag in rules})
    box = open_edition(edition)
    try:
        with progress("Watching") as on_progress:
            setting = (video, box, on_progress, players, house_rules)
            races = scanning.scan_all(*setting) if every else [scanning.scan(*setting)]
    except SourceError as error:
        raise DerbyError(str(error)) from None
    if as_json:
        say_json([to_record(race) for race in races if race.turns] if every else to_record(races[0]))
    for number, race in enumerate(races, 1):
        if as_json:
            for note in race.notes:
                warn(f"Note on race {number}: {note}" if len(races) > 1 else f"Note: {note}")
            continue
        if number > 1:
            say()
        report(race)
        if not race.trouble:
            say(f"Saved as {race.id}" if race.turns else "A race with no turns is not saved.")
    if trouble := next((race.trouble for race in races if race.trouble), None):
        raise DerbyError(trouble)


COMMANDS = (scan,)
