"""Builds an ONNX graph for a BERT-family model from its published weights, without torch.

A graph takes one text's `input_ids` and `token_type_ids`, each int64 of shape (1, tokens).
"""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_FUSED = "com.microsoft"  # onnxruntime's own operators
# Seven bits: with eight, the sums overflow on processors that lack VNNI.
_PEAK = 63
_ROWS = 8192
_WEIGHTS_FILE = "weights"
_LARGEST_INLINE = 1024  # bytes
_ALIGNMENT = 64


@dataclass(frozen=True)
class _Family:
    """What an architecture calls the parts of a layer."""

    layers: str = "encoder.layer"
    projections: str = "attention.self.query attention.self.key attention.self.value"
    attended: tuple[str, str] = ("attention.output.dense", "attention.output.LayerNorm")
    widen: str = "intermediate.dense"
    narrow: tuple[str, str] = ("output.dense", "output.LayerNorm")
    first_position: int = 0


_ROBERTA = _Family(first_position=2)
_FAMILIES = {
    "bert": _Family(),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "mpnet": replace(
        _ROBERTA,
        projections="attention.attn.q attention.attn.k attention.attn.v",
        attended=("attention.attn.o", "attention.LayerNorm"),
    ),
    "distilbert": _Family(
        "transformer.layer",
        "attention.q_lin attention.k_lin attention.v_lin",
        ("attention.out_lin", "sa_layer_norm"),
        "ffn.lin1",
        ("ffn.lin2", "output_layer_norm"),
    ),
}


def write_graph(folder: Path, target: Path, *, int8: bool, classifier: bool) -> None:
    """The graph gives the classifier's logits, or else every token's last state."""
    with target.with_name(_WEIGHTS_FILE).open("wb") as stored:
        graph = _Graph(folder, int8, stored)
        result = graph.encoder()
        if classifier:
            first_token = graph.node("Gather", result, graph.constant(0), axis=1)
            pooled = graph.node("Tanh", graph.linear(first_token, "pooler.dense"))
            result = graph.node("Gemm", pooled, *graph.parameters("classifier"), transB=1)
    inputs = [
        helper.make_tensor_value_info(it, TensorProto.INT64, [1, "n"])
        for it in ("input_ids", "token_type_ids")
    ]
    outputs = [helper.make_tensor_value_info(result, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    target.write_bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, folder: Path, int8: bool, stored: BinaryIO) -> None:
        self.config = config = json.loads((folder / "config.json").read_bytes())
        kind = config.get("model_type")
        activation = config.get("hidden_act", config.get("activation", "gelu"))
        positions = config.get("position_embedding_type", "absolute")
        if kind not in _FAMILIES or (activation, positions) != ("gelu", "absolute"):
            raise ValueError(
                f"{kind} with {activation} and {positions} positions needs an ONNX file"
                " or the sentence-transformers provider"
            )
        self.family, self.int8 = _FAMILIES[kind], int8
        self.weights, self.stored = _Weights(folder / "model.safetensors"), stored
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def encoder(self) -> str:
        length = self.node("Gather", self.node("Shape", "input_ids"), self.constant(1))
        positions = self.node("Range", self.constant(0), length, self.constant(1))
        state, bias = self.embeddings(positions), self.distance_bias(positions)
        for layer in range(self.config.get("num_hidden_layers") or self.config["n_layers"]):
            state = self.layer(state, bias, f"{self.family.layers}.{layer}")
        return state

    def embeddings(self, positions: str) -> str:
        state = self.words("embeddings.word_embeddings.weight")
        types = self.weights.get("embeddings.token_type_embeddings.weight")
        if types is not None:
            typed = self.node("Gather", self.constant(types), "token_type_ids")
            state = self.node("Add", state, typed)
        places = self.weights["embeddings.position_embeddings.weight"][self.family.first_position :]
        state = self.node("Add", state, self.node("Gather", self.constant(places), positions))
        return self.normalised(state, "embeddings.LayerNorm")

    def words(self, name: str) -> str:
        """A multilingual table is most of its model, so it is quantised a block at a time."""
        if not self.int8:
            return self.node("Gather", self.constant(self.weights[name]), "input_ids")
        table, scales = np.empty(self.weights.shape(name), np.int8), []
        for start in range(0, len(table), _ROWS):
            rows = self.weights.rows(name, slice(start, min(start + _ROWS, len(table))))
            scales.append(np.abs(rows).max(axis=1, keepdims=True, initial=1e-12) / 127)
            table[start : start + _ROWS] = np.rint(rows / scales[-1])
        state, scale = (
            self.node("Gather", self.constant(it), "input_ids")
            for it in (table, np.concatenate(scales))
        )
        return self.node("Mul", self.node("Cast", state, to=TensorProto.FLOAT), scale)

    def distance_bias(self, positions: str) -> str:
        """MPNet adds to each attention score a weight for the distance between the two tokens."""
        weights = self.weights.get("encoder.relative_attention_bias.weight")
        if weights is None:
            return ""
        longest = self.config["max_position_embeddings"]
        offsets = np.r_[0:longest, -longest:0]  # so that a negative offset indexes from the end
        # 16 buckets each way: one for each distance below 8, then two for each doubling.
        distances = np.abs(offsets)
        far = 8 + (2 * np.log2(np.maximum(distances, 8) / 8)).astype(int)
        buckets = np.where(distances < 8, distances, np.minimum(far, 15)) + 16 * (offsets > 0)
        between = self.node("Sub", positions, self.node("Unsqueeze", positions, self.constant([1])))
        return self.node("Gather", self.constant(weights[buckets].T[None]), between, axis=2)

    def layer(self, state: str, bias: str, name: str) -> str:
        family = self.family
        parts = [self.linear(state, f"{name}.{it}") for it in family.projections.split()]
        heads = self.config.get("num_attention_heads") or self.config["n_heads"]
        attended = self.node(
            "MultiHeadAttention", *parts, "", "", bias, domain=_FUSED, num_heads=heads
        )
        state = self.residual(attended, state, name, *family.attended)
        wide = self.node("Gelu", self.linear(state, f"{name}.{family.widen}"), domain=_FUSED)
        return self.residual(wide, state, name, *family.narrow)

    def residual(self, branch: str, trunk: str, layer: str, linear: str, norm: str) -> str:
        total = self.node("Add", self.linear(branch, f"{layer}.{linear}"), trunk)
        return self.normalised(total, f"{layer}.{norm}")

    def normalised(self, state: str, name: str) -> str:
        epsilon = self.config.get("layer_norm_eps", 1e-12)
        return self.node("LayerNormalization", state, *self.parameters(name), epsilon=epsilon)

    def linear(self, state: str, name: str) -> str:
        weight, bias = self.weights[f"{name}.weight"].T, self.constant(self.weights[f"{name}.bias"])
        if not self.int8:
            return self.node("Add", self.node("MatMul", state, self.constant(weight)), bias)
        scale = np.abs(weight).max(axis=0, initial=1e-12) / _PEAK
        quantised = self.constant(np.rint(weight / scale).astype(np.int8))
        return self.node(
            "DynamicQuantizeMatMul", state, quantised, self.constant(scale), "", bias, domain=_FUSED
        )

    def parameters(self, name: str) -> list[str]:
        return [self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias")]

    def constant(self, value: NDArray[Any] | int | list[int]) -> str:
        name = f"constant{len(self.constants)}"
        array = np.asarray(value)
        if array.nbytes <= _LARGEST_INLINE:
            self.constants.append(numpy_helper.from_array(array, name))
            return name
        # Weights in a file of their own are mapped, so a query reads only its own words' rows.
        self.stored.write(bytes(-self.stored.tell() % _ALIGNMENT))
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(
            name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL
        )
        for key, it in (
            ("location", _WEIGHTS_FILE),
            ("offset", self.stored.tell()),
            ("length", array.nbytes),
        ):
            tensor.external_data.add(key=key, value=str(it))
        self.stored.write(np.ascontiguousarray(array).data)
        self.constants.append(tensor)
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output


class _Weights:
    """Read one at a time, with the file closed in between, so that it is never all in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with safe_open(path, "numpy") as file:
            self._names = {_plain_name(name): name for name in file.keys()}  # noqa: SIM118

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self.rows(name, slice(None))

    def get(self, name: str) -> NDArray[np.float32] | None:
        return self[name] if name in self._names else None

    def shape(self, name: str) -> list[int]:
        with safe_open(self._path, "numpy") as file:
            return list(file.get_slice(self._names[name]).get_shape())

    def rows(self, name: str, rows: slice) -> NDArray[np.float32]:
        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_slice(self._names[name])[rows], np.float32)


def _plain_name(name: str) -> str:
    """A checkpoint with a head puts its family first, and the earliest ones say gamma and beta."""
    first, _, rest = name.partition(".")
    name = rest if first in _FAMILIES else name
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")
