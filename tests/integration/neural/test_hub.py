import os

import pytest

from research_module.contracts.base import sha256_of
from research_module.neural import hub
from research_module.neural.hub import PinnedFile, PinnedModel, model_folder
from tests.support.sites import Site

FILES = {"tokenizer.json": b"{}", "model.safetensors": b"weights" * 30_000}
MODEL = PinnedModel(
    "maker/tiny", "abc", *(PinnedFile(n, len(data), sha256_of(data)) for n, data in FILES.items())
)
WEIGHTS = "/maker/tiny/resolve/abc/model.safetensors"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with Site() as site:
        for name, data in FILES.items():
            site.serve(f"/maker/tiny/resolve/abc/{name}", data)
        monkeypatch.setenv("HF_ENDPOINT", site.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        monkeypatch.delenv("HF_HUB_CACHE", raising=False)
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield site


def test_downloads_once_into_the_standard_cache_and_prints_nothing(mirror, tmp_path, capfd):
    progress = []
    folder = model_folder(MODEL, download=True, on_progress=lambda *step: progress.append(step))
    assert folder == tmp_path / "hub/models--maker--tiny/snapshots/abc"
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == FILES
    assert progress[-1] == (210_002, 210_002)
    assert model_folder(MODEL, download=True) == folder
    assert len(mirror.requests) == 2
    assert capfd.readouterr() == ("", "")


def test_offline_sends_nothing(mirror, monkeypatch):
    assert model_folder(MODEL, download=False) is None
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert model_folder(MODEL, download=True) is None
    assert not mirror.requests


@pytest.mark.usefixtures("mirror")
@pytest.mark.parametrize("damage", [b"cut", b"WEIGHTS" * 30_000], ids=["short", "same size"])
def test_a_damaged_file_is_not_used_and_is_downloaded_again(damage):
    weights = model_folder(MODEL, download=True) / "model.safetensors"
    weights.write_bytes(damage)
    os.utime(weights, (1, 1))  # the clock may not have ticked since the download
    assert model_folder(MODEL, download=False) is None
    assert model_folder(MODEL, download=True)
    assert weights.read_bytes() == FILES["model.safetensors"]


@pytest.mark.parametrize(("body", "status"), [(b"a login page", 200), (b"", 503)])
def test_a_wrong_answer_leaves_nothing_behind(mirror, tmp_path, body, status):
    mirror.serve(WEIGHTS, body, status)
    assert model_folder(MODEL, download=True) is None
    assert [blob.read_bytes() for blob in tmp_path.glob("hub/*/blobs/*")] == [b"{}"]


@pytest.mark.parametrize(
    ("name", "limit"),
    [("tokenizer.json", "PATIENCE_SECONDS"), ("model.safetensors", "STALL_SECONDS")],
)
def test_gives_up_on_a_hub_that_hangs(mirror, monkeypatch, name, limit):
    monkeypatch.setattr(hub, "PATIENCE_SECONDS", 100_000)
    monkeypatch.setattr(hub, "STALL_SECONDS", 100_000)
    monkeypatch.setattr(hub, limit, 0.3)
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "100000")
    mirror.hang(f"/maker/tiny/resolve/abc/{name}")
    assert model_folder(MODEL, download=True) is None
