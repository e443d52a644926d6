import json

import pytest

from research_module.contracts.errors import ServiceError
from research_module.contracts.layout import (
    BRIEF,
    BRIEF_VIEW,
    COVERAGE,
    EVIDENCE,
    OUTLINE_SEED,
    PLAN,
    PLAN_VIEW,
)
from research_module.engine.attempts import read_attempts
from research_module.phases.planner.phase import FAILURE_PATH
from research_module.phases.planner.pre_research import PRE_RESEARCH
from research_module.wiring.estimate import estimate
from tests.support.runs import end_and_reopen
from tests.support.stand_in import BATTERY_TOPIC

PRICED = {"prices": {"stand-in": {"input": 10, "output": 50}}}


async def test_the_panel_leaves_a_plan_prompts_and_its_sources(study):
    done = await study(angles=3).play("scoper", "planner")
    plan = done.read(PLAN)
    assert [question.important for question in plan.questions] == [True, False, False]
    assert plan.critique
    assert len(done.read(OUTLINE_SEED).sections) == 3
    assert plan.questions[2].text in done.text("01-aar/prompts/03.md")
    assert "/heat-pumps/" in done.read(PRE_RESEARCH).sources[0]
    assert done.read(PRE_RESEARCH).notes


async def test_a_failure_leaves_an_artifact_until_a_resume_succeeds(study, stand_in):
    stand_in.fail("server_error", title="ComposedTasks")
    planning = study()
    with pytest.raises(ServiceError) as raised:
        await planning.play("scoper", "planner")
    assert json.loads(planning.text(FAILURE_PATH))["data"]["category"] == "F2"

    stand_in.clear_faults()
    end_and_reopen(planning.root, raised.value)
    await planning.play("scoper", "planner")
    assert not (planning.root / FAILURE_PATH).exists()
    assert len(stand_in.seen(title="ResearchAngles")) == 1


async def test_a_bad_key_costs_one_request(study, stand_in):
    stand_in.fail("auth")
    with pytest.raises(ServiceError):
        await study(offline_scoper=True).play()
    assert len(stand_in.seen(action="model")) == 1


async def test_with_no_money_the_embedded_judgements_still_gather_evidence(study, stand_in):
    done = await study(budget=0, config=PRICED).play()
    assert done.shortfalls() == {"F4"}
    assert done.read(EVIDENCE).evidence
    assert done.read(COVERAGE).stop_reason == "limit"
    assert not stand_in.seen(action="model")


@pytest.mark.parametrize("model", ["embedded", "compat:stand-in"])
async def test_an_edited_brief_steers_the_research(study, model):
    edited = await study(model=model).play("scoper", "planner")
    edited.edit(BRIEF, lambda brief: brief.update(topic=BATTERY_TOPIC))
    await edited.play()
    assert "sodium-ion" in edited.text(BRIEF_VIEW)
    assert not any("heat pump" in question.text for question in edited.read(PLAN).questions)
    assert "/batteries/" in edited.sources_read()[0].url


async def test_an_edited_question_is_not_searched_in_its_old_words(study, stand_in):
    edited = await study(depth="medium", angles=1, rounds=1).play("scoper", "planner")
    before = len(stand_in.seen(action="search"))
    edited.edit(PLAN, lambda plan: plan["questions"][0].update(text=BATTERY_TOPIC))
    await edited.play()
    assert "sodium-ion" in edited.text(PLAN_VIEW)
    assert {r.query["q"] for r in stand_in.seen(action="search")[before:]} == {BATTERY_TOPIC}


async def test_the_estimate_bounds_what_each_phase_does(study, stand_in):
    done = study(config=PRICED)
    scoper, planner, fanout, synthesis = estimate(done.services)
    assert not stand_in.requests
    await done.play()
    calls = len(stand_in.seen(action="model")) + len(stand_in.seen(action="search"))
    assert calls <= scoper.calls + planner.calls + fanout.calls
    spent = sum(attempt.usd for attempt in read_attempts(done.root))
    assert 0 < spent <= scoper.ceiling_usd + planner.ceiling_usd + fanout.ceiling_usd
    assert synthesis.ceiling_usd > 0


async def test_a_question_taken_out_of_the_plan_leaves_no_dossier(study):
    edited = await study(depth="medium", rounds=1).play()
    edited.edit(PLAN, lambda plan: plan["questions"].pop())
    await edited.play()
    assert [path.name for path in edited.root.glob("02-dossier/*.md")] == ["round01-01.md"]
    assert len(edited.read(COVERAGE).questions) == len(edited.read(OUTLINE_SEED).sections) == 1
