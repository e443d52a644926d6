"""The forward pass of a DeBERTa-v3-base sequence classifier."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from research_module.neural.layers import (
    HEADS,
    EncoderLayer,
    LayerNorm,
    Linear,
    by_head,
    gelu,
    softmax,
)
from research_module.neural.pairs import MAX_TOKENS
from research_module.neural.weights import Floats, Weights

_LAYERS = 12
_EPSILON = 1e-7
_BUCKETS = 256


class _Distances:
    """For each query and key, where their distance is found among the position embeddings."""

    def __init__(self, length: int) -> None:
        tokens = np.arange(length)
        buckets = _bucket(np.arange(1 - length, length))
        self.used = slice(int(buckets[0]), int(buckets[-1]) + 1)
        column = (buckets - buckets[0])[tokens[:, None] - tokens + length - 1]
        row_starts = tokens * (self.used.stop - self.used.start)
        self.by_query: NDArray[np.intp] = column + row_starts[:, None]
        self.by_key: NDArray[np.intp] = column + row_starts


def _bucket(distances: NDArray[np.intp]) -> NDArray[np.intp]:
    """Near distances each have a bucket; far ones share them on a logarithmic scale."""
    near = _BUCKETS // 2
    size = np.abs(distances)
    scale = np.log(np.maximum(size, near) / near) / np.log((MAX_TOKENS - 1) / near)
    far = (np.ceil(scale * (near - 1)) + near) * np.sign(distances)
    return np.where(size <= near, distances, far).astype(np.intp) + _BUCKETS


class _Layer:
    def __init__(self, weights: Weights, positions: Floats, number: int) -> None:
        name = f"deberta.encoder.layer.{number}"
        self.encode = EncoderLayer(weights, name, suffix="_proj", epsilon=_EPSILON)
        self._position_keys = by_head(self.encode.key(positions)).transpose(0, 2, 1)
        self._position_queries = by_head(self.encode.query(positions)).transpose(0, 2, 1)

    def affinity(self, distances: _Distances, queries: Floats, keys: Floats) -> Floats:
        """Content to content, content to position, and position to content."""
        rows = queries.shape[1]
        to_position = (queries @ self._position_keys[..., distances.used]).reshape(HEADS, -1)
        from_position = (keys @ self._position_queries[..., distances.used]).reshape(HEADS, -1)
        scores = queries @ keys.transpose(0, 2, 1)
        scores += to_position.take(distances.by_query[:rows], axis=1)
        scores += from_position.take(distances.by_key[:rows], axis=1)
        scores *= (3 * queries.shape[-1]) ** -0.5
        return scores


class Deberta:
    def __init__(self, weights: Weights) -> None:
        self._words = weights.mapped("deberta.embeddings.word_embeddings.weight")
        self._norm = LayerNorm(weights, "deberta.embeddings.LayerNorm", _EPSILON)
        position_norm = LayerNorm(weights, "deberta.encoder.LayerNorm", _EPSILON)
        positions = position_norm(weights.read("deberta.encoder.rel_embeddings.weight"))
        with ThreadPoolExecutor(4) as threads:
            self._layers = list(threads.map(partial(_Layer, weights, positions), range(_LAYERS)))
        self._pooler = Linear(weights, "pooler.dense")
        self._classifier = Linear(weights, "classifier")

    def probabilities(self, ids: list[int], _second_start: int) -> Floats:
        distances = _Distances(len(ids))
        x = self._norm(self._words[ids].astype(np.float32))
        for layer in self._layers:
            x = layer.encode(x, partial(layer.affinity, distances), last=layer is self._layers[-1])
        return softmax(self._classifier(gelu(self._pooler(x))))[0]
