"""The Challenger Scoper: it reads what the user names, asks twice, and then wants to lock."""

import re

from tests.stand_in.registry import answers
from tests.stand_in.words import sentences

_QUESTIONS = [
    ("What will you do differently once you know?", "Choose between the options"),
    ("Which constraint matters most?", "Cost"),
]


@answers("DraftBrief")
def draft_brief(prompt):
    topic = prompt.line("Topic")
    return {
        "decision": "Decide what to do about it",
        "key_questions": [s for s in sentences(topic) if s.endswith(("?", "？"))] or [topic],
        "scope": [prompt.line("Will be researched")],
        "out_of_scope": [],
        "success_criteria": ["Each key question is answered with cited evidence"],
        "assumptions": ["The topic is meant as it was typed"],
        "depth": "high",
    }


@answers("ScoperMove")
def scoper_move(prompt):
    move = {"draft": draft_brief(prompt), "action": "lock", "text": "", "suggested_answer": ""}
    tried = {source["read"] or source["failed"] for source in prompt.sources}
    named = [n for n in re.findall(r"^User: .*?[Rr]ead (\S+)", prompt.task, re.M) if n not in tried]
    if named and "read" in prompt.line("Actions open to you"):
        return move | {"action": "read", "text": named[0]}
    if (asked := int(prompt.line("Questions asked"))) < len(_QUESTIONS):
        question, suggestion = _QUESTIONS[asked]
        return move | {"action": "ask", "text": question, "suggested_answer": suggestion}
    return move


@answers("InterviewSummary")
def interview_summary(prompt):
    return {"summary": " ".join(source.text.splitlines()[-1] for source in prompt.sources)}
