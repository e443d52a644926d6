from itertools import count

from research_module.contracts.layout import CHECKLIST_VIEW, COVERAGE, EVIDENCE
from research_module.phases.fanout.challenges import CHALLENGES
from research_module.phases.fanout.rounds import round_slot
from research_module.phases.fanout.views import LOG_VIEW
from tests.support.stand_in import raising

LEADS = [
    "Which sodium-ion battery safety tests exist?",
    "What did the sodium-ion pilot plant show?",
]


def stop(done):
    coverage = done.read(COVERAGE)
    return coverage.stop_reason, coverage.rounds


async def test_it_stops_when_the_brief_is_covered(study, script):
    script("RoundReview", raising(LEADS, progress=90))
    done = await study().play()
    assert stop(done) == ("covered", 1)
    assert [question.text for question in done.read(COVERAGE).unexplored] == LEADS[:1]


async def test_it_stops_at_the_round_limit(study, script):
    script("RoundReview", raising(LEADS))
    assert stop(await study(rounds=2).play()) == ("round_limit", 2)


async def test_it_stops_when_a_round_brings_nothing_new(study, script):
    script("RoundReview", raising(f"Xyzzy{n} plugh?" for n in count()))
    assert stop(await study(rounds=9).play()) == ("nothing_new", 2)


async def test_a_subtopic_emerges_and_is_researched(study, script):
    script("RoundReview", raising(LEADS[:1]))
    done = await study().play()
    assert stop(done) == ("covered", 2)
    entry = next(e for e in done.read(COVERAGE).questions if e.question.origin == "emerged")
    assert entry.status == "answered"
    assert any(entry.question.id in item.relevance for item in done.read(EVIDENCE).evidence)
    assert done.read(round_slot(1)).emerged == [entry.question]
    assert f"- [ ] New: {LEADS[0]}" in done.text(CHECKLIST_VIEW)
    assert f"- [x] {LEADS[0]}" in done.text(CHECKLIST_VIEW)
    assert f"Query: {LEADS[0]}" in done.text(LOG_VIEW)


async def test_an_open_question_is_tried_again_in_new_words(study, script, stand_in):
    def first_review(prompt, usual):
        if "rebates" in prompt.line("Searches tried"):
            return usual
        verdict = {"n": 1, "status": "open", "reason": "No aid", "new_queries": ["pump rebates"]}
        return usual | {"verdicts": [verdict], "progress": 10}

    script("RoundReview", first_review)
    assert stop(await study(angles=1).play()) == ("covered", 2)
    assert "pump rebates" in [request.query["q"] for request in stand_in.seen(action="search")]


async def test_nothing_is_answered_without_evidence(study, script):
    def boast(_, usual):
        verdicts = [verdict | {"status": "answered"} for verdict in usual["verdicts"]]
        return usual | {"verdicts": verdicts, "progress": 10_000}

    script("RoundReview", boast)
    script("PassagePicks", lambda p, usual: usual | ({"picks": []} if "costs?" in p.task else {}))
    coverage = (await study(depth="medium", rounds=1).play()).read(COVERAGE)
    assert [entry.status for entry in coverage.questions] == ["answered", "open"]
    assert coverage.progress == 0.5


async def test_lenses_are_for_depth_high_and_above(study, stand_in):
    await study(depth="medium").play()
    assert not any("Lens:" in request.text for request in stand_in.seen(title="PassagePicks"))
    await study(name="b", depth="high").play()
    texts = [request.text for request in stand_in.seen(title="PassagePicks")]
    for lens in ("Breadth", "Depth", "Sceptic"):
        assert sum(f"Lens: {lens}" in text for text in texts) == 1


async def test_a_clash_and_what_would_overturn_are_investigated(study):
    note = "# Harlow bridge\n\nThe Harlow bridge is {} metres long.\n"
    files = {"survey.md": note.format(410), "guide.md": note.format(530)}
    done = await study("How long is the Harlow bridge?", files=files, angles=1).play()
    assert [q.origin for q in done.read(CHALLENGES).questions] == ["clash", "overturn"]
    assert {entry.status for entry in done.read(COVERAGE).questions} == {"answered"}


async def test_an_ultra_run_reaches_300_sources_within_an_8k_context(study, script, stand_in):
    minerals = [f"mineral{a}{b}" for a in "bcdfghjk" for b in "lmnpqrtv"][:15]
    note = "# Quarry {0} of {1}\n\nQuarry {0} yields {0} tonnes of {1} each year.\n"
    files = {f"{m}-{n}.md": note.format(n, m) for m in minerals for n in range(1, 25)}
    # The last pass returns to the first question, and needs sources left to find.
    files |= {f"more-{n}.md": note.format(n, minerals[0]) for n in range(25, 50)}
    questions = [f"Which quarry yields {mineral}?" for mineral in minerals]
    later = iter(questions[10:])

    def review(_, usual):
        emerged = [{"text": text, "heading": "", "queries": [], "parent": 1} for text in later]
        return usual | {"emerged": emerged, "progress": 50}

    script("ResearchAngles", lambda *_: {"questions": questions[:10]})
    script("RoundReview", review)
    doubt = {"text": f"Does each quarry yield {minerals[0]}?", "heading": "", "queries": []}
    script("OverturningSearches", lambda *_: {"questions": [doubt]})
    stand_in.set(context_tokens=8192)
    bounds = {"depth": "ultra", "angles": 10, "rounds": 2, "max_sources": 300}
    done = await study(
        "Which quarry yields the most?", files=files, config={"context_tokens": 8192}, **bounds
    ).play()
    assert len(done.sources_read()) == 300
    assert all(request.status == 200 for request in stand_in.requests)
