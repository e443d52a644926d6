"""What a request may ask for when it comes through a server, and not from the owner's terminal."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from research_module.api.configuration import Setup
from research_module.api.inputs import ResearchModuleInput, parse_input
from research_module.api.paths import local_path
from research_module.api.workspace import LATEST, find_run, is_run, read_state
from research_module.contracts import layout
from research_module.contracts.errors import InputError, ServiceError, UnknownError
from research_module.engine import envelopes

_LONGEST_ID = 100


class ForbiddenError(InputError):
    """The request is well formed, but only the owner's terminal may make it."""


@dataclass(frozen=True)
class Limits:
    setup: Setup  # start everything with this one: in it, naming a URL unlocks no private host
    folders: tuple[Path, ...]  # real paths; relative sources start from the first

    @classmethod
    def of(cls, setup: Setup, other_folders: Sequence[Path] = ()) -> Self:
        """Sources may be under the current folder, and under those given."""
        for folder in other_folders:
            if not folder.expanduser().is_dir():
                raise InputError(f"--allow-folder {folder} is not a folder")
        config = setup.config.model_copy(update={"trust_named_hosts": False})
        folders = (folder.expanduser().resolve() for folder in (Path.cwd(), *other_folders))
        return cls(Setup(config, setup.env), tuple(dict.fromkeys(folders)))

    def request(self, options: Mapping[str, object]) -> ResearchModuleInput:
        """Parses the options of a run or a resume, and gives them back within the limits."""
        request = parse_input(options)
        if request.workspace_parent or request.output:
            raise ForbiddenError(
                "A request cannot choose the workspace or an output file",
                "Fetch the report when the run has finished.",
            )
        self.check_model(request.model)
        self.check_caps(*request.explicit_caps())
        update: dict[str, object] = {"sources": [self.source(name) for name in request.sources]}
        if request.from_run is not None:
            update["from_run"] = str(self._followed_run(request.from_run, request))
        if request.resume_run_id is not None:
            root = self.resumable_run(request.resume_run_id)
            update |= {"resume_run_id": str(root), **self._lowered_caps(root, request)}
        elif request.run_id and is_run(root := self.setup.config.workspace / request.run_id):
            update |= self._lowered_caps(root, request)
        return request.model_copy(update=update)

    def run(self, run_id: str) -> Path:
        """By its whole id or `latest`, and never by a path."""
        workspace = self.setup.config.workspace
        if run_id == LATEST:
            return find_run(workspace)
        plain = Path(run_id).name == run_id and not run_id.startswith(".")
        if not (plain and 0 < len(_as_file_name(run_id)) < 255 and is_run(workspace / run_id)):
            raise UnknownError(f"There is no run {run_id[:_LONGEST_ID]!r}", "Give a run's id.")
        return workspace / run_id

    def resumable_run(self, run_id: str) -> Path:
        """Resuming reads the run's files again, for whatever questions the request has added."""
        root = self.run(run_id)
        settings = envelopes.load(root, layout.SETTINGS)
        is_audit = read_state(root).kind == "audit"
        for name in [settings.topic] if is_audit else settings.paths:
            path = os.path.normpath(root / name)
            if is_audit and Path(path).is_relative_to(self.setup.config.workspace):
                continue  # a pasted text, which the server itself stored
            try:
                self.path(path)
            except ForbiddenError:
                raise ForbiddenError(
                    f"The run {root.name} reads files that the server may not",
                    f"Restart it with --allow-folder DIR, or type: research resume {root.name}",
                ) from None
        return root

    def source(self, source: str) -> str:
        """A URL as it is, or a path made absolute."""
        name = local_path(source)
        if name is None:
            self._check_address(source.strip())
            return source
        return str(self.path(name))

    def path(self, name: str) -> Path:
        """The real path of a file or folder, if all that it leads to may be read."""
        from research_module.sources.library.walk import find_files

        if not _as_file_name(name).strip():
            raise InputError(f"{name!r} is not a path", "Name a file, a folder or a URL.")
        path = self._allowed(name, self.folders[0] / os.path.expanduser(name))  # noqa: PTH111
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on long names
            for found in find_files([path], excluded=[self.setup.config.workspace]).files:
                self._allowed(found.name, Path(found.path))
        return path

    def check_mission(self, name: str) -> None:
        """Its file may have been written by hand, and a link may have moved since."""
        from research_module.missions.definition import load_mission
        from research_module.missions.packs.inference import is_path

        mission, _ = load_mission(self.folders[0], name)
        for watch in filter(is_path, mission.watch):
            self.path(watch.target)

    def check_model(self, spec: str | None) -> None:
        runs_a_command = (spec or "").partition(":")[0].strip().lower() == "cli"
        if runs_a_command and spec != self.setup.config.model:
            raise ForbiddenError(
                "A request cannot choose a cli: model, which runs a command",
                "Set RESEARCH_MODEL where the server is started.",
            )

    def check_caps(self, budget_usd: float | None, minutes: float | None = None) -> None:
        config = self.setup.config
        if budget_usd is not None and budget_usd > config.budget_cap_usd:
            raise ForbiddenError(
                f"A budget of ${budget_usd:g} is over the server's cap, ${config.budget_cap_usd:g}",
                "Ask for less, or restart it with a higher RESEARCH_BUDGET_CAP_USD.",
            )
        if minutes is not None and minutes > config.time_cap_minutes:
            raise ForbiddenError(
                f"{minutes:g} minutes is over the server's time cap, {config.time_cap_minutes:g}",
                "Ask for less, or restart it with a higher RESEARCH_TIME_CAP_MINUTES.",
            )

    def _lowered_caps(self, root: Path, request: ResearchModuleInput) -> dict[str, object]:
        """A run started elsewhere may have higher caps of its own, which it must not keep here."""
        state, config = read_state(root), self.setup.config
        budget, minutes = request.explicit_caps()
        caps: dict[str, object] = {}
        if budget is None and state.budget_cap_usd > config.budget_cap_usd:
            caps["budget_cap_usd"] = config.budget_cap_usd
        if minutes is None and state.time_cap_minutes > config.time_cap_minutes:
            caps["time_cap_minutes"] = config.time_cap_minutes
        return caps

    def _followed_run(self, run_id: str, request: ResearchModuleInput) -> Path:
        root = self.run(run_id)
        if not request.sources:  # it then reads the earlier run's files again
            for name in envelopes.load(root, layout.SETTINGS).paths:
                if (root / name).exists():
                    self.path(str(root / name))
        return root

    def _allowed(self, name: str, path: Path) -> Path:
        real = Path(os.path.realpath(path))
        below = [real.relative_to(folder) for folder in self.folders if real.is_relative_to(folder)]
        if not below:
            raise ForbiddenError(
                f"{name} is, or links to, a place outside the folders that the server may read",
                "Restart it with --allow-folder DIR.",
            )
        # Keys live in hidden files, such as .env.local.
        if all(any(part.startswith(".") for part in path.parts) for path in below):
            raise ForbiddenError(f"{name} is hidden, and a request cannot name hidden files")
        return real

    def _check_address(self, url: str) -> None:
        """Only an early, clear refusal: the fetcher itself checks what every name resolves to."""
        from research_module.sources.fetch.guard import AddressGuard, is_public

        try:
            parts = urlsplit(url)
            host, port = parts.hostname or "", parts.port or {"http": 80}.get(parts.scheme, 443)
        except ValueError:
            raise InputError(f"{url} is not a valid URL") from None
        if parts.scheme not in ("http", "https") or not host:
            raise InputError(f"{url} is neither a path nor an http or https URL")
        addresses: list[str] = []
        with suppress(ValueError):  # a name
            is_public(host)
            addresses = [host]
        try:
            AddressGuard(self.setup.config.allow_private_hosts).check(host, port, addresses)
        except ServiceError as error:
            raise ForbiddenError(error.cause, error.next_step) from None


def _as_file_name(text: str) -> bytes:
    """Empty when no file could have that name."""
    try:
        return b"" if "\0" in text else os.fsencode(text)
    except UnicodeEncodeError:
        return b""
