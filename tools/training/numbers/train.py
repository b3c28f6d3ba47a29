"""Trains models/places.onnx and models/numbers.onnx, with which a deck's cards are read.

    python -m tools.training.numbers.train FONTS

FONTS is a folder of unpacked font packages: see docs/developers/deck-reader.md.
"""

from pathlib import Path

import click
import numpy as np
import torch

from models.loader import FOLDER
from tools.training.learning import REPORT_EVERY, export, start
from tools.training.numbers.examples import Example, examples
from tools.training.numbers.networks import NumberReader, PlaceFinder

SEED = 1
DECKS = 6500
BATCHES = {"numbers": 10_000, "places": 6000}


def train(kind: type[PlaceFinder | NumberReader], drawn: list[Example], batches: int, path: Path) -> None:
    torch.manual_seed(SEED)
    rng, network = np.random.default_rng(SEED), kind().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=batches, pct_start=0.1)
    losses = []
    for batch in range(1, batches + 1):
        loss = network.loss([drawn[index] for index in rng.integers(len(drawn), size=kind.decks)], rng)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if batch % REPORT_EVERY == 0:
            click.echo(f"{path.name}, batch {batch}: loss {np.mean(losses[-REPORT_EVERY:]):.3f}")
    free = {name: [0] for name in ("pictures", *kind.outputs)}
    export(network, path, {"pictures": torch.zeros(2, *kind.shape)}, kind.outputs, free)


@click.command(help=__doc__)
@click.argument("fonts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), default=FOLDER, help="The folder for the two models.")
def main(fonts: Path, out: Path) -> None:
    start()
    drawn = examples(fonts, DECKS, np.random.default_rng(SEED))
    for name, kind in (("places", PlaceFinder), ("numbers", NumberReader)):
        train(kind, drawn, BATCHES[name], out / f"{name}.onnx")


if __name__ == "__main__":
    main()
