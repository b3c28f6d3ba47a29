"""Commands that keep the saved races."""

from dataclasses import asdict
from pathlib import Path

import click

from derby.cli.output import FILE, json_option, progress, save, say, say_json, say_lines, warn
from derby.cli.report import listing, report, report_accounts
from derby.record.writer import to_record
from derby.referee.race import Race
from derby.replay import words

_LISTED = ("id", "turns", "name", "created_at", "over", "ended_early", "players", "winners")


def _show(race: Race, as_json: bool) -> None:
    if as_json:
        say_json(to_record(race))
    else:
        report(race)


@click.command()
@click.argument("record", type=FILE)
@json_option
def judge(record: Path, as_json: bool) -> None:
    """Work out a record's fouls, ranking and winners.

    RECORD is a race's JSON file, as `derby export` writes it. No edition is needed, and nothing is saved.
    """
    from derby.record.reader import judge as judge_record

    race, judged = judge_record(record)
    if as_json:
        say_json(judged)
    else:
        report(race)


@click.command()
@click.argument("race")
@click.option("--explain", is_flag=True, help="Also list each turn's rival accounts, and what each cost.")
@json_option
def again(race: str, explain: bool, as_json: bool) -> None:
    """Referee a race again, from what the camera observed and what people corrected.

    RACE is a saved race's id, or a bug report's zip. Nothing is saved.
    """
    from derby.journal.journal import Journal
    from derby.referee.again import referee_again, rival_accounts
    from derby.replay.bundle import referee_bundle

    if race.lower().endswith(".zip"):
        ruled, steward = referee_bundle(Path(race))
    else:
        journal = Journal.open(race)
        ruled, steward = referee_again(journal.events(), journal.observations())
    accounts = {turn.number: rival_accounts(steward.scribe.rulings.get(turn.key)) for turn in ruled.turns}
    if explain and as_json:
        record = to_record(ruled)
        for turn, rivals in zip(record["turns"], accounts.values(), strict=True):
            turn["accounts"] = [each._asdict() | {"card": each.card and each.card.id} for each in rivals]
        say_json(record)
    else:
        _show(ruled, as_json)
        if explain:
            report_accounts(accounts)


@click.command()
@json_option
def races(as_json: bool) -> None:
    """List the saved races, newest first."""
    from derby.journal.summaries import summaries

    saved, unreadable = summaries()
    if as_json:
        say_json([{key: getattr(race, key) for key in _LISTED} for race in saved])
    elif saved:
        say_lines(map(listing, saved))
    else:
        say("No race is saved yet. `derby demo` plays one.")
    _say_left_out(unreadable)


@click.command()
@json_option
def standings(as_json: bool) -> None:
    """Print the season table.

    It gives each player's races, wins, right guesses and fouls, over this season's races that are over.
    """
    from derby.journal.summaries import summaries
    from derby.people.score import place_of
    from derby.people.seasons import season

    saved, unreadable = summaries()
    rows = season(saved)
    if as_json:
        say_json([{"place": place_of(row, rows), **asdict(row), "win_rate": row.win_rate} for row in rows])
    elif rows:
        columns = "{:>5}  {:>5}  {:>4}  {:>8}  {:>13}  {:>5}  {}"  # names last: no one knows how wide they print
        say(columns.format("Place", "Races", "Wins", "Win rate", "Right guesses", "Fouls", "Player"))
        for row in rows:
            rate, rest = "-" if row.win_rate is None else f"{row.win_rate:.0%}", (row.right_guesses, row.fouls)
            say(columns.format(place_of(row, rows), row.races, row.wins, rate, *rest, row.player))
    else:
        say("No race with named players is over yet. Name a saved race's players under Replays, or scan with --player.")
    _say_left_out(unreadable)


def _say_left_out(unreadable: dict[str, str]) -> None:
    for cause in unreadable.values():
        warn(f"Left out: {cause}")


@click.command()
@click.argument("race_id", metavar="ID")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write a .json, .csv, .html or .zip file instead.")
@json_option
def export(race_id: str, output: Path | None, as_json: bool) -> None:
    """Print a saved race, or write it to a file.

    \b
    `derby races` lists the IDs. The file's ending says what it holds:
      .json  the record, for `derby judge` and `derby import`
      .csv   a row for each turn, for a spreadsheet
      .html  a replay with pictures and charts, in one file to send to the table
      .zip   a bug report, as from `derby bundle`
    """
    from derby.journal.journal import Journal

    if output is None:
        _show(Journal.open(race_id).race(), as_json)
        return
    from derby.replay.exports import EXPORTS

    kind = EXPORTS.get(output.suffix.lower().removeprefix("."))
    if as_json:
        raise click.UsageError("Give either --json or --output.")
    if kind is None:
        raise click.UsageError(f"The file's name must end in one of .{', .'.join(EXPORTS)}.")
    journal = Journal.open(race_id)
    with progress("Exporting") as on_progress:
        data = kind.make(journal, lambda done: on_progress(done, 1))
    save(output, data)


@click.command("import")
@click.argument("record", type=FILE)
@json_option
def import_(record: Path, as_json: bool) -> None:
    """Add a race's JSON record to the saved races."""
    from derby.record.reader import import_record

    race = import_record(record).race()
    if as_json:
        say_json({"id": race.id, "turns": len(race.turns)})
    else:
        say(f"Saved as {race.id} ({words.tally(race)})")


@click.command()
@click.argument("race_id", metavar="ID")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Default: derby-bug-ID.zip.")
def bundle(race_id: str, output: Path | None) -> None:
    """Save a race as a small zip for a bug report.

    It holds the record, the journal, the versions in use, and pictures of the board and the cards alone. Seats stand
    in for the players' names. Nothing is sent anywhere.
    """
    from derby.journal.journal import Journal
    from derby.replay.bundle import bundle_bytes, public_id

    data = bundle_bytes(Journal.open(race_id))
    save(output or Path(f"derby-bug-{public_id(race_id)}.zip"), data)


COMMANDS = (again, judge, races, standings, export, import_, bundle)
