"""Uses an installed copy, or one extra of it, in the current folder. `.ci/check-install` runs it.

Where the extra is missing, it fails with what the command said.
"""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.release.frozen import thaw
from tests.support.command import PROGRAM, Command
from tests.support.handbook import FACTS, QUESTION
from tests.support.sites import Site, page

research = Command(Path.cwd())


@contextmanager
def running(*command):
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(30)


def default():
    report = research("run", QUESTION, "--source", "handbook", "--offline").stdout
    assert all(fact in report for fact in FACTS), report
    research("verify")
    research("export", "--format", "html")
    research("export", "--format", "docx")
    research("audit", "report.md", "--offline", expect=1)
    research("mission", "run", "rivals")
    research("skill", "install")


def pdf():
    path = research.json("export", "finished", "--format", "pdf")["path"]
    assert Path(path).read_bytes().startswith(b"%PDF")


def web():
    with running(PROGRAM, "serve", "--port", "0", "--json") as server:
        announced = "".join(iter(lambda: server.stdout.readline() or "}\n", "}\n")) + "}"
        with httpx.Client(base_url=json.loads(announced)["url"], timeout=60) as client:
            for path in ("/", "/static/app.js", "/static/tokens.css", "/api/runs/finished/report"):
                client.get(path).raise_for_status()


def mcp():
    client = {"name": "check", "version": "1"}
    opening = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    with running(PROGRAM, "mcp") as server:
        for message in (
            {"id": 1, "method": "initialize", "params": opening},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "list_runs", "arguments": {}}},
        ):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            reply = json.loads(server.stdout.readline()) if "id" in message else None
    assert reply["result"]["structuredContent"]["total"] == 3, reply


def temporal():
    usage = research("submit", "short", expect=2).stderr
    assert "too short" in usage, usage
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    os.environ["RESEARCH_TEMPORAL_ADDRESS"] = f"127.0.0.1:{port}"
    start = ("temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port)
    os.environ["TEMPORAL_VERSION_CHECK_DISABLED"] = "1"
    no_calling_home = "--dynamic-config-value=frontend.enableServerVersionCheck=false"
    with running(*start, no_calling_home, "--log-level", "never") as server:
        next(line for line in server.stdout if port in line)
        with running(PROGRAM, "worker"):
            research("submit", QUESTION, "--source", "handbook", "--offline", "--wait")


def browser():
    script = "<div id=root></div><script>root.innerHTML = '<h1>Plans</h1><p>Pro: $49'</script>"
    with Site() as site:
        watch = f"Acme={site.serve('/pricing', page(script))}"
        research("mission", "create", "scripted", "--kind", "pricing-watch", "--watch", watch)
        research("mission", "run", "scripted")


def duckduckgo():
    """Short of a search, which would leave the machine."""
    research("run", QUESTION, "--dry-run", RESEARCH_SEARCHES="duckduckgo")
    from ddgs.ddgs import DDGS
    from ddgs.engines import ENGINES

    assert DDGS(timeout=1).text and "duckduckgo" in ENGINES["text"]


if __name__ == "__main__":
    thaw(Path.cwd())
    globals()[sys.argv[1]]()
