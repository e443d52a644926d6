import pytest

from research_module.contracts.evidence import Claim
from research_module.evidence.independence import Voices
from research_module.evidence.tiers import grade
from tests.support.gate import evidence_in, source

FACT = "Arvo shipped 4,000 pumps in 2024."
RELEASE = (
    f"{FACT} The firm thanks its partners for a year of steady work across all of its markets. "
    "It looks forward to serving many more towns and farms with clean water in the years ahead."
)
OWN_WORDS = [f"Our reporter visited the plant near Lyon. {FACT}", f"{FACT} Rivals did far worse."]


def grade_one(claim, evidence, texts):
    by_id = {text.source.id: text for text in texts}
    return grade([claim], evidence, by_id, Voices(by_id))[0]


def graded(*texts, cited=1):
    evidence = [evidence_in(text, FACT) for text in texts]
    claim = Claim(id="c", text=FACT, evidence_ids=[item.id for item in evidence[:cited]])
    by_id = {item.id: item for item in evidence}
    return grade_one(claim, by_id, texts)


@pytest.mark.parametrize(
    ("name", "details", "tier"),
    [
        ("notes.md", {}, "green"),
        ("https://blog.example/a", {}, "yellow"),
        ("https://blog.example/a", {"supplied": True}, "green"),
        ("https://www.energy.gov/a", {}, "green"),
        ("https://energy.gov.blog.example/a", {}, "yellow"),
        ("https://docs.arvo.example/a", {}, "green"),
        ("https://docs.arvo.example/a", {"access": "excerpt"}, "yellow"),
        ("https://journal.example/a", {"doi": "10.1234/a"}, "green"),
        ("https://arxiv.org/abs/1", {"doi": "10.48550/arxiv.1"}, "yellow"),
        ("https://journal.example/a", {"doi": "10.1234/a", "retraction": "retracted"}, "yellow"),
    ],
)
def test_one_source_is_green_only_when_primary_and_read(name, details, tier):
    assert graded(source(RELEASE, name, **details)).tier == tier


def test_an_independent_source_corroborates():
    claim = graded(*map(source, OWN_WORDS, ["https://one.com/a", "https://two.com/b"]))
    assert (claim.tier, claim.independent_sources, len(claim.evidence_ids)) == ("green", 2, 2)


def test_one_owners_pages_count_once():
    claim = graded(
        *map(source, OWN_WORDS, ["https://a.one.co.uk/", "https://b.one.co.uk/"]), cited=2
    )
    assert (claim.tier, claim.independent_sources) == ("yellow", 1)


@pytest.mark.parametrize("name", ["copy{}.md", "https://paper{}.com/news"])
@pytest.mark.parametrize("cited", [1, 5])
def test_five_copies_of_a_press_release_are_yellow(name, cited):
    copies = [source(f"# Paper {n}\n\n{RELEASE}\n\nEdition {n}.", name.format(n)) for n in range(5)]
    claim = graded(*copies, cited=cited)
    assert (claim.tier, claim.independent_sources) == ("yellow", 1)


def test_two_sources_that_give_half_a_claim_each_do_not_make_it_green():
    other = "Belmek shipped 900 valves."
    texts = [source(FACT, "https://one.com/"), source(other, "https://two.com/")]
    evidence = {e.id: e for e in map(evidence_in, texts, [FACT, other])}
    claim = Claim(id="c", text=f"{FACT[:-1]}, and {other}", evidence_ids=list(evidence))
    assert grade_one(claim, evidence, texts).tier == "yellow"
