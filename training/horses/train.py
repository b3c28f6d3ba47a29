"""Trains models/horses.onnx: `python -m training.horses.train`."""

import tempfile
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.loader import FOLDER
from training.horses.net import HorseNet
from training.horses.patches import patch
from training.horses.scenes import Example, example
from training.horses.weights import restore
from vision.horses.detector import COLOUR, COVER, FOOT, HAND, OFFSET, PAINT, WIDTH

SCENES, STEPS = 1300, 14_000
BATCH = 12
MATRIX_RATE, OTHER_RATE = 0.008, 0.003
DECAY = 0.03
FOOT_WEIGHT = 1.5  # a missed foot costs this many invented ones
REPORT_EVERY = 1000
WARM_PACE = 0.45  # of the rates, for a model that is trained already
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


def _orthogonal(gradient: Tensor) -> Tensor:
    """The gradient with its singular values evened out, by Keller Jordan's Newton-Schulz coefficients."""
    x = gradient.flatten(1)
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
    return x.view(gradient.shape)


def train(net: HorseNet, scenes: list[Example], steps: int, top_pace: float) -> None:
    """Muon for the hidden convolutions and Adam for the rest. Torch's own Muon takes no convolutions."""
    net.train().to(memory_format=torch.channels_last)
    hidden = {name: p for name, p in net.named_parameters() if p.ndim == 4 and not name.startswith(("head", "layout"))}
    momenta = {name: torch.zeros_like(weights) for name, weights in hidden.items()}
    adam = torch.optim.Adam(
        [p for name, p in net.named_parameters() if name not in hidden], betas=(0.9, 0.99), fused=True
    )
    recent = []
    for step, batch in zip(range(1, steps + 1), batches(scenes, np.random.default_rng(0)), strict=False):
        pace = top_pace * min(step / 50, 1, (steps - step) / (0.8 * steps) + 0.005)
        with torch.autocast("cpu", torch.bfloat16):
            answer = net(batch["pictures"], batch["layout"])
        parts = losses(answer.float(), batch)
        net.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 3.0)
        adam.param_groups[0]["lr"] = OTHER_RATE * pace
        adam.step()
        with torch.no_grad():
            for name, weights in hidden.items():
                momenta[name].lerp_(weights.grad, 0.07)
                weights.mul_(1 - MATRIX_RATE * pace * DECAY)
                weights.sub_(_orthogonal(weights.grad.lerp(momenta[name], 0.93)), alpha=MATRIX_RATE * pace)
        recent.append([part.item() for part in parts.values()])
        if step % REPORT_EVERY == 0:
            means = np.mean(recent[-REPORT_EVERY:], axis=0)
            click.echo(f"{step:6} " + "  ".join(f"{name} {mean:.3f}" for name, mean in zip(parts, means, strict=True)))


def export(net: HorseNet, path: Path) -> None:
    """The exporter folds each batch norm into its convolution."""
    inputs = torch.zeros(1, 6, 64, 64, dtype=torch.uint8), torch.zeros(1, 3, 16, 16)
    cells = {2: "rows", 3: "columns"}
    torch.onnx.export(
        net.eval().to(memory_format=torch.contiguous_format),
        inputs,
        path,
        input_names=["pictures", "layout"],
        output_names=["answer"],
        dynamic_axes={"pictures": {2: "height", 3: "width"}, "layout": cells, "answer": cells},
        opset_version=17,
        dynamo=False,
    )


@click.command(help=__doc__)
@click.option("--cache", type=click.Path(path_type=Path), help="A folder that keeps the rendered scenes between runs.")
@click.option("--out", type=click.Path(path_type=Path), default=FOLDER / "horses.onnx", help="The model's file.")
@click.option("--from-scratch", is_flag=True, help="Start from random weights, which takes several times the steps.")
@click.option("--scenes", "count", default=SCENES, show_default=True)
@click.option("--steps", default=STEPS, show_default=True)
def main(cache: Path | None, out: Path, from_scratch: bool, count: int, steps: int) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # the result then does not depend on the number of cores
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    net = HorseNet()
    with tempfile.TemporaryDirectory() as scratch:
        scenes = stored_scenes(count, cache or Path(scratch))
    if not from_scratch:
        sample = next(batches(scenes, np.random.default_rng(1), RESTORING_PATCHES))
        restore(net, sample["pictures"], sample["layout"])
    train(net, scenes, steps, 1 if from_scratch else WARM_PACE)
    net.head.bias.data[FOOT] -= np.log(FOOT_WEIGHT)  # or it would be that much too confident
    export(net, out)


if __name__ == "__main__":
    main()
