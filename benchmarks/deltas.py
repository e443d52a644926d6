"""How many real changes are found, and how long pages that did not change take.

Reads the page pairs under RESEARCH_TEST_DATA, whose expected changes are model-labelled.
"""

import asyncio
import os
import tempfile
import time
from pathlib import Path

from research_module.contracts.base import Artifact, Slot
from research_module.missions.facts.compare import compare
from research_module.missions.packs.snapshot import Unchanged
from tests.support.runs import open_test_run
from tests.support.sites import Site
from tests.support.watching import Watcher, as_live_page, score, snapshot_of

PAGES = 500


class Tally(Artifact):
    artifact_kind = "tally"

    unchanged: int


def accuracy(pairs: list[Path]) -> None:
    print("served as                found  signals  noise")
    for served, landmarks in (("files", None), ("HTML with <main>", True), ("HTML without", False)):
        found, noise, signals = [], [], 0
        for pair in pairs:
            texts = [
                (pair / name).read_text(encoding="utf-8") for name in ("before.md", "after.md")
            ]
            if landmarks is not None:
                texts = [as_live_page(t, n, landmarks=landmarks) for n, t in enumerate(texts)]
            changes = compare(*map(snapshot_of, texts)).changes
            hits, words = score(changes, pair)
            found, noise, signals = found + hits, noise + words, signals + len(changes)
        print(f"{served:<24} {sum(found)}/{len(found)} {signals:>8} {len(noise):>6}")


async def unchanged_pages(markdown: str, folder: Path) -> None:
    """The server sends no ETag, so each body is fetched in full and journalled."""
    with Site() as site, open_test_run(folder) as run:
        body = as_live_page(markdown, 0, landmarks=True)
        urls = [site.serve(f"/{n}", f"{body}<!-- {n} -->") for n in range(PAGES)]
        watcher = Watcher(site, folder)
        baselines = [await watcher.read(url) for url in urls]

        async def read_again(step):
            watcher.caller = step
            readings = await asyncio.gather(*map(watcher.read, urls, baselines))
            return Tally(unchanged=sum(isinstance(reading, Unchanged) for reading in readings))

        async def phase(run):
            wall, cpu = time.perf_counter(), time.process_time()
            tally = await run.step("read", Slot("tally.json", Tally), read_again)
            print(
                f"{tally.unchanged} of {PAGES} pages of {len(body) // 1000} kB unchanged: "
                f"{time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU"
            )

        await run.play(phase)


def main() -> None:
    data = Path(os.environ["RESEARCH_TEST_DATA"])
    pairs = sorted(path.parent for path in data.glob("deltas/*/expected.json"))
    accuracy(pairs)
    with tempfile.TemporaryDirectory() as folder:
        markdown = (pairs[0] / "after.md").read_text(encoding="utf-8")
        asyncio.run(unchanged_pages(markdown, Path(folder)))


if __name__ == "__main__":
    main()
