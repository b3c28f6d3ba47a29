"""Finding saved races by what the list says of them."""

import re
import unicodedata
from datetime import date

from derby.journal.summary import Summary
from derby.language import _, current_language, day, translated
from derby.people.evenings import Evening
from derby.replay import words

_ACCENTS = re.compile("[\u0300-\u036f]")
_DATE = re.compile(r"\b[0-9]{1,4}(?:[-./][0-9]{1,4}){1,2}\b\.?")
MONTHS = 12


def matching(evening: Evening, query: str) -> list[Summary]:
    """The races that have every word of the query, or a word that starts with it."""
    rest, number = _plain(query), None
    by_number = re.escape(_plain(_("Race {number}").format(number="#"))).replace(r"\#", r"([0-9]{1,4})\b")
    if numbered := re.search(by_number, rest):
        rest, number = rest.replace(numbered[0], " "), int(numbered[1])
    if not all(_is_the_date(typed, evening.date) for typed in _DATE.findall(rest)):
        return []
    sought = [_pattern(word) for word in _DATE.sub(" ", rest).split()]
    dates = day(evening.date, weekday=True) if evening.date else ""
    texts = ((n, race, _plain(f"{dates} {_about(race)}")) for n, race in enumerate(evening.races, 1))
    return [race for n, race, text in texts if number in (None, n) and all(word.search(text) for word in sought)]


def _is_the_date(typed: str, when: date | None) -> bool:
    """In any of the orders that people write, whole or in part."""
    if when is None:
        return False
    y, m, d = when.year, when.month, when.day
    orders = [(y, m, d), (d, m, y), (d, m, y % 100), (y, m), (m, y), (d, m)]
    orders += [(m, d, y), (m, d)] * (d > MONTHS or current_language() != "en")  # or 3/4 would find two days
    return tuple(map(int, re.findall(r"[0-9]+", typed))) in orders


def _about(race: Summary) -> str:
    name, early = race.name if race.named else "", _("Ended early") * race.ended_early
    return " ".join((name, race.file, race.edition, *map(translated, race.players), words.outcome(race), early))


def _pattern(word: str) -> re.Pattern[str]:
    """Ana should not find Diana, nor 2 every race of 2027. Japanese has no spaces, so it is found anywhere."""
    start, end = r"(?<![a-z0-9])" * word[0].isascii(), r"(?!\d)" * word.isdigit()
    return re.compile(start + re.escape(word) + end)


def _plain(text: str) -> str:
    """Whoever searches for "zoe" means Zoë too."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))
