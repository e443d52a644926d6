import pytest

from research_module.gather.rewording import ask_the_same


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("How long does Larkspur keep backups?", "For how long are backups kept by Larkspur?"),
        ("What are the drawbacks of WAL mode?", "Please explain the WAL mode's disadvantages."),
        ("Was kostet eine Wärmepumpe?", "Eine Wärmepumpe kostet was?"),
    ],
)
def test_a_reworded_question_is_the_same(one, other):
    assert ask_the_same(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("When was the bridge built?", "Why was the bridge built?"),
        ("Which plans have backups?", "Which plans do not have backups?"),
        ("What does a heat pump cost?", "What does a heat pump cost in Norway?"),
        ("How long are backups kept?", "Where are backups kept?"),
    ],
)
def test_a_question_that_asks_for_something_else_is_new(one, other):
    assert not ask_the_same(one, other)
    assert not ask_the_same(other, one)
