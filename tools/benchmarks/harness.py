"""What the benchmarks share: fresh processes, videos, labelled races and a browser."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import click

from derby.editions.edition import Edition
from derby.editions.folder import load_edition
from derby.editions.library import default_edition
from tools.simulator.scoring import Record

DERBY = "from derby.cli import main; main()"
SHARED = Path(__file__).parents[3] / "shared"  # the test material, beside the repository
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

only_option = click.option("--only", default="", help="Only those whose name holds this text.")


@dataclass(frozen=True)
class Run:
    cpu_s: float
    wall_s: float
    peak_mb: float
    output: str


def run(program: str, *arguments: object) -> Run:
    """In a fresh Python process, so that start-up counts."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.monotonic()
        process = subprocess.Popen([sys.executable, "-c", program, *map(str, arguments)], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise click.ClickException(f"{arguments} failed")
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024, output.read())


def labelled_races(folder: Path, only: str = "") -> Iterator[tuple[Path, Record]]:
    """Each video in the folder, with the true record that lies beside it."""
    for label in sorted(folder.glob("*.json")):
        if only in label.stem:
            yield label.with_suffix(".mp4"), json.loads(label.read_bytes())


def edition_of(video: Path, truth: Record) -> Edition:
    return load_edition(video.parents[1] / "editions" / truth["edition"]) if truth["edition"] else default_edition()


def repeat(video: Path, times: int, target: Path) -> Path:
    """The video over and over. Its packets are copied, so this takes no time."""
    with av.open(str(target), "w") as out:
        copy = None
        for number in range(times):
            with av.open(str(video)) as source:
                stream = source.streams.video[0]
                copy, shift = copy or out.add_stream_from_template(stream), number * (stream.duration or 0)
                for packet in source.demux(stream):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, copy
                        out.mux(packet)
    return target


def find_chromium() -> str | None:
    return os.environ.get("DERBY_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
