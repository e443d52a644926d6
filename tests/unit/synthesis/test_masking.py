import pytest

from research_module.contracts.evidence import Vote
from research_module.contracts.gate import Ruling
from research_module.phases.synthesis.masking import rejection

KNOWN = ["The ferry carries 220 passengers and 30 cars.", "渡轮载客220人。"]


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ("The ferry carries 257 passengers.", "257"),
        ("The ferry carries 30 passengers.", "30"),
        ("The ferry carries ninety passengers.", "ninety"),
        ("Zorblatt carries 220 passengers.", "Zorblatt"),
        ("The ferry carries «cars and passengers».", "cars and passengers"),
        ("The ferry carries 'cars and passengers'.", "cars and passengers"),
        ("The ferry carries cars (https://ferry.example/cars).", "ferry.example"),
        ("The ferry carries cars, see ferry.example.", "ferry.example"),
        ("宏达公司的渡轮载客220人。", "宏达"),
    ],
)
def test_what_failed_a_code_check_is_masked_in_the_text_and_the_reason(text, invented):
    ruling = Ruling(verdict="unsupported", reason=f"The passage lacks {invented}.")

    rejected = rejection(text, ruling, KNOWN)

    assert invented not in rejected.safe_text + rejected.safe_reason
    assert rejected.safe_reason.startswith("The passage lacks")
    assert rejected.text == text


def test_a_claim_that_was_voted_down_is_shown_but_a_verifiers_inventions_are_not():
    reason = "Zorblatt counted 999 of them at https://made.example/up."
    ruling = Ruling(verdict="contradicted", reason=reason, votes=[Vote(refuted=True)])

    rejected = rejection("The ferry always takes 220 passengers.", ruling, KNOWN)

    assert rejected.safe_text == rejected.text
    assert rejected.safe_reason == "[…] counted […] of them at […]."
