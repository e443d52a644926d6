from datetime import date

import pytest

from research_module.contracts.errors import NoEvidenceError
from research_module.contracts.layout import CITATION_AUDIT, REPORT_VIEW
from research_module.engine import envelopes
from research_module.phases.synthesis.sections import statements_of, words_in
from tests.support.synthesis import FERRY, Page, plan_md, settings_for, synthesise

CAPACITY = "How much can the ferry carry?"


class Retracting:
    async def retraction(self, _caller, doi, _label=""):
        return "retracted" if doi.endswith("bad") else "clear"


async def test_it_opens_with_the_answer_and_lists_exactly_the_claims_shown(tmp_path):
    report = await synthesise(tmp_path)

    assert report.extractive
    assert report.sections[0].role == "answer"
    assert [c.text for c in report.claims] == [s.text for s in statements_of(report.sections)]
    assert {claim.question_id for claim in report.claims} == {"q0", "q1", "q2"}
    assert envelopes.load(tmp_path / "run", CITATION_AUDIT).passed
    assert "45 minutes" in plan_md(tmp_path)


async def test_no_evidence_leaves_no_report(tmp_path):
    with pytest.raises(NoEvidenceError):
        await synthesise(tmp_path, {CAPACITY: []})

    assert not (tmp_path / "run" / REPORT_VIEW).exists()


async def test_a_failed_search_is_not_reported_as_nothing_found(tmp_path):
    found = {**FERRY, "Is there a cafe?": [], "Are dogs allowed?": []}

    report = await synthesise(tmp_path, found, failed=["Are dogs allowed?"])

    assert report.gaps == [
        "The sources that were read do not answer: Is there a cafe?",
        "Could not be researched, so an answer may well exist: Are dogs allowed?",
    ]
    assert "2 of 5" in report.confidence_reason


async def test_what_code_says_is_in_the_language_of_the_question(tmp_path):
    report = await synthesise(tmp_path, {**FERRY, "Is there a cafe?": []}, language="de")

    assert report.gaps[0].startswith("Die gelesenen Quellen")
    assert "Fragen" in report.confidence_reason


async def test_a_disagreement_shows_both_sides_with_their_dates(tmp_path):
    sides = [
        Page("The ferry carries 220 passengers on each trip.", date(2019, 5, 1)),
        Page("The ferry carries 310 passengers on each trip.", date(2024, 3, 9)),
    ]

    report = await synthesise(tmp_path, {CAPACITY: sides})

    (section,) = [s for s in report.sections if s.role == "disagreements"]
    assert {s.text for s in section.statements()} == {side.text for side in sides}
    assert "2019" in plan_md(tmp_path)
    assert "2024" in plan_md(tmp_path)
    assert "disagree" in report.confidence_reason


async def test_a_figure_keeps_its_caveat_which_is_no_contradiction(tmp_path):
    figure = "The ferry carries 220 passengers on each trip."
    caveat = "The ferry carries 220 passengers on each trip, but only in calm weather."

    report = await synthesise(tmp_path, {CAPACITY: [figure, caveat]})

    assert caveat in [s.text for s in report.sections[0].statements()]
    assert all(section.role != "disagreements" for section in report.sections)
    assert not report.rejected


async def test_a_retracted_work_supports_nothing(tmp_path):
    pages = [
        Page("The lower deck has room for 30 cars.", doi="10.1000/bad"),
        Page("The ferry carries 220 passengers on each trip.", doi="10.1000/good"),
    ]

    report = await synthesise(tmp_path, {CAPACITY: pages}, scholar=Retracting())

    assert [claim.text for claim in report.claims] == [pages[1].text]
    assert [source.retraction for source in report.sources] == ["clear"]
    assert "retracted" in report.rejected[0].safe_reason


async def test_it_keeps_within_the_words_allowed(tmp_path):
    report = await synthesise(tmp_path, settings=settings_for(words=30))

    assert 0 < words_in(report.sections) <= 30
