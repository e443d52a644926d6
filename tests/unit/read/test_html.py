from datetime import date

import pytest

from research_module.contracts.errors import InputError, UnreadableError
from tests.support.outline import links, outline, read, texts


def test_structure_anchors_and_links_are_kept():
    page = read(
        """<section id="limits"><h2>Limits<a href="#limits">¶</a></h2>
        <p>At most 10<sup>6</sup>
        <a href="rows.html">ﬁxed rows</a>.</p>
        <ul><li><p>Outer</p><ul><li>Inner</li></ul></li></ul>
        <dl><dt>timeout</dt><dd>Seconds to wait.</dd></dl><pre>a\n  b</pre></section>""",
        "a.html",
    )
    assert outline(page) == [
        ("heading", 2, "Limits"),
        ("paragraph", 0, "At most 10^6 fixed rows."),
        ("list_item", 1, "Outer"),
        ("list_item", 2, "Inner"),
        ("term", 0, "timeout"),
        ("paragraph", 1, "Seconds to wait."),
        ("code", 0, "a\n  b"),
    ]
    assert page.blocks[0].anchor == "limits"
    assert links(page) == [("fixed rows", "rows.html")]


def test_a_notes_title_does_not_head_what_follows_the_note():
    page = read('<div class="note"><h3>Note</h3><p>Inside.</p></div><p>After.</p>', "a.html")
    assert outline(page) == [
        ("term", 0, "Note"),
        ("paragraph", 1, "Inside."),
        ("paragraph", 0, "After."),
    ]


def test_furniture_goes_and_lookalikes_stay():
    page = read(
        """<body class="has-sidebar"><nav>Home</nav><div class="navheader">Next</div>
        <div id="cookie-banner">We use cookies</div><p hidden>x</p><script>y</script>
        <p style="display: none">z</p><div id="navigation"><h2>Navigation</h2><p>By stars.</p></div>
        <aside class="footnote">A note.</aside><footer>Copyright</footer>""",
        "a.html",
    )
    assert texts(page) == ["Navigation", "By stars.", "A note."]


def test_spanning_cells_stay_in_their_columns():
    page = read(
        """<table><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Month<th>Year
        <tr><td rowspan=2>Pro<td>5<td>50<tr><td colspan=2>Ask</table>""",
        "a.html",
    )
    assert [page.cells(row) for row in page.blocks] == [
        ["Plan", "Price Month", "Price Year"],
        ["Pro", "5", "50"],
        ["Pro", "Ask", ""],
    ]
    assert page.blocks[0].kind == "table_header"


def test_a_layout_table_is_not_a_table():
    page = read("<table><tr><td><h1>Title</h1><td>Left<tr><td>Body<td>Right</table>", "a.html")
    assert [block.kind for block in page.blocks] == ["heading", *["paragraph"] * 3]


def test_only_the_pages_own_doi_is_taken():
    body = '<p>See <a href="https://doi.org/10.1000/other">doi:10.1000/other</a></p>'
    head = """<meta name="citation_doi" content="10.1000/OWN"><meta name="author" content="Ada">
        <meta property="article:published_time" content="2024-03-05T10:00:00Z">
        <link rel="canonical" href="https://example.org/a">"""
    page = read(head + body, "a.html")
    assert (page.doi, page.published, page.authors) == ("10.1000/own", date(2024, 3, 5), ["Ada"])
    assert page.canonical_url == "https://example.org/a"
    assert read(body, "a.html").doi is None


def test_selectors_limit_and_drop():
    page = '<p>Intro</p><div id="plans"><p>Pro <b class="ad">Buy</b> costs 5.</p></div>'
    assert read(page, "a.html", select="#plans, #plans p", drop=[".ad"]).text == "Pro costs 5."
    with pytest.raises(UnreadableError, match="matches the selector"):
        read(page, "a.html", select="#gone")
    with pytest.raises(InputError, match="not a CSS selector"):
        read(page, "a.html", select="p[")


def test_a_web_page_with_unmarked_menus_keeps_its_main_text():
    menu = "".join(f'<li><a href="/{n}">Department number {n}</a></li>' for n in range(40))
    story = "".join(f"<p>{f'The harbour took {n} more ships this year. ' * 8}</p>" for n in "345")
    page = read(f"<html><body><ul>{menu}</ul><div>{story}</div>", "a.html", web=True)
    assert "took 4 more ships" in page.text
    assert "Department" not in page.text
