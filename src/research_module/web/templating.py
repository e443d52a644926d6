"""Renders pages. Every value is escaped, and stripped of control and direction codes."""

import mimetypes
import re
from datetime import UTC, datetime
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse, RedirectResponse, Response

from research_module.render.plain import printable
from research_module.text.counting import counted

_AGES = ((86_400, "day"), (3600, "hour"), (60, "minute"))


def page(template: str, status_code: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_environment().get_template(template).render(values), status_code)


def download(data: bytes, name: str) -> Response:
    """Always an attachment, so that nothing made from a source opens as a page of this site."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return Response(data, headers={"Content-Disposition": disposition}, media_type=media_type)


def link(*segments: str, **query: object) -> str:
    """An address on this server. Empty query values are left out."""
    path = "/" + "/".join(quote(segment, safe="", errors="replace") for segment in segments)
    given = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def see(*segments: str, **query: object) -> RedirectResponse:
    return RedirectResponse(link(*segments, **query), 303)


def lines_of(field: str) -> list[str]:
    return [line.strip() for line in field.splitlines() if line.strip()]


def _ago(moment: datetime | None) -> str:
    if moment is None:
        return "never"
    seconds = (datetime.now(UTC) - moment.astimezone(UTC)).total_seconds()
    for length, unit in _AGES:
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def _usd(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.{2 if seconds < 1 else 1}f} s"
    return f"{int(seconds // 60)} min {int(seconds % 60)} s"


def is_web_address(text: str) -> bool:
    return re.match(r"https?://", text, re.IGNORECASE) is not None


def _printable(value: object) -> object:
    return printable(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("research_module.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    extensible: Any = environment  # its tables are typed as holding only Jinja's own functions
    extensible.filters.update(ago=_ago, usd=_usd, duration=_duration, counted=counted)
    extensible.tests.update(web_address=is_web_address)
    extensible.globals.update(link=link)
    return environment
