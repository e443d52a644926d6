import shutil

import pytest

from research_module.sources.index import building
from research_module.sources.index.corpus import Corpus
from research_module.sources.library.pin import pin_files
from tests.support.keyless import OFFICE, find

QUESTION = "Who founded Norvolt Kemi, the supplier of battery cells?"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    for name, text in OFFICE.items():
        (tmp_path / "docs" / name).write_text(text, encoding="utf-8")
    return tmp_path


@pytest.fixture
def indexed(monkeypatch):
    """The names of the files that this process indexed."""
    names, index_file = [], building.index_file
    monkeypatch.setattr(
        building,
        "index_file",
        lambda file, *rest: names.append(file.name) or index_file(file, *rest),
    )
    return names


def open_corpus(folder, cache="cache", on_progress=lambda done, total: None):
    places = {"run_root": folder / "runs/a", "cache_dir": folder / cache}
    library = pin_files(
        [folder / "docs"], workspace=folder / "runs", on_progress=lambda *_: None, **places
    )
    return Corpus.of_library(library, on_progress=on_progress, **places)


def test_only_a_changed_file_is_indexed_again_and_history_leaves_no_trace(folder, indexed):
    open_corpus(folder)
    indexed.clear()
    open_corpus(folder)
    assert indexed == []
    (folder / "docs/canteen.txt").write_text("Norvolt Kemi runs the canteen.", encoding="utf-8")
    evidence = find(open_corpus(folder), QUESTION)
    assert indexed == ["docs/canteen.txt"]
    assert evidence and evidence == find(open_corpus(folder, cache="fresh"), QUESTION)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:-9], lambda data: data.replace(b"orvolt", b"xxxxxx")],
)
def test_a_damaged_cache_is_rebuilt(folder, damage):
    expected = find(open_corpus(folder), QUESTION)
    for path in (folder / "cache/index").rglob("*"):
        if path.is_file():
            path.write_bytes(damage(path.read_bytes()))
    assert find(open_corpus(folder), QUESTION) == expected != []


def test_deleting_the_cache_does_not_disturb_an_open_corpus(folder):
    expected, corpus = find(open_corpus(folder), QUESTION), open_corpus(folder)
    shutil.rmtree(folder / "cache")
    assert find(corpus, QUESTION) == expected != []


def test_an_interrupted_build_keeps_what_it_finished(folder, indexed):
    def stop(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        open_corpus(folder, on_progress=stop)
    assert len(open_corpus(folder)) == len(indexed) == len(OFFICE)


def test_workers_build_the_same_index(folder, indexed, monkeypatch):
    expected = find(open_corpus(folder, cache="alone"), QUESTION)
    indexed.clear()
    monkeypatch.setattr(building, "_FILES_PER_WORKER", 1)
    monkeypatch.setattr(building, "most_workers", lambda: 2)
    assert find(open_corpus(folder), QUESTION) == expected
    assert indexed == []
