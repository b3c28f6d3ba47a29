"""The small things that go into sentences: horses, places, steps, lists and dates."""

from collections.abc import Iterable
from datetime import date, datetime

from engine import Horse
from language.catalogues import _, ngettext, pgettext
from language.choice import ENGLISH, current_language
from language.sentence import Words, capitalised


def horse_name(horse: Horse, capital: bool = False) -> Words:
    """`capital` is for a label, or for the start of a heading with no full stop."""
    name = {
        Horse.RED: pgettext("horse", "red"),
        Horse.ORANGE: pgettext("horse", "orange"),
        Horse.YELLOW: pgettext("horse", "yellow"),
        Horse.GREEN: pgettext("horse", "green"),
        Horse.BLUE: pgettext("horse", "blue"),
        Horse.PURPLE: pgettext("horse", "purple"),
    }[horse]
    return Words(capitalised(name) if capital else name)


def place_name(place: int) -> str:
    """A place in the ranking, from 1 to 6."""
    return (_("1st"), _("2nd"), _("3rd"), _("4th"), _("5th"), _("6th"))[place - 1]


def space_name(space: int, finish: int) -> str:
    """As a label."""
    return {0: pgettext("space", "Start"), finish: pgettext("space", "Finish")}.get(space, str(space))


def steps(count: int) -> str:
    return ngettext("{count} step", "{count} steps", count).format(count=count)


def move(horse: Horse, count: int) -> Words:
    """As on a card: 'red 3'."""
    return Words(pgettext("a horse's move", "{horse} {steps}").format(horse=horse, steps=count))


def listed(items: Iterable[str], joiner: str = "and") -> str:
    """Horses or texts, joined by "and", by "or", or by "," alone."""
    items = list(items)
    words = [horse_name(item) if isinstance(item, Horse) else item for item in items]
    comma = pgettext("between the items of a list", ", ")
    if joiner == "," or len(words) < 2:
        text = comma.join(words)
    else:
        pattern = _("{most} or {last}") if joiner == "or" else _("{most} and {last}")
        text = str.format(pattern, most=comma.join(words[:-1]), last=words[-1])
    return Words(text) if words and isinstance(words[0], Words) else text


def sentences(*said: str | None) -> str:
    """One after another, leaving out the empty ones. Japanese puts no space between them."""
    return ("" if current_language() == "ja" else " ").join(filter(None, said))


def percent(share: float) -> str:
    return f"{share:.0%}"


def day(when: date, weekday: bool = False) -> str:
    """'25 Dec 2026', or 'Friday 25 December 2026'."""
    from babel.dates import format_date  # slow to import

    if current_language() == ENGLISH:
        return format_date(when, "EEEE d MMMM y" if weekday else "d MMM y", ENGLISH)
    return format_date(when, "full" if weekday else "long", current_language())


def clock(when: datetime) -> str:
    return f"{when:%H:%M}"


def moment(when: datetime) -> str:
    return pgettext("date and time", "{day}, {clock}").format(day=day(when), clock=clock(when))
