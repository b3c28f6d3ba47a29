"""Finding saved races by what the list says of them."""

import re
import unicodedata

from derby.journal.summary import Summary
from derby.language import day
from derby.people.evenings import Evening
from derby.replay import words

_ACCENTS = re.compile("[\u0300-\u036f]")


def matching(evening: Evening, query: str) -> list[Summary]:
    """The races that have every word of the query, or a word that starts with it."""
    sought = [_pattern(word) for word in _plain(query).split()]
    if not sought:
        return list(evening.races)
    dates = f"{evening.date} {day(evening.date, weekday=True)}" if evening.date else ""
    texts = ((race, _plain(f"{dates} {_about(race)}")) for race in evening.races)
    return [race for race, text in texts if all(word.search(text) for word in sought)]


def _about(race: Summary) -> str:
    name = race.name if race.named else ""
    return " ".join((name, race.file, race.edition, *race.players, words.outcome(race)))


def _pattern(word: str) -> re.Pattern[str]:
    """Ana should not find Diana, nor 2 every race of 2027. Japanese has no spaces, so it is found anywhere."""
    start, end = r"(?<![a-z0-9])" * word[0].isascii(), r"(?!\d)" * word.isdigit()
    return re.compile(start + re.escape(word) + end)


def _plain(text: str) -> str:
    """Whoever searches for "zoe" means Zoë too."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))
