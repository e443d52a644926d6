"""The names in a text."""

import re
from collections.abc import Iterable, Sequence

from research_module.text.asking import is_framing, key_words
from research_module.text.terms import fold, is_bigram, stem

_TOKEN = re.compile(r"[^\W_](?:[\w+#]|[.'’/-](?=\w))*|\S")
_MONTHS = frozenset(
    {"January", "February", "March", "April", "June", "July", "August", "September", "October"}
    | {"November", "December"}
)
_INSIDE_NAMES = frozenset(["of", "the", "de", "da", "del", "van", "von", "der", "la", "al", "bin"])


def looks_like_name(token: str) -> bool:
    """Capitalised anywhere, as in Oslo, iOS and FTS5."""
    return token != token.lower() and not is_bigram(token)


def names_in(text: str, language: str = "en") -> list[str]:
    """Runs of capitalised words, as written. A lone capital that opens a sentence is no name."""
    tokens = list(_TOKEN.finditer(text))
    runs: list[list[int]] = []
    for at, token in enumerate(tokens):
        if not _is_name_word(token[0], language):
            continue
        between = [t[0] for t in tokens[runs[-1][-1] + 1 : at]] if runs else ["", "", ""]
        initial = between == ["."] and len(tokens[at - 2][0]) == 1
        if initial or (len(between) <= 2 and _INSIDE_NAMES.issuperset(between)):
            runs[-1].append(at)
        else:
            runs.append([at])
    spans = [
        text[tokens[run[0]].start() : tokens[run[-1]].end()]
        for run in runs
        if len(run) > 1 or not _merely_opens_sentence(tokens, run[0])
    ]
    return list(dict.fromkeys(re.sub("['’]s$", "", span) for span in spans))


def unmentioned(names: Sequence[str], texts: Iterable[str], language: str = "en") -> list[str]:
    """The names of which no text holds every word."""
    missing = {name: {stem(word) for word in key_words(name, language)} for name in names}
    for text in texts:
        if not missing:
            break
        folded = fold(text)
        missing = {n: stems for n, stems in missing.items() if not _holds_all(folded, stems)}
    return list(missing)


def _holds_all(folded: str, stems: set[str]) -> bool:
    return all(root.removesuffix("i") in folded for root in stems)  # "city" stems to "citi"


def _is_name_word(token: str, language: str) -> bool:
    if token in _MONTHS:
        return False
    if language == "de" and token.istitle() and token.replace("-", "").isalpha():
        return False  # every German noun has a capital
    plain = re.split("['’]", token)[0]
    return looks_like_name(token) and (
        not is_framing(plain, language) or (len(plain) > 1 and plain.isupper())
    )


def _merely_opens_sentence(tokens: list[re.Match[str]], at: int) -> bool:
    opens = at == 0 or tokens[at - 1][0] in ".?!:"
    return opens and tokens[at][0][1:].islower()
