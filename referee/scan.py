"""Referees a video file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from editions.edition import Edition, EditionError
from engine import DEFAULT_RULES, DerbyError, HouseRules
from referee.journal.journal import Journal
from referee.observe.observer import FRAME_GAP_S
from referee.pipeline import Referee
from referee.race import Race
from vision.capture.video import VideoFile


def scan(
    video: str | Path,
    edition: Edition,
    on_progress: Callable[[float, float], None] | None = None,
    players: Sequence[str] = (),
    rules: HouseRules = DEFAULT_RULES,
) -> Race:
    """The race in a video, saved as it goes. `on_progress` is told the seconds done and the seconds in all."""
    if not edition.tracks:
        raise EditionError(f"The edition {edition.name!r} has no track yet. Teach it one first.")
    source = VideoFile(video)
    journal = Journal.create(edition, players, rules, source.name)
    referee, seconds = Referee(edition, journal), 0.0
    for frame in source.frames(referee.wants, gap_s=FRAME_GAP_S):
        referee.see(frame)
        seconds = frame.time
        if on_progress:
            on_progress(seconds, source.duration)
        if referee.lined_up:
            journal.note(f"The horses are back in their stalls at {seconds:.0f} s. What follows was not refereed.")
            break
    referee.end(cut_short=source.broke_off)
    broke_off = f"The video breaks off after {seconds:.0f} s of {source.duration:.0f} s"
    if not journal.race().begun:
        if referee.view.track:
            raise DerbyError(f"No horse is seen on the board in {source.name}.")
        if source.broke_off:
            raise DerbyError(f"{broke_off}, before the board was found.")
        why = " The camera moves too much to be followed." if referee.camera_swung else ""
        raise DerbyError(f"The board of the edition {edition.name!r} never appears in {source.name}.{why}")
    if source.broke_off:
        journal.note(f"{broke_off}. The turns up to there are kept.")
    return journal.race()
