"""The yardsticks of benchmarks/speed.py. Each returns seconds of arithmetic alone, without loading."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from onnx import TensorProto, helper, numpy_helper

import aspectra
from aspectra.text import split
from aspectra.transformer.inference.runtime import graph_inputs, open_session
from aspectra.transformer.inference.windows import Windower
from aspectra.transformer.model_files import ENCODER_FILE, GRAPH_FILE, SETTINGS_FILE, TOKENIZER_FILE, Settings

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def token_ids(model: aspectra.Model, sentences: Sequence[str]) -> list[list[int]]:
    windower = Windower(model.stored.files[TOKENIZER_FILE].decode(), Settings(**model.stored.json(SETTINGS_FILE)))
    return [window.ids for text in sentences for window in windower.windows(split(text).sentences)]


def pytorch_seconds(sentences: Sequence[str], threads: int) -> float:
    """Float32 MiniLM-L6 over length-sorted batches of 32, already tokenised."""
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(threads)
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
    rows = sorted(tokenizer(list(sentences))["input_ids"], key=len)
    batches = [tokenizer.pad({"input_ids": rows[at : at + 32]}, return_tensors="pt") for at in range(0, len(rows), 32)]
    with torch.inference_mode():
        encoder(**batches[0])
        started = time.perf_counter()
        for batch in batches:
            encoder(**batch)
    return time.perf_counter() - started


def bare_encoder_seconds(model: aspectra.Model, windows: Sequence[list[int]], threads: int) -> float:
    """The bundled int8 graph on ready token ids, with its outputs thrown away."""
    session = open_session(model.stored.files[GRAPH_FILE])
    calls = list(graph_inputs(windows))
    session.run(None, calls[0])
    started = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda call: len(session.run(None, call)), calls))
    return time.perf_counter() - started


def limit_seconds(model: aspectra.Model, windows: Sequence[list[int]], threads: int) -> tuple[float, float]:
    """How long the encoder's weight products would take at the machine's int8 rate, and that rate per second."""
    config = model.stored.json(ENCODER_FILE)
    narrow, wide, rows, repeats = config["hidden_size"], config["intermediate_size"], 512, 600
    weights = numpy_helper.from_array(np.ones((narrow, wide), np.int8), "weights")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rows", "weights"], ["products"])],
        "product",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, [rows, narrow])],
        [helper.make_tensor_value_info("products", TensorProto.INT32, [rows, wide])],
        [weights],
    )
    opsets = [helper.make_opsetid("", 17)]
    session = open_session(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())
    call = {"rows": np.ones((rows, narrow), np.uint8)}
    started = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda _: len(session.run(None, call)), range(repeats * threads)))
    rate = 2 * rows * narrow * wide * repeats * threads / (time.perf_counter() - started)
    operations_per_token = 2 * narrow * sum(4 * attention + 2 * neurons for attention, neurons in config["widths"])
    return sum(map(len, windows)) * operations_per_token / rate, rate
