"""A mission over local files, in the current folder."""

from pathlib import Path

from research_module import run_mission
from research_module.api import mission_views
from research_module.api.configuration import load_setup
from research_module.api.mission_creation import create_mission

NAME = "rivals"


def prices(starter="$19", pro="$49", storage="100 GB"):
    return (
        "# Pricing\n\n| Plan | Price | Storage |\n|---|---|---|\n"
        f"| Starter | {starter} / month | 10 GB |\n| Pro | {pro} / month | {storage} |\n"
        "| Business | $199 / month | 900 GB |\n"
    )


class Desk:
    def __init__(self):
        self.file = Path("missions", f"{NAME}.toml")
        self.home = Path("runs", "missions", NAME)

    def write(self, path, text):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")

    def create(self, files=None, *, kind="competitive-intel", us=None, watch=()):
        """A file's subject is its folder."""
        files = {"Acme/pricing.md": prices()} if files is None and not watch else files or {}
        for path, text in files.items():
            self.write(path, text)
        watches = [*(f"{Path(path).parts[0]}={path}" for path in files), *watch]
        return create_mission(NAME, load_setup(), kind=kind, watch=watches, us=us)

    def start(self, files=None, **options):
        self.create(files, **options)
        output = self.run()
        assert (output.status, output.baseline, output.signals) == ("success", True, [])
        return output

    def run(self, files=None, **options):
        for path, text in (files or {}).items():
            self.write(path, text)
        return run_mission(NAME, **options)

    def reprice(self, pro, **options):
        return self.run({"Acme/pricing.md": prices(pro=pro)}, **options)

    def edit(self, old, new):
        self.write(self.file, self.file.read_text(encoding="utf-8").replace(old, new, 1))

    def view(self, name, *arguments, **options):
        return getattr(mission_views, name)(NAME, load_setup(), *arguments, **options)

    def text(self, part="digest"):
        return self.view("show_output", part=part)

    def section(self, role, heading):
        output = next(o for o in self.view("latest_outputs") if o.role == role)
        return next(section for section in output.sections if section.heading == heading)
