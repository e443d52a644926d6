"""A report's fixed wording in its own language."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

type Wording = Mapping[str, str]


def wording_for(language: str) -> Wording:
    languages = all_wording()
    return languages.get(language.partition("-")[0].lower(), languages["en"])


@cache
def all_wording() -> Mapping[str, Wording]:
    path = files("research_module.render") / "wording.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
