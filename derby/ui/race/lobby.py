"""Starting, resuming and leaving races."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NoReturn

import streamlit as st

from derby.editions.edition import Edition, EditionError, Track
from derby.editions.library import follow_edition, open_edition
from derby.journal.journal import Journal
from derby.journal.summaries import summaries
from derby.language import N_
from derby.live.loop import the_live
from derby.live.sources import TAPS, Source
from derby.people.evenings import in_order_of_play
from derby.people.regulars import colours_of, remember_colours
from derby.referee.colours import Colours
from derby.referee.names import as_spelt, person, seat_name, tidy
from derby.referee.race import TABLE_TEST, Race
from derby.referee.short_bets import PLACES_BET_ON
from derby.ui.navigation import go_to
from derby.ui.race.choices import choices, remember
from derby.ui.remote.camera import CAMERA
from engine import DEFAULT_RULES, DerbyError, HouseRules

DEMO_PLAYERS = 4
DEMO_PATIENCE_S = 20.0  # for the browser to open, so that the demo is seen from its start


def named(names: Sequence[str]) -> tuple[str, ...]:
    """Each person once, with no blanks."""
    people: dict[str, str] = {}
    for name in filter(person, names):
        people.setdefault(person(name), tidy(name))
    return tuple(people.values())


def seat(names: Sequence[str], players: int) -> tuple[str, ...]:
    """The named players, then a numbered one for each seat that is left."""
    seated = list(named(names)[:players])
    numbered = map(seat_name, count(len(seated) + 1))
    while len(seated) < players:
        seated.append(next(name for name in numbered if not as_spelt(name, seated)))
    return tuple(seated)


def edition_called(name: str) -> Edition:
    """The same object for as long as the edition is unchanged, so the camera loop can keep what it has learnt."""
    listed = follow_edition(name)
    if listed is None:
        raise EditionError(
            N_("The edition {name} is not on this computer. Import or teach it first.").format(name=name)
        )
    return _load(listed.folder, (listed.folder / "edition.json").stat().st_mtime_ns)


@st.cache_resource(max_entries=2, show_spinner=False)
def _load(folder: Path, changed_at: int) -> Edition:
    return open_edition(folder)


def start_race(
    source: Source, edition: Edition, players: Sequence[str], rules: HouseRules, colours: Colours | None = None
) -> None:
    if colours is None:
        colours = colours_of(players)
        with suppress(DerbyError):
            remember_colours(colours)
    journal = Journal.create(edition, players, rules, source.name, colours)
    carry_on(source, edition, journal)


def chosen_track(edition: Edition) -> Track:
    """For a race that no camera sees."""
    return next((track for track in edition.tracks if track.name == choices().track), edition.tracks[0])


def carry_on(source: Source, edition: Edition, journal: Journal) -> None:
    if source == TAPS and not journal.race().begun:
        journal.begin_unwatched(chosen_track(edition))
    the_live().referee(source, edition, journal)
    remember(racing=journal.id, racing_since=datetime.now().isoformat(), guide="done")
    if source.kind != "phone":
        CAMERA.stop()


def go_on_by_taps(race: Race) -> None:
    edition = edition_called(race.edition)
    the_live().go_on_by_taps(race.id, edition, chosen_track(edition))


def enter_the_result(journal: Journal) -> None:
    """The horses that are known to be home need not be asked about."""
    race = journal.race()
    if not race.begun:
        go_on_by_taps(race)
    if len(race.ranking) >= len(PLACES_BET_ON):
        the_live().end_race(race.id)
    else:
        journal.give_result(race.ranking)


def start_table_test(source: Source, edition: Edition) -> None:
    the_live().referee(source, edition, Journal.create(edition, source=TABLE_TEST))


def start_demo() -> None:
    source, edition = Source("demo"), open_edition()
    journal = Journal.create(edition, seat((), DEMO_PLAYERS), DEFAULT_RULES, source.name)
    the_live().referee(source, edition, journal, DEMO_PATIENCE_S)


def leave_race(race_id: str) -> None:
    """Back to the start page, if this is the race on show."""
    now = the_live().snapshot()
    the_live().leave_race(race_id)
    if now.race and race_id == now.race.id:
        remember(racing="")


def set_up_another(race: Race) -> None:
    """Back to the start page, where the next player is first."""
    leave_race(race.id)
    if set(race.players) == set(choices().names):
        remember(names=race.next_players)


def teach_instead(race_id: str) -> NoReturn:
    leave_race(race_id)
    go_to("teach")


def set_aside(race_id: str) -> None:
    """Have the start page offer this race. If it is being refereed that pauses, so that another source can be seen."""
    now = the_live().snapshot()
    if now.journal and now.journal.id == race_id:
        the_live().leave_race(race_id)
        remember(kind="" if choices().kind == "taps" else choices().kind)  # a camera is wanted now
        st.session_state["paused"] = (now.source, now.journal)  # not all of it need be on the disk
    else:
        st.session_state.pop("paused", None)
    st.session_state["resuming"] = race_id


def resume_race(race_id: str) -> NoReturn:
    """Go to the Race page for this race. Another that is on goes on until people have said that it may be left."""
    now = the_live().snapshot()
    if now.race is None:
        set_aside(race_id)
    elif now.race.id == race_id and now.status.state != "ended":
        pass  # it is being refereed already
    elif now.race.id != race_id and the_live().racing:
        st.session_state["instead"] = now.race.id, race_id
    else:
        leave_race(now.race.id)
        set_aside(race_id)
    go_to("race")


def interrupted_race() -> Race | None:
    """The race that was on when the program last stopped, if it is unfinished or its bets are not in.

    That is the one that was started, or the last that followed it.
    """
    chosen = choices()
    if not chosen.racing:
        return None
    since = chosen.racing_since or "9"  # an earlier release did not say
    saved = in_order_of_play(summaries()[0])
    theirs = [each for each in saved if each.id == chosen.racing or (each.began and each.began.isoformat() > since)]
    with suppress(DerbyError):
        if theirs and (not theirs[-1].over or (theirs[-1].awaits_bets and theirs[-1].players)):
            return Journal.open(theirs[-1].id).race()
    return None
