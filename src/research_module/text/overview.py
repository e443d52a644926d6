"""Telling a request for a summary from a question about something."""

import re

from research_module.text.function_words import FUNCTION_WORDS
from research_module.text.terms import words

_REQUEST = re.compile(
    r"\b(?:summar\w+|overview|recap|digest|gist|tl;?dr|takeaways?|highlights"
    r"|(?:key|main|important) (?:points?|findings?|ideas?|themes?|topics?|facts?)"
    r"|what(?: is|'s| are) in|(?:about|say|contain|cover)(?=\W*$)"
    r"|zusammen(?:fass\w+)?|fasse|überblick|worum|résum\w+|resum[ei]\w*|riassu\w+)\b"
    r"|总结|概括|概述|摘要|要点|主要内容|要約|まとめ|概要",
    re.IGNORECASE,
)
_ABOUT_THE_PILE = """brief briefly content contents directory doc docs document documents everything
    file files folder give material materials most notes paper papers please provide short source
    sources tell text texts write
    bitte dateien dokument dokumente dokumenten geht gib kurz ordner unterlagen
    archivos documentos documenti fichiers"""
_SKIPPED = frozenset(_ABOUT_THE_PILE.split()).union(*FUNCTION_WORDS.values())
_UNSPACED_PILE = re.compile(
    "这些|这个|所有|文件夹|文件|文档|资料|内容|一下|请|的|是什么|文書|資料|ファイル|[\u3041-\u309f]+"
)


def summary_subject(question: str) -> list[str] | None:
    """What is to be summed up: no words for "these documents", and None for any other question."""
    rest, requests = _REQUEST.subn(" ", question)
    subject = [word for word in words(_UNSPACED_PILE.sub(" ", rest)) if word not in _SKIPPED]
    return subject if requests else None
