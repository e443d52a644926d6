import pytest

from research_module.audit.parsed import ReportStatement
from research_module.audit.verdicts import audit_statements
from research_module.evidence.gate import CitationGate
from tests.support.callers import DirectCaller
from tests.support.gate import source


@pytest.mark.parametrize(
    ("statement", "details", "verdict", "reason"),
    [
        ("The drug works.", {"retraction": "retracted"}, "unsupported", "retracted"),
        ("The drug works.", {"retraction": "not_checked"}, "supported", "not checked"),
        ("The drug costs $5.", {"access": "excerpt"}, "unreachable", "could not be read"),
    ],
)
async def test_the_state_of_a_source_shapes_the_verdict(statement, details, verdict, reason):
    text = source("The drug works.", doi="10.1234/a", **details)
    statements = [ReportStatement(line=1, text=statement, citations=["paper"])]
    sources, texts = {"paper": text.source}, {text.source.id: text}
    (audited,) = await audit_statements(DirectCaller(), CitationGate(), statements, sources, texts)
    assert audited.verdict == verdict
    assert reason in audited.reason
