import pytest

from research_module.contracts.layout import PLAN, PLAN_VIEW, SKILLS
from research_module.contracts.skills import Skill, Skills
from tests.support.sites import Site

TOPIC = "How efficient are heat pumps in cold weather, and what does installing a heat pump cost?"
PRICING = Skill(
    name="pricing", description="The cost of installing equipment.", body="Note the QUOTED year."
)
BAKING = Skill(name="baking", description="Sourdough recipes.", body="Weigh the FLOUR.")


def with_skills(study, *skills, **options):
    made = study(TOPIC, **{"rounds": 1, **options})
    made.inputs = [(SKILLS, Skills(skills=list(skills), warnings=["One is broken"]))]
    return made


def trusting(**sources):
    return PRICING.model_copy(update=sources)


async def test_the_planner_sees_descriptions_and_only_a_task_that_uses_a_skill_its_body(
    study, stand_in
):
    done = await with_skills(study, PRICING, BAKING).play("scoper", "planner")
    (composing,) = stand_in.seen(title="SkilledTasks")
    assert PRICING.description in composing.text and BAKING.description in composing.text
    assert not any("QUOTED" in request.text for request in stand_in.requests)

    def only_the_last_is_priced(plan):
        for question in plan["questions"]:
            question["skills"] = ["pricing"] if question is plan["questions"][-1] else []

    done.edit(PLAN, only_the_last_is_priced)
    await done.play("planner", "fanout")
    priced = f"Question: {done.read(PLAN).questions[-1].text}\n"
    picks = stand_in.seen(title="PassagePicks")
    assert {(priced in r.text, "QUOTED" in r.text) for r in picks} == {(True, True), (False, False)}
    assert not any("FLOUR" in request.text for request in stand_in.requests)
    assert "One is broken" in done.warnings()


async def test_a_model_cannot_invent_a_skill(study, script):
    def invent(_, usual):
        return {"tasks": [{**task, "skills": ["../x", "baking"]} for task in usual["tasks"]]}

    script("SkilledTasks", invent)
    done = await with_skills(study, BAKING).play("scoper", "planner")
    assert {tuple(question.skills) for question in done.read(PLAN).questions} == {("baking",)}


async def test_without_a_model_shared_terms_decide(study):
    done = await with_skills(study, PRICING, BAKING, model="embedded").play("scoper", "planner")
    given = {"cost" in question.text: question.skills for question in done.read(PLAN).questions}
    assert given == {True: ["pricing"], False: []}
    assert "Skill: pricing" in done.text(PLAN_VIEW)


async def test_a_vendor_is_told_the_method_and_the_sources(study, stand_in):
    skill = trusting(trusted_domains=["prices.example"])
    options = {"vendors": ["perplexity"], "requested_providers": ["perplexity"]}
    await with_skills(study, skill, **options).play()
    asked = stand_in.seen(action="research")
    assert any("QUOTED" in request.text and "prices.example" in request.text for request in asked)


@pytest.mark.parametrize("allowed", [True, False])
async def test_trusted_sources_are_searched_and_read_but_open_no_private_address(
    study, stand_in, allowed
):
    with Site() as site:
        url = site.serve(
            "/prices", "<p>Installing a heat pump costs 9,100 euros in Exampleton.</p>"
        )
        skill = trusting(trusted_domains=["prices.example"], trusted_pages=[url])
        made = with_skills(study, skill, model="embedded")
        if not allowed:
            made.services.config.allow_private_hosts = [stand_in.url.removeprefix("http://")]
        await made.play()
        assert bool(site.requests) == allowed
    assert any("site:prices.example" in r.text for r in stand_in.seen(action="search"))
    assert not any("QUOTED" in request.text for request in stand_in.requests)
