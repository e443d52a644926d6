"""The forward pass of a six-layer BERT, bare or as a sequence classifier."""

import numpy as np

from research_module.neural.layers import EncoderLayer, LayerNorm, Linear
from research_module.neural.weights import Floats, Weights

_LAYERS = 6
_EPSILON = 1e-12


class BertEncoder:
    def __init__(self, weights: Weights, prefix: str) -> None:
        self._words = weights.mapped(f"{prefix}embeddings.word_embeddings.weight")
        self._positions = weights.read(f"{prefix}embeddings.position_embeddings.weight")
        self._segments = weights.read(f"{prefix}embeddings.token_type_embeddings.weight")
        self._norm = LayerNorm(weights, f"{prefix}embeddings.LayerNorm", _EPSILON)
        self._layers = [
            EncoderLayer(weights, f"{prefix}encoder.layer.{n}", suffix="", epsilon=_EPSILON)
            for n in range(_LAYERS)
        ]

    def __call__(self, ids: list[int], second_start: int, *, first_only: bool) -> Floats:
        """A row for each token, or for the first alone."""
        x = self._words[ids].astype(np.float32) + self._positions[: len(ids)]
        x[:second_start] += self._segments[0]
        x[second_start:] += self._segments[1]
        x = self._norm(x)
        for layer in self._layers:
            x = layer(x, _affinity, last=first_only and layer is self._layers[-1])
        return x


class Bert:
    def __init__(self, weights: Weights) -> None:
        self._encoder = BertEncoder(weights, prefix="bert.")
        self._pooler = Linear(weights, "bert.pooler.dense")
        self._classifier = Linear(weights, "classifier")

    def logits(self, ids: list[int], second_start: int) -> Floats:
        x = self._encoder(ids, second_start, first_only=True)
        return self._classifier(np.tanh(self._pooler(x)))[0]


def _affinity(queries: Floats, keys: Floats) -> Floats:
    queries *= queries.shape[-1] ** -0.5
    return queries @ keys.transpose(0, 2, 1)
