"""How well a passage answers a query, by a small English cross-encoder."""

from collections.abc import Sequence
from pathlib import Path

from research_module.neural.hub import PinnedFile, PinnedModel, Progress, model_folder

MODEL = PinnedModel(
    repository="cross-encoder/ms-marco-MiniLM-L6-v2",
    revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
    tokenizer=PinnedFile(
        "tokenizer.json",
        711_396,
        "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    ),
    weights=PinnedFile(
        "model.safetensors",
        90_870_598,
        "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    ),
)


class Reranker:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        from research_module.neural.bert import Bert
        from research_module.neural.pairs import PairClassifier
        from research_module.neural.weights import Weights

        weights = Weights(folder / MODEL.weights.name)
        self._pairs = PairClassifier(folder / MODEL.tokenizer.name, lambda: Bert(weights).logits)

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """Logits, from about -11 (unrelated) to 11. A pair is cut to 512 tokens."""
        return [logit for (logit,) in self._pairs.classify([(query, text) for text in passages])]


def reranker_available(download: bool, on_progress: Progress | None = None) -> bool:
    return model_folder(MODEL, download=download, on_progress=on_progress) is not None


def load_reranker(*, download: bool, on_progress: Progress | None = None) -> Reranker | None:
    folder = model_folder(MODEL, download=download, on_progress=on_progress)
    return Reranker(folder) if folder else None
