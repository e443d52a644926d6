"""`research doctor`: what is ready, and a fix for what is not. It spends nothing."""

import asyncio
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from research_module.api.configuration import Setup, load_setup
from research_module.api.paths import require_writable_workspace
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import ResearchError
from research_module.contracts.health import Finding
from research_module.wiring.services import cache_folder

_LOW_DISK_BYTES = 500 * 2**20


class Health(BaseModel):
    model_config = ConfigDict(defer_build=True)

    ok: bool
    findings: list[Finding]

    def __bool__(self) -> bool:
        return self.ok


def check_health(config: ResearchModuleConfig | None = None) -> Health:
    from research_module.wiring.health import check_services

    try:
        setup = load_setup(config)
    except ResearchError as error:
        return Health(ok=False, findings=[_failed("settings", error)])
    # In a thread, because the caller may already be inside an event loop.
    with ThreadPoolExecutor(1) as thread:
        services = thread.submit(asyncio.run, check_services(setup.config, setup.env)).result()
    findings = [*_folders(setup), _full_text_search(), *services]
    return Health(ok=all(finding.level != "fail" for finding in findings), findings=findings)


def _folders(setup: Setup) -> list[Finding]:
    return [
        _folder("workspace", setup.config.workspace, "RESEARCH_WORKSPACE"),
        _folder("cache", cache_folder(setup.config, setup.env), "RESEARCH_CACHE_DIR"),
    ]


def _folder(topic: str, folder: Path, variable: str) -> Finding:
    try:
        require_writable_workspace(folder)
    except ResearchError:
        fix = f"Set {variable} to a folder that can be written."
        return Finding(topic=topic, level="fail", detail=f"{folder} cannot be written", fix=fix)
    free = shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free
    detail = f"{folder}, {free / 2**30:.1f} GiB free"
    if free < _LOW_DISK_BYTES:
        return Finding(topic=topic, level="warn", detail=detail, fix="Free some disk space.")
    return Finding(topic=topic, level="ok", detail=detail, fix="")


def _full_text_search() -> Finding:
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
    except sqlite3.Error:
        fix = "Use a Python whose SQLite has it: uv python install 3.12"
        return Finding(topic="index", level="fail", detail="SQLite lacks FTS5", fix=fix)
    return Finding(topic="index", level="ok", detail=f"SQLite {sqlite3.sqlite_version}", fix="")


def _failed(topic: str, error: ResearchError) -> Finding:
    return Finding(topic=topic, level="fail", detail=error.cause, fix=error.next_step)
