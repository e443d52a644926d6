"""Search and read the vault. `vault_slug` names a project's own."""

from typing import Annotated

from fastapi import APIRouter, Query

from research_module.api import vault as api
from research_module.vault.views import Found, NoteView
from research_module.web.context import ServerLimits

router = APIRouter(prefix="/vault", tags=["vault"])


@router.get("/search")
def search_vault(
    limits: ServerLimits,
    q: Annotated[str, Query(max_length=2000)],
    limit: Annotated[int, Query(ge=1, le=200)] = 20,
    semantic: bool = False,
    kind: str | None = None,
    status: str | None = None,
    vault_slug: str | None = None,
) -> Found:
    """The same as `research vault search --json`."""
    return api.search_vault(
        limits.setup, q, slug=vault_slug, limit=limit, semantic=semantic, kind=kind, status=status
    )


@router.get("/notes/{note_id:path}")
def get_note(note_id: str, limits: ServerLimits, vault_slug: str | None = None) -> NoteView:
    return api.show_note(limits.setup, note_id, slug=vault_slug)
