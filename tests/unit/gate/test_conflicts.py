import pytest

from research_module.contracts.evidence import Claim
from research_module.evidence.conflicts import find_conflicts
from tests.support.gate import evidence_in, source

REVENUE = "Arvo's revenue was $4.2 billion in 2024."


def kinds(*texts, headings=("Report", "Report")):
    evidence = [
        evidence_in(source(text, f"{n}.md"), text, headings=[headings[n]])
        for n, text in enumerate(texts)
    ]
    claims = [Claim(id=f"c{n}", text=e.quote, evidence_ids=[e.id]) for n, e in enumerate(evidence)]
    return [conflict.kind for conflict in find_conflicts(claims, {e.id: e for e in evidence})]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (REVENUE, "Arvo's revenue was $3.1 billion in 2024."),
        (REVENUE, "According to Belmek, Arvo reported 2024 revenue of $3.1 billion."),
        (REVENUE, "An independent audit found that Arvo's revenue in 2024 was only $3.1 billion."),
        ("Arvo supports nested transactions.", "Arvo does not support nested transactions."),
        ("Arvo's sales rose in 2024.", "Arvo's sales fell in 2024."),
        ("Arvo was founded in 1998.", "Arvo was founded in 2001."),
        (
            "The Kestrel battery lasts 10 hours.",
            "In our tests, the Kestrel battery lasted 6 hours.",
        ),
        ("The bridge is 420 metres long.", "The bridge is 510 metres long."),
        ("星河科技2024年净利润为3亿元。", "星河科技2024年净利润为5亿元。"),
    ],
)
def test_a_clash(one, other):
    assert kinds(one, other) == ["contradiction"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (REVENUE, "Arvo's revenue was $4,200 million in 2024."),
        (REVENUE, "Arvo's revenue was $4.23 billion in 2024."),
        (REVENUE, "Arvo's revenue was more than $4 billion in 2024."),
        (REVENUE, "Arvo's revenue was $3.1 billion in 2023."),
        (REVENUE, "Belmek's revenue was $3.1 billion in 2024."),
        (REVENUE, "Arvo's cloud revenue was $3.1 billion in 2024."),
        (REVENUE, "Arvo's revenue was €3.9 billion in 2024."),
        ("Arvo 2 stores 10 GB.", "Arvo 3 stores 20 GB."),
        ("Arvo 2 supports nested transactions.", "Arvo 3 supports nested transactions."),
        ("Arvo's imports were $4 million.", "Arvo's exports were $6 million."),
        ("The default is 5.", "The default is 8."),
    ],
)
def test_no_clash(one, other):
    assert kinds(one, other) == []


def test_headings_tell_products_apart():
    one, other = "The Team plan stores 10 GB of files.", "The Team plan stores 50 GB of files."
    assert kinds(one, other, headings=("Arvo pricing", "Belmek pricing")) == []
    assert kinds(one, other, headings=("Arvo pricing", "Arvo review")) == ["contradiction"]


@pytest.mark.parametrize(
    "qualified",
    [
        "Arvo's revenue was $4.2 billion in 2024, but that includes a one-off sale.",
        "Arvo's revenue was $3.9 billion in 2024, excluding a one-off sale.",
    ],
)
def test_a_figure_with_a_caveat_is_no_contradiction(qualified):
    assert kinds(qualified, REVENUE) == ["caveat"]
