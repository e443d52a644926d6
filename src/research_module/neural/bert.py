"""The forward pass of a six-layer BERT sequence classifier."""

import numpy as np

from research_module.neural.layers import EncoderLayer, LayerNorm, Linear
from research_module.neural.weights import Floats, Weights

_LAYERS = 6
_EPSILON = 1e-12


class Bert:
    def __init__(self, weights: Weights) -> None:
        self._words = weights.mapped("bert.embeddings.word_embeddings.weight")
        self._positions = weights.read("bert.embeddings.position_embeddings.weight")
        self._segments = weights.read("bert.embeddings.token_type_embeddings.weight")
        self._norm = LayerNorm(weights, "bert.embeddings.LayerNorm", _EPSILON)
        self._layers = [
            EncoderLayer(weights, f"bert.encoder.layer.{n}", suffix="", epsilon=_EPSILON)
            for n in range(_LAYERS)
        ]
        self._pooler = Linear(weights, "bert.pooler.dense")
        self._classifier = Linear(weights, "classifier")

    def logits(self, ids: list[int], second_start: int) -> Floats:
        x = self._words[ids].astype(np.float32) + self._positions[: len(ids)]
        x[:second_start] += self._segments[0]
        x[second_start:] += self._segments[1]
        x = self._norm(x)
        for layer in self._layers:
            x = layer(x, _affinity, last=layer is self._layers[-1])
        return self._classifier(np.tanh(self._pooler(x)))[0]


def _affinity(queries: Floats, keys: Floats) -> Floats:
    queries *= queries.shape[-1] ** -0.5
    return queries @ keys.transpose(0, 2, 1)
