"""Playing at the camera loop's table, and waiting for its thread."""

import time

from derby.journal.journal import Journal
from derby.live.sources import Source
from derby.referee.race import SeenTurn
from engine import Horse, at_the_start
from tests.saved import begin, saw

DESK = Source("camera", "Desk")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def play_a_turn(journal, key=1):
    saw(journal, SeenTurn(key, journal.race().deck[0], at_the_start() | {Horse.RED: key}))
    return journal


def line_up(evening, edition):
    """As the real one does when the horses are back in their stalls."""
    evening.journal.lined_up()
    following = Journal.create(edition, evening.journal.race().next_players)
    begin(following, edition.tracks[0], at_the_start())
    evening.journal = following
    return following
