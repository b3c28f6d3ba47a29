"""A name is the same person whatever its letter case or Unicode form."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from derby.language import N_
from engine import DerbyError
from engine.dealing import MAX_PLAYERS, MIN_PLAYERS

MAX_NAME = 10_000  # characters: what a record can hold, so that every race can be exported and read again


def seat_name(seat: int) -> str:
    """For a player who gave no name. It is stored in English, and each reader sees it in their own language."""
    return N_("Player {number}").format(number=seat)


_SEATS = {name: name for name in map(seat_name, range(1, 2 * MAX_PLAYERS))}  # a player may have taken a seat's name


def seat_or_name(name: str) -> str:
    """A name as it is read from a file."""
    return _SEATS.get(name, name)


def tidy(name: str) -> str:
    """The spelling that is kept: composed accents, single spaces."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


@lru_cache(maxsize=1024)  # a season has the same few names thousands of times
def person(name: str) -> str:
    """Equal for two spellings of one name. It is for comparing, and never shown."""
    visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
    return tidy(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold()))


def as_spelt(name: str, known: Iterable[str]) -> str | None:
    """This person among the known names. A race of an earlier version may seat both Ana and ana: each stays itself."""
    same = [other for other in known if person(other) == person(name)]
    return name if name in same else next(iter(same), None)


def check_name(name: str) -> str:
    """Gives it tidied."""
    if len(name) > MAX_NAME:
        raise DerbyError(N_("A player's name can have at most {most} characters.").format(most=MAX_NAME))
    if not person(name):
        raise DerbyError(N_("A player's name can't be empty."))
    if any(unicodedata.category(letter) == "Cs" for letter in name):  # bytes of a command line that is not UTF-8
        raise DerbyError(N_("A player's name holds text that is not valid Unicode."))
    return tidy(name)


def check_players(names: Sequence[str]) -> tuple[str, ...]:
    """Gives them tidied. None at all is allowed: a race can be refereed without knowing who plays."""
    if names and not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        sentence = N_("The game is for {least} to {most} players, not {count}.")
        raise DerbyError(sentence.format(least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(names)))
    players = tuple(map(check_name, names))
    for seat, name in enumerate(players):
        if as_spelt(name, players[:seat]):
            raise DerbyError(N_("{player} is named twice. Give each player a name of their own.").format(player=name))
    return players
