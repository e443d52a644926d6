import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from research_module.contracts.errors import ServiceError
from research_module.engine.attempts import read_attempts
from research_module.engine.costs import cost_report
from tests.support.crashes import crashing
from tests.support.runs import end_and_reopen, open_test_run
from tests.unit.engine.toys import Vendor, asking

OUTCOMES = st.lists(st.sampled_from(["rejected", "lost"]), max_size=3)
CALLS = st.lists(
    st.tuples(st.floats(0.01, 2), st.floats(0, 1), OUTCOMES, st.floats(0, 0.002)),
    min_size=1,
    max_size=8,
)


@settings(max_examples=40)
@given(calls=CALLS, cap=st.floats(0, 6), concurrency=st.integers(1, 8))
def test_spend_never_passes_the_cap(tmp_path_factory, calls, cap, concurrency):
    vendors = [
        Vendor(
            [ServiceError("timeout", o, retry_after=0, maybe_billed=o == "lost") for o in outcomes],
            delay,
        )
        for _, _, outcomes, delay in calls
    ]

    async def spend():
        folder = tmp_path_factory.mktemp("budget")
        with open_test_run(folder, create={"budget": cap}, concurrency=concurrency) as run:
            await asyncio.gather(
                *(
                    asking(run, str(n), vendors[n].call(str(n), ceiling=top, cost=top * share))
                    for n, (top, share, _, _) in enumerate(calls)
                )
            )
        return sum(attempt.usd for attempt in read_attempts(run.root))

    with crashing():  # only to spare the fsyncs
        journalled = asyncio.run(spend())
    # At worst, every attempt whose reply was lost was billed in full.
    billed = sum(
        vendor.billed + top * outcomes[: len(vendor.sent)].count("lost")
        for vendor, (top, _, outcomes, _) in zip(vendors, calls, strict=True)
    )
    assert billed <= journalled + 1e-6
    assert journalled <= cap + 1e-6


async def four_at_once(tmp_path, phase, vendor, cost):
    with open_test_run(tmp_path, phase, create={"budget": 1}) as run:
        calls = [vendor.call(f"{phase}{n}", ceiling=0.4, cost=cost) for n in range(4)]
        return await asyncio.gather(*(asking(run, c.request, c) for c in calls))


async def test_a_share_is_held_back_for_writing(tmp_path):
    vendor = Vendor(delay=0.01)
    assert (await four_at_once(tmp_path, "fanout", vendor, 0.4)).count("failed: F4") == 3
    assert (await four_at_once(tmp_path, "synthesis", vendor, 0.4)).count("failed: F4") == 3
    costs = cost_report(read_attempts(tmp_path / "run"), 1.0)
    assert costs.total_cost_usd == 0.8
    assert {name: use.usd for name, use in costs.by_phase.items()} == {
        "fanout": 0.4,
        "synthesis": 0.4,
    }


async def test_a_call_waits_for_those_in_flight_to_settle_below_their_ceiling(tmp_path):
    assert "failed: F4" not in await four_at_once(tmp_path, "synthesis", Vendor(delay=0.01), 0.1)


async def test_a_higher_cap_on_resume_pays_only_for_what_was_skipped(tmp_path):
    vendor = Vendor()
    await four_at_once(tmp_path, "synthesis", vendor, 0.4)
    end_and_reopen(tmp_path / "run", budget_cap_usd=2)
    assert "failed: F4" not in await four_at_once(tmp_path, "synthesis", vendor, 0.4)
    assert len(vendor.sent) == 4


async def test_a_call_that_does_not_fit_is_shrunk(tmp_path):
    vendor = Vendor()
    call = vendor.call("long", ceiling=5, shrink=lambda room: vendor.call("short", ceiling=room))
    with open_test_run(tmp_path, create={"budget": 1}) as run:
        assert await asking(run, "a", call) == "SHORT"


async def test_a_vendor_that_passes_its_ceiling_has_that_much_reserved_from_then_on(tmp_path):
    vendor = Vendor(delay=0.01)
    with open_test_run(tmp_path, create={"budget": 1}) as run:
        await asyncio.gather(
            *(asking(run, q, vendor.call(q, ceiling=0.1, cost=0.4)) for q in "abcd")
        )
    assert vendor.billed == 0.8
