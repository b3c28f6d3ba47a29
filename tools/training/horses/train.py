"""Trains models/horses.onnx: `python -m tools.training.horses.train`."""

import tempfile
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import fields
from pathlib import Path

import click
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.loader import FOLDER
from tools.training.horses.net import HorseNet
from tools.training.horses.patches import patch
from tools.training.horses.scenes import Example, example
from tools.training.horses.weights import blend, restore
from tools.training.learning import export, fit, low_precision, start
from vision.horses.detector import COLOUR, COVER, FOOT, HAND, OFFSET, PAINT, WIDTH

SCENES, STEPS = 1300, 12_000
BATCH = 12
RATE, WARM_RATE = 0.008, 0.0036  # from random weights, and for a model that is trained already
FOOT_WEIGHT = 1.5  # a missed foot costs this many invented ones
RESTORING_PATCHES = 200


def stored_scenes(count: int, folder: Path) -> list[Example]:
    """Renders those that the folder lacks. Each takes 1.3 MB, on disk and in memory."""
    folder.mkdir(parents=True, exist_ok=True)
    scenes = []
    with click.progressbar(range(count), label="Rendering") as seeds:
        for seed in seeds:
            paths = {field.name: folder / f"{seed}-{field.name}.npy" for field in fields(Example)}
            if not all(path.exists() for path in paths.values()):
                scene = example(seed)
                for name, path in paths.items():
                    np.save(path, getattr(scene, name))
            scenes.append(Example(**{name: np.load(path) for name, path in paths.items()}))
    return scenes


def batches(scenes: list[Example], rng: np.random.Generator, size: int = BATCH) -> Iterator[dict[str, Tensor]]:
    while True:
        patches = [patch(scenes[index], rng) for index in rng.integers(len(scenes), size=size)]
        stacks = {name: torch.from_numpy(np.stack([one[name] for one in patches])) for name in patches[0]}
        yield {name: stack.permute(0, 3, 1, 2) if stack.ndim == 4 else stack for name, stack in stacks.items()}


def losses(answer: Tensor, truth: dict[str, Tensor]) -> dict[str, Tensor]:
    """Each is a sum over the batch, against a fixed count, so that a patch with few pieces does not shout."""
    feet = 12.0 * len(answer)  # about as many cells as fire in a batch
    near = truth["near"]
    foot = functional.binary_cross_entropy_with_logits(answer[:, FOOT], truth["foot"], reduction="none")
    masks = functional.binary_cross_entropy_with_logits(answer[:, [HAND, COVER]], truth["masks"], reduction="none")
    offset = functional.smooth_l1_loss(answer[:, OFFSET], truth["offset"], reduction="none", beta=0.2).sum(dim=1)
    colour = functional.cross_entropy(answer[:, COLOUR], truth["colour"], reduction="none", label_smoothing=0.01)
    paint = (answer[:, PAINT] - truth["paint"]).abs().sum(dim=1)
    return {
        "foot": (foot * truth["foot_counts"] * (1 + (FOOT_WEIGHT - 1) * truth["foot"])).sum() / feet,
        "offset": 0.7 * (offset * near).sum() / feet,
        "colour": 0.7 * (colour * near).sum() / feet,
        "paint": 1.2 * (paint * near).sum() / feet,
        "width": 0.5 * ((answer[:, WIDTH] - truth["width"]).abs() * near).sum() / feet,
        "masks": 7 * (masks * (0.15 + 0.85 * truth["layout"][:, 2:])).mean(),
    }


def train(net: HorseNet, scenes: list[Example], steps: int, rate: float, out: Path) -> None:
    stream = batches(scenes, np.random.default_rng(0))

    def next_losses() -> Tensor:
        batch = next(stream)
        with low_precision():
            answer = net(batch["pictures"], batch["layout"])
        return torch.stack(list(losses(answer.float(), batch).values()))

    def save() -> None:
        fair = deepcopy(net)
        fair.head.bias.data[FOOT] -= np.log(FOOT_WEIGHT)  # or it would be that much too confident
        inputs = {"pictures": torch.zeros(1, 6, 64, 64, dtype=torch.uint8), "layout": torch.zeros(1, 3, 16, 16)}
        export(fair, out, inputs, ["answer"], {name: [2, 3] for name in (*inputs, "answer")})

    fit(net, next_losses, steps, rate, save)


@click.command(help=__doc__)
@click.option("--cache", type=click.Path(path_type=Path), help="A folder that keeps the rendered scenes between runs.")
@click.option("--out", type=click.Path(path_type=Path), default=FOLDER / "horses.onnx", help="The model's file.")
@click.option("--from-scratch", is_flag=True, help="Start from random weights, which takes several times the steps.")
@click.option("--scenes", "count", default=SCENES, show_default=True)
@click.option("--steps", default=STEPS, show_default=True)
def main(cache: Path | None, out: Path, from_scratch: bool, count: int, steps: int) -> None:
    start()
    net = HorseNet()
    with tempfile.TemporaryDirectory() as scratch:
        scenes = stored_scenes(count, cache or Path(scratch))
    if not from_scratch:
        sample = next(batches(scenes, np.random.default_rng(1), RESTORING_PATCHES))
        restore(net, sample["pictures"], sample["layout"])
    train(net, scenes, steps, RATE if from_scratch else WARM_RATE, out)
    if not from_scratch:
        blend(out)


if __name__ == "__main__":
    main()
