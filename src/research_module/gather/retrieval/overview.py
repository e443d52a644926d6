"""A request for a summary has no words to search for, so each source is skimmed from its start."""

from research_module.gather.retrieval.skimming import Skimmed, skim
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.ranking import Hit, Ranking
from research_module.text.overview import summary_subject

_PASSAGES_SKIMMED = 12
_PER_EARLIER_PASSAGE = 0.06


def sources_to_sum_up(corpus: Corpus, question: str) -> list[str]:
    """All of them for "these documents", and those of that name for "the meeting notes"."""
    subject = summary_subject(question)
    return [] if subject is None else corpus.sources_called(subject)


def skim_through(corpus: Corpus, source_id: str) -> list[Skimmed]:
    """The passages that open a section come first."""
    passages = corpus.passages(source_id)
    order = sorted(
        range(len(passages)), key=lambda at: bool(passages[at].part or passages[at].terms)
    )
    hits = [
        Hit(source_id, at, 1 / (1 + _PER_EARLIER_PASSAGE * turn), 1, 1, frozenset())
        for turn, at in enumerate(order[:_PASSAGES_SKIMMED])
    ]
    return [skim(corpus, hit, Ranking(hits, [], {}), "") for hit in hits]
