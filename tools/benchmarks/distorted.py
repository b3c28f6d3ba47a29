"""Referees labelled videos as other cameras would deliver them. FOLDER holds editions/ and races/."""

from collections.abc import Callable, Iterable
from pathlib import Path

import click
import cv2
import numpy as np

from derby.capture.video import VideoFile
from derby.journal.journal import Journal
from derby.live.pipeline import Referee
from derby.record.writer import to_record
from tools.benchmarks.harness import FOLDER, edition_of, labelled_races, only_option
from tools.simulator.render import Shake
from tools.simulator.scoring import Record, Score, score_race
from vision.reading import Frame

NOISE_LEVELS = 10  # standard deviation in each channel: a cheap webcam in a dim room
DROPPED = 0.35  # share of frames lost, at random, for the uneven frame rate
NOISE_PLAY_PX = 64  # each frame takes another window of one large field of noise, which is cheaper than fresh noise
HAND_PX = 20  # the farthest that each corner strays along either axis
LOST_S, LOST_EVERY_S = 3.5, 17.5

Frames = Iterable[Frame]


def mirrored(frames: Frames) -> Frames:
    return (Frame(frame.time, cv2.flip(frame.image, 1)) for frame in frames)


def turned(frames: Frames) -> Frames:
    return (Frame(frame.time, cv2.rotate(frame.image, cv2.ROTATE_90_CLOCKWISE)) for frame in frames)


def uneven(frames: Frames) -> Frames:
    rng = np.random.default_rng(0)
    return (frame for frame in frames if rng.random() >= DROPPED)


def noisy(frames: Frames) -> Frames:
    rng, noise = np.random.default_rng(0), None
    for frame in frames:
        height, width = frame.image.shape[:2]
        if noise is None:
            noise = rng.normal(0, NOISE_LEVELS, (height + NOISE_PLAY_PX, width + NOISE_PLAY_PX, 3)).round().astype("i1")
        top, left = rng.integers(NOISE_PLAY_PX, size=2)
        yield Frame(frame.time, cv2.add(frame.image, noise[top : top + height, left : left + width], dtype=cv2.CV_8U))


def hand_held(frames: Frames) -> Frames:
    """The picture's four corners wander smoothly, each on its own."""
    shake = Shake(hand_px=HAND_PX)
    return (Frame(frame.time, shake.apply(frame.image, frame.time)) for frame in frames)


def with_gaps(frames: Frames) -> Frames:
    """The last LOST_S of every LOST_EVERY_S never arrive."""
    return (frame for frame in frames if frame.time % LOST_EVERY_S < LOST_EVERY_S - LOST_S)


DISTORTIONS: dict[str, Callable[[Frames], Frames]] = {
    "mirrored": mirrored,
    "turned": turned,
    "uneven": uneven,
    "noisy": noisy,
    "hand-held": hand_held,
    "gaps": with_gaps,
}


def _score(video: Path, truth: Record, kind: str) -> Score:
    edition = edition_of(video, truth)
    journal = Journal.create(edition)
    referee = Referee(edition, journal)
    for frame in DISTORTIONS[kind](VideoFile(video).frames(referee.wants)):
        referee.see(frame)
    referee.end()
    return score_race(truth, to_record(journal.race()))


@click.command()
@click.argument("folder", type=FOLDER)
@only_option
@click.option("--kind", "kinds", multiple=True, type=click.Choice(list(DISTORTIONS)))
def main(folder: Path, only: str, kinds: tuple[str, ...]) -> None:
    totals = dict.fromkeys(kinds or DISTORTIONS, Score())
    for video, truth in labelled_races(folder / "races", only):
        for kind in totals:
            score = _score(video, truth, kind)
            click.echo(f"{video.stem:22} {kind:9} {score}  missed {score.missed}")
            totals[kind] += score
    for kind, total in totals.items():
        click.echo(f"{'In all':22} {kind:9} {total}")
