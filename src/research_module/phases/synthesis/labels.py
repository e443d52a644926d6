"""Checks the text around the statements: headings, table headers, gaps and open questions."""

import re
from collections.abc import Sequence
from itertools import compress

from research_module.contracts.gate import Ruling
from research_module.contracts.report import Draft, Rejected, ReportBlock, Section
from research_module.evidence.inference import check_label
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.dossier import Dossier
from research_module.phases.synthesis.masking import rejection, without_foreign_facts
from research_module.phases.synthesis.outline import heading_of
from research_module.phases.synthesis.sections import table_row

_LETTERS = re.compile(r"[^\W\d_]+")


class LabelCheck:
    """Such text cites nothing, so it may bring no name, number or quotation of its own."""

    def __init__(self, dossier: Dossier) -> None:
        self._dossier = dossier
        self._known = [*dossier.own_words, *dossier.wording_of(dossier.evidence.values())]
        self._trusted = "\n".join(self._known)
        self.rejected: list[Rejected] = []

    def allows(self, text: str) -> bool:
        if objection := self._objection(text):
            self.rejected.append(rejection(text, objection, self._known))
        return objection is None

    def made_safe(self, text: str) -> str:
        """For text that has to be shown, such as a question that went unanswered."""
        while objection := self._objection(text):
            masked = without_foreign_facts(text, self._known, among=objection.reason)
            if masked == text:
                return without_foreign_facts(text, self._known, among=text)
            text = masked
        return text

    def _objection(self, text: str) -> Ruling | None:
        if all(map(self._is_copied, text.split(" › "))):
            return None
        language = self._dossier.brief.language
        ruling = check_label(text, self._known, language)
        if ruling.verdict != "supported" and (plain := self._ordinary_opening(text)):
            ruling = check_label(text, [*self._known, plain], language)
        return None if ruling.verdict == "supported" else ruling

    def _is_copied(self, text: str) -> bool:
        whole = rf"(?<![\w.,]){re.escape(text)}(?![.,]?\w)"
        return not text or (text in self._trusted and bool(re.search(whole, self._trusted)))

    def _ordinary_opening(self, text: str) -> str | None:
        """A label opens with a capital, but a word that sources write in lower case is no name."""
        first = _LETTERS.match(text)
        if first is None or not first[0].istitle():
            return None
        lower = re.compile(rf"\b{first[0].lower()}s?\b")
        texts = (each.document.text for each in self._dossier.texts.values())
        return first[0] if any(map(lower.search, texts)) else None


def with_checked_labels(draft: Draft, desk: Desk) -> tuple[Draft, list[Rejected]]:
    check = LabelCheck(desk.dossier)
    checked = draft.model_copy(
        update={
            "sections": [_section(section, check, desk) for section in draft.sections],
            "gaps": list(filter(check.allows, draft.gaps)),
            "open_questions": list(filter(check.allows, draft.open_questions)),
        }
    )
    return checked, check.rejected


def _section(section: Section, check: LabelCheck, desk: Desk) -> Section:
    heading = section.heading
    if not check.allows(heading):
        heading = _plain_heading(section, check, desk)
    return section.model_copy(
        update={
            "heading": heading,
            "chapter": section.chapter if check.allows(section.chapter) else "",
            "blocks": [_block(block, check) for block in section.blocks],
        }
    )


def _plain_heading(section: Section, check: LabelCheck, desk: Desk) -> str:
    questions = desk.dossier.questions
    asked = [questions[each] for each in section.question_ids if each in questions]
    return next(filter(check.allows, map(heading_of, asked)), "")


def _block(block: ReportBlock, check: LabelCheck) -> ReportBlock:
    allowed = list(map(check.allows, block.header))
    if not all(allowed):
        block = _without_columns(block, allowed)
    return block if check.allows(block.label) else block.model_copy(update={"label": ""})


def _without_columns(table: ReportBlock, allowed: Sequence[bool]) -> ReportBlock:
    """The first column names the rows, so it stays and loses only its header."""
    kept = [True, *allowed[1:]]
    header = [table.header[0] if allowed[0] else "", *compress(table.header[1:], kept[1:])]
    rows = [
        table_row(header, cells, row.claim_ids)
        for row in table.statements
        if any((cells := list(compress(row.cells, kept)))[1:])
    ]
    return table.model_copy(update={"header": header, "statements": rows})
