"""Plays the steps of action.yml as a runner would, but for the install and other actions."""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))


@dataclass
class Played:
    failed: bool = False
    log: str = ""
    summary: str = ""
    steps: dict = field(default_factory=dict)
    outputs: dict = field(default_factory=dict)
    used: list = field(default_factory=list)  # the other actions whose turn came

    def commands(self):
        """The workflow commands that a runner would obey."""
        obeyed = re.sub(r"^::stop-commands::(\w+)$.*?^::\1::$", "", self.log, flags=re.M | re.S)
        return [line for line in obeyed.splitlines() if "::" in line or "##[" in line]


def play_action(checkout, inputs, **env):
    """Each call is a fresh runner with an empty cache."""
    temp = Path(tempfile.mkdtemp(dir=checkout.parent))
    (temp / "research-venv").symlink_to(sys.prefix)
    assert inputs.keys() <= ACTION["inputs"].keys()
    inputs = {name: about.get("default", "") for name, about in ACTION["inputs"].items()} | inputs
    summary = temp / "summary"
    summary.touch()
    env = {**os.environ, "RUNNER_TEMP": temp, "GITHUB_RUN_ID": "7", **env}
    played = Played()
    for step in ACTION["runs"]["steps"]:
        if step.get("id") == "install" or not _is_due(step.get("if", ""), inputs, played):
            continue
        if "uses" in step:
            played.used.append(step["uses"].partition("@")[0])
            continue
        assert step["env"] == {"ACTION_INPUTS": "${{ toJSON(inputs) }}"}
        own = {"ACTION_INPUTS": json.dumps(inputs), "GITHUB_STEP_SUMMARY": summary}
        _run(step, checkout, {**env, **own, "GITHUB_OUTPUT": temp / f"{step['id']}.out"}, played)
    played.summary = summary.read_text(encoding="utf-8")
    for name, about in ACTION["outputs"].items():
        step, key = re.fullmatch(r"\$\{\{ steps\.(\w+)\.outputs\.(\S+) }}", about["value"]).groups()
        played.outputs[name] = played.steps.get(step, {}).get("outputs", {}).get(key, "")
    return played


def _is_due(condition, inputs, played):
    if after := re.fullmatch(r"always\(\) && steps\.(\w+)\.outcome == 'success'", condition):
        return played.steps.get(after[1], {}).get("succeeded", False)
    assert condition in ("", "inputs.mission != ''")
    return not played.failed and (not condition or bool(inputs["mission"]))


def _run(step, checkout, env, played):
    env["GITHUB_OUTPUT"].touch()
    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=checkout,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback" not in done.stdout + done.stderr, done.stdout + done.stderr
    lines = env["GITHUB_OUTPUT"].read_text(encoding="utf-8").splitlines()
    outputs = dict(line.split("=", 1) for line in lines)
    played.steps[step["id"]] = {"succeeded": done.returncode == 0, "outputs": outputs}
    played.failed |= done.returncode != 0
    played.log += done.stdout + done.stderr
