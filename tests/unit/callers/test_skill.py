import json
import re
import shlex
from pathlib import Path

import pytest
import typer
import yaml

from research_module.api import agent_skill
from research_module.api.agent_skill import AGENTS, install_skill, skill_texts
from research_module.cli.main import app, run_command

DOCS = Path(__file__).parents[3] / "docs"
ENTRY = Path(".claude/skills/research/SKILL.md")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


def changes():
    return {file.path.name: file.change for file in install_skill(["claude"], user=False).files}


def command_of(words):
    command = typer.main.get_command(app)
    for word in words:
        if not hasattr(command, "commands"):
            break
        assert word in command.commands, f"no such command: {words}"
        command = command.commands[word]
    return command


def flags_of(command):
    return {flag for parameter in command.params for flag in parameter.opts}


def test_every_command_and_flag_that_the_skill_mentions_exists():
    spans = re.findall("`([^`\n]+)`", "\n".join(skill_texts().values()))
    commands = [shlex.split(span)[1:] for span in spans if span.startswith("research ")]
    assert len(commands) > 20
    for words in commands:
        assert {word for word in words if word.startswith("--")} <= flags_of(command_of(words))
    lone_flags = {span.split()[0] for span in spans if span.startswith("--")}
    assert lone_flags <= flags_of(command_of(["run"])) | {"--fenced"}


def test_every_command_that_can_fence_is_told_to():
    for span in re.findall("`research ([^`\n]+)`", "\n".join(skill_texts().values())):
        words = shlex.split(span)
        assert "--fenced" in words or "--fenced" not in flags_of(command_of(words)), span


def test_the_default_is_a_valid_skill_in_both_shared_folders():
    install_skill([], user=False)
    for parent in (".agents", ".claude"):
        folder = Path(parent, "skills/research")
        _, front, body = (folder / "SKILL.md").read_text(encoding="utf-8").split("---\n", 2)
        about = yaml.safe_load(front)
        assert about["name"] == folder.name
        assert 0 < len(about["description"]) <= 1024
        linked = {folder / link for link in re.findall(r"\]\((.+?)\)", body)}
        assert linked == set(folder.glob("references/*"))


@pytest.mark.parametrize(
    ("agent", "user", "folder"),
    [
        ("Claude Code", True, "home/.claude/skills"),
        ("gemini-cli", False, "project/.agents/skills"),
        ("GitHub Copilot", True, "home/.agents/skills"),
        ("windsurf", False, "project/.windsurf/skills"),
        ("windsurf", True, "home/.codeium/windsurf/skills"),
        ("zcode", False, "project/.zcode/skills"),
    ],
)
def test_an_agent_gets_its_own_folder_and_no_other(tmp_path, agent, user, folder):
    install_skill([agent], user=user)
    assert list(tmp_path.rglob("SKILL.md")) == [tmp_path / folder / "research/SKILL.md"]


def test_an_upgrade_replaces_only_the_files_nobody_edited(monkeypatch):
    changes()
    assert set(changes().values()) == {"current"}
    edited = ENTRY.parent / "references/runs.md"
    edited.write_bytes(mine := edited.read_bytes() + b"Always use --depth low.\n")
    ENTRY.write_bytes(ENTRY.read_bytes().replace(b"\n", b"\r\n"))  # git's doing is no edit
    newer = {name: f"{text}New advice.\n" for name, text in skill_texts().items()}
    monkeypatch.setattr(agent_skill, "skill_texts", lambda: newer)

    assert changes().items() >= {"SKILL.md": "upgraded", "runs.md": "edited"}.items()
    assert b"New advice." in ENTRY.read_bytes()
    assert edited.read_bytes() == mine


@pytest.mark.parametrize("mine", [b"My own research skill.\n", b"", "Mine".encode("utf-16")])
def test_a_skill_of_the_same_name_is_kept(capsys, mine):
    ENTRY.parent.mkdir(parents=True)
    ENTRY.write_bytes(mine)
    assert run_command(["skill", "install"]) == 0
    assert "Kept your version" in capsys.readouterr().out
    assert ENTRY.read_bytes() == mine


def test_an_agent_with_no_skills_folder_gets_the_text(capsys):
    assert run_command(["skill", "install", "--agent", "aider"]) == 0
    text = capsys.readouterr().out
    assert text.startswith("# research") and "# Reading results" in text
    assert "references/" not in text
    assert not list(Path().iterdir())


def test_an_unknown_agent_installs_nothing_and_lists_the_known(capsys):
    assert run_command(["skill", "install", "--agent", "claude", "--agent", "hal", "--json"]) == 2
    assert "windsurf" in json.loads(capsys.readouterr().out)["message"]
    assert not list(Path().iterdir())


def test_the_manual_names_every_agent():
    manual = (DOCS / "agents.md").read_text(encoding="utf-8")
    assert [agent for agent in AGENTS if f"`{agent}`" not in manual] == []
