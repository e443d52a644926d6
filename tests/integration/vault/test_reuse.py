import json
import shutil
from datetime import date

import pytest

from research_module import ResearchModule, research
from research_module.api.vault import lint_vault, list_notes, list_vaults, mark_note, show_note
from research_module.gather.web.reader import WebReader
from research_module.phases.synthesis import deposit
from tests.support.crashes import Crash
from tests.support.handbook import QUESTION, write_handbook
from tests.support.in_process import run_phases_in_process
from tests.support.sites import PROSE, Reply, Site, page
from tests.support.stand_in import HEAT_PUMP_TOPIC
from tests.support.vault import Shelf, web_page

TOPIC = "How many ships did the harbour authority count in March?"
PAPER = "<p>The harbour authority counted 977 ships in March, says this study of the quay.</p>"


@pytest.fixture
def site(monkeypatch):
    """A search engine that lists `site.listed`, and the pages."""
    with Site() as site:
        site.listed = [site.serve("/news", page())]
        site.routes["/search"] = lambda _: Reply(
            {"results": [{"url": url, "title": "Result", "content": ""} for url in site.listed]}
        )
        scholars = dict.fromkeys(("openalex", "crossref", "europepmc", "unpaywall"), site.url)
        for name, value in {
            "SEARCHES": "searxng",
            "SEARXNG_URL": site.url,
            "ALLOW_PRIVATE_HOSTS": "127.0.0.1",
            "ENDPOINTS": json.dumps(scholars),
        }.items():
            monkeypatch.setenv(f"RESEARCH_{name}", value)
        yield site


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "runs")


@pytest.fixture
def run(shelf, monkeypatch):
    run_phases_in_process(monkeypatch)
    workspace = shelf.setup.config.workspace
    return lambda topic=TOPIC, **more: research(topic, workspace=workspace, depth="low", **more)


def report(output):
    assert output.status == "success", output.message
    return output.plan_path.read_text(encoding="utf-8")


def test_a_second_run_fetches_nothing_and_stands_alone(run, site, shelf):
    first, second = run(), run()
    assert "412 ships" in report(second)
    assert site.paths.count("/news") == 1
    note = show_note(shelf.setup, site.listed[0])
    assert sorted(note.provenance.runs) == sorted([first.run_id, second.run_id])
    assert note.quality_parts["usefulness"] == 0.667
    assert lint_vault(shelf.setup).problems == []

    before = list_notes(shelf.setup)
    shelf.vault.database.unlink()
    assert list_notes(shelf.setup) == before
    shutil.rmtree(shelf.vault.folder)
    assert ResearchModule().validate(second)


def test_a_model_plans_from_the_vault_and_a_vendors_citations_are_not_fetched(
    run, stand_in, monkeypatch
):
    for name, value in stand_in.env("perplexity").items():
        monkeypatch.setenv(name, value)
    options = {"model": "compat:stand-in", "provider": "perplexity"}
    first = run(HEAT_PUMP_TOPIC, **options)
    report(first)
    monkeypatch.setattr(WebReader, "read", lambda *_: pytest.fail("a page was fetched"))
    second = run(HEAT_PUMP_TOPIC, **options)
    report(second)
    cold, warm = stand_in.seen(title="FirstLook")
    assert len(warm.text) > len(cold.text) + 500


def test_a_page_on_the_topic_is_used_though_no_search_finds_it(run, site, shelf):
    shelf.keep(web_page(f"{site.url}/old", page()))
    site.listed = [site.serve("/other", page(f"<p>{'Gulls nest on the roof. ' * 20}</p>"))]
    assert "412 ships" in report(run())
    assert "/old" not in site.paths


def test_a_cited_page_is_not_fetched_though_it_is_off_the_topic(run, site, shelf):
    shelf.keep(web_page(f"{site.url}/tides"))
    site.listed.append(f"{site.url}/tides?utm_source=search")
    report(run())
    assert "/tides" not in site.paths


def test_the_hits_are_pinned(run, site, shelf):
    shelf.keep(web_page(f"{site.url}/old", page()))
    site.listed = [site.serve("/other", page(f"<p>{'Gulls nest on the roof. ' * 20}</p>"))]
    stopped = run(until="scope")
    shutil.rmtree(shelf.vault.notes)
    shelf.keep(web_page(f"{site.url}/late", page(PAPER)))
    text = report(run("", resume=stopped.run_id))
    assert "412 ships" in text
    assert "977" not in text


@pytest.mark.parametrize(
    "case", ["stale", "deprecated", "edited", "by hand", "file", "denied", "too old", "elsewhere"]
)
def test_what_is_never_evidence(run, site, shelf, case):
    fields = {"stale": {"days_old": 30}, "file": {"origin": "file"}}.get(case, {})
    kept = web_page("http://localhost/study", page(PAPER), published=date(2001, 1, 1), **fields)
    path = shelf.keep(kept)
    if case == "deprecated":
        mark_note(shelf.setup, path.stem, case)
    elif case == "edited":
        path.write_bytes(path.read_bytes().replace(b"the quay", b"the pier"))
    elif case == "by hand":
        path.write_text(kept.document.text, encoding="utf-8")
    options = {
        "denied": {"deny_domain": "localhost"},
        "too old": {"since": "2020-01-01"},
        "elsewhere": {"vault": "another"},
    }
    text = report(run(**options.get(case, {})))
    assert "412 ships" in text
    assert "977" not in text
    assert list_vaults(shelf.setup) == (["another"] if case == "elsewhere" else [])


@pytest.mark.parametrize(("named", "used"), [(False, True), (True, False)])
def test_a_page_that_was_only_named_stays_with_runs_that_name_it(run, site, shelf, named, used):
    shelf.keep(web_page("http://localhost/study", page(PAPER), supplied=named))
    assert ("977" in report(run())) == used


def test_a_named_page_is_reused_on_the_same_day_and_nothing_else_is(run, site, shelf):
    url = site.listed[0]
    shelf.keep(web_page(f"{site.url}/study", page(PAPER)))
    shelf.keep(web_page(url, page(f"<p>{PROSE.replace('412', '388')}</p>"), days_old=1))
    for _ in range(2):
        text = report(run(source=url))
        assert "412 ships" in text
        assert "977" not in text
        assert "388" not in text
    assert site.paths.count("/news") == 1


def test_a_reused_paper_is_looked_up_for_a_retraction(run, site, shelf):
    shelf.keep(web_page(f"{site.url}/study", page(PAPER), doi="10.1234/ships"))
    site.serve("/works/doi:10.1234/ships", {"is_retracted": True})
    run_output = run()
    claims = json.loads((run_output.plan_path.parent / "report.json").read_bytes())["data"][
        "claims"
    ]
    assert not any("977" in claim["text"] for claim in claims)
    note = show_note(shelf.setup, f"{site.url}/study")
    assert (note.quality, note.provenance.retracted) == (0, True)


def test_a_kill_while_depositing_ends_in_the_same_notes(run, shelf, tmp_path, monkeypatch):
    options = {"source": write_handbook(tmp_path), "id": "once"}
    put = deposit.put

    def put_and_die(vault, draft):
        put(vault, draft)
        if draft.id.startswith("reports/"):
            raise Crash

    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(deposit, "put", put_and_die)
        run(QUESTION, **options)
    before = {path: path.read_text("utf-8") for path in shelf.vault.notes.glob("*/*")}
    report(run(QUESTION, **options))
    assert {path: path.read_text("utf-8") for path in shelf.vault.notes.glob("*/*")} == before
    assert len(before) == 3
    assert not any(str(tmp_path) in text for text in before.values())


def test_a_vault_that_cannot_be_written_is_a_warning(run, shelf, tmp_path):
    shelf.write("sources", "a file where the folder should be")
    output = run(QUESTION, source=write_handbook(tmp_path))
    assert "35 days" in report(output)
    (warning,) = output.warnings
    assert "The vault could not be updated" in warning
    assert str(tmp_path) not in warning


def test_a_slug_must_be_a_safe_name(run, tmp_path):
    output = run(QUESTION, source=write_handbook(tmp_path), vault_slug="../outside")
    assert (output.failure_category, "a vault's name" in output.message) == ("F1", True)
