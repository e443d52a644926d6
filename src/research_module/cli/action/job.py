"""The action's inputs, which arrive as JSON in one variable, and the command that they mean."""

import hashlib
import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from research_module.contracts.errors import InputError

_KINDS = ("question", "mission", "audit")
_ONLY_FOR = {
    "sources": ("question",),
    "id": ("question",),
    "depth": ("question", "audit"),
    "state-branch": ("mission",),
}


@dataclass(frozen=True)
class Job:
    env: Mapping[str, str]

    def input(self, name: str) -> str:
        return str(json.loads(self.env["ACTION_INPUTS"]).get(name) or "").strip()

    @property
    def kind(self) -> str:
        given = [kind for kind in _KINDS if self.input(kind)]
        if len(given) != 1:
            raise InputError("Give exactly one of the inputs question, mission and audit")
        return given[0]

    @property
    def key(self) -> str:
        """Tells this work from that of other workflows, and of other legs of a matrix."""
        names = (*_KINDS, "sources", "model", "depth", "arguments")
        place = [self.env.get("GITHUB_WORKFLOW", ""), self.env.get("GITHUB_JOB", "")]
        return hashlib.sha256(json.dumps([*place, *map(self.input, names)]).encode()).hexdigest()[
            :12
        ]

    @property
    def folder(self) -> Path:
        """Outside the checkout, so that no run is read as a source or committed by mistake."""
        return Path(self.env["RUNNER_TEMP"]) / f"research-{self.key}"

    @property
    def workspace(self) -> Path:
        return self.folder / "runs"

    def command(self) -> list[str]:
        kind = self.kind
        for name, kinds in _ONLY_FOR.items():
            if self.input(name) and kind not in kinds:
                raise InputError(f"The input {name} does not apply to this {kind}")
        names = ("model", "depth", "budget", "time")
        flags = [f"--{name}={self.input(name)}" for name in names if self.input(name)]
        words = {"question": self._run, "mission": self._mission, "audit": lambda: ["audit"]}[kind]
        # After `--`, a question that starts with a hyphen is still a question.
        return [*words(), *flags, *self._arguments(), "--json", "--", self.input(kind)]

    def _run(self) -> list[str]:
        # A job that is run again keeps its GITHUB_RUN_ID, and so resumes.
        run_id = self.input("id") or f"github-{self.env['GITHUB_RUN_ID']}-{self.key}"
        sources = filter(None, map(str.strip, self.input("sources").splitlines()))
        return ["run", f"--id={run_id}", *(f"--source={source}" for source in sources)]

    def _mission(self) -> list[str]:
        required = self.input("require-baseline").lower()
        if required not in ("", "true", "false"):
            raise InputError(f"The input require-baseline is {required!r}", "Use true or false.")
        return ["mission", "run", *(["--require-baseline"] if required == "true" else [])]

    def _arguments(self) -> list[str]:
        try:
            words = shlex.split(self.input("arguments"))
        except ValueError as error:
            raise InputError(f"The input arguments cannot be read: {error}") from None
        if {"-h", "--help"} & set(words):
            raise InputError("The input arguments cannot ask for help, which gives no result")
        return words
