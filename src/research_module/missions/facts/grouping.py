"""Gathers a page's edits into the changes that a person would be told of."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

from research_module.contracts.base import content_id
from research_module.contracts.document import CELL_SEPARATOR
from research_module.missions.facts.describing import (
    clip,
    describe_change,
    magnitude,
    nature_of,
    titled,
    weight,
)
from research_module.missions.facts.fact import Action, Change, Edit
from research_module.missions.facts.figures import percent_moved
from research_module.missions.facts.matching import Pair, runs_of
from research_module.missions.facts.page_facts import Stated
from research_module.missions.facts.wording import normal

_ENTRIES = ("release", "job")
_MOST_SEPARATE_LINES = 4
_MOST_UNQUOTED = 900
_MOST_DATE_WORDS = 5


def groups_of(lines: Sequence[Stated]) -> list[list[Stated]]:
    """Lines that came, or went, together: a section, a passage, a row or an item."""
    headed = {each.line.path for each in lines if each.line.form == "heading"}
    sections = defaultdict[tuple[str, ...], list[Stated]](list)
    loose: list[Stated] = []
    columns = _columns(lines)
    in_columns = {each for column in columns for each in column}
    for each in (each for each in lines if each not in in_columns):
        paths = (each.line.path[: depth + 1] for depth in range(len(each.line.path)))
        owners = [path for path in paths if path in headed]
        (sections[owners[0]] if owners else loose).append(each)
    return [
        *sections.values(),
        *columns,
        *(group for run in runs_of(loose) for group in _split(run)),
    ]


def _columns(lines: Sequence[Stated]) -> list[list[Stated]]:
    """Each header cell that came or went without the rest of its table, with its cells."""
    headers = [each for each in lines if each.line.form == "column"]
    sizes = Counter(each.line.block for each in headers)
    columns: list[list[Stated]] = []
    for header in headers:
        at = header.line
        is_partial = sizes[at.block] < sum(map(bool, header.fact.quote.split(CELL_SEPARATOR)))
        cells = [e for e in lines if (e.line.section, e.line.column) == (at.section, at.text)]
        if is_partial and cells and not any(cells[0] in column for column in columns):
            columns.append([header, *cells])
    return columns


def _split(run: Sequence[Stated]) -> Iterator[list[Stated]]:
    for _, together in groupby(run, key=lambda each: each.line.section):
        lines = list(together)
        blocks = [list(block) for _, block in groupby(lines, key=lambda each: each.line.block)]
        is_list = all(each.line.form in ("item", "cell") for each in lines)
        yield from blocks if is_list and len(blocks) <= _MOST_SEPARATE_LINES else [lines]


def came_or_went(group: Sequence[Stated], action: Action, text: str) -> Change:
    """The weightiest unbroken stretch is quoted, and the summary holds the other lines."""
    heaviest = max(runs_of(group), key=lambda run: sum(weight(each.fact) for each in run))
    quoted = group if _is_column(group) else heaviest
    quote = _quote(quoted, text)
    first, main = group[0], max(group, key=lambda each: weight(each.fact))
    is_headed = first.line.form == "heading"
    nature = first.fact.nature if first.fact.nature in _ENTRIES else main.fact.nature
    if main.line.form == "prose" and (nature == "number" or (nature == "date" and is_headed)):
        nature = "clause"
    summary = _section_summary(group, action) if is_headed else _lines_summary(group, action, text)
    if rest := [each for each in group[1:] if each not in quoted and each.line.form != "heading"]:
        rest.sort(key=lambda each: -weight(each.fact))
        others = "; ".join(dict.fromkeys(each.fact.quote.rstrip(".") for each in rest))
        summary += f". Also: {clip(others, _MOST_UNQUOTED)}"
    is_added = action == "added"
    return Change(
        key=content_id("c", action, first.fact.key),
        action=action,
        nature=nature,
        label=first.fact.label,
        section=first.fact.section,
        summary=summary,
        before="" if is_added else quote,
        after=quote if is_added else "",
        magnitude=round(min(weight(main.fact) + 0.02 * (len(group) - 1), 0.9), 2),
        edits=[Edit(after=e.fact) if is_added else Edit(before=e.fact) for e in group],
    )


def _is_column(group: Sequence[Stated]) -> bool:
    header, *cells = (each.line for each in group)
    return header.form == "column" and {cell.column for cell in cells} == {header.text}


def _section_summary(group: Sequence[Stated], action: Action) -> str:
    heading = group[0]
    noun = heading.fact.nature if heading.fact.nature in _ENTRIES else "section"
    title = f"{'New' if action == 'added' else 'Removed'} {noun} “{clip(heading.line.text, 80)}”"
    body = [each for each in group if each.line.form not in ("heading", "column", "code")]
    if not body:
        return title
    # What stands under a heading of its own was picked out by the author.
    best = max(body, key=lambda e: (len(e.line.section), e.fact.nature == "price", not _is_date(e)))
    return f"{title}: {clip(best.fact.quote).rstrip('.')}"


def _is_date(each: Stated) -> bool:
    return each.fact.nature == "date" and len(each.line.text.split()) <= _MOST_DATE_WORDS


def _lines_summary(group: Sequence[Stated], action: Action, text: str) -> str:
    line = group[0].line
    if _is_column(group):
        cells = ", ".join(f"{each.line.label} {each.line.text}" for each in group[1:])
        phrase = f"{action} the column “{clip(line.text, 80)}” ({clip(cells)})"
        return titled("".join(line.section[-1:]), phrase)
    if line.form == "cell" and len(group) == 1:
        return titled(group[0].fact.name, f"{action} “{clip(line.text)}”")
    where = f" {'to' if action == 'added' else 'from'} “{clip(line.lead, 80)}”" * bool(line.lead)
    return titled("".join(line.section[-1:]), f"{action} “{clip(_quote(group, text))}”{where}")


def changed(pairs: Sequence[Pair], before: str, after: str) -> list[Change]:
    """One change for each row, paragraph or plan."""
    groups = defaultdict[Hashable, list[Pair]](list)
    for old, new in sorted(pairs, key=lambda pair: pair[1].index):
        groups[old.line.block, new.line.block, new.line.label].append((old, new))
    return [_changed(group, before, after) for group in groups.values()]


def _changed(pairs: Sequence[Pair], before: str, after: str) -> Change:
    edits = [Edit(before=old.fact, after=new.fact) for old, new in pairs]
    main = max(edits, key=magnitude)
    old, new = pairs[edits.index(main)]
    is_heading = new.line.form == "heading" and new.fact.nature != "price"
    phrases = "; ".join(dict.fromkeys(_phrase(*pair) for pair in pairs))
    return Change(
        key=content_id("c", "changed", new.fact.key),
        action="changed",
        nature=nature_of(main),
        label=new.fact.label,
        section=new.fact.section,
        summary=titled("Heading" if is_heading else _title(new), phrases),
        before=_quote([old for old, _ in pairs], before),
        after=_quote([new for _, new in pairs], after),
        magnitude=magnitude(main),
        percent=percent_moved(old.line.text, new.line.text),
        edits=edits,
    )


def _title(each: Stated) -> str:
    """A row's name says little without the heading above it, unless it is a priced thing."""
    above, label = "".join(each.line.section[-1:]), each.fact.label
    is_plain = each.fact.nature == "price" or above in ("", label)
    return label if is_plain else f"{above}, {label}"


def _phrase(old: Stated, new: Stated) -> str:
    was, now = old.line, new.line
    if now.form == "cell" and normal(was.label) != normal(now.label):
        if normal(was.text) == normal(now.text):
            return describe_change(was.label, now.label)
        return describe_change(old.fact.quote, new.fact.quote)
    if normal(was.text) == normal(now.text):
        origin, goal = (line.lead or "".join(line.section[-1:]) for line in (was, now))
        if origin == goal:
            origin, goal = (" › ".join(line.section) for line in (was, now))
        return f"“{clip(now.text)}” moved from “{clip(origin, 80)}” to “{clip(goal, 80)}”"
    is_priced = old.fact.nature == new.fact.nature == "price" and was.label == now.label != ""
    only_price = was.text.replace(old.fact.value, new.fact.value, 1) == now.text
    texts = (old.fact.value, new.fact.value) if is_priced and only_price else (was.text, now.text)
    return f"{now.column} {describe_change(*texts)}".strip()


def _quote(lines: Sequence[Stated], text: str) -> str:
    return text[min(e.fact.start for e in lines) : max(e.fact.end for e in lines)]
