import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from research_module import ResearchModuleConfig
from research_module.api.configuration import load_setup
from research_module.api.research_skills import read_skills
from research_module.cli.main import run_command
from research_module.missions.kind import load_kind
from tests.release import surface
from tests.release.frozen import thaw
from tests.support import command_reference
from tests.support.in_process import run_phases_in_process
from tests.support.missions import prices
from tests.support.served import app_client
from tests.support.sites import Site

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(page, language):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)
    return [text for fence, text in blocks if re.fullmatch(language, fence)]


def pages_with(language):
    """The README's commands have tests of their own, and the benchmarks take minutes."""
    pages = [p for p in PAGES[1:] if examples(p, language) and p.name != "benchmarks.md"]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(PROJECT / "docs", tmp_path / "docs")
    shutil.copy(PROJECT / "README.md", tmp_path)
    return tmp_path


def test_the_command_reference_is_current():
    hint = "run: uv run python -m tests.support.command_reference"
    assert text_of(command_reference.PAGE) == command_reference.render(), hint


def test_every_setting_is_documented():
    page = text_of(PROJECT / "docs/configuration.md")
    assert [name for name in ResearchModuleConfig.model_fields if f"`{name}`" not in page] == []


def test_every_variable_tool_and_action_input_is_documented():
    manual = "\n".join(map(text_of, PAGES))
    names = surface.recorded("settings")["variables"] | surface.recorded("mcp")["tools"]
    names = names.union(*surface.recorded("action").values())
    assert [name for name in names if not re.search(f"[` ]{name}[`=]", manual)] == []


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
    script = "\n".join(examples(page, "(?:sh|shell)?")).replace("\\\n", " ")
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


@pytest.fixture
def readers_folder(checkout, monkeypatch):
    """What the examples assume: an earlier run, its vault, a report and a price list."""
    thaw(checkout)
    shutil.rmtree("missions")
    for name in ("missions", "interrupted"):
        shutil.rmtree(f"runs/{name}")
    Path("runs/finished").rename("runs/20261225-heat-pumps")
    Path("report.md").write_text("A single file can be at most 5 GB ([a](handbook/limits.md)).")
    Path("docs/pricing.md").write_text(prices())
    monkeypatch.setenv("HOME", str(checkout))
    run_phases_in_process(monkeypatch)


@pages_with("sh")
def test_the_shell_examples_run(page, readers_folder, stand_in, monkeypatch, capsys):
    script = "".join(examples(page, "sh")).replace("\\\n", " ")
    for name, value in stand_in.env().items():
        monkeypatch.setenv(name, value)
    with Site() as acme:
        acme.serve("/", f"<h1>Acme</h1><p>{'The Pro plan costs $49 a month. ' * 9}</p>")
        script = script.replace("https://acme.example", acme.url)
        script = script.replace("http://localhost:11434", stand_in.url)
        assert not re.search(r"://(?!127\.0\.0\.1:)", script), "it would leave this machine"
        for line in script.splitlines():
            match shlex.split(line, comments=True):
                case ["research", *arguments]:
                    assert run_command(arguments) == 0, (line, capsys.readouterr().err)
                case ["export", setting]:
                    monkeypatch.setenv(*setting.split("=", 1))
                case ["$EDITOR", path]:
                    Path(path).write_bytes(Path(path).read_bytes().replace(b"cron", b"Airflow"))
                case ["curl", address, "--json", body]:
                    path = address.removeprefix("localhost:8420")
                    app_client().post(path, json=json.loads(body)).raise_for_status()
                case ["curl", address]:
                    app_client().get(address.removeprefix("localhost:8420")).raise_for_status()
                case _:
                    pytest.fail(f"It cannot be run, so fence it as `shell`: {line}")


@pages_with("toml")
def test_the_toml_examples_load(page, checkout):
    for text in examples(page, "toml"):
        Path("research.toml").write_text(text, encoding="utf-8")
        if "[types." in text:
            assert load_kind(Path("research.toml")).outputs
        else:
            assert load_setup().config.model_fields_set - {"workspace", "cache_dir", "local_models"}


def test_the_example_skill_loads(checkout):
    [text] = examples(PROJECT / "docs/pipeline.md", "markdown")
    Path("skills/drug-trials").mkdir(parents=True)
    Path("skills/drug-trials/SKILL.md").write_text(text, encoding="utf-8")
    found = read_skills(ResearchModuleConfig())
    assert ([skill.name for skill in found.skills], found.warnings) == (["drug-trials"], [])


def test_the_example_workflow_step_uses_real_inputs():
    [text] = examples(PROJECT / "docs/scheduling.md", "yaml")
    assert set(yaml.safe_load(text)[-1]["with"]) <= surface.recorded("action")["inputs"]
