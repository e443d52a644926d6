"""The `stand_in` fixture: the vendors, a search engine and pages, served from a thread."""

import pytest

from tests.stand_in.server import StandIn

# The built-in pages answer these. Every name and figure in them is invented.
HEAT_PUMP_TOPIC = "How well do air-source heat pumps work in cold climates, and what do they cost?"
BATTERY_TOPIC = "How do sodium-ion and lithium iron phosphate batteries compare for grid storage?"


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server
    assert not server.crashes, server.crashes[0]
