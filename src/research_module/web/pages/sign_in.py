"""A browser trades the server's token for a cookie."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from starlette.responses import Response

from research_module.web.access import SESSION_COOKIE, Access
from research_module.web.guard import SIGN_IN
from research_module.web.templating import page, see

router = APIRouter(prefix=SIGN_IN)


@router.get("")
def sign_in_page(request: Request) -> Response:
    access: Access = request.app.state.access
    return page("sign_in.html", error="") if access.token else see()


@router.post("")
def sign_in(request: Request, token: Annotated[str, Form()] = "") -> Response:
    access: Access = request.app.state.access
    if not access.is_token(token):
        return page("sign_in.html", 401, error="That is not this server's token.")
    response = see()
    secure = request.url.scheme == "https"
    response.set_cookie(SESSION_COOKIE, access.session(), httponly=True, secure=secure)
    return response
