"""The report as Markdown that reads well both raw and rendered."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath

from research_module.contracts.evidence import TIER_MARKS, Tier
from research_module.contracts.layout import REPORT_VIEW
from research_module.contracts.report import Report
from research_module.render.citations import Reference
from research_module.render.markdown_text import escape, escape_cell, fenced
from research_module.render.view import TIERS, Block, Line, Part, view_of
from research_module.render.wording import Wording

type Locate = Callable[[str], str]


def _from_the_run(link: str) -> str:
    return "../" * len(PurePosixPath(REPORT_VIEW).parent.parts) + link


def render_markdown(report: Report, locate: Locate = _from_the_run) -> str:
    """`locate` turns a file's link, relative to the run, into one that works from the text."""
    view, _ = view_of(report)
    words = view.words
    legend = [*(f"{TIER_MARKS[tier]} {words[tier]}" for tier in TIERS), words["mark_scope"]]
    pieces = [
        f"# {escape(view.question)}",
        f"*{view.byline}*",
        *(_part(view.answer, words, locate) if view.answer else ()),
        " · ".join(filter(None, [f"**{view.confidence}**", escape(view.confidence_reason)])),
        f"*{' · '.join(legend)}*",
        *(piece for part in (*view.parts, *view.sources) for piece in _part(part, words, locate)),
        "\n".join(_link_definitions(view.sources, locate)),
    ]
    return "\n\n".join(filter(None, pieces)) + "\n"


def _part(part: Part, words: Wording, locate: Locate) -> Iterator[str]:
    yield _spaced("#" * (part.level + 1), escape(part.heading), _mark(part.mark))
    bullet = "-"
    for block in part.blocks:
        if block.label:
            bullet = "-"
            yield f"**{escape(block.label)}**"
        yield _block(block, bullet, words)
        # Two lists in a row merge into one unless their bullets differ.
        bullet = "*" if block.kind == "list" and bullet == "-" else "-"
    if part.references:
        yield "\n".join(_reference(reference, locate) for reference in part.references)


def _block(block: Block, bullet: str, words: Wording) -> str:
    match block.kind:
        case "paragraph":
            return " ".join(_sentence(line, words) for line in block.lines)
        case "list":
            return "\n".join(f"{bullet} {_sentence(line, words)}" for line in block.lines)
        case "code":
            return "\n\n".join(
                f"{fenced(line.text)}\n{_proof(line, words)}" for line in block.lines
            )
        case "table":
            rows = [
                [*map(escape_cell, block.header), words["sources"]],
                ["---"] * (len(block.header) + 1),
                *([*map(escape_cell, line.cells), _proof(line, words)] for line in block.lines),
            ]
            return "\n".join(map(_row, rows))


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _sentence(line: Line, words: Wording) -> str:
    aside = f"— *{escape(line.aside)}*" if line.aside else ""
    return _spaced(escape(line.text), aside, _proof(line, words))


def _proof(line: Line, words: Wording) -> str:
    # The inner brackets make the link and the outer ones show. `[1][2]` would be a single link.
    numbers = "".join(f"[[{citation.number}]]" for citation in line.citations)
    if line.tier == "blue":
        return f"{TIER_MARKS['blue']} ({words['rests_on']} {numbers})"
    return _spaced(numbers, _mark(line.mark))


def _link(reference: Reference, locate: Locate) -> str:
    return reference.url or (reference.path and locate(reference.path))


def _link_definitions(sources: Iterable[Part], locate: Locate) -> Iterator[str]:
    for reference in (each for part in sources for each in part.references):
        if reference.number and (link := _link(reference, locate)):
            yield f"[{reference.number}]: {link}"


def _reference(reference: Reference, locate: Locate) -> str:
    link = _link(reference, locate)
    label = f"[{escape(reference.name, in_link=True)}]({link})"
    bullet = f"{reference.number}." if reference.number else "-"
    return f"{bullet} {label if link else escape(reference.name)} — {escape(reference.details)}"


def _mark(tier: Tier | None) -> str:
    return TIER_MARKS[tier] if tier else ""


def _spaced(*pieces: str) -> str:
    return " ".join(filter(None, pieces))
