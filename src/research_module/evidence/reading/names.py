"""Tells which words of a sentence are names, without a dictionary."""

import re
from functools import cache
from pathlib import Path

from research_module.evidence.reading.sentence import LINK, Sentence, Token
from research_module.evidence.reading.vocabulary import keys_of

_COMMON_ENDING = re.compile(
    r"(?:[^aiosu']s|ing|ed|ly|[st]ion|ment|ity|ness|[ae]nc[ey]|age|ship|ism|ive|[ai]ble|ous|ful"
    r"|less|[ci]al|ure|ogy|ary|ory|ize|ise|ate|est|ic|put|over)$"
)
_GERMAN_NOUN = re.compile(r"(?:ung|heit|keit|schaft|ion|tät|nis|en|er|e)$")
_GERMAN_DETERMINER = re.compile(r"d(?:er|ie|as|e[mns])|[a-zäöüß]+e[mnrs]?|ein|[aiu]m|zu[mr]|pro")
_AFTER_A_COMMON_WORD = frozenset(
    {"the", "a", "an", "of", "your", "our", "its", "their", "this", "that", "it", "them", "back"}
)
_SINGULAR_VERBS = frozenset({"has", "was", "is", "does", "says", "expects", "believes"})
_SPEAKING_VERBS = frozenset({"said", "says", "announced", "reported", "expects", "believes"})
_OPENS_A_SENTENCE = re.compile(r"[.!?:;|\"“„‘—]| – ")
_UNSPACED_NAME = re.compile(
    r"(?<=株式会社)[\u30a1-\u30fc]+|[\u30a1-\u30fc]{2,}(?=社|氏|株式会社|電機|工業|製薬|商事|銀行|大学)"
    r"|(?![^\W]?[该本这那家的子母等各])[\u4e00-\u9fff]{2}(?=公司|集团|大学|银行|研究所)"
    r"|^(?![^\W]?[该本这那家的])[\u4e00-\u9fff]{2}(?=科技|股份|控股|证券)"
    # A common surname, and a given name, before "said".
    r"|(?:^|(?<=[，。长裁官授人理任]))[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑][\u4e00-\u9fff]{1,2}?"
    r"(?=表示|指出|认为|强调)"
)


def name_positions(sentence: Sentence) -> list[int]:
    words = [at for at in sentence.content if sentence.tokens[at].kind == "word"]
    capitals = all(sentence.tokens[at].text[0].isupper() for at in words)
    title_case = capitals and not sentence.text.rstrip().endswith(".")
    return [at for at in words if _is_name(sentence, at, title_case)]


def proper_names(sentence: Sentence) -> set[str]:
    """The keys of those names that are no common word, so "Acme" but not the "Team" plan."""
    return {sentence.tokens[at].key for at in name_positions(sentence)} - _common_keys()


def may_be_no_name(sentence: Sentence, at: int) -> bool:
    """An ordinary English word that has a capital because it opens the sentence."""
    word = sentence.tokens[at].text
    return at == 0 and word.istitle() and word.lower() in _lower_case_words()


def unspaced_names(text: str) -> list[str]:
    """Chinese and Japanese have no capitals, so only a word like "company" gives a name away."""
    return _UNSPACED_NAME.findall(text)


def is_capitalised(token: Token) -> bool:
    return token.kind == "word" and token.text[0].isupper()


def _is_name(sentence: Sentence, at: int, title_case: bool) -> bool:
    token = sentence.tokens[at]
    word = token.text
    if LINK.fullmatch(word):
        return False
    if any(c.isupper() or c.isdigit() or c == "_" for c in word[1:]):
        return True
    if not word[0].isupper():
        return False
    if sentence.language == "de":
        return _is_german_name(sentence, at)
    opens = at == 0 or _OPENS_A_SENTENCE.search(
        sentence.text, sentence.tokens[at - 1].end, token.start
    )
    return not (opens or title_case) or not _is_common(sentence, at)


def _is_common(sentence: Sentence, at: int) -> bool:
    """For a word whose capital letter proves nothing."""
    token = sentence.tokens[at]
    if token.key in _common_keys():
        return True
    following = sentence.tokens[at + 1] if at + 1 < len(sentence.tokens) else None
    if following and following.text in _AFTER_A_COMMON_WORD:
        return True
    if following and _acts_as_one(token.text, following.text):
        return False
    return not token.text.endswith("'s") and bool(_COMMON_ENDING.search(token.text))


def _acts_as_one(word: str, verb: str) -> bool:
    """ "Siemens has" is no plural, and "Boeing said" no activity."""
    return verb in (_SINGULAR_VERBS if word.endswith("s") else _SPEAKING_VERBS)


def _is_german_name(sentence: Sentence, at: int) -> bool:
    """Every German noun has a capital; most also have an article, a count or a telling ending."""
    before = sentence.tokens[at - 1] if at else None
    if before and (before.figure or _GERMAN_DETERMINER.fullmatch(before.text.lower())):
        return False
    token = sentence.tokens[at]
    return token.key not in _common_keys() and not _GERMAN_NOUN.search(token.text)


@cache
def _lower_case_words() -> frozenset[str]:
    """Words that DeBERTa-v3's vocabulary finds at least twice as often without a capital."""
    path = Path(__file__).with_name("lower_case_words.txt")
    return frozenset(path.read_text(encoding="utf-8").split())


@cache
def _common_keys() -> frozenset[str]:
    return keys_of(Path(__file__).with_name("common_words.txt").read_text(encoding="utf-8"))
