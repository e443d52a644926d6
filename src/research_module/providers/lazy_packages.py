"""Loads a package's re-exported names only when they are asked for.

`import anthropic` loads 3,500 modules, of which a call needs under a third.
"""

import ast
import re
import sys
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any


def load_lazily(pattern: str) -> None:
    """For the packages whose whole name matches. Only for processes of our own."""
    sys.meta_path.insert(0, _Finder(pattern))


class _Finder:
    def __init__(self, pattern: str) -> None:
        self._matches = re.compile(pattern).fullmatch

    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path) if self._matches(fullname) else None
        if spec and spec.submodule_search_locations and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _LazyLoader(fullname, spec.loader.path)
        return spec


class _LazyLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        def look_up(name: str) -> object:
            if origin := _reexports(self.path).get(name):
                found = getattr(import_module(origin[0], self.name), origin[1])
                setattr(module, name, found)
                return found
            if PathFinder.find_spec(f"{self.name}.{name}", module.__path__):
                return import_module(f".{name}", self.name)
            if name.startswith("__") and name != "__all__":
                raise AttributeError(name)
            # Whatever else the package defines, it gets by running as it was written.
            del vars(module)["__getattr__"]
            SourceFileLoader.exec_module(self, module)
            return getattr(module, name)

        vars(module)["__getattr__"] = look_up


@cache
def _reexports(path: str) -> dict[str, tuple[str, str]]:
    """For each `from .module import name`, the module and the name there."""

    statements = ast.parse(Path(path).read_bytes()).body
    return {
        alias.asname or alias.name: ("." * node.level + node.module, alias.name)
        for node in statements
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }
