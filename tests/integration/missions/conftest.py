import os

import pytest

from tests.support.in_process import run_phases_in_process
from tests.support.missions import Desk
from tests.support.sites import Site


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RESEARCH_MAX_RETRIES_PER_CALL", "0")
    monkeypatch.setattr(os, "fsync", lambda _fd: None)
    run_phases_in_process(monkeypatch)
    return Desk()


@pytest.fixture
def site():
    with Site() as server:
        yield server
