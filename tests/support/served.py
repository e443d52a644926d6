"""The web server: in this process for quick tests, or as the real command."""

import json
import signal
import time
from contextlib import contextmanager

import httpx
from starlette.testclient import TestClient

from research_module.api.configuration import load_setup
from research_module.api.limits import Limits
from research_module.contracts import layout
from research_module.contracts.base import sha256_of
from research_module.contracts.document import Block, Document
from research_module.contracts.state import STATE
from research_module.engine import envelopes
from research_module.engine.store import write_atomically
from research_module.gather.shelf import structure_slot
from research_module.render.markdown import render_markdown
from research_module.web.access import Access
from research_module.web.app import create_app
from tests.support.command import wait_until
from tests.support.reports import sample_report
from tests.support.runs import create_test_run, state_of


def app_client(*folders, token=None):
    """A client of an app that was started in the current folder."""
    app = create_app(Limits.of(load_setup(), folders), Access(token))
    return TestClient(app, base_url="http://127.0.0.1:8420")


@contextmanager
def serving(research, *arguments):
    """A client of `research serve`, which must stop cleanly on Ctrl-C."""
    process = research.start("serve", "--port", "0", "--json", *arguments)
    try:
        announced = "".join(iter(lambda: process.stdout.readline() or "}\n", "}\n")) + "}"
        with httpx.Client(base_url=json.loads(announced)["url"], timeout=120) as client:
            yield client
    finally:
        process.send_signal(signal.SIGINT)
        _, log = process.communicate(timeout=60)
    assert process.returncode == 0 and "Traceback" not in log, log


def wait_for_state(client, address, *states):
    def reached():
        found = client.get(address).json()
        return found if found["state"] in states else time.sleep(0.2)

    return wait_until(reached, 120)


def store_sample_run(root, taint="", change=lambda report: report):
    """A finished run that holds the sample report, which has every kind of content."""
    report, texts = sample_report(taint)
    report = change(report)
    files = {layout.REPORT.path: envelopes.encode(report)}
    files[layout.REPORT_VIEW] = render_markdown(report).encode()
    for source in report.sources:
        if source.text_path:
            structure = Document(title=source.title, text="", blocks=_paragraphs(texts[source.id]))
            files[source.text_path] = texts[source.id].encode()
            files[structure_slot(source).path] = envelopes.encode(structure)
    state = state_of(create_test_run(root, phases=()))
    state.topic, state.state, state.status = report.question, "finished", "success"
    state.inputs |= {path: sha256_of(data) for path, data in files.items()}
    for path, data in {**files, STATE.path: envelopes.encode(state)}.items():
        write_atomically(root / path, data)
    return report


def _paragraphs(text):
    blocks, start = [], 0
    for paragraph in text.split("\n\n"):
        blocks.append(Block(kind="paragraph", start=start, end=start + len(paragraph)))
        start += len(paragraph) + 2
    return blocks
