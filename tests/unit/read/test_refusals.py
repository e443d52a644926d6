import io
import json
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_module.contracts.errors import UnreadableError
from research_module.sources.read import limits
from tests.support.outline import read, texts

LAUGHS = '<!DOCTYPE r [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><r>&b;</r>'
REFUSALS = {
    "empty.txt": (b" \n", "empty"),
    "empty.pdf": (b"", "empty"),
    "cut.pdf": (b"%PDF-1.7\n1 0 obj", "damaged"),
    "cut.docx": (b"PK\x03\x04abc", "damaged"),
    "cut.json": ('{"a":\n', "damaged.*line 2"),
    "quote.csv": ('a,b\n"1,2\n3,4\n', "row 2 is never closed"),
    "photo.png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "unsupported format"),
    "deep.json": ("[" * 100_000, "nested too deeply"),
    "deep.html": ("<div>" * 5000 + "x", "nested too deeply"),
    "deep.xml": ("<a>" * 5000, "nested too deeply"),
    "deep.md": (">" * 5000 + " x", "nested too deeply"),
    "comment.html": ("<!-- never closed", "empty"),
    "laughs.xml": (LAUGHS, "entities"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_the_cause_is_named(name):
    content, cause = REFUSALS[name]
    with pytest.raises(UnreadableError, match=cause):
        read(content, name)


def test_an_external_entity_is_not_opened(tmp_path):
    (tmp_path / "private").write_text("private", encoding="utf-8")
    xml = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]><r>x&e;</r>'
    assert read(xml, "a.xml").text == "r: x"


def test_a_zip_bomb_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2 * limits.MEGABYTE)
    buffer = io.BytesIO()
    docx.Document().save(buffer)
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr("padding", bytes(3 * limits.MEGABYTE))
    with pytest.raises(UnreadableError, match="too large: unpacked"):
        read(buffer.getvalue(), "a.docx")


PIECES = ["<table>", "<td>", "<li>", "<pre>", "<a href=x>", "# ", "- ", "\n", "\n\n", "  ", "a"]
PIECES += ["===", "|", '"', ",", "::", ".. note:: ", "`", "é", "\xad", "-\n", "\u200b"]
PIECES += ["<!--", "\xa0", ".. list-table::\n   :header-rows: "]


@pytest.mark.parametrize("suffix", ["html", "md", "rst", "txt", "csv"])
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_gives_sound_blocks_or_a_deliberate_refusal(suffix, pieces):
    try:
        document = read("".join(pieces), f"a.{suffix}")
    except UnreadableError as error:
        assert "empty" in error.cause or "never closed" in error.cause
        return
    assert "\n\n".join(texts(document)) == document.text
    assert not any("\n" in document.text_of(b) for b in document.blocks if b.kind != "code")


def test_awkward_real_files(shared_data):
    folder = shared_data / "files"
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        data = (folder / name).read_bytes()
        if "refuse" in expected:
            with pytest.raises(UnreadableError, match=expected["refuse"]):
                read(data, name)
            continue
        text = " ".join(read(data, name).text.split())
        assert expected["contains"] in text, name
        assert expected.get("absent", "\0") not in text, name


@pytest.mark.parametrize(
    ("limit", "name", "unit"),
    [("MAX_BLOCKS", "a.txt", "Ships.\n\n"), ("MAX_TAGS", "a.html", "<p>Ships.")],
)
def test_many_small_parts_are_refused(monkeypatch, limit, name, unit):
    monkeypatch.setattr(limits, limit, 5)
    assert len(read(unit * 5, name).blocks) == 5
    with pytest.raises(UnreadableError, match="too large: it has more than 5 "):
        read(unit * 6, name)


@pytest.mark.parametrize("limit", ["MAX_MARKDOWN_CHARACTERS", "MAX_MARKDOWN_LINES"])
def test_vast_markdown_is_read_as_plain_text(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    document = read("---\ntitle: Port\n---\n# Ships\n\n- *Grain*\n", "a.md")
    assert (document.title, texts(document)) == ("Port", ["Ships", "*Grain*"])
