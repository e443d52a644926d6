import asyncio
import errno
import json
import os

import pytest

from research_module.contracts.errors import BusyError, InputError, IntegrityError, LimitError
from research_module.engine import envelopes, mailbox
from research_module.engine.ownership import OwnershipLost, is_owned, own
from research_module.engine.trace import TraceReader
from tests.support.runs import end_and_reopen, open_test_run, state_of
from tests.unit.engine.toys import Note, Vendor, asking, slot


def chain(ran, first="one", short=False):
    def writing(name, text):
        async def work(step):
            ran.append(name)
            if short and name == "a":
                step.degrade(LimitError("out of money"))
            return Note(text=text)

        return work

    async def phase(run):
        a = await run.step("a", slot("a"), writing("a", first))
        await run.step("b", slot("b"), writing("b", a.text * 2), inputs=[slot("a")])
        await run.step("c", slot("c"), writing("c", "alone"))

    return phase


async def play(tmp_path, phase, **options):
    with open_test_run(tmp_path, **options) as run:
        await run.play(phase)
    return run.root


@pytest.mark.parametrize(("second", "again"), [("one", ["a"]), ("two", ["a", "b"])])
async def test_a_reopened_step_reruns_only_what_its_new_output_changes(tmp_path, second, again):
    root = await play(tmp_path, chain([], short=True))
    end_and_reopen(root)
    await play(tmp_path, chain(ran := [], second))
    assert ran == again
    assert state_of(root).phase("synthesis").status == "done"


async def test_a_step_that_reported_a_shortfall_reruns_once_it_is_made_good(tmp_path):
    def reporting(short):
        async def phase(run):
            async def report(_step):
                return Note(text=str(len(run.shortfalls())))

            await chain([], short=short)(run)
            await run.step("report", slot("report"), report)

        return phase

    root = await play(tmp_path, reporting(True))
    assert envelopes.load(root, slot("report")).text == "1"
    end_and_reopen(root)
    await play(tmp_path, reporting(False))
    assert envelopes.load(root, slot("report")).text == "0"


async def test_a_changed_input_is_f5_and_names_the_file(tmp_path):
    root = await play(tmp_path, chain([]))
    path = root / "notes/a.json"
    path.write_bytes(path.read_bytes().replace(b"one", b"two"))
    with pytest.raises(IntegrityError, match=r"notes/a\.json is damaged"):
        await play(tmp_path, chain([]))


async def test_a_full_disk_names_the_file_and_keeps_the_old_one(tmp_path, monkeypatch):
    root = await play(tmp_path, chain([]))
    before = (root / "state.json").read_bytes()

    def full(_fd):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(IntegrityError, match=r"state\.json: No space left.*Free some disk"):
        await play(tmp_path, chain([]))
    assert (root / "state.json").read_bytes() == before
    assert not list(root.rglob("*.tmp"))


def test_an_artifact_from_a_newer_release_is_refused_as_such():
    newer = json.dumps({"kind": "note", "schema_version": 2, "data": {"body": "x"}}).encode()
    with pytest.raises(InputError, match="newer release"):
        envelopes.decode(newer, Note, "note.json")


def test_the_lock_admits_one_writer(tmp_path):
    with own(tmp_path):
        assert is_owned(tmp_path)
        with pytest.raises(BusyError), own(tmp_path):
            pass
    assert not is_owned(tmp_path)


async def test_a_displaced_owner_can_neither_commit_nor_spend(tmp_path):
    vendor = Vendor()

    async def frozen(step):
        with own(tmp_path / "run", take_over=True):
            with pytest.raises(OwnershipLost):
                await step.call(vendor.call("a", ceiling=1))
            return Note(text="stale")

    with open_test_run(tmp_path) as run, pytest.raises(OwnershipLost):
        await run.step("a", slot("a"), frozen)
    assert vendor.sent == []
    assert not (run.root / "notes/a.json").exists()


async def test_an_answer_is_stored_so_that_a_resumed_step_does_not_ask_again(tmp_path):
    heard = []

    async def interview(step):
        heard.append(await step.ask("For whom?", default="anyone"))
        if len(heard) == 1:
            raise IntegrityError("killed")
        return Note(text=heard[-1])

    with open_test_run(tmp_path, interactive=True) as run:
        task = asyncio.create_task(run.step("a", slot("a"), interview))
        while (state := state_of(run.root)).state != "waiting":
            await asyncio.sleep(0.01)
        mailbox.post_answer(run.root, state.question_id, "the board")
        with pytest.raises(IntegrityError):
            await task
    with open_test_run(tmp_path, interactive=True) as run:
        await run.step("a", slot("a"), interview)
    assert heard == ["the board", "the board"]


async def test_a_line_torn_by_a_kill_costs_no_later_event(tmp_path):
    with open_test_run(tmp_path) as run:
        (run.root / "trace.log").write_bytes(b'{"event": "tor')
        await asking(run, "a", Vendor().call("a"))
    events = TraceReader(run.root).new_events()
    assert [event["event"] for event in events] == ["step.started", "call", "step.finished"]
    assert (run.root / events[1]["request"]).is_file()
    assert (run.root / events[1]["reply"]).is_file()
