import pytest

from research_module.evidence.chain import check_chain
from tests.support.reports import sample_report


def with_first(report, field, **changes):
    first, *rest = getattr(report, field)
    return report.model_copy(update={field: [first.model_copy(update=changes), *rest]})


def test_a_sound_report_has_no_faults():
    assert check_chain(*sample_report()) == []


def test_a_changed_or_missing_source_text_is_a_fault():
    report, texts = sample_report()

    assert "has changed" in check_chain(report, {k: f"{text}." for k, text in texts.items()})[0]
    assert "is missing" in check_chain(report, {})[0]


@pytest.mark.parametrize(
    ("field", "changes", "fault"),
    [
        ("evidence", {"quote": "Something else"}, "is not what"),
        ("evidence", {"source_id": "s-none"}, "not in the report"),
        ("sources", {"access": "unread"}, "never read"),
        ("claims", {"verdict": "disputed"}, "is disputed"),
        ("claims", {"evidence_ids": ["e-none"]}, "cites evidence e-none"),
        ("claims", {"premise_ids": ["c-none"]}, "rests on c-none"),
        ("claims", {"id": "c-renamed"}, "names claim"),
    ],
)
def test_each_broken_link_is_named(field, changes, fault):
    report, texts = sample_report()

    assert fault in " ".join(check_chain(with_first(report, field, **changes), texts))
