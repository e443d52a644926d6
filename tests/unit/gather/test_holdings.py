import asyncio

from research_module.contracts.document import Link
from research_module.contracts.sources import SourceText
from research_module.engine.files import HashedFiles
from research_module.gather.holdings import Holdings
from research_module.sources.read.builder import plain_document
from tests.support.runs import open_test_run, state_of
from tests.unit.engine.toys import Note, slot


async def test_two_copies_of_a_page_that_differ_only_in_links_leave_the_run_whole(tmp_path):
    holdings, plain = Holdings(tmp_path / "cache"), plain_document("Ships dock at dawn.")
    linked = plain.model_copy(update={"links": [Link(target="/ships", start=0, end=5)]})

    def task(run, name, document, delay):
        async def work(step):
            await asyncio.sleep(delay)
            text = SourceText.of(document, url="https://port.example/", origin="web")
            return Note(text=holdings.keep(run, step, text).id)

        return run.step(name, slot(name), work)

    async def phase(run):
        await asyncio.gather(task(run, "a", plain, 0.05), task(run, "b", linked, 0))

    with open_test_run(tmp_path) as run:
        await run.play(phase)
    for step in state_of(run.root).finished_steps():
        assert HashedFiles(run.root, step.outputs).faults() == {}
