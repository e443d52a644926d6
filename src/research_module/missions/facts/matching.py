"""Finds, for each line of a page, the line that it was before."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from rapidfuzz import fuzz

from research_module.missions.facts.lines import Line
from research_module.missions.facts.page_facts import Stated, identity
from research_module.missions.facts.wording import normal, skeleton

type Pair = tuple[Stated, Stated]
type Place = tuple[str, ...]

_ALIKE = 60.0
_ITEMS_ALIKE = 70.0
_ALIKE_ELSEWHERE = 88.0
_MOST_TRIALS = 250_000
_LEAST_TELLING_BODY = 30


@dataclass(frozen=True)
class Matching:
    pairs: list[Pair]
    moved: list[Pair]  # the same words under another heading or lead-in
    reflowed: list[tuple[list[Stated], list[Stated]]]
    removed: list[Stated]
    added: list[Stated]


def match(before: Sequence[Stated], after: Sequence[Stated]) -> Matching:
    return _Matcher(before, after).run()


def runs_of(lines: Sequence[Stated]) -> list[list[Stated]]:
    """The stretches that stand together on the page."""
    runs: list[list[Stated]] = []
    for each in sorted(lines, key=lambda each: each.index):
        if runs and runs[-1][-1].index + 1 == each.index:
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


class _Matcher:
    """Pairs lines off from the surest likeness to the weakest."""

    def __init__(self, before: Sequence[Stated], after: Sequence[Stated]) -> None:
        self._before, self._after = before, after
        self._old, self._new = list(before), list(after)
        self._renamed: dict[str, str] = {}

    def run(self) -> Matching:
        pairs = self._take(_renamed_headings(self._before, self._after))
        self._renamed = {normal(old.line.text): normal(new.line.text) for old, new in pairs}
        pairs += self._equal(lambda line: (self._place(line), identity(line), _words(line)))
        pairs += self._equal(lambda line: (self._place(line), identity(line)))
        moved = self._equal(_content, _may_have_moved)
        reflowed = [*self._reflowed(), *self._retabled()]
        pairs += self._alike()
        pairs += self._renamed_columns(pairs)
        pairs += self._replacements(pairs)
        return Matching(pairs, moved, reflowed, self._old, self._new)

    def _place(self, line: Line) -> Place:
        names = map(normal, line.section)
        return (*(self._renamed.get(name, name) for name in names), normal(line.lead))

    def _take(self, pairs: list[Pair]) -> list[Pair]:
        self._drop({each for pair in pairs for each in pair})
        return pairs

    def _drop(self, taken: set[Stated]) -> None:
        self._old = [each for each in self._old if each not in taken]
        self._new = [each for each in self._new if each not in taken]

    def _equal(
        self,
        key: Callable[[Line], Hashable],
        allowed: Callable[[Stated, Stated], bool] = lambda _old, _new: True,
    ) -> list[Pair]:
        waiting = defaultdict[Hashable, deque[Stated]](deque)
        for old in self._old:
            waiting[key(old.line)].append(old)
        pairs: list[Pair] = []
        for new in self._new:
            if (queue := waiting.get(key(new.line))) and allowed(queue[0], new):
                pairs.append((queue.popleft(), new))
        return self._take(pairs)

    def _reflowed(self) -> Iterator[tuple[list[Stated], list[Stated]]]:
        """Sentences that were split or joined."""
        for split_is_new in (True, False):
            wholes, parts = (self._old, self._new) if split_is_new else (self._new, self._old)
            by_words = {_words(each.line): each for each in wholes if each.line.form != "cell"}
            taken: set[Stated] = set()
            for stretch in _stretches(parts):
                whole = by_words.get(" ".join(_words(each.line) for each in stretch))
                if whole and taken.isdisjoint([whole, *stretch]):
                    taken.update([whole, *stretch])
                    yield ([whole], stretch) if split_is_new else (stretch, [whole])
            self._drop(taken)

    def _retabled(self) -> Iterator[tuple[list[Stated], list[Stated]]]:
        """Rows of a table that became lines of a list, or the other way round."""
        for table_is_new in (True, False):
            lines, table = (self._old, self._new) if table_is_new else (self._new, self._old)
            by_words = {_words(e.line): e for e in lines if e.line.form in ("item", "prose")}
            taken: set[Stated] = set()
            for _, together in groupby(table, key=lambda each: each.line.block):
                row = list(together)
                line = by_words.pop(normal(row[0].fact.quote), None)
                if line and row[0].line.form == "cell":
                    columns = {(each.line.section, each.line.column) for each in row}
                    headers = {
                        e.line.block for e in table if (e.line.section, e.line.text) in columns
                    }
                    taken.update([line, *row, *(e for e in table if e.line.block in headers)])
                    yield ([line], row[:1]) if table_is_new else (row[:1], [line])
            self._drop(taken)

    def _renamed_columns(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The headers of cells that were paired."""
        names = {old.line.column: new.line.column for old, new in pairs if old.line.form == "cell"}
        old, new = ([e for e in side if e.line.form == "column"] for side in (self._old, self._new))
        return self._take(_best_pairs(old, new, lambda a, b: names.get(a.line.text) == b.line.text))

    def _alike(self) -> list[Pair]:
        likeness = self._likeness
        if len(self._old) * len(self._new) <= _MOST_TRIALS:
            return self._take(_best_pairs(self._old, self._new, likeness))
        # After a rewrite, only lines of one section are tried against each other.
        sections = defaultdict[Place, tuple[list[Stated], list[Stated]]](lambda: ([], []))
        for side, lines in enumerate((self._old, self._new)):
            for each in lines:
                sections[self._place(each.line)[:-1]][side].append(each)
        small = (both for both in sections.values() if len(both[0]) * len(both[1]) <= _MOST_TRIALS)
        return self._take([pair for both in small for pair in _best_pairs(*both, likeness)])

    def _likeness(self, old: Stated, new: Stated) -> float:
        was, now = old.line, new.line
        is_near = self._place(was)[:-1] == self._place(now)[:-1]
        if was.form != now.form and {was.form, now.form} != {"prose", "item"}:
            return 0.0
        if was.form == "heading" or _are_other_entries(old, new):
            return 0.0
        if was.form == "cell":
            return _cell_likeness(old, new) if is_near else 0.0
        score = fuzz.ratio(_words(was), _words(now))
        if not is_near:
            is_free = len(was.text) > 60 and _may_have_moved(old, new)
            return score if is_free and score >= _ALIKE_ELSEWHERE else 0.0
        if old.fact.nature == new.fact.nature == "price" and (was.label or now.label):
            if old.fact.name == new.fact.name:
                return 100 + score
            return score if old.fact.amount == new.fact.amount and score >= _ALIKE else 0.0
        shorter, longer = sorted([_words(was), _words(now)], key=len)
        if len(shorter) > 15 and shorter in longer:
            score = max(score, 80.0)
        return score if score >= (_ITEMS_ALIKE if was.form == "item" else _ALIKE) else 0.0

    def _replacements(self, pairs: Sequence[Pair]) -> list[Pair]:
        """A line rewritten where it stood, between neighbours that stayed."""
        now_at = {old.index: new.index for old, new in pairs}
        now_at |= {-1: -1, self._before[-1].index + 1: self._after[-1].index + 1} if pairs else {}
        by_index = {new.index: new for new in self._new}
        offers = {each.line.section for each in self._after if each.fact.nature == "price"}
        found: list[Pair] = []
        for old in self._old:
            at = now_at.get(old.index - 1, -2) + 1
            new = by_index.get(at)
            if new is None or now_at.get(old.index + 1) != at + 1 or _are_other_entries(old, new):
                continue
            # On a plan's card, "Email support" gives way to "Community support".
            shares_word = not set(_words(old.line).split()).isdisjoint(_words(new.line).split())
            is_term = new.line.section in offers and shares_word and new.fact.nature != "price"
            forms = ("prose", "column", "code", *(["item"] if is_term else []))
            if old.line.form == new.line.form and old.line.form in forms:
                found.append((old, new))
        return self._take(found)


def _words(line: Line) -> str:
    return normal(line.text)


def _content(line: Line) -> Hashable:
    return (identity(line) if line.form == "cell" else line.form == "heading", _words(line))


def _stretches(lines: Sequence[Stated]) -> Iterator[list[Stated]]:
    for run in runs_of([each for each in lines if each.line.form != "cell"]):
        for start, size in product(range(len(run)), range(2, 7)):
            if start + size <= len(run):
                yield run[start : start + size]


def _may_have_moved(old: Stated, new: Stated) -> bool:
    """Two releases that say the same thing, or two plans with one price, are two facts."""
    if old.fact.nature == "price" and old.line.form != "cell" and old.line.label != new.line.label:
        return False
    return old.release == new.release


def _are_other_entries(old: Stated, new: Stated) -> bool:
    """Two dated lines of a log differ in their words as well as their dates."""
    days = (old.fact.when, new.fact.when)
    is_listed = old.line.form == "item" and None not in days and days[0] != days[1]
    return is_listed and fuzz.ratio(skeleton(old.line.text), skeleton(new.line.text)) < _ITEMS_ALIKE


def _cell_likeness(old: Stated, new: Stated) -> float:
    """A cell whose row or column was renamed."""
    was, now = old.line, new.line
    labels = fuzz.ratio(normal(was.label), normal(now.label))
    columns = fuzz.ratio(normal(was.column), normal(now.column))
    is_same = _words(was) == _words(now)
    if labels == 100:
        return 100 + columns if is_same or columns >= _ALIKE else 0.0
    is_telling = is_same and any(map(str.isdigit, was.text))
    if columns == 100 and (labels >= _ALIKE_ELSEWHERE or (is_same and labels >= _ITEMS_ALIKE)):
        return labels
    return 50.0 if columns == 100 and is_telling and _rest_of(old) == _rest_of(new) else 0.0


def _rest_of(cell: Stated) -> str:
    return normal(cell.fact.quote).replace(normal(cell.line.label), "", 1)


def _best_pairs(
    old: Sequence[Stated], new: Sequence[Stated], likeness: Callable[[Stated, Stated], float]
) -> list[Pair]:
    scored = [(score, a, b) for a, b in product(old, new) if (score := likeness(a, b))]
    taken: set[Stated] = set()
    pairs: list[Pair] = []
    for _, was, now in sorted(scored, key=lambda trial: -trial[0]):
        if was not in taken and now not in taken:
            taken.update((was, now))
            pairs.append((was, now))
    return pairs


def _renamed_headings(before: Sequence[Stated], after: Sequence[Stated]) -> list[Pair]:
    """Headings that went and came, with much the same title or much the same lines below."""
    old, new = ([each for each in side if each.line.form == "heading"] for side in (before, after))
    kept = {_words(each.line) for each in old} & {_words(each.line) for each in new}
    bodies = {each: set[str]() for each in (*old, *new) if _words(each.line) not in kept}
    for side in (before, after):
        owners = {each.line.path: each for each in side if each in bodies}
        for each in side:
            for depth in range(len(each.line.section)):
                if owner := owners.get(each.line.section[: depth + 1]):
                    bodies[owner].add(_words(each.line))

    def likeness(was: Stated, now: Stated) -> float:
        shared = len(bodies[was] & bodies[now]) / (max(len(bodies[was]), len(bodies[now])) or 1)
        titles = fuzz.ratio(_words(was.line), _words(now.line))
        if "release" in (was.fact.nature, now.fact.nature):
            return 100.0 if shared == 1 and was.index == now.index else 0.0
        if was.fact.nature == now.fact.nature == "job":
            return titles if titles >= 85 and shared == 1 else 0.0
        is_top = was is old[0] and now is new[0] and was.index == now.index == 0
        # Two cards that say no more than "Remote" are not one card.
        is_telling = len(bodies[was]) > 1 or sum(map(len, bodies[was])) > _LEAST_TELLING_BODY
        is_alike = (
            (shared >= 0.6 and is_telling) or titles >= 85 or (shared >= 0.3 and titles >= _ALIKE)
        )
        is_alone = is_top and all(each.line.section for each in (*old[1:], *new[1:]))
        return titles + shared * 100 + 1 if is_alike or is_alone else 0.0

    gone, come = ([each for each in side if each in bodies] for side in (old, new))
    return _best_pairs(gone, come, likeness) if len(gone) * len(come) <= _MOST_TRIALS else []
