"""A number or a date reads back as itself, in every notation."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_module.evidence.checks.quotations import quotation_pattern
from research_module.evidence.reading.amounts import find_figures
from tests.support.gate import by_code

SMALL = (
    "- one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety"


def spelt(number, joint):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            tail = (joint if rest < 100 else " ") + spelt(rest, joint) if rest else ""
            return f"{spelt(count, joint)} {name}{tail}"
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10] + (f"-{spelt(number % 10, joint)}" if number % 10 else "")


def values(text):
    return [-f.value if f.negative else f.value for f in find_figures(text)]


@given(st.tuples(*[st.integers(0, 999)] * 2, st.integers(2, 999)), st.sampled_from([" ", " and "]))
def test_a_spelt_number_is_one_figure(groups, joint):
    number = groups[0] * 10**6 + groups[1] * 1000 + groups[2]
    assert values(f"It sold {spelt(number, joint)} pumps") == [number]
    assert values(f"It ran {spelt(number, joint)} km") == [number * 1000]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a hundred and twenty thousand", [120_000]),
        ("between one hundred and two hundred", [100, 200]),
        ("between two thousand and five thousand", [2000, 5000]),
        ("two and a half million", [2_500_000]),
        ("10^6, 10⁶, 2^10 and 1.5 × 10^3", [10**6, 10**6, 1024, 1500]),
        ("1.5e6, 5E-1 and 2½", [1_500_000, 0.5, 2.5]),
        (
            "1/2, 1 3/4, 2-1/2, ½, 3 ⅛, 1⁄4 and 2/5 of it",
            [0.5, 1.75, 2.5, 0.5, 3.125, 0.25, Decimal("0.4")],
        ),
        ("24/7, 4/5 stars, 5/10 and 1/2/3", [24, 7, 4, 5, 5, 10, 1, 2, 3]),
        ("it was –5, and then 5–7", [-5, 5, 7]),
    ],
)
def test_other_notations(text, expected):
    assert values(text) == expected


@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)))
def test_a_date_is_one_figure(day):
    for form in ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %B %Y", "%b %d, %Y", "%Y年%m月%d日"):
        (figure,) = find_figures(f"It opened on {day.strftime(form)}.")
        assert (day.year, day.month, day.day) in figure.dates


@pytest.mark.parametrize(
    ("stated", "claimed", "is_supported"),
    [
        ("1/2", "2", False),
        ("2", "1/2", False),
        ("2/5", "5", False),
        ("3 1/2", "3", False),
        ("2", "½", False),
        ("1/2", "1/2", True),
        ("3 1/2", "3.5", True),
    ],
)
def test_a_fraction_is_not_one_of_its_parts(stated, claimed, is_supported):
    ruling = by_code(f"The truck carries {claimed} tons.", f"The truck carries {stated} tons.")
    assert (ruling.verdict == "supported") == is_supported


def test_a_figure_is_placed_in_a_sentence_that_lists_hundreds():
    source = ", ".join(f"Mill{n}x made {n + 7} tons" for n in range(400))
    assert by_code("Mill300x made 307 tons.", source).verdict == "supported"
    assert by_code("Mill300x made 308 tons.", source).verdict == "contradicted"


def test_a_quotation_with_many_omissions_is_settled():
    source = "the mill and the river, " * 200
    assert quotation_pattern("the … " * 20 + "river").search(source)
    assert not quotation_pattern("the … " * 20 + "sea").search(source)
