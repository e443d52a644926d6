"""Says in one line what changed, and how much."""

from collections.abc import Sequence

from research_module.missions.facts.fact import Edit, Fact, Nature
from research_module.missions.facts.figures import figures_in, percent_moved
from research_module.missions.facts.wording import differences, is_decisive, normal

# How much a fact of each nature weighs when it comes or goes.
_WEIGHTS: dict[Nature, float] = {
    "price": 0.8,
    "release": 0.7,
    "limit": 0.6,
    "date": 0.55,
    "number": 0.5,
    "heading": 0.35,
}
_USUAL_WEIGHT = 0.4
_CONTEXT_WORDS = 3
_MOST_PARTS = 3
_SHORT = 70
_MOST_OFFER_WORDS = 15


def clip(text: str, most: int = 160) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[:most].rsplit(' ', 1)[0]}…"


def weight(fact: Fact) -> float:
    return _WEIGHTS.get(fact.nature, _USUAL_WEIGHT)


def magnitude(edit: Edit) -> float:
    usual = _WEIGHTS.get(nature_of(edit), _USUAL_WEIGHT)
    if not (edit.before and edit.after):
        return usual
    before, after = _stated_text(edit.before), _stated_text(edit.after)
    if percent := percent_moved(before, after):
        return round(min(usual + abs(percent) / 250, 1.0), 2)
    if is_decisive(before, after):
        return max(usual, 0.7)
    old, new = normal(before).split(), normal(after).split()
    words = sum(max(len(old[a]), len(new[b])) for a, b in differences(old, new))
    return round(usual * min(0.6 + words / 10, 1.0), 2)


def nature_of(edit: Edit) -> Nature:
    """A sentence that holds a figure is a clause when only its words changed."""
    if not (edit.before and edit.after):
        return edit.fact.nature
    nature = max(edit.after, edit.before, key=weight).nature
    is_sentence = not edit.after.column and len(edit.after.quote.split()) > _MOST_OFFER_WORDS
    is_reworded = nature == "price" and is_sentence and edit.before.value == edit.after.value
    if nature not in ("date", "number") and not is_reworded:
        return nature
    old, new = (
        {(figure.value, figure.dates) for figure in figures_in(_stated_text(fact))}
        for fact in (edit.before, edit.after)
    )
    if old == new:
        return "clause"
    if is_reworded:
        return nature
    return "date" if any(dates for _, dates in old ^ new) else "number"


def _stated_text(fact: Fact) -> str:
    """A cell, or else the whole line."""
    return fact.value if fact.column and " | " in fact.quote else " ".join(fact.quote.split())


def describe_change(before: str, after: str) -> str:
    """A verb phrase that quotes the words that differ."""
    if max(len(before), len(after)) <= _SHORT:
        return f"changed from “{before}” to “{after}”"
    old, new = before.split(), after.split()
    spans = _merged(differences(*([normal(word) for word in words] for words in (old, new))))
    if not 0 < len(spans) <= _MOST_PARTS:
        return f"changed from “{clip(before, 100)}” to “{clip(after, 140)}”"
    return "; ".join(_difference(old, new, *span) for span in spans)


def _merged(spans: Sequence[tuple[slice, slice]]) -> list[tuple[slice, slice]]:
    """Differences so close that their contexts would overlap are told as one."""
    merged: list[tuple[slice, slice]] = []
    for was, now in spans:
        if merged and was.start - merged[-1][0].stop <= _CONTEXT_WORDS:
            first, second = merged.pop()
            merged.append((slice(first.start, was.stop), slice(second.start, now.stop)))
        else:
            merged.append((was, now))
    return merged


def _difference(old: Sequence[str], new: Sequence[str], was: slice, now: slice) -> str:
    if len(new[now]) > _CONTEXT_WORDS and not old[was]:
        return f"added “{clip(' '.join(new[now]))}”"
    if len(old[was]) > _CONTEXT_WORDS and not new[now]:
        return f"dropped “{clip(' '.join(old[was]))}”"
    return f"changed from “{_in_context(old, was)}” to “{_in_context(new, now)}”"


def _in_context(words: Sequence[str], span: slice) -> str:
    start, stop = max(span.start - _CONTEXT_WORDS, 0), span.stop + _CONTEXT_WORDS
    return clip(" ".join(words[start:stop]))


def titled(title: str, phrase: str) -> str:
    return f"{clip(title, 80)}: {phrase}" if title else phrase[:1].upper() + phrase[1:]
