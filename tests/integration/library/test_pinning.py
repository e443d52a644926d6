import os
import select
import shutil
import subprocess
import sys

import pytest

from research_module.contracts.errors import InputError, IntegrityError
from research_module.contracts.library import Library
from research_module.sources.library import pin as pinning
from research_module.sources.library.pin import pin_files
from research_module.sources.library.texts import load_text


@pytest.fixture
def folder(tmp_path):
    class Folder:
        places = {"run_root": tmp_path / "docs/runs/one", "cache_dir": tmp_path / "cache"}

        def write(self, files):
            for name, content in files.items():
                (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name).write_text(content, encoding="utf-8")

        def pin(self, *names, on_progress=lambda done, total: None):
            paths, workspace = [tmp_path / name for name in names], tmp_path / "docs/runs"
            return pin_files(paths, workspace=workspace, on_progress=on_progress, **self.places)

        def text(self, file):
            return load_text(file, **self.places).document.text

    return Folder()


def names(files):
    return [file.name for file in files]


def test_what_is_skipped_is_counted_unless_it_is_named(folder):
    below = ["a.md", ".secret.md", "x.log", "sub/keep.log", "runs/old.md", "logo.png"]
    folder.write({f"docs/{name}": "Text." for name in below})
    folder.write({"docs/.gitignore": "*.log\n", "docs/sub/.ignore": "!keep.log", "docs/e.txt": ""})
    library = folder.pin("docs")
    assert names(library.files) == ["docs/a.md", "docs/sub/keep.log"]
    assert names(library.unreadable) == ["docs/e.txt"]
    assert library.skipped == {"hidden": 3, "ignored": 1, "not documents": 1, "workspace": 1}
    named = folder.pin("docs/.secret.md", "docs/x.log", "docs/runs")
    assert names(named.files) == [".secret.md", "runs/old.md", "x.log"]


def test_names_are_unique_and_a_file_is_read_once(folder):
    folder.write({"a/docs/x.md": "Same.", "b/docs/x.md": "Same."})
    library = folder.pin("a/docs", "b/docs", "a/docs/x.md", "a/../a/docs")
    assert names(library.files) == ["a/docs/x.md", "b/docs/x.md"]
    assert len({file.source_id for file in library.files}) == 2


def test_loops_pipes_broken_links_and_odd_names(folder, tmp_path):
    folder.write({os.fsdecode(b"docs/caf\xe9.md"): "Coffee."})
    (tmp_path / "docs/loop").symlink_to(tmp_path / "docs")
    (tmp_path / "docs/gone.md").symlink_to("nowhere")
    os.mkfifo(tmp_path / "docs/pipe.txt")
    library = Library.model_validate_json(folder.pin("docs").model_dump_json())
    shutil.rmtree(tmp_path / "cache")
    assert [folder.text(file) for file in library.files] == ["Coffee."]
    assert names(library.unreadable) == ["docs/gone.md"]
    assert "pipe" in folder.pin("docs/pipe.txt").unreadable[0].cause


def test_a_warm_pin_parses_nothing(folder, monkeypatch):
    folder.write({f"docs/{n}.md": f"Page {n}." for n in range(50)})
    cold = folder.pin("docs")
    monkeypatch.delattr(pinning, "extract")
    monkeypatch.delattr(pinning, "extract_in_workers")
    assert len(cold.files) == 50
    assert folder.pin("docs") == cold


def test_a_damaged_cache_is_mended_from_an_unchanged_original(folder, tmp_path):
    folder.write({"docs/a.md": "It costs 12."})
    [file] = folder.pin("docs").files
    [entry] = (tmp_path / "cache").glob("documents/*/*")
    entry.write_bytes(entry.read_bytes().replace(b"costs 12", b"costs 72"))
    assert folder.text(file) == "It costs 12."
    entry.unlink()
    folder.write({"docs/a.md": "It costs 13."})
    with pytest.raises(InputError, match=r"docs/a\.md has changed"):
        folder.text(file)


@pytest.mark.parametrize("count", [1, 50])
def test_a_cache_that_cannot_be_written_names_the_file(folder, count):
    folder.write({"cache": "", **{f"docs/{n}.md": "Text." for n in range(count)}})
    with pytest.raises(IntegrityError, match=r"docs/\d+\.md could not be written"):
        folder.pin("docs")


def test_a_crash_or_a_hang_costs_one_file(folder, tmp_path, monkeypatch):
    sabotage = """
import os, time
from research_module.sources.read import formats
real = formats.read_document
def read_document(data, name):
    if data == b"crash": os._exit(9)
    if data == b"hang": time.sleep(60)
    return real(data, name)
formats.read_document = read_document
"""
    folder.write({"site/sitecustomize.py": sabotage, "docs/a.txt": "crash", "docs/b.txt": "hang"})
    folder.write({f"docs/{n}.txt": "Fine." for n in range(30)})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setattr("research_module.sources.read.limits.MAX_SECONDS_PER_FILE", 3)
    library = folder.pin("docs")
    crashed, hung = library.unreadable
    assert len(library.files) == 30
    assert "crashed" in crashed.cause
    assert "longer than" in hung.cause


def test_a_stuck_worker_dies_with_its_killed_parent(folder, tmp_path):
    os.mkfifo(tmp_path / "alive")
    stuck = f"""
import time
from research_module.sources.read import formats
def read_document(data, name):
    with open({str(tmp_path / "alive")!r}, "wb"):
        time.sleep(60)
formats.read_document = read_document
"""
    caller = """
from pathlib import Path as P
from research_module.sources.library.pin import pin_files
pin_files([P("a.pdf")], run_root=P("r"), workspace=P("r"), cache_dir=P("c"), on_progress=print)
"""
    folder.write({"site/sitecustomize.py": stuck, "a.pdf": "%PDF-", "caller.py": caller})
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    with (
        subprocess.Popen([sys.executable, "caller.py"], cwd=tmp_path, env=env) as parent,
        (tmp_path / "alive").open("rb") as held_by_worker,
    ):
        parent.kill()
        assert select.select([held_by_worker], [], [], 20)[0]
