"""A model writes the draft: the opening and each portion of the findings, side by side."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from research_module.contracts.evidence import Conflict
from research_module.contracts.models import Model
from research_module.contracts.report import Draft, ReportBlock, Section
from research_module.contracts.steps import Step
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.drafting import quote_the_sources
from research_module.phases.synthesis.sections import paragraph, rewritten, stated
from research_module.phases.synthesis.studio.briefing import (
    CitedSentence,
    ClaimSheet,
    assignment,
    attempt,
    instructions,
    lines,
    plain,
)
from research_module.phases.synthesis.studio.portions import Capacity, Piece, portions
from research_module.phases.synthesis.studio.tables import CitedTable, table_blocks
from research_module.prompting.ask import Prompt, ask, ask_in_batches, room_for_material
from research_module.prompting.fence import fence
from research_module.prompting.fitting import estimate_tokens, fitting_count
from research_module.prompting.replies import Reply

_SHARE_FOR_OPENING = 0.3
_MOST_OPENING_WORDS = 550
_TOKENS_PER_WORD = 3  # with the JSON around it, in any language
_SPARE_TOKENS = 400
_MOST_REMARKS = 3


class CitedParagraph(Reply):
    sentences: list[CitedSentence]


class WrittenSection(Reply):
    n: int
    paragraphs: list[CitedParagraph]
    table: CitedTable


class WrittenFindings(Reply):
    sections: list[WrittenSection]


class ClaimPair(Reply):
    first: int
    second: int


class WrittenOpening(Reply):
    answer: list[CitedSentence]
    comparison: CitedTable
    plan: list[CitedSentence]
    disagreements: list[ClaimPair]
    gaps: list[str]
    open_questions: list[str]


@dataclass(frozen=True)
class ModelWriter:
    model: Model

    async def __call__(self, step: Step, desk: Desk) -> Draft:
        sheet = ClaimSheet(desk)
        opening_words = min(_MOST_OPENING_WORDS, int(desk.settings.words * _SHARE_FOR_OPENING))
        opening, (pieces, written) = await asyncio.gather(
            self._write_opening(step, desk, sheet, opening_words),
            self._write_findings(step, desk, sheet, desk.settings.words - opening_words),
        )
        if opening is None and not written:
            return await quote_the_sources(step, desk)
        findings = _findings(desk, sheet, pieces, written)
        if opening is None:
            return Draft(sections=findings, extractive=False)
        return _with_opening(findings, opening, desk, sheet)

    async def _write_opening(
        self, step: Step, desk: Desk, sheet: ClaimSheet, words: int
    ) -> WrittenOpening | None:
        aims = lines(
            key_questions=" ".join(desk.dossier.brief.key_questions),
            most_words=f"{words} in all, a third of them for the answer",
        )
        prompt = Prompt(
            system=instructions("opening", "house_rules"),
            task=f"{assignment(desk)}\n{aims}",
            max_output_tokens=words * _TOKENS_PER_WORD + 2 * _SPARE_TOKENS,
        )
        room = room_for_material(self.model, prompt, WrittenOpening)
        advice = _advice(desk, room // 4)
        claims = sheet.overview(room - sum(map(estimate_tokens, advice)))

        def fault(reply: WrittenOpening) -> str | None:
            cited = any(sheet.ids(sentence.claims) for sentence in reply.answer)
            return None if cited else "the answer must list the numbers of its claims"

        prompt = replace(prompt, material=[claims, *advice])
        return await attempt(step, ask(step, self.model, prompt, WrittenOpening, check=fault))

    async def _write_findings(
        self, step: Step, desk: Desk, sheet: ClaimSheet, words: int
    ) -> tuple[list[Piece], dict[int, WrittenSection]]:
        most_words = min(
            words, 1500, (self.model.context_tokens // 3 - _SPARE_TOKENS) // _TOKENS_PER_WORD
        )
        prompt = Prompt(
            system=instructions("findings", "house_rules"),
            task=f"{assignment(desk)}\nWrite each section from its claims, within its words.",
            max_output_tokens=most_words * _TOKENS_PER_WORD + 2 * _SPARE_TOKENS,
        )
        advice = _advice(desk, room_for_material(self.model, prompt, WrittenFindings) // 5)
        prompt = replace(prompt, task="\n\n".join([*advice, prompt.task]))
        capacity = Capacity(room_for_material(self.model, prompt, WrittenFindings), most_words)
        packed = portions(desk.outline, sheet, words, capacity)

        async def write(portion: Sequence[Piece]) -> dict[int, WrittenSection]:
            asked = replace(prompt, material=[piece.material for piece in portion])
            replies = await ask_in_batches(step, self.model, asked, WrittenFindings)
            numbers = {piece.number for piece in portion}
            return {s.n: s for reply in replies for s in reply.sections if s.n in numbers}

        written = await asyncio.gather(*map(write, packed))
        pieces = [piece for portion in packed for piece in portion]
        return pieces, {n: section for each in written for n, section in each.items()}


def _advice(desk: Desk, room: int) -> list[str]:
    kept = desk.guidance[: fitting_count(desk.guidance, room)]
    return [fence("\n".join(kept), kind="the advisers' line")] if kept else []


def _findings(
    desk: Desk, sheet: ClaimSheet, pieces: Sequence[Piece], written: Mapping[int, WrittenSection]
) -> list[Section]:
    """A piece that was not written is given as its checked claims, so no question is lost."""
    blocks: dict[int, list[ReportBlock]] = {}
    for piece in pieces:
        prose = _blocks(written[piece.number], sheet) if piece.number in written else []
        if not any(statement.claim_ids for block in prose for statement in block.statements):
            claims = [stated(desk.claims[each]) for each in piece.claim_ids]
            prose.append(ReportBlock(kind="list", statements=claims))
        blocks.setdefault(piece.section, []).extend(prose)
    return [
        Section(heading=s.heading, chapter=s.chapter, question_ids=s.question_ids, blocks=blocks[i])
        for i, s in enumerate(desk.outline.sections)
    ]


def _blocks(section: WrittenSection, sheet: ClaimSheet) -> list[ReportBlock]:
    paragraphs = [paragraph(sheet.statements(each.sentences)) for each in section.paragraphs]
    return [*paragraphs, *table_blocks(section.table, sheet)]


def _with_opening(
    findings: Sequence[Section], opening: WrittenOpening, desk: Desk, sheet: ClaimSheet
) -> Draft:
    answer = [paragraph(sheet.statements(opening.answer)), *table_blocks(opening.comparison, sheet)]
    steps = sheet.statements([s.model_copy(update={"inference": True}) for s in opening.plan])
    plan = Section(role="plan", blocks=[ReportBlock(kind="list", statements=steps)])
    return Draft(
        sections=rewritten([Section(role="answer", blocks=answer), *findings, plan], {}),
        gaps=[plain(gap) for gap in opening.gaps if plain(gap)][:_MOST_REMARKS],
        open_questions=[plain(q) for q in opening.open_questions if plain(q)][:_MOST_REMARKS],
        conflicts=_noticed(opening.disagreements, desk, sheet),
        extractive=False,
    )


def _noticed(pairs: Sequence[ClaimPair], desk: Desk, sheet: ClaimSheet) -> list[Conflict]:
    """Only claims from different sources make a disagreement between sources."""
    conflicts: list[Conflict] = []
    for ids in (sheet.ids([pair.first, pair.second]) for pair in pairs):
        origins = [{s.id for s in desk.dossier.sources_of([desk.claims[each]])} for each in ids]
        if len(ids) == 2 and origins[0].isdisjoint(origins[1]):
            reason = "They cannot both be true."
            conflicts.append(
                Conflict(
                    kind="contradiction", claim_id=ids[0], other_claim_id=ids[1], reason=reason
                )
            )
    return conflicts
