import json
import os
import random
import signal
from collections import Counter
from contextlib import suppress

import pytest

from research_module.api.workspace import read_state
from research_module.engine.ownership import is_owned
from research_module.engine.trace import TraceReader
from tests.support.command import Command, processes_in, wait_until
from tests.support.handbook import QUESTION, write_handbook
from tests.support.in_process import finished_steps, steps_started, trace_size
from tests.support.stand_in import HEAT_PUMP_TOPIC, raising

RUN = ("run", QUESTION, "--source", "handbook", "--id", "job")


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    research = Command(write_handbook(tmp_path_factory.mktemp("clean")).parent)
    research(*RUN)
    return research.report("job"), len(TraceReader(research.run_folder("job")).new_events())


def after_events(research, count):
    process = research.start(*RUN, "--json")
    root = research.run_folder("job")
    wait_until(lambda: len(TraceReader(root).new_events()) >= count or process.poll() is not None)
    return process, root


@pytest.mark.parametrize("seed", range(10))
def test_sigkill_then_resume_gives_the_same_report(research, clean, seed):
    report, events = clean
    # One moment from each tenth of the run.
    process, root = after_events(
        research, 1 + int((seed + random.Random(seed).random()) / 11 * events)
    )
    process.kill()
    process.communicate()
    wait_until(lambda: not processes_in(research.folder), seconds=10)

    finished, offset = finished_steps(read_state(root)), trace_size(root)
    assert research.json("resume", "job")["status"] == "success"
    assert research.report("job") == report
    assert not finished & steps_started(root, offset)


def test_a_kill_in_the_middle_of_a_round_repeats_only_the_call_in_flight(
    research, stand_in, script
):
    lead = "Which sodium-ion battery safety tests exist?"
    script("RoundReview", raising([lead]))
    stand_in.fail("hang", title="PassagePicks", contains=lead)
    research.env = stand_in.env()
    options = ("--model", "compat:stand-in", "--depth", "low", "--rounds", 2, "--id", "job")
    process = research.start("run", HEAT_PUMP_TOPIC, *options)
    stand_in.wait_for(fault="hang", timeout=240)
    process.kill()
    process.communicate()
    wait_until(lambda: not processes_in(research.folder))
    (in_flight,) = stand_in.seen(fault="hang")
    stand_in.clear_faults()

    assert research.json("resume")["status"] == "success"
    sent = Counter(request.text for request in stand_in.requests if request.path != "/robots.txt")
    assert [text for text, times in sent.items() if times > 1] == [in_flight.text]
    assert "sodium-ion" in research.report("job").lower()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_polite_stop_prints_the_resume_command(research, stop):
    process, _ = after_events(research, 2)
    process.send_signal(stop)
    stdout, stderr = process.communicate()
    assert process.returncode == 130
    assert "research resume job" in stderr
    assert json.loads(stdout)["state"] == "interrupted"
    assert research.json("status")["state"] == "interrupted"
    retyped = research("run", QUESTION, "--source", "handbook", "--until", "scope")
    assert "research resume job" in retyped.stderr


def test_of_two_resumes_at_once_one_exits_4(research):
    research(*RUN, "--until", "scope")
    first = research.start("resume", "job")
    wait_until(lambda: is_owned(research.run_folder("job")))
    first.send_signal(signal.SIGSTOP)  # so that it cannot finish before the second has tried
    try:
        assert "busy" in research.json("resume", "job", expect=4)["message"]
    finally:
        first.send_signal(signal.SIGCONT)
    first.communicate()
    assert first.returncode == 0


@pytest.mark.parametrize("victims", ["the phases", "their parent"])
def test_a_phase_process_that_dies_is_f5_and_resumable(research, clean, victims):
    process, _ = after_events(research, 1)
    process.send_signal(signal.SIGSTOP)
    for child in set(processes_in(research.folder)) - {process.pid}:
        with suppress(ProcessLookupError):
            if (os.getpgid(child) == child) == (victims == "their parent"):
                os.kill(child, signal.SIGKILL)
    process.send_signal(signal.SIGCONT)
    output = json.loads(process.communicate()[0])
    assert (process.returncode, output["failure_category"]) == (1, "F5")
    assert "process died" in output["message"]
    research("resume")
    assert research.report("job") == clean[0]
