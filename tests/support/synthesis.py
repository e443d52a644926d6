"""Runs the synthesis phase on the real engine, over a dossier made for the test."""

import json
from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from research_module.contracts import layout
from research_module.contracts.base import content_id
from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.calls import Call, Charge
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import ServiceError
from research_module.contracts.evidence import Evidence, EvidenceRegistry
from research_module.contracts.plan import Coverage, QuestionProgress, ResearchPlan, SubQuestion
from research_module.contracts.report import Outline
from research_module.contracts.settings import DEPTH_BOUNDS, RunSettings
from research_module.contracts.sources import SourceRegistry, SourceText
from research_module.engine import envelopes
from research_module.gather import shelf
from research_module.sources.read.builder import About, DocumentBuilder
from research_module.wiring import synthesis
from research_module.wiring.services import Services
from tests.stand_in.registry import Prompt, answer
from tests.stand_in.words import count_tokens
from tests.support.runs import open_test_run, state_of

TOPIC = "How well does the Harlow ferry serve the island?"
FERRY = {
    "How long does the crossing take?": [
        "The Harlow ferry crosses to the island in 45 minutes.",
        "In winter, storms cancel about 12 sailings a year.",
        "The first boat leaves the mainland before dawn.",
    ],
    "What does a ticket cost?": [
        "An adult return ticket costs $18.",
        "Residents of the island travel at half price.",
        "Bicycles are carried free of charge.",
    ],
    "How much can the ferry carry?": [
        "The ferry carries 220 passengers on each trip.",
        "The lower deck has room for 30 cars.",
        "Livestock must be booked a week ahead.",
    ],
}


@dataclass(frozen=True)
class Page:
    """A source whose one passage is `text`."""

    text: str
    published: date | None = None
    doi: str | None = None
    origin: str = "web"
    header: tuple = ()  # makes it a table row


@dataclass
class ScriptedModel:
    """The stand-in's answers with no server. `script` maps a schema's title to another answer."""

    script: dict = field(default_factory=dict)
    lying: bool = False
    context_tokens: int = 100_000
    usd: float = 0.0
    prompts: list = field(default_factory=list)
    spec = "scripted:model"
    successor = None

    def complete(self, request):
        user = f"{request.shared}\n\n{request.prompt}"
        prompt = Prompt(request.system, user, request.json_schema, lying=self.lying)

        async def send(_job):
            self.prompts.append(prompt)
            size = count_tokens(prompt.system + user) + request.max_output_tokens
            assert size <= self.context_tokens, f"{request.schema_name} needs {size} tokens"
            reply = self.script.get(request.schema_name, self.script.get("*", answer))(prompt)
            return reply if isinstance(reply, str) else json.dumps(reply)

        return Call(
            kind="model",
            vendor="scripted",
            request=request.model_dump(mode="json"),
            send=send,
            parse=str,
            ceiling_usd=self.usd,
            charge=lambda _raw: Charge(usd=self.usd),
        )

    @property
    def calls(self):
        return Counter(prompt.schema["title"] for prompt in self.prompts)


def failing(fault):
    def fail(_prompt):
        raise ServiceError(fault, f"The vendor reported {fault}", retry_after=0)

    return fail


def settings_for(depth="high", **changes):
    bounds = DEPTH_BOUNDS[depth]._asdict()
    return RunSettings(topic=TOPIC, depth=depth, local_models=False, **(bounds | changes))


async def synthesise(
    tmp_path,
    found=FERRY,
    model=None,
    settings=None,
    *,
    failed=(),
    language="en",
    scholar=None,
    prior=None,
    budget=50,
):
    """`found` maps each question to its passages. Call it again to resume."""
    settings = settings or settings_for()
    services = Services(settings, ResearchModuleConfig(cache_dir=tmp_path / "cache"), {})
    services.models = dict.fromkeys(["synthesis", "critic", "canary"], model) if model else {}
    services.scholar = scholar
    if not (tmp_path / "run").exists():
        create = {"phases": ("fanout", "synthesis"), "budget": budget}
        with open_test_run(tmp_path, "fanout", settings, create=create) as run:
            await run.play(_leaving(found, failed, language, prior))
    with open_test_run(tmp_path, "synthesis", max_retries=0) as run:
        await run.play(synthesis.build(services))
    return envelopes.load(tmp_path / "run", layout.REPORT)


def plan_md(tmp_path):
    return (tmp_path / "run" / layout.REPORT_VIEW).read_text(encoding="utf-8")


def synthesis_state(tmp_path):
    return state_of(tmp_path / "run").phases[-1]


def _leaving(found, failed, language, prior):
    questions = [SubQuestion(id=f"q{n}", text=text) for n, text in enumerate(found)]
    progress = [
        QuestionProgress(
            question=question,
            status="answered" if found[question.text] else "open",
            failure="The search failed" if question.text in failed else "",
        )
        for question in questions
    ]
    brief = ResearchBriefV1(
        topic=TOPIC,
        language=language,
        decision="Whether to rely on it",
        key_questions=list(found),
        scope=["Public sources"],
        success_criteria=["Figures are given"],
    )

    async def work(step):
        read = [
            read_page(passage, question.id, rank)
            for question in questions
            for rank, passage in enumerate(found[question.text])
        ]
        step.write(layout.BRIEF, brief)
        step.write(layout.PLAN, ResearchPlan(questions=questions))
        step.write(layout.OUTLINE_SEED, Outline(sections=[]))
        step.write(layout.EVIDENCE, EvidenceRegistry(evidence=[evidence for _, evidence in read]))
        step.write(layout.SOURCES, SourceRegistry(sources=[shelf.keep(step, t) for t, _ in read]))
        if prior:
            step.write(layout.PRIOR, prior(brief))
        return Coverage(questions=progress, rounds=1, progress=1.0, stop_reason="covered")

    async def phase(run):
        await run.step("dossier", layout.COVERAGE, work)

    return phase


def read_page(passage, question_id, rank):
    page = Page(passage) if isinstance(passage, str) else passage
    builder, cells = DocumentBuilder(), page.text.split(" | ") if page.header else []
    builder.add_row(page.header, header=True)
    builder.add_row(cells) if cells else builder.add("paragraph", page.text)
    document = builder.build(About(title="Island notes", published=page.published, doi=page.doi))
    start, end = document.blocks[-1].start, document.blocks[-1].end
    url = f"https://{content_id('site', page.text)}.example/notes"
    text = SourceText.of(document, url=url, origin=page.origin, supplied=page.origin == "file")
    evidence = Evidence(
        id=content_id("e", text.source.id, start, end),
        source_id=text.source.id,
        quote=page.text,
        start=start,
        end=end,
        table_header=list(page.header),
        cells=cells,
        relevance={question_id: 0.9 - rank / 100},
    )
    return text, evidence
