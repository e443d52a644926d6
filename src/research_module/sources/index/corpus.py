"""A set of sources that can be searched."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

from research_module.contracts.library import Library
from research_module.contracts.sources import SourceText
from research_module.sources.index.assembly import build_database
from research_module.sources.index.building import database_of
from research_module.sources.index.database import Database
from research_module.sources.index.entries import Entry, make_entry
from research_module.sources.index.occurrences import TITLE
from research_module.sources.index.passages import Passage, split_passages
from research_module.sources.index.ranking import Hit, Query, Ranker, Ranking
from research_module.sources.index.vocabulary import Concept, Vocabulary
from research_module.sources.library.texts import load_text
from research_module.text.terms import terms

_TEXTS_AT_HAND = 64
_SMALL_SET_MARGIN = 20
_FEW_PASSAGES = 4


class Corpus:
    """Every method blocks, and may be called from any thread."""

    def __init__(self, image: bytes, load: Callable[[str], SourceText]) -> None:
        self._database = Database(image)
        self._vocabulary = Vocabulary(self._database)
        self._ranker = Ranker(self._database, self._vocabulary)
        self._numbers = {each: at for at, each in enumerate(self._database.source_ids)}
        self._ids = dict(zip(self._database.names, self._database.source_ids, strict=True))
        self._text = lru_cache(_TEXTS_AT_HAND)(load)
        self._passages = lru_cache(_TEXTS_AT_HAND)(self._split)

    @classmethod
    def of_library(
        cls,
        library: Library,
        *,
        run_root: Path,
        cache_dir: Path,
        on_progress: Callable[[int, int], None],
    ) -> Self:
        """Builds the index, or reuses it. `on_progress(done, total)` may raise to stop it."""
        files = {file.source_id: file for file in library.files}
        return cls(
            database_of(library, run_root, cache_dir, on_progress),
            lambda source_id: load_text(files[source_id], run_root=run_root, cache_dir=cache_dir),
        )

    @classmethod
    def of_texts(
        cls, texts: Sequence[SourceText], entry_of: Callable[[SourceText], Entry] = make_entry
    ) -> Self:
        by_id = {text.source.id: text for text in sorted(texts, key=lambda text: text.source.id)}
        return cls(build_database(map(entry_of, by_id.values())), by_id.__getitem__)

    def __len__(self) -> int:
        return len(self._numbers)

    def text(self, source_id: str) -> SourceText:
        return self._text(source_id)

    def language(self, source_id: str) -> str:
        return self._database.languages[self._numbers[source_id]]

    def source_named(self, name: str) -> str | None:
        return self._ids.get(name)

    def share_in(self, language: str) -> float:
        return self._database.languages.count(language) / max(len(self), 1)

    def sources_called(self, words: Sequence[str]) -> list[str]:
        """Those whose file name holds all of these folded words, the most linked to first."""
        database, wanted = self._database, set(terms(" ".join(words)))
        called = [at for at, name in enumerate(database.names) if wanted <= set(terms(name))]
        return [database.source_ids[at] for at in sorted(called, key=lambda n: -database.cited[n])]

    def rank(self, query: Query, limit: int) -> Ranking:
        return self._ranker.rank(query, limit)

    def passage(self, hit: Hit) -> Passage:
        return self._passages(hit.source_id)[hit.passage]

    def passages(self, source_id: str) -> list[Passage]:
        return self._passages(source_id)

    def concept(self, word: str) -> Concept:
        return self._vocabulary.concept(word)

    def mentions(self, words: Sequence[str]) -> bool:
        """Whether a source holds these folded words in a row, or lies in a folder of that name."""
        words = [word for word in words if self.concept(word).collection is None]
        return not words or len(self._vocabulary.phrase(words).keys) > 0

    def knows(self, words: Sequence[str]) -> bool:
        """Whether each of these words stands somewhere."""
        return all(self.concept(word).known for word in words)

    def specificity(self, words: Sequence[str]) -> float:
        """From 0 for a phrase that every source holds to 1 for one that hardly any does."""
        passages = self._vocabulary.phrase(words).passages
        holders = len(set(self._database.source_of[passages].tolist()))
        most = len(self) + _SMALL_SET_MARGIN
        return min(1.0, math.log(most / max(holders, 1)) / math.log(most / 2))

    def spread(self, concept: Concept, source_id: str) -> float:
        """The share of a source's passages that hold a concept; low when it has only a few."""
        number = self._numbers[source_id]
        passages = int(self._database.passage_count[number])
        return float(concept.passages_by_source[number]) / (passages + _FEW_PASSAGES)

    def title_share(self, source_id: str, words: Sequence[str]) -> float:
        """From 0 to 1, how nearly these words are the source's title."""
        database, number = self._database, self._numbers[source_id]
        first = int(database.first_passage[number])
        held = sum(self.concept(word).exact.stands_in(first, TITLE) for word in words)
        return held / max(float(database.title_length[number]), len(words))

    def _split(self, source_id: str) -> list[Passage]:
        return split_passages(self.text(source_id).document)
