"""Progress for a log: one plain line per step."""

from pathlib import Path

from research_module.api.announcement import announce_run
from research_module.api.supervisor import Watcher
from research_module.cli import terminal
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.state import Question, RunState
from research_module.engine.trace import Event


class PlainProgress(Watcher):
    def __init__(self, config: ResearchModuleConfig) -> None:
        self.root: Path | None = None
        self.notice = ""  # said after the first line, which is always what is in use
        self._config = config
        self._said: set[str] = set()
        self._context = ""

    def opened(self, root: Path, state: RunState) -> None:
        self.root = root
        self.say(announce_run(root, self._config))
        self.say(f"Run {root.name}")
        if self.notice:
            self.say(self.notice)

    def event(self, event: Event) -> None:
        if event["event"] == "step.finished":
            cut = " (cut short)" if event["status"] == "degraded" else ""
            self.say(f"[{event['phase']}] {step_line(event)}{cut}")
        else:
            self.say_notice(event)

    def answer(self, question: Question) -> str | None:
        if question.context and question.context != self._context:
            terminal.say(f"\n{terminal.wrapped(question.context.strip())}")
        self._context = question.context
        if question.yes_no:
            agreed = terminal.confirm(f"\n{question.text}", default=question.default != "no")
            return "yes" if agreed else "no"
        default = f"\n  Enter: {question.default}" if question.default else ""
        return terminal.ask(f"\n{question.text}{default}")

    def say_notice(self, event: Event) -> None:
        if event["event"] in ("warning", "shortfall"):
            line = f"Warning: {event['message']}"
        elif event["event"] == "note" and event["details"].get("show"):
            line = event["message"]
        else:
            return
        if line not in self._said:
            self._said.add(line)
            self.say(line)

    def say(self, line: str) -> None:
        terminal.say(line)

    def close(self) -> None: ...


def step_line(event: Event) -> str:
    line = ": ".join(filter(None, [event["title"], event["summary"]]))
    return " ".join(line.split())
