"""What the trainings share: a repeatable start, the optimiser and its schedule, and the export."""

import time
from collections.abc import Callable, Iterable
from copy import deepcopy
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from torch import Tensor, nn

DECAY, MOMENTUM = 0.03, 0.93  # Muon's
ADAM_SHARE = 0.4  # of Muon's learning rate, for the weights that it leaves to Adam
WARM_UP = 50  # steps
LONGEST_GRADIENT = 3.0  # its norm: one odd batch must not throw the weights off
REPORT_EVERY = 500  # steps


def start() -> None:
    """On one thread, the result does not depend on the number of cores."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)


def low_precision(wanted: bool = True) -> torch.autocast:
    """bfloat16 is three times as fast on a processor that has it, and far slower on any other."""
    return torch.autocast("cpu", torch.bfloat16, wanted and torch.cpu.get_capabilities().get("avx512_bf16", False))


def fit(net: nn.Module, losses: Callable[[], Tensor], steps: int, rate: float, save: Callable[[], None]) -> None:
    """Lowers the sum of `losses`, which takes a new batch each call. Muon moves the hidden filters, Adam the rest."""
    net.train().to(memory_format=torch.channels_last)
    hidden = [p for name, p in net.named_parameters() if p.ndim > 1 and "head" not in name and "layout" not in name]
    momenta = {weights: torch.zeros_like(weights) for weights in hidden}
    adam = torch.optim.Adam([p for p in net.parameters() if p not in momenta], betas=(0.9, 0.99), fused=True)
    recent = []
    for step in range(1, steps + 1):
        parts = losses()
        net.zero_grad()
        parts.sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), LONGEST_GRADIENT)
        pace = rate * min(step / WARM_UP, 1, (steps - step) / (0.8 * steps) + 0.005)
        adam.param_groups[0]["lr"] = ADAM_SHARE * pace
        adam.step()
        with torch.no_grad():
            for weights, momentum in momenta.items():
                momentum.lerp_(weights.grad, 1 - MOMENTUM)
                weights.mul_(1 - pace * DECAY).sub_(_orthogonal(weights.grad.lerp(momentum, MOMENTUM)), alpha=pace)
        recent.append(parts.detach().numpy())
        if step % REPORT_EVERY == 0 or step == steps:
            means = " ".join(f"{mean:.3f}" for mean in np.mean(recent[-REPORT_EVERY:], axis=0))
            click.echo(f"step {step}, {time.process_time():.0f} s of CPU, losses {means}")
            save()


def _orthogonal(gradient: Tensor) -> Tensor:
    """Keller Jordan's Muon: the gradient with its singular values evened out. Torch's takes no convolutions."""
    x = gradient.flatten(1)
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
    return x.view(gradient.shape)


def export(
    net: nn.Module, path: Path, inputs: dict[str, Tensor], outputs: Iterable[str], free: dict[str, list[int]]
) -> None:
    """`free` names the axes that may have any length. The exporter folds each batch norm into its convolution."""
    torch.onnx.export(
        deepcopy(net).eval().to(memory_format=torch.contiguous_format),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_axes={name: {axis: f"{name}_{axis}" for axis in axes} for name, axes in free.items()},
        opset_version=17,
        dynamo=False,
    )
