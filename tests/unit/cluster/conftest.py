import pytest

from research_module.api.configuration import load_setup
from tests.support.handbook import write_handbook
from tests.support.in_process import run_phases_in_process


@pytest.fixture
def setup(tmp_path, monkeypatch, stand_in):
    monkeypatch.chdir(tmp_path)
    for name, value in stand_in.env().items():
        monkeypatch.setenv(name, value)
    run_phases_in_process(monkeypatch)
    write_handbook(tmp_path)
    return load_setup()
