"""Progress for a terminal: phases, tasks, sources, spend and time, driven by the run's events."""

import time
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from research_module.cli import terminal
from research_module.cli.plain_progress import PlainProgress, step_line
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.state import Question, RunState
from research_module.engine.attempts import read_attempts
from research_module.engine.trace import Event
from research_module.text.counting import counted

_PHASE_NAMES = {"scoper": "Scope", "planner": "Plan", "fanout": "Research", "synthesis": "Write"}
_MARKS = {
    "pending": ("○", "dim"),
    "running": ("●", "bold cyan"),
    "done": ("✓", "green"),
    "degraded": ("!", "yellow"),
}
_MOST_TASKS_SHOWN = 8


class LiveProgress(PlainProgress):
    def __init__(self, config: ResearchModuleConfig) -> None:
        super().__init__(config)
        self._console = Console(stderr=True, highlight=False)
        self._spinner = Spinner("dots", style="cyan")
        self._phases: dict[str, str] = {}
        self._tasks: dict[str, str] = {}
        self._bars: dict[str, Event] = {}
        self._sources: set[str] = set()
        self._spent = self._cap = self._started = 0.0
        self._live: Live | None = None

    def opened(self, root: Path, state: RunState) -> None:
        super().opened(root, state)
        self._phases = {phase.name: phase.status for phase in state.phases}
        self._sources = {p for p in state.recorded_hashes() if _is_source(p)}
        self._spent = sum(attempt.usd for attempt in read_attempts(root))
        self._cap = state.budget_cap_usd
        self._started = time.monotonic() - state.worked_seconds
        self._show()

    def event(self, event: Event) -> None:
        step = event.get("step", "")
        match event["event"]:
            case "phase.started":
                self._phases[event["phase"]] = "running"
            case "phase.finished":
                self._phases[event["phase"]] = event["status"]
            case "step.started":
                self._tasks[step] = event["title"]
            case "progress":
                self._bars[step] = event
            case "call":
                self._spent += event["usd"]
            case "step.finished":
                self._tasks.pop(step, None)
                self._sources.update(filter(_is_source, event["outputs"]))
                mark = Text(*_MARKS[event["status"]])
                self._console.print(Text.assemble(mark, " ", terminal.plain(step_line(event))))
            case _:
                self.say_notice(event)

    def answer(self, question: Question) -> str | None:
        self.close()
        asked = time.monotonic()
        answer = super().answer(question)
        self._started += time.monotonic() - asked
        self._show()
        return answer

    def say(self, line: str) -> None:
        style = "yellow" if line.startswith("Warning") else "dim"
        self._console.print(Text(terminal.plain(line), style))

    def close(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _show(self) -> None:
        self._live = Live(
            console=self._console,
            get_renderable=self._render,
            transient=True,
            refresh_per_second=8,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start()

    def _render(self) -> RenderableType:
        phases = [
            Text(f"{_MARKS[status][0]} {_PHASE_NAMES.get(name, name.title())}", _MARKS[status][1])
            for name, status in self._phases.items()
        ]
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        totals = f"{counted(len(self._sources), 'source')} · ${self._spent:.2f} of ${self._cap:g}"
        footer = Text("  ").join([*phases, Text(f"│  {totals} · {minutes}:{seconds:02}", "dim")])
        return Group(self._task_table(), Text(), footer)

    def _task_table(self) -> Table:
        table = Table.grid(padding=(0, 1))
        tasks = list(self._tasks.items()) or [("", "Getting ready")]
        for step, title in tasks[:_MOST_TASKS_SHOWN]:
            bar = self._bars.get(step)
            if bar and bar["done"] < bar["total"]:
                meter = ProgressBar(bar["total"], bar["done"], width=24)
                share = f"{bar['done'] / bar['total']:.0%}"
                table.add_row(self._spinner, _line(bar["what"]), meter, share)
            else:
                table.add_row(self._spinner, _line(title))
        if len(tasks) > _MOST_TASKS_SHOWN:
            table.add_row("", Text(f"and {len(tasks) - _MOST_TASKS_SHOWN} more", "dim"))
        return table


def _line(text: str) -> Text:
    return Text(" ".join(terminal.plain(text).split()), no_wrap=True, overflow="ellipsis")


def _is_source(path: str) -> bool:
    return path.startswith("sources/") and path.endswith(".txt")
