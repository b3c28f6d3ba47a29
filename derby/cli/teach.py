"""The teach command: an edition from photos, with no clicks."""

from pathlib import Path
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import click

from derby.cli.output import FILE, json_option, progress, say, say_json
from engine import DerbyError

if TYPE_CHECKING:
    from derby.teach.deck.proposal import DeckReading
    from derby.teach.track.proposal.board import BoardProposal
    from vision.reading import Picture

Boards = dict[str, tuple[str, "BoardProposal"]]  # by track name: what its photo is called, and the proposal


@click.command()
@click.argument("photos", metavar="PHOTO...", type=FILE, nargs=-1, required=True)
@click.option(
    "--board", "board_photos", metavar="PHOTO", type=FILE, multiple=True, help="The empty board; once for each side."
)
@click.option("--save", "name", metavar="NAME", help="Keep what is proposed as an edition of this name.")
@click.option("--replace", is_flag=True, help="Let --save replace an edition of that name.")
@json_option
def teach(
    photos: tuple[Path, ...], board_photos: tuple[Path, ...], name: str | None, replace: bool, as_json: bool
) -> None:
    """Read the race cards spread out in some photos, and the track on each side of the board.

    Photos may be JPEG, PNG, HEIC, AVIF, TIFF or PDF. It says what is doubtful, and saves nothing without --save.
    """
    from derby.editions.schema import MAX_TRACKS
    from derby.teach.deck.proposal import read_deck
    from derby.teach.deck.spread import find_spread
    from derby.teach.photos import read_photos

    if name is not None:
        name = _name_to_save(name, replace)
    pictures = [picture for photo in photos for _, picture in read_photos(photo)]
    sides = [side for photo in board_photos for side in read_photos(photo)]
    if len(sides) > MAX_TRACKS:
        raise DerbyError(f"An edition has at most {MAX_TRACKS} tracks, and --board gave {len(sides)} photos.")
    spreads = []
    boards: Boards = {}
    with progress("Reading") as on_progress:
        total = len(pictures) + 1 + len(sides)
        for picture in pictures:
            spreads.append(find_spread(picture))
            on_progress(len(spreads), total)
        deck = read_deck(pictures, spreads)
        for letter, (called, picture) in zip(ascii_lowercase, sides, strict=False):
            on_progress(len(pictures) + 1 + len(boards), total)
            boards[letter] = called, _propose_side(picture, boards, mirrored=len(deck.mirrored) > len(pictures) / 2)
        on_progress(1, 1)
    report: dict[str, Any] = {"cards": [proposal.to_json() for proposal in deck.cards], "notes": list(deck.notes)}
    if boards:
        report["tracks"] = [_describe(letter, *board) for letter, board in boards.items()]
    if name is not None:
        report["saved"] = {"name": name, "folder": str(_save(name, deck, boards))}
    if as_json:
        say_json(report)
    else:
        _say(deck, report)


def _propose_side(photo: "Picture", earlier: Boards, mirrored: bool) -> "BoardProposal":
    """`mirrored` says that the photos of the cards were."""
    from dataclasses import replace

    from derby.teach.track.marking import MIRRORED_LIKE_CARDS
    from derby.teach.track.proposal.board import propose_board
    from derby.teach.track.proposal.layout import Layout
    from vision.board.finder import BoardFinder

    board = propose_board(photo[:, ::-1].copy() if mirrored else photo)
    taught = {letter: side.picture for letter, (_, side) in earlier.items() if side.layout.spaces}
    if again := BoardFinder(taught).find(board.photo):
        return replace(board, layout=Layout(doubts=[f"This photo shows track {again.name} again."]))
    return replace(board, layout=replace(board.layout, doubts=board.layout.doubts + [MIRRORED_LIKE_CARDS] * mirrored))


def _name_to_save(name: str, replace: bool) -> str:
    """Checked before the photos are read, which takes a while."""
    from derby.editions.description import clean_name
    from derby.editions.library import find_edition

    if (holder := find_edition(name)) and not replace:
        raise DerbyError(f"There is already an edition called {holder.name!r}: choose another name, or add --replace.")
    return clean_name(name, "The edition's name")


def _save(name: str, deck: "DeckReading", boards: Boards) -> Path:
    from dataclasses import replace

    from derby.editions.edition import Edition
    from derby.editions.library import find_edition, store_edition

    tracks = tuple(track for letter, (_, board) in boards.items() if (track := board.as_track(letter)))
    if len(tracks) < len(boards) and find_edition(name):
        raise DerbyError(f"A board's photo shows no track, so {name!r} was left as it is.")
    numbered = {f"c{number:02}": proposal for number, proposal in enumerate(deck.cards, 1)}
    cards = tuple(replace(proposal.card, id=id) for id, proposal in numbered.items())
    return store_edition(Edition(name, tracks, cards, {id: proposal.picture for id, proposal in numbered.items()}))


def _describe(letter: str, called: str, board: "BoardProposal") -> dict[str, Any]:
    layout = board.layout
    return {
        "name": letter,
        "photo": called,
        "finish": len(layout.spaces) - 1 if layout.spaces else None,
        "stalls": bool(layout.stalls),
        "ranking": bool(layout.slots),
        "doubtful": bool(layout.doubts),
        "doubts": layout.doubts,
    }


def _say(deck: "DeckReading", report: dict[str, Any]) -> None:
    for number, proposal in enumerate(deck.cards, 1):
        say(f"{number:>3}  {proposal.card!s:<34}{' '.join(proposal.doubts)}", "yellow" if proposal.doubtful else None)
    for note in deck.notes:
        say(f"Note: {note}", "yellow")
    tracks = report.get("tracks", [])
    for track in tracks:
        found = "left out" if track["finish"] is None else f"the finish is {track['finish']} steps from the start"
        say(f"Track {track['name']} ({track['photo']}): {found}")
        for doubt in track["doubts"]:
            say(f"  Doubtful: {doubt}", "yellow")
    if "saved" not in report:
        if tracks:
            say("Nothing was saved: add --save NAME to keep this.")
        return
    say(f"Saved the edition {report['saved']['name']} in {report['saved']['folder']}")
    if all(track["finish"] is None for track in tracks):
        say("It has no track yet, so it can't referee a race.", "yellow")
    if not tracks or any(part["doubtful"] for part in (*report["cards"], *tracks)):
        say("To check or finish it, run `derby app` and press Edit on the Editions page.")
