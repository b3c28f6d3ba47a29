"""The weights that training starts from."""

import subprocess
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import from_array, to_array
from torch import Tensor, nn

from models.loader import FOLDER
from tools.training.horses.net import HorseNet

FIRST_WEIGHTS = "8e0a4fcff7f1de5a8c209bd11d30e5090d34f953:models/horses.onnx"  # in git's history
# A batch norm makes a filter's length meaningless but for the pace at which it learns. This is about where it settles.
FILTER_LENGTH = 1.5


def _first_model() -> onnx.ModelProto:
    return onnx.load_from_string(subprocess.check_output(["git", "show", FIRST_WEIGHTS], cwd=FOLDER))


def _convolutions(model: onnx.ModelProto) -> list[onnx.TensorProto]:
    """The filters and the biases of each, in the order in which they run."""
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    return [stored[name] for node in model.graph.node if node.op_type == "Conv" for name in node.input[1:]]


def blend(path: Path) -> None:
    """Takes a trained model halfway back to the first. That measures better than either, as it forgets less."""
    model = onnx.load(path)
    for first, trained in zip(_convolutions(_first_model()), _convolutions(model), strict=True):
        trained.CopyFrom(from_array((to_array(first) + to_array(trained)) / 2, trained.name))
    onnx.save(model, path)


def restore(net: HorseNet, pictures: Tensor, layout: Tensor) -> None:
    """Export folded each batch norm into its convolution. They are parted again so that, on these patches, the
    network answers as the file does."""
    folded = (torch.tensor(to_array(tensor)) for tensor in _convolutions(_first_model()))
    biases: list[Tensor] = []

    def load(convolution: nn.Conv2d, _: tuple[Tensor]) -> None:
        weight, bias = next(folded), next(folded)
        convolution.weight.copy_(weight)
        biases.append(bias)
        if convolution.bias is not None:
            convolution.bias.copy_(bias)

    def unfold(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3), correction=0)
        norm.weight.copy_((variance + norm.eps).sqrt())
        norm.bias.copy_(mean + biases[-1])

    hooks = [layer.register_forward_pre_hook(load) for layer in net.modules() if isinstance(layer, nn.Conv2d)]
    hooks += [layer.register_forward_pre_hook(unfold) for layer in net.modules() if isinstance(layer, nn.BatchNorm2d)]
    with torch.no_grad():
        net.train()(pictures, layout)
        for layer in net.modules():
            if isinstance(layer, nn.Conv2d) and layer.bias is None:
                layer.weight *= FILTER_LENGTH / layer.weight.norm(dim=(1, 2, 3), p=2, keepdim=True).clamp(min=1e-6)
    for hook in hooks:
        hook.remove()
