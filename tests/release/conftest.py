import pytest

from tests.release.frozen import thaw
from tests.support.command import Command


@pytest.fixture
def research(tmp_path):
    """The command, in a copy of the frozen folder."""
    return Command(thaw(tmp_path / "home"))
