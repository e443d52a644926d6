"""The loop, the studio and follow-ups in whole runs, from the scoper to the report."""

from itertools import count

import pytest

from research_module import ResearchModule, research
from research_module.api.showing import show
from research_module.api.workspace import read_state
from research_module.contracts.layout import CHECKLIST_VIEW, COVERAGE, REPORT, SOURCES
from research_module.engine import envelopes
from research_module.phases.fanout.views import LOG_VIEW
from research_module.phases.synthesis.artifacts import slot
from research_module.phases.synthesis.studio.patches import Patch
from tests.support.in_process import run_phases_in_process
from tests.support.stand_in import HEAT_PUMP_TOPIC, raising

LEADS = ["Which sodium-ion battery safety tests exist?", "What did the pilot plant show?"]
BRIDGE = "# Harlow bridge\n\nThe Harlow bridge is {} metres long.\n"


@pytest.fixture
def run(stand_in, tmp_path, monkeypatch):
    """`files` maps names to texts. Without any, the stand-in's web is searched."""
    run_phases_in_process(monkeypatch)
    for name, value in stand_in.env().items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("RESEARCH_VAULT_FRESH_DAYS", "0")

    def run(topic=HEAT_PUMP_TOPIC, *, files=None, **options):
        if files:
            options["sources"] = [folder := tmp_path / "docs"]
            folder.mkdir()
            for name, text in files.items():
                (folder / name).write_text(text, encoding="utf-8")
        usual = {"model": "compat:stand-in", "depth": "low", "workspace": tmp_path / "runs"}
        output = research(topic, **usual | options)
        assert output.status == "success", output.message
        assert ResearchModule().validate(output)
        return output

    return run


def read(output, wanted):
    return envelopes.load(output.run_path, wanted)


def text(output, path="03-synthesis/plan.md"):
    return (output.run_path / path).read_text(encoding="utf-8")


def summaries(output):
    return [step.summary for step in read_state(output.run_path).finished_steps()]


@pytest.mark.parametrize(
    ("leads", "progress", "most", "stop", "said"),
    [
        (LEADS, 90, 9, ("covered", 1), "the brief is covered"),
        (LEADS, 89, 2, ("round_limit", 2), "at the round limit"),
        ([f"Xyzzy{n} plugh?" for n in range(9)], 40, 9, ("nothing_new", 2), "nothing new"),
    ],
)
def test_however_the_loop_stops_a_report_follows(run, script, leads, progress, most, stop, said):
    script("RoundReview", raising(leads, progress))
    output = run(rounds=most)
    coverage, checklist = read(output, COVERAGE), text(output, CHECKLIST_VIEW)
    assert (coverage.stop_reason, coverage.rounds) == stop
    assert said in checklist
    assert show(output.run_path, "dossier").text.startswith(checklist.strip())
    assert checklist.count("## Round ") == coverage.rounds


def test_a_subtopic_that_emerges_reaches_the_report_and_the_log_only_grows(run, script, tmp_path):
    logs, lead = [], raising(LEADS[:1])

    def review(prompt, usual):
        logs.extend(p.read_text(encoding="utf-8") for p in tmp_path.glob(f"runs/*/{LOG_VIEW}"))
        return lead(prompt, usual)

    script("RoundReview", review)
    output = run(rounds=3, words=1500, max_sources=20)
    assert "sodium-ion" in text(output).lower().partition("## sources")[0]
    (after_round_one,) = logs
    added = text(output, LOG_VIEW).removeprefix(after_round_one)
    assert added.startswith(f"\n## round02-01: {LEADS[0]}")


def test_an_oversized_patch_is_refused_and_the_run_says_so(run, script):
    fault = {"sentence": 1, "problem": "It is dull.", "claims": [], "structural": False}
    rewrite = {"n": 1, "action": "replace", "text": "All new words. " * 12}
    script("DraftReview", lambda *_: {"faults": [fault], "search": ""})
    script("SentenceEdits", lambda *_: {"edits": [rewrite | {"claims": [1], "inference": False}]})
    output = run(depth="medium", angles=2)
    patch = read(output, slot("patch", Patch))
    assert (patch.applied, len(patch.refused)) == ([], 1)
    assert "All new words" not in text(output)
    assert any("Structural findings" in warning for warning in output.warnings)


def test_a_clash_is_investigated_after_a_single_round_and_reported_with_dates(run):
    dated = "---\ndate: {}\n---\n" + BRIDGE
    files = {"old.md": dated.format("2011-05-02", 410), "new.md": dated.format("2024-03-09", 530)}
    output = run("How long is the Harlow bridge?", files=files, depth="high", angles=1, rounds=1)
    assert "clash" in [entry.question.origin for entry in read(output, COVERAGE).questions]
    sides = text(output).partition("## Where the sources disagree")[2].partition("\n## ")[0]
    assert all(each in sides for each in ("410", "2011-05-02", "530", "2024-03-09"))
    assert "3 points of view, 1 conflict" in summaries(output)


def test_the_register_and_notes_reach_writers_and_critics_but_not_the_gate(run, stand_in):
    run(depth="medium", angles=1, register="teach", domain_notes="Mind the Zyx rule.")
    for mark in ("new to the field", "Zyx"):
        told = {request.title for request in stand_in.seen(action="model") if mark in request.text}
        assert told >= {"WrittenOpening", "WrittenFindings", "DraftReview"}
        assert "Verification" not in told
    assert stand_in.seen(title="Verification")


def test_a_german_question_over_english_sources_gets_a_german_report(run, script, stand_in):
    german = "Die Harlow-Brücke ist 410 Meter lang."
    task = {"heading": "Länge der Brücke", "queries": ["Harlow bridge metres long"]}
    said = {"text": german, "claims": [1], "inference": False}
    script("ComposedTasks", lambda _, usual: {"tasks": [usual["tasks"][0] | task]})
    script(
        "WrittenOpening",
        lambda _, usual: usual | {"answer": [said], "plan": [], "open_questions": []},
    )
    vote = {"finding": "supported", "reason": ""}  # the stand-in itself reads no German
    script("Verification", lambda _, usual: {"findings": [f | vote for f in usual["findings"]]})
    output = run("Wie lang ist die Brücke von Harlow?", files={"a.md": BRIDGE.format(410)})
    assert f"## Antwort 🟢\n\n{german}" in text(output)
    assert "## Quellen" in text(output)
    assert "Report language: de" in stand_in.seen(title="WrittenOpening")[0].text


@pytest.mark.parametrize("model", ["compat:stand-in", "embedded"])
def test_a_follow_up_in_other_words_searches_and_reads_nothing_again(run, stand_in, model):
    first = run("How much does a heat pump cost to install?", model=model, angles=1)
    stand_in.requests.clear()
    second = run(
        "Installing heat pumps: how much is the price?",
        model=model,
        angles=1,
        from_run=first.run_id,
    )
    assert {request.action for request in stand_in.requests} <= {"model"}
    assert not {"PassagePicks", "AtomicClaims"} & {request.title for request in stand_in.requests}
    assert read(second, REPORT).claims


def test_an_ultra_run_over_300_sources_fits_an_8k_context(run, stand_in, monkeypatch):
    goods = ["timber", "grain", "wool", "salt", "coal", "fish", "slate", "cider"]
    ports = [f"{a}{b}ley" for a in ("Bar", "Cul", "Dor", "Fen", "Gil") for b in "bdgkmnprst"]
    tonnes = count(101, 7)
    note = "# {0} {1}\n\nThe {0} ferry carries {2} tonnes of {1} each year.\n"
    files = {f"{g}-{p}.md": note.format(p, g, next(tonnes)) for g in goods for p in ports}
    stand_in.set(context_tokens=8192)
    monkeypatch.setenv("RESEARCH_CONTEXT_TOKENS", "8192")

    topic = " ".join(f"Which ferry carries {good}?" for good in goods)
    output = run(topic, files=files, depth="ultra", angles=8, rounds=1, max_sources=340)

    report = read(output, REPORT)
    assert {request.status for request in stand_in.requests} == {200}
    assert len(read(output, SOURCES).sources) >= 300
    assert len(report.sources) > 200
    chapters = {section.chapter for section in report.sections} - {""}
    assert len(chapters) > 2
    assert len(stand_in.seen(title="WrittenFindings")) >= len(chapters)
