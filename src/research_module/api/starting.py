"""Turns a request into a run's settings, and finds every F1 before anything is created."""

import os
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

from research_module.api.configuration import Setup
from research_module.api.inputs import ResearchModuleInput
from research_module.api.paths import (
    local_path,
    portable,
    relative_to_run,
    require_writable_workspace,
)
from research_module.api.workspace import LATEST, find_run, is_run, new_run_id, read_state
from research_module.contracts import layout
from research_module.contracts.errors import InputError
from research_module.contracts.settings import DEPTH_BOUNDS, RunSettings
from research_module.engine import envelopes
from research_module.engine.redaction import Redactor

# Chosen by the keys present, which may change between two starts of the same line.
_CHOSEN_BY_KEYS = {"models", "researchers", "searches"}
_AS_TYPED = {
    "paths": "source",
    "urls": "source",
    "from_run": "from",
    "report_register": "register",
    "requested_model": "model",
    "requested_providers": "provider",
    "vault_slug": "vault",
}


def plan_run(request: ResearchModuleInput, setup: Setup) -> tuple[Path, RunSettings]:
    """Checks a new run's input, and creates nothing."""
    require_writable_workspace(setup.config.workspace)
    _refuse_secrets(request, setup)
    root = setup.config.workspace / (request.run_id or new_run_id(request.topic))
    if root.exists() and not is_run(root):
        raise InputError(f"{root} exists and is not a run", "Use another --id.")
    return root, _settings_for(request, setup, root)


def _refuse_secrets(request: ResearchModuleInput, setup: Setup) -> None:
    typed = {
        "The topic": request.topic,
        "--source": "\n".join(request.sources),
        "--domain-notes": request.domain_notes or setup.config.domain_notes,
    }
    redactor = Redactor(setup.env)
    for place, text in typed.items():
        if variable := redactor.variable_in(text):
            raise InputError(
                f"{place} holds the value of {variable}, which the run would store and send",
                "Take it out and start again.",
            )


def _settings_for(request: ResearchModuleInput, setup: Setup, root: Path) -> RunSettings:
    from research_module.wiring.selection import select_services

    config = setup.config
    paths, urls = _split_sources(request.sources)
    earlier = _earlier_run(request, setup, root)
    web = request.web or not (paths or urls)
    vault_slug = request.vault_slug
    if earlier:
        inherited = envelopes.load(earlier, layout.SETTINGS)
        vault_slug = vault_slug or inherited.vault_slug
        web = request.web or (inherited.web and not (paths or urls or request.offline))
        if not (paths or urls):
            paths = [path for name in inherited.paths if (path := earlier / name).exists()]
    if request.offline and (web or urls):
        raise InputError(
            "--offline forbids the web, and this run needs it",
            "Name local files or folders with --source, and drop --web.",
        )
    if request.since and request.since > date.today():
        raise InputError(f"--since {request.since} is in the future")
    depth = request.depth or config.depth
    settings = RunSettings(
        topic=portable(request.topic),
        paths=list(dict.fromkeys(relative_to_run(path, root) for path in paths)),
        urls=urls,
        web=web,
        offline=request.offline,
        depth=depth,
        max_claims=request.max_claims,
        allow_domains=request.allow_domains,
        deny_domains=request.deny_domains,
        since=request.since,
        report_register=request.report_register or config.report_register,
        domain_notes=portable(request.domain_notes or config.domain_notes),
        inference_depth=request.inference_depth or config.inference_depth,
        requested_model=request.model,
        requested_providers=request.providers,
        local_models=config.local_models,
        canary_first=config.phase_3_canary_first,
        max_retries=config.max_retries_per_call,
        offline_scoper=request.offline_scoper,
        min_scoper_turns=config.min_scoper_turns,
        first_compaction_turn=config.first_compaction_turn,
        recurring_compaction_turns=config.recurring_compaction_turns,
        compaction_ratio=config.compaction_ratio,
        from_run=relative_to_run(earlier, root) if earlier else None,
        vault_slug=vault_slug or config.vault_slug,
    ).model_copy(update=_bounds(request, DEPTH_BOUNDS[depth]._asdict()))
    return select_services(settings, config, setup.env)


def differing_settings(settings: RunSettings, root: Path) -> list[str]:
    stored = envelopes.load(root, layout.SETTINGS)
    return [
        name
        for name in RunSettings.model_fields
        if name not in _CHOSEN_BY_KEYS and getattr(settings, name) != getattr(stored, name)
    ]


def require_same_settings(settings: RunSettings, root: Path) -> None:
    if names := differing_settings(settings, root):
        differing = dict.fromkeys(_AS_TYPED.get(name, name) for name in names)
        raise InputError(
            f"The run {root.name} exists with different input: {', '.join(differing)}",
            "Repeat its first command exactly (only caps may differ), or use another --id.",
        )


def _bounds(request: ResearchModuleInput, defaults: dict[str, int]) -> dict[str, int]:
    bounds = {name: getattr(request, name) or default for name, default in defaults.items()}
    if request.refutations and request.refutations > bounds["votes"]:
        raise InputError(f"--refutations {request.refutations} is more than the votes cast")
    bounds["refutations"] = min(bounds["refutations"], bounds["votes"])
    return bounds


def _split_sources(sources: list[str]) -> tuple[list[Path], list[str]]:
    paths: list[Path] = []
    urls: list[str] = []
    for source in sources:
        if (name := local_path(source)) is None:
            urls.append(_web_address(portable(source.strip())))
        else:
            paths.append(_readable_path(name))
    return paths, list(dict.fromkeys(urls))


def _web_address(source: str) -> str:
    try:
        parts = urlsplit(source)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        raise InputError(f"--source {source} is not a valid URL") from None
    if parts.username or parts.password:
        raise InputError("A --source URL cannot hold a login", "Save the page and name the file.")
    if not usable:
        raise InputError(f"--source {source} is neither a path nor an http or https URL")
    return source


def _readable_path(source: str) -> Path:
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path.expanduser raises on ~nobody
    if not source.strip() or not os.path.exists(path):  # noqa: PTH110 - and exists on long names
        hint = "A web address needs https:// in front." if source.startswith("www.") else ""
        raise InputError(
            f"--source {portable(source)} does not exist",
            hint or "Name a file, a folder or a URL.",
        )
    if not os.access(path, os.R_OK):
        raise InputError(f"--source {portable(source)} cannot be read: permission denied")
    return path


def _earlier_run(request: ResearchModuleInput, setup: Setup, later: Path) -> Path | None:
    if request.from_run is None:
        return None
    reference = request.from_run
    if reference == LATEST and is_run(later):  # the same line again: by now, it is the latest
        followed = envelopes.load(later, layout.SETTINGS).from_run
        reference = os.path.normpath(later / followed) if followed else reference
    root = find_run(setup.config.workspace, reference)
    state = read_state(root)
    if state.kind != "research" or state.unfinished_phases():
        raise InputError(
            f"The run {root.name} has no report to follow up",
            f"Finish it first: research resume {root.name}",
        )
    return root
