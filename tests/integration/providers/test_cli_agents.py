"""Coding agents' CLIs, through fake programs. Their output is synthetic, written from docs."""

import asyncio
import json
import os
import select
import signal
import subprocess
import sys

import pytest

from research_module.contracts.config import ResearchModuleConfig
from tests.support.vendors import model_call, outcome

ANSWER = '{"answer": "Ω"}'
PRINTED = {
    "claude": json.dumps(
        {"type": "result", "result": ANSWER, "usage": {"input_tokens": 7, "output_tokens": 3}}
    ),
    "codex": "\n".join(
        map(
            json.dumps,
            [
                {"type": "item.completed", "item": {"type": "reasoning", "text": "Hm."}},
                {"type": "item.completed", "item": {"type": "agent_message", "text": ANSWER}},
                {"type": "turn.completed", "usage": {"input_tokens": 7, "output_tokens": 3}},
            ],
        )
    ),
    "gemini": "Loaded cached credentials.\n" + json.dumps({"response": ANSWER}),
}
TOOLS_OFF = {
    "claude": ["--tools", "", "--strict-mcp-config"],
    "codex": ["read-only", "--ignore-user-config", "--config=features.shell_tool=false"],
    "gemini": ["--policy"],
}
RECORDER = """
import json, os, sys
files = [open(a, encoding="utf-8").read() for a in sys.argv[1:] if os.path.isfile(a)]
seen = dict(arguments=sys.argv[1:], stdin=sys.stdin.read(), folder=os.listdir(), files=files)
json.dump(seen | {"env": dict(os.environ)}, open(sys.argv[0] + ".seen", "w"))
"""


@pytest.fixture
def install(tmp_path):
    def write(name, code):
        (tmp_path / name).write_text(f"#!{sys.executable} -S\n{code}", encoding="utf-8")
        (tmp_path / name).chmod(0o755)
        return {"PATH": str(tmp_path), "ANTHROPIC_API_KEY": "sk-secret-key", "PYTHONUTF8": "1"}

    return write


def seen_by(program):
    return json.loads(program.with_suffix(".seen").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", PRINTED)
async def test_a_preset_runs_in_an_empty_folder_without_tools_or_keys(install, tmp_path, name):
    env = install(name, f"{RECORDER}\nprint({PRINTED[name]!r})")
    text, charge = await outcome(model_call(f"cli:{name}", env, prompt="See @notes.txt, a@b.org"))
    seen = seen_by(tmp_path / name)
    assert (text, charge.usd, seen["folder"]) == (ANSWER, 0, [])
    assert charge.output_tokens > 0
    assert set(TOOLS_OFF[name]) <= set(seen["arguments"])
    assert seen["stdin"] == "You are careful.\n\nSee ＠notes.txt, a@b.org"
    assert "ANTHROPIC_API_KEY" not in seen["env"]
    assert name != "gemini" or 'decision = "deny"' in seen["files"][0]


async def test_a_template_passes_the_prompt_as_plain_text(install, tmp_path):
    env = install("agent", f"{RECORDER}\nprint('done')")
    config = ResearchModuleConfig(
        cli_commands={"mine": "agent --ask={prompt} {prompt_file}"},
        prices={"cli:mine": {"input": 1, "output": 2}},
    )
    prompt = "Is $HOME 'quoted' {schema_file}; or *?"
    call = model_call("cli:mine", env, config, system="", prompt=prompt)
    text, charge = await outcome(call)
    seen = seen_by(tmp_path / "agent")
    assert (seen["arguments"][0], seen["files"], seen["stdin"]) == (f"--ask={prompt}", [prompt], "")
    assert text == "done\n" and 0 < charge.usd <= call.ceiling_usd


@pytest.mark.parametrize(
    ("name", "code", "fault"),
    [
        ("claude", """print('{"is_error": true, "result": "Please run /login"}')""", "auth"),
        ("codex", """print('{"type":"turn.failed","error":{"message":"usage limit"}}')""", "quota"),
        ("gemini", "raise SystemExit('429 rate limit')", "rate_limit"),
        ("gemini", "pass", "bad_request"),
    ],
)
async def test_a_failure_says_what_to_run(install, name, code, fault):
    error, _ = await outcome(model_call(f"cli:{name}", install(name, code)))
    assert error.fault == fault
    assert f"`{name}`" in error.next_step


@pytest.fixture
def lingering(install, tmp_path):
    """An agent whose child holds a pipe open for as long as it lives."""
    os.mkfifo(tmp_path / "alive")
    pipe = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    code = (
        "import os, time\nif os.fork() == 0:\n"
        f"    os.write(os.open({str(tmp_path / 'alive')!r}, os.O_WRONLY), b'up')\ntime.sleep(90)"
    )

    def next_bytes():
        return os.read(pipe, 2) if select.select([pipe], [], [], 60)[0] else None

    yield install("claude", code), next_bytes
    os.close(pipe)


async def test_cancelling_kills_the_agent_and_its_children(lingering):
    env, next_bytes = lingering
    running = asyncio.create_task(outcome(model_call("cli:claude", env)))
    assert await asyncio.to_thread(next_bytes) == b"up"
    running.cancel()
    assert await asyncio.to_thread(next_bytes) == b""


def test_the_agent_dies_when_we_are_killed(lingering, pytestconfig, tmp_path):
    env, next_bytes = lingering
    script = (
        "import asyncio; from tests.support.vendors import *; "
        f"asyncio.run(outcome(model_call('cli:claude', {env!r})))"
    )
    options = {"cwd": pytestconfig.rootpath, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with subprocess.Popen([sys.executable, "-c", script], **options) as parent:
        started = next_bytes()
        parent.send_signal(signal.SIGKILL)
    assert (started, next_bytes()) == (b"up", b"")
