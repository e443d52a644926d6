import pytest
from pydantic import ValidationError

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.report import CitationAudit
from research_module.contracts.sources import Source

BRIEF = {
    "topic": "Which database?",
    "decision": "Pick one",
    "key_questions": ["Limits?"],
    "scope": ["The manuals"],
    "success_criteria": ["A choice"],
}


@pytest.mark.parametrize("fault", ["invalid_citations", "unsupported_claims"])
def test_an_audit_with_a_fault_cannot_be_built_as_passed(fault):
    fields = {"statements_checked": 1, "citations_checked": 1, fault: ["c-1"]}
    assert not CitationAudit(passed=False, **fields).passed
    with pytest.raises(ValidationError, match="cannot pass"):
        CitationAudit(passed=True, **fields)


@pytest.mark.parametrize("gate", ["decision", "key_questions", "scope", "success_criteria"])
def test_a_brief_does_not_lock_without(gate):
    with pytest.raises(ValidationError, match="a brief needs"):
        ResearchBriefV1(**{**BRIEF, gate: " " if gate == "decision" else [" "]})


def test_no_source_no_claim():
    with pytest.raises(ValidationError, match="evidence"):
        Claim(id="c", text="It is so.")
    with pytest.raises(ValidationError, match="premises"):
        Claim(id="c", text="Do it.", tier="blue", evidence_ids=["e"])


def test_a_quote_fills_its_span():
    with pytest.raises(ValidationError, match="exactly the text"):
        Evidence(id="e", source_id="s", quote="four", start=0, end=5)


def test_a_source_that_was_read_has_stored_text():
    with pytest.raises(ValidationError, match="stored text"):
        Source(id="s", url="u", name="u", title="t", origin="web", access="full")
