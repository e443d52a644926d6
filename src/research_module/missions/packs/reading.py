"""Reads a watch with the pack that fits it. A source that fails is unread, never an error."""

import os
from pathlib import Path

from research_module.contracts.base import sha256_of
from research_module.contracts.calls import Caller
from research_module.contracts.errors import ServiceError, UnreadableError
from research_module.contracts.settings import RunSettings
from research_module.contracts.sources import SourceText
from research_module.gather.web.searcher import WebSearcher
from research_module.missions.packs.content import Content, Entry, listing
from research_module.missions.packs.files import read_path
from research_module.missions.packs.inference import is_path
from research_module.missions.packs.remote import Outcome, Remote, parsed
from research_module.missions.packs.snapshot import Reading, Snapshot, Unchanged, Unread, Validators
from research_module.missions.packs.tools import Tools
from research_module.missions.packs.watch import Watch
from research_module.sources.fetch.urls import canonical_url

_SEARCH_RESULTS = 10
_LEAST_SHARE = 0.3
_SHORT_COPY = 300


async def read_watch(
    caller: Caller, watch: Watch, previous: Validators | None, tools: Tools
) -> Reading:
    """`previous` comes from the baseline. Only a spent time cap or budget raises."""
    url = _address(watch, tools)
    try:
        outcome = await _outcome(caller, watch, previous, tools)
        if isinstance(outcome, Unchanged):
            return outcome
        content, validators = outcome
        if previous:
            _refuse_remnant(content, previous, watch)
    except ServiceError as error:
        return Unread(url=url, reason=str(error), transient=error.retryable)
    except UnreadableError as error:
        return Unread(url=url, reason=str(error))
    origin = "file" if is_path(watch) else "web"
    text = SourceText.of(
        content.document, url=url, origin=origin, supplied=True, fetched=tools.today
    )
    seen = {"text_length": len(content.document.text), "pack": content.pack}
    return Snapshot(
        pack=content.pack,
        source=text.source,
        document=content.document,
        validators=validators.model_copy(update=seen),
        items=content.items,
        rolling=content.rolling,
        banners=content.banners,
    )


def _address(watch: Watch, tools: Tools) -> str:
    if not is_path(watch):
        return canonical_url(watch.target)
    is_absolute = Path(watch.target).is_absolute()
    return os.path.relpath(watch.target, tools.folder) if is_absolute else watch.target


async def _outcome(
    caller: Caller, watch: Watch, previous: Validators | None, tools: Tools
) -> Outcome:
    if watch.pack == "search":
        return await _search(caller, watch, previous, tools)
    if is_path(watch):
        return await parsed(
            lambda: read_path(tools.folder / Path(watch.target).expanduser(), watch, previous)
        )
    return await Remote(caller, watch, previous, tools).read()


async def _search(
    caller: Caller, watch: Watch, previous: Validators | None, tools: Tools
) -> Outcome:
    if not tools.searches:
        raise UnreadableError("No search back end is configured", "Run `research doctor`.")
    searcher = WebSearcher(tools.searches, RunSettings(topic=watch.target))
    leads = await searcher.search(caller, watch.target, limit=_SEARCH_RESULTS)
    digest = sha256_of("\n".join(sorted(lead.url for lead in leads)))
    if previous and previous.body_sha256 == digest:
        return Unchanged(validators=previous)
    entries = (
        Entry(lead.url, lead.title, lead.url, lead.published, {"text": " ".join(lead.excerpts[:1])})
        for lead in leads
    )
    return listing("search", "result", entries, rolling=True), Validators(body_sha256=digest)


def _refuse_remnant(content: Content, previous: Validators, watch: Watch) -> None:
    """A source that has lost most of its text has far more often broken than changed."""
    document, was = content.document, previous.text_length
    if not was or watch.options.get("may_shrink"):
        return
    said = (b for b in document.blocks if b.kind != "heading" and b.start not in content.banners)
    is_empty = not content.items and not any(said) and len(document.text) * 2 < was
    is_remnant = was > _SHORT_COPY and len(document.text) < was * _LEAST_SHARE
    if is_empty or (is_remnant and not content.rolling):
        raise UnreadableError(
            "It has come back empty" if is_empty else "Most of its text has vanished",
            "If that is right, set the watch's may_shrink option.",
        )
