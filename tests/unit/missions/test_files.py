import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_module.contracts.errors import InputError
from research_module.evidence.inference import check_inference
from research_module.missions.definition import Mission, load_mission, mission_text
from research_module.missions.kind import Wording, fill, find_kind, kind_files, load_kind
from research_module.missions.packs.watch import Watch
from tests.support.missions import Desk

GOOD = """kind = "pricing-watch"
budget_cap_usd = 2

[[watch]]
subject = "Müller"
target = "a.md"

[[watch]]
subject = "Bolt"
target = "b.md"
"""


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "missions").mkdir()

    def loaded(content):
        data = content.encode("utf-8") if isinstance(content, str) else content
        (folder / "missions/m.toml").write_bytes(data)
        return load_mission(folder, "m")[0]

    return loaded


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_loads_however_an_editor_saved_it(load, encoding):
    assert load(GOOD.replace("\n", "\r\n").encode(encoding)).subjects == ["Müller", "Bolt"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= 2", "= 2,5", "line 2, budget_cap_usd: not valid TOML"),
        ("= 2", "= -1", "line 2, budget_cap_usd: "),
        ("= 2", "= true", "line 2, budget_cap_usd: "),
        ("pricing-watch", "prices", "line 1, kind: There is no kind 'prices'. The kinds are"),
        ('target = "b', 'traget = "b', "line 10, watch.traget: .* Did you mean target"),
        ('target = "b.md"', "", "line 8, watch.target: this field is missing"),
        ('"b.md"', '"b.md"\nignore = ["("]', "line 11, watch.ignore: .*regular expression"),
        ('"b.md"', '"b.md"\nus = "Bolt"', "line 11, watch.us: .*belongs elsewhere"),
        ('"b.md"', '"https://me:hunter2@b.example"', "line 10, watch.target: .*login"),
        ('"Bolt"\ntarget = "b', '"Müller"\ntarget = "a', "line 10, watch.target: an earlier"),
        (
            "budget_cap_usd = 2",
            'webhook_env = "https://x/hunter2"',
            "line 2, webhook_env: give the",
        ),
    ],
)
def test_a_wrong_file_names_the_line_and_the_field(load, old, new, message):
    with pytest.raises(InputError, match=message) as raised:
        load(GOOD.replace(old, new))
    assert "hunter2" not in str(raised.value)


PIECES = [
    "[",
    "]]",
    '"',
    "=",
    "\n",
    "{}",
    "1e999",
    "nan",
    "[[watch]]",
    "[watch.options]",
    "\0",
    ".",
]


@settings(max_examples=300)
@given(st.integers(0, len(GOOD)), st.integers(0, 12), st.sampled_from(PIECES) | st.text(max_size=5))
def test_any_slip_of_the_hand_loads_or_names_a_line(load, at, cut, typed):
    try:
        assert load(GOOD[:at] + typed + GOOD[at + cut :]).kind == "pricing-watch"
    except InputError as error:
        assert re.search(r"m\.toml, line \d+", str(error))


@given(st.text(min_size=1, max_size=20))
def test_a_written_file_reads_back_whatever_the_subject(load, subject):
    mission = Mission(kind="tool-radar", us=subject, watch=[Watch(subject=subject, target="a.md")])
    text = mission_text(mission, find_kind(Path("none"), mission.kind), 5.0)
    assert load(text) == mission.model_copy(update={"budget_cap_usd": 5.0})


@pytest.mark.parametrize("path", kind_files(Path("none")).values(), ids=lambda path: path.stem)
def test_a_kinds_advice_brings_no_fact_and_its_suggestions_load(load, path):
    kind = load_kind(path)
    wordings = [w for t in [*kind.types.values(), kind.ours] for w in (t, *t.when.values())]
    for line in {getattr(wording, name) for wording in wordings for name in Wording.model_fields}:
        ruling = check_inference(fill(line, subject="Acme"), ["Acme"], "en")
        assert ruling.verdict == "supported", (line, ruling.reason)
    text = mission_text(Mission(kind=path.stem), kind, 1.0)
    uncommented = re.sub(r"(?m)^# (?=\[\[watch|\w+ = )", "", text)
    assert len(load(uncommented).watch) == len(kind.sources)


def test_a_wrong_kind_file_names_the_line_and_the_field(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('description = "x"\n[types.a]\n\n[[rules]]\ntype = "b"\n', encoding="utf-8")
    with pytest.raises(InputError, match=r"line 5, rules\.type: 'b' has no \[types\.b\]"):
        load_kind(path)


@pytest.mark.parametrize(
    "watch",
    ["Acme=missing.md", "=a.md", "Acme=", "https://a.example/?a=b", "docs/a.md", "A=ftp://a"],
)
def test_create_refuses_a_wrong_watch_and_writes_nothing(tmp_path, monkeypatch, watch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="--watch"):
        Desk().create(watch=[watch])
    assert list(tmp_path.iterdir()) == []


def test_create_stores_relative_paths_expands_a_bare_subject_and_never_overwrites(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Desk().write("a.md", "Text.")
    created = Desk().create(watch=[f"A={tmp_path}/a.md", "drones"], kind="regulatory-watch")
    targets = [(watch.pack, watch.target) for watch in created.watches]
    assert targets == [("auto", "a.md"), ("federal-register", "drones")]
    with pytest.raises(InputError, match="exists already"):
        Desk().create()
