"""Builds an int8 ONNX graph for a BERT classifier from its published weights, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_FUSED = "com.microsoft"  # onnxruntime's own operators
# Seven bits: with eight, the sums overflow on processors that lack VNNI.
_PEAK = 63


def classifier_graph(folder: Path) -> bytes:
    """Takes one text's `ids` and `types`, each int32 of shape (1, tokens), and gives its logits."""
    config = json.loads((folder / "config.json").read_text("utf-8"))
    graph = _Graph(load_file(folder / "model.safetensors"), config)
    state = graph.embeddings("bert.embeddings")
    for layer in range(config["num_hidden_layers"]):
        state = graph.encoder_layer(state, f"bert.encoder.layer.{layer}")
    first_token = graph.node("Gather", state, graph.constant(np.array(0)), axis=1)
    pooled = graph.node("Tanh", graph.linear(first_token, "bert.pooler.dense"))
    logits = graph.node("Gemm", pooled, *graph.parameters("classifier"), transB=1)
    inputs = [
        helper.make_tensor_value_info(it, TensorProto.INT32, [1, "n"]) for it in ("ids", "types")
    ]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: dict[str, NDArray[Any]], config: dict[str, Any]) -> None:
        self.weights, self.config = weights, config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def embeddings(self, name: str) -> str:
        kinds = ("word", "position", "token_type")
        tables = [self.constant(self.weights[f"{name}.{kind}_embeddings.weight"]) for kind in kinds]
        inputs = ("ids", "types", *tables, *self.parameters(f"{name}.LayerNorm"))
        state = self.node(
            "EmbedLayerNormalization", *inputs, domain=_FUSED, epsilon=self.config["layer_norm_eps"]
        )
        self.nodes[-1].output.append("unused_mask")
        return state

    def encoder_layer(self, state: str, name: str) -> str:
        parts = (
            self.linear(state, f"{name}.attention.self.{it}") for it in ("query", "key", "value")
        )
        heads = self.config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *parts, domain=_FUSED, num_heads=heads)
        state = self.residual(attended, state, f"{name}.attention.output")
        wide = self.node("Gelu", self.linear(state, f"{name}.intermediate.dense"), domain=_FUSED)
        return self.residual(wide, state, f"{name}.output")

    def residual(self, branch: str, trunk: str, name: str) -> str:
        total = self.node("Add", self.linear(branch, f"{name}.dense"), trunk)
        scale_and_shift = self.parameters(f"{name}.LayerNorm")
        return self.node(
            "LayerNormalization", total, *scale_and_shift, epsilon=self.config["layer_norm_eps"]
        )

    def linear(self, state: str, name: str) -> str:
        weight = self.weights[f"{name}.weight"].T
        scale = np.abs(weight).max(axis=0) / _PEAK
        quantised, bias = np.rint(weight / scale).astype(np.int8), self.weights[f"{name}.bias"]
        inputs = (self.constant(quantised), self.constant(scale), "", self.constant(bias))
        return self.node("DynamicQuantizeMatMul", state, *inputs, domain=_FUSED)

    def parameters(self, name: str) -> list[str]:
        return [self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias")]

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
