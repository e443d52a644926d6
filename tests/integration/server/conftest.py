import pytest

from tests.support.handbook import write_handbook
from tests.support.served import app_client


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The folder that the server is started in. Beside it lies `outside/secret.md`."""
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.md").write_text("The code is 4711.", encoding="utf-8")
    monkeypatch.chdir(write_handbook(tmp_path / "home").parent)
    monkeypatch.setenv("RESEARCH_BUDGET_CAP_USD", "5")
    return tmp_path / "home"


@pytest.fixture
def client(home):
    return app_client()
