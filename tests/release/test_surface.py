from contextlib import nullcontext

import pytest

from tests.release import surface


@pytest.mark.parametrize("part", surface.PARTS)
def test_everything_released_is_still_there_and_everything_new_is_recorded(part):
    released, now = surface.recorded(part), surface.current(part)
    assert surface.breaks(released, now) == []
    assert now == released, "run: uv run python -m tests.release.surface"


@pytest.mark.parametrize(
    ("now", "broken"),
    [("a! b c", False), ("a b", False), ("a!", True), ("a! b!", True), ("a! b c!", True)],
)
def test_removing_or_requiring_a_name_is_a_break_that_cannot_be_recorded(
    now, broken, tmp_path, monkeypatch
):
    record = tmp_path / "part.txt"
    record.write_text("call: a! b\n", encoding="utf-8")
    monkeypatch.setattr(surface, "RECORDS", tmp_path)
    monkeypatch.setattr(surface, "PARTS", ["part"])
    monkeypatch.setattr(surface, "current", lambda _: {"call": set(now.split())})
    with pytest.raises(SystemExit) if broken else nullcontext():
        surface.record()
    assert record.read_text(encoding="utf-8") == f"call: {'a! b' if broken else now}\n"
