"""A logged-in coding agent's CLI as a model: no shell, an empty folder, and its tools off."""

import asyncio
import json
import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import JsonValue

from research_module.contracts.calls import Call, Charge
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError, ServiceError, ServiceFault
from research_module.contracts.models import ModelRequest
from research_module.prompting.fitting import estimate_tokens
from research_module.providers.accounts import VENDORS
from research_module.providers.cli_commands import DENY_EVERY_TOOL, command_for
from research_module.providers.prices import FREE, Usage, with_price
from research_module.providers.schemas import strict_schema
from research_module.providers.tree import Tree

_CONTEXT_TOKENS = 100_000
_ARGUMENT_CONTEXT_TOKENS = 32_000  # Linux allows 128 KiB in one argument
_SECONDS = 900
_AGENT_OVERHEAD_TOKENS = 20_000  # its own system prompt going in, and its thinking coming out
_PLACEHOLDER = re.compile(r"\{(prompt|prompt_file|schema_file|policy_file)\}")
# Agents replace `@path` with that file's text, and a source's words must not make them.
_MENTION = re.compile(r"(?<![\w.])@")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FAULTS: list[tuple[str, ServiceFault]] = [
    (r"log ?in|logged|sign in|auth|api.key|\b401\b", "auth"),
    (r"usage limit|hit your .{0,20}limit|quota|credit", "quota"),
    (r"rate.?limit|\b429\b", "rate_limit"),
    (r"too long|context (length|window)", "too_large"),
    (r"overloaded|\b5\d\d\b|connection|timed out", "unavailable"),
]


class CliModel:
    successor = None

    def __init__(self, name: str, config: ResearchModuleConfig, env: Mapping[str, str]) -> None:
        self.spec = f"cli:{name}"
        self._name = name
        self._command = command_for(name, config)
        self._rates = with_price(FREE, config.prices.get(self.spec))
        self._env = {**os.environ, **env}
        if self._command.is_preset:
            # With a key the agent would bill that key, outside the budget, and not its login.
            keys = {key for vendor in VENDORS.values() for key in vendor.key_variables}
            self._env = {key: value for key, value in self._env.items() if key not in keys}
        self._program = self._find(self._command.arguments[0])
        as_argument = self._uses("prompt")
        guess = _ARGUMENT_CONTEXT_TOKENS if as_argument else _CONTEXT_TOKENS
        self.context_tokens = config.context_tokens or guess

    def complete(self, request: ModelRequest) -> Call[str]:
        parts = filter(None, [request.system, request.shared, request.prompt])
        prompt = _MENTION.sub("＠", "\n\n".join(parts)).replace("\0", "")
        schema = json.dumps(strict_schema(request.json_schema))
        most = Usage(
            input=len(prompt.encode("utf-8", "replace")) + _AGENT_OVERHEAD_TOKENS,
            output=request.max_output_tokens + _AGENT_OVERHEAD_TOKENS,
        )
        return Call(
            kind="model",
            vendor="cli",
            model=self._name,
            request={"prompt": prompt, "schema": schema},
            send=lambda _job: self._send(prompt, schema),
            parse=lambda raw: self._command.read(Tree(raw)["stdout"].text).text,
            charge=lambda raw: self._charge(prompt, Tree(raw)["stdout"].text),
            ceiling_usd=self._rates.ceiling(most),
        )

    def _find(self, program: str) -> Path:
        found = shutil.which(Path(program).expanduser(), path=self._env.get("PATH"))
        if found is None:
            raise InputError(
                f"{self.spec} needs the program `{program}`, which is not on the PATH",
                "Install it and log in, or choose another model with --model.",
            )
        return Path(found).absolute()

    def _uses(self, placeholder: str) -> bool:
        return any(f"{{{placeholder}}}" in argument for argument in self._command.arguments)

    def _charge(self, prompt: str, printed: str) -> Charge:
        output = self._command.read(printed)
        guess = Usage(input=estimate_tokens(prompt), output=estimate_tokens(output.text))
        return self._rates.charge(output.usage or guess)

    async def _send(self, prompt: str, schema: str) -> JsonValue:
        with TemporaryDirectory(prefix="research-") as scratch:
            folder = Path(scratch, "empty")
            folder.mkdir()
            arguments = self._arguments(Path(scratch), prompt, schema)
            stdin = "" if self._uses("prompt") or self._uses("prompt_file") else prompt
            try:
                status, stdout, stderr = await _run(arguments, stdin, folder, self._env)
            except TimeoutError:
                cause = f"{self.spec} gave no answer in {_SECONDS // 60} minutes"
                raise ServiceError("timeout", cause, maybe_billed=True) from None
            except OSError as error:
                raise self._failure(error.strerror or "it could not be started") from None
        output = self._command.read(stdout)
        if status or output.error or not output.text.strip():
            said = output.error or self._command.read(stderr).error or (stderr + stdout).strip()
            raise self._failure(_COLOUR.sub("", said).replace(scratch, "") or "it printed nothing")
        return {"stdout": stdout}

    def _arguments(self, scratch: Path, prompt: str, schema: str) -> list[str]:
        values = {"prompt": prompt}
        files = {"prompt_file": ("prompt.txt", prompt), "schema_file": ("schema.json", schema)}
        files["policy_file"] = ("policy.toml", DENY_EVERY_TOOL)
        for placeholder, (name, text) in files.items():
            if self._uses(placeholder):
                (scratch / name).write_text(text, encoding="utf-8", errors="replace")
                values[placeholder] = str(scratch / name)
        rest = self._command.arguments[1:]
        filled = [_PLACEHOLDER.sub(lambda found: values[found[1]], argument) for argument in rest]
        return [str(self._program), *filled]

    def _failure(self, said: str) -> ServiceError:
        for name, secret in self._env.items():
            if name.endswith(("_KEY", "_TOKEN")) and len(secret) >= 8:
                said = said.replace(secret, "[key]")
        said = " ".join(said.split())[-300:]
        matching: list[ServiceFault] = [
            fault for pattern, fault in _FAULTS if re.search(pattern, said, re.IGNORECASE)
        ]
        return ServiceError(
            matching[0] if matching else "bad_request",
            f"{self.spec} failed: {said}",
            f"Run `{self._program.name}` yourself to check that it is logged in and up to date.",
        )


async def _run(
    arguments: list[str], stdin: str, folder: Path, env: Mapping[str, str]
) -> tuple[int, str, str]:
    watched, held = os.pipe()
    tether = [sys.executable, "-I", "-S", str(Path(__file__).with_name("tether.py")), str(watched)]
    process = None
    try:
        process = await asyncio.create_subprocess_exec(
            *tether,
            *arguments,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            cwd=folder,
            env={**env, "PWD": str(folder)},
            pass_fds=[watched],
            start_new_session=True,
        )
        async with asyncio.timeout(_SECONDS):
            stdout, stderr = await process.communicate(stdin.encode("utf-8", "replace"))
        status = await process.wait()
        return status, stdout.decode("utf-8", "replace"), stderr.decode("utf-8", "replace")
    finally:
        os.close(watched)
        os.close(held)
        if process:
            await process.wait()
