"""The network as an int8 ONNX graph, written directly in ONNX Runtime's fused operators.

A traced export leaves attention in dozens of small nodes, and renames the weights. Here many windows lie end to
end in one row of tokens, with no padding. Activations have fixed scales and attention runs window by window, so a
window's neighbours cannot change its result.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper

from aspectra.transformer.export.weights import Weights
from aspectra.transformer.model_files import TAGGED, Array, Columns

ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
_RUNTIME = "com.microsoft"
_IR_VERSION = 11

# The lowest and highest value that each linear layer's input takes, by module name.
Ranges = Mapping[str, tuple[float, float]]


def build_graph(parameters: Mapping[str, Array], config: Mapping[str, Any], ranges: Ranges) -> bytes:
    """The graph maps tokens to their ``tags``, as probabilities, and their ``scores`` (see ``Columns``)."""
    builder = _Builder(parameters, config, ranges)
    states = builder.embeddings()
    for layer in range(config["num_hidden_layers"]):
        states = builder.layer(states, f"encoder.encoder.layer.{layer}")
    builder.heads(states)
    inputs: dict[str, list[int | str]] = {"ids": [1, "tokens"], "positions": [1, "tokens"], "lengths": ["windows"]}
    graph = helper.make_graph(
        builder.nodes,
        "aspectra",
        [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in inputs.items()],
        [_floats("tags"), _floats("scores")],
        builder.weights.initializers,
    )
    opsets = [helper.make_opsetid("", 23), helper.make_opsetid(_RUNTIME, 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString())


def _floats(name: str) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, None)


class _Builder:
    def __init__(self, parameters: Mapping[str, Array], config: Mapping[str, Any], ranges: Ranges) -> None:
        self.weights = Weights(parameters)
        self.nodes: list[NodeProto] = []
        self._parameters, self._config = parameters, config
        self._ranges = ranges

    def embeddings(self) -> str:
        prefix = "encoder.embeddings"
        table, scales = self.weights.table(f"{prefix}.word_embeddings.weight")
        words = self._node("Cast", self._node("Gather", table, "ids"), to=TensorProto.FLOAT)
        words = self._node("Mul", words, self._node("Gather", scales, "ids"))
        segment = self._node(
            "Gather", self.weights.floats(f"{prefix}.token_type_embeddings.weight"), self._integers("segment", 0)
        )
        # RoBERTa counts positions from one past its padding id.
        first = self._integers("first", 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1)
        table = self.weights.floats(f"{prefix}.position_embeddings.weight")
        positions = self._node("Gather", table, self._node("Add", "positions", first))
        return self._norm(self._node("Add", self._node("Add", words, segment), positions), prefix)

    def layer(self, states: str, prefix: str) -> str:
        packed = self._linear(states, *(f"{prefix}.attention.self.{part}" for part in ("query", "key", "value")))
        states = self._residual(self._attention(packed, prefix), states, f"{prefix}.attention.output")
        widened = self._node("Gelu", self._linear(states, f"{prefix}.intermediate.dense"), domain=_RUNTIME)
        return self._residual(widened, states, f"{prefix}.output")

    def heads(self, states: str) -> None:
        tags = self._node("MatMul", states, self._node("Transpose", self.weights.floats("tags.weight")))
        tags = self._node("Add", tags, self.weights.floats("tags.bias"))
        self._node(
            "Softmax", self._node("Reshape", tags, self._integers("tag_shape", -1, len(TAGGED), 3)), output="tags"
        )
        self._linear(states, *(f"heads.{name}" for name in Columns._fields), output="scores")

    def _attention(self, packed: str, prefix: str) -> str:
        window, attended, *parts = (f"{packed}.{name}" for name in ("window", "attended", "query", "key", "value"))
        size = self._config["hidden_size"] // self._config["num_attention_heads"]
        heads = len(self._parameters[f"{prefix}.attention.self.query.bias"]) // size  # a pruned layer has fewer
        nodes = [
            helper.make_node("Split", [window], parts, axis=2, num_outputs=3),
            helper.make_node("Attention", parts, [attended], q_num_heads=heads, kv_num_heads=heads),
        ]
        body = helper.make_graph(nodes, attended, [_floats(window)], [_floats(attended)])
        windows = self._node("SplitToSequence", packed, "lengths", axis=1)
        return self._node("ConcatFromSequence", self._node("SequenceMap", windows, body=body), axis=1)

    def _residual(self, update: str, states: str, prefix: str) -> str:
        # Not SkipLayerNormalization: its CPU kernel is several times slower than these two nodes.
        return self._norm(self._node("Add", self._linear(update, f"{prefix}.dense"), states), prefix)

    def _norm(self, states: str, prefix: str) -> str:
        scale, bias = (self.weights.floats(f"{prefix}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", states, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _linear(self, states: str, *modules: str, output: str | None = None) -> str:
        matrix, scales = self.weights.matrix(*(f"{module}.weight" for module in modules))
        bias = self.weights.floats(*(f"{module}.bias" for module in modules))
        low, high = self._ranges[modules[0]]
        size = max(high - low, 1e-6) / 255
        step = self.weights.constant(f"{modules[0]}:step", np.array(size, np.float32))
        zero = self.weights.constant(f"{modules[0]}:zero", np.array(round(-low / size), np.uint8))
        # ONNX Runtime 1.23, the last for Intel Macs, lacks the standard operator in this opset.
        quantised = self._node("QuantizeLinear", states, step, zero, domain=_RUNTIME)
        inputs = [quantised, matrix, step, scales, zero, "", bias]
        return self._node("MatMulIntegerToFloat", *inputs, domain=_RUNTIME, output=output)

    def _integers(self, name: str, *values: int) -> str:
        return self.weights.constant(name, np.array(values, np.int64))

    def _node(self, operator: str, *inputs: str, output: str | None = None, **attributes: Any) -> str:
        output = output or f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
