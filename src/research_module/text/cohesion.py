"""Whether a sentence can be read without its neighbours."""

import re

_PRONOUN = re.compile(r"(He|She|It|They|His|Her|Its|Their)\b")
# "It is possible to" points at nothing.
_EMPTY_IT = re.compile(
    r"It(?:'s|’s| is| was| (?:may|might|can|would|should|will) (?:not )?be) (?:not |\w+ly |often )?"
    r"(?:\w+ ){1,2}(?:to|that|for)\b"
)
_PASSIVE_IT = re.compile(r"It \w+ (?:\w+ )?(?:used|designed|intended|named|known|\w+ed) (?:to|for)")
_CONNECTIVES = """This|These|That|Those|Such|Both of|Each of the|Here|There are also|However|But|And
    |Or|Nor|So|Yet|Thus|Hence|Therefore|Then|Also|Instead(?! of)|Otherwise|Moreover|Furthermore
    |Additionally|Consequently|Similarly|Likewise|Conversely|Nevertheless|Nonetheless|Meanwhile
    |Alternatively|Again|Finally|Second(?:ly)?,|Third(?:ly)?,|Next,|Rather,|Another|Doing so|If so
    |If not|For (?:example|instance)|In (?:addition|contrast|particular|fact|other words)
    |On the other hand|As a result|By contrast|The (?:former|latter|same|other|above|reason)
    |Note(?:,? however| also)|Same as|Ditto
    |As (?:previously|already|we (?:have )?(?:seen|saw|said))"""
_LEANING = {
    "en": re.compile(
        rf"\(|[a-z]+ (?=[a-z])(?!is\b|are\b|\w+s\b)|(?:{re.sub(r'\n +', '', _CONNECTIVES)})(?!\w)"
        r"|(?:[\w']+,? ){1,3}(?:this|these|those|such(?! as))\b"
        r"|.*\b(?:this|these|that) (?:issue|problem|case|situation|reason|example|purpose)s?\b"
        r"|.*\b(?:after|before|than|like|of) (?:that|this)[,.]"
        r"|.{0,60}\bthe same way[,.]"
        r"|(?:In|For|At|By|After) (?:that|either|both)\b"
        r"|(?:[\w']+,? ){1,4}(?:however|therefore|though),"
        r"|(?:In \d+,?|\w+ly,|Later,?) (?:he|she|it|they)\b"
    ),
    "de": re.compile(
        r"(?:Dies\w{0,2}|Er|Dabei|Daher|Dafür|Damit|Danach|Dazu|Deshalb|Außerdem|Jedoch|Aber)\b"
    ),
    "zh": re.compile("这|它|他|她|因此|但是|此外|然而"),
    "ja": re.compile("これ|それ|その|しかし|また|そのため"),
}
_ANNOUNCING = re.compile(
    r"\b(?:as follows|the following|(?:shown|listed|mentioned|noted|described|given"
    r"|discussed|explained) (?:below|above|here|earlier|later)"
    r"|(?:example|table|list|figure|code)s? (?:below|above)"
    r"|the above|(?:previous|next|preceding) (?:example|section|paragraph|chapter))\b",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"\(?(?:(?:Also |Please |For [^,]+, )?[Ss]ee|Refer to|Consult"
    r"|For (?:more|further|additional|details))\b"
    r"|(?:This|The|In this) (?:\w+ )?(?:section|chapter|document|article|page|appendix)\b"
    r"|There (?:are|is) (?:several|a few|a number of|some|many|two|three) (?:\S+ ){0,9}\S+\.$"
    r"|(?:Table|Figure|Example|Section|Chapter) [\dA-Z]+[.\d]*,?\s"
    r"|.{0,90}\b(?:described|discussed|explained|documented|found|listed|shown|appears?) "
    r"(?:in (?:Section|Chapter|Table|Appendix)|separately|elsewhere)"
    r"|.{0,60}\b(?:last modified|[Aa]ll rights reserved|[Cc]opyright ©)|\(?Contributed by"
)


def opens_with_pronoun(sentence: str) -> bool:
    empty = _EMPTY_IT.match(sentence) and not _PASSIVE_IT.match(sentence)
    return _PRONOUN.match(sentence) is not None and not empty


def leans_back(sentence: str, language: str = "en") -> bool:
    """It needs the sentence before it."""
    pattern = _LEANING.get(language)
    return bool(pattern and pattern.match(sentence)) or opens_with_pronoun(sentence)


def announces(sentence: str) -> bool:
    """It speaks of something elsewhere on the page."""
    return _ANNOUNCING.search(sentence) is not None


def is_pointer(sentence: str) -> bool:
    """It says where to read, or what a page covers, and nothing of the subject."""
    return _POINTER.match(sentence) is not None
