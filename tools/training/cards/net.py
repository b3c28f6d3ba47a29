"""The card finder's layers: a small U-Net that gives scores and corners for cells, and a map of edges."""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate, pixel_shuffle, relu

from tools.training.learning import low_precision
from vision.cards.finder import ANGLES

FAINT_EDGE_GAIN = 14.0  # brings a white card's edge on another white card up to the strength of print


def _conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    nn.init.orthogonal_(convolution.weight)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_conv(width, width), nn.ReLU(), _conv(width, width))

    def forward(self, x: Tensor) -> Tensor:
        return relu(x + self.body(x))


class CardNet(nn.Module):
    """Layers are named for the px between their answers."""

    def __init__(self) -> None:
        super().__init__()
        self.at4 = nn.Sequential(
            _conv(4, 16, 4, 2), nn.ReLU(), _conv(16, 32, 4, 2), nn.ReLU(), _conv(32, 32), nn.ReLU()
        )
        self.at8 = nn.Sequential(_conv(32, 64, 4, 2), nn.ReLU(), _Residual(64))
        self.at16 = nn.Sequential(_conv(64, 80, 2, 2), nn.ReLU(), _Residual(80), _conv(80, 64, 1))
        self.back8 = nn.Sequential(nn.ReLU(), _Residual(64), _conv(64, 128, 1), nn.ReLU())
        self.head = nn.Conv2d(128, ANGLES * 9, 1)
        self.to4, self.back4 = _conv(128, 32, 1), nn.Sequential(nn.ReLU(), _conv(32, 16), nn.ReLU())
        self.edge_head = nn.Conv2d(16, 4, 1)
        with torch.no_grad():
            self.edge_head.bias[:] = -2.5
            self.head.weight *= 0.1
            self.head.bias[:ANGLES] = -4.5  # most of a table is bare

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """`pictures` is (n, h, w, 3) in uint8. In the logarithm, a dim room has the same edges as a bright one."""
        levels = (pictures.float() + 12).log() - 4.7
        grey = (levels[..., 0] + levels[..., 1] + levels[..., 2])[:, None] / 3
        steps = (FAINT_EDGE_GAIN * (grey - interpolate(avg_pool2d(grey, 2), scale_factor=2.0))).tanh()
        inputs = torch.cat([levels, steps[:, 0, :, :, None]], dim=3).permute(0, 3, 1, 2)
        with low_precision(self.training):
            at4 = self.at4(inputs)
            at8 = self.at8(at4)
            features = self.back8(at8 + interpolate(self.at16(at8), scale_factor=2.0))
            fine = self.back4(at4 + interpolate(self.to4(features), scale_factor=2.0))
        return self.head(features.float()), pixel_shuffle(self.edge_head(fine.float()), 2)
