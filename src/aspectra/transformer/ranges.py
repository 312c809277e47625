"""The range of each linear layer's input, from which the int8 graph takes its fixed scales."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn

from aspectra.transformer.graph import Ranges
from aspectra.transformer.network import Network, padded


@torch.no_grad()
def input_ranges(network: Network, windows: Sequence[list[int]]) -> Ranges:
    """Each range includes zero, which eight bits must hold exactly."""
    ranges: dict[str, tuple[float, float]] = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        low, high = ranges.get(name, (0.0, 0.0))
        ranges[name] = min(low, float(inputs[0].min())), max(high, float(inputs[0].max()))

    layers = [(name, module) for name, module in network.named_modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(partial(record, name)) for name, module in layers]
    network.eval()
    for window in windows:
        network(*padded([window]), exact=True)
    for hook in hooks:
        hook.remove()
    return ranges
