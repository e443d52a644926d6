"""Whether a premise entails a hypothesis, by an English inference model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from research_module.neural.hub import PinnedFile, PinnedModel, Progress, model_folder

MODEL = PinnedModel(
    repository="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    tokenizer=PinnedFile(
        "tokenizer.json",
        8_656_646,
        "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    ),
    weights=PinnedFile(
        "model.safetensors",
        368_877_646,
        "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    ),
)


@dataclass(frozen=True)
class Judgement:
    """Probabilities that add up to 1."""

    entailed: float
    neutral: float
    contradicted: float


class Entailment:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        from research_module.neural.deberta import Deberta
        from research_module.neural.pairs import PairClassifier
        from research_module.neural.weights import Weights

        weights = Weights(folder / MODEL.weights.name)
        self._pairs = PairClassifier(
            folder / MODEL.tokenizer.name, lambda: Deberta(weights).probabilities
        )

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Each pair is a premise and a hypothesis, cut to 512 tokens in all."""
        return [Judgement(*probabilities) for probabilities in self._pairs.classify(pairs)]


def load_entailment(*, download: bool, on_progress: Progress | None = None) -> Entailment | None:
    folder = model_folder(MODEL, download=download, on_progress=on_progress)
    return Entailment(folder) if folder else None
