"""Reads a TOML file that a person edits. An error names the line and the field."""

import difflib
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from research_module.contracts.errors import InputError
from research_module.text.saved import read_saved_text

type Place = tuple[str | int, ...]

_HEADER = re.compile(r"\s*(\[\[?)([^\[\]=,]+)\]\]?\s*(?:#.*)?")
_KEY = re.compile(r"""\s*+([\w."'-]++(?: ++[\w."'-]++)*+)\s*=""")
_AT_LINE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class TomlFile:
    def __init__(self, path: Path) -> None:
        self._name = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        self._text = read_saved_text(path)

    def read[T: Table](self, model: type[T]) -> T:
        try:
            return model.model_validate(tomllib.loads(self._text))
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None
        except RecursionError:
            raise self.wrong((), "it is nested too deeply") from None
        except ValidationError as error:
            raise self._field_error(error, model) from None
        except ValueError:
            raise self.wrong((), "it holds a number with too many digits") from None

    def wrong(self, place: Place, problem: str, next_step: str = "") -> InputError:
        lines = dict(self._places())
        known = (lines[place[:n]] for n in range(len(place), 0, -1) if place[:n] in lines)
        field = ".".join(part for part in place if isinstance(part, str))
        where = ", ".join(filter(None, [f"{self._name}, line {next(known, 1)}", field]))
        return InputError(f"{where}: {problem}", next_step or "Correct the file and try again.")

    def _syntax_error(self, message: str) -> InputError:
        lines = self._text.rstrip("\n").split("\n")
        found = _AT_LINE.search(message)
        number = min(int(found[1]) if found and found[1] else len(lines), len(lines))
        key = _KEY.match(lines[number - 1])
        where = f"{self._name}, line {number}" + (f", {key[1]}" if key else "")
        return InputError(
            f"{where}: not valid TOML ({_AT_LINE.sub('', message)})",
            "Text needs straight quotes, paths forward slashes, and numbers a decimal point.",
        )

    def _field_error(self, error: ValidationError, model: type[Table]) -> InputError:
        # A misspelt field is also a missing one, and the misspelling is the better news.
        fault = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        if fault["type"] == "missing":
            return self.wrong(fault["loc"], "this field is missing")
        if fault["type"] != "extra_forbidden":
            # The value is never repeated: it may be a secret in the wrong place.
            return self.wrong(fault["loc"], fault["msg"].removeprefix("Value error, "))
        schema = model.model_json_schema()
        tables = [schema, *schema.get("$defs", {}).values()]
        names = sorted({name for table in tables for name in table.get("properties", {})})
        name = str(fault["loc"][-1])
        if name in names:
            hint = "It belongs elsewhere: a line is part of the [table] above it."
        else:
            close = difflib.get_close_matches(name, names, 1)
            hint = f"Did you mean {close[0]}?" if close else ""
        return self.wrong(fault["loc"], "there is no such field here", hint)

    def _places(self) -> Iterator[tuple[Place, int]]:
        counts = Counter[Place]()
        table: Place = ()
        for number, line in enumerate(self._text.split("\n"), 1):
            if header := _HEADER.fullmatch(line):
                *parents, last = _names(header[2])
                table = ()
                for name in parents:
                    table = _with_index((*table, name), counts)
                counts[(*table, last)] += header[1] == "[["
                table = _with_index((*table, last), counts)
                yield table, number
            elif key := _KEY.match(line):
                yield (*table, *_names(key[1])), number


def _names(dotted: str) -> list[str]:
    return [name.strip(" \"'") for name in dotted.split(".")]


def _with_index(place: Place, counts: Counter[Place]) -> Place:
    return (*place, counts[place] - 1) if counts[place] else place
