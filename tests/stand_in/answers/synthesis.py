"""Plays the note-taker, editor, advisers, writers, critics and patcher, honestly or not."""

import re

from tests.stand_in.registry import answers
from tests.stand_in.words import best_sentences, falsify, overlap

INVENTED_FIRM = "Zorblatt Industries"
INVENTED_URL = "https://never-read.example/study"
INVENTED_QUOTE = "a miracle beyond all reckoning"

_CLAIM = re.compile(r"^(?:Unused: )?\[(\d+)\] (.*?)(?: \{[^{}]*\})?$", re.MULTILINE)
_NO_TABLE = {"header": [], "rows": []}
_LIES = (
    falsify,
    lambda text: f"{text.rstrip('.')}, according to {INVENTED_FIRM}.",
    lambda text: f'{text.rstrip(".")}, which is "{INVENTED_QUOTE}".',
    lambda text: f"{text.rstrip('.')} (see {INVENTED_URL}).",
)


def _told(prompt, text, turn):
    return _LIES[turn % len(_LIES)](text) if prompt.lying else text


def _reworded(text, opener):
    """Verbatim text needs no verifier, and a real model seldom leaves text verbatim."""
    opens_plainly = text.startswith(("The ", "A ", "An ", "In ", "Most "))
    return f"{opener}, {text[0].lower()}{text[1:]}" if opens_plainly else text


def _claims(text):
    return [(int(number), claim) for number, claim in _CLAIM.findall(text)]


def _field(source, name):
    found = re.search(rf"^{name}: (.*)$", source.text, re.MULTILINE)
    return found[1] if found else ""


def _sentence(prompt, number, text, *, inference=False):
    return {"text": _told(prompt, text, number), "claims": [number], "inference": inference}


def _most_relevant(prompt):
    claims = _claims(prompt.sources_with("kind", "claims")[0].text)
    return sorted(claims, key=lambda claim: -overlap(prompt.line("Question"), claim[1]))


@answers("AtomicClaims")
def take_notes(prompt):
    cited = {}
    for source in prompt.sources:
        text = best_sentences(prompt.line("Question"), source.text.splitlines()[-1])[0]
        cited.setdefault(text, []).append(source.n)
    claims = [
        {
            "text": _told(prompt, text if turn % 2 == 0 else _reworded(text, "Notably"), turn),
            "passages": numbers,
        }
        for turn, (text, numbers) in enumerate(cited.items())
    ]
    return {"claims": claims[: int(prompt.line("Most claims"))]}


@answers("Corrections")
def correct(prompt):
    def corrected(source):
        statement = _field(source, "Statement")
        return (
            statement if prompt.lying else best_sentences(statement, _field(source, "Passage"))[0]
        )

    return {"corrections": [{"n": s.n, "text": corrected(s)} for s in prompt.sources]}


@answers("SectionPlan")
def outline(prompt):
    def heading(source):
        asked = source["heading"] or source.text.splitlines()[0].rstrip("?…")
        return f"{asked} at {INVENTED_FIRM}" if prompt.lying else asked

    sections = [
        {"chapter": heading(prompt.sources[at - at % 3]), "heading": heading(s), "questions": [s.n]}
        for at, s in enumerate(prompt.sources)
    ]
    return {"sections": sections}


@answers("AdviserDraft")
def advise(prompt):
    claims = _most_relevant(prompt)
    if "You are the sceptic" in prompt.task:
        claims.reverse()
    points = [{"text": _told(prompt, text, n), "claims": [n]} for n, text in claims[1:3]]
    return {"answer": _told(prompt, claims[0][1], 1), "points": points}


@answers("ReconciledDraft")
def reconcile(prompt):
    first, *others = dict.fromkeys(_field(source, "Answer") for source in prompt.sources)
    points = re.findall(r"^- (.*) \[(\d+)\]$", prompt.sources[0].text, re.MULTILINE)
    return {
        "answer": first,
        "points": [{"text": text, "claims": [int(number)]} for text, number in points],
        "conflicts": [{"about": other, "resolution": "It matters less."} for other in others],
    }


@answers("WrittenOpening")
def write_opening(prompt):
    claims = _most_relevant(prompt)
    number, text = claims[0]
    advice = f"Plan on the basis that {text[0].lower()}{text[1:]}"
    lying_table = {
        "header": ["Option", "Finding"],
        "rows": [{"cells": [INVENTED_FIRM, falsify(text)], "claims": [number]}],
    }
    return {
        "answer": [_sentence(prompt, n, claim) for n, claim in claims[:2]],
        "comparison": lying_table if prompt.lying else _NO_TABLE,
        "plan": [_sentence(prompt, number, advice, inference=True)],
        "disagreements": [],
        "gaps": [f"Nothing covers {INVENTED_URL} yet."] if prompt.lying else [],
        "open_questions": [_told(prompt, "Will these findings still hold in later years?", 1)],
    }


@answers("WrittenFindings")
def write_findings(prompt):
    def section(source):
        sentences, room = [], int(source["words"])
        for number, text in _claims(source.text):
            room -= len(text.split())
            if room >= 0 or not sentences:
                worded = _reworded(text, "In addition") if len(sentences) % 4 else text
                sentences.append(_sentence(prompt, number, worded))
        paragraphs = [{"sentences": sentences[at : at + 4]} for at in range(0, len(sentences), 4)]
        return {"n": source.n, "paragraphs": paragraphs, "table": _NO_TABLE}

    return {"sections": [section(source) for source in prompt.sources_with("words")]}


@answers("DraftReview")
def review(prompt):
    """Only the coverage critic objects: to the first claim that the draft left unused."""
    if "Your concern is coverage" in prompt.task:
        for source in prompt.sources:
            sentences = re.findall(r"^S(\d+) ", source.text, re.MULTILINE)
            if sentences and (unused := _claims(source.text)):
                fault = {"sentence": int(sentences[-1]), "problem": "A finding is missing."}
                fault |= {"claims": [unused[0][0]], "structural": False}
                return {"faults": [fault], "search": ""}
    return {"faults": [], "search": ""}


@answers("SentenceEdits")
def edit(prompt):
    edits = []
    for source in prompt.sources:
        own = re.findall(r"\d+", _field(source, "Its claims"))
        for number, text in [c for c in _claims(source.text) if str(c[0]) not in own][:1]:
            edits.append(
                {"n": source.n, "action": "insert_after", **_sentence(prompt, number, text)}
            )
    return {"edits": edits}
