"""Writes a BERT-like encoder as an ONNX graph with int8 matrix products.

Each token has its own scale. ONNX Runtime's quantizer gives a whole batch one, which loses accuracy and makes a
text's result depend on its neighbours.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_Array = NDArray[np.float32]
_INPUTS = ("ids", "segments")
_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)
_SAMPLE = ("The council closed the bridge on Monday after a pier cracked.", '"Repairs will take weeks," Ann Lee said.')
_FUSED = "com.microsoft"
_GELUS = ("gelu", "gelu_new", "gelu_pytorch_tanh")  # they differ by far less than int8's rounding


class _Bytes(NamedTuple):
    data: str
    scale: str  # for each token
    damper: _Array | None  # the weights take back what it took from the data


class _Layer(NamedTuple):
    query: Any
    key: Any
    value: Any
    mix: Any
    mix_norm: Any
    widen: Any
    narrow: Any
    norm: Any


_BERT = _Layer(
    *("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"),
    *("attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm"),
)
_ALBERT = _Layer(
    *("attention.query", "attention.key", "attention.value", "attention.dense"),
    *("attention.LayerNorm", "ffn", "ffn_output", "full_layer_layer_norm"),
)
_DISTILBERT = _Layer(
    *("attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin"),
    *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
)
_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_LAYER_NAMES = {"albert": _ALBERT, "distilbert": _DISTILBERT} | dict.fromkeys(("bert", *_ROBERTAS), _BERT)


def has_int8_form(config: Any) -> bool:
    activation = getattr(config, "hidden_act", getattr(config, "activation", None))
    has_plain_positions = getattr(config, "position_embedding_type", "absolute") == "absolute"
    return config.model_type in _LAYER_NAMES and activation in _GELUS and has_plain_positions


def int8_graph(body: Any, tokenizer: Any, first_token_only: bool, head: Sequence[Any] = ()) -> bytes:
    """From `ids` and `segments` to each token's last state, through the torch modules of `head`."""
    dampers = _dampers(body, tokenizer) if body.config.model_type == "albert" else {}
    graph, layers = _Graph(body.config, dampers), _layers(body)
    states = graph.embed(body)
    for number, layer in enumerate(layers, 1):
        is_narrowed = first_token_only and number == len(layers)
        states = graph.transform(layer, graph.first_token(states) if is_narrowed else states, states)
    for module in head:
        states = graph.exact_linear(states, module) if hasattr(module, "weight") else graph.add("Tanh", states)
    return graph.finish(states)


def _dampers(body: Any, tokenizer: Any) -> dict[Any, _Array]:
    """For each product, what to divide its input's channels by, as in SmoothQuant.

    ALBERT has a few huge channels, much the same in any text, which would leave the others little of a byte's range.
    """
    peaks: dict[Any, _Array] = {}

    def record(linear: Any, inputs: Any) -> None:
        peaks[linear] = np.maximum(peaks.get(linear, 1e-6), np.abs(_array(inputs[0])).max(axis=(0, 1)))

    products = {linear for layer in _layers(body) for linear in (layer.query, layer.mix, layer.widen, layer.narrow)}
    hooks = [linear.register_forward_pre_hook(record) for linear in products]
    body(**tokenizer(*_SAMPLE, return_tensors="pt"))
    for hook in hooks:
        hook.remove()
    return {linear: np.sqrt((peak / np.median(peak)).clip(1)) for linear, peak in peaks.items()}


def _layers(body: Any) -> list[_Layer]:
    config = body.config
    if config.model_type == "albert":
        groups, passes = body.encoder.albert_layer_groups, config.num_hidden_layers
        modules = [layer for number in range(passes) for layer in groups[number * len(groups) // passes].albert_layers]
    else:
        modules = (body.transformer if config.model_type == "distilbert" else body.encoder).layer
    return [_Layer(*map(module.get_submodule, _LAYER_NAMES[config.model_type])) for module in modules]


def _array(parameter: Any) -> _Array:
    return parameter.detach().float().numpy()


class _Graph:
    """Values are known by name. An array among an operation's inputs becomes a constant."""

    def __init__(self, config: Any, dampers: dict[Any, _Array]) -> None:
        self._config, self._dampers = config, dampers
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._int8_weights: dict[Any, tuple[str, str]] = {}  # ALBERT's layers share theirs

    def add(self, operation: str, *inputs: Any, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operation, names, [output], **attributes))
        return output

    def finish(self, result: str) -> bytes:
        inputs = [helper.make_tensor_value_info(name, onnx.TensorProto.INT64, ["texts", "tokens"]) for name in _INPUTS]
        output = helper.make_tensor_value_info(result, onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "int8", inputs, [output], self._constants)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=10).SerializeToString()

    def embed(self, body: Any) -> str:
        tables = body.embeddings
        first_position = self._config.pad_token_id + 1 if self._config.model_type in _ROBERTAS else 0
        positions = _array(tables.position_embeddings.weight)[first_position:]
        states = self.add(
            "Add",
            self.add("Gather", _array(tables.word_embeddings.weight), "ids"),
            self.add("Slice", positions, np.array([0]), self.add("Shape", "ids", start=1)),
        )
        if hasattr(tables, "token_type_embeddings"):
            segments = self.add("Gather", _array(tables.token_type_embeddings.weight), "segments")
            states = self.add("Add", states, segments)
        states = self._norm(states, tables.LayerNorm)
        is_factored = self._config.model_type == "albert"
        return self.exact_linear(states, body.encoder.embedding_hidden_mapping_in) if is_factored else states

    def transform(self, layer: _Layer, wanted: str, states: str) -> str:
        """One layer's output for the `wanted` tokens, which attend to all `states`."""
        every = self._quantize(states, layer.query)
        asking = every if wanted == states else self._quantize(wanted, layer.query)
        mixed = self.add(
            "MultiHeadAttention",
            *map(self._product, (asking, every, every), (layer.query, layer.key, layer.value)),
            np.concatenate([_array(linear.bias) for linear in (layer.query, layer.key, layer.value)]),
            num_heads=self._config.num_attention_heads,
            domain=_FUSED,
        )
        attended = self._add_and_norm(wanted, mixed, layer.mix, layer.mix_norm)
        wide = self._product(self._quantize(attended, layer.widen), layer.widen)
        activated = self.add("FastGelu", wide, _array(layer.widen.bias), domain=_FUSED)
        return self._add_and_norm(attended, activated, layer.narrow, layer.norm)

    def first_token(self, states: str) -> str:
        return self.add("Gather", states, np.array([0]), axis=1)

    def exact_linear(self, states: str, linear: Any) -> str:
        return self.add("Add", self.add("MatMul", states, _array(linear.weight).T), _array(linear.bias))

    def _add_and_norm(self, residual: str, states: str, linear: Any, norm: Any) -> str:
        # The fused SkipLayerNormalization takes four times as long as these three.
        product = self.add("Add", self._product(self._quantize(states, linear), linear), _array(linear.bias))
        return self._norm(self.add("Add", product, residual), norm)

    def _norm(self, states: str, norm: Any) -> str:
        return self.add("LayerNormalization", states, _array(norm.weight), _array(norm.bias), epsilon=norm.eps)

    def _quantize(self, states: str, linear: Any) -> _Bytes:
        damper = self._dampers.get(linear)
        if damper is not None:
            states = self.add("Mul", states, 1 / damper)
        highest, lowest = (self.add(reduce, states, np.array([-1])) for reduce in ("ReduceMax", "ReduceMin"))
        scale = self.add("Mul", self.add("Max", highest, self.add("Neg", lowest), np.float32(1e-9)), _STEP)
        zeros = self.add("Expand", _ZERO, self.add("Shape", scale))
        data = self.add("QuantizeLinear", states, scale, zeros, axis=-1, block_size=linear.in_features)
        return _Bytes(data, scale, damper)

    def _product(self, inputs: _Bytes, linear: Any) -> str:
        """Without the bias, which the next operation may add in its own pass."""
        if linear not in self._int8_weights:
            weights = (_array(linear.weight) * (1 if inputs.damper is None else inputs.damper)).T
            # AVX2 adds two neighbouring products in 16 bits, so the sum of their weights must fit a byte too.
            sizes = np.concatenate([weights, np.add.reduceat(weights, range(0, len(weights), 2))])
            steps = np.abs(sizes).max(axis=0).clip(1e-12) * _STEP
            rounded = (weights / steps).round().astype(np.int8)
            self._int8_weights[linear] = self._constant(rounded), self._constant(steps)
        data, column_steps = self._int8_weights[linear]
        product = self.add("MatMulIntegerToFloat", inputs.data, data, np.float32(1), column_steps, _ZERO, domain=_FUSED)
        return self.add("Mul", product, inputs.scale)

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name
