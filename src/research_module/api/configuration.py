"""Settings come from the caller, then RESEARCH_* variables, .env.local, research.toml, defaults."""

import difflib
import io
import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_origin

from pydantic import ValidationError

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError
from research_module.text.saved import read_saved_text

_ENV_FILE = ".env.local"
_CONFIG_FILE = "research.toml"
_ALIASES = {"register": "report_register"}
_DECIMAL_COMMA = re.compile(r"\d+,\d{1,2}")


@dataclass(frozen=True)
class Setup:
    config: ResearchModuleConfig  # its folders are absolute
    env: Mapping[str, str]  # the process's variables over those of .env.local

    def with_workspace(self, workspace: Path | None) -> "Setup":
        if workspace is None:
            return self
        return Setup(self.config.model_copy(update={"workspace": _absolute(workspace)}), self.env)


def load_setup(given: ResearchModuleConfig | None = None) -> Setup:
    """Only the fields that were set on `given` override the other layers."""
    env = {**_read_env_file(Path(_ENV_FILE)), **{k: v for k, v in os.environ.items() if v}}
    values = _read_config_file(Path(_CONFIG_FILE))
    origins = {name: f"{_CONFIG_FILE}: {name}" for name in values}
    for name in [*_ALIASES, *ResearchModuleConfig.model_fields]:
        variable, field = f"RESEARCH_{name.upper()}", _ALIASES.get(name, name)
        if text := env.get(variable, "").strip():
            origins[field] = variable if variable in os.environ else f"{_ENV_FILE}: {variable}"
            values[field] = _from_text(field, text, origins[field])
    values |= given.model_dump(exclude_unset=True) if given else {}
    try:
        config = ResearchModuleConfig.model_validate(values)
    except ValidationError as error:
        raise _wrong_setting(error, origins) from None
    folders = {"workspace": _absolute(config.workspace)}
    if config.cache_dir:
        folders["cache_dir"] = _absolute(config.cache_dir)
    return Setup(config.model_copy(update=folders), env)


def _absolute(path: Path) -> Path:
    return path.expanduser().resolve()


def _read_env_file(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    from dotenv.parser import parse_stream

    values: dict[str, str] = {}
    for binding in parse_stream(io.StringIO(read_saved_text(path))):
        # The line may hold a key, so the message never repeats it.
        if binding.error or (binding.key and binding.value is None):
            text = binding.original.string
            line = binding.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            raise InputError(f"{path}, line {line}: not of the form NAME=value")
        if binding.key and binding.value:
            values[binding.key] = binding.value.strip()
    return values


def _read_config_file(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        values = tomllib.loads(read_saved_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}",
            "Text needs straight quotes, and numbers a decimal point.",
        ) from None
    return {_ALIASES.get(name, name): value for name, value in values.items()}


def _from_text(field: str, text: str, origin: str) -> Any:
    annotation = ResearchModuleConfig.model_fields[field].annotation
    if get_origin(annotation) is list:
        return [item.strip() for item in re.split("[,;]", text) if item.strip()]
    if get_origin(annotation) is dict:
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"{origin} must be a JSON object") from None
    if annotation is float and _DECIMAL_COMMA.fullmatch(text):
        return text.replace(",", ".")
    return text


def _wrong_setting(error: ValidationError, origins: Mapping[str, str]) -> InputError:
    fault = error.errors()[0]
    name, *rest = map(str, fault["loc"])
    where = ".".join([origins.get(name, name), *rest])
    if fault["type"] != "extra_forbidden":
        return InputError(f"{where} is {fault['input']!r}: {fault['msg']}")
    if name.lower().endswith(("key", "token")):
        return InputError(f"{where} is not a setting", f"Keys go in {_ENV_FILE} or a variable.")
    close = difflib.get_close_matches(name, ResearchModuleConfig.model_fields, 1, cutoff=0.5)
    return InputError(f"{where} is not a setting", f"Did you mean {close[0]}?" if close else "")
