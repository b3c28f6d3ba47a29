"""Commands about editions: looking at a table, printing ours, and passing them on."""

from pathlib import Path

import click

from derby.cli.output import FILE, edition_option, json_option, save, say, say_json
from derby.cli.teach import teach
from derby.language import LANGUAGES, speaking


@click.command()
@click.argument("picture", type=FILE)
@edition_option
@json_option
def look(picture: Path, edition: str | None, as_json: bool) -> None:
    """Say what is on the table in one picture.

    It lists the board, every horse on it and the face-up cards. PICTURE may be JPEG, PNG, HEIC, AVIF or TIFF.
    """
    from derby.editions.library import open_edition
    from derby.editions.pictures import read_picture
    from derby.observe.still import look as look_at

    image, box = read_picture(picture), open_edition(edition)
    seen = look_at(image, box)
    if as_json:
        say_json(seen)
        return
    say(f"Board: track {seen['track']} of {box.name}" if seen["board"] else f"No board of {box.name} is in sight.")
    for pawn in seen["pawns"]:
        where = "off the track" if pawn["space"] is None else f"on {pawn['space']}"
        say(f"Horse: {pawn['colour']} " + (f"in place {pawn['place']} of the ranking" if pawn["place"] else where))
    for card in seen["cards"]:
        say(f"Card: {card['id']} ({box.card(card['id'])})" if card["id"] else "Card: not one of this edition's")
    if not seen["cards"]:
        say("No card is face up.")


@click.command()
@click.argument("file", metavar="FILE.pdf", type=FILE)
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True)
@click.option(
    "--language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="en",
    show_default=True,
    help="Of the rules and the instructions.",
)
def kit(file: Path, paper: str, language: str) -> None:
    """Write our own edition as a PDF, to print and play.

    Print it at 100%, not "fit to page".
    """
    from derby.kit import write_kit

    with speaking(language):
        write_kit(file, paper)
    say(f"Wrote {file}")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def editions(context: click.Context, as_json: bool) -> None:
    """List, export or import editions."""
    if context.invoked_subcommand is None:
        context.invoke(list_)
    elif as_json and context.invoked_subcommand != "list":
        raise click.UsageError("--json goes with `derby editions list` only.")


@editions.command("list")
@json_option
@click.pass_context
def list_(context: click.Context, as_json: bool) -> None:
    """List the editions on this computer."""
    from derby.editions.library import list_editions

    found = list_editions()
    if as_json or (context.parent and context.parent.params["as_json"]):
        say_json(
            [{"name": e.name, "folder": str(e.folder), "built_in": e.built_in, "problem": e.problem} for e in found]
        )
        return
    for edition in found:
        say(f"{edition.name}  ({edition.problem or ('built in' if edition.built_in else edition.folder)})")


@editions.command()
@click.argument("edition", metavar="NAME|DIR")
@click.argument("file", metavar="FILE.zip", type=FILE)
def export(edition: str, file: Path) -> None:
    """Write an edition as one zip, for another owner of the same box."""
    from derby.editions.archive import export_zip
    from derby.editions.library import open_edition

    save(file, export_zip(open_edition(edition)))


@editions.command("import")
@click.argument("file", metavar="FILE.zip", type=FILE)
def import_(file: Path) -> None:
    """Check a zipped edition and add it. Nothing is replaced."""
    from derby.editions.archive import import_zip

    say(f"Added the edition {import_zip(file).name}")


COMMANDS = (look, teach, kit, editions)
