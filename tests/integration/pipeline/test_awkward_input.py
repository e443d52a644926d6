"""Whole keyless runs over files that hold keys, scans or no permission."""

import io
import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import pypdfium2
import pytest
import typst

from research_module import ResearchModule, research
from research_module.cli import inspecting
from research_module.cli.main import run_command
from tests.support.handbook import QUESTION, write_handbook
from tests.support.in_process import run_phases_in_process

KEY = "sk-toy-0123456789"


@pytest.fixture
def handbook(tmp_path, monkeypatch):
    run_phases_in_process(monkeypatch)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RESEARCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("TOY_API_KEY", KEY)
    return write_handbook(tmp_path)


def test_a_key_in_a_source_file_reaches_no_other_file(handbook, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_PASSWORD", "postgresql")
    note = handbook / "keys.md"
    text = f"Larkspur keeps backups in postgresql with the key {KEY}. [Why](https://x.test/{KEY})"
    note.write_text(text, encoding="utf-8")
    output = research(QUESTION, source=handbook)
    assert "postgresql with the key ••••" in output.plan_path.read_text(encoding="utf-8")
    assert ResearchModule().validate(output)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if KEY.encode() in path.read_bytes()] == [note]


def test_a_key_in_the_topic_is_f1_before_anything_is_created(handbook, tmp_path):
    output = research(f"Why is {KEY} refused?", source=handbook)
    assert output.failure_category == "F1"
    assert "TOY_API_KEY" in output.message
    assert KEY not in output.model_dump_json()
    assert not (tmp_path / "runs").exists()


def test_the_scanned_pages_of_a_readable_pdf_are_named(handbook):
    source = b"Larkspur keeps weekly backups for 90 days. #pagebreak() #pagebreak() #pagebreak()"
    pdf = pypdfium2.PdfDocument(typst.compile(source))
    page, scan = pdf[2], pypdfium2.PdfImage.new(pdf)
    scan.set_bitmap(pypdfium2.PdfBitmap.new_native(8, 8, pypdfium2.raw.FPDFBitmap_BGR))
    scan.set_matrix(pypdfium2.PdfMatrix().scale(*page.get_size()))
    page.insert_obj(scan)
    page.gen_content()
    pdf.save(saved := io.BytesIO())
    (handbook / "mixed.pdf").write_bytes(saved.getvalue())

    output = research(QUESTION, source=handbook)
    [warning] = output.warnings
    assert "mixed.pdf but for page 3, a picture" in warning
    assert "but for page 3" in output.plan_path.read_text(encoding="utf-8")


def test_a_file_or_folder_without_permission_is_one_warning_each(handbook, monkeypatch):
    # Modes would not stop root, which is who runs the tests in many containers.
    def refusing(real):
        def guarded(path, *arguments, **options):
            if str(path).endswith(("canteen.txt", "locked")):
                raise PermissionError(13, "Permission denied", str(path))
            return real(path, *arguments, **options)

        return guarded

    (handbook / "locked").mkdir()
    monkeypatch.setattr(Path, "open", refusing(Path.open))
    monkeypatch.setattr(os, "scandir", refusing(os.scandir))
    output = research(QUESTION, source=handbook)
    assert output.status == "success"
    for name, warning in zip(("canteen.txt", "locked"), sorted(output.warnings), strict=True):
        assert name in warning
        assert "permission denied" in warning


def test_a_markdown_copy_links_to_the_sources_from_where_it_is(handbook, tmp_path):
    handbook = handbook.rename(tmp_path / "hand book (new)")
    copy = tmp_path / "reports/latest.md"
    research(QUESTION, source=handbook, output=copy)
    links = re.findall(r"\]\(([^)#]+)#", copy.read_text(encoding="utf-8"))
    targets = {(copy.parent / unquote(link)).resolve() for link in links}
    assert targets == {handbook / "limits.md", handbook / "backups.html"}


def test_damage_names_the_next_command(handbook, capsys):
    root = research(QUESTION, source=handbook, id="job").run_path
    for name, advice in [("03-synthesis/report.json", "job --repair"), ("state.json", "new run")]:
        (root / name).write_text("{", encoding="utf-8")
        assert run_command(["status", "job", "--json"]) == 1
        assert advice in json.loads(capsys.readouterr().out)["message"]


def test_ctrl_c_outside_a_run_still_prints_one_json_value(monkeypatch, capsys):
    def interrupt(_reference):
        raise KeyboardInterrupt

    monkeypatch.setattr(inspecting, "locate", interrupt)
    assert run_command(["status", "--json"]) == 130
    assert json.loads(capsys.readouterr().out)["state"] == "interrupted"


def test_a_named_page_that_is_down_leaves_a_partial_run_that_a_resume_completes(
    handbook, stand_in, monkeypatch
):
    monkeypatch.setenv("RESEARCH_MAX_RETRIES_PER_CALL", "0")
    stand_in.fail("server_error", action="page", contains="rebates")
    sources = [handbook, f"{stand_in.url}/heat-pumps/rebates.html", f"{stand_in.url}/gone.html"]
    output = research(QUESTION, source=sources)
    assert (output.status, output.failure_category) == ("partial", "F2")
    assert len(output.warnings) == 2
    stand_in.clear_faults()
    output = research(resume=output.run_id)
    assert output.status == "success"
    assert ["gone.html" in warning for warning in output.warnings] == [True]


def test_the_first_line_says_what_is_in_use_whatever_else_must_be_said(handbook, capsys):
    start = ["run", QUESTION, "--source", "handbook", "--until", "scope"]
    run_command([*start, "--id", "job"])
    resume = ["run", "--resume", "job", "--depth", "low", "--until", "plan"]
    for command, notice in [(start, "research resume job"), (resume, "keeps the options")]:
        capsys.readouterr()
        assert run_command(command) == 0
        first, _, third, *_ = capsys.readouterr().err.splitlines()
        assert first.startswith("Using")
        assert notice in third
