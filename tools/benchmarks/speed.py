"""CPU time and peak memory of `derby scan` against a bare OpenCV read() loop on the same video."""

import json
import statistics
from pathlib import Path

import click

from derby.capture.video import VideoFile
from derby.replay.clips.keeping import set_clips_on
from derby.storage.home import derby_home
from tools.benchmarks.harness import DERBY, Run, repeat, run
from tools.benchmarks.iphone import as_iphone

BARE_LOOP = "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"
FIRST_PICTURE = "import sys\nfrom derby.capture.video import VideoFile\nnext(VideoFile(sys.argv[1]).frames()).image"


def report(video: Path, scans: list[Run]) -> None:
    length = VideoFile(video).duration
    cpu_s, wall_s = statistics.median(each.cpu_s for each in scans), statistics.median(each.wall_s for each in scans)
    print(f"{length / wall_s:.1f} times real time by the clock, {length / cpu_s:.1f} by CPU time")
    print(f"{len(json.loads(scans[-1].output)['turns'])} turns, peak memory {scans[-1].peak_mb:.0f} MB")


@click.command()
@click.argument("video", type=click.Path(exists=True, path_type=Path))
@click.option("--edition", help="Default: our own.")
@click.option("--runs", default=3, help="The median of this many is shown.")
@click.option("--longer", default=0, metavar="N", help="Also scan the video repeated N times.")
@click.option("--clips/--no-clips", default=True)
@click.option("--iphone", type=click.Choice([1080, 2160]), help="Scan an HDR copy of this height instead.")
@click.option("--seconds", default=20.0, help="Of the video that the HDR copy holds.")
def main(
    video: Path, edition: str | None, runs: int, longer: int, clips: bool, iphone: int | None, seconds: float
) -> None:
    def scan(video: Path) -> Run:
        return run(DERBY, "scan", video, "--json", *(["--edition", edition] if edition else []))

    set_clips_on(clips)
    if iphone:  # OpenCV takes over 100 ms for each picture of it, so it is no yardstick
        as_iphone(video, copy := derby_home() / "iphone.mov", iphone, seconds)
        print(f"{copy.stat().st_size * 8e-6 / seconds:.0f} Mbit/s")
        print(f"first picture after {run(FIRST_PICTURE, copy).cpu_s:.2f} s of CPU, start-up included")
        report(copy, [scan(copy) for _ in range(runs)])
        return
    bare, scans = zip(*((run(BARE_LOOP, video), scan(video)) for _ in range(runs)), strict=True)
    bare_s, scan_s = (statistics.median(each.cpu_s for each in side) for side in (bare, scans))
    print(f"bare loop {bare_s:.1f} s, scan {scan_s:.1f} s of CPU: {scan_s / bare_s:.2f} times")
    report(video, list(scans))
    if longer:
        peak_mb = scan(repeat(video, longer, derby_home() / "long.mp4")).peak_mb
        print(f"{longer} times as long: peak memory {peak_mb:.0f} MB")
