from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel

from aspectra.transformer.export.graph import ARCHITECTURES, build_graph
from aspectra.transformer.export.quantising import fitted_to, rounded
from aspectra.transformer.export.weights import MATRIX_LIMIT, quantise, recover
from aspectra.transformer.inference.runtime import graph_inputs, open_session
from aspectra.transformer.model_files import GRAPH_FILE
from aspectra.transformer.network import Network, padded, set_widths
from aspectra.transformer.training.checkpoint import export, from_stored


def assert_same_outputs(network, graph, ids):
    with torch.no_grad():
        tags, scores = network.eval()(*padded([ids]), exact=True)
    onnx_tags, onnx_scores = open_session(graph).run(None, next(graph_inputs([ids])))
    assert np.abs(onnx_tags - tags[0].softmax(-1).numpy()).mean() < 0.01
    assert np.linalg.norm(onnx_scores - scores.numpy()) < 0.08 * np.linalg.norm(scores.numpy())


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("widths", [(), [(8, 20), (24, 5)]])
def test_the_graph_computes_what_pytorch_does(architecture, widths):
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 4}
    config = AutoConfig.for_model(architecture, **sizes, num_hidden_layers=2, initializer_range=0.2)
    network = Network(AutoModel.from_config(config, add_pooling_layer=False), categories=3)
    set_widths(network.encoder, widths)
    ids = [2, 7, 31, 7, 49, 5, 3]
    parameters, ranges = fitted_to(network, [ids])
    assert_same_outputs(network, build_graph(parameters, config.to_dict(), ranges), ids)


def test_rounding_keeps_an_update_that_is_smaller_than_a_step():
    def stored(weight):
        values, scales = quantise(weight.numpy(), MATRIX_LIMIT)
        return torch.tensor(values * scales[:, None])

    torch.manual_seed(0)
    start, direction = stored(torch.randn(8, 200)), torch.randn(200).sign()
    inputs = direction + 0.3 * torch.randn(500, 200)
    tuned = start + 0.2 * start.abs().amax(1, keepdim=True) / MATRIX_LIMIT * direction
    learnt = (inputs @ (tuned - start).T).norm()
    assert (inputs @ (stored(tuned) - tuned).T).norm() > 0.7 * learnt
    assert (inputs @ (stored(rounded(tuned, inputs)) - tuned).T).norm() < 0.1 * learnt


def test_a_windows_scores_are_the_same_to_the_bit_among_any_neighbours(bundled):
    chance = np.random.default_rng(0)
    windows = [[101, *chance.integers(1_000, 30_000, length).tolist(), 102] for length in range(1, 33)]
    session = open_session(bundled.stored.files[GRAPH_FILE])
    tags, scores = session.run(None, next(graph_inputs(windows)))
    alone = [session.run(None, next(graph_inputs([window]))) for window in windows]
    np.testing.assert_array_equal(tags, np.concatenate([outputs[0] for outputs in alone]))
    np.testing.assert_array_equal(scores, np.concatenate([outputs[1] for outputs in alone], axis=1))


def test_the_bundled_weights_load_back_into_pytorch(bundled):
    checkpoint = from_stored(bundled.stored)
    assert_same_outputs(checkpoint.network, bundled.stored.files[GRAPH_FILE], [101, 1996, 11350, 2001, 2307, 1012, 102])


def test_exporting_recovered_weights_loses_nothing_more(tiny_transformer):
    checkpoint = from_stored(tiny_transformer.stored)
    before = checkpoint.network.state_dict()
    graph = export(replace(checkpoint, samples=[[2, 9, 3]]), tiny_transformer.manifest).files[GRAPH_FILE]
    after = recover(graph, {name: len(value) for name, value in before.items()})
    assert before.keys() - after.keys() == {"category_vectors", "link_bias"}
    for name, value in after.items():
        np.testing.assert_allclose(value, before[name], atol=1e-6)
