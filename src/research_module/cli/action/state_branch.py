"""Keeps a mission's folder on a git branch, touching neither the checkout's files nor its index."""

import os
import shutil
import subprocess
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from research_module.contracts.errors import InputError, ServiceError

_MARKER = ".research-mission"
# Stored copies are hashed, so git must not convert them.
_SETTINGS = (
    "core.autocrlf=false",
    "core.attributesFile=/dev/null",
    "core.sparseCheckout=false",
    "core.symlinks=false",
    "commit.gpgSign=false",
    "user.name=github-actions[bot]",
    "user.email=41898282+github-actions[bot]@users.noreply.github.com",
)
_ADVICE = "The job needs actions/checkout, `contents: write` and a concurrency group."


class StateBranch:
    def __init__(self, workspace: Path, mission: str, branch: str = "") -> None:
        if Path(mission).name != mission or mission.startswith("."):
            raise InputError(f"{mission!r} is not a mission's name", "Give NAME, not its file.")
        self._mission = mission
        self._folder = workspace / "missions" / mission
        self._name = branch or f"research-state/{mission}"
        self._remote = f"refs/heads/{self._name}"
        self._fetched = f"refs/research-state/{self._name}"
        self._env = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}

    def restore(self) -> None:
        """The branch wins over the cache. Only a branch that is known to be absent is skipped."""
        self._require_valid_name()
        if not self._git("ls-remote", "origin", self._remote):
            self._git("update-ref", "-d", self._fetched)
            return
        self._git("fetch", "--quiet", "--no-tags", "origin", f"+{self._remote}:{self._fetched}")
        self._require_ours()
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)
        with self._on_folder():
            self._git("read-tree", self._fetched)
            self._git("checkout-index", "--all", "--force")

    def save(self) -> None:
        """Never forced: a job that lost a race fails, and does not erase the winner's signals."""
        from research_module.api.workspace import list_runs

        if not self._folder.is_dir():
            return
        (self._folder / _MARKER).write_text(self._mission, encoding="utf-8")
        earlier_runs = [f"runs/{run.run_id}" for run in list_runs(self._folder / "runs")[1:]]
        left_out = [f":(exclude,literal){path}" for path in earlier_runs]
        left_out += [":(exclude,glob)**/.lock", ":(exclude,glob)**/.staging/**"]
        with self._on_folder():
            self._git("add", "--force", "--", ".", *left_out)
            tree = self._git("write-tree")
        parent = self._git("for-each-ref", "--format=%(objectname)", self._fetched)
        if parent and tree == self._git("rev-parse", f"{parent}^{{tree}}"):
            return
        message = f"Update the state of {self._mission}"
        commit = self._git("commit-tree", tree, "-m", message, *(["-p", parent] if parent else []))
        self._git("push", "--quiet", "--no-verify", "origin", f"{commit}:{self._remote}")

    def _require_valid_name(self) -> None:
        """Otherwise only the push would say so, after the mission had run."""
        try:
            self._git("check-ref-format", self._remote)
        except ServiceError:
            raise InputError(
                f"{self._name!r} cannot name a branch", "Check the inputs mission and state-branch."
            ) from None

    def _require_ours(self) -> None:
        """Saving replaces every file on the branch."""
        marked = self._git("ls-tree", "--full-tree", self._fetched, _MARKER)
        if not marked or self._git("show", f"{self._fetched}:{_MARKER}") != self._mission:
            raise InputError(
                f"The branch {self._name} holds something other than the state of {self._mission}",
                "Set state-branch to a branch that does not exist yet.",
            )

    @contextmanager
    def _on_folder(self) -> Generator[None]:
        usual = self._env
        with TemporaryDirectory() as scratch:
            self._env = usual | {
                "GIT_DIR": self._git("rev-parse", "--absolute-git-dir"),
                "GIT_WORK_TREE": str(self._folder),
                "GIT_INDEX_FILE": f"{scratch}/index",
            }
            try:
                yield
            finally:
                self._env = usual

    def _git(self, *arguments: str) -> str:
        done = subprocess.run(
            ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments],
            cwd=self._env.get("GIT_WORK_TREE"),
            env=self._env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            cause = f"git {arguments[0]} failed for the branch {self._name}: {done.stderr.strip()}"
            raise ServiceError("refused", cause, _ADVICE)
        return done.stdout.strip()
