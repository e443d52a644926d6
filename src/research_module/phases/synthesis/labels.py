"""Checks the text around the statements: headings, table headers, gaps and open questions."""

from collections.abc import Sequence

from research_module.contracts.report import Draft, Rejected, ReportBlock, Section
from research_module.evidence.inference import check_label
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.dossier import Dossier
from research_module.phases.synthesis.masking import rejection, without_foreign_facts
from research_module.phases.synthesis.outline import heading_of
from research_module.phases.synthesis.sections import paragraph, stated


class LabelCheck:
    """Such text cites nothing, so it may bring no name, number or quotation of its own."""

    def __init__(self, dossier: Dossier) -> None:
        self._known = [*dossier.own_words, *dossier.wording_of(dossier.evidence.values())]
        self._whole = set(self._known)
        self.rejected: list[Rejected] = []

    def allows(self, text: str) -> bool:
        if not text or text in self._whole:
            return True
        ruling = check_label(text, self._known)
        if ruling.verdict != "supported":
            self.rejected.append(rejection(text, ruling, self._known))
        return ruling.verdict == "supported"

    def made_safe(self, text: str) -> str:
        """For text that has to be shown, such as a question that went unanswered."""
        if text in self._whole or check_label(text, self._known).verdict == "supported":
            return text
        return without_foreign_facts(text, self._known)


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
            "blocks": [_block(block, check, desk) for block in section.blocks],
        }
    )


def _plain_heading(section: Section, check: LabelCheck, desk: Desk) -> str:
    questions = desk.dossier.questions
    asked = [questions[each] for each in section.question_ids if each in questions]
    return check.made_safe(heading_of(asked[0]) if asked else section.heading)


def _block(block: ReportBlock, check: LabelCheck, desk: Desk) -> ReportBlock:
    if not all(map(check.allows, block.header)):
        return _table_as_claims(block, desk)
    return block if check.allows(block.label) else block.model_copy(update={"label": ""})


def _table_as_claims(table: ReportBlock, desk: Desk) -> ReportBlock:
    ids: Sequence[str] = [each for row in table.statements for each in row.claim_ids]
    return paragraph([stated(desk.claims[each]) for each in dict.fromkeys(ids)])
