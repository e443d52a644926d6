"""The adapters inside a real run's journal, against the stand-in."""

import asyncio

import pytest

from research_module.contracts.base import Artifact, Slot
from research_module.engine.attempts import read_attempts
from tests.stand_in.server import VENDORS
from tests.support.runs import open_test_run
from tests.support.vendors import MODELS, model_call, research_call


class Said(Artifact):
    artifact_kind = "said"

    text: str


async def make(run, call):
    async def work(step):
        return Said(text=str(await step.call(call)))

    return (await run.step("call", Slot("said.json", Said), work)).text


@pytest.mark.parametrize("spec", MODELS)
async def test_a_rate_limit_is_retried_and_only_the_reply_is_paid_for(stand_in, tmp_path, spec):
    stand_in.fail("rate_limit", times=1, retry_after=0)
    with open_test_run(tmp_path) as run:
        assert "best" in await make(run, model_call(spec, stand_in.env(*VENDORS)))
    refused, answered = sorted(read_attempts(tmp_path / "run"), key=lambda a: a.number)
    assert (refused.usd, answered.assumed, len(stand_in.requests)) == (0, False, 2)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(b"sk-stand-in" in path.read_bytes() for path in files)


@pytest.mark.parametrize("vendor", ["openai", "gemini", "perplexity"])
async def test_an_interrupted_job_is_picked_up_and_not_created_again(stand_in, tmp_path, vendor):
    env = stand_in.env(vendor)
    stand_in.set(job_polls=1000)
    with open_test_run(tmp_path) as run:
        running = asyncio.create_task(make(run, research_call(vendor, env)))
        await asyncio.to_thread(stand_in.wait_for, action="poll")
        running.cancel()
        await asyncio.wait([running])
    stand_in.set(job_polls=0)
    with open_test_run(tmp_path) as run:
        assert "rebates.html" in await make(run, research_call(vendor, env))
    assert (len(stand_in.seen(action="research")), stand_in.seen(action="cancel")) == (1, [])
