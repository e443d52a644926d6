import json

import pytest

from research_module import extras
from research_module.contracts.errors import InputError
from research_module.extras import require_extra

GIT = {"url": "https://code.example/r.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("origin", "command"),
    [
        (GIT, "'research[mcp,pdf] @ git+https://code.example/r.git@abc'"),
        ({"url": "file:///a/r.whl", "archive_info": {}}, "'research[mcp,pdf] @ file:///a/r.whl'"),
        ({"url": "file:///a%20b", "dir_info": {"editable": True}}, "--project '/a b' --extra pdf"),
        ({}, "uv sync --inexact --extra pdf"),
    ],
)
def test_the_install_command_names_where_the_project_came_from(
    origin, command, tmp_path, monkeypatch
):
    installed = tmp_path / "research-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: research\nVersion: 1\n", encoding="utf-8")
    (installed / "direct_url.json").write_text(json.dumps(origin), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(extras.util, "find_spec", lambda module: module == "mcp")
    require_extra("mcp")
    with pytest.raises(InputError) as raised:
        require_extra("pdf")
    assert command in raised.value.next_step
