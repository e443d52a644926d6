"""Words that take back or soften what follows: negations, denials, hedges and conditions."""

import re
from collections.abc import Iterator
from typing import Literal

type CueKind = Literal["denial", "negation", "hedge", "condition"]

_UNTRUE = "false|untrue|wrong|incorrect|unfounded|baseless|inaccurate|not true|not correct|a myth"
# The "to" before a verb, and not that of "declined to 5%" or "due to the rain".
_TO_VERB = (
    r"to(?! (?:[0-9$€£¥]|(?:an?|the|its|their|about|around|just|nearly|roughly|under|below)\b))"
)
_CUES: dict[CueKind, tuple[str, str]] = {  # spaced words, then Chinese and Japanese
    "denial": (
        rf"(?:{_UNTRUE}|not the case)(?= that| to (?:say|claim|suggest))"
        r"|(?:false|unfounded|baseless)(?= (?:claim|report|rumou?r|allegation))"
        r"|myths?|misconceptions?|hoax|falsely|wrongly|mistakenly|debunk(?:s|ed)?|refut(?:es|ed)"
        r"|disprov(?:es|ed)|contrary to|no (?:evidence|proof|indication|sign|truth)"
        r"|(?<!is )(?<!be )(?<!was )(?<!are )(?<!were )(?<!permission )(?<!access )"
        r"den(?:y|ies|ied|ying)"
        r"|(?:reject|dismiss|disput)(?:s|es|ed)(?= (?:that|(?:\w+ ){0,2}"
        r"(?:claim|report|rumou?r|allegation|suggestion|idea|accusation|speculation)))"
        r"|(?:falsch|unwahr|nicht wahr|stimmt nicht|trifft nicht zu)(?=, dass)"
        r"|bestr(?:itt|itten|eitet)|dementiert(?:e|en)?|fälschlich(?:erweise)?",
        "否认|否認|辟谣|谣言|不实|不属实|并非事实|否定し|事実ではな|事実無根|誤りで|デマ",
    ),
    "negation": (
        r"not(?! (?:only|just|more than|less than))(?<!whether or not)|cannot|[a-z]+n't|never"
        r"|no(?! (?:more|less|fewer) than|\. ?[0-9])(?: longer)?|none|nobody|nothing|neither"
        rf"|without|unable|unlikely|fail(?:s|ed|ing)? to|(?:refus|declin)(?:es?|ed|ing) {_TO_VERB}"
        r"|lack(?:s|ed|ing)?|rather than|instead of|rul(?:es?|ed) out|yet to|hardly|rarely"
        r"|nicht(?! nur)|kein(?:e[mnrs]?)?|nie(?:mals|mand)?|nichts|ohne|weder"
        r"|jamais|pas|aucune?|nunca|ningun[ao]|ningún|não|nenhuma?|nessun[ao]?|senza|niet|geen"
        r"|nooit|zonder|inte|ikke|aldrig|не|нет|без|никогда",
        "没有?|沒有?|不(?![仅但断同少过到足久管论错超])|并非|未(?![来來満])|无(?![论线人])"
        "|ません|なかった|(?<!少)ない|(?<=[らわかさたせれ])ず|(?<!少)なく",
    ),
    "hedge": (
        r"(?-i:may|^May(?= [a-z]))|might|could|possibl[ey]|perhaps|maybe|probabl[ey]|likely"
        r"|potentially|reportedly|alleged(?:ly)?|alleges?|supposedly|apparently|rumou?r(?:s|ed)?"
        r"|(?:plan|aim|intend|hope|expect|want|seek|seem|appear)(?:s|ed|ned|ning|ing)? to"
        r"|expect(?:s|ed)?|forecasts?|(?:predict|anticipat|speculat|suspect)(?:e?s|ed|e)?"
        rf"|projected|(?:believed|thought|said|set|due|scheduled) {_TO_VERB}"
        r"|suggest(?:s|ed)?(?= that)"
        r"|(?:is|are|was|were) (?:considering|exploring|weighing)|in talks|propos(?:es|ed) to"
        r"|whether|könnten?|dürften?|möglicherweise|vielleicht|voraussichtlich|wahrscheinlich"
        r"|angeblich|plan(?:t|en)(?=,| (?:ein|d[eia]))|erwägt|erwartet",
        "可能(?![なでに])|或许|也许|或将|预计|计划|有望|考虑|据称|据传|拟"
        "|かもしれ(?:ない|ません)|予定|見込み|見通し|検討|だろう|でしょう|計画",
    ),
    "condition": (
        r"(?<!even )(?<!as )if|unless|provided that|subject to|assuming|as long as|only when"
        r"|pending|falls(?= (?:d[eia]|ein|es|er|sie))|sofern|wenn",
        "如果|除非|若(?!干)|場合|ならば",
    ),
}
_CUE = re.compile(
    "|".join(
        rf"(?P<{kind}>\b(?:{spaced})\b|{unspaced})" for kind, (spaced, unspaced) in _CUES.items()
    ),
    re.IGNORECASE,
)
# "The claim that … is false" denies what came before it.
_REPORTED = re.compile(r"\b(?:claim|report|rumou?r|allegation|idea|notion|belief|stor)\w* ", re.I)
_VERDICT = re.compile(
    rf"\b(?:is|are|was|were|proved|be|been) (?:\w+ly )?(?:{_UNTRUE}|denied|rejected)\b", re.I
)


def find_cues(text: str) -> Iterator[tuple[int, int, CueKind]]:
    """Spans may overlap; the earlier one counts."""
    if reported := _REPORTED.search(text):
        for found in _VERDICT.finditer(text, reported.end()):
            yield found.start(), found.end(), "denial"
    for found in _CUE.finditer(text):
        yield found.start(), found.end(), next(kind for kind in _CUES if kind == found.lastgroup)
