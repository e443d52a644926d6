import json

import lxml.html
import pytest

from research_module.api.showing import show
from research_module.contracts.evidence import Conflict, Vote
from research_module.contracts.settings import RunSettings
from research_module.contracts.state import Failure
from research_module.engine import envelopes
from research_module.engine.lifecycle import conclude
from tests.support.runs import create_test_run, state_of
from tests.support.served import store_sample_run

TAINT = ' <img src=x onerror="alert(1)"> {{7*7}}'


def page(reply):
    assert reply.status_code == 200, reply.text
    return lxml.html.fromstring(reply.text)


def texts(tree, selector):
    return [element.text_content() for element in tree.cssselect(selector)]


def contested(report):
    votes = [Vote(refuted=False, reason="It says so."), Vote(refuted=True, reason="One machine.")]
    claims = [c.model_copy(update={"votes": votes}) if c.id == "slow" else c for c in report.claims]
    clash = Conflict(kind="contradiction", claim_id="blog", other_claim_id="slow", reason="9 or 2.")
    return report.model_copy(update={"claims": claims, "conflicts": [clash]})


@pytest.mark.parametrize("path", ["/runs", "/missions", "/workbench", "/vault"])
def test_an_empty_screen_says_what_to_do_next(client, path):
    [advice] = texts(page(client.get(path)), ".empty p")
    assert "Ask a question" in advice or "Create one" in advice


def test_every_sentence_leads_to_its_exact_passage(client, home):
    report = store_sample_run(home / "runs/r")
    quotes = {item.id: item.quote for item in report.evidence}
    quotes_of = {i: [quote] for i, quote in quotes.items()}
    quotes_of["advice"] = [quotes["log"], quotes["fast"]]
    sentences = page(client.get("/runs/r/evidence")).cssselect(".sentence")
    assert len(sentences) == sum(len(section.statements()) for section in report.sections)
    for address in {sentence.get("href") for sentence in sentences}:
        proof = page(client.get(address))
        assert texts(proof, "#proof mark") == quotes_of[address.split("=")[1].split("#")[0]]
        whole = page(client.get(proof.cssselect("#proof .meta a")[0].get("href")))
        assert texts(whole, "mark#quote") == texts(proof, "#proof mark")[:1]


def test_a_proof_shows_verdict_votes_and_contradictions(client, home):
    store_sample_run(home / "runs/r", change=contested)
    [proof] = texts(page(client.get("/runs/r/evidence?claim=slow")), "#proof")
    for shown in ("Supported", "Vote 1: upholds", "Vote 2: refutes", "9 or 2.", "eight parallel"):
        assert shown in proof
    assert client.get("/runs/r/evidence?claim=unknown").status_code == 404


def test_stored_text_stays_text_and_nothing_comes_from_outside(client, home):
    source = store_sample_run(home / "runs/r", TAINT).sources[0]
    screens = ["", "/evidence", "/evidence?claim=advice", "/workbench", f"/sources/{source.id}"]
    for path in ["/", "/runs", *(f"/runs/r{screen}" for screen in screens)]:
        reply = client.get(path)
        tree = page(reply)
        assert TAINT in tree.text_content()
        assert all(url.startswith("/static/") for url in tree.xpath("//@src | //link/@href"))
        assert "default-src 'none'; script-src 'self'" in reply.headers["Content-Security-Policy"]
    assert (
        client.get(f"/api/runs/r/sources/{source.id}").headers["Content-Type"][:10] == "text/plain"
    )


def test_a_changed_source_text_is_never_shown_as_proof(client, home):
    source = store_sample_run(home / "runs/r").sources[0]
    (home / "runs/r" / source.text_path).write_text("Something else.", encoding="utf-8")
    reply = client.get("/runs/r/evidence?claim=dump")
    assert reply.status_code == 500 and "does not match its recorded hash" in reply.text


def test_the_report_and_its_exports(client, home):
    store_sample_run(home / "runs/r")
    create_test_run(home / "runs/unfinished")
    assert client.get("/api/runs/r/report").json() == show(home / "runs/r", "report").data
    for format in ("markdown", "html", "bibtex", "csv"):
        reply = client.get("/api/runs/r/export", params={"format": format})
        assert reply.headers["Content-Disposition"].startswith("attachment")
        assert "Restore times of large databases" in reply.text
    assert client.get("/api/runs/r/export?format=exe").status_code == 422
    assert "has no report" in client.get("/api/runs/unfinished/report").json()["message"]
    assert client.get("/api/runs/unfinished").json()["state"] == "interrupted"
    assert client.get("/api/runs/nothing").status_code == 404


def test_the_run_list_pages_filters_and_survives_a_damaged_run(client, home):
    store_sample_run(home / "runs/r")
    for number in range(52):
        (home / f"runs/damaged-{number}").mkdir()
        (home / f"runs/damaged-{number}/state.json").write_text("{", encoding="utf-8")
    assert len(texts(page(client.get("/runs")), ".rows li")) == 50
    assert len(texts(page(client.get("/runs?offset=50")), ".rows li")) == 3
    assert len(texts(page(client.get("/runs?q=DATABASE+backed")), ".rows li")) == 1
    listed = client.get("/api/runs?limit=2").json()
    assert (len(listed["runs"]), listed["total"]) == (2, 53)


def test_events_resume_after_the_last_one_seen(client, home):
    store_sample_run(home / "runs/r")
    lines = [json.dumps({"event": name}) for name in ("one", "two", "three")]
    lines.insert(1, '{"event": "torn by a ki')
    (home / "runs/r/trace.log").write_text("\n".join(lines) + "\n", encoding="utf-8")
    reply = client.get("/api/runs/r/events?after=1", headers={"Last-Event-ID": "2"})
    third, end = reply.text.strip().split("\n\n")
    assert set(third.splitlines()) == {"id: 3", 'data: {"event": "three"}'}
    assert "event: end" in end and "finished" in end
    assert client.get("/api/runs/r/events", headers={"Last-Event-ID": "x"}).status_code == 422


def test_a_refused_form_keeps_what_was_typed(client):
    reply = client.post("/runs", data={"topic": "What is kept here?", "sources": "../outside"})
    assert reply.status_code == 403
    assert texts(lxml.html.fromstring(reply.text), "textarea") == [
        "What is kept here?",
        "../outside",
    ]


def test_openapi_describes_the_api_and_no_page_loads_a_cdn(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {"/api/runs", "/api/audits", "/api/missions", "/api/vault/search"} <= set(paths)
    assert all(path.startswith("/api/") for path in paths)
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


def test_the_vault_is_searched_read_and_marked(client, home):
    notes = home / "runs/vault/notes"
    (notes / "my notes").mkdir(parents=True)
    (notes / "my notes/otters.md").write_text("# Otters\n\nSee [[rivers]].", encoding="utf-8")
    (notes / "rivers.md").write_text(f"# Rivers\n\nWeirs and [[gone]].{TAINT}", encoding="utf-8")
    [hit] = client.get("/api/vault/search?q=otters").json()["results"]
    assert client.get(f"/api/vault/notes/{hit['id']}").json()["title"] == "Otters"

    [found] = page(client.get("/vault?q=otters")).cssselect(".row-title")
    assert texts(page(client.get("/vault?q=weir")), ".snippet mark") == ["Weirs"]
    [onward] = page(client.get(found.get("href"))).cssselect(".note a")
    rivers = page(client.post(onward.get("href"), data={"status": "evergreen"}))
    assert "Evergreen" in texts(rivers, ".badge") and "Otters" in texts(rivers, "aside a")
    assert not rivers.cssselect(".note img")
    assert "Broken link" in texts(page(client.get("/vault/lint")), ".badge")
    assert client.get("/vault/note?id=../../../../outside/secret").status_code == 404
    assert client.get("/api/vault/notes/gone").status_code == 404


def test_a_failed_mission_run_is_not_shown_as_quiet(client, home):
    mission = {"name": "m", "kind": "pricing-watch", "watch": ["Acme=handbook/limits.md"]}
    client.post("/api/missions", json=mission).raise_for_status()
    root = create_test_run(home / "runs/missions/m/runs/m-0001-a")
    state = state_of(root)
    conclude(state, Failure(category="F5", cause="The disk is full"))
    (root / "state.json").write_bytes(envelopes.encode(state))
    assert "The disk is full" in client.get("/api/missions/m").json()["problem"]
    assert "The disk is full" in texts(page(client.get("/missions/m/inbox")), ".notice")[0]
    assert client.get("/api/missions/other").status_code == 404


def test_a_run_without_evidence_is_asked_again_with_its_question_and_sources(client, home):
    settings = RunSettings(topic="Where do otters sleep?", paths=["../../handbook"])
    root = create_test_run(home / "runs/r", settings)
    state = state_of(root)
    state.phases[0].status = "running"
    conclude(state, Failure(category="F3", cause="Nothing bears on it"))
    (root / "state.json").write_bytes(envelopes.encode(state))
    run = page(client.get("/runs/r"))
    assert texts(run, ".phases span")[0] == "Failed"
    [again] = run.cssselect(".attention a")
    fields = page(client.get(again.get("href"))).forms[0].fields
    assert (fields["topic"].strip(), fields["sources"].strip()) == (settings.topic, "handbook")
