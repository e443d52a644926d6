"""Citations survive whatever surrounds them, and no text breaks the reader of reports."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_module.audit.report import parse_report
from research_module.contracts.errors import InputError

PIECES = ["[1]", "http://[", "doi:10.1234/x", "It rose fast. ", "\n", "<!--", "<sup>", "<td>"]
PIECES += ["<h2>References</h2>", "<li>", "<a href=#n>1</a>", "<p id=n>", "<a href=%00>"]
MARKS = ["[{n}]", "[^{n}]", "([source]({url}))", "({url})", "[[{n}]]({url})"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reports")


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_html_gives_statements_or_is_called_empty(folder, pieces):
    text = "".join(pieces)
    (folder / "a.html").write_bytes(text.encode())
    try:
        statements = parse_report(folder / "a.html").statements
    except InputError as error:
        assert "empty" in error.cause
        return
    assert all(1 <= s.line <= text.count("\n") + 1 for s in statements)


@given(
    st.lists(st.tuples(st.sampled_from(MARKS), st.booleans()), min_size=1, max_size=6),
    st.sampled_from([" ", "\n", "\n\n", "\n- "]),
    st.sampled_from([("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]),
)
def test_each_sentence_keeps_its_own_citation(folder, marks, joint, saving):
    cited = [(f"Mill {n} made more flour.", f"https://example.org/{n}") for n in range(1, 7)]
    written = []
    for n, ((sentence, url), (mark, is_inside)) in enumerate(zip(cited, marks, strict=False), 1):
        mark = mark.format(n=n, url=url)
        written.append(f"{sentence[:-1]} {mark}." if is_inside else f"{sentence} {mark}")
    references = "\n".join(f"{n}. {url}" for n, (_, url) in enumerate(cited, 1))
    text = f"{joint.join(written)}\n\n## References\n\n{references}\n"
    (folder / "b.md").write_text(text, encoding=saving[0], newline=saving[1])
    found = [(s.text, *s.citations) for s in parse_report(folder / "b.md").statements]
    assert found == cited[: len(marks)]
