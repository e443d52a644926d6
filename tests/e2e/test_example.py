import shutil
from pathlib import Path

PROJECT = Path(__file__).parents[2]
EXAMPLE = PROJECT / "runs/example"


def test_the_example_verifies_and_is_latest_only_when_alone(research):
    shutil.copytree(EXAMPLE, research.run_folder("example"))
    assert research.json("verify")["run_id"] == "example"
    research("run", "How long are backups kept?", "-s", "handbook", "--id", "a", "--until", "scope")
    assert research.json("status")["run_id"] == "a"


def test_the_readme_quotes_the_example():
    readme = (PROJECT / "README.md").read_text(encoding="utf-8")
    report = (EXAMPLE / "03-synthesis/plan.md").read_text(encoding="utf-8")
    quoted = [line[2:] for line in readme.splitlines() if line.startswith("> ")]
    assert quoted
    assert [line for line in quoted if line not in report] == []
