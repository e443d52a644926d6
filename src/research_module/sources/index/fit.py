"""How much each passage is about one word or phrase: BM25 over weighted fields, and its page's."""

from dataclasses import dataclass

import numpy as np

from research_module.sources.index.database import Database
from research_module.sources.index.occurrences import (
    BODY,
    CITED_AS,
    HEADING,
    PATH,
    TITLE,
    Floats,
    Integers,
    Occurrences,
)

# How much a word counts, beside one that is asked for and stands in a passage's body.
_IN_HEADING, _IN_PATH, _IN_TITLE = 3.0, 0.7, 1.6
_HEADING_OVER_TERM = 1.8
_IN_PAGE_HEADING, _IN_PAGE_TITLE, _IN_LINKS_TO_PAGE = 2.0, 6.0, 2.0
_AS_SYNONYM = 0.6
# The counts at which a passage, and a page, is half about a word.
_PASSAGE_SATURATION, _PAGE_SATURATION = 1.2, 4.0
_PAGE_SHARE = 0.4


@dataclass(frozen=True)
class Fit:
    """From 0 to 1. Most passages lack the word, and have only what their page gives them."""

    by_page: Floats  # for each source
    in_title: Floats  # up to 1, for each source
    passages: Integers  # those that have more
    more: Floats  # for each of them
    saying: Integers  # the passages that hold it, in their text or their headings


class Fitter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._body_norm = _norm(database.length, 0.6)
        self._heading_norm = _norm(database.heading_length, 0.5) * np.where(
            database.defines, _HEADING_OVER_TERM, 1
        )
        self._title_norm = _norm(database.title_length, 0.5)
        self._page_norm = _norm(database.per_source(database.length), 0.7)

    def fit(self, exact: Occurrences, loose: Occurrences) -> Fit:
        database, at = self._database, Occurrences.of_any((exact, loose)).passages
        counts = exact.counts(at) + _AS_SYNONYM * loose.counts(at)
        in_title = np.minimum(database.per_source(counts[TITLE], at), 1)
        title = in_title / self._title_norm
        heading = np.minimum(counts[HEADING], 1) / self._heading_norm[at]
        throughout = counts[BODY] + _IN_PAGE_HEADING * heading * (database.part[at] == 0)
        page = (
            database.per_source(throughout, at) / self._page_norm
            + _IN_PAGE_TITLE * title
            + _IN_LINKS_TO_PAGE * np.log1p(database.per_source(counts[CITED_AS], at))
        )
        inherited = _IN_TITLE * title[database.source_of[at]]
        own = (
            counts[BODY] / self._body_norm[at]
            + _IN_HEADING * heading / (1 + database.part[at] / 2)
            + _IN_PATH * np.minimum(counts[PATH], 1)
            + np.log1p(counts[CITED_AS])
        )
        return Fit(
            by_page=_about(_IN_TITLE * title) + _PAGE_SHARE * page / (page + _PAGE_SATURATION),
            in_title=in_title,
            passages=at,
            more=_about(inherited + own) - _about(inherited),
            saying=at[counts[BODY] + counts[HEADING] + counts[PATH] > 0],
        )


def _about(count: Floats) -> Floats:
    return (1 - _PAGE_SHARE) * count / (count + _PASSAGE_SATURATION)


def _norm(lengths: Floats, strength: float) -> Floats:
    mean = float(lengths.sum()) / max(len(lengths), 1)
    return 1 - strength + strength * lengths / max(mean, 1)
