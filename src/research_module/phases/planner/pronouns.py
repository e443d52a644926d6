"""What a pronoun in one clause of a topic stands for in the clause before."""

import re
from itertools import groupby

from research_module.phases.planner.comparisons import WORD
from research_module.text.asking import is_framing
from research_module.text.names import looks_like_name, names_in
from research_module.text.thesaurus import names_a_facet

_TAKES_A_VERB = "do|does|did|was|can|could|should|will|would|must|has"
_PRONOUN = re.compile(r"\b(?:it|its|they|them|their)\b")
_ASKER = re.compile(r"\b(?:I|we|you)\b(?!/)")
_PLURAL = re.compile(r"[^su']s$")


def resolve_pronoun(clause: str, before: str, language: str) -> str:
    """The clause with its first pronoun replaced by what that most likely stands for."""
    pronoun = _PRONOUN.search(clause)
    subject = _main_phrase(before, language, plural=pronoun[0][0] == "t") if pronoun else ""
    if not pronoun or not subject or (pronoun[0] == "it" and _is_in_doubt(subject, clause, before)):
        return clause
    if re.search(rf"\b(?:the|our) {re.escape(subject)}", before):
        subject = f"the {subject}"
    if pronoun[0] in ("its", "their"):
        subject += "'" if subject.endswith("s") else "'s"
    return f"{clause[: pronoun.start()]}{subject}{clause[pronoun.end() :]}"


def has_pronoun(clause: str) -> bool:
    return _PRONOUN.search(clause) is not None


def _is_in_doubt(subject: str, clause: str, before: str) -> bool:
    """After "How do I", "it" may be the deed; in "was the bridge built", a verb hides the noun."""
    fused = re.search(rf"\b(?:{_TAKES_A_VERB}) (?:\w+ )?{re.escape(subject)}(?! do\b)", before)
    is_name = all(map(looks_like_name, subject.split()))
    return bool(_ASKER.search(f"{before} {clause}") or (fused and not is_name))


def _main_phrase(text: str, language: str, *, plural: bool) -> str:
    tokens: list[str] = WORD.findall(text)
    runs = groupby(tokens, lambda token: token[0].isalnum() and not is_framing(token, language))
    phrases = [list(run) for is_content, run in runs if is_content]
    if plural:
        for phrase in sorted(phrases, key=lambda phrase: names_a_facet(" ".join(phrase))):
            if at := next((n for n, word in enumerate(phrase, 1) if _PLURAL.search(word)), 0):
                compound = at > 1 and (looks_like_name(phrase[at - 2]) or len(phrase) == 2)
                return " ".join(phrase[at - 1 - compound : at])
    singular = [p for p in phrases if not _PLURAL.search(p[-1]) or looks_like_name(p[0])]
    longest = " ".join(max(singular, key=len)) if singular else ""
    return next((name for name in names_in(text, language) if longest.startswith(name)), longest)
