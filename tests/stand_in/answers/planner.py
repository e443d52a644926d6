"""The planner's four roles: the topic's own clauses become the questions."""

import re

from tests.stand_in.registry import answers
from tests.stand_in.words import sentences, words

_FACETS = ["costs", "limits", "risks", "evidence", "alternatives", "history", "rules", "outlook"]


@answers("ResearchAngles")
def angles(prompt):
    topic = prompt.line("Topic")
    asked = [q for q in prompt.line("Key questions").split(" | ") if q] or [topic]
    facets = [f"{asked[0].rstrip('?？.')}: what of its {facet}?" for facet in _FACETS]
    return {"questions": [*asked, topic, *facets][: int(prompt.line("Most questions")) + 1]}


@answers("BriefCritique")
def critique(prompt):
    return {"objections": ["Check whether the sources are independent of each other."]}


@answers("FirstLook")
def first_look(prompt):
    return {"notes": [first for s in prompt.sources[:2] for first in sentences(s.text)[:1]]}


@answers("ComposedTasks")
def compose(prompt):
    proposed = [s.text for s in prompt.sources_with("kind", "angles")] or [prompt.line("Topic")]
    return {"tasks": [_task(text, first=not n) for n, text in enumerate(proposed[0].split("\n"))]}


@answers("SkilledTasks")
def compose_with_skills(prompt):
    skills = re.findall(r"^Skill (\S+): (.*)", prompt.task, re.MULTILINE)
    tasks = compose(prompt)["tasks"]
    for task in tasks:
        asked = set(words(task["text"]))
        task["skills"] = [name for name, about in skills if asked & set(words(about))]
    return {"tasks": tasks}


def _task(text, *, first):
    content = [word for word in re.findall(r"[\w'-]+", text) if words(word)]
    query = " ".join(content)
    return {
        "text": text,
        "heading": " ".join(content[-3:]).capitalize(),
        "queries": [query],
        "subject": "",
        "facet": "",
        "guidance": "Bring back figures with their dates.",
        "lens_queries": [f"{query} {w}" for w in ("overview", "data", "problems") if first],
    }
