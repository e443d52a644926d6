import pytest

from tests.support.reports import FACTS
from tests.support.served import store_sample_run

SLOW = FACTS["slow"][1]  # the report's fourth claim; the seventh is an inference


@pytest.fixture
def check(client, home):
    store_sample_run(home / "runs/r")
    return lambda draft: client.post("/api/runs/r/draft/check", json={"draft": draft}).json()


def verdicts(checked):
    return [item["ruling"]["verdict"] for item in checked["sentences"]]


def test_a_draft_of_chosen_claims_passes_as_it_is(client, check):
    chosen = {"claim_ids": ["advice", "command", "slow"]}
    draft = client.post("/api/runs/r/draft", json=chosen).json()["draft"]
    assert f"{SLOW} [^4]" in draft and "pg_dump" not in draft
    checked = check(draft)
    assert checked["passed"] and [item["inferred"] for item in checked["sentences"]] == [0, 0, 1]
    assert "[^4]: Restore times of large databases › p. 4, <https://" in checked["markdown"]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("Restoring a 2 TB dump took 9 hours. [^4]", ["supported"]),
        ("- Restoring a 2 TB dump took 9 hours [^4].", ["supported"]),
        (SLOW.replace("9 hours", "3 hours") + " [^4]", ["contradicted"]),
        (f"{SLOW} [^4] Everybody agrees.", ["supported", "uncited"]),
        (f"It costs $900 a month. {SLOW} [^4]", ["unsupported", "supported"]),
        (f"{SLOW} [^99]", ["uncited"]),
        ("Archive the log, which saves $4,000. [^7]", ["unsupported"]),
        ("# Restoring a dump\n# The 17 ways", ["supported", "unsupported"]),
    ],
)
def test_each_edited_sentence_gets_its_own_ruling(check, draft, expected):
    assert verdicts(check(draft)) == expected


def test_a_download_flags_what_did_not_pass(client, check):
    form = {"draft": f"{SLOW} [^4]\r\n\r\nEverybody agrees.", "save": "true"}
    kept, flagged, _ = client.post("/runs/r/workbench/check", data=form).text.split("\n\n")
    assert (kept, flagged) == (f"{SLOW}[^4]", "Everybody agrees. **(uncited)**")


def test_an_overlong_draft_is_refused_but_not_lost(client, check):
    reply = client.post("/runs/r/workbench/check", data={"draft": "It is so.\n" * 301})
    assert reply.status_code == 400 and reply.text.count("It is so.") == 301
    assert "empty" in check(" ")["message"]
