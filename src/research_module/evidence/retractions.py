"""Retracted work supports nothing, unless the statement says that it was retracted."""

import asyncio
import re
from collections.abc import Sequence

from research_module.contracts.calls import Caller
from research_module.contracts.errors import LimitError, ServiceError
from research_module.contracts.sources import Retraction, Source
from research_module.contracts.web import Scholar
from research_module.evidence.checks.scope import scope_of
from research_module.evidence.reading.sentence import read_sentence

_SAYS_RETRACTED = re.compile(
    r"\bretract(?:ed|ion)|\b(?:paper|study|article) (?:was|has been) withdrawn"
    r"|zurückgezogen|撤稿|撤回|rétracté|retractad[oa]",
    re.IGNORECASE,
)


async def check_retractions(
    caller: Caller, scholar: Scholar | None, sources: Sequence[Source], label: str = ""
) -> list[Source]:
    """The same sources, with `retraction` looked up for each that has a DOI.

    Under a new `label` the services are asked again, even if the journal holds their answer.
    """

    async def look_up(doi: str) -> Retraction:
        try:
            return await scholar.retraction(caller, doi, label) if scholar else "not_checked"
        except (ServiceError, LimitError):
            return "not_checked"

    dois = sorted({source.doi.lower() for source in sources if source.doi})
    found = dict(zip(dois, await asyncio.gather(*map(look_up, dois)), strict=True))
    return [
        _updated(source, found[source.doi.lower()]) if source.doi else source for source in sources
    ]


def blocked_by_retraction(text: str, sources: Sequence[Source]) -> str | None:
    """Why a statement that cites these sources may not stand, if it may not."""
    retracted = next((source for source in sources if source.retraction == "retracted"), None)
    if retracted is None or _says_retracted(text):
        return None
    return f"It rests on a retracted work (DOI {retracted.doi})."


def _updated(source: Source, found: Retraction) -> Source:
    """A look-up that failed does not clear a retraction that is already known."""
    keep = found == "not_checked" and source.retraction == "retracted"
    return source if keep else source.model_copy(update={"retraction": found})


def _says_retracted(text: str) -> bool:
    sentence = read_sentence(text)
    negated = {
        sentence.tokens[place].start
        for at, token in enumerate(sentence.tokens)
        if token.is_negative
        for place in scope_of(sentence, at)[:1]
    }
    return any(found.start() not in negated for found in _SAYS_RETRACTED.finditer(text))
