from datetime import date

import pytest

from research_module.missions.facts.extract import facts_of
from tests.support.watching import snapshot_of


def prices(text):
    facts = facts_of(snapshot_of(text))
    return [(f.label, f.column, f.amount, f.currency) for f in facts if f.nature == "price"]


@pytest.mark.parametrize(
    "text",
    [
        "# Pricing\n\n- Basic: $10/month\n- Pro: $49/month",
        "# Pricing\n\nThe Basic plan costs $10 a month. Pro is $49 a month.",
        "# Pricing\n\nBasic is $10 a month, and Pro is $49 a month.",
        "<h1>Pricing</h1><h3>Basic</h3><p>For one</p><p>$10</p><h3>Pro</h3><p>$49</p><p>/mo</p>",
        "<h1>Pricing</h1><h3>Basic</h3><h2>$10</h2><h3>Pro</h3><h2>$49</h2>",
        "<h1>Pricing</h1><div>Basic</div><div>$10</div><div>Pro</div><div>$49 per user</div>",
    ],
)
def test_a_price_knows_its_plan(text):
    assert prices(text) == [("Basic", "", 10, "USD"), ("Pro", "", 49, "USD")]


def test_a_cell_knows_its_plan_and_column_whichever_way_the_table_runs():
    expected = [("Pro", "Monthly", 49.5, "EUR"), ("Pro", "Yearly", 1490, "EUR")]
    assert prices("|Plan|Monthly|Yearly|\n|-|-|-|\n|Pro|49,50 €|1.490 €|") == expected
    assert prices("| |Pro|\n|-|-|\n|Monthly|€49.50|\n|Yearly|€1,490|") == expected


def test_a_column_lends_its_currency_and_free_is_a_price():
    table = "|Plan|Price (USD)|\n|-|-|\n|Hobby|Free|\n|Pro|49|"
    assert [(plan, amount) for plan, _, amount, _ in prices(table)] == [("Hobby", 0), ("Pro", 49)]
    assert prices(table)[1][3] == "USD"


def test_facts_have_a_nature_a_section_and_an_exact_quote():
    snapshot = snapshot_of(
        "# Terms\n\n## Use\n\nUploads are limited to 5 GB. Comments are due by March 3, 2027. "
        "You own your data.\n\n- Audit log\n\n## 2.1.0\n"
    )
    facts = facts_of(snapshot)
    natures = ["heading", "heading", "limit", "date", "clause", "item", "release"]
    assert [fact.nature for fact in facts] == natures
    assert (facts[2].amount, facts[2].unit, facts[2].section) == (5, "GB", ["Terms", "Use"])
    assert facts[3].when == date(2027, 3, 3)
    assert all(snapshot.document.text[f.start : f.end] == f.quote for f in facts)


def test_keys_are_unique_and_outlast_a_new_price():
    text = "# Plans\n\n- Pro: ${}\n- Support\n- Support\n\n|Plan|Price|\n|-|-|\n|Team|${}|"
    old, new = ([f.key for f in facts_of(snapshot_of(text.format(n, n)))] for n in (49, 59))
    assert old == new
    assert len(set(old)) == len(old)
