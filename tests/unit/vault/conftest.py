import pytest

from tests.support.vault import Shelf


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)
