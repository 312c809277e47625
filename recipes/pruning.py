"""Removing the attention heads and neurons that matter least for their time, by the Optimal Brain Surgeon's method."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from imitating import Batch, weighed
from torch import Tensor, nn
from torch.nn import functional

from aspectra.transformer.network import Network, set_widths

# A cut takes this many inputs from a layer's output matrix: those of one head, or so many neurons.
_CUT = 32
# In the int8 graph, a head takes as long as so many neurons.
_NEURONS_PER_HEAD = 85
_DAMPING = 0.01


class _Cut(NamedTuple):
    """The harm that one more cut does, and what is then left of an output matrix."""

    harm: float
    kept: Tensor
    weight: Tensor


def prune(network: Network, batches: Sequence[Batch], share: float) -> None:
    """Keep this share of the time that heads and neurons take."""
    layers = network.encoder.encoder.layer
    # For each output matrix: the matrices that feed it, and how many of its inputs must go together.
    blocks: dict[nn.Linear, tuple[list[nn.Linear], int]] = {}
    for layer in layers:
        attention = layer.attention.self
        blocks[layer.attention.output.dense] = [attention.query, attention.key, attention.value], _CUT
        blocks[layer.output.dense] = [layer.intermediate.dense], 1
    inputs, gradients = _observed(network, list(blocks), batches)
    network.requires_grad_(False)
    saving = {output: _CUT if unit == 1 else _NEURONS_PER_HEAD for output, (_, unit) in blocks.items()}
    to_save = (1 - share) * sum(saving[output] * output.in_features / _CUT for output in blocks)
    cuts = {output: _cuts(output.weight, inputs[output], gradients[output], blocks[output][1]) for output in blocks}
    offered, made = {output: next(cuts[output]) for output in blocks}, {}
    while to_save > 0:
        output = min(offered, key=lambda output: offered[output].harm / saving[output])
        made[output], to_save = offered.pop(output), to_save - saving[output]
        if following := next(cuts[output], None):
            offered[output] = following
    for output, (_, kept, weight) in made.items():
        mean = inputs[output].mean(0)
        output.bias += output.weight @ mean - weight @ mean[kept]
        output.weight.data = weight
        for feeding in blocks[output][0]:
            feeding.weight.data, feeding.bias.data = feeding.weight[kept], feeding.bias[kept]
    state = network.state_dict()
    widths = [output.weight.shape[1] for output in blocks]
    set_widths(network.encoder, list(zip(widths[::2], widths[1::2], strict=True)))
    network.load_state_dict(state)


def _observed(
    network: Network, outputs: Sequence[nn.Linear], batches: Sequence[Batch]
) -> tuple[dict[nn.Linear, Tensor], dict[nn.Linear, Tensor]]:
    """Each matrix's inputs, and gradients at its outputs whose covariance is the curvature of the imitation's loss."""
    inputs, gradients, results = defaultdict(list), defaultdict(list), {}

    def note(module: nn.Linear, given: tuple[Tensor], result: Tensor) -> None:
        inputs[module].append(given[0].detach().flatten(0, 1).float())
        results[module] = result

    hooks = [output.register_forward_hook(note) for output in outputs]
    for batch in batches:
        logits, scores = batch.through(network.eval())
        tags = logits.detach().softmax(-1)
        drawn = torch.multinomial(tags.flatten(0, -2), 1)[:, 0]
        read = torch.cat([part.flatten() for part in weighed(scores, tags, scores.detach(), batch, network.columns)])
        loss = functional.cross_entropy(logits.flatten(0, -2), drawn, reduction="sum") + read @ torch.randn_like(read)
        for output, gradient in zip(results, torch.autograd.grad(loss, list(results.values())), strict=True):
            gradients[output].append(gradient.flatten(0, 1).float())
    for hook in hooks:
        hook.remove()
    return {o: torch.cat(inputs[o]) for o in outputs}, {o: torch.cat(gradients[o]) for o in outputs}


def _cuts(weight: Tensor, inputs: Tensor, gradients: Tensor, unit: int) -> Iterator[_Cut]:
    """Cut after cut, the least harmful first. The inputs that stay stand in for those that go, by least squares."""
    covariance, curvature = inputs.T.cov(), gradients.T.cov()
    covariance.diagonal().add_(_DAMPING * covariance.diagonal().mean())
    inverse, kept = covariance.inverse(), torch.arange(weight.shape[1])
    while len(kept) > 2 * _CUT:
        units, effects = torch.arange(len(kept)).view(-1, unit), weight.T @ curvature @ weight
        within = units[:, :, None], units[:, None, :]
        harms = (inverse[within].inverse() * effects[within]).sum((1, 2))
        gone = units[harms.argsort()[: _CUT // unit]].flatten()
        stays = ~torch.isin(torch.arange(len(kept)), gone)
        pivot = inverse[gone][:, gone].inverse()
        shift = pivot @ inverse[gone]
        weight = (weight - weight[:, gone] @ shift)[:, stays]
        inverse, kept = (inverse - inverse[:, gone] @ shift)[stays][:, stays], kept[stays]
        yield _Cut(float((pivot * effects[gone][:, gone]).sum()), kept, weight)
