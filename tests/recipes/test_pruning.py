import random
from copy import deepcopy
from itertools import pairwise

import imitating
import pytest
import torch
from pruning import prune
from transformers import AutoConfig, AutoModel

from aspectra.transformer.model_files import Settings
from aspectra.transformer.network import Network, padded
from aspectra.transformer.training.progress import Progress

SETTINGS = Settings(first_id=1, last_id=2, unknown_id=0)


@pytest.fixture
def wide():
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 128, "intermediate_size": 128, "num_attention_heads": 4}
    config = AutoConfig.for_model("bert", **sizes, num_hidden_layers=1, initializer_range=0.1)
    return Network(AutoModel.from_config(config, attn_implementation="eager"), categories=0).eval()


@pytest.fixture
def windows():
    rng = random.Random(0)
    return [[1, *rng.choices(range(3, 50), k=rng.randint(1, 10)), 2] for _ in range(600)]


@pytest.fixture
def rows(windows):
    return imitating.rows_of(windows, 24, random.Random(0))


@pytest.fixture
def batches(rows):
    return [imitating.Batch.of(some.long(), SETTINGS) for some in rows.split(16)]


def test_rows_hold_every_window_once_with_little_padding(windows, rows):
    stream = [token for row in rows.tolist() for token in row if token]
    starts = [place for place, token in enumerate(stream) if token == SETTINGS.first_id]
    assert sorted(stream[first:past] for first, past in pairwise([*starts, None])) == sorted(windows)
    assert len(stream) > 0.98 * rows.numel()


def test_a_window_in_a_row_is_read_as_if_it_were_alone(wide):
    first, second = [1, 7, 8, 2], [1, 9, 2]
    _, scores = imitating.Batch.of(torch.tensor([[*first, *second, 0, 0]]), SETTINGS).through(wide)
    alone = torch.cat([wide(*padded([window]))[1] for window in (first, second)], dim=1)
    assert (scores[:, :7] - alone).norm() < 0.02 * alone.norm()


def test_varying_changes_some_words_of_every_other_row_and_no_windows_ends(wide, batches, monkeypatch):
    monkeypatch.setattr(imitating, "_SWAPPED", 0.15)  # enough to count in so few rows
    ids = batches[0].ids
    changed = imitating.varied(batches[0], imitating.neighbours_of(wide), SETTINGS).ids != ids
    assert not changed[::2].any() and not changed[(ids == 1) | (ids == 2)].any()
    assert 0.05 < changed[1::2].float().mean() < 0.3


def test_pruning_takes_a_silent_head_and_twin_neurons_and_changes_next_to_nothing(wide, windows, batches):
    layer = wide.encoder.encoder.layer[0]
    with torch.no_grad():
        layer.attention.output.dense.weight[:, 32:64] = 0
        layer.output.dense.weight[:, 96:] *= 0.4
        for parameter in layer.intermediate.dense.parameters():
            parameter[96:] = parameter[:32]
    narrow = deepcopy(wide)
    prune(narrow, batches, 0.76)
    assert narrow.encoder.config.widths == [(96, 96)]
    before, after = (network(*padded(windows[:50]), exact=True)[1] for network in (wide, narrow))
    assert (after - before).norm() < 0.02 * before.norm()


def test_imitating_mends_what_was_broken(wide, rows, batches):
    narrow = deepcopy(wide)
    with torch.no_grad():
        narrow.encoder.encoder.layer[0].output.dense.weight *= 0.5
    before = imitating.distance(narrow, wide, batches[0]).item()
    imitating.imitate(narrow, wide, rows[16:], SETTINGS, steps=60, size=32, progress=Progress())
    assert imitating.distance(narrow, wide, batches[0]).item() < 0.7 * before
