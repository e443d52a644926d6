"""`worker` and `submit`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from research_module.cli import options, terminal
from research_module.contracts.errors import InputError

if TYPE_CHECKING:
    from research_module.api.configuration import Setup
    from research_module.temporal.receipts import Receipt
    from research_module.temporal.workflows import MissionJob

app = typer.Typer()

Address = Annotated[str | None, Option(metavar="HOST:PORT", help="The Temporal server.")]
Namespace = Annotated[str | None, Option(metavar="NAME", help="Its namespace.")]
TaskQueue = Annotated[str | None, Option(metavar="NAME", help="The queue; research by default.")]

_CONNECTION = ("address", "namespace", "task_queue")
_NOT_FOR_THE_RUN = (*_CONNECTION, "topic", "file", "mission", "wait", "as_json")
_MISSION_ONLY = ("research", "require_baseline")
_MISSION_TOO = ("budget", "time", "model", "run_id")


@app.command()
def worker(
    context: typer.Context,
    slots: Annotated[int, Option(metavar="N", min=1, help="Phases to run at once.")] = 4,
    address: Address = None,
    namespace: Namespace = None,
    task_queue: TaskQueue = None,
    as_json: options.Json = False,
) -> None:
    """Work on submitted runs, as one of many machines on Temporal."""
    setup = _setup(context.params)
    import asyncio

    from research_module.temporal.worker import work

    asyncio.run(work(setup, slots, terminal.say))
    terminal.say("Stopped. Other workers take over what was unfinished.")
    if as_json:
        terminal.out_json({"state": "stopped"})


@app.command()
def submit(
    context: typer.Context,
    topic: Annotated[str, Argument(metavar="[TOPIC]", help="One question to research.")] = "",
    file: Annotated[
        Path | None, Option("--file", "-f", metavar="FILE", help="Topics, one a line.")
    ] = None,
    mission: Annotated[str | None, Option(metavar="NAME", help="Run this mission.")] = None,
    wait: Annotated[bool, Option("--wait", help="Wait, and exit as the runs did.")] = False,
    run_id: Annotated[
        str | None, Option("--id", metavar="KEY", help="The run's id, or the start of each id.")
    ] = None,
    budget: Annotated[
        float | None, Option(metavar="USD", help="The most that all the runs together may spend.")
    ] = None,
    time: Annotated[
        float | None, Option(metavar="MINUTES", help="The most working time of each run.")
    ] = None,
    source: options.Sources = None,
    web: options.Web = False,
    offline: options.Offline = False,
    model: options.Model = None,
    provider: options.Providers = None,
    depth: options.Depth = None,
    angles: options.Angles = None,
    rounds: options.Rounds = None,
    max_sources: options.MaxSources = None,
    votes: options.Votes = None,
    refutations: options.Refutations = None,
    concurrency: options.Concurrency = None,
    words: options.Words = None,
    max_claims: options.MaxClaims = None,
    allow_domain: options.AllowDomains = None,
    deny_domain: options.DenyDomains = None,
    since: options.Since = None,
    register: options.Register = None,
    domain_notes: options.DomainNotes = None,
    inference_depth: options.InferenceDepth = None,
    offline_scoper: options.OfflineScoper = False,
    vault: options.Vault = None,
    research: Annotated[
        bool, Option("--research", help="With --mission: research its strongest signals.")
    ] = False,
    require_baseline: Annotated[
        bool, Option("--require-baseline", help="With --mission: fail if its baseline is gone.")
    ] = False,
    address: Address = None,
    namespace: Namespace = None,
    task_queue: TaskQueue = None,
    as_json: options.Json = False,
) -> int:
    """Hand a topic, a file of topics or a mission to the workers."""
    if sum(map(bool, (topic, file, mission))) != 1:
        raise InputError("Give one of TOPIC, --file and --mission", "See: research submit --help")
    flags = _given_flags(context.params, for_mission=bool(mission))
    setup = _setup(context.params)
    import asyncio

    from research_module.api.batches import plan_batch
    from research_module.temporal import submission

    order = (
        _mission_job(mission, flags, setup) if mission else plan_batch(topic, file, flags, setup)
    )
    receipts = asyncio.run(submission.submit(order, setup, terminal.say, key=run_id, wait=wait))
    return _present(receipts, as_json)


def _setup(params: Mapping[str, Any]) -> Setup:
    from research_module.api.configuration import load_setup
    from research_module.contracts.config import ResearchModuleConfig
    from research_module.extras import require_extra

    require_extra("temporal")
    given = {f"temporal_{name}": params[name] for name in _CONNECTION if params[name]}
    return load_setup(ResearchModuleConfig.model_validate(given))


def _given_flags(params: Mapping[str, Any], *, for_mission: bool) -> dict[str, Any]:
    flags = {
        name: value
        for name, value in params.items()
        if name not in _NOT_FOR_THE_RUN and value is not False and value not in (None, (), [])
    }
    for name in flags:
        if name not in _MISSION_TOO and (name in _MISSION_ONLY) != for_mission:
            verb = "does not apply to" if for_mission else "needs"
            raise InputError(f"--{name.replace('_', '-')} {verb} --mission")
    return flags


def _mission_job(name: str, flags: Mapping[str, Any], setup: Setup) -> MissionJob:
    from research_module.api.mission_jobs import check_mission
    from research_module.temporal.workflows import MissionJob

    runs = check_mission(name, {flag: flags.get(flag) for flag in _MISSION_TOO}, setup)
    return MissionJob(
        name=name,
        runs_before=runs,
        research="research" in flags,
        require_baseline="require_baseline" in flags,
        budget=flags.get("budget"),
        time=flags.get("time"),
        model=flags.get("model"),
        heartbeat_seconds=setup.config.temporal_heartbeat_seconds,
    )


def _present(receipts: Sequence[Receipt], as_json: bool) -> int:
    from dataclasses import asdict

    from research_module.temporal.receipts import verdict_on

    status, code = verdict_on(receipts)
    if as_json:
        runs = [asdict(receipt) for receipt in receipts]
        terminal.out_json({"status": status, "exit_code": code, "runs": runs})
        return code
    for receipt in receipts:
        category = f" ({receipt.failure_category})" if receipt.failure_category else ""
        detail = receipt.plan_path if receipt.status == "success" else None
        cap = "" if receipt.budget_cap_usd is None else f"may spend ${receipt.budget_cap_usd:g}"
        terminal.out(
            f"{receipt.run_id}\t{receipt.status}{category}\t{detail or receipt.message or cap}"
        )
    return code
