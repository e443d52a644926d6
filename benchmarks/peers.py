"""Our engine beside gpt-researcher: one stand-in, the same pages, and 0.5 s for every call."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import simulated
from benchmarks.peer_stand_in import PeerStandIn
from benchmarks.simulated import DELAY, TOPIC, Measured

PEER = "gpt-researcher==0.16.1"
_PEER_RUN = """
import asyncio, sys
from gpt_researcher import GPTResearcher

async def main():
    researcher = GPTResearcher(sys.argv[1], report_type="deep")
    await researcher.conduct_research()
    assert await researcher.write_report()

asyncio.run(main())
"""
# Each call needs the reply to the one before. Counting the calls that happened to be made in a
# row would forgive an engine for queueing work that is independent.
_OUR_CHAIN = [
    *("DraftBrief", "ResearchAngles", "ComposedTasks", "research"),
    *("research", "PassagePicks", "RoundReview"),
    *("OverturningSearches", "research", "PassagePicks"),
    *("AtomicClaims", "Verification", "AdviserDraft", "ReconciledDraft", "WrittenFindings"),
    *("DraftReview", "SentenceEdits"),
]
_LAST_CHECK = "Verification"  # made only if the report has wording that code cannot pass alone
# A plan; at each of two levels queries, a role, sub-queries and learnings; the report.
_PEER_CHAIN = 1 + 2 * 4 + 1
_ISOLATED = "BENCHMARK_HAS_ONLY_LOOPBACK"


def ours(stand_in: PeerStandIn, vendor: str) -> Measured:
    return simulated.research(stand_in, vendor, "--depth=high", "--max-sources=15")


def our_chain(run: Measured) -> int:
    since = 0.0
    for link in _OUR_CHAIN:
        ends = [
            c.answered for c in run.calls if (c.title or c.action) == link and c.arrived > since
        ]
        if not ends:
            raise SystemExit(f"The run made no {link} call in its turn: update _OUR_CHAIN.")
        since = min(ends)
    return len(_OUR_CHAIN) + any(c.title == _LAST_CHECK and c.arrived > since for c in run.calls)


def theirs(stand_in: PeerStandIn, environment: Path) -> Measured:
    tokenizers = next(environment.glob("lib/*/site-packages/litellm/*/tokenizers"))
    env = stand_in.env("openai") | {
        "RETRIEVER": "searx",
        "SEARX_URL": stand_in.url,
        "ALLOW_PRIVATE_URLS": "true",
        "TIKTOKEN_CACHE_DIR": str(tokenizers),
    }
    with tempfile.TemporaryDirectory() as folder:
        command = [str(environment / "bin/python"), "-c", _PEER_RUN, TOPIC]
        return simulated.measure(stand_in, command, env, Path(folder))


def print_row(
    name: str, run: Callable[[], Measured], chain_of: Callable[[Measured], int], repeats: int
) -> None:
    run()  # fills the stand-in's caches and the disk's
    runs = [run() for _ in range(repeats)]
    seconds, chain = median(each.seconds for each in runs), min(map(chain_of, runs))
    print(
        f"{name:<24}{len(runs[0].calls):>6}{runs[0].pages:>7}"
        f"{median(each.prompt_characters for each in runs) / 1000:>9.0f}k"
        f"{median(each.start_up for each in runs):>10.2f}{seconds:>8.2f}{chain:>7}"
        f"{seconds / (chain * DELAY):>7.2f}{max(each.mebibytes for each in runs):>6.0f}",
        flush=True,
    )


def compare(pages: Path, environment: Path, vendors: Sequence[str], repeats: int) -> None:
    print(f"{'':<24} calls  pages   prompts  start-up  then s  chain  ratio   MiB")
    with PeerStandIn(pages=pages, delay=DELAY) as stand_in:
        for vendor in vendors:
            print_row(f"research, {vendor}", partial(ours, stand_in, vendor), our_chain, repeats)
        peer = partial(theirs, stand_in, environment)
        print_row("gpt-researcher, deep", peer, lambda _run: _PEER_CHAIN, repeats)


def main() -> None:
    parser = simulated.parser(__doc__)
    parser.add_argument("environment", type=Path, help="where the peer is, or is to be, installed")
    parser.add_argument("--vendors", nargs="*", default=["anthropic", "openai", "gemini"])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    environment = options.environment.resolve()
    if _ISOLATED in os.environ:
        compare(options.pages, environment, options.vendors, options.repeats)
        return
    if not environment.exists():
        subprocess.run(["uv", "venv", "-q", "--python", sys.executable, environment], check=True)
    install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", environment, PEER]
    subprocess.run(install, check=True)
    isolate = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    again = [sys.executable, "-m", "benchmarks.peers", *sys.argv[1:]]
    os.execvpe("unshare", [*isolate, *again], os.environ | {_ISOLATED: "1"})


if __name__ == "__main__":
    main()
