"""Words a rejected statement so that a reader can know it without reading what was invented."""

import re
from collections.abc import Callable, Sequence

from research_module.contracts.gate import Ruling
from research_module.contracts.report import Rejected
from research_module.text.sentences import UNSPACED
from research_module.text.terms import fold, function_words, terms, words

MASK = "[…]"

_QUOTATION = r"""["“„«‹「『].*?(?:["”“»›」』]|$)|(?<![^\W_])['‘‚](?=\S).*?['’‘](?![^\W_])|`[^`]*`"""
_ADDRESS = (
    r"(?:\w+://|www\.|10\.\d{4,9}/)\S*[\w/]|[A-Za-z][\w-]*(?:\.[A-Za-z][\w-]+)+(?:/\S*[\w/])?"
)
_WORD = rf"\d+(?:[.,]\d+)*|[{UNSPACED}]+|[^\W_{UNSPACED}]+"
_TOKEN = re.compile(rf"(?P<literal>{_QUOTATION}|{_ADDRESS})|{_WORD}", re.DOTALL)
_RUN_OF_MASKS = re.compile(rf"{re.escape(MASK)}(?:[\s,%-]*{re.escape(MASK)})+")


def rejection(text: str, ruling: Ruling, known: Sequence[str]) -> Rejected:
    """`known` is the wording of the passages that the text was checked against."""
    vocabulary = _Vocabulary(known)
    # Only what passed the code checks is put to a vote or left unchecked.
    passed_code = bool(ruling.votes) or ruling.verdict == "unchecked"
    doubtful = vocabulary.is_foreign_fact if passed_code else vocabulary.may_be_invented
    hidden = {
        word for token in _TOKEN.finditer(text) if doubtful(token) for word in words(token[0])
    }
    hidden -= function_words("en")

    def doubtful_in_reason(token: re.Match[str]) -> bool:
        if not hidden.isdisjoint(words(token[0])):
            return True
        opens_our_sentence = token.start() == 0 and not ruling.votes and token[0].isalpha()
        return not opens_our_sentence and vocabulary.is_foreign_fact(token)

    return Rejected(
        text=text,
        verdict=ruling.verdict,
        reason=ruling.reason,
        safe_text=_masked(text, doubtful),
        safe_reason=_masked(ruling.reason, doubtful_in_reason),
    )


def without_foreign_facts(text: str, known: Sequence[str], *, among: str) -> str:
    """Masks the names, numbers, quotations and addresses that `among` has and `known` lacks."""
    vocabulary, suspects = _Vocabulary(known), set(words(among))
    return _masked(text, lambda t: vocabulary.is_foreign_fact(t) and suspects >= set(words(t[0])))


class _Vocabulary:
    def __init__(self, known: Sequence[str]) -> None:
        self._text = fold("\n".join(known))
        self._terms = set(terms(self._text))

    def is_foreign_fact(self, token: re.Match[str]) -> bool:
        """A quotation, address, number or name that the passages lack."""
        if token["literal"]:
            return fold(token[0].strip("\"“„«‹「『”»›」』'‘‚’`")) not in self._text
        return not token[0].islower() and self._is_new(token[0])

    def may_be_invented(self, token: re.Match[str]) -> bool:
        """Numbers go even when the passages hold them, for they may belong to something else."""
        return bool(token["literal"]) or token[0][0].isdigit() or self._is_new(token[0])

    def _is_new(self, word: str) -> bool:
        return not self._terms.issuperset(terms(word))


def _masked(text: str, hide: Callable[[re.Match[str]], bool]) -> str:
    return _RUN_OF_MASKS.sub(MASK, _TOKEN.sub(lambda t: MASK if hide(t) else t[0], text))
