import sys
from importlib import import_module

import pytest

from research_module.providers.lazy_packages import load_lazily


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "big_sdk"
    folder.mkdir()
    (folder / "__init__.py").write_text("from .a import A\nfrom .b import B as Bee\nBOTH = A + Bee")
    for name, value in {"a": 1, "b": 2, "c": 4}.items():
        (folder / f"{name}.py").write_text(f"{name.upper()} = {value}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    load_lazily("big_sdk")
    yield import_module("big_sdk")
    for name in [name for name in sys.modules if name.startswith("big_sdk")]:
        del sys.modules[name]


def test_only_what_is_asked_for_is_loaded(package):
    assert (package.Bee, package.c.C) == (2, 4)
    assert "big_sdk.a" not in sys.modules


def test_any_other_name_runs_the_package_as_it_was_written(package):
    assert package.BOTH == 3
    assert not hasattr(package, "missing")
