"""Results go to stdout; progress, questions and errors go to stderr."""

import io
import json
import re
import shutil
import sys
import textwrap
from contextlib import suppress

from research_module.contracts.errors import EXIT_INTERRUPTED, ResearchError

# A source's text must not be able to drive the terminal.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_WIDEST = 110


def use_utf8() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def is_attended(yes: bool) -> bool:
    return not yes and bool(sys.stdin and sys.stdin.isatty()) and sys.stderr.isatty()


def plain(text: str) -> str:
    return _CONTROL.sub("", text)


def out(text: str) -> None:
    print(plain(text).rstrip("\n"))


def say(text: str) -> None:
    with suppress(OSError):  # a closed log must not end a run
        print(plain(text), file=sys.stderr, flush=True)


def out_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2, default=str)
    print(re.sub("[\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text))


def out_markdown(text: str) -> None:
    if not sys.stdout.isatty():
        out(text)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console()
    console.print(Markdown(plain(text)), width=min(console.width, _WIDEST))


def wrapped(text: str) -> str:
    """Left to itself, a terminal breaks lines inside words."""
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    wrapper = textwrap.TextWrapper(
        width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, text.split("\n")))


def ask(question: str, hint: str = "") -> str:
    """Empty on Enter, and at the end of input."""
    say(wrapped(question))
    print(plain(f"{hint} > ".lstrip()), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def confirm(question: str, *, default: bool = True) -> bool:
    while True:
        answer = ask(question, "[Y/n]" if default else "[y/N]").lower()
        if answer in ("", "y", "yes", "n", "no"):
            return answer.startswith("y") if answer else default


def fail(error: ResearchError, as_json: bool) -> int:
    code = error.exit_code
    say(f"Error ({error.category}): {error}")
    if as_json:
        failure = {"failure_category": error.category, "message": str(error), "exit_code": code}
        out_json({"status": "failed", **failure})
    return code


def interrupted(as_json: bool) -> int:
    say("Interrupted.")
    if as_json:
        failure = {
            "failure_category": None,
            "message": "Interrupted.",
            "exit_code": EXIT_INTERRUPTED,
        }
        out_json({"state": "interrupted", "status": "partial", **failure})
    return EXIT_INTERRUPTED
