import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from research_module import ResearchModuleConfig
from tests.support import command_reference

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(PROJECT / "docs", tmp_path / "docs")
    shutil.copy(PROJECT / "README.md", tmp_path)
    return tmp_path


def test_the_command_reference_is_current():
    hint = "run: uv run python -m tests.support.command_reference"
    assert text_of(command_reference.PAGE) == command_reference.render(), hint


def test_every_setting_is_documented():
    page = text_of(PROJECT / "docs/configuration.md")
    assert [name for name in ResearchModuleConfig.model_fields if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`|^> .*?$", "", text_of(page), flags=re.M | re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]+)(?:#([^)]+))?\)", prose):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(page.parent / target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_shell_examples_use_real_commands_and_flags(page):
    commands = {context.command_path: context for context in command_reference.contexts()}
    script = "\n".join(examples(page, "(?:sh|bash|console)")).replace("\\\n", " ")
    for line in re.findall(r"(?:^|run |&& )(research [a-z].*)", script, re.MULTILINE):
        words = shlex.split(line.split(" | ")[0], comments=True)
        path = next(p for n in (4, 3, 2) if (p := " ".join(words[:n])) in commands)
        known = {flag for option in commands[path].command.params for flag in option.opts}
        assert {word for word in words if re.fullmatch("--[a-z-]+", word)} <= known, line


def test_the_readmes_first_command_prints_a_report(checkout, research):
    line = re.search(r"^uv run research (run .*)", text_of(PROJECT / "README.md"), re.MULTILINE)
    assert "journal" in research(*shlex.split(line[1])).stdout


def test_the_python_examples_run(checkout):
    script = "\n".join(examples(PROJECT / "docs/python.md", "python"))
    result = subprocess.run([sys.executable, "-c", script], cwd=checkout, capture_output=True)
    assert result.stdout.startswith(b"success"), result.stderr
    assert result.returncode == 0, result.stderr
