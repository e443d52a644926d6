import json
import re
from pathlib import Path

import pytest

from research_module.api.batches import open_batch, plan_batch
from research_module.api.mission_creation import create_mission
from research_module.api.mission_jobs import check_mission
from research_module.api.supervisor import Attendance, Sitting, supervise
from research_module.api.workspace import read_state
from research_module.cli.main import run_command
from research_module.contracts.errors import InputError
from research_module.temporal.receipts import Receipt, verdict_on
from tests.support.handbook import QUESTION

TOPICS = [QUESTION, "Wie groß dürfen Dateien für Gäste sein?", "What does the café serve?"]


def plan(setup, topics=TOPICS, encoding="utf-8", **flags):
    Path("topics.txt").write_bytes("\r\n".join(topics).encode(encoding))
    return plan_batch("", Path("topics.txt"), {"source": "handbook", **flags}, setup)


def caps(batch):
    return [read_state(entry.root).budget_cap_usd for entry in batch.entries]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_topics_are_read_in_any_encoding_without_comments_blanks_and_repeats(setup, encoding):
    batch = plan(setup, ["# For Monday", *TOPICS, "  ", f" {QUESTION}"], encoding)
    assert [entry.settings.topic for entry in batch.entries] == TOPICS


def test_ids_come_from_the_topic_and_the_key(setup):
    topics = ["备份保留多久？", "存储上限是多少？"]
    first, second = (entry.root.name for entry in plan(setup, topics).entries)
    assert first != second
    assert plan(setup, topics[::-1], run_id="may").entries[1].root.name == f"may-{first}"


def test_with_a_key_no_word_of_the_topic_is_in_the_id(setup):
    (entry,) = plan(setup, [QUESTION], run_id="may").entries
    assert re.fullmatch("may-[0-9a-f]{10}", entry.root.name)


def test_a_missions_model_that_is_a_path_does_not_cross_the_wire(setup):
    create_mission("watch", setup, kind="pricing-watch", watch=["A=handbook/limits.md"])
    assert check_mission("watch", {"model": "compat:acme/small"}, setup) == 0
    with pytest.raises(InputError, match="is a path"):
        check_mission("watch", {"model": "compat:/models/small.gguf"}, setup)


def test_a_bad_line_is_named_before_anything_is_created(setup):
    with pytest.raises(InputError, match=r"topics\.txt, line 5: The topic is too short"):
        plan(setup, [*TOPICS, "", "why"])
    assert not setup.config.workspace.exists()


def test_other_input_for_the_same_topic_is_refused(setup):
    open_batch(plan(setup), setup, ())
    with pytest.raises(InputError, match="different input: depth"):
        plan(setup, depth="low")


def test_shares_never_add_up_to_more_than_the_budget(setup):
    batch = plan(setup, budget=2)
    assert len(open_batch(batch, setup, ())) == 3
    assert caps(batch) == [0.666666] * 3


def test_the_configured_cap_is_the_whole_batchs(setup):
    batch = plan(setup, TOPICS[:2])
    open_batch(batch, setup, ())
    open_batch(plan(setup, TOPICS[:2]), setup, ())
    assert caps(batch) == [25, 25]


def test_a_longer_list_gets_only_what_earlier_runs_do_not_hold(setup):
    done, running = open_batch(plan(setup, TOPICS[:2], budget=6), setup, ())
    with pytest.raises(InputError, match="hold all of its"):
        open_batch(plan(setup, budget=6), setup, {done.name, running.name})
    assert supervise(done, setup, Sitting(), Attendance()).status == "success"

    longer = plan(setup, budget=5)

    assert open_batch(longer, setup, {running.name}) == [longer.entries[2].root]
    assert caps(longer) == [3, 3, 2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give one of"),
        ([QUESTION, "--mission", "m"], "Give one of"),
        (["--file", "absent.txt"], "absent.txt"),
        (["--file", "empty.txt"], "no topic"),
        (["--file", "sheet.xlsx"], "not a text file"),
        (["--mission", "m", "--depth", "low"], "--depth does not apply"),
        (["--mission", "absent"], "absent"),
        ([QUESTION, "--research"], "needs --mission"),
        ([QUESTION, "--budget", "-1"], "--budget"),
        ([QUESTION, "--angles", "0"], "--angles"),
        ([QUESTION, "--source", "absent"], "does not exist"),
        ([QUESTION, "--address", "127.0.0.1"], "HOST:PORT"),
    ],
)
def test_wrong_input_is_f1_before_any_server_is_asked(setup, capsys, monkeypatch, arguments, cause):
    monkeypatch.setenv("RESEARCH_TEMPORAL_ADDRESS", "not an address")
    Path("empty.txt").write_text("# Nothing yet\n", encoding="utf-8")
    Path("sheet.xlsx").write_bytes(b"PK" + bytes(range(256)))
    assert run_command(["submit", *arguments, "--json"]) == 2
    assert cause in json.loads(capsys.readouterr().out)["message"]
    assert not setup.config.workspace.exists()


@pytest.mark.parametrize(
    ("endings", "verdict"),
    [
        ([("success", 0), ("submitted", 0)], ("submitted", 0)),
        ([("success", 0), ("partial", 3)], ("partial", 3)),
        ([("partial", 3), ("failed", 1)], ("failed", 1)),
        ([("failed", 2), ("failed", 1)], ("failed", 1)),
    ],
)
def test_the_worst_run_decides_the_exit_status(endings, verdict):
    receipts = [Receipt(run_id="r", topic="t", status=s, exit_code=code) for s, code in endings]
    assert verdict_on(receipts) == verdict
