"""Groups reviews, issues or posts by theme: those that the kind names, then those that recur."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mean

from research_module.contracts.mission import Entry, Section
from research_module.missions.kind import fill
from research_module.missions.matching import mentions
from research_module.missions.outputs.fields import field_of
from research_module.missions.outputs.material import Known, Scope
from research_module.missions.outputs.wording import word_count
from research_module.text.sentences import sentence_spans
from research_module.text.terms import function_words, stem, words

_TEXT = "text|review|comment|feedback|body|description|value"
_SAME_ITEMS = 0.7  # two phrases that share this much of their items are one theme
_PHRASE_BONUS = 1.5
_QUOTES = 2
_FEWEST_ITEMS = 2


def themes(scope: Scope) -> Section:
    items = scope.facts()
    texts = [_text(scope, known) for known in items]
    groups = [
        (name, cues, found)
        for name, cues in scope.plan.themes.items()
        if (found := {n for n, text in enumerate(texts) if mentions(text, cues)})
    ]
    named = {n for *_, found in groups for n in found}
    rest = {n: text for n, text in enumerate(texts) if n not in named}
    groups += _recurring(rest, scope)
    groups.sort(key=lambda group: -len(group[2]))
    entries = [
        _entry(scope, name, cues, [items[n] for n in sorted(found)], len(items))
        for name, cues, found in groups[: scope.plan.limit]
    ]
    return Section(heading=scope.plan.heading, entries=entries)


def _text(scope: Scope, known: Known) -> str:
    body = field_of(scope.material, known, _TEXT)
    has_title = known.fact.nature not in ("row", "clause", "item", "heading")
    return f"{known.fact.label}\n{body}" if has_title and known.fact.label not in body else body


def _recurring(texts: dict[int, str], scope: Scope) -> Iterator[tuple[str, list[str], set[int]]]:
    skipped = function_words("en") | set(words(" ".join(scope.material.mission.subjects)))
    holders: defaultdict[str, set[int]] = defaultdict(set)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for n, text in texts.items():
        for phrase in _phrases(text, skipped):
            key = " ".join(map(stem, phrase.split()))
            holders[key].add(n)
            spellings[key][phrase] += 1
    common = [key for key, found in holders.items() if len(found) >= _FEWEST_ITEMS]
    common.sort(key=lambda key: -len(holders[key]) * (_PHRASE_BONUS if " " in key else 1))
    taken: list[set[int]] = []
    for key in common:
        found = holders[key]
        if len(taken) < scope.plan.limit and all(
            len(found & other) < _SAME_ITEMS * len(found) for other in taken
        ):
            taken.append(found)
            yield spellings[key].most_common(1)[0][0].capitalize(), list(spellings[key]), found


def _phrases(text: str, skipped: frozenset[str]) -> Iterator[str]:
    for line in text.splitlines():
        kept = [w if w.isalpha() and len(w) > 1 and w not in skipped else "" for w in words(line)]
        yield from (f"{first} {second}" for first, second in pairwise(kept) if first and second)
        yield from filter(None, kept)


def _entry(scope: Scope, name: str, cues: list[str], items: Sequence[Known], total: int) -> Entry:
    material, plan = scope.material, scope.plan
    added = [s.after for s in material.memory.latest_signals if s.movement == "added"]
    fresh = [known for known in items if any(known.fact.quote in quote for quote in added)]
    subjects = Counter(known.subject for known in items)
    counts = [f"{len(items)} of {total}", *([f"{len(fresh)} new"] if fresh else [])]
    if ratings := _ratings(scope, items):
        counts.append(f"mean rating {mean(ratings):.1f}")
    if len(material.mission.subjects) > 1:
        counts.append(", ".join(f"{subject} {n}" for subject, n in subjects.most_common(4)))
        if material.mission.us and not any(map(material.mission.is_us, subjects)):
            counts.append(f"none from {material.mission.us}" if plan.whose == "all" else "")
    shown = [*fresh, *items]
    quotes = list(dict.fromkeys(_sentence(_text(scope, known), cues) for known in shown[:10]))
    values = {"topic": name.lower(), "subject": ", ".join(subjects)}
    return Entry(
        lead=name,
        text="; ".join(filter(None, counts)),
        quotes=quotes[:_QUOTES],
        url=shown[0].url,
        impact=fill(plan.impact, **values),
        action=fill(plan.action, **values),
        say=fill(plan.say, **values),
    )


def _ratings(scope: Scope, items: Sequence[Known]) -> list[float]:
    given = (field_of(scope.material, known, "rating|stars") for known in items)
    return [float(text) for text in given if text.replace(".", "", 1).isdecimal()]


def _sentence(text: str, cues: list[str]) -> str:
    sentences = [line[a:b] for line in text.splitlines() for a, b in sentence_spans(line)]
    telling = [sentence for sentence in sentences if mentions(sentence, cues)]
    return next((s for s in telling if word_count(s) > 3), telling[0] if telling else text)
