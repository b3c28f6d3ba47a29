"""The deck reader's two networks, and their losses. Both take pictures as (n, height, width, layers), 0 to 255."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from derby.teach.deck.numbers import CLOSE_UP, EVEN_ODDS, STEEPNESS, UNKNOWN
from derby.teach.deck.places import NUMBER, PAINT, SHIFT, SIZE, STRIDE, VIEW_WH
from tools.training.learning import low_precision
from tools.training.numbers.examples import WIDER, Example

UNREAD = -100  # the label that cross_entropy leaves out
TURNED_SHARE = 0.22  # of the decks, whose numbers are shown turned or mirrored
PEAK = 1.1  # cells: the standard deviation of the peak that marks a place


def _layer(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _doubled(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2.0)


class PlaceFinder(nn.Module):
    """From the view of a stack: the maps named in `places`, and the logits of how the cards are turned."""

    outputs = ("maps", "turn")
    shape = (VIEW_WH[1], VIEW_WH[0], 9)
    decks = 16  # in a batch

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(9, 16, 2, 4), _layer(16, 32, 2))
        self.middle = nn.Sequential(_layer(32, 48, 2), _layer(48, 48))
        self.coarse = nn.Sequential(_layer(48, 64, 2), _layer(64, 64), _layer(64, 64))
        self.whole = nn.Linear(64, 48)
        self.from_coarse, self.merged_middle = nn.Conv2d(64, 48, 1), _layer(48, 48)
        self.from_middle, self.merged_fine = nn.Conv2d(48, 32, 1), _layer(32, 32)
        self.maps, self.turn = nn.Conv2d(32, SIZE + 1, 1), nn.Linear(64, 4)
        with torch.no_grad():
            self.maps.bias[: PAINT + 1] = -3  # most of a card is neither number nor horse

    def forward(self, views: Tensor) -> tuple[Tensor, ...]:
        fine = self.fine(views.permute(0, 3, 1, 2) / 64 - 1)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        wide = self.from_coarse(coarse) + self.whole(coarse.amax((2, 3)))[..., None, None]
        middle = self.merged_middle(middle + _doubled(wide))
        return self.maps(self.merged_fine(fine + _doubled(self.from_middle(middle)))), self.turn(coarse.mean((2, 3)))

    def loss(self, batch: list[Example], rng: Generator) -> Tensor:
        views, points, paint, turns = map(
            torch.from_numpy, map(np.stack, zip(*(_flipped(one, rng) for one in batch), strict=True))
        )
        with low_precision():
            maps, turn = (output.float() for output in self(views.float()))
        cells = torch.stack(torch.meshgrid(*map(torch.arange, maps.shape[:1:-1]), indexing="xy")) + 0.5
        shifts = points.float()[..., None, None] / STRIDE - cells
        peaks = torch.exp(-shifts.square().sum(2) / (2 * PEAK**2))
        wanted = torch.stack([peaks[:, :3].amax(1), peaks[:, 3::2].amax(1), peaks[:, 4], paint / 255], 1)
        missed = functional.binary_cross_entropy_with_logits(maps[:, : PAINT + 1], wanted, reduction="none")
        sizes = torch.tensor([one.size for one in batch]).float().div(STRIDE).log().view(-1, 1, 1)
        off = (maps[:, None, SHIFT] - shifts[:, :3]).abs().sum(2) + 4 * (maps[:, SIZE] - sizes).abs()[:, None]
        weights = peaks[:, :3] ** 2
        return (
            25 * missed[:, NUMBER].mean()
            + 15 * missed[:, NUMBER + 1 : PAINT].sum(1).mean()
            + 5 * missed[:, PAINT].mean()
            + 0.5 * (off * weights).sum() / weights.sum()
            + 0.25 * functional.cross_entropy(turn, turns)
        )


def _flipped(example: Example, rng: Generator) -> tuple[np.ndarray, ...]:
    """One of its views, perhaps mirrored each way, with the colour channels shuffled."""
    shuffle = rng.permutation(3)
    layers = example.views[int(rng.random() < 0.4)].take([*shuffle, *shuffle + 3, 6, 7, 8], 2)
    points, paint, turn = example.points.copy(), example.paint, example.turn
    for axis in np.flatnonzero(rng.random(2) < 0.5).tolist():
        layers, paint = np.flip(layers, 1 - axis), np.flip(paint, 1 - axis)
        points[:, axis] = VIEW_WH[axis] - points[:, axis]
        turn += 2 * (turn % 2 != axis)
    return layers, points, paint, np.array(turn % 4)


class NumberReader(nn.Module):
    """From a close-up: the logits of its value and of its being upright, and a look that is the same for like signs."""

    outputs = ("value", "upright", "look")
    shape = (CLOSE_UP, CLOSE_UP, 3)
    decks = 6

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            *(_layer(3, 16, 2, 4), _layer(16, 32), _layer(32, 64, 2), _layer(64, 64)),
            *(_layer(64, 96, 2), _layer(96, 96), _layer(96, 64, 2)),
            *(nn.Flatten(), nn.Linear(576, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU()),
        )
        self.value, self.upright, self.look = nn.Linear(192, UNKNOWN + 1), nn.Linear(192, 1), nn.Linear(192, 32)

    def forward(self, close_ups: Tensor) -> tuple[Tensor, ...]:
        x = close_ups.permute(0, 3, 1, 2)
        x = x - x.mean((2, 3), keepdim=True)
        features = self.features(x / (x.square().mean((1, 2, 3), keepdim=True).sqrt() + 4))
        return self.value(features), self.upright(features)[:, 0], functional.normalize(self.look(features).float())

    def loss(self, batch: list[Example], rng: Generator) -> Tensor:
        poses = rng.integers(1, 8, len(batch)) * (rng.random(len(batch)) < TURNED_SHARE)
        close_ups = torch.cat([_reframed(one.close_ups, pose, rng) for one, pose in zip(batch, poses, strict=True)])
        with low_precision():
            value, upright, look = (output.float() for output in self(close_ups))
        classes = np.stack(
            [np.where(one.handed and pose, UNREAD, one.classes) for one, pose in zip(batch, poses, strict=True)]
        )
        uprights = torch.from_numpy(poses == 0).float().repeat_interleave(classes.shape[1])
        # The log odds that two numbers of one deck are the same.
        values = torch.from_numpy(np.stack([one.values for one in batch]))
        looks = look.view(len(batch), -1, look.shape[1])
        alike = STEEPNESS * (looks @ looks.transpose(1, 2) - EVEN_ODDS)
        return (
            functional.cross_entropy(value, torch.from_numpy(classes.ravel()), label_smoothing=0.005)
            + 0.5 * functional.binary_cross_entropy_with_logits(upright, uprights)
            + 1.5 * functional.binary_cross_entropy_with_logits(alike, (values[..., None] == values[:, None]).float())
        )


def _reframed(close_ups: np.ndarray, pose: int, rng: Generator) -> Tensor:
    """One deck's close-ups, framed as wrongly as a place may be found, in other colours and with sensor noise."""
    count = len(close_ups)
    posed = np.rot90(close_ups[:, :, :: -1 if pose > 3 else 1], pose, (1, 2)).take(rng.permutation(3), 3)
    frames = np.eye(2, 3) * np.exp(rng.normal(0, 0.1) + rng.normal(0, 0.035, (2, 1))) / WIDER
    frames = frames + rng.normal(0, (0.015, 0.02, 0.035), (count, 2, 3)) + rng.normal(0, (0, 0.02, 0.035), (2, 3))
    grid = functional.affine_grid(torch.from_numpy(frames).float(), [count, 3, CLOSE_UP, CLOSE_UP], False)
    pictures = torch.from_numpy(posed).permute(0, 3, 1, 2).float()
    framed = functional.grid_sample(pictures, grid, "bilinear", "border", False).permute(0, 2, 3, 1)
    return (framed * rng.choice((1, 1, 1, -1)) + torch.randn(framed.shape[1:]) * rng.uniform(0, 3)).contiguous()
