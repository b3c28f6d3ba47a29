"""Trains models/cards.onnx: `python -m tools.training.cards.train`."""

from pathlib import Path

import click
import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from models.loader import FOLDER
from tools.training.cards.net import CardNet
from tools.training.cards.scenes import SCENE_PX, Scene, make_scene
from tools.training.cards.stock import make_stock
from tools.training.learning import export, fit, start
from vision.cards.finder import ANGLES, CELL_PX, EDGE_PX, LENGTHS_PX, OFFSET_PX, USUAL_QUADS, cell_centres
from vision.geometry import sides
from vision.reading import Array

SCENES, STEPS, BATCH = 9000, 7000, 12
PATCH_PX = 144
RATE = 0.008
SHOWN = (0.55, 0.95)  # shares of a card in view over which its score rises from 0 to 1
SIZE_FADE = 1.35  # factor beyond LENGTHS_PX at which a card's score has fallen to 0
PEAK_PX, VOTING_PX = 6.5, 14.0  # from a card's centre: the spread of its score, and the cells that give its corners
CORNER_WEIGHT, EDGE_WEIGHT = 0.6, 15.0  # bring those losses to about the size of the scores'
_CELLS = cell_centres(PATCH_PX // CELL_PX, PATCH_PX // CELL_PX)


def patch(scene: Scene, rng: Generator) -> tuple[Array, Array, Array]:
    """The scene shifted, turned, mirrored and tinted, with its cards' corners and edges."""
    left, top = rng.integers((SCENE_PX - PATCH_PX) // EDGE_PX + 1, size=2)
    edges, x, y = scene.edges[top:, left:][: PATCH_PX // EDGE_PX, : PATCH_PX // EDGE_PX], left * EDGE_PX, top * EDGE_PX
    picture, quads = scene.picture[y : y + PATCH_PX, x : x + PATCH_PX], scene.quads - (x, y)
    if rng.random() < 0.5:
        picture, quads, edges = cv2.transpose(picture), quads[:, ::-1, ::-1], edges.T
    for axis in np.flatnonzero(rng.random(2) < 0.5).tolist():
        picture, quads, edges = cv2.flip(picture, 1 - axis), quads[:, ::-1], np.flip(edges, 1 - axis)
        quads[..., axis] = PATCH_PX - 1 - quads[..., axis]
    channels = np.eye(3)[rng.permutation(3)] if rng.random() < 0.3 else np.eye(3)
    saturation = rng.uniform(0.5, 1.2)
    tint = (saturation * channels + (1 - saturation) / 3) * np.exp(rng.normal(0, 0.08, (3, 1)))
    return cv2.transform(picture, tint), quads, edges


def targets(quads: Array, shown: Array) -> tuple[Array, Array, Array]:
    """For each angle and cell: the score, the corners' offsets from the usual quad there, and how much those count."""
    scores, weights = np.zeros((2, ANGLES, len(_CELLS)), np.float32)
    offsets = np.zeros((ANGLES, len(_CELLS), 8), np.float32)
    length = sides(quads).max(axis=1)
    oversize = np.maximum(length / LENGTHS_PX[1], LENGTHS_PX[0] / length)
    wholeness = np.interp(shown, SHOWN, (0, 1)) * np.interp(oversize, (1, SIZE_FADE), (1, 0))
    for index in np.argsort(wholeness)[np.sort(wholeness) > 0]:
        quad = quads[index]
        distances = np.linalg.norm(_CELLS - quad.mean(axis=0), axis=1)
        near = np.flatnonzero(distances < VOTING_PX)
        along = quad[1] - quad[0] + quad[2] - quad[3]
        turn = np.arctan2(along[1], along[0]) / np.pi * ANGLES
        for step in (int(np.floor(turn)), int(np.floor(turn)) + 1):
            half_turns, angle = divmod(step, ANGLES)
            share = wholeness[index] * min(1, 1.5 * (1 - abs(turn - step)))
            peak = share * np.exp(-0.5 * (distances[near] / PEAK_PX) ** 2)
            won = peak > scores[angle, near]
            cells, corners = near[won], quad[[2, 3, 0, 1]] if half_turns % 2 else quad
            scores[angle, cells], weights[angle, cells] = peak[won], np.sqrt(peak[won]) * wholeness[index]
            offsets[angle, cells] = (corners - USUAL_QUADS[angle] - _CELLS[cells, None]).reshape(-1, 8)
    return scores, offsets, weights


def losses(net: CardNet, scenes: list[Scene], rng: Generator) -> Tensor:
    """Those of the scores, the corners and the edges."""
    examples = []
    for index in rng.integers(len(scenes), size=BATCH):
        picture, quads, edge_map = patch(scenes[index], rng)
        examples.append((picture, edge_map, *targets(quads, scenes[index].shown)))
    pictures, edges, scores, offsets, weights = (torch.from_numpy(np.stack(one)) for one in zip(*examples, strict=True))
    answer, edge_logits = net(pictures)
    answer = answer.flatten(2)
    logits, voting = answer[:, :ANGLES], weights > 0
    entropy = functional.binary_cross_entropy_with_logits(logits, scores, reduction="none")
    focus = (logits.detach().sigmoid() - scores).abs() + 0.05  # bare table is soon learnt
    corners = answer[:, ANGLES:].unflatten(1, (ANGLES, 8)).transpose(2, 3)[voting] * OFFSET_PX
    errors = functional.smooth_l1_loss(corners, offsets[voting], reduction="none", beta=0.3).mean(dim=1)
    off_edge = functional.binary_cross_entropy_with_logits(edge_logits[:, 0], edges / 255)
    off_corner = (errors * weights[voting]).sum() / (weights.sum() + 1)
    return torch.stack([(entropy * focus).sum() / (4 * BATCH), CORNER_WEIGHT * off_corner, EDGE_WEIGHT * off_edge])


def train(scenes: list[Scene], steps: int, rng: Generator, out: Path) -> None:
    net, inputs = CardNet(), {"pictures": torch.zeros(1, 64, 64, 3, dtype=torch.uint8)}
    free = {"pictures": [1, 2], "answer": [2, 3], "edges": [2, 3]}
    fit(net, lambda: losses(net, scenes, rng), steps, RATE, lambda: export(net, out, inputs, ["answer", "edges"], free))


@click.command(help=__doc__)
@click.option("--out", type=click.Path(path_type=Path), default=FOLDER / "cards.onnx", help="The model's file.")
@click.option("--scenes", "count", default=SCENES, show_default=True)
@click.option("--steps", default=STEPS, show_default=True)
def main(out: Path, count: int, steps: int) -> None:
    start()
    rng = np.random.default_rng(0)
    stock = make_stock(rng, count)
    train([make_scene(rng, stock) for _ in range(count)], steps, rng, out)


if __name__ == "__main__":
    main()
