import subprocess
import sys

from tests.support.handbook import QUESTION


def test_two_runs_at_once_fill_a_projects_vault(research):
    arguments = ("run", QUESTION, "--source", "handbook", "--vault", "larkspur")
    for process in [research.start(*arguments) for _ in range(2)]:
        _, stderr = process.communicate(timeout=300)
        assert (process.returncode, "Warning" in stderr) == (0, False), stderr

    assert research.json("vault", "status")["projects"] == ["larkspur"]
    assert research.json("vault", "search", "backups")["results"] == []
    research.env["RESEARCH_VAULT_SLUG"] = "larkspur"
    assert research.json("vault", "sync")["notes"] == 4
    (hit,) = research.json("vault", "search", "--erased", "--kind", "source")["results"]
    assert (hit["title"], "erased after 7 days" in hit["snippet"]) == ("Larkspur backups", True)
    assert len(research.json("vault", "links", hit["id"])["backlinks"]) == 2
    assert research("vault", "lint", "--strict").stdout == "Notes: 4. Problems: 0.\n"
    research("vault", "mark", hit["id"], "evergreen")
    shown = research("vault", "show", hit["id"], "--fenced").stdout
    assert all(part in shown for part in ("<source>", "evergreen", "file handbook/backups.html"))
    assert research.json("vault", "show", "nothing", expect=2)["failure_category"] == "F1"


def test_a_search_of_an_unchanged_vault_loads_no_parser(research):
    notes = research.folder / "runs/vault/notes"
    notes.mkdir(parents=True)
    (notes / "kelp.md").write_text("Kelp grows.", encoding="utf-8")
    assert "kelp (note, draft" in research("vault", "list").stdout
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "research_module",
        "vault",
        "search",
        "kelp",
    ]
    done = subprocess.run(command, cwd=research.folder, capture_output=True, encoding="utf-8")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Kelp grows." in done.stdout
    assert not loaded & {"yaml", "numpy", "httpx", "lxml", "structlog"}


def test_a_chinese_query_is_found_under_an_ascii_locale(research):
    notes = research.folder / "runs/vault/notes"
    notes.mkdir(parents=True)
    (notes / "otters.md").write_text("水獭喜欢在河里游泳。", encoding="utf-8")
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    [hit] = research.json("vault", "search", "水獭", **ascii_locale)["results"]
    assert hit["id"] == "otters"
