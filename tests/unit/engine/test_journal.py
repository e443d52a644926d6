import asyncio
import json
from contextlib import suppress

import pytest

from research_module.contracts.calls import Call, Charge
from research_module.contracts.errors import IntegrityError, ServiceError
from research_module.engine import retries
from research_module.engine.attempts import AttemptLog, read_attempts, repair_journal
from research_module.engine.ownership import own
from research_module.engine.store import Store
from tests.support.crashes import Crash, crashing
from tests.support.runs import end_and_reopen, open_test_run
from tests.unit.engine.toys import Vendor, asking


def outage(fault="unavailable", **more):
    return ServiceError(fault, "the vendor is down", retry_after=0, **more)


async def test_an_identical_call_is_sent_once_and_a_labelled_repeat_again(tmp_path):
    vendor = Vendor(delay=0.01)
    with open_test_run(tmp_path) as run:
        answers = await asyncio.gather(
            asking(run, "a", vendor.call("hello")),
            asking(run, "b", vendor.call("hello")),
            asking(run, "c", vendor.call("hello"), "vote 2"),
        )
    assert answers == ["HELLO"] * 3
    assert len(vendor.sent) == 2


async def test_no_journalled_reply_is_paid_for_again_wherever_the_crash_falls(tmp_path):
    async def phase(folder, vendor):
        with open_test_run(folder) as run:
            return [await asking(run, q, vendor.call(q, ceiling=1, cost=0.5)) for q in "ab"]

    with crashing() as points:
        await phase(tmp_path / "count", Vendor())
    for point in range(1, points.passed + 1):
        folder, vendor = tmp_path / str(point), Vendor()
        with crashing(point), pytest.raises(Crash):
            await phase(folder, vendor)
        replies = len(list(folder.glob("run/journal/*.reply.json")))
        vendor.sent.clear()
        with crashing():
            assert await phase(folder, vendor) == ["A", "B"]
        assert vendor.sent == ["a", "b"][replies:]
        assert sum(a.usd for a in read_attempts(folder / "run")) >= vendor.billed


async def test_a_rejected_attempt_is_free_and_one_with_no_outcome_counts_at_its_ceiling(tmp_path):
    vendor = Vendor(errors=[outage("rate_limit"), outage("timeout", maybe_billed=True)])
    with open_test_run(tmp_path) as run:
        assert await asking(run, "a", vendor.call("a", ceiling=1, cost=0.25)) == "A"
    assert [attempt.usd for attempt in read_attempts(run.root)] == [0, 1, 0.25]


async def test_a_failure_replays_after_a_kill_and_is_retried_after_a_partial_end(tmp_path):
    vendor = Vendor(errors=[outage() for _ in range(4)])
    with open_test_run(tmp_path) as run:
        assert await asking(run, "a", vendor.call("a")) == "failed: F2"
    with open_test_run(tmp_path) as run:
        assert await asking(run, "a", vendor.call("a")) == "failed: F2"
        assert await asking(run, "same call, other step", vendor.call("a")) == "failed: F2"
    assert len(vendor.sent) == 4
    end_and_reopen(run.root)
    with open_test_run(tmp_path) as run:
        assert await asking(run, "a", vendor.call("a")) == "A"


async def test_a_bad_key_costs_one_request_and_is_never_stored(tmp_path):
    key = "sk-very-secret-key"
    vendor = Vendor(errors=[ServiceError("auth", f"bad key {key}")], delay=0.01)
    with open_test_run(tmp_path, env={"TOY_API_KEY": key}) as run:
        answers = await asyncio.gather(*(asking(run, q, vendor.call(q)) for q in "abcd"))
    assert answers == ["failed: F2"] * 4
    assert len(vendor.sent) == 1
    assert not [p for p in run.root.rglob("*") if p.is_file() and key.encode() in p.read_bytes()]


async def test_repeated_rate_limits_lower_concurrency(tmp_path):
    active, most_active, limited = 0, 0, 0

    async def send(_job):
        nonlocal active, most_active, limited
        if limited < 4:
            limited += 1
            raise outage("rate_limit")
        active += 1
        most_active = max(most_active, active)
        await asyncio.sleep(0.01)
        active -= 1
        return {"text": "ok"}

    with open_test_run(tmp_path, concurrency=8, max_retries=5) as run:
        await asking(run, "first", Vendor().call("first", send=send))
        await asyncio.gather(*(asking(run, q, Vendor().call(q, send=send)) for q in "abcdefgh"))
    assert most_active <= 4


async def test_a_reply_of_an_unknown_shape_is_kept_paid_for_and_f2(tmp_path):
    call = Vendor().call("a", ceiling=1, cost=0.5, parse=lambda raw: raw["missing"])
    with open_test_run(tmp_path) as run:
        assert await asking(run, "a", call) == "failed: F2"
    [attempt] = read_attempts(run.root)
    assert attempt.usd == 0.5
    stored = json.loads((run.root / attempt.reply_slot.path).read_text(encoding="utf-8"))
    assert stored["data"]["body"] == {"text": "A"}


class Background:
    def __init__(self):
        self.created, self.cancelled, self.ready = 0, [], False
        self.polling = asyncio.Event()

    def call(self):
        async def send(job):
            if job.id is None:
                self.created += 1
                job.started(f"job-{self.created}")
            self.polling.set()
            while not self.ready:
                await asyncio.sleep(0.01)
            return job.id

        async def cancel(job_id):
            self.cancelled.append(job_id)

        return Call(
            kind="research",
            vendor="toy",
            request="dig",
            send=send,
            parse=str,
            cancel=cancel,
            ceiling_usd=2,
            charge=lambda _raw: Charge(usd=1.0),
        )


async def test_an_interrupted_job_is_polled_and_not_created_again(tmp_path):
    vendor = Background()
    with open_test_run(tmp_path) as run:
        task = asyncio.create_task(asking(run, "a", vendor.call()))
        await vendor.polling.wait()
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
    vendor.ready = True
    with open_test_run(tmp_path) as run:
        assert await asking(run, "a", vendor.call()) == "job-1"
        assert run.spent_usd == 1
    assert (vendor.created, vendor.cancelled) == (1, [])


async def test_the_time_cap_cancels_a_job_and_a_higher_cap_starts_another(tmp_path):
    vendor = Background()
    with open_test_run(tmp_path, create={"minutes": 0.03}) as run:
        assert await asking(run, "a", vendor.call()) == "failed: F4"
    assert vendor.cancelled == ["job-1"]
    vendor.ready = True
    end_and_reopen(run.root, time_cap_minutes=5)
    with open_test_run(tmp_path) as run:
        assert await asking(run, "a", vendor.call()) == "job-2"


async def test_a_retry_wait_longer_than_the_time_left_is_not_taken(tmp_path):
    vendor = Vendor(errors=[ServiceError("rate_limit", "slow down", retry_after=86_400)])
    with open_test_run(tmp_path) as run:
        assert await asking(run, "a", vendor.call("a")) == "failed: F4"
    assert vendor.sent == ["a"]


@pytest.mark.parametrize(("kind", "spent"), [("reply", 1.5), ("attempt", 1.0)])
async def test_a_repair_sends_again_only_the_call_whose_entry_is_damaged(tmp_path, kind, spent):
    async def both(run, names):
        calls = [vendor.call(question, ceiling=1, cost=0.5) for question in "ab"]
        return [await asking(run, name, call) for name, call in zip(names, calls, strict=True)]

    vendor = Vendor()
    with open_test_run(tmp_path) as run:
        await both(run, "12")
    next(run.root.glob(f"journal/*.{kind}.json")).write_text("{", encoding="utf-8")
    with pytest.raises(IntegrityError, match="--repair"), own(run.root) as owner:
        log = AttemptLog(Store(owner))
        list(map(log.reply, log.all()))
    with own(run.root) as owner:
        repair_journal(Store(owner))
    with open_test_run(tmp_path) as run:
        assert await both(run, "34") == ["A", "B"]
        assert (len(vendor.sent), run.spent_usd) == (3, spent)


async def test_an_unreachable_vendor_is_given_up_soon_until_something_answers(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(retries, "_FIRST_CONTACT_SECONDS", 0)
    vendor = Vendor(errors=[outage("unreachable")])
    with open_test_run(tmp_path) as run:
        assert await asking(run, "a", vendor.call("a")) == "failed: F2"
        await asking(run, "b", vendor.call("b"))
        vendor.errors.append(outage("unreachable"))
        assert await asking(run, "c", vendor.call("c")) == "C"
