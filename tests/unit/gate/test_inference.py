import pytest

from research_module.evidence.inference import check_inference, check_label

PREMISES = ["Arvo charges $40 per month.", 'Belmek charges $50 per month and says "no lock-in".']


@pytest.mark.parametrize(
    "text",
    [
        "Choose Arvo if price matters most.",
        "Therefore, Arvo is the cheaper of the two.",
        "Arvo saves $10 a month ($40 against $50).",
        "At $40 against $50, Arvo is 20% cheaper.",
        "Belmek’s promise of “no lock-in” deserves a test.",
    ],
)
def test_an_inference_may_reuse_and_derive(text):
    assert check_inference(text, PREMISES).verdict == "supported"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Arvo will cost $45 next year.", "$45"),
        ("At $40 against $50, Arvo is 35% cheaper.", "35%"),
        ("Arvo charges €40.", "€40"),
        ("Zorblatt is cheaper still.", "Zorblatt"),
        ("Ask Global Dynamics first.", "Global"),
        ('Belmek promises "free support".', "free support"),
        ("See https://arvo.example/deal.", "https://arvo.example/deal"),
    ],
)
def test_an_inference_brings_no_fact(text, named):
    ruling = check_inference(text, PREMISES)
    assert ruling.verdict == "unsupported"
    assert named in ruling.reason


def test_a_short_german_heading_is_not_taken_for_names():
    assert check_label("Kosten und Grenzen", PREMISES, "de").verdict == "supported"


def test_an_inference_needs_premises():
    assert check_inference("Wait.", []).verdict == "unsupported"


@pytest.mark.parametrize(
    ("label", "verdict"),
    [
        ("Key Findings", "supported"),
        ("Pricing and Support Limits", "supported"),
        ("What does Arvo cost?", "supported"),
        ("How Zorblatt compares", "unsupported"),
        ("Zorblatt Industries", "unsupported"),
        ("Prices up 37%", "unsupported"),
    ],
)
def test_labels(label, verdict):
    assert check_label(label, PREMISES).verdict == verdict


def test_an_action_may_open_with_any_ordinary_verb():
    for action in (
        "Add it to the battlecard.",
        "Win back the accounts.",
        "Ship it.",
        "Put it off.",
    ):
        assert check_inference(action, ["Pro costs more."]).verdict == "supported"
