"""The network as an int8 ONNX graph, written directly in ONNX Runtime's fused operators.

A traced export leaves attention in dozens of small nodes, and renames the weights. Activations are
scaled over a whole tensor, so in a batch a sentence's neighbours would change its result. The graph
therefore loops over its windows one by one, which still spares Python a call, and the GIL, for each.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper

from aspectra.transformer.layout import Columns
from aspectra.transformer.weights import Array, Weights

ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
_RUNTIME = "com.microsoft"
_IR_VERSION = 8
_OUTPUTS = ("tags", "scores")


def build_graph(parameters: Mapping[str, Array], config: Mapping[str, Any]) -> bytes:
    """The graph maps each window's ``ids`` to its ``tags``, as probabilities, and ``scores`` (see ``Columns``)."""
    builder = _Builder(parameters, config)
    states = builder.embeddings("window_ids")
    for layer in range(config["num_hidden_layers"]):
        states = builder.layer(states, f"encoder.encoder.layer.{layer}")
    builder.heads(states)
    one_window = helper.make_graph(
        builder.nodes,
        "window",
        [helper.make_tensor_value_info("window_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info(f"window_{name}", TensorProto.FLOAT, None) for name in _OUTPUTS],
    )
    graph = helper.make_graph(
        [helper.make_node("SequenceMap", ["ids"], _OUTPUTS, body=one_window)],
        "aspectra",
        [helper.make_tensor_sequence_value_info("ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_sequence_value_info(name, TensorProto.FLOAT, None) for name in _OUTPUTS],
        builder.weights.initializers,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString())


class _Builder:
    def __init__(self, parameters: Mapping[str, Array], config: Mapping[str, Any]) -> None:
        self.weights = Weights(parameters)
        self.nodes: list[NodeProto] = []
        self._config = config

    def embeddings(self, ids: str) -> str:
        prefix = "encoder.embeddings"
        table, scales = self.weights.table(f"{prefix}.word_embeddings.weight")
        words = self._node("Cast", self._node("Gather", table, ids), to=TensorProto.FLOAT)
        words = self._node("Mul", words, self._node("Gather", scales, ids))
        segment = self._node(
            "Gather", self.weights.floats(f"{prefix}.token_type_embeddings.weight"), self._integers("segment", 0)
        )
        # RoBERTa counts positions from one past its padding id.
        first = self._integers("first", 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1)
        past = self._node("Add", self._node("Shape", ids, start=1), first)
        positions = self._node("Slice", self.weights.floats(f"{prefix}.position_embeddings.weight"), first, past)
        return self._norm(self._node("Add", self._node("Add", words, segment), positions), prefix)

    def layer(self, states: str, prefix: str) -> str:
        packed = self._linear(states, *(f"{prefix}.attention.self.{part}" for part in ("query", "key", "value")))
        parts = [f"{packed}.{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [packed], parts, axis=2))
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        states = self._residual(attended, states, f"{prefix}.attention.output")
        widened = self._node("Gelu", self._linear(states, f"{prefix}.intermediate.dense"), domain=_RUNTIME)
        return self._residual(widened, states, f"{prefix}.output")

    def heads(self, states: str) -> None:
        tags = self._node("MatMul", states, self._node("Transpose", self.weights.floats("tags.weight")))
        tags = self._node("Add", tags, self.weights.floats("tags.bias"))
        self._node("Softmax", self._node("Reshape", tags, self._integers("tag_shape", -1, 2, 3)), output="window_tags")
        self._linear(states, *(f"heads.{name}" for name in Columns._fields), output="window_scores")

    def _residual(self, update: str, states: str, prefix: str) -> str:
        # Not SkipLayerNormalization: its CPU kernel is several times slower than these two nodes.
        return self._norm(self._node("Add", self._linear(update, f"{prefix}.dense"), states), prefix)

    def _norm(self, states: str, prefix: str) -> str:
        scale, bias = (self.weights.floats(f"{prefix}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", states, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _linear(self, states: str, *modules: str, output: str | None = None) -> str:
        matrix, scales = self.weights.matrix(*(f"{module}.weight" for module in modules))
        bias = self.weights.floats(*(f"{module}.bias" for module in modules))
        return self._node("DynamicQuantizeMatMul", states, matrix, scales, "", bias, domain=_RUNTIME, output=output)

    def _integers(self, name: str, *values: int) -> str:
        return self.weights.constant(name, np.array(values, np.int64))

    def _node(self, operator: str, *inputs: str, output: str | None = None, **attributes: Any) -> str:
        output = output or f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
