"""The small things that go into sentences: places, tracks, steps and dates."""

from datetime import date, datetime

from derby.language.choice import ENGLISH, current_language
from derby.language.sentence import Words, _, ngettext, pgettext
from engine import Horse
from engine.ranking import ordinal


def place_name(place: int) -> str:
    """A place in the ranking, from 1 to 6."""
    return _(ordinal(place))


def space_name(space: int, finish: int) -> str:
    """As a label."""
    return {0: pgettext("space", "Start"), finish: pgettext("space", "Finish")}.get(space, str(space))


def track_name(name: str) -> str:
    """Our own edition's tracks have English names in its file."""
    return {"sprint": pgettext("track", "sprint"), "classic": pgettext("track", "classic")}.get(name, name)


def steps(count: int) -> str:
    return ngettext("{count} step", "{count} steps", count).format(count=count)


def move(horse: Horse, count: int) -> Words:
    """As on a card: 'red 3'."""
    return Words(_("{horse} {steps}").format(horse=horse, steps=count))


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
