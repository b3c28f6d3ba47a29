"""CPU time and peak memory of `derby scan` against a bare OpenCV read() loop on the same video."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import av

from benchmarks.iphone import as_iphone
from vision.capture.video import VideoFile

BARE_LOOP = "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"
FIRST_PICTURE = "import sys\nfrom vision.capture.video import VideoFile\nnext(VideoFile(sys.argv[1]).frames()).image"
NO_CLIPS = "from referee.clips.keeping import set_clips_on; set_clips_on(False); "
SCAN = "from referee.cli import main; main()"


@dataclass(frozen=True)
class Run:
    cpu_s: float
    wall_s: float
    peak_mb: float
    output: str


def run(*arguments: object) -> Run:
    """A fresh Python process, so that start-up counts."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as output:
        command = [sys.executable, "-c", *map(str, arguments)]
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=output, env={**os.environ, "DERBY_HOME": home})
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{arguments} failed")
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024, output.read())


def repeat(video: Path, times: int, target: Path) -> None:
    """The video over and over, without encoding it again."""
    with av.open(str(target), "w") as out:
        stream, offset = None, 0
        for _ in range(times):
            with av.open(str(video)) as source:
                track = source.streams.video[0]
                stream = stream or out.add_stream_from_template(track)
                for packet in source.demux(track):
                    if packet.dts is not None and packet.pts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                        out.mux(packet)
                offset += track.duration or 0


def report(video: Path, scans: list[Run]) -> None:
    length = VideoFile(video).duration
    cpu_s, wall_s = statistics.median(each.cpu_s for each in scans), statistics.median(each.wall_s for each in scans)
    print(f"{length / wall_s:.1f} times real time by the clock, {length / cpu_s:.1f} by CPU time")
    print(f"{len(json.loads(scans[-1].output)['turns'])} turns, peak memory {scans[-1].peak_mb:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("--edition", help="default: the project's own")
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is shown")
    parser.add_argument("--longer", type=int, metavar="N", help="also scan the video repeated N times")
    parser.add_argument("--no-clips", action="store_true", help="scan with clips turned off")
    parser.add_argument("--iphone", type=int, choices=[1080, 2160], help="scan an HDR copy of this height instead")
    parser.add_argument("--seconds", type=float, default=20, help="of the video that the HDR copy holds")
    args = parser.parse_args()
    options = ["--json", *(["--edition", args.edition] if args.edition else [])]
    program = NO_CLIPS * args.no_clips + SCAN
    if args.iphone:  # OpenCV takes over 100 ms for each picture of it, so it is no yardstick
        with tempfile.TemporaryDirectory() as folder:
            as_iphone(args.video, copy := Path(folder, "iphone.mov"), args.iphone, args.seconds)
            print(f"{copy.stat().st_size * 8e-6 / args.seconds:.0f} Mbit/s")
            print(f"first picture after {run(FIRST_PICTURE, copy).cpu_s:.2f} s of CPU, start-up included")
            report(copy, [run(program, "scan", copy, *options) for _ in range(args.runs)])
        return
    pairs = [(run(BARE_LOOP, args.video), run(program, "scan", args.video, *options)) for _ in range(args.runs)]
    bare_s, scan_s = (statistics.median(pair[side].cpu_s for pair in pairs) for side in (0, 1))
    print(f"bare loop {bare_s:.1f} s, scan {scan_s:.1f} s of CPU: {scan_s / bare_s:.2f} times")
    report(args.video, [scan for _, scan in pairs])
    if args.longer:
        with tempfile.TemporaryDirectory() as folder:
            repeat(args.video, args.longer, long_video := Path(folder, "long.mp4"))
            print(f"{args.longer} times as long: peak memory {run(SCAN, 'scan', long_video, *options).peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
