import json
import shutil
from pathlib import Path

import pytest

from tests.support.command import Command
from tests.support.handbook import FACTS, QUESTION, write_handbook

RUN = ("run", QUESTION, "--source", "handbook")
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    research = Command(write_handbook(tmp_path_factory.mktemp("finished")).parent)
    return research, research(*RUN, "--id", "done", "--output", "out/report.md")


@pytest.fixture
def copy(finished, tmp_path):
    """The finished run, moved away from its workspace and its sources."""
    return Path(shutil.copytree(finished[0].run_folder("done"), tmp_path / "elsewhere/moved"))


def test_a_run_prints_a_cited_report_and_its_path(finished):
    research, result = finished
    assert all(fact in result.stdout for fact in FACTS)
    assert "backups.html#retention" in result.stdout
    assert "extractive digest" in result.stdout
    assert not {"Log in", "soup"} & set(result.stdout.split())
    assert "stay on this machine" in result.stderr.splitlines()[0]
    assert "runs/done/03-synthesis/plan.md" in result.stderr
    assert FACTS[0] in (research.folder / "out/report.md").read_text(encoding="utf-8")


def test_every_quote_is_a_span_of_stored_text(finished):
    research, _ = finished
    report, root = research.json("show", "report"), research.run_folder("done")
    texts = {s["id"]: (root / s["text_path"]).read_bytes().decode() for s in report["sources"]}
    assert report["evidence"]
    for item in report["evidence"]:
        assert texts[item["source_id"]][item["start"] : item["end"]] == item["quote"]


def test_a_run_stores_no_absolute_path(finished):
    research, _ = finished
    files = [path for path in research.run_folder("done").rglob("*") if path.is_file()]
    assert not [path for path in files if str(research.folder).encode() in path.read_bytes()]


def test_a_pdf_with_a_symbol_that_no_font_has_is_written_with_a_warning(research):
    result = research("run", f"{QUESTION} \U000ffffd", "-s", "handbook", "--output", "out.pdf")
    assert "Warning: A font is missing" in result.stderr
    assert (research.folder / "out.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("part", ["brief", "aar", "dossier", "sources", "claims", "cost", "trace"])
def test_each_part_shows_as_text_and_json(finished, part):
    research, _ = finished
    assert research("show", part, "do", "--fenced").stdout.count("</source>") == 1
    assert research.json("show", part)


def test_the_same_id_returns_the_finished_result_and_refuses_other_input(finished):
    research, _ = finished
    trace = (research.run_folder("done") / "trace.log").read_bytes()
    output = research.json(*RUN, "--id", "done", "--budget", "3")
    assert (output["state"], output["status"]) == ("finished", "success")
    assert Path(output["plan_path"]).is_absolute()
    assert output["evidence_tiers"]["green"] > 0
    assert (research.run_folder("done") / "trace.log").read_bytes() == trace
    assert "words" in research.json(*RUN, "--id", "done", "--words", "99", expect=2)["message"]
    assert [run["run_id"] for run in research.json("runs")["runs"]] == ["done"]


def test_verify_passes_on_a_moved_run(research, copy):
    assert research.json("verify", copy)["quotes_checked"] > 0


@pytest.mark.parametrize("pattern", ["sources/*.txt", "03-*/report.json", "03-*/plan.md"])
def test_verify_fails_when_one_character_changes(research, copy, pattern):
    path = next(p for p in copy.glob(pattern) if b"35 days" in p.read_bytes())
    path.write_bytes(path.read_bytes().replace(b"35 days", b"36 days", 1))
    assert path.name in research("verify", copy, expect=1).stdout


def test_phases_can_be_run_one_at_a_time_and_an_edit_must_be_accepted(research):
    output = research.json(*RUN, "--id", "job", "--until", "scope")
    assert (output["state"], output["status"]) == ("stopped", "partial")
    assert output["failure_category"] is output["plan_path"] is None
    assert research.json("continue")["aar_artifacts"]

    path = research.run_folder("job") / "01-aar/research_plan.json"
    plan = json.loads(path.read_bytes())
    plan["data"]["questions"] = [{"id": "mine", "text": "When does the canteen serve soup?"}]
    path.write_text(json.dumps(plan), encoding="utf-8-sig")
    assert "research_plan.json" in research("resume", expect=2).stderr
    assert "Mondays" in research("resume", "--accept-edits").stdout
    research("verify")


def test_a_damaged_artifact_is_f5_and_can_be_repaired(research, finished):
    research(*RUN, "--id", "done", "--until", "fanout")
    (research.run_folder("done") / "02-dossier/evidence.json").write_text("{", encoding="utf-8")
    output = research.json("resume", expect=1)
    assert output["failure_category"] == "F5"
    assert "02-dossier/evidence.json" in output["message"]
    research("resume", "--repair")
    assert research.report("done") == finished[0].report("done")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("run", "", "--source", "handbook"), "topic is empty"),
        (("run", QUESTION, "--source", "missing"), "missing does not exist"),
        ((*RUN, "--depth", "deep"), "--depth"),
        ((*RUN, "--budget", "-1"), "--budget"),
        ((*RUN, "--concurrency", "21"), "--concurrency"),
        ((*RUN, "--model", "nonsense"), "nonsense"),
        ((*RUN, "--id", "../escape"), "--id"),
        ((*RUN, "--no-such-flag"), "--no-such-flag"),
        (("run", QUESTION, "--offline"), "--source"),
        (("status",), "no run"),
    ],
)
def test_bad_input_is_f1_before_anything_is_created(research, arguments, cause):
    output = research.json(*arguments, expect=2)
    assert output["failure_category"] == "F1"
    assert cause in output["message"]
    assert not (research.folder / "runs").exists()


def test_a_question_the_sources_do_not_touch_is_f3_with_no_report(research):
    question = "Which volcano on Jupiter's moon Io erupts most often?"
    output = research.json("run", question, "--source", "handbook", expect=1)
    assert (output["failure_category"], output["plan_path"]) == ("F3", None)
    assert not list(research.folder.glob("runs/*/03-synthesis/plan.md"))


def test_unreadable_files_are_one_warning_each_and_the_run_goes_on(research, shared_data):
    (research.folder / "handbook/blank.md").touch()
    scan = shared_data / "files/scanned-no-text.pdf"
    warnings = research.json(*RUN, "--source", scan)["warnings"]
    assert len(warnings) == 2
    assert any("blank.md" in warning and "empty" in warning for warning in warnings)
    assert any(scan.name in warning and "no text layer" in warning for warning in warnings)


def test_a_long_chinese_question_over_chinese_sources(research):
    (research.folder / "公告.md").write_text(
        "# 公司公告\n\n该公司2025年营业收入增长百分之八。公司计划明年进入欧洲市场。\n",
        encoding="utf-8",
    )
    topic = "该公司的营业收入增长了多少？\n" + "公司明年计划进入哪个市场？" * 8
    output = research.json("run", topic, "--source", "公告.md", **ASCII_LOCALE)
    assert output["run_id"].isascii()
    assert len(output["run_id"]) < 60
    assert "百分之八" in research("show", "report").stdout
    research("verify")


@pytest.mark.parametrize("locale", [ASCII_LOCALE, {"PYTHONIOENCODING": "cp1252"}])
def test_text_is_intact_under_a_narrow_locale(research, locale):
    sentence = "The 80/20 rule says that the Ω β 🟢 channel carries most of the load."
    (research.folder / "rule.md").write_text(f"# The 80/20 rule\n\n{sentence}\n", encoding="utf-8")
    result = research("run", "What does the 80/20 rule say of Ω?", "--source", "rule.md", **locale)
    assert "Ω β 🟢" in result.stdout
    assert "of Ω?" in result.stdout
    assert len(list(research.folder.glob("runs/*/state.json"))) == 1


def test_a_time_cap_with_no_evidence_yet_is_f4_and_resumable(research):
    output = research.json(*RUN, "--time", "0.00001", expect=1)
    assert output["failure_category"] == "F4"
    assert "--time" in output["message"]
    assert research.json("resume", "--time", "5")["status"] == "success"


def test_an_unreachable_hub_means_lexical_ranking_and_says_so(research, tmp_path):
    hub = {"HF_ENDPOINT": "http://127.0.0.1:9", "HF_HOME": str(tmp_path / "hub")}
    assert "lexical" in research(*RUN, RESEARCH_LOCAL_MODELS="true", **hub).stderr
