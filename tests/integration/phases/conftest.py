"""The three phases before synthesis, wired as in a real run, against the stand-in."""

import asyncio
import json
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.layout import EDITABLE, SOURCES
from research_module.contracts.settings import RunSettings
from research_module.contracts.state import STATE
from research_module.engine import envelopes, mailbox
from research_module.engine.inspection import inspect_files
from research_module.engine.ownership import own
from research_module.engine.store import Store
from research_module.gather.findings import were_read
from research_module.wiring.pipelines import build_phase
from research_module.wiring.selection import select_services
from research_module.wiring.services import Services
from tests.stand_in.server import StandIn
from tests.support.runs import open_test_run, state_of
from tests.support.stand_in import HEAT_PUMP_TOPIC

PHASES = ("scoper", "planner", "fanout")


@dataclass
class Study:
    folder: Path
    services: Services
    budget: float
    asked: list = field(default_factory=list)
    inputs: list = field(default_factory=list)

    @property
    def root(self):
        return self.folder / "run"

    async def play(self, *phases, answers=None):
        """With `answers`, a person is there. When they run out, the run is cut off."""
        for name in phases or PHASES:
            with open_test_run(
                self.folder,
                name,
                self.services.settings,
                create={"budget": self.budget, "inputs": self.inputs},
                interactive=answers is not None,
                max_retries=0,
            ) as run:
                playing = asyncio.ensure_future(run.play(build_phase(name, self.services)))
                if answers is not None:
                    await self._attend(playing, answers)
                await playing
        return self

    async def _attend(self, playing, answers):
        while not playing.done():
            await asyncio.sleep(0.01)
            waiting = state_of(self.root).question_id
            if waiting and mailbox.read_answer(self.root, waiting) is None:
                if not answers:
                    playing.cancel()
                    return
                self.asked.append(self.read(mailbox.question_slot(waiting)))
                mailbox.post_answer(self.root, waiting, answers.pop(0))

    def read(self, slot):
        return envelopes.load(self.root, slot)

    def text(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def sources_read(self):
        return were_read(self.read(SOURCES).sources)

    def steps(self):
        return list(state_of(self.root).finished_steps())

    def warnings(self):
        return " ".join(warning for step in self.steps() for warning in step.warnings)

    def shortfalls(self):
        return {failure.category for step in self.steps() for failure in step.shortfalls}

    def edit(self, slot, change):
        """As a person would, followed by --accept-edits."""
        envelope = json.loads(self.text(slot.path))
        change(envelope["data"])
        (self.root / slot.path).write_text(json.dumps(envelope), encoding="utf-8")
        with own(self.root) as owner:
            state, store = state_of(self.root), Store(owner)
            inspect_files(store, state, EDITABLE, accept_edits=True, repair=False)
            store.write(STATE, state)


def _services(server: StandIn, folder, vendors, config, settings):
    config = ResearchModuleConfig(
        workspace=folder / "runs",
        cache_dir=folder / "cache",
        compat_base_url=f"{server.url}/v1",
        searxng_url=server.url,
        searches=["searxng"],
        allow_private_hosts=["127.0.0.1"],
        gemini_terms_accepted=True,
        **config,
    )
    env = server.env(*vendors)
    return Services(select_services(settings, config, env), config, env)


@pytest.fixture
def study(stand_in, tmp_path):
    """`files` maps names to texts. With none and no URL, the web is searched."""

    def make(topic=HEAT_PUMP_TOPIC, *, files=None, vendors=(), name="a", budget=50, **options):
        folder = tmp_path / name
        (folder / "docs").mkdir(parents=True)
        for file, text in (files or {}).items():
            (folder / "docs" / file).write_text(text, encoding="utf-8")
        config = options.pop("config", {})
        chosen = {
            "requested_model": options.pop("model", "compat:stand-in"),
            "paths": ["../docs"] if files else [],
            "web": not (files or options.get("urls")),
            "local_models": False,
            "angles": 2,
        }
        settings = RunSettings(topic=topic, **chosen | options)
        return Study(folder, _services(stand_in, folder, vendors, config, settings), budget)

    return make
