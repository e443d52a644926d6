"""Picking passages, reflecting on a round, and asking what would overturn it."""

import re

from tests.stand_in.registry import answers
from tests.stand_in.words import overlap

_MOST_PICKS = 12


@answers("PassagePicks")
def pick(prompt):
    """The best passages, and then the best of every other section."""
    question = prompt.line("Question")
    scored = [
        (overlap(question, f"{source['at']} {text}"), int(n), source["at"], text)
        for source in prompt.sources
        for n, text in re.findall(r"^\[(\d+)\] (.*)$", source.text, re.MULTILINE)
    ]
    relevant = sorted((row for row in scored if row[0]), key=lambda row: (-row[0], row[1]))
    leading = {place: n for _, n, place, _ in reversed(relevant)}.values()
    numbers = dict.fromkeys([*(row[1] for row in relevant[:_MOST_PICKS]), *leading])
    picks = [{"n": n, "score": 3 if rank < 3 else 2} for rank, n in enumerate(numbers)]
    if prompt.lying:
        picks += [{"n": 9999, "score": 3}, {"n": -1, "score": 1000}]
    return {"picks": picks, "notes": [row[3][:120] for row in relevant[:1]]}


@answers("RoundReview")
def review(prompt):
    numbers = [int(n) for n in re.findall(r"^Question (\d+):", prompt.task, re.MULTILINE)]
    found = [n for n in numbers if prompt.sources_with("question", n)]
    verdicts = [
        {
            "n": n,
            "status": "answered" if n in found else "open",
            "reason": "Passages were found" if n in found else "Nothing was found",
            "new_queries": [],
        }
        for n in numbers
    ]
    return {
        "verdicts": verdicts,
        "emerged": [],
        "progress": 100 * len(found) // (len(numbers) or 1),
    }


@answers("OverturningSearches")
def overturn(prompt):
    asked = prompt.line("Question 1").rstrip("?？.")
    question = {
        "text": f"{asked}: is there contrary evidence?",
        "heading": "Contrary evidence",
        "queries": [f"{asked} criticism"],
    }
    return {"questions": [question]}
