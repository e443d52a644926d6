"""A watched file says the same, however it was saved."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_module.missions.facts.compare import compare
from research_module.missions.facts.extract import facts_of
from tests.support.watching import snapshot_of_file

WHEN = datetime(2024, 3, 14, 15, 30)
DATE_FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%y"]
TIME_FORMS = ["{} %H:%M:%S", "{} %I:%M %p"]


def export(*rows, header="Note;Due date"):
    return snapshot_of_file("a.csv", "\n".join([header, *rows]).encode())


def spellings(when):
    serial = (when - datetime(1899, 12, 30)).total_seconds() / 86400
    written = [when.strftime(time.format(day)) for day in DATE_FORMS for time in TIME_FORMS]
    return [*written, f"{serial:.6f}", f"{serial:.6f}".replace(".", ",")]


@given(st.datetimes(datetime(2000, 1, 1), datetime(2060, 1, 1)), st.integers(0, 15))
def test_a_date_in_another_notation_is_no_change_but_another_date_is(when, form):
    when = when.replace(second=20, microsecond=0)
    before = export(f"Launch;{when}", "Other;")
    assert compare(before, export(f"Launch;{spellings(when)[form]}", "Other;")).changes == []
    later = spellings(when.replace(year=when.year + 4))[form]
    assert len(compare(before, export(f"Launch;{later}", "Other;")).changes) == 1


def test_a_row_is_dated_only_when_its_date_has_one_reading():
    rows = export(*(f"Row {n};{cell}" for n, cell in enumerate([*spellings(WHEN), "01/02/2024"])))
    assert [item.published for item in rows.items] == [WHEN.date()] * 16 + [None]


@pytest.mark.parametrize(
    ("was", "now", "changes"),
    [
        ("01/02/2024", "02/01/2024", 1),
        ("45365", "45365.0001", 1),
        ("12500", "1,25E+04", 0),
        ("1200", "$1,200.00", 0),
        ("-9,50 €", "-9.5", 0),
        ("9", "$19", 1),
        ("$9", "€9", 1),
    ],
)
def test_cells_that_look_alike(was, now, changes):
    assert len(compare(export(f"A row;{was}"), export(f"A row;{now}")).changes) == changes


PLANS = ["Basic;9;5", "Pro;29;50", "Team;99;500"]


@pytest.mark.parametrize("header", ["Plan;Price;Storage", "SKU;Price;Storage", "What;Fee;Room"])
@pytest.mark.parametrize(
    "saved",
    [
        [*PLANS, "Total;137;555"],
        [*PLANS[:2], "Subtotal;38;", PLANS[2], "Sum:;$137;-", "Average;45.67;185"],
        [";USD per month;GB", *PLANS],
        ["Unit;$;(GB)", *PLANS],
        [row.replace(";", ";$", 1) for row in PLANS],
    ],
)
def test_totals_units_and_currency_signs_are_no_change_and_hide_none(header, saved):
    plain, dressed = export(*PLANS, header=header), export(*saved, header=header)
    assert compare(plain, dressed).changes == compare(dressed, plain).changes == []
    assert {fact.label for fact in facts_of(dressed)} == {"Basic", "Pro", "Team"}
    raised = export(*(r.replace("29", "39").replace("137", "147") for r in saved), header=header)
    for before in (plain, dressed):
        assert [(c.action, c.label) for c in compare(before, raised).changes] == [
            ("changed", "Pro")
        ]


def test_a_price_that_rose_as_it_gained_its_currency_has_a_size():
    before, after = (export(f"Pro;{price}", header="Plan;Price") for price in ("20", "$30"))
    assert [change.percent for change in compare(before, after).changes] == [50]


@pytest.mark.parametrize(
    ("was", "now"),
    [
        (PLANS, [PLANS[0], "Total;12;7", *PLANS[1:]]),
        (PLANS, ["Starter;Free;Unlimited", *PLANS]),
        ([";USD;GB", *PLANS], [";EUR;GB", *PLANS]),
        ([*PLANS, "Total;200;"], [*PLANS, "Total;300;"]),
    ],
)
def test_a_row_that_only_looks_like_a_total_or_units_or_changes_alone_is_reported(was, now):
    before, after = (export(*rows, header="Plan;Price;Storage") for rows in (was, now))
    assert len(compare(before, after).changes) == 1


@pytest.mark.parametrize(
    ("separator", "cells", "amounts"),
    [
        (";", ["12.500", "1,789", "1.050 €"], [12500, 1.789, 1050]),
        (";", ["12.500", "9.90"], [12.5, 9.9]),
        ("\t", ["12.500", "9,90"], [12500, 9.9]),
        (";", ["12.500;7.25%", "9,90;"], [12500, 9.9]),
        ("\t", ["12,500", "9"], [12500, 9]),
    ],
)
def test_the_rest_of_an_export_says_which_mark_is_the_decimal_one(separator, cells, amounts):
    rows = (f"Plan {n}{separator}{cell}" for n, cell in enumerate(cells))
    facts = facts_of(export(*rows, header=f"Plan{separator}Price{separator}Share"))
    assert [fact.amount for fact in facts if fact.nature == "price"] == amounts


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-16", "\r\n"), ("utf-8-sig", "\r")])
@pytest.mark.parametrize(
    "text",
    [
        "Pricing\nBasic costs $9\nPro costs $29 in Zürich\nTeam costs $99\n",
        '<html><body><div class="promo">Buy it</div>\n<p>We sell cafés.</p></body></html>',
        '<?xml version="1.0"?>\n<urlset><url><loc>https://example.org/a</loc></url></urlset>',
        "<rss><channel>\n<item><title>Zürich opens</title></item></channel></rss>",
    ],
)
def test_encoding_and_line_ends_change_no_fact(text, encoding, line_end):
    saved = snapshot_of_file("copy", text.replace("\n", line_end).encode(encoding))
    assert facts_of(saved) == facts_of(snapshot_of_file("copy", text.encode())) != []
