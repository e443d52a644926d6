"""How much of the optional research a run's depth and bounds call for."""

from research_module.contracts.settings import RunSettings

_ANGLES_PER_EXTRA = 4
_SOURCES_PER_QUOTE = 10


def lensed_questions(settings: RunSettings) -> int:
    return _extras(settings) if settings.depth in ("high", "ultra") else 0


def challenge_questions(settings: RunSettings) -> int:
    """Of each kind. They test what the rounds found, so even a single round is followed by them."""
    return _extras(settings) if settings.depth in ("high", "ultra") or settings.rounds > 1 else 0


def quotes_per_question(settings: RunSettings) -> int:
    """How many a model sees when it reflects."""
    return min(max(settings.max_sources // _SOURCES_PER_QUOTE, 2), 8)


def _extras(settings: RunSettings) -> int:
    return max(settings.angles // _ANGLES_PER_EXTRA, 1)
