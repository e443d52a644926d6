import pytest

from research_module.contracts.errors import LimitError
from research_module.contracts.gate import Assertion, Cited
from research_module.evidence.gate import CitationGate
from research_module.evidence.local_judge import LocalJudge
from research_module.neural.entailment import load_entailment
from tests.support.callers import DirectCaller
from tests.support.gate import source
from tests.unit.gate.cases import FALSE, REVIEW

SLIGHTLY_WRONG = [(REVIEW, "Ticket revenue rose 6% in Spain.")]
PARAPHRASES = ["Norvane manages 240 depots.", "Some of the depots are powered by solar energy."]


async def verdicts(load, cases, caller):
    assertions = [Assertion(statement, [Cited(source(text))]) for text, statement in cases]
    rulings = await CitationGate(LocalJudge(load)).check(caller, assertions, [])
    return {statement: r.verdict for (_, statement), r in zip(cases, rulings, strict=True)}


async def test_the_model_passes_paraphrases_and_no_false_case():
    model = load_entailment(download=True)
    if model is None:
        pytest.skip("the entailment model could not be downloaded")
    cases = [*FALSE, *SLIGHTLY_WRONG, *((REVIEW, statement) for statement in PARAPHRASES)]
    found = await verdicts(lambda _progress: model, cases, DirectCaller())
    assert [s for s, verdict in found.items() if verdict == "supported"] == PARAPHRASES


async def test_without_the_model_a_paraphrase_is_unchecked_and_the_user_is_told():
    caller = DirectCaller()
    found = await verdicts(lambda _progress: None, [(REVIEW, PARAPHRASES[0])], caller)
    assert list(found.values()) == ["unchecked"]
    assert "entailment model" in caller.warnings[0]


async def test_at_the_time_cap_a_paraphrase_is_unchecked_and_the_run_is_partial():
    class Late(DirectCaller):
        def check_time(self):
            raise LimitError("The time cap was reached")

    caller = Late()
    cases = [(REVIEW, PARAPHRASES[0]), (REVIEW, "Norvane runs 240 depots.")]
    found = await verdicts(lambda _progress: pytest.fail("it was loaded"), cases, caller)
    assert list(found.values()) == ["unchecked", "supported"]
    assert [error.category for error in caller.degraded] == ["F4"]
