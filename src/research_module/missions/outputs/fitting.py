"""Cuts an output to a number of words: first its quotations, and only then its entries."""

from research_module.contracts.mission import Entry, Output, Section
from research_module.missions.outputs.markdown import markdown_of
from research_module.missions.outputs.wording import clip, word_count

_QUOTE_WORDS = (400, 300, 240, 190, 150, 120, 95, 75, 60, 48, 38, 30, 24, 18)
_USUAL_QUOTE_WORDS = 60
_CELL_WORDS = 30


def fit(output: Output, words: int | None, *, longest_quote: int = _USUAL_QUOTE_WORDS) -> Output:
    clipped = output
    for most in (n for n in _QUOTE_WORDS if n <= longest_quote):
        clipped = _with(output, [_clipped(section, most) for section in output.sections])
        if words is None or _length(clipped) <= words:
            return clipped
    sizes = [_size(section) for section in clipped.sections]
    shorter = clipped
    while words and _length(shorter) > words and max(sizes) > 1:
        last_longest = max(range(len(sizes)), key=lambda n: (sizes[n], n))
        sizes[last_longest] -= 1
        shorter = _with(clipped, list(map(limited, clipped.sections, sizes)))
    return shorter


def limited(section: Section, limit: int) -> Section:
    left_out = _size(section) - limit
    if left_out <= 0:
        return section
    update = {"entries": section.entries[:limit], "rows": section.rows[:limit]}
    return section.model_copy(update={**update, "more": section.more + left_out})


def _size(section: Section) -> int:
    return max(len(section.entries), len(section.rows))


def _length(output: Output) -> int:
    return word_count(markdown_of(output))


def _with(output: Output, sections: list[Section]) -> Output:
    return output.model_copy(update={"sections": sections})


def _clipped(section: Section, words: int) -> Section:
    rows = [[clip(cell, min(words, _CELL_WORDS)) for cell in row] for row in section.rows]
    entries = [_clipped_entry(entry, words) for entry in section.entries]
    return section.model_copy(update={"entries": entries, "rows": rows})


def _clipped_entry(entry: Entry, words: int) -> Entry:
    return entry.model_copy(
        update={
            "lead": clip(entry.lead, _CELL_WORDS),
            "text": clip(entry.text, max(words, _CELL_WORDS)),
            "before": clip(entry.before, words, entry.after),
            "after": clip(entry.after, words, entry.before),
            "quotes": [clip(quote, words) for quote in entry.quotes],
        }
    )
