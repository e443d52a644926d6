"""How each coding agent's CLI is started, and where its answer is in what it prints."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError
from research_module.providers.prices import Usage
from research_module.providers.tree import Tree

DENY_EVERY_TOOL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'


@dataclass(frozen=True)
class Output:
    text: str
    error: str = ""
    usage: Usage | None = None


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    read: Callable[[str], Output]
    is_preset: bool = True


def command_for(name: str, config: ResearchModuleConfig) -> Command:
    if name in config.cli_commands:
        return Command(_split(name, config.cli_commands[name]), Output, is_preset=False)
    if name not in _PRESETS:
        known = ", ".join(dict.fromkeys([*_PRESETS, *config.cli_commands]))
        raise InputError(
            f"There is no command for cli:{name}",
            f"Use one of {known}, or add {name} under [cli_commands] in research.toml.",
        )
    return _PRESETS[name]


def _split(name: str, template: str) -> list[str]:
    try:
        arguments = shlex.split(template)
    except ValueError:
        arguments = []
    if not arguments:
        raise InputError(
            f"The command for cli:{name} is empty or has an unclosed quote",
            "Correct it under [cli_commands] in research.toml.",
        )
    return arguments


def _read_claude(printed: str) -> Output:
    reply = Tree.loads(printed)
    result = next(iter(reply.of_type("result")), reply)  # a list when the user has set `verbose`
    if result["is_error"] or not result["result"]:
        return Output("", result["result"].text or result["subtype"].text or result.text)
    usage = result["usage"]
    cached = usage["cache_read_input_tokens"].count
    read = usage["input_tokens"].count + usage["cache_creation_input_tokens"].count + cached
    counted = Usage(input=read, cached=cached, output=usage["output_tokens"].count)
    return Output(result["result"].text, usage=counted if usage else None)


def _read_codex(printed: str) -> Output:
    events = Tree([Tree.loads(line).value for line in printed.split("\n")])
    items = Tree([event["item"].value for event in events.of_type("item.completed")])
    messages, failed = items.of_type("agent_message"), events.of_type("turn.failed")
    if failed or not messages:
        errors = [event["error"] for event in failed] or events.of_type("error")
        return Output("", errors[-1]["message"].text if errors else "")
    for turn in events.of_type("turn.completed"):
        usage = Usage(
            input=turn["usage"]["input_tokens"].count,
            cached=turn["usage"]["cached_input_tokens"].count,
            output=turn["usage"]["output_tokens"].count,
        )
        return Output(messages[-1]["text"].text, usage=usage)
    return Output(messages[-1]["text"].text)


def _read_gemini(printed: str) -> Output:
    reply = Tree.loads(printed[max(printed.find("{"), 0) :])  # notices can come first
    return Output(reply["response"].text, reply["error"]["message"].text)


_CODEX_TOOLS = (
    *("shell_tool", "view_image", "image_generation", "browser_use", "computer_use"),
    *("apps", "plugins", "hooks", "goals", "multi_agent", "sleep_tool"),
)
_PRESETS = {
    "claude": Command(
        shlex.split(
            'claude -p --output-format json --tools "" --strict-mcp-config --setting-sources= '
            "--no-session-persistence"
        ),
        _read_claude,
    ),
    "codex": Command(
        [
            *shlex.split("codex exec --skip-git-repo-check --ephemeral --json --sandbox read-only"),
            "--ignore-user-config",  # its MCP servers are tools too
            '--config=web_search="disabled"',
            "--config=agents.enabled=false",
            *(f"--config=features.{feature}=false" for feature in _CODEX_TOOLS),
            *("--output-schema", "{schema_file}", "-"),
        ],
        _read_codex,
    ),
    "gemini": Command(
        # The folder is our own and empty, so there is nothing in it to distrust.
        shlex.split(
            "gemini --output-format json --skip-trust --policy {policy_file} -p 'Reply as asked.'"
        ),
        _read_gemini,
    ),
}
