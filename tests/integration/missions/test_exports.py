"""Exports that have no id column."""

import pytest

GERMAN = (
    "Produkt;Preis;Exportiert am\nAmboss;1.299,00 €;24.12.2026\n"
    "Hammer;19,90 €;24.12.2026\nZange;7,50 €;24.12.2026\n"
)
REGIONS = "Region;Plan;Price (EUR)\nEU;Basic;9,90\nEU;Pro;29,90\nUS;Basic;10,90\nUS;Pro;1.031,90\n"


def changed(desk, before, after):
    desk.start({"Acme/list.csv": before}, kind="pricing-watch")
    return desk.run({"Acme/list.csv": after})


def test_a_new_price_is_one_signal_though_every_row_has_the_day_of_the_export(desk):
    after = GERMAN.replace("19,90", "21,90").replace("24.12", "25.12")
    [signal] = changed(desk, GERMAN, after).signals
    assert signal.summary == "Hammer: Preis changed from “19,90 €” to “21,90 €”"
    assert "19,90 € until" in desk.text("price-table")


def test_a_row_is_known_by_the_cells_that_name_it(desk):
    [signal] = changed(desk, REGIONS, REGIONS.replace("29,90", "34,90")).signals
    assert (signal.type, signal.label, signal.movement) == ("pricing", "Pro EU", "changed")


@pytest.mark.parametrize(
    ("after", "reason"),
    [
        (REGIONS.replace(".", "").replace(",90", ".9").replace(";", ","), "format"),
        (REGIONS.replace("\n", ";Note\n"), "columns"),
    ],
)
def test_saving_it_another_way_is_no_signal(desk, after, reason):
    output = changed(desk, REGIONS, after)
    assert output.signals == [] and reason in output.suppressed[0].reason


def test_a_price_is_compared_though_the_header_changed_its_case(desk):
    after = REGIONS.replace("Price", "PRICE").replace("29,90", "34,90")
    [signal] = changed(desk, REGIONS, after).signals
    assert "from “29,90” to “34,90”" in signal.summary
    assert "🔵 What would change this advice: " in desk.text()
    assert [entry.impact for entry in desk.section("digest", "What to do").entries] == ["", ""]
