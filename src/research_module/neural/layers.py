"""The parts that BERT and DeBERTa share. Arrays hold one sequence, a row per token."""

import math
from collections.abc import Callable

import numpy as np

from research_module.neural.weights import Floats, Weights

HEADS = 12

_GELU_LINEAR = -2 * math.sqrt(2 / math.pi)
_GELU_CUBIC = _GELU_LINEAR * 0.044715


class Linear:
    def __init__(self, weights: Weights, name: str) -> None:
        self._weight = weights.read(f"{name}.weight").T
        self._bias = weights.read(f"{name}.bias")

    def __call__(self, x: Floats) -> Floats:
        y = x @ self._weight
        y += self._bias
        return y


class LayerNorm:
    def __init__(self, weights: Weights, name: str, epsilon: float) -> None:
        self._weight = weights.read(f"{name}.weight")
        self._bias = weights.read(f"{name}.bias")
        self._epsilon = epsilon

    def __call__(self, x: Floats) -> Floats:
        y = x - x.mean(axis=-1, keepdims=True)
        variance = np.vecdot(y, y)[:, None] / y.shape[-1]
        y *= 1 / np.sqrt(variance + self._epsilon)
        y *= self._weight
        y += self._bias
        return y


def gelu(x: Floats) -> Floats:
    """The tanh approximation, within 0.0005 of the exact function, written with one exp."""
    y = x * x
    y *= _GELU_CUBIC
    y += _GELU_LINEAR
    y *= x
    with np.errstate(over="ignore"):
        np.exp(y, out=y)
    y += 1
    return np.divide(x, y, out=y)


def softmax(x: Floats) -> Floats:
    y = x - x.max(axis=-1, keepdims=True)
    # Smaller weights would be denormal numbers, which are many times slower to multiply.
    np.exp(np.maximum(y, -40, out=y), out=y)
    y *= 1 / y.sum(axis=-1, keepdims=True)
    return y


def by_head(x: Floats) -> Floats:
    return x.reshape(len(x), HEADS, -1).transpose(1, 0, 2)


class EncoderLayer:
    def __init__(self, weights: Weights, name: str, *, suffix: str, epsilon: float) -> None:
        self.query = Linear(weights, f"{name}.attention.self.query{suffix}")
        self.key = Linear(weights, f"{name}.attention.self.key{suffix}")
        self._value = Linear(weights, f"{name}.attention.self.value{suffix}")
        self._merge = Linear(weights, f"{name}.attention.output.dense")
        self._attention_norm = LayerNorm(weights, f"{name}.attention.output.LayerNorm", epsilon)
        self._widen = Linear(weights, f"{name}.intermediate.dense")
        self._narrow = Linear(weights, f"{name}.output.dense")
        self._output_norm = LayerNorm(weights, f"{name}.output.LayerNorm", epsilon)

    def __call__(
        self, x: Floats, affinity: Callable[[Floats, Floats], Floats], *, last: bool
    ) -> Floats:
        """`affinity` scores queries against keys. Of the last layer, only row 0 is ever read."""
        wanted = x[:1] if last else x
        attention = softmax(affinity(by_head(self.query(wanted)), by_head(self.key(x))))
        heard = (attention @ by_head(self._value(x))).transpose(1, 0, 2).reshape(wanted.shape)
        y = self._attention_norm(self._merge(heard) + wanted)
        return self._output_norm(self._narrow(gelu(self._widen(y))) + y)
