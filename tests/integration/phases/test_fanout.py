import asyncio

import pytest

from research_module.contracts.errors import LimitError, NoEvidenceError, ServiceError
from research_module.contracts.layout import COVERAGE, EVIDENCE, SOURCES
from research_module.contracts.steps import StopRequested
from research_module.phases.fanout.canary import CANARY
from tests.support.runs import end_and_reopen
from tests.support.stand_in import HEAT_PUMP_TOPIC

VENDORS = ("perplexity", "anthropic")


async def test_every_researcher_is_used_and_quotes_come_from_the_pages(study, stand_in):
    done = await study(vendors=VENDORS, angles=1, rounds=1).play()
    sources = {source.id: source for source in done.sources_read()}
    assert {name for s in sources.values() for name in s.found_by} == {*VENDORS, "search"}
    # Both vendors number their sources from 1; ours are known by their content alone.
    assert len({source.url for source in sources.values()}) == len(sources)
    evidence = done.read(EVIDENCE).evidence
    assert evidence
    for item in evidence:
        assert done.text(sources[item.source_id].text_path)[item.start : item.end] == item.quote
    assert "leads, not evidence" in done.text("02-dossier/round01-01.md")
    pages = [request.path for request in stand_in.seen(action="page")]
    assert len(pages) == len(set(pages))


async def test_a_canary_with_prose_and_no_source_fails_and_its_vendor_is_left_out(study, stand_in):
    stand_in.fail("no_sources", action="research", nth=1)
    done = await study(vendors=VENDORS).play()
    first, second, *_ = (request.vendor for request in stand_in.seen(action="research"))
    canary = done.read(CANARY)
    assert (list(canary.failed), canary.passed_by) == ([first], second)
    assert len(stand_in.seen(vendor=first, action="research")) == 1
    assert first in done.warnings()


async def test_an_index_page_takes_no_share_of_the_sources(study, stand_in):
    entries = "".join(f'<li><a href="/{n}.html">{HEAT_PUMP_TOPIC}</a></li>' for n in range(20))
    index = stand_in.site.add_page(
        "a-z.html", f"<title>{HEAT_PUMP_TOPIC}</title><ul>{entries}</ul>"
    )
    done = await study(angles=1, rounds=1, max_sources=1).play()
    assert "/a-z.html" in [request.path for request in stand_in.seen(action="page")]
    (source,) = done.read(SOURCES).sources
    assert source.url != index


async def test_our_own_search_is_the_last_canary(study, stand_in):
    stand_in.fail("server_error", action="research")
    done = await study(vendors=VENDORS, requested_providers=list(VENDORS)).play()
    assert done.read(CANARY).passed_by == "search"
    assert {name for source in done.sources_read() for name in source.found_by} == {"search"}


async def test_declining_the_estimate_spends_nothing_on_research(study, stand_in):
    planned = await study(vendors=["perplexity"], budget=7).play("scoper", "planner")
    with pytest.raises(StopRequested):
        await planned.play("fanout", answers=["no"])
    assert "$7.00" in planned.asked[0].context
    assert not stand_in.seen(action="research")
    await planned.play("fanout", answers=["yes"])
    assert len(planned.asked) == 2


async def test_searches_that_find_nothing_are_no_evidence(study, stand_in):
    stand_in.fail("no_sources", action="search")
    with pytest.raises(NoEvidenceError, match="searches worked"):
        await study().play()


@pytest.mark.parametrize("action", ["search", "page"])
async def test_an_outage_is_not_nothing_found_and_a_resume_tries_again(study, stand_in, action):
    stand_in.fail("server_error", action=action)
    named = {"urls": [f"{stand_in.url}/heat-pumps/field-trial.html"]}
    broken = study(model="embedded", **(named if action == "page" else {}))
    with pytest.raises(ServiceError, match="--source") as raised:
        await broken.play()
    stand_in.clear_faults()
    end_and_reopen(broken.root, raised.value)
    assert (await broken.play()).read(EVIDENCE).evidence


async def test_a_limit_before_any_evidence_is_said_to_be_one(study):
    config = {"prices": {"searxng": {"searches": 1000}}}
    with pytest.raises(LimitError):
        await study(model="embedded", budget=0, config=config).play()


async def test_one_failed_branch_does_not_discard_the_others(study, stand_in):
    stand_in.fail("server_error", action="search", contains="costs")
    done = await study(rounds=1, depth="low", max_sources=2).play()
    first, second = done.read(COVERAGE).questions
    assert (first.status, second.status) == ("answered", "open")
    assert "search failed" in second.failure
    assert done.shortfalls() == {"F2"}


async def test_only_what_was_read_is_a_source(study, stand_in, script):
    page = (
        "<h1>Quokka diets</h1><p>Quokkas eat leaves and grasses at night.</p>"
        "<h2>References</h2><p>Quokka diets revisited. doi:10.5555/never.read</p>"
    )
    url = stand_in.site.add_page("quokka.html", page)
    dead = f"{stand_in.url}/gone.html"
    stand_in.set(lying=True)
    done = await study("What do quokkas eat at night?", urls=[url, dead]).play()
    sources = done.read(SOURCES).sources
    assert [(s.url, s.access, s.doi) for s in sources] == [
        (url, "full", None),
        (dead, "unread", None),
    ]
    assert all(0 < x <= 1 for item in done.read(EVIDENCE).evidence for x in item.relevance.values())
    assert not done.shortfalls()


@pytest.mark.parametrize(("most", "local"), [(1, False), (3, False), (1, True), (5, True)])
async def test_max_sources_is_a_true_bound(study, most, local):
    note = "# Site {0}\n\nAir-source heat pumps in cold climates cost ${0},500 at site {0}.\n"
    files = {f"{n}.md": note.format(n) for n in range(1, 13)} if local else None
    done = await study(files=files, web=True, angles=4, max_sources=most).play()
    assert 0 < len(done.sources_read()) <= most
    assert {e.source_id for e in done.read(EVIDENCE).evidence} <= {
        s.id for s in done.sources_read()
    }


async def test_the_order_of_replies_changes_nothing(study, stand_in):
    seen = []
    for seed in (1, 2):
        stand_in.set(shuffle=0.03, seed=seed)
        start = len(stand_in.requests)
        done = await study(name=str(seed), angles=4, max_sources=6).play()
        requests = sorted(request.text for request in stand_in.requests[start:])
        seen.append((requests, done.text(EVIDENCE.path), done.text(SOURCES.path)))
    assert seen[0] == seen[1]


async def test_a_cut_in_the_middle_of_a_round_repeats_no_finished_call(study, stand_in):
    planned = await study(angles=3).play("scoper", "planner")
    stand_in.fail("hang", title="RoundReview")
    playing = asyncio.ensure_future(planned.play("fanout"))
    await asyncio.to_thread(stand_in.wait_for, 1, title="RoundReview")
    playing.cancel()
    await asyncio.wait([playing])
    stand_in.clear_faults()
    await planned.play("fanout")
    sent = [request.text for request in stand_in.seen(title="PassagePicks")]
    assert len(sent) == len(set(sent)) > 3


async def test_with_the_web_down_files_still_answer_and_the_rest_is_not_called_empty(
    study, stand_in
):
    stand_in.fail("server_error", action="search")
    files = {"a.md": "# Quokkas\n\nQuokkas eat leaves and grasses at night.\n"}
    topic = "What do quokkas eat at night? How deep is Lake Baikal?"
    done = await study(topic, files=files, web=True, model="embedded").play()
    quokkas, lake = done.read(COVERAGE).questions
    assert quokkas.status == "answered"
    assert "search failed" in lake.failure
    assert len(stand_in.seen(action="search")) == 1


async def test_excerpts_that_stand_in_for_an_outage_are_a_warning(study, stand_in):
    stand_in.fail("server_error", action="page")
    done = await study(model="embedded", rounds=1).play()
    assert {source.access for source in done.sources_read()} == {"excerpt"}
    assert "Only an excerpt was read" in done.warnings()
