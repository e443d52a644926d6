"""What a text means, as a vector, by a small English sentence encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from research_module.neural.bert import BertEncoder
from research_module.neural.hub import PinnedFile, PinnedModel, Progress, model_folder
from research_module.neural.pairs import Tokens, model_threads
from research_module.neural.weights import Floats, Weights

MODEL = PinnedModel(
    repository="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    tokenizer=PinnedFile(
        "tokenizer.json",
        466_247,
        "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    ),
    weights=PinnedFile(
        "model.safetensors",
        90_868_376,
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
)
_MAX_TOKENS = 256  # as in training


class Embedder:
    def __init__(self, folder: Path) -> None:
        self._tokens = Tokens(folder / MODEL.tokenizer.name)
        self._encoder = BertEncoder(Weights(folder / MODEL.weights.name), prefix="")

    def embed(self, texts: Sequence[str]) -> list[Floats]:
        """Of length 1, so that the product of two is their cosine."""
        with model_threads() as threads:
            return list(threads.map(self._embed_one, texts))

    def _embed_one(self, text: str) -> Floats:
        tokens = self._tokens
        ids = [tokens.first, *tokens.of(text)[: _MAX_TOKENS - 2], tokens.separator]
        mean: Floats = self._encoder(ids, len(ids), first_only=False).mean(axis=0)
        return mean / np.linalg.norm(mean)


def load_embedder(*, download: bool, on_progress: Progress | None = None) -> Embedder | None:
    folder = model_folder(MODEL, download=download, on_progress=on_progress)
    return Embedder(folder) if folder else None
