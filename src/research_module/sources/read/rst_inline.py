"""Strips the inline markup of reStructuredText, keeping its links."""

import re

from research_module.sources.read.builder import Run

_MARKUP = re.compile(
    r"``(?P<literal>.+?)``"
    r"|(?P<role>:[\w:+.-]{1,40}:)?`(?P<phrase>[^`]+)`(?P<link>__?)?"
    r"|(?<![\w*])\*{1,2}(?P<stress>[^\s*](?:[^*]*[^\s*])?)\*{1,2}(?![\w*])"
    r"|\[(?P<note>[#*]?[\w-]*)\]_"
    r"|\|(?P<substitution>\w[\w -]*)\|_{0,2}"
    r"|\b(?P<name>[^\W_][\w.-]{0,60})_\b"
    r"|\\(?P<escaped>.)"
)
_TARGET = re.compile(r"^ *\.\. _`?([^:`\n]+)`?:[ \t]*(\S*)", re.MULTILINE)
_REPLACEMENT = re.compile(r"^ *\.\. \|([^|\n]+)\| replace:: *(.*)", re.MULTILINE)


class InlineMarkup:
    def __init__(self, document: str) -> None:
        self._targets = {name.lower(): url for name, url in _TARGET.findall(document)}
        self._replacements: dict[str, str] = dict(_REPLACEMENT.findall(document))

    def runs(self, text: str) -> list[Run]:
        text = " ".join(text.split())
        runs: list[Run] = []
        at = 0
        for found in _MARKUP.finditer(text):
            runs += [(text[at : found.start()], None), self._run(found)]
            at = found.end()
        return [*runs, (text[at:], None)]

    def _run(self, found: re.Match[str]) -> Run:
        if phrase := found["phrase"]:
            titled = re.fullmatch(r"(.+?) <([^<>]+)>", phrase)
            label = titled[1] if titled else phrase.lstrip("~!")
            if found["role"] in (":sup:", ":superscript:"):
                return f"^{label}", None
            target = titled[2] if titled else self._targets.get(label.lower())
            return label, target if found["link"] else None
        if name := found["name"]:
            target = self._targets.get(name.lower())
            return (found[0], None) if target is None else (name, target)
        if name := found["substitution"]:
            return self._replacements.get(name, name), None
        if found["note"] is not None:
            return f"[{found['note']}]" if found["note"].isalnum() else "", None
        return found["literal"] or found["stress"] or found["escaped"].strip(), None
