"""The vault browser."""

from typing import Annotated

from fastapi import APIRouter, Form, Query
from pydantic import BaseModel, Field
from starlette.responses import Response

from research_module.api import vault as api
from research_module.vault.search import split_at_matches
from research_module.vault.views import KINDS, STATUSES
from research_module.web.context import ServerLimits
from research_module.web.notes import note_html
from research_module.web.pages.paging import PAGE_SIZE, Paged
from research_module.web.templating import link, page, see

router = APIRouter(prefix="/vault")


class Browsing(BaseModel):
    q: str = Field(default="", max_length=2000)
    kind: str = ""
    status: str = ""
    vault: str = ""
    offset: int = Field(default=0, ge=0, le=100_000)


@router.get("")
def browse(wanted: Annotated[Browsing, Query()], limits: ServerLimits) -> Response:
    setup, offset = limits.setup, wanted.offset
    slug, kind, status = wanted.vault or None, wanted.kind or None, wanted.status or None
    if wanted.q.strip():
        found = api.search_vault(
            setup, wanted.q, slug=slug, kind=kind, status=status, limit=offset + PAGE_SIZE
        )
        hits = found.results[offset:]
    else:
        found = api.list_notes(
            setup, slug=slug, kind=kind, status=status, limit=PAGE_SIZE, offset=offset
        )
        hits = found.results
    return page(
        "vault.html",
        wanted=wanted,
        notes=Paged(hits, offset, found.total),
        warnings=found.warnings,
        projects=api.list_vaults(setup),
        pieces=split_at_matches,
        kinds=KINDS,
        statuses=STATUSES,
    )


@router.get("/lint")
def lint(limits: ServerLimits, vault: str = "") -> Response:
    found = api.lint_vault(limits.setup, slug=vault or None)
    return page("vault_lint.html", lint=found, vault=vault)


@router.get("/note")
def note_page(id: str, limits: ServerLimits, vault: str = "") -> Response:
    note = api.show_note(limits.setup, id, slug=vault or None)
    addresses = {
        to.target: link("vault", "note", id=to.id, vault=vault) for to in note.links if to.id
    }
    body = note_html(note.body, addresses)
    return page("note.html", note=note, body=body, vault=vault, statuses=STATUSES)


@router.post("/note")
def mark(
    id: str, status: Annotated[str, Form()], limits: ServerLimits, vault: str = ""
) -> Response:
    note = api.mark_note(limits.setup, id, status, slug=vault or None)
    return see("vault", "note", id=note.id, vault=vault)
