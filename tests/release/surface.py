"""The public surface, as names by subject. Run as a module, it records additions in `surface/`.

`name!` is a required input, `--flag=` takes a value, and `*` stands for keys that are data.
"""

import asyncio
import inspect
import io
import json
import os
import re
import sys
import tempfile
import typing
from collections import defaultdict
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import yaml
from pydantic import BaseModel

import research_module
from research_module.api import audits, configuration, missions
from research_module.api.configuration import load_setup
from research_module.api.inputs import field_names
from research_module.api.limits import Limits
from research_module.api.mission_views import list_signals
from research_module.cli import cluster, terminal
from research_module.cli.main import run_command
from research_module.mcp.server import build_server
from research_module.missions.definition import Mission
from research_module.missions.kind import Kind, kind_files
from research_module.missions.memory import Delivery
from research_module.missions.webhook import payload_of
from research_module.temporal.receipts import Receipt
from tests.release.frozen import thaw
from tests.stand_in.server import StandIn
from tests.support.command_reference import contexts
from tests.support.missions import prices
from tests.support.served import app_client

RECORDS = Path(__file__).with_name("surface")
PROJECT = Path(__file__).parents[2]

_MAPS = re.compile(r"\.(by_\w+|\w+_artifacts|counts|verdicts|relevance|kept|statuses|kinds)$")
_COMMANDS = (
    "runs",
    "status finished",
    *(f"show {part} finished" for part in ("report", "brief", "aar", "dossier", "sources")),
    *(f"show {part} finished" for part in ("claims", "cost", "trace")),
    "export finished",
    "verify finished",
    "resume finished",
    "resume audit",
    "run Anything-at-all --source handbook --dry-run",
    "status absent",
    "doctor",
    "prune --keep 0 --dry-run",
    "skill install",
    "serve",
    "mission create more --kind pricing-watch --watch Acme=Acme/pricing.md",
    "mission run rivals",
    "mission status",
    "mission status rivals",
    "mission show output rivals",
    "mission kinds",
    *(f"vault {name}" for name in ("sync", "search caretaker", "list", "status", "lint")),
    *(f"vault {name}" for name in ("show survey", "links survey", "mark survey review")),
)


def _below(subject, key):
    return f"{subject}.{key}" if " ." in subject else f"{subject} .{key}"


class Names(defaultdict):
    def __init__(self):
        super().__init__(set)

    def add_value(self, subject, value):
        if isinstance(value, list):
            for item in value:
                self.add_value(f"{subject}[]", item)
        elif isinstance(value, dict):
            for key, item in value.items():
                key = "*" if _MAPS.search(subject) else key
                self[subject].add(key)
                self.add_value(_below(subject, key), item)

    def add_schema(self, subject, schema, root, *, given):
        """Only what is `given`, as an input, can be required."""
        if "$ref" in schema:
            target = root
            for key in schema["$ref"].split("/")[1:]:
                target = target[key]
            schema = target
        for choice in schema.get("anyOf", ()):
            self.add_schema(subject, choice, root, given=given)
        if "enum" in schema:
            self[f"{subject} is"] |= set(map(str, schema["enum"]))
        if "items" in schema:
            self.add_schema(f"{subject}[]", schema["items"], root, given=given)
        fields = schema.get("properties", {})
        if isinstance(values := schema.get("additionalProperties"), dict):
            fields = {**fields, "*": values}
        for name, field in fields.items():
            self[subject].add(name + "!" * (given and name in schema.get("required", ())))
            self.add_schema(_below(subject, name), field, root, given=given)

    def add_model(self, subject, model, *, given):
        schema = model.model_json_schema(False, mode="validation" if given else "serialization")
        self.add_schema(subject, schema, schema, given=given)

    def add_function(self, subject, function):
        for place, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
            variadic = parameter.kind == parameter.VAR_KEYWORD
            name = f"{place}:{name}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else name
            required = parameter.default is parameter.empty
            self[subject].add("**" if variadic else name + "!" * required)
        if inspect.iscoroutinefunction(function):
            self[subject].add("async!")
        result = typing.get_type_hints(function).get("return")
        if inspect.isclass(result) and issubclass(result, BaseModel):
            if result.__name__ in research_module.__all__:
                self[f"{subject} ->"].add(result.__name__)
            else:
                self.add_model(f"{subject} ->", result, given=False)


def python(names):
    names["research_module"] = set(research_module.__all__)
    for name in research_module.__all__:
        member = getattr(research_module, name)
        if inspect.isfunction(member):
            names.add_function(f"{name}()", member)
        elif issubclass(member, BaseModel):
            names.add_model(name, member, given=not name.endswith("Output"))
        else:
            for method, function in inspect.getmembers(member, inspect.isfunction):
                names.add_function(f"{name}.{method}()", function)
    for name, fields in (
        ("research", field_names().values()),
        ("audit_report", audits.OPTIONS),
        ("run_mission", missions.OPTIONS),
    ):
        names[f"{name}(**)"] = {alias for alias, field in field_names().items() if field in fields}


def commands(names):
    for context in contexts():
        found = names[context.command_path]
        found |= set(getattr(context.command, "commands", ()))
        arguments = [p for p in context.command.params if p.param_type_name == "argument"]
        found |= {f"<{n}>" + "!" * p.required for n, p in enumerate(arguments, 1)}
        for option in (p for p in context.command.params if p not in arguments):
            value = "" if option.is_flag else "=..." if option.multiple else "="
            found |= {flag + value + "!" * option.required for flag in option.opts}


def json_outputs(names):
    def printed(function, *arguments):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
            function(*arguments)
        return json.loads(out.getvalue())

    Path("Acme/pricing.md").write_text(prices(pro="$69"))
    Path("Acme/changelog.html").unlink()
    Path("runs/vault/notes/alone.md").write_text("It links to nothing.")
    with patch("research_module.web.server.serve", lambda *arguments: arguments[-1]("URL")):
        for command in _COMMANDS:
            output = printed(run_command, [*command.split(), "--json"])
            if command == "show trace finished":  # an event's other keys depend on the step
                output["events"] = [{key: output["events"][0][key] for key in ("time", "event")}]
            names.add_value(command, output)
    names.add_value("submit", printed(cluster._present, [Receipt(run_id="a", topic="b")], True))
    names.add_value("interrupted", printed(terminal.interrupted, True))
    signals = list_signals("rivals", load_setup())
    delivery = Delivery.model_construct(id="d", signal_ids=[signals[0].id], unread=[])
    names.add_value("webhook", payload_of("rivals", delivery, signals))


def routes(names):
    document = app_client().get("/openapi.json").json()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {re.sub(r'{\w+}', '_', path)}"
            names[route] |= {code for code in operation["responses"] if code.startswith("2")}
            for parameter in operation.get("parameters", ()):
                name = parameter["name"]
                if parameter["in"] != "path":
                    names[route].add(name + "!" * parameter["required"])
                names.add_schema(_below(route, name), parameter["schema"], document, given=True)
            body = operation.get("requestBody", {})
            names[route] |= {"body" + "!" * body.get("required", False)} if body else set()
            for code, part in {"body": body, **operation["responses"]}.items():
                subject = {"body": f"{route} <-", "4XX": "4XX ->"}.get(code, f"{route} ->")
                schema = part.get("content", {}).get("application/json", {}).get("schema", {})
                if code != "422":
                    names.add_schema(subject, schema, document, given=code == "body")


def mcp(names):
    server = build_server(Limits.of(load_setup()))
    report = json.loads(Path("runs/finished/03-synthesis/report.json").read_bytes())["data"]
    for tool in asyncio.run(server.list_tools()):
        names["tools"].add(tool.name)
        names[tool.name] = set()
        names.add_schema(tool.name, tool.input_schema, tool.input_schema, given=True)
    for tool, arguments in (
        ("get_status", {"run_id": "finished"}),
        ("read_report", {"run_id": "finished"}),
        ("read_report", {"run_id": "audit"}),
        ("get_evidence", {"run_id": "finished", "claim_id": report["claims"][0]["id"]}),
        ("list_runs", {}),
        ("search_vault", {"query": "caretaker"}),
        ("list_missions", {}),
        ("read_digest", {"name": "rivals"}),
    ):
        reply = asyncio.run(server.call_tool(tool, arguments))
        names.add_value(f"{tool} ->", reply.structured_content)


def settings(names):
    names.add_model("research.toml", research_module.ResearchModuleConfig, given=True)
    names["research.toml"] |= set(configuration._ALIASES)
    names.add_model("missions/NAME.toml", Mission, given=True)
    names.add_model("missions/kinds/NAME.toml", Kind, given=True)
    names["missions/NAME.toml .kind is"] = set(kind_files(Path("missions")))
    for path in (PROJECT / "src").rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        names["variables"] |= set(re.findall(r'"(RESEARCH_[A-Z_]+|[A-Z]+_API_KEY)"', text))


def action(names):
    definition = yaml.safe_load((PROJECT / "action.yml").read_bytes())
    for side in ("inputs", "outputs"):
        names[side] = {n + "!" * bool(d.get("required")) for n, d in definition[side].items()}


PARTS = {p.__name__: p for p in (python, commands, json_outputs, routes, mcp, settings, action)}


def current(part):
    names = Names()
    with tempfile.TemporaryDirectory() as folder, chdir(thaw(folder)), StandIn() as web:
        env = {"PATH": os.environ["PATH"], "RESEARCH_LOCAL_MODELS": "false", **web.env()}
        with patch.dict(os.environ, env, RESEARCH_CACHE_DIR=f"{folder}/cache", clear=True):
            PARTS[part](names)
    return dict(names)


def recorded(part):
    lines = (RECORDS / f"{part}.txt").read_text(encoding="utf-8").splitlines()
    return {subject: set(names.split()) for subject, names in (x.split(":", 1) for x in lines)}


def breaks(released, now):
    """What would stop a program that was written against `released`."""
    faults = []
    for subject, names in released.items():
        found = now.get(subject, set())
        gone = {name.rstrip("!") for name in names} - {name.rstrip("!") for name in found}
        faults += [f"{subject}: {name} is gone" for name in sorted(gone)]
        faults += [f"{subject}: {n} is required" for n in sorted(found - names) if n[-1] == "!"]
    return faults


def record():
    """Writes nothing if anything released would be dropped."""
    surface = {part: current(part) for part in PARTS}
    if faults := [fault for part in PARTS for fault in breaks(recorded(part), surface[part])]:
        sys.exit("\n".join(faults))
    for part, names in surface.items():
        lines = (" ".join([f"{subject}:", *sorted(names[subject])]) for subject in sorted(names))
        (RECORDS / f"{part}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record()
