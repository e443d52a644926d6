"""The application: routes, screens and static files behind one guard."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from research_module.api.limits import Limits
from research_module.web.access import Access
from research_module.web.failures import Failure, handle_failures
from research_module.web.guard import LARGEST_BODY, Guard
from research_module.web.pages import audits as audit_pages
from research_module.web.pages import evidence, sign_in, workbench
from research_module.web.pages import missions as mission_pages
from research_module.web.pages import runs as run_pages
from research_module.web.pages import vault as vault_pages
from research_module.web.routes import audits, missions, reports, runs, vault

_HERE = Path(__file__).parent
_TOKENS = _HERE.parent / "render" / "templates" / "tokens.css"


def create_app(
    limits: Limits, access: Access, is_stopping: Callable[[], bool] = lambda: False
) -> FastAPI:
    """`is_stopping` lets event streams end, which would otherwise hold up a shutdown."""
    app = FastAPI(
        title="research",
        summary="Start and follow research runs, audits and missions, and search the vault.",
        version=version("research"),
        docs_url=None,  # FastAPI's two pages load their scripts from a CDN
        redoc_url=None,
    )
    app.state.limits, app.state.access, app.state.is_stopping = limits, access, is_stopping
    for routes in (runs, reports, audits, missions, vault):
        app.include_router(
            routes.router,
            prefix="/api",
            responses={"4XX": {"model": Failure, "description": "Refused, with the cause"}},
            max_body_size=LARGEST_BODY,
        )
    for pages in (run_pages, evidence, workbench, audit_pages, mission_pages, vault_pages, sign_in):
        app.include_router(pages.router, include_in_schema=False, max_body_size=LARGEST_BODY)
    app.add_route("/static/tokens.css", lambda _: FileResponse(_TOKENS), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    handle_failures(app)
    app.add_middleware(Guard, access)
    return app
