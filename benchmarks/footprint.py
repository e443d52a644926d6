"""The size of a default install, and how soon its simplest commands answer."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from statistics import median

PROJECT = Path(__file__).parents[1]
_REPEATS = 11


def install(environment: Path) -> None:
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
    options = ["--compile-bytecode", "--exclude-newer", project["tool"]["uv"]["exclude-newer"]]
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, environment], check=True)
    command = ["uv", "pip", "install", "-q", "--python", environment, *options, PROJECT]
    subprocess.run(command, check=True)


def mebibytes(folder: Path) -> float:
    """On disk, as `du` counts."""
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 2**20


def seconds(command: list[str | Path], folder: Path) -> float:
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    times: list[float] = []
    for _ in range(_REPEATS):
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = folder / "environment"
        install(environment)
        packages = len(list(environment.glob("lib/*/site-packages/*.dist-info")))
        print(f"{f'{packages} packages, compiled':<28}{mebibytes(environment):>7.0f} MiB")
        shutil.copytree(PROJECT / "runs/example", folder / "runs/example")
        for argument in ("--help", "status"):
            taken = seconds([environment / "bin/research", argument], folder)
            print(f"{f'research {argument}':<28}{taken:>7.2f} s")


if __name__ == "__main__":
    main()
