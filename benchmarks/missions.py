"""Missions through the real command: 500 unchanged pages, and the real before-and-after pairs.

The pairs are read from RESEARCH_TEST_DATA, and their expected changes are model-labelled.
"""

import json
import os
import resource
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from tests.stand_in.server import StandIn
from tests.support.command import Command
from tests.support.missions import prices
from tests.support.sites import Reply, Site
from tests.support.watching import as_live_page, score

PAGES = 500
KIND = ("--kind", "competitive-intel")


def timed(research):
    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, used = time.monotonic(), cpu()
    result = research.json("mission", "run", "m")
    return f"{time.monotonic() - started:.1f} | {cpu() - used:.1f} | {len(result['signals'])}"


def page_of(number):
    notes = (f"Feature {number}-{n} lets a team share its work safely." for n in range(30))
    text = "\n\n".join([prices(pro=f"${number + 20}"), "## Features", *notes])
    return as_live_page(text, 0, landmarks=True)


def with_etag(body):
    def reply(request):
        is_known = request.headers.get("if-none-match") == '"1"'
        return Reply(b"" if is_known else body, 304 if is_known else 200, {"etag": '"1"'})

    return reply


def unchanged_pages():
    print("| 500 pages | Seconds | CPU-seconds | Signals | Model calls |\n|---|---|---|---|---|")
    for name, route in (("with ETags", with_etag), ("without", Reply)):
        with tempfile.TemporaryDirectory() as folder, Site() as site, StandIn() as vendors:
            research = Command(Path(folder), vendors.env("anthropic"))
            site.routes |= {f"/{n}/pricing": route(page_of(n)) for n in range(PAGES)}
            watches = [f"--watch=Rival {n % 20}={site.url}/{n}/pricing" for n in range(PAGES)]
            research("mission", "create", "m", *KIND, *watches)
            for run in ("Baseline", "Unchanged"):
                print(f"| {run}, {name} | {timed(research)} | {len(vendors.seen())} |", flush=True)


def run_pair(pair, site):
    """The signals and the digest, of a file or, with a site, of a live-looking page."""
    with tempfile.TemporaryDirectory() as folder:
        research = Command(Path(folder), {"RESEARCH_MODEL": "embedded"})
        for visit, name in enumerate(("before.md", "after.md")):
            text = (pair / name).read_text(encoding="utf-8")
            Path(folder, "page.md").write_text(text, encoding="utf-8")
            page = as_live_page(text, visit, landmarks=False)
            target = site.serve("/page", page) if site else "page.md"
            if not visit:
                research("mission", "create", "m", *KIND, "--watch", f"Rival={target}")
            result = research.json("mission", "run", "m")
        signals = [SimpleNamespace(**signal) for signal in result["signals"]]
        return signals, Path(result["digest_path"]).read_text(encoding="utf-8").lower()


def real_pairs(data):
    print("\n| Pairs | Changes | In signals | In digests | Noise | Quiet pairs' signals | Words |")
    print("|---|---|---|---|---|---|---|")
    with Site() as served:
        for name, site in (("As files", None), ("As live pages", served)):
            found, told, noise, alarms, longest = [], 0, 0, 0, 0
            for labels in sorted(data.glob("deltas/*/expected.json")):
                signals, digest = run_pair(labels.parent, site)
                changes = json.loads(labels.read_bytes())["changes"]
                hits, noisy = score(signals, labels.parent)
                found, noise = found + hits, noise + len(noisy)
                told += sum(all(w.lower() in digest for w in c["must_mention"]) for c in changes)
                alarms += 0 if changes else len(signals)
                longest = max(longest, len(digest.split()))
            row = (name, len(found), sum(found), told, noise, alarms, longest)
            print(f"| {' | '.join(map(str, row))} |")


def main():
    unchanged_pages()
    if data := os.environ.get("RESEARCH_TEST_DATA"):
        real_pairs(Path(data))


if __name__ == "__main__":
    main()
