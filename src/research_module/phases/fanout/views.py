"""The dossier, the checklist and the log, for people."""

from collections.abc import Sequence

from research_module.contracts.plan import QuestionProgress, StopReason
from research_module.contracts.sources import Source
from research_module.gather.findings import Findings
from research_module.gather.viewing import page, section
from research_module.phases.fanout.rounds import Round
from research_module.render.markdown_text import escape
from research_module.text.counting import counted

LOG_VIEW = "02-dossier/rounds/log.md"

_STOPPED: dict[StopReason | None, str] = {
    None: "",
    "covered": "The research stopped here: the brief is covered.",
    "round_limit": "The research stopped here, at the round limit.",
    "nothing_new": "The research stopped here: there was nothing new to follow.",
    "limit": "The research stopped here, at the budget or time cap.",
}


def render_dossier(found: Findings) -> str:
    nothing = "" if found.evidence else escape(found.failure or "Nothing relevant was found.")
    return page(
        f"# {escape(found.question.text)}",
        nothing,
        section("Notes", found.notes),
        *(_passages(found, source) for source in found.sources),
        section("Sources", map(_source_line, found.sources)),
        section("Searches", found.queries),
        *(
            f"## From {item.researcher} (leads, not evidence)\n\n{_quoted(item.answer.text)}"
            for item in found.answers
        ),
    )


def render_checklist(rounds: Sequence[Round]) -> str:
    """The latest round first, then its history."""
    return page("# Checklist", *map(_round, reversed(rounds)))


def render_log(names: Sequence[str], findings: Sequence[Findings]) -> str:
    """In the order of the tasks, so that it only ever grows at its end."""
    return page("# Log", *map(_log_entry, names, findings))


def _passages(found: Findings, source: Source) -> str:
    quotes = [_quoted(item.quote) for item in found.evidence if item.source_id == source.id]
    return "\n\n".join([f"## From {escape(source.title)}", *quotes]) if quotes else ""


def _quoted(text: str) -> str:
    return "\n".join(f"> {escape(line)}".rstrip() for line in text.splitlines())


def _source_line(source: Source) -> str:
    finders = f"found by {', '.join(source.found_by)}" if source.found_by else ""
    return (
        f"{source.name} ({'; '.join(filter(None, [source.access, source.access_note, finders]))})"
    )


def _round(record: Round) -> str:
    gained = counted(record.new_evidence, "new passage")
    items = [
        *map(_item, record.questions),
        *(f"- [ ] New: {escape(q.text)}" for q in record.emerged),
    ]
    return page(
        f"## Round {record.number}: {record.progress:.0%} covered, {gained}",
        "\n".join(items),
        _STOPPED[record.stop_reason],
    ).rstrip()


def _item(entry: QuestionProgress) -> str:
    text = escape(entry.question.text)
    marked = {"answered": f"[x] {text}", "open": f"[ ] {text}", "dropped": f"[ ] ~~{text}~~"}
    return f"- {marked[entry.status]}" + (f" ({escape(entry.reason)})" if entry.reason else "")


def _log_entry(name: str, found: Findings) -> str:
    best = [item.quote for item in found.evidence[:1]] or [found.failure or "nothing relevant"]
    return section(
        f"{name}: {escape(found.question.text)}",
        [
            *(f"Query: {query}" for query in found.queries),
            *(f"Asked: {item.researcher}" for item in found.answers),
            *(f"Answer: {answer}" for answer in found.notes or best),
            *(f"Source: {_source_line(source)}" for source in found.sources),
        ],
    )
