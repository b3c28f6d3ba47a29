"""Referees a video file."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from derby.capture.video import Recording
from derby.editions.edition import Edition, EditionError
from derby.journal.folder import check_home
from derby.journal.journal import Journal, delete_race
from derby.journal.store import Store
from derby.language import stored
from derby.live.series import RaceSeries, next_race, under_way
from derby.observe.observer import FRAME_GAP_S, Observer
from derby.observe.other_editions import search_other_editions
from derby.observe.readiness import NO_COLOUR
from derby.referee.events import Created
from derby.referee.race import Race
from derby.referee.sight import Sight
from engine import DEFAULT_RULES, DerbyError, HouseRules
from vision.reading import Picture

Paths: TypeAlias = str | Path | Sequence[Path]  # several are one recording
Progress: TypeAlias = Callable[[float, float], None]  # is told the seconds done and the seconds in all

OTHER_BOARD_S = 20.0  # of a video without the chosen board, after which another edition's there ends the scan


def scan(
    video: Paths,
    edition: Edition,
    on_progress: Progress | None = None,
    players: Sequence[str] = (),
    rules: HouseRules = DEFAULT_RULES,
) -> Race:
    """The first race in a video, saved as it goes. If nothing is played, it has no turns and is not saved."""
    scanner = _Scanner(video, edition, players, rules, _unsaved_race)
    first = scanner.series.journal
    for journal in scanner.watch(on_progress):
        if journal is not first and under_way(race := journal.race()):
            first.note(stored.ANOTHER_RACE.format(seconds=round(race.turns[0].played_at)))
            break
    return scanner.concluded(first)


def scan_all(
    video: Paths,
    edition: Edition,
    on_progress: Progress | None = None,
    players: Sequence[str] = (),
    rules: HouseRules = DEFAULT_RULES,
) -> list[Race]:
    """Every race in a video. `players` are those of the first; in each further race the next of them starts."""
    scanner, races = _Scanner(video, edition, players, rules, next_race), []
    previous = current = scanner.series.journal
    for journal in scanner.watch(on_progress):
        if journal is not current:
            races.append(scanner.concluded(current))
            previous, current = current, journal
    if not races or current.race().turns:
        return [*races, scanner.concluded(current)]
    current.close()
    for note in current.race().notes:  # such as that the video breaks off
        previous.note(note)
    previous.close()
    return [*races[:-1], previous.race()]


def _unsaved_race(edition: Edition, race: Race) -> Journal:
    journal = Journal(Store.in_memory())
    journal.add([Created("", race.created_at, edition.name, edition.cards, rules=race.rules)])
    return journal


class _Scanner:
    def __init__(
        self,
        video: Paths,
        edition: Edition,
        players: Sequence[str],
        rules: HouseRules,
        following: Callable[[Edition, Race], Journal],
    ) -> None:
        if not edition.tracks:
            raise EditionError(f"The edition {edition.name!r} has no track yet. Teach it one first.")
        self._video, self._edition = Recording([video] if isinstance(video, str | Path) else video), edition
        journal = Journal.create(edition, players, rules, self._video.name)
        check_home()
        journal.claim()
        self.series = RaceSeries(edition, journal, following=following, scanning=True)
        self._seconds = 0.0

    def watch(self, on_progress: Progress | None) -> Iterator[Journal]:
        """After each frame, and once the video has ended, the race that it is at."""
        series, video = self.series, self._video
        for frame in video.frames(series.wants, gap_s=FRAME_GAP_S):
            series.see(frame)
            if self._seconds < OTHER_BOARD_S <= frame.time and series.observer.track is None:
                self._refuse_another_editions_board(frame.image)
            self._seconds = frame.time
            if on_progress:
                on_progress(frame.time, video.duration)
            yield series.journal
        series.end(cut_short=video.broke_off)
        if video.broke_off:
            seconds, length = round(self._seconds), round(video.duration)
            note = stored.BREAKS_OFF.format(seconds=seconds, length=length)
            series.journal.note(note if length else stored.BREAKS_OFF_AT.format(seconds=seconds))
        elif series.in_mid_turn:
            series.journal.note(stored.ENDS_IN_A_TURN)
        yield series.journal

    def concluded(self, journal: Journal) -> Race:
        """Says what went wrong, if anything did. Raises if it was played, and none of it could be refereed."""
        race, observer = journal.race(), self.series.observer
        try:
            if not race.begun:
                raise DerbyError(self._why_never_begun(observer))
            sight = journal.sight or Sight()
            if sight.time_lapse:
                delete_race(race.id)
                raise DerbyError(f"No turn could be read in {self._video.name}. {stored.TOO_FAST}")
            if not race.turns:
                why = sight.cause(race, observer.view.advice)
                if why == stored.NOTHING_PLAYED:
                    journal.note(why)
                elif not self._video.broke_off:
                    raise DerbyError(f"No turn could be read in {self._video.name}. {why}")
        finally:
            journal.close()
        return journal.race()

    def _why_never_begun(self, observer: Observer) -> str:
        video, name = self._video, self._video.name
        if observer.board and (advice := observer.view.advice)[:1] == (NO_COLOUR,):
            return f"No turn could be read in {name}. {advice[0].text}"
        if observer.view.track:
            return f"No horse is seen on the board in {name}."
        if video.broke_off:
            when = f"after {self._seconds:.0f} s" + f" of {video.duration:.0f} s" * bool(video.duration)
            return f"The video breaks off {when}, before the board was found."
        if observer.frame:
            self._refuse_another_editions_board(observer.frame.image)
        return f"The board of the edition {self._edition.name!r} never appears in {name}."

    def _refuse_another_editions_board(self, image: Picture) -> None:
        if other := next(filter(None, search_other_editions(image, self._edition, thorough=False)), None):
            self.series.journal.close()
            raise DerbyError(
                f"The board of the edition {self._edition.name!r} never appears in {self._video.name}."
                f" It shows that of {other.name!r}: choose that with --edition."
            )
