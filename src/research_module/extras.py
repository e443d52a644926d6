"""Optional dependencies, and how to install one that is missing."""

import json
import shlex
from importlib import metadata, util
from typing import Any
from urllib.parse import urlsplit

from research_module.contracts.errors import InputError

_DISTRIBUTION = "research"


def require_extra(module: str, extra: str) -> None:
    """Raises InputError, with the install command, unless `module` can be imported."""
    if util.find_spec(module) is None:
        raise InputError(
            f"This needs the optional package {module}, which is not installed",
            _install_advice(extra),
        )


def _install_advice(extra: str) -> str:
    """Never a bare name: on a package index, that name is somebody else's project."""
    origin = _origin()
    if "url" not in origin:
        return f"In the project's folder, run: uv sync --inexact --extra {extra}"
    url: str = origin["url"]
    if origin.get("dir_info", {}).get("editable"):
        from urllib.request import url2pathname

        folder = shlex.quote(url2pathname(urlsplit(url).path))
        return f"Run: uv sync --inexact --project {folder} --extra {extra}"
    if repository := origin.get("vcs_info"):
        url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
    requirement = shlex.quote(f"{_DISTRIBUTION}[{extra}] @ {url}")
    return f"Run: uv tool install {requirement} (in an environment of your own, pip install it)"


def _origin() -> dict[str, Any]:
    try:
        return json.loads(metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return {}
