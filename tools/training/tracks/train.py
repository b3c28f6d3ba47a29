"""Trains models/tracks.onnx: `python -m tools.training.tracks.train`."""

import pickle
from pathlib import Path

import click
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from derby.teach.track.maps import COLOURS, PLACES, Map
from models.loader import FOLDER
from tools.training.learning import export, fit, low_precision, start
from tools.training.tracks.boards import Example, example
from tools.training.tracks.net import TrackNet
from tools.training.tracks.patches import TABLE_COUNT, patch, random_table

BOARDS, STEPS, BATCH = 1600, 8000, 8
RATE = 0.01
# What is rare weighs more. DEPTH parts the spaces, so it matters most.
WEIGHTS = {
    Map.TRACK: 1,
    Map.DEPTH: 5,
    Map.BORDER: 2.5,
    Map.START: 1.5,
    Map.FINISH: 2,
    Map.STALL: 12,
    Map.SLOT: 6,
    Map.ONE_DIGIT: 10,
    Map.TWO_DIGITS: 10,
    Map.BOARD: 1,
}
CLASS_WEIGHTS = ((COLOURS, 4), (PLACES, 2))


def stored_boards(count: int, cache: Path | None) -> list[Example]:
    """Each takes 1 MB."""
    if cache and cache.exists():
        return pickle.loads(cache.read_bytes())[:count]
    with click.progressbar(range(count), label="Drawing") as numbers:
        boards = [example(number) for number in numbers]
    if cache:
        with cache.open("wb") as file:
            pickle.dump(boards, file)
    return boards


def losses(answer: Tensor, truth: dict[str, Tensor]) -> Tensor:
    """One for each map, then the stalls' colours and the slots' places. The maps are along the last axis."""
    errors = functional.binary_cross_entropy_with_logits(answer[..., : len(Map)], truth["maps"], reduction="none")
    parts = [(errors.mean(dim=(1, 2)) * truth["counts"]).mean(dim=0) * torch.tensor([WEIGHTS[one] for one in Map])]
    for classes, (channels, weight) in zip(truth["classes"].unbind(-1), CLASS_WEIGHTS, strict=True):
        asked = classes > 0
        error = functional.cross_entropy(answer[asked][:, channels], classes[asked].long() - 1, reduction="sum")
        parts.append(error[None] * weight / asked.numel())
    return torch.cat(parts)


def train(boards: list[Example], steps: int, out: Path) -> None:
    rng, net = np.random.default_rng(0), TrackNet()
    tables = [random_table(rng) for _ in range(TABLE_COUNT)]

    def next_losses() -> Tensor:
        patches = [patch(boards[index], tables, rng) for index in rng.integers(len(boards), size=BATCH)]
        batch = {name: torch.from_numpy(np.stack([one[name] for one in patches])) for name in patches[0]}
        with low_precision():
            answer = net(batch["picture"].permute(0, 3, 1, 2))
        return losses(answer.permute(0, 2, 3, 1).float(), batch)

    inputs, free = {"picture": torch.zeros(1, 3, 64, 64, dtype=torch.uint8)}, {"picture": [2, 3], "answer": [2, 3]}
    fit(net, next_losses, steps, RATE, lambda: export(net, out, inputs, ["answer"], free))


@click.command(help=__doc__)
@click.option("--cache", type=click.Path(path_type=Path), help="A file that keeps the drawn boards between runs.")
@click.option("--out", type=click.Path(path_type=Path), default=FOLDER / "tracks.onnx", help="The model's file.")
@click.option("--boards", default=BOARDS, show_default=True)
@click.option("--steps", default=STEPS, show_default=True)
def main(cache: Path | None, out: Path, boards: int, steps: int) -> None:
    start()
    train(stored_boards(boards, cache), steps, out)


if __name__ == "__main__":
    main()
