"""How a word may be spelt in a neighbouring language: Replikation, replication, replicación."""

import re

from research_module.text.terms import stem

# Applied one after the other, to folded words.
_INTO_ENGLISH = (
    (r"(?:cion(?:es)?|zion[ei]|cao|coes|tie|tionen)$", "tion"),
    (r"(?:itat|itaten|ite|idad|idade|ita|iteit)$", "ity"),
    (r"(?:isch\w{0,2}|ique|ic[oa])s?$", "ic"),
    (r"ier(?:en|t\w{0,2}|ung)$", "ate"),
    (r"(?<!c)k|z(?=[ei])", "c"),
    (r"f(?=[oi]n|oto|ic|ie)", "ph"),
    (r"(?<=\w{4})[aoe]s?$", ""),
)
_OUT_OF_ENGLISH = ((r"c(?=[aoulrt]|$)", "k"), (r"c(?=[ei])", "z"), (r"ity$", "itat"))


def spellings(word: str, language: str) -> list[str]:
    """The word first, then what looks less and less like it."""
    found = [word]
    for ending, other in _OUT_OF_ENGLISH if language == "en" else _INTO_ENGLISH:
        found.append(re.sub(ending, other, found[-1]))
    return list(dict.fromkeys([*found, *(stem(each, language) for each in found)]))
