import json
import random
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_module.evidence.reading.sentence import read_sentence
from tests.support.gate import by_code, cite, source
from tests.unit.gate.cases import FALSE, REVIEW, TRUE

FINAL = ("unsupported", "contradicted")


@pytest.mark.parametrize(("text", "statement"), TRUE, ids=[s for _, s in TRUE])
def test_a_statement_close_to_its_source_passes(text, statement):
    assert by_code(statement, text).verdict == "supported"


@pytest.mark.parametrize(("text", "statement"), FALSE, ids=[s for _, s in FALSE])
def test_a_false_statement_does_not_pass(text, statement):
    assert by_code(statement, text).verdict != "supported"


def test_the_shared_cases(shared_data):
    data = json.loads((shared_data / "gate" / "cases.json").read_text(encoding="utf-8"))
    texts = {name: source(text, name) for name, text in data["sources"].items()}
    for case in data["cases"]:
        if case["cites"] in texts:
            ruling = by_code(case["text"], texts[case["cites"]], others=list(texts.values()))
            assert (ruling.verdict == "supported") == case["true"], (case, ruling)


def test_a_paraphrase_is_unchecked_without_a_model():
    assert by_code("Norvane manages 240 warehouses.", REVIEW).verdict == "unchecked"


@pytest.mark.parametrize(
    ("text", "paraphrase"),
    [
        (
            "Quill does not enforce foreign keys by default.",
            "Foreign keys are off by default in Quill.",
        ),
        ("Arvo was not profitable until 2019.", "Arvo became profitable in 2019."),
        ("The drug may lower blood pressure.", "A study suggests the drug lowers blood pressure."),
        ("Fees fell from $90 in 2010 to $14 in 2023.", "By 2023, fees had sunk to $14."),
        ("It watched 412 homes over two winters.", "It watched 412 homes during two winters."),
        ("Ridership fell 4% in 2024.", "Passenger numbers fell 4% in 2024."),
        ("Quill 4 removes support for tapes.", "Quill 4 no longer supports tapes."),
        ("Ito sat on the U.S. Supreme Court.", "Ito sat on the United States Supreme Court."),
        (
            "Nausea occurred in 18% of patients on Velmora and in 6% of those on placebo.",
            "Nausea was commoner with Velmora (18%) than with placebo (6%).",
        ),
    ],
)
def test_code_leaves_a_fair_paraphrase_to_a_model(text, paraphrase):
    assert by_code(paraphrase, text).verdict == "unchecked"


def test_a_ruling_quotes_the_passage_that_decided_it():
    text = source(REVIEW)
    ruling = by_code("Norvane runs 250 depots.", text)
    assert ruling.reason == "The source gives 240, not 250."
    assert ruling.quote == text.document.text[ruling.start : ruling.end]
    assert ruling.quote.startswith("The group runs 240 depots")


def test_a_quotation_from_another_source_names_that_source():
    other = source("Tessaro warned that the rail market is shrinking fast.", "tessaro.md")
    ruling = by_code('Norvane said "the rail market is shrinking fast".', REVIEW, others=[other])
    assert (ruling.verdict, ruling.source_id) == ("misattributed", other.source.id)
    assert "tessaro.md" in ruling.reason


def test_each_part_may_rest_on_another_source_but_must_rest_on_one():
    other = source("Tessaro owns 14 locomotives.", "tessaro.md")
    both = "Norvane runs 240 depots, while Tessaro owns 14 locomotives."
    assert by_code(both, REVIEW, other).verdict == "supported"
    assert by_code(both, REVIEW).verdict in FINAL


def test_a_span_supports_nothing_that_stands_elsewhere_in_its_source():
    span = cite(source(REVIEW), "Delivery takes 3 to 5 days.")
    assert by_code("Norvane runs 240 depots.", span).verdict in FINAL


@pytest.mark.parametrize(
    "clip", ["it had overcharged customers.", "drivers were underpaid", "sell the rail unit."]
)
def test_a_span_that_cuts_off_a_denial_or_hedge_does_not_pass_as_verbatim(clip):
    assert by_code(clip, cite(source(REVIEW), clip)).verdict in FINAL


def test_a_figure_is_not_lent_to_the_name_it_is_compared_with():
    text = "Sodium cells stored 152 Wh/kg, against 181 Wh/kg for iron phosphate (LFP) cells."
    assert by_code("LFP cells stored 152 Wh/kg.", text).verdict == "contradicted"


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        (
            "Women earned $41,000 on average and men earned $48,000.",
            "Men earned $41,000 on average.",
        ),
        (
            "The Pro edition costs $12, while the Lite edition costs $4.",
            "The Lite edition costs $12.",
        ),
        ("Arvo grew 18% and Belmek grew 6%.", "Belmek (18%) outgrew Arvo (6%)."),
        ("The Lite edition costs $4.", "The Pro edition costs $4."),
        ("The pumps are made in Peru.", "Siemens has pumps made in Peru."),
        ("The pumps are made in Peru.", "Boeing said the pumps are made in Peru."),
        ("董事长王建国表示公司将继续加大研发投入。", "董事长李明华表示公司将继续加大研发投入。"),
        ("星河科技的净利润为3.5亿元。", "蓝海科技的净利润为3.5亿元。"),
        ("ミナト電機の売上高は520億円だった。", "サクラ電機の売上高は520億円だった。"),
        ("La société n'a pas versé de dividende.", "La société a versé de dividende."),
        (
            "El puerto movió 2,4 millones de cajas en el año.",
            "El puerto movió 2,4 cajas en el año.",
        ),
        ("Компания не планирует закрывать завод.", "Компания планирует закрывать завод."),
    ],
)
def test_no_verifier_is_asked_about_anothers_figure_a_new_name_or_a_lost_not(text, statement):
    assert by_code(statement, text).verdict in FINAL


def test_in_a_language_the_checks_do_not_know_no_word_may_be_skipped():
    text = "La empresa no subirá las tasas de los barcos durante el verano."
    assert by_code("La empresa no subirá las tasas de los barcos.", text).verdict == "supported"
    hedged = "La empresa quizá subirá las tasas de los barcos."
    assert by_code("La empresa subirá las tasas de los barcos.", hedged).verdict == "unchecked"


def test_declining_to_a_figure_is_no_refusal():
    assert (
        by_code("Sales declined to $4 million.", "Sales fell to $4 million.").verdict == "supported"
    )


def test_a_date_from_another_clause_does_not_pass():
    text = "In 2022 Arvo had 100 offices, having been founded in 1998."
    assert by_code("Arvo had 100 offices in 1998.", text).verdict == "contradicted"


def test_a_long_source_is_searched():
    filler = "\n\n".join(f"Paragraph {n} is about topic {n * 7}." for n in range(400))
    text = f"{filler}\n\n{REVIEW}\n\n{filler}"
    assert by_code("Norvane acquired Tessaro in June 2022.", text).verdict == "supported"


def test_verbatim_spans_load_neither_the_model_nor_numpy():
    script = """
import asyncio, sys, types
from research_module.contracts.gate import Assertion
from research_module.contracts.settings import RunSettings
from research_module.wiring.gate import build_gate
from tests.support.callers import DirectCaller
from tests.support.gate import cite, source
text = source("It is false that X won. Y won.\\n\\n| A | B |\\n|---|---|\\n| c | 9 |")
quotes = ["It is false that X won. Y won.", "c | 9"]
gate = build_gate(types.SimpleNamespace(settings=RunSettings(topic="t", offline=True), models={}))
assertions = [Assertion(quote, [cite(text, quote)]) for quote in quotes]
rulings = asyncio.run(gate.check(DirectCaller(), assertions, [text]))
print([ruling.verdict for ruling in rulings], "numpy" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "['supported', 'supported'] False", done.stderr


FIRMS = ["Arvo", "Belmek", "Corvin", "Dunmark", "Eltra", "Fenwick"]
UNITS = ["%", " GB", " TB", " kg", " million euros", " billion euros", " million dollars", " days"]
firms = st.permutations(FIRMS)
amounts = st.decimals("0.1", "999", places=1).map(str) | st.integers(2, 999).map(str)


@given(firms, amounts, amounts, st.sampled_from(UNITS))
def test_a_changed_number_fails(names, old, new, unit):
    text = f"{names[0]} measured {old}{unit} in Lyon. {names[1]} shipped {new}{unit} to Graz."
    assert by_code(f"{names[0]} measured {old}{unit}.", text).verdict == "supported"
    if float(old) != float(new):
        assert by_code(f"{names[0]} measured {new}{unit}.", text).verdict in FINAL


@given(amounts, st.permutations(UNITS))
def test_a_changed_unit_fails(amount, units):
    text = f"Arvo measured {amount}{units[0]} in Lyon."
    assert by_code(f"Arvo measured {amount}{units[1]} in Lyon.", text).verdict in FINAL


@given(
    st.sampled_from(["does not", "doesn't", "will never", "cannot", "no longer", "refused to"]),
    st.sampled_from(["export steel", "support Linux", "hire staff in Peru", "charge for storage"]),
)
def test_a_dropped_or_added_negation_fails(negation, action):
    plain, negated = f"The mills {action}.", f"The mills {negation} {action}."
    assert by_code(plain, negated).verdict in FINAL
    assert by_code(negated, plain).verdict in FINAL


@given(firms, st.sampled_from(["sued", "acquired", "supplies", "outsold"]))
def test_a_changed_or_swapped_name_fails(names, verb):
    one, two, three, unknown = names[:4]
    text = f"{one} {verb} {two} in 2019. {three} makes pumps."
    for left, right in ((two, one), (one, three), (three, two), (one, unknown), (unknown, two)):
        assert by_code(f"{left} {verb} {right} in 2019.", text).verdict in FINAL


@given(st.integers(1000, 10**12), st.integers(0, 99))
def test_every_notation_of_a_number_has_the_same_value(whole, cents):
    english = f"{whole:,}.{cents:02}"
    notations = [english, english.translate(str.maketrans(",.", ".,")), f"{whole}.{cents:02}"]
    notations.append(english.replace(",", "\u202f").replace(".", ","))
    for notation in notations:
        (figure,) = read_sentence(f"It is {notation} now").figures.values()
        assert figure.value * 100 == whole * 100 + cents


def test_no_text_breaks_the_checks():
    signs = "0|1|12|2024|000|.|,|-|–|/|:|%|$|€| | | |\"|“|'|…|[|]|(|)|²|٣|İ|ſ|K|ß|\0|\n"
    english = "m|k|x| million| to | and |between |from |not |May |A|Bo|one|first|up to |half a"
    pieces = f"{signs}|{english}|年|月|万|亿|点|十|三|百分之|第".split("|")
    generator = random.Random(0)
    for _ in range(300):
        one, other = ("".join(generator.choices(pieces, k=12)) for _ in range(2))
        tokens = read_sentence(one, generator.choice(["en", "de"])).tokens
        assert all(a.end <= b.start for a, b in pairwise(tokens))
        table = f"T {other} {one}\n\n| a | {other} |\n|---|---|\n| b | {one} |".replace("\0", "")
        assert by_code(one, table).reason
