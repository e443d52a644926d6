"""Optional dependencies, and how to install one that is missing."""

import json
import shlex
from importlib import metadata, util
from typing import Any
from urllib.parse import urlsplit

from research_module.contracts.errors import InputError

_DISTRIBUTION = "research"
_MODULES = {
    "browser": ["playwright"],
    "duckduckgo": ["ddgs"],
    "mcp": ["mcp"],
    "pdf": ["typst"],
    "temporal": ["temporalio"],
    "web": ["fastapi", "uvicorn", "python_multipart"],
}


def lacks_extra(extra: str) -> bool:
    return not all(map(util.find_spec, _MODULES[extra]))


def require_extra(extra: str) -> None:
    if lacks_extra(extra):
        raise InputError(
            f"This needs the {extra} extra, which is not installed",
            f"Run: {install_command(extra)}",
        )


def install_command(extra: str) -> str:
    """Never a bare name: on a package index, that name is somebody else's project."""
    origin = _origin()
    if "url" not in origin:
        return f"uv sync --inexact --extra {extra} (in the project's folder)"
    url: str = origin["url"]
    if origin.get("dir_info", {}).get("editable"):
        from urllib.request import url2pathname

        folder = shlex.quote(url2pathname(urlsplit(url).path))
        return f"uv sync --inexact --project {folder} --extra {extra}"
    if repository := origin.get("vcs_info"):
        url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
    # Installing a tool again removes the extras that are not named.
    extras = ",".join(name for name in _MODULES if name == extra or not lacks_extra(name))
    requirement = shlex.quote(f"{_DISTRIBUTION}[{extras}] @ {url}")
    return f"uv tool install {requirement} (in an environment of your own, pip install it)"


def _origin() -> dict[str, Any]:
    try:
        return json.loads(metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return {}
