import pytest

from tests.support.command import Command
from tests.support.handbook import write_handbook


@pytest.fixture
def research(tmp_path):
    """The command, in a folder that holds the `handbook` documents."""
    write_handbook(tmp_path)
    return Command(tmp_path)
