"""Calls, tokens, list-price cost and duration of runs that go on to their bounds."""

from benchmarks import simulated
from tests.stand_in.server import StandIn

_SIZES = ["--depth=low", "--depth=medium", "--max-sources=15", "--depth=high", "--depth=ultra"]


def main() -> None:
    parser = simulated.parser(__doc__)
    parser.add_argument("--vendor", default="anthropic")
    options = parser.parse_args()
    print(f"{'':<18}sources  calls  prompts  tokens in  cached     out     USD  seconds   MiB")
    for size in _SIZES:
        stand_in = StandIn(pages=options.pages, delay=simulated.DELAY)
        with stand_in, simulated.never_satisfied():
            run = simulated.research(stand_in, options.vendor, size)
        used = run.costs["total"]
        print(
            f"{size:<18}{run.sources:>7}{len(run.calls):>7}{run.prompt_characters / 1000:>8.0f}k"
            f"{used['input_tokens']:>11,}{used['cached_tokens']:>8,}{used['output_tokens']:>8,}"
            f"{used['usd']:>8.2f}{run.start_up + run.seconds:>9.0f}{run.mebibytes:>6.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
