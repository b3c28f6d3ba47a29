"""The track model's layers: a U-Net that answers at a quarter of its input's size."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from derby.teach.track.maps import PLACES, Map

WIDTHS = (32, 48, 64, 96)  # of the levels whose answers are 4, 8, 16 and 32 px apart


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Level(nn.Module):
    """Halves its input, and adds what the coarser levels make of that."""

    def __init__(self, inputs: int, widths: tuple[int, ...]) -> None:
        super().__init__()
        width, *coarser = widths
        self.down = nn.Sequential(_layer(inputs, width, 3, 2), _layer(width, width))
        self.coarser = nn.Sequential(_Level(width, widths[1:]), _layer(coarser[0], width, 1)) if coarser else None
        self.up = nn.Sequential(*(_layer(width, width) for _ in range(2 if 1 < len(widths) < len(WIDTHS) else 1)))

    def forward(self, x: Tensor) -> Tensor:
        x = self.down(x)
        if self.coarser:
            x = x + interpolate(self.coarser(x), scale_factor=2.0)
        return x + self.up(x)


class TrackNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(_layer(3, 16, 4, 2), _Level(16, WIDTHS), _layer(WIDTHS[0], 48, 1))
        self.head = nn.Conv2d(48, PLACES.stop, 1)
        with torch.no_grad():
            self.head.bias[Map.BORDER : Map.BOARD] = -3.5  # these are rare

    def forward(self, picture: Tensor) -> Tensor:
        """From (n, 3, h, w), 0 to 255, to logits."""
        return self.head(self.body((picture.float() - 128) / 64))
