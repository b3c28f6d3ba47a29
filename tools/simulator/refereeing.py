"""Shows a staged race to the real referee."""

from collections.abc import Callable

from derby.editions.edition import Edition
from derby.journal.journal import Journal
from derby.live.pipeline import Referee
from derby.referee.race import Race
from tools.simulator.filming import PLAIN, Recording, film
from tools.simulator.race import StagedRace


def referee_race(
    race: StagedRace,
    edition: Edition,
    recording: Recording = PLAIN,
    on_frame: Callable[[float, Race], None] | None = None,
) -> Race:
    """The race as the referee records it, under DERBY_HOME. `on_frame` is shown how it stands after each frame."""
    journal = Journal.create(edition, source="simulator")
    referee = Referee(edition, journal)
    for frame in film(race, referee.wants, recording):
        referee.see(frame)
        if on_frame:
            on_frame(frame.time, journal.race())
    referee.end()
    return journal.race()
