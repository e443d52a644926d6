"""Every failure as a status code with its cause: JSON under /api, and a page elsewhere."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from research_module.api.field_errors import without_flags
from research_module.api.limits import ForbiddenError
from research_module.contracts.errors import (
    BusyError,
    FailureCategory,
    InputError,
    IntegrityError,
    ResearchError,
    ServiceError,
    UnknownError,
)
from research_module.render.plain import printable
from research_module.web.templating import page

_LONGEST_MESSAGE = 1000
_STATUS_CODES: dict[type[ResearchError], int] = {
    ForbiddenError: 403,
    UnknownError: 404,
    BusyError: 409,
    InputError: 400,
    ServiceError: 502,
}


class Failure(BaseModel):
    status: str = "failed"
    failure_category: FailureCategory
    message: str


def status_code_of(error: ResearchError) -> int:
    return next((code for kind, code in _STATUS_CODES.items() if isinstance(error, kind)), 500)


def is_api(request: Request) -> bool:
    return request.scope["path"].startswith(("/api/", "/openapi.json"))


def failure_response(
    request: Request, code: int, error: ResearchError, headers: Mapping[str, str] | None = None
) -> Response:
    message = printable(str(error))[:_LONGEST_MESSAGE]
    if is_api(request):
        failure = Failure(failure_category=error.category, message=without_flags(message))
        return JSONResponse(failure.model_dump(), code, headers)
    return page("failure.html", code, title=HTTPStatus(code).phrase, message=message)


def handle_failures(app: FastAPI) -> None:
    for kind in (ResearchError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _respond)


def _respond(request: Request, error: Exception) -> Response:
    match error:
        case ResearchError():
            return failure_response(request, status_code_of(error), error)
        case RequestValidationError():
            return failure_response(request, 422, InputError(_first_fault(error)))
        case HTTPException():
            cause = InputError(f"{error.detail}: {request.method} {request.scope['path']}")
            return failure_response(request, error.status_code, cause, error.headers)
        case _:
            bug = IntegrityError(f"Internal error: {type(error).__name__}", "See the server's log.")
            return failure_response(request, 500, bug)


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        return f"The body is not valid JSON: {fault['ctx']['error']}"
    name = ".".join(map(str, fault["loc"][1:]))
    if not name:
        return "The body must be a JSON object, sent with Content-Type: application/json"
    if fault["type"] == "extra_forbidden":
        return f"{name} is not an option that a request may give"
    return f"{name}: {fault['msg']}"
