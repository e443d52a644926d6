"""The `stand_in` fixture: the vendors, a search engine and pages, served from a thread."""

import pytest

from tests.stand_in import registry
from tests.stand_in.server import StandIn

# The built-in pages answer these. Every name and figure in them is invented.
HEAT_PUMP_TOPIC = "How well do air-source heat pumps work in cold climates, and what do they cost?"
BATTERY_TOPIC = "How do sodium-ion and lithium iron phosphate batteries compare for grid storage?"


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server
    assert not server.crashes, server.crashes[0]


@pytest.fixture
def script(monkeypatch):
    """Replaces an answer of the stand-in with `function(prompt, the usual answer)`."""
    registry._import_answers()

    def replace(title, function):
        usual = registry._registered[title]
        monkeypatch.setitem(registry._registered, title, lambda p: function(p, usual(p)))

    return replace


def raising(texts, progress=40):
    """A script for `RoundReview` by which one of these questions emerges in each round."""
    texts = iter(texts)

    def review(_, usual):
        text = next(texts, None)
        emerged = [{"text": text, "heading": "More", "queries": [text], "parent": 1}]
        return usual | {"emerged": emerged, "progress": progress} if text else usual

    return review
