import asyncio

import pytest

from research_module.contracts.errors import ServiceError
from research_module.contracts.layout import (
    BRIEF,
    BRIEF_VIEW,
    EVIDENCE,
    INTERVIEW_SOURCES,
    LIBRARY,
    PLAN,
    SOURCES,
)
from research_module.phases.scoper.transcript import TRANSCRIPT

NOTE = "# Heat pumps\n\nAir-source heat pumps work well in cold climates and cost $9,000.\n"


def keep_asking(turns):
    def move(prompt, usual):
        asked = int(prompt.line("Questions asked"))
        question = {"action": "ask", "text": f"Question {asked}?", "suggested_answer": "Perhaps"}
        return usual | (question if asked < turns else {"action": "lock"})

    return move


async def test_with_nobody_there_assumptions_are_written_and_bad_files_named(study):
    done = await study(
        files={"good.md": NOTE, "empty.txt": "", ".hidden": NOTE}, model="embedded"
    ).play("scoper")
    assert done.read(BRIEF).assumptions
    assert "## Assumptions" in done.text(BRIEF_VIEW)
    assert [file.name for file in done.read(LIBRARY).files] == ["docs/good.md"]
    assert "docs/empty.txt" in done.warnings()
    assert "hidden" not in done.warnings()
    assert any("1 hidden" in step.summary for step in done.steps())


async def test_the_embedded_interview_steers_the_plan(study):
    answers = ["Whether to buy one", "Which rebates exist?", ""]
    done = await study(files={"a.md": NOTE}, model="embedded", angles=4).play(
        "scoper", "planner", answers=answers
    )
    brief = done.read(BRIEF)
    assert (brief.decision, brief.out_of_scope) == ("Whether to buy one", [])
    assert any("rebates" in question.text for question in done.read(PLAN).questions)


async def test_a_model_cannot_lock_before_the_least_number_of_turns(study, script):
    script("ScoperMove", keep_asking(0))
    done = await study(min_scoper_turns=2).play("scoper", answers=["To buy one", "", ""])
    assert [question.text.startswith("Lock") for question in done.asked] == [False, False, True]
    assert "Key questions" in done.asked[-1].context
    assert done.read(BRIEF).answers == ["To buy one"]


async def test_a_draft_that_fails_the_gates_is_never_locked(study, script):
    script("DraftBrief", lambda _, usual: usual | {"success_criteria": [" "]})
    with pytest.raises(ServiceError, match="success_criteria"):
        await study().play("scoper")


async def test_a_cut_interview_goes_on_where_it_stopped(study, stand_in):
    interview = study(min_scoper_turns=2)
    with pytest.raises(asyncio.CancelledError):
        await interview.play("scoper", answers=["Replace my furnace"])
    assert [turn.answer for turn in interview.read(TRANSCRIPT).turns] == ["Replace my furnace"]

    await interview.play("scoper", answers=["Noise", "yes"])
    assert interview.read(BRIEF).answers == ["Replace my furnace", "Noise"]
    sent = [request.text for request in stand_in.seen(title="ScoperMove")]
    assert len(sent) == len(set(sent)) == 3


async def test_compaction_follows_the_turn_counts_and_loses_no_answer(study, script, stand_in):
    script("ScoperMove", keep_asking(7))
    script("InterviewSummary", lambda *_: {"summary": "So far, so good."})
    typed = [f"reply-{n}" for n in range(7)]
    interview = study(first_compaction_turn=4, recurring_compaction_turns=3, compaction_ratio=0.5)
    await interview.play("scoper", answers=[*typed, ""])

    first, second = (request.text for request in stand_in.seen(title="InterviewSummary"))
    assert [answer for answer in typed if answer in first] == typed[:2]
    assert [answer for answer in typed if answer in second] == typed[2:4]
    last = stand_in.seen(title="ScoperMove")[-1].text
    assert "So far, so good." in last
    assert [answer for answer in typed if answer in last] == typed[4:]
    assert interview.read(BRIEF).answers == typed


async def test_a_page_the_user_names_enters_the_registry(study, stand_in):
    url = stand_in.site.add_page("ferns.html", "<h1>Ferns</h1><p>Ferns like shade and damp.</p>")
    done = await study(min_scoper_turns=0).play(answers=[f"Read {url}", "", ""])
    assert [source.url for source in done.read(INTERVIEW_SOURCES).sources] == [url]
    assert url in [source.url for source in done.read(SOURCES).sources]
    assert not done.read(BRIEF).private


async def test_the_model_cannot_read_what_the_user_did_not_name(study, script, stand_in, tmp_path):
    secret = tmp_path / "diary.txt"
    secret.write_text("The combination is tangerine.", encoding="utf-8")
    wishes = iter([str(secret), f"{stand_in.url}/unnamed.html"])

    def pry(_, usual):
        wish = next(wishes, None)
        return usual | ({"action": "read", "text": wish} if wish else {"action": "lock"})

    script("ScoperMove", pry)
    await study(min_scoper_turns=0).play("scoper", answers=[""])
    assert not stand_in.seen(action="page")
    assert not any("tangerine" in request.text for request in stand_in.requests)


async def test_a_lower_depth_is_suggested_but_never_a_higher(study, script):
    script("DraftBrief", lambda _, usual: usual | {"depth": "medium"})
    assert (await study().play("scoper")).read(BRIEF).suggested_depth == "medium"
    assert (await study(name="b", depth="low").play("scoper")).read(BRIEF).suggested_depth is None


async def test_what_the_user_leaves_out_gives_no_evidence(study):
    files = {"a.md": NOTE, "b.md": NOTE.replace("$9,000", "less after rebates")}
    done = await study(files=files, model="embedded").play(answers=["", "", "Heat pump rebates"])
    quotes = " ".join(item.quote for item in done.read(EVIDENCE).evidence)
    assert "$9,000" in quotes
    assert "rebates" not in quotes
