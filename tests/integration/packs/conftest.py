import pytest

from tests.support.sites import Site
from tests.support.watching import Watcher


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
async def watcher(site, tmp_path):
    watcher = Watcher(site, tmp_path)
    yield watcher
    await watcher.fetcher.aclose()
