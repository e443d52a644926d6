import pytest

from research_module.contracts.report import Draft, Section, Statement
from research_module.phases.synthesis.sections import paragraph, statements_of
from research_module.phases.synthesis.studio.patches import Edit, apply_edits
from research_module.phases.synthesis.studio.readability import hard_to_read

SENTENCES = [f"Sentence {n} says that the ferry leaves the mainland before dawn." for n in range(8)]


def said(text):
    return Statement(text=text, claim_ids=["c"])


def draft_of(sentences):
    return Draft(sections=[Section(blocks=[paragraph([said(text) for text in sentences])])])


def edit(position, action, text=""):
    return Edit(position=position, action=action, statement=said(text))


def test_small_edits_land_on_the_sentences_they_name():
    softer = SENTENCES[2].replace("leaves", "usually leaves")
    edits = [edit(0, "delete"), edit(1, "insert_after", "New."), edit(2, "replace", softer)]

    patch = apply_edits(draft_of(SENTENCES), edits, {0, 1, 2})

    after = [statement.text for statement in statements_of(patch.draft.sections)]
    assert after == [SENTENCES[1], "New.", softer, *SENTENCES[3:]]


@pytest.mark.parametrize(
    ("refused", "reason"),
    [
        (edit(0, "replace", "other " * 15), "the limit is"),
        (edit(0, "replace", "渡轮" * 30), "the limit is"),
        (edit(0, "insert_after", "word " * 46), "the limit is"),
        (edit(0, "replace", ""), "needs text"),
        (edit(5, "delete"), "no finding names"),
        (edit(-1, "delete"), "no finding names"),
    ],
)
def test_anything_more_is_refused(refused, reason):
    patch = apply_edits(draft_of(SENTENCES), [refused], {0})

    assert patch.draft == draft_of(SENTENCES)
    assert reason in patch.refused[0].reason


def test_many_small_edits_do_not_add_up_to_a_rewrite():
    patch = apply_edits(draft_of(SENTENCES), [edit(n, "delete") for n in range(8)], range(8))

    assert (len(patch.applied), len(patch.refused)) == (3, 5)


def test_long_repeated_and_monotonous_sentences_are_hard_to_read():
    sentences = ["Short.", "word " * 41, "Short.", *(f"It is also {x}." for x in "abc")]

    assert [f.position for f in hard_to_read(draft_of(sentences), "en")] == [1, 2, 5]
