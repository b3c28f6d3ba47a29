"""Trains models/places.onnx and models/numbers.onnx, with which a deck's cards are read.

    python -m training.numbers.train FONTS

FONTS is a folder of unpacked font packages: see docs/deck-reader.md.
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import torch

from models.loader import FOLDER
from training.numbers.examples import Example, examples
from training.numbers.networks import NumberReader, PlaceFinder

SEED = 1
DECKS = 6500
BATCHES = {"numbers": 10_000, "places": 6000}
SAVE_EVERY = 1000  # batches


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
        if batch % SAVE_EVERY == 0 or batch == batches:
            print(
                f"{path.name}, batch {batch}: loss {np.mean(losses[-SAVE_EVERY:]):.3f}, {time.process_time():.0f} s",
                flush=True,
            )
            export(network, path)


def export(network: PlaceFinder | NumberReader, path: Path) -> None:
    torch.onnx.export(
        network.eval(),
        (torch.zeros(2, *network.shape),),
        str(path),
        input_names=["pictures"],
        output_names=list(network.outputs),
        dynamic_axes={name: {0: "n"} for name in ("pictures", *network.outputs)},
        opset_version=17,
        dynamo=False,
    )
    network.train()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--out", type=Path, default=FOLDER, help="the folder for the two models")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    drawn = examples(arguments.fonts, DECKS, np.random.default_rng(SEED))
    for name, kind in (("places", PlaceFinder), ("numbers", NumberReader)):
        train(kind, drawn, BATCHES[name], arguments.out / f"{name}.onnx")


if __name__ == "__main__":
    main()
