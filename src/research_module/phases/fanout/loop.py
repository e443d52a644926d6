"""Research, reflect and go round again; then challenge what was found."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from research_module.contracts.errors import LimitError, ServiceError
from research_module.contracts.layout import BRIEF, CHECKLIST_VIEW
from research_module.contracts.plan import Reflection, SubQuestion
from research_module.contracts.steps import Step
from research_module.gather.holdings import holds_private_text
from research_module.gather.proposals import distinct
from research_module.phases.fanout import rounds, shares
from research_module.phases.fanout.challenges import CHALLENGES, Challenge, Challenges
from research_module.phases.fanout.reflecting import Reflector, reflect_in_private
from research_module.phases.fanout.review import Review
from research_module.phases.fanout.rounds import Round, round_slot
from research_module.phases.fanout.tasks import Tasks
from research_module.phases.fanout.views import LOG_VIEW, render_checklist, render_log
from research_module.sources.index.corpus import Corpus
from research_module.text.counting import counted


@dataclass(frozen=True, kw_only=True)
class Judges:
    reflector: Reflector
    in_trouble: Reflector  # costs nothing and needs no service
    challenges: Sequence[Challenge]


def most_emerging(angles: int) -> int:
    return max(angles // 2, 2)


class Loop:
    def __init__(self, tasks: Tasks, judges: Judges) -> None:
        self._tasks = tasks
        self._judges = judges
        self._run = tasks.run
        self._settings = tasks.settings
        self._ledger = tasks.ledger
        self._rounds: list[Round] = []

    async def go_round(self, questions: Sequence[SubQuestion], *, first_alone: bool) -> Round:
        """Until code says stop. Returns the last round."""
        while True:
            number, before = len(self._rounds) + 1, len(self._ledger.evidence)
            allowance = shares.round_allowance(
                self._settings,
                number,
                len(self._ledger.sources_in_use),
                challenged=bool(self._judges.challenges),
            )
            await self._tasks.research(
                f"round{number:02}", questions, allowance, first_alone=first_alone and number == 1
            )
            record = await self._close_round(number, len(self._ledger.evidence) - before)
            if record.stop_reason:
                return record
            questions = record.next_questions

    async def challenge(self) -> None:
        if not self._judges.challenges:
            return
        found = await self._run.step(
            "challenge",
            CHALLENGES,
            self._find_challenges,
            inputs=list(self._ledger.slots),
            title="Look for what would overturn this",
        )
        self._ledger.slots.append(CHALLENGES)
        left = self._settings.max_sources - len(self._ledger.sources_in_use)
        allowance = min(left, len(found.questions) * shares.fair_share(self._settings))
        await self._tasks.research("test", found.questions, allowance)
        await self._write_log()

    async def _close_round(self, number: int, new_evidence: int) -> Round:
        record = await self._run.step(
            f"round-{number}",
            slot := round_slot(number),
            partial(self._judge_round, number, new_evidence),
            inputs=list(self._ledger.slots),
            title=f"Reflect on round {number}",
        )
        self._ledger.slots.append(slot)
        self._ledger.update(record.questions)
        self._rounds.append(record)
        await self._run.view(CHECKLIST_VIEW, lambda: render_checklist(self._rounds), inputs=[slot])
        await self._write_log()
        return record

    async def _write_log(self) -> None:
        render = partial(render_log, self._tasks.names, self._ledger.findings)
        await self._run.view(LOG_VIEW, render, inputs=[])

    async def _judge_round(self, number: int, new_evidence: int, step: Step) -> Round:
        reflection, at_limit = await self._reflect(step)
        following = rounds.next_questions(reflection, self._ledger, self._settings.angles)
        stop = rounds.stop_reason(
            reflection.progress,
            number=number,
            most_rounds=self._settings.rounds,
            new_evidence=new_evidence,
            next_tasks=len(following),
        )
        if at_limit or (stop is None and _out_of_time(step)):
            stop = "limit"
        answered = sum(entry.status == "answered" for entry in reflection.questions)
        step.summarise(
            f"{answered} of {counted(len(reflection.questions), 'question')} answered",
            answered=answered,
            emerged=len(reflection.emerged),
        )
        step.note("round closed", progress=reflection.progress, stop=stop)
        return Round(
            number=number,
            questions=reflection.questions,
            emerged=reflection.emerged,
            progress=reflection.progress,
            new_evidence=new_evidence,
            next_questions=following,
            stop_reason=stop,
        )

    async def _reflect(self, step: Step) -> tuple[Reflection, bool]:
        """Also says whether a limit stood in the way."""
        review, limit = self._review(step), most_emerging(self._settings.angles)
        look = partial(reflect_in_private, caller=step, review=review, limit=limit)
        web, at_limit = self._settings.web, False
        try:
            reflection = await look(self._judges.reflector, web=web)
        except (ServiceError, LimitError) as error:
            step.degrade(error)
            at_limit = isinstance(error, LimitError)
            reflection = await look(self._judges.in_trouble, web=web)
        return rounds.gated(reflection, self._ledger, limit), at_limit

    async def _find_challenges(self, step: Step) -> Challenges:
        review = self._review(step)
        questions = [entry.question for entry in review.questions]
        for challenge in self._judges.challenges:
            try:
                questions += await challenge(step, review)
            except (ServiceError, LimitError) as error:
                step.degrade(error)
        new = [q for q in distinct(questions) if q.id not in self._ledger.questions]
        step.summarise(f"{counted(len(new), 'point')} to test", questions=len(new))
        return Challenges(questions=new)

    def _review(self, step: Step) -> Review:
        run, ledger, holdings = self._run, self._ledger, self._tasks.gatherer.holdings

        async def corpus() -> Corpus | None:
            return next(iter(await holdings.corpora(run, step, ledger.sources_in_use)), None)

        return Review(
            brief=run.read(BRIEF),
            questions=list(ledger.questions.values()),
            evidence=ledger.evidence,
            texts={source.id: holdings.text(run, source) for source in ledger.sources_in_use},
            notes={found.question.id: found.notes for found in ledger.findings if found.notes},
            corpus=corpus,
            private=holds_private_text(run),
        )


def _out_of_time(step: Step) -> bool:
    try:
        step.check_time()
    except LimitError as error:
        step.degrade(error)
        return True
    return False
