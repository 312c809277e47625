import random
from copy import deepcopy

import imitating
import pytest
import torch
from pruning import prune
from transformers import AutoConfig, AutoModel

from aspectra.transformer.network import Network, padded
from aspectra.transformer.training.progress import Progress


@pytest.fixture
def wide():
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 128, "intermediate_size": 128, "num_attention_heads": 4}
    config = AutoConfig.for_model("bert", **sizes, num_hidden_layers=1, initializer_range=0.1)
    return Network(AutoModel.from_config(config), categories=0).eval()


@pytest.fixture
def batches():
    rng = random.Random(0)
    return imitating.batches_of([rng.choices(range(50), k=rng.randint(3, 12)) for _ in range(300)], rng)


def teacher_of(network):
    def run(windows):
        with torch.no_grad():
            tags, scores = network(*padded(windows), exact=True)
        return zip(tags.softmax(-1).numpy(), scores.numpy(), strict=True)

    return run


def test_pruning_takes_a_silent_head_and_twin_neurons_and_changes_next_to_nothing(wide, batches):
    layer = wide.encoder.encoder.layer[0]
    with torch.no_grad():
        layer.attention.output.dense.weight[:, 32:64] = 0
        layer.output.dense.weight[:, 96:] *= 0.4
        for parameter in layer.intermediate.dense.parameters():
            parameter[96:] = parameter[:32]
    narrow = deepcopy(wide)
    prune(narrow, batches, 0.76)
    assert narrow.encoder.config.widths == [(96, 96)]
    before, after = (network(*padded(batches[0]), exact=True)[1] for network in (wide, narrow))
    assert (after - before).norm() < 0.02 * before.norm()


def test_imitating_mends_what_was_broken(wide, batches):
    narrow, teacher = deepcopy(wide), teacher_of(wide)
    with torch.no_grad():
        narrow.encoder.encoder.layer[0].output.dense.weight *= 0.5
    before = imitating.distance(narrow, teacher, batches[0]).item()
    imitating.imitate(narrow, teacher, batches[1:] * 40, Progress())
    assert imitating.distance(narrow, teacher, batches[0]).item() < 0.7 * before
