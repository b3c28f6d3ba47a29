"""Races to show on the Race page, and tapping on it."""

from dataclasses import replace

from derby.capture.feeds import Status
from derby.editions.library import default_edition
from derby.journal.journal import Journal
from derby.live.loop import Snapshot
from derby.live.sources import Source
from derby.observe.view import TableView
from derby.referee.race import SeenTurn
from engine import Card, Horse, HouseRules, Move, at_the_start
from tests.saved import begin, saw

RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = Horse
CARD = Card("a", Move(RED, 3), 2, Move(GREEN, 1))
NEXT_CARD = Card("b", Move(YELLOW, 1), 1, Move(PURPLE, 1))
PLAYERS = ("<b>Á</b>", "花子")


def at(**spaces):
    return at_the_start() | {Horse(name): space for name, space in spaces.items()}


def new_journal(rules=None):
    edition = replace(default_edition(), cards=(CARD, NEXT_CARD))
    journal = Journal.create(edition, PLAYERS, rules or HouseRules())
    begin(journal, edition.tracks[0], at())
    return journal


def snapshot(journal, **more):
    return Snapshot(Source("camera", "Desk"), Status("live"), TableView(), journal, journal and journal.race(), **more)


def ended(journal):
    saw(journal, SeenTurn(1, CARD, at(red=3, green=1, blue=2)))
    journal.end_early()
    return journal


def text(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def tap(app, label):
    next(button for button in app.button if label in button.label).click().run()


def pick(app, key, value):
    widgets = [*app.selectbox, *app.button_group]
    next(widget for widget in widgets if (widget.key or "").startswith(key)).set_value(value).run()
