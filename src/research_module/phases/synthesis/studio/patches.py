"""Applies small edits to named sentences, and refuses anything more."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from typing import Literal

from research_module.contracts.base import Artifact, Record
from research_module.contracts.report import Draft, Statement
from research_module.phases.synthesis.sections import rewritten, statements_of
from research_module.text.sentences import UNSPACED, count_words

MOST_CHANGED_WORDS = 20
MOST_INSERTED_WORDS = 45
_SHARE_OF_SENTENCES = 0.25
_EDITS_ALWAYS_ALLOWED = 3
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")

type Action = Literal["replace", "insert_after", "delete"]


class Edit(Record):
    position: int  # of the statement, from 0
    action: Action
    statement: Statement


class Refusal(Record):
    edit: Edit
    reason: str


class Patch(Artifact):
    artifact_kind = "patch"

    draft: Draft
    applied: list[Edit] = []
    refused: list[Refusal] = []
    structural: list[str] = []  # findings that no small edit could mend


def apply_edits(draft: Draft, edits: Sequence[Edit], named: Collection[int]) -> Patch:
    statements = statements_of(draft.sections)
    most = max(_EDITS_ALWAYS_ALLOWED, int(len(statements) * _SHARE_OF_SENTENCES))
    applied: dict[int, Edit] = {}
    refused: list[Refusal] = []
    for edit in edits:
        if edit.position not in named:
            reason = "no finding names this sentence"
        elif edit.position in applied:
            reason = "this sentence has been edited already"
        elif len(applied) >= most:
            reason = f"more than {most} edits would be a rewrite"
        else:
            reason = _objection(edit, statements[edit.position])
        if reason:
            refused.append(Refusal(edit=edit, reason=reason))
        else:
            applied[edit.position] = edit
    changes = {at: _result(edit, statements[at]) for at, edit in applied.items()}
    patched = draft.model_copy(update={"sections": rewritten(draft.sections, changes)})
    return Patch(draft=patched, applied=list(applied.values()), refused=refused)


def _objection(edit: Edit, old: Statement) -> str:
    new = edit.statement
    if edit.action == "delete":
        return ""
    if not new.text or not new.claim_ids:
        return "a sentence needs text and claims"
    if edit.action == "insert_after":
        size, most = count_words(new.text), MOST_INSERTED_WORDS
    elif old.cells:
        return "a table row cannot be reworded"
    else:
        size, most = _changed_words(old.text, new.text), MOST_CHANGED_WORDS
    return f"it changes {size} words, and the limit is {most}" if size > most else ""


def _changed_words(old: str, new: str) -> int:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    changed = [
        token
        for tag, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if tag != "equal"
        for token in (*before[i:j], *after[k:m])
    ]
    return count_words(" ".join(changed))


def _result(edit: Edit, old: Statement) -> list[Statement]:
    match edit.action:
        case "replace":
            return [edit.statement]
        case "insert_after":
            return [old, edit.statement]
        case "delete":
            return []
