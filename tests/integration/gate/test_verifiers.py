import json

import pytest

from research_module.contracts.calls import Call
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.gate import Assertion, Cited
from research_module.evidence.gate import CitationGate
from research_module.evidence.verifiers import Verifiers
from research_module.providers.catalog import build_model
from tests.support.callers import DirectCaller
from tests.support.gate import cite, source
from tests.unit.gate.cases import REVIEW

PARAPHRASE = "Norvane manages 240 depots."


class Panel:
    """A model whose votes are scripted. None is a verifier who skips the claim."""

    spec, context_tokens, successor = "panel", 100_000, None

    def __init__(self, *findings):
        self._findings = iter(findings)
        self.requests = []

    def complete(self, request):
        self.requests.append(request)
        finding = next(self._findings)

        async def send(_job):
            found = [{"claim": 1, "finding": finding, "reason": "Why."}] if finding else []
            return json.dumps({"findings": found})

        return Call(kind="model", vendor="panel", request=None, send=send, parse=str)


async def check(model, *statements, votes=2, refutations=2, others=(), caller=None):
    gate = CitationGate(Verifiers(model, votes=votes, refutations=refutations))
    assertions = [Assertion(statement, [Cited(source(REVIEW))]) for statement in statements]
    return await gate.check(caller or DirectCaller(), assertions, others)


def stand_in_model(stand_in):
    return build_model(
        "compat:stand-in",
        ResearchModuleConfig(compat_base_url=stand_in.env()["RESEARCH_COMPAT_BASE_URL"]),
        {},
    )


@pytest.mark.parametrize(
    ("findings", "verdict"),
    [
        (["supported", "supported"], "supported"),
        (["supported", "unsupported"], "disputed"),
        (["contradicted", "contradicted"], "contradicted"),
        (["supported", None], "unchecked"),
        (["unsupported", None], "unchecked"),
        (["unsupported", "unsupported", "supported"], "unsupported"),
    ],
)
async def test_votes_are_counted(findings, verdict):
    (ruling,) = await check(Panel(*findings), PARAPHRASE, votes=len(findings))
    assert ruling.verdict == verdict
    assert len(ruling.votes) == len(list(filter(None, findings)))


async def test_verbatim_text_gets_no_vote():
    text, panel = source(REVIEW), Panel()
    quote = "Delivery takes 3 to 5 days."
    gate = CitationGate(Verifiers(panel, votes=2, refutations=2))
    assertions = [Assertion(quote, [cite(text, quote)]), Assertion(quote, [Cited(text)])]
    rulings = await gate.check(DirectCaller(), assertions, [])
    assert ([ruling.verdict for ruling in rulings], panel.requests) == (["supported"] * 2, [])


async def test_verifiers_see_each_passage_once_with_context_and_counter_evidence():
    panel = Panel("supported")
    rival = source("Norvane manages only 190 depots.", "rival.md")
    await check(panel, PARAPHRASE, "Norvane has 18,500 workers.", votes=1, others=[rival])
    (request,) = panel.requests
    assert request.prompt.count("The group runs 240 depots") == 1
    assert "Norvane Logistics yearly report" in request.prompt
    assert "only 190 depots" in request.prompt


async def test_a_lying_verifier_lets_no_invention_through(stand_in):
    stand_in.set(lying=True)
    inventions = [
        'Norvane said "we will double in size".',
        "Norvane manages 277 depots.",
        "Norvane manages 240 depots, as Zorblatt confirmed.",
        "Zorblatt manages 240 depots.",
        "Norvane manages 240 depots (https://made-up.example/x).",
        "The moon is made of cheese.",
    ]
    rulings = await check(stand_in_model(stand_in), PARAPHRASE, *inventions)
    assert [ruling.verdict == "supported" for ruling in rulings] == [True] + [False] * 6


async def test_a_rate_limited_verifier_leaves_claims_unchecked(stand_in):
    stand_in.fail("rate_limit", title="Verification", times=100)
    caller = DirectCaller()
    (ruling,) = await check(stand_in_model(stand_in), PARAPHRASE, caller=caller)
    assert ruling.verdict == "unchecked"
    assert {error.fault for error in caller.degraded} == {"rate_limit"}
