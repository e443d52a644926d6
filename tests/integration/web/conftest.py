import json

import pytest

from research_module.sources.fetch.fetcher import HttpFetcher
from tests.support.callers import DirectCaller
from tests.support.sites import Site


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server


@pytest.fixture
def caller():
    return DirectCaller()


@pytest.fixture
async def fetcher(site):
    fetcher = HttpFetcher([site.host], "ada@example.org", max_bytes=200_000)
    yield fetcher
    await fetcher.aclose()


@pytest.fixture
def recording(shared_data):
    def body_of(name):
        return json.loads((shared_data / "recordings" / name).read_text(encoding="utf-8"))["body"]

    return body_of
