"""`python -m tests.stand_in`: serves until it is stopped, and prints what to export."""

import argparse
import contextlib
import threading
from pathlib import Path

from tests.stand_in.behaviour import FAULTS, Fault
from tests.stand_in.server import VENDORS, StandIn
from tests.stand_in.site import BUILT_IN_PAGES

_NUMBERS = {"nth": int, "after": int, "times": int, "rate": float, "retry_after": float}


def parse_fault(text):
    kind, *conditions = text.split(",")
    pairs = (condition.partition("=")[::2] for condition in conditions)
    try:
        return Fault(kind, **{name: _NUMBERS.get(name, str)(value) for name, value in pairs})
    except (TypeError, ValueError) as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="python -m tests.stand_in",
        description="Stands in for the vendors, a search engine and the web, on loopback.",
        epilog="faults:\n" + "\n".join(f"  {kind:14}{what}" for kind, what in FAULTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--port", type=int, default=0, help="by default, any free one")
    add("--pages", type=Path, default=BUILT_IN_PAGES, help="a folder to serve and search")
    add("--delay", type=float, default=0.0, help="seconds before each model or research reply")
    add("--shuffle", type=float, default=0.0, help="up to this many more seconds, by the seed")
    add("--seed", type=int, default=0)
    add("--lie", dest="lying", action="store_true", help="invent facts and alter numbers")
    add("--context-tokens", type=int, help="reject longer prompts")
    add("--cost", dest="cost_usd", type=float, help="USD that each paid call reports")
    add("--output-tokens", type=int, help="tokens that each paid call reports")
    add("--job-polls", type=int, default=0, help="how many polls find a job still running")
    add("--no-json-schema", dest="json_schema", action="store_false", help="as DeepSeek's chat")
    add("--retired", action="append", default=[], metavar="MODEL")
    add(
        "--fail",
        dest="faults",
        action="append",
        default=[],
        type=parse_fault,
        metavar="FAULT[,NAME=VALUE]...",
        help=f"the names are vendor, action, title, contains, {', '.join(_NUMBERS)}",
    )
    arguments = parser.parse_args()
    if not arguments.pages.is_dir():
        parser.error(f"{arguments.pages} is not a folder")
    return arguments


def main():
    with StandIn(**vars(parse_arguments())) as stand_in, contextlib.suppress(KeyboardInterrupt):
        for name, value in stand_in.env(*VENDORS).items():
            print(f"export {name}={value}")
        print(f"# Serving at {stand_in.url}", flush=True)
        stand_in.site.index()
        threading.Event().wait()


if __name__ == "__main__":
    main()
