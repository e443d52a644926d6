"""The sentences that code, not a writer, puts into a report."""

import tomllib
from functools import cache
from pathlib import Path


def phrase(language: str, name: str, **values: str | int) -> str:
    """In English when there is no translation."""
    translations = _phrases()[name]
    return translations.get(language, translations["en"]).format(**values)


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
