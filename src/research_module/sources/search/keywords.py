"""Turns a question into a query for services that match every word they are given."""

import re

from research_module.contracts.web import SearchRequest
from research_module.text.terms import terms

_OPERATOR = re.compile(r"(?<!\S)-?(site|filetype|inurl|intitle):\S+")
_LETTERS = r"[\w\u0900-\u0e7f]+"  # `\w` leaves out Indic and Thai vowel signs
_WORD = re.compile(rf"{_LETTERS}(?:[-.'’]{_LETTERS})*[+#]*")
_POSSESSIVE = re.compile(r"['’]s$")


def keywords(request: SearchRequest, limit: int) -> list[str]:
    """Content words in their order. When there are too many, names and long words stay."""
    query = _OPERATOR.sub(" ", request.query)
    words = [_POSSESSIVE.sub("", word) for word in _WORD.findall(query)]
    content = [word for word in words if terms(word, request.language)] or words
    distinct = list({word.casefold(): word for word in content}.values())

    def rarity(word: str) -> tuple[bool, int]:
        cased = word[1:] if word == words[0] else word  # any first word may have a capital
        return cased != cased.lower(), len(word)

    kept = sorted(distinct, key=rarity, reverse=True)[:limit]
    # Lower case, because these services read AND, OR and NOT as operators.
    return [word.lower() for word in distinct if word in kept]
