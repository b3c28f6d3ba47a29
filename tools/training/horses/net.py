"""The horse model's layers: a small U-Net that answers at a quarter of its input's size."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, linear, relu

from vision.horses.detector import CHANNELS, COVER, FOOT, HAND


def _conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


def _live_and_change(pictures: Tensor, channels_last: bool) -> Tensor:
    if channels_last:  # the same as one product: splitting such channels would take a third of a training step
        mixing = torch.kron(torch.tensor([[1 / 64, 0], [1 / 32, -1 / 32]]), torch.eye(3))
        return linear(pictures.permute(0, 2, 3, 1) - 100, mixing).permute(0, 3, 1, 2)
    live, empty = pictures.chunk(2, dim=1)
    return torch.cat([(live - 100) / 64, (live - empty) / 32], dim=1)


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = _conv(width, width), _conv(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return relu(x + self.second(relu(self.first(x))))


class HorseNet(nn.Module):
    """Layers are named for the px between their answers. The coarse ones see a whole hand, or a tall piece's top."""

    def __init__(self) -> None:
        super().__init__()
        self.at2 = nn.Sequential(_conv(6, 16, 4, 2), nn.ReLU())
        self.to4, self.layout, self.at4 = _conv(16, 32, 3, 2), nn.Conv2d(3, 32, 1), _conv(32, 32)
        self.at8 = nn.Sequential(_conv(32, 56, 3, 2), nn.ReLU(), _Residual(56))
        self.at16 = nn.Sequential(_conv(56, 72, 3, 2), nn.ReLU(), _Residual(72), _conv(72, 56, 1))
        self.back8 = nn.Sequential(nn.ReLU(), _conv(56, 56), nn.ReLU(), _conv(56, 32, 1))
        self.back4 = nn.Sequential(nn.ReLU(), _conv(32, 32), nn.ReLU(), _conv(32, 48, 1), nn.ReLU())
        self.head = nn.Conv2d(48, CHANNELS, 1)
        with torch.no_grad():
            self.head.bias[[FOOT, HAND, COVER]] = -3.5  # most of a board is empty

    def forward(self, pictures: Tensor, layout: Tensor) -> Tensor:
        """`pictures` is (n, 6, h, w) from 0 to 255, live then empty; `layout` is Overhead's."""
        at2 = self.at2(_live_and_change(pictures.float(), self.training))
        at4 = relu(self.at4(relu(self.to4(at2) + self.layout(layout))))
        at8 = self.at8(at4)
        at8 = self.back8(at8 + interpolate(self.at16(at8), scale_factor=2.0))
        return self.head(self.back4(at4 + interpolate(at8, scale_factor=2.0)))
