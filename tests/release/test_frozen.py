"""What the first release stored keeps opening, and what a later one stores is left alone."""

import json
import re

import pytest

from research_module.cli.main import run_command
from research_module.contracts.base import FORMAT_VERSION
from research_module.vault.notes import parse_note
from research_module.vault.source_notes import page_of
from tests.release.frozen import FORMAT_1, contents, digest
from tests.support.handbook import FACTS, QUESTION
from tests.support.in_process import run_phases_in_process
from tests.support.missions import prices
from tests.support.stand_in import HEAT_PUMP_TOPIC

DIGEST = "02f203b14c553c935ce710c933f3d4ad"
PARTS = ("report", "brief", "aar", "dossier", "sources", "claims", "cost", "trace")


@pytest.fixture
def quickly(research, monkeypatch, capsys):
    """The same command, without the start of a process."""
    monkeypatch.chdir(research.folder)
    monkeypatch.setenv("RESEARCH_CACHE_DIR", str(research.folder / "cache"))
    run_phases_in_process(monkeypatch)

    def run(*arguments, expect=0):
        code = run_command([*arguments, "--json"])
        output = capsys.readouterr()
        assert code == expect, output
        return json.loads(output.out)

    return run


def stored(path):
    return json.loads(path.read_bytes())["data"]


def holds(whole, part):
    """Later releases may add keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_the_frozen_folder_is_as_it_was_released():
    assert digest(FORMAT_1) == DIGEST, "restore it from git; a new format gets a new folder"


def test_a_finished_run_opens_whole(research, quickly):
    root = research.run_folder("finished")
    before = contents(root)
    assert research.json("verify", "finished")["claims_checked"] > 0
    status = quickly("status", "finished")
    assert (status["state"], status["status"]) == ("finished", "success")
    assert status["total_cost_usd"] == stored(root / "cost_report.json")["total_cost_usd"] > 0
    shown = {part: quickly("show", part, "finished") for part in PARTS}
    assert holds(shown["report"], stored(root / "03-synthesis/report.json"))
    assert holds(shown["brief"], stored(root / "00-scoper/brief.json"))
    assert holds(shown["aar"], stored(root / "01-aar/research_plan.json"))
    assert len(shown["trace"]["events"]) == len((root / "trace.log").read_bytes().splitlines())
    for format in ("docx", "bibtex", "csv", "html"):
        quickly("export", "finished", "--format", format, "--output", f"out.{format}")
    table = (research.folder / "out.csv").read_text(encoding="utf-8-sig")
    assert all(claim["text"] in table for claim in shown["report"]["claims"])
    assert contents(root) == before
    assert quickly("resume", "finished")["total_cost_usd"] == status["total_cost_usd"]


def test_a_finished_run_can_be_followed_up(research, quickly):
    topic = stored(research.run_folder("finished") / "state.json")["topic"]
    quickly("run", topic, "--from", "finished", "--source", "handbook", "--offline", "--id", "next")
    earlier, later = (quickly("show", "report", run)["sources"] for run in ("finished", "next"))
    assert {source["id"] for source in earlier} & {source["id"] for source in later}
    assert quickly("verify", "next")["ok"]


def test_a_finished_audit_gives_its_verdicts_again(quickly):
    assert quickly("resume", "audit", expect=1)["verdicts"] == {"supported": 1, "contradicted": 1}


def test_an_interrupted_run_is_finished_without_paying_again(research, stand_in):
    root, research.env = research.run_folder("interrupted"), stand_in.env("anthropic")
    journal, before = contents(root / "journal"), research.json("status", "interrupted")
    assert before["state"] == "interrupted"

    after = research.json("resume", "interrupted")
    assert after["status"] == "success"
    assert all(fact in research.report("interrupted") for fact in FACTS)
    research("verify", "interrupted")
    assert journal.items() <= contents(root / "journal").items()
    new = [p for p in (root / "journal").glob("*.attempt.json") if p.name not in journal]
    assert {stored(path)["phase"] for path in new} == {"synthesis"}
    paid = sum(stored(path)["charge"]["usd"] for path in new)
    assert after["total_cost_usd"] == pytest.approx(before["total_cost_usd"] + paid, abs=1e-5)

    def request_of(name):
        return stored(root / f"journal/{name.partition('.')[0]}.request.json")

    answered = [request_of(name) for name in journal if name.endswith(".reply.json")]
    assert [path.name for path in new if request_of(path.name) in answered] == []
    assert len(stand_in.seen(action="model")) == len(new)


def test_a_mission_keeps_its_baseline_history_and_reviews(research, quickly):
    status = quickly("mission", "status", "rivals")
    assert (status["state"], status["runs"], status["new_signals"]) == ("idle", 2, 0)
    assert "$59" in json.dumps(quickly("mission", "show", "output", "rivals"))
    assert quickly("verify", "rivals-0002")["ok"]

    (research.folder / "Acme/pricing.md").write_text(prices(pro="$69"), encoding="utf-8")
    with (research.folder / "Acme/changelog.html").open("a", encoding="utf-8") as page:
        page.write("<!-- other bytes, so that it is read again -->")
    [signal] = research.json("mission", "run", "rivals", "--require-baseline")["signals"]
    assert (signal["subject"], signal["movement"], signal["sequence"]) == ("Acme", "changed", 3)
    assert "$59" in signal["before"] and "$69" in signal["after"]
    [history] = stored(research.folder / "runs/missions/rivals/memory.json")["histories"].values()
    assert [reading["number"] for reading in history["readings"]] == [49, 59, 69]


def test_a_vault_is_indexed_and_its_pages_can_be_reused(research, quickly):
    notes = research.folder / "runs/vault/notes"
    before = contents(notes)
    synced = research.json("vault", "sync")
    assert (synced["added"], synced["warnings"]) == (len(list(notes.rglob("*.md"))), [])
    [hit] = quickly("vault", "search", "caretaker")["results"]
    assert (hit["id"], hit["status"]) == ("survey", "evergreen")
    assert quickly("vault", "lint")["problems"] == []
    pages = [page_of(parse_note(p.read_text(encoding="utf-8"))) for p in notes.glob("sources/*")]
    read = stored(research.run_folder("finished") / "03-synthesis/report.json")["sources"]
    assert {source["sha256"] for source in read} <= {page.source.sha256 for page in pages}
    assert contents(notes) == before


def make_newer(folder, pattern):
    for path in folder.glob(pattern):
        newer = f'"schema_version": {FORMAT_VERSION + 1}'.encode()
        path.write_bytes(re.sub(rb'"schema_version": ?1', newer, path.read_bytes()))


REFUSED = [
    ("resume", "interrupted"),
    ("resume", "interrupted", "--repair", "--accept-edits"),
    ("continue", "interrupted"),
    ("run", QUESTION, "--source", "handbook", "--depth", "low", "--id", "interrupted"),
    ("run", QUESTION, "--source", "handbook", "--from", "finished"),
    ("export", "finished"),
    ("verify", "finished"),
    ("status",),
    ("mission", "run", "rivals"),
    ("mission", "status", "rivals"),
    ("vault", "sync", "--rebuild"),
    ("vault", "search", "caretaker"),
    ("vault", "mark", "survey", "stale"),
]


@pytest.mark.parametrize("pattern", ["**/*.json", "**/state.json **/memory.json */format.json"])
def test_a_newer_format_is_refused_untouched(research, quickly, pattern):
    for each in pattern.split():
        make_newer(research.folder / "runs", each)
    before = contents(research.folder)
    for command in REFUSED:
        assert "newer release" in quickly(*command, expect=2)["message"], command
    assert {run["failure_category"] for run in quickly("runs")["runs"]} == {"F1"}
    assert quickly("prune", "--keep", "0", "--resumable")["removals"] == []
    assert contents(research.folder) == before


def test_prune_leaves_the_older_runs_of_a_newer_mission(research, quickly):
    home = research.folder / "runs/missions/rivals"
    make_newer(home, "memory.json")
    before = contents(home)
    assert quickly("prune", "--keep", "0")["removals"]
    assert contents(home) == before


def test_a_run_neither_reads_nor_adds_to_a_newer_vault(research, quickly, stand_in, monkeypatch):
    for name, value in stand_in.env().items():
        monkeypatch.setenv(name, value)
    vault = research.folder / "runs/vault"
    make_newer(vault, "format.json")
    before = contents(vault)
    warnings = quickly("run", HEAT_PUMP_TOPIC, "--depth", "low")["warnings"]
    assert sum("newer release" in warning for warning in warnings) == 2
    assert contents(vault) == before
