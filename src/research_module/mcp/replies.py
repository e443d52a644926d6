"""The one way out of the server, so that no tool can forget the fence."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError
from pydantic_core import to_jsonable_python

from research_module.api.fencing import fenced_data
from research_module.api.field_errors import without_flags
from research_module.contracts.errors import ResearchError
from research_module.prompting.fence import FENCE_RULE, fence

Reply = dict[str, Any]  # the SDK would wrap a `type` alias in {"result": ...}


def fencing(tool: Callable[..., Reply]) -> Callable[..., Reply]:
    @wraps(tool)
    def call(**arguments: Any) -> Reply:
        try:
            reply: dict[str, Any] = to_jsonable_python(tool(**arguments))
        except ResearchError as error:  # its cause may name a file or quote a page
            raise ToolError(f"{error.category}: {fence(without_flags(str(error)))}") from None
        return {"notice": FENCE_RULE} | {key: fenced_data(item, key) for key, item in reply.items()}

    return call
