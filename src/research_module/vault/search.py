"""Full-text search. Nothing in a query is syntax, except that quotes keep words together."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from research_module.text.terms import fold, function_words, is_bigram, stem, words
from research_module.vault.database import Database
from research_module.vault.views import Hit

_MOST_TERMS = 64
_SNIPPET_CHARACTERS = 220
_LEAD_IN = 60
_MOST_PLACES = 200
_LETTERS = re.compile(r"[^\W_]+")
# Archived notes are left out unless they are asked for.
_WANTED = "kind = coalesce(:kind, kind) AND coalesce(status = :status, status != 'archived')"


@dataclass(frozen=True)
class Filter:
    kind: str | None = None
    status: str | None = None


def query_terms(query: str) -> list[str]:
    """Words and quoted phrases. Function words count only when there is nothing else."""
    parts = re.split('["“”]', query)
    phrases = [phrase for part in parts[1:-1:2] if (phrase := " ".join(words(part)))]
    loose = words(" ".join([*parts[:-1:2], parts[-1]]))
    terms = [*phrases, *(word for word in loose if word not in function_words("en"))]
    return list(dict.fromkeys(terms or loose))[:_MOST_TERMS]


def ranked(database: Database, terms: Sequence[str], wanted: Filter, joiner: str) -> list[int]:
    """The notes with all (`AND`) or any (`OR`) of the terms, by BM25 weighted with quality."""
    if not terms:
        return []
    rows = database.execute(
        f"""SELECT key FROM words JOIN aged ON key = words.rowid
        WHERE words MATCH :match AND {_WANTED}
        ORDER BY bm25(words, 4, 1, 1) * (1 + quality) * iif(status = 'deprecated', 0.5, 1), path""",
        {"match": f" {joiner} ".join(f'"{term}"' for term in terms), **vars(wanted)},
    )
    return [key for (key,) in rows]


def matching(database: Database, terms: Sequence[str], wanted: Filter) -> list[int]:
    every = ranked(database, terms, wanted, "AND")
    return every if every or len(terms) == 1 else ranked(database, terms, wanted, "OR")


def by_quality(database: Database, wanted: Filter) -> list[int]:
    query = f"SELECT key FROM aged WHERE {_WANTED} ORDER BY quality DESC, updated DESC, path"
    return [key for (key,) in database.execute(query, vars(wanted))]


def hit(database: Database, key: int, terms: Sequence[str] = ()) -> Hit:
    identifier, title, text, kind, status, quality, updated, url = database.execute(
        """SELECT id, aged.title, text, kind, status, quality, updated, url
        FROM aged JOIN words ON words.rowid = key WHERE key = ?""",
        [key],
    ).fetchone()
    snippet = _snippet(text.removeprefix(f"{title} "), terms)
    return Hit(identifier, title, snippet, kind, status, quality, updated, url)


def split_at_matches(text: str, query: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is one of the query's words."""
    pieces: list[tuple[str, bool]] = []
    done = 0
    for start, word in _places(text, query_terms(query)):
        whole_word = None if is_bigram(word) else _LETTERS.match(text, start)
        end = whole_word.end() if whole_word else start + len(word)
        if end > done:
            pieces += [(text[done:start], False), (text[max(start, done) : end], True)]
            done = end
    return [*pieces, (text[done:], False)]


def _snippet(text: str, terms: Sequence[str]) -> str:
    """The stretch that holds the most different terms."""
    places = _places(text, terms)

    starts, found = [at for at, _ in places], [term for _, term in places]

    def variety(start: int) -> int:
        end = start + _SNIPPET_CHARACTERS - _LEAD_IN
        return len(set(found[bisect_left(starts, start) : bisect_left(starts, end)]))

    best = max(starts, key=variety, default=0)
    start = max(best - _LEAD_IN, 0)
    if start and (space := text.find(" ", start, best)) >= 0:
        start = space + 1
    end = start + _SNIPPET_CHARACTERS
    if end < len(text) and (space := text.rfind(" ", end - _LEAD_IN, end)) >= 0:
        end = space
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _places(text: str, terms: Sequence[str]) -> list[tuple[int, str]]:
    if not terms:
        return []
    if text.isascii():
        folded = text.lower()
    else:  # one character for each, so that places stay put
        folded = text.translate({ord(letter): fold(letter)[:1] or " " for letter in set(text)})
    places: list[tuple[int, str]] = []
    for word in dict.fromkeys(" ".join(terms).split()):
        beginning = word[: max(len(stem(word)) - 1, 4)]
        at, wanted = -1, len(places) + _MOST_PLACES // len(terms)
        while len(places) < wanted and (at := folded.find(beginning, at + 1)) >= 0:
            before = folded[at - 1 : at]
            if not before.isalnum() or is_bigram(word) or is_bigram(before):
                places.append((at, word))
    return sorted(places)
