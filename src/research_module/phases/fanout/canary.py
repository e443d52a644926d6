"""One cheap probe of the web before the rest start: it must end in a page that can be read."""

from collections.abc import Sequence
from dataclasses import replace

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.errors import LimitError, ResearchError, ServiceError
from research_module.contracts.models import Lead
from research_module.contracts.settings import OWN_SEARCH
from research_module.contracts.steps import Run, Step
from research_module.gather.assignment import Assignment
from research_module.gather.findings import VendorAnswer
from research_module.gather.following import follow
from research_module.gather.gatherer import Web
from research_module.gather.holdings import given_sources


class Canary(Artifact):
    artifact_kind = "canary"

    question_id: str
    passed_by: str | None = None
    failed: dict[str, str] = {}  # why, by researcher
    leads: dict[str, list[Lead]] = {}
    answers: list[VendorAnswer] = []


CANARY = Slot("02-dossier/canary.json", Canary)


async def send_canary(
    run: Run, web: Web, cheapest_first: Sequence[str], assignment: Assignment, step: Step
) -> Canary:
    """When every researcher fails, the step is degraded and the web is left alone."""
    assignment = replace(assignment, lens_queries={})
    errors: dict[str, ResearchError] = {}
    answers: list[VendorAnswer] = []
    passed: dict[str, list[Lead]] = {}
    for name in cheapest_first:
        scouted = await web.scout.ask(step, name, assignment, "canary")
        answers += scouted.answers
        error = scouted.errors.get(name)
        # A search that works and finds nothing has not failed: other questions may find more.
        if error is None and name != OWN_SEARCH:
            error = await _check_sources(run, step, web, name, scouted.leads)
        if error is None:
            passed = scouted.leads
            break
        errors[name] = error
    _report(step, errors, passed_by := next(iter(passed), None))
    return Canary(
        question_id=assignment.question.id,
        passed_by=passed_by,
        failed={name: error.cause for name, error in errors.items()},
        leads=passed,
        answers=answers,
    )


async def _check_sources(
    run: Run, step: Step, web: Web, name: str, leads: dict[str, list[Lead]]
) -> ResearchError | None:
    reading = await follow(web.reading(run, step), leads, share=1, held=given_sources(run))
    if reading.pages or reading.met_again:
        return None
    fault = "no source that could be read" if leads[name] else "no source"
    return reading.limit or ServiceError("invalid_reply", f"{name} answered with {fault}")


def _report(step: Step, errors: dict[str, ResearchError], passed_by: str | None) -> None:
    for name, error in errors.items():
        if passed_by is None or isinstance(error, LimitError):
            step.degrade(error)
        else:
            step.warn(f"The researcher {name} failed the canary and is left out: {error}")
    step.summarise(f"passed by {passed_by}" if passed_by else "every researcher failed")
