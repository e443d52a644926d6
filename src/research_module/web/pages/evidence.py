"""The Evidence Board, and a source's whole stored text."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from research_module.api.proofs import EvidenceBoard, pieces_of, stored_text
from research_module.web.context import ReportedRunRoot, RunRoot
from research_module.web.templating import page

router = APIRouter(prefix="/runs/{run_id}")


@router.get("/evidence")
def evidence_board(
    root: ReportedRunRoot, claim: Annotated[list[str], Query(default_factory=list)]
) -> Response:
    board = EvidenceBoard(root)
    return page(
        "evidence.html",
        run_id=root.name,
        board=board,
        view=board.view,
        chosen=tuple(claim),
        proofs=board.proofs(claim),
    )


@router.get("/sources/{source_id}")
def source_page(root: RunRoot, source_id: str, start: int = 0, end: int = 0) -> Response:
    text = stored_text(root, source_id)
    pieces = pieces_of(text.document, (start, end))
    return page("source.html", run_id=root.name, source=text.source, pieces=pieces)
