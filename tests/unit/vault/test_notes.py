from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from research_module.api.vault import lint_vault, list_notes, mark_note, search_vault, show_note
from research_module.contracts.errors import InputError, UnreadableError
from research_module.contracts.sources import SourceText
from research_module.sources.read.builder import About, DocumentBuilder
from research_module.sources.read.formats import read_document
from research_module.vault import markup
from research_module.vault.notes import parse_note
from research_module.vault.report_notes import report_draft
from research_module.vault.reuse import kept_pages, load_page
from research_module.vault.source_notes import source_draft
from research_module.vault.writing import put
from tests.support.reports import sample_report
from tests.support.vault import Shelf, web_page

URL = "https://sea.example/tides"
_TRICKY = [*"\\`*_[]<>|#&-+=~$%:'\" \na猫", "```", "---", "-->", "<!-- layout ", "1. ", "|---|"]
texts = st.lists(st.sampled_from(_TRICKY), max_size=12).map("".join)
kinds = st.sampled_from(["heading", "paragraph", "list_item", "term", "code", "quote", "row"])


def reusable(shelf):
    return [page.url for page in kept_pages(shelf.vault, "tides", lambda _: True)[0]]


@pytest.fixture(scope="module")
def common(tmp_path_factory):
    return Shelf(tmp_path_factory.mktemp("common"))


@given(title=texts, blocks=st.lists(st.tuples(kinds, texts, texts, st.integers(0, 8)), max_size=8))
def test_a_note_gives_back_exactly_the_page_that_was_read(common, title, blocks):
    builder = DocumentBuilder()
    for kind, text, other, level in blocks:
        if kind == "row":
            builder.add_row([text, other], header=level > 5)
        else:
            builder.add(kind, [(text, None), (other, text)], level=level, anchor=other)
    document = builder.build(About(title=title, published=date(2020, 1, 2), authors=[title]))
    page = SourceText.of(document, url=URL, origin="web", fetched=date.today())
    path = common.keep(page)
    loaded = load_page(common.vault, path.relative_to(common.vault.notes))
    path.unlink()
    assert loaded.document == document
    assert loaded.source.model_copy(update={"found_by": []}) == page.source


def test_a_source_cannot_plant_markup_in_its_note():
    planted = "[[other]] ![x](http://t.example/p.png) &lt;script&gt;go()&lt;/script&gt; *a*"
    body = source_draft(web_page(URL, f"<p>{planted}</p>"), run_id="r", primary=False).body
    assert markup.link_targets(body) == []
    assert MarkdownIt().render(body).startswith(f"<p>{planted}</p>\n<!-- layout")


def test_a_page_read_again_is_fresh_again_and_keeps_what_a_person_added(shelf):
    path = shelf.keep(web_page(URL, days_old=40))
    assert (show_note(shelf.setup, URL).status, reusable(shelf)) == ("stale", [])
    added = "tags: [sea]  # mine\nstatus: review"
    path.write_text(path.read_text("utf-8").replace("status: draft", added), encoding="utf-8")
    shelf.keep(web_page(URL))
    shelf.keep(web_page(URL, days_old=90))
    assert (show_note(shelf.setup, URL).status, reusable(shelf)) == ("review", [URL])
    assert added in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new"),
    [("twice", "thrice"), (" -->", " -->\nMy remark."), ("sea.", "gov."), ("title: ", "title: [")],
)
def test_an_edited_note_is_never_overwritten_and_never_reused(shelf, old, new):
    path = shelf.keep(web_page(URL, days_old=1))
    edited = path.read_bytes().replace(old.encode(), new.encode())
    path.write_bytes(edited)
    shelf.keep(web_page(URL))
    assert path.read_bytes() == edited
    assert reusable(shelf) == []


def test_git_may_change_line_endings(shelf):
    path = shelf.keep(web_page(URL))
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_page(shelf.vault, path.relative_to(shelf.vault.notes)).source.url == URL


@pytest.mark.parametrize(
    ("status", "days_old", "shown", "reused"),
    [
        ("draft", 29, "draft", True),
        ("review", 30, "stale", False),
        ("evergreen", 900, "evergreen", True),
        ("stale", 0, "stale", False),
        ("deprecated", 0, "deprecated", False),
        ("archived", 0, "archived", False),
    ],
)
def test_the_life_cycle_decides_what_is_reused(shelf, status, days_old, shown, reused):
    shelf.keep(web_page(URL, days_old=days_old))
    view = mark_note(shelf.setup, URL, status)
    shelf.vault.database.unlink()
    assert (view.status, view.edited, bool(reusable(shelf))) == (shown, False, reused)
    assert search_vault(shelf.setup, "tides", status=shown).total == 1
    assert search_vault(shelf.setup, "tides").total == (status != "archived")


def test_an_older_copy_does_not_stand_in_for_a_deprecated_one(shelf):
    shelf.keep(web_page(URL, "<p>Tides, at first.</p>", days_old=3))
    mark_note(shelf.setup, shelf.keep(web_page(URL)).stem, "deprecated")
    assert reusable(shelf) == []


def test_only_whole_web_pages_are_reused(shelf):
    shelf.write("mine.md", f"---\ntype: source\norigin: web\naccess: full\nurl: {URL}\n---\nTides")
    shelf.keep(web_page(f"{URL}/1", access="excerpt"))
    shelf.keep(web_page("../tides.md", origin="file"))
    assert (list_notes(shelf.setup).total, reusable(shelf)) == (3, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Grüße\r\n", "---\r\nstatus: evergreen\r\n---\r\nGrüße\r\n"),
        ("---\n# é\nstatus: x\nb: 1\n---\nç", "---\n# é\nstatus: evergreen\nb: 1\n---\nç"),
    ],
)
def test_marking_changes_one_line(shelf, encoding, before, after):
    path = shelf.write("mine.md", before.encode(encoding))
    path.chmod(0o600)
    assert mark_note(shelf.setup, "mine", "evergreen").status == "evergreen"
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (after.encode(encoding), 0o600)


@pytest.mark.parametrize("text", ["---\na: [\n---\nx", "---\n{a: b}\n---\nx"])
def test_front_matter_that_cannot_be_marked_is_left_alone(shelf, text):
    path = shelf.write("mine.md", text)
    with pytest.raises(InputError, match="yourself"):
        mark_note(shelf.setup, "mine", "review")
    assert path.read_text(encoding="utf-8") == text


def test_links_backlinks_and_lint(shelf):
    shelf.write("sea/Kelp Forest.md", "---\naliases: [Seaweed]\n---\n[up](../hub.md) [[#self]]")
    shelf.write("hub.md", "[[kelp forest#Roots|it]] [[Seaweed]] [[Gone]] ![[a.png]] `[[no]]`")
    shelf.write("alone.md", "[[alone]]\n```\n[[code]]\n```")
    shelf.write("old.md", "---\nstatus: archived\n---\n[[Gone]]")
    hub = show_note(shelf.setup, "hub.md")
    assert [link.id for link in hub.links] == ["sea/Kelp Forest", "sea/Kelp Forest", None]
    assert [link.id for link in hub.backlinks] == ["sea/Kelp Forest"]
    assert hub.provenance.origin == "person"

    def problems():
        return [(problem.kind, problem.id) for problem in lint_vault(shelf.setup).problems]

    assert problems() == [("broken_link", "hub"), ("isolated", "alone")]
    shelf.write("gone.md", "[[alone]]")
    assert problems() == []


def test_a_reference_must_fit_one_note(shelf):
    shelf.write("a/x.md", "")
    shelf.write("b/x.md", "")
    with pytest.raises(InputError, match="several notes: a/x, b/x"):
        show_note(shelf.setup, "x")
    with pytest.raises(InputError, match="no note"):
        show_note(shelf.setup, "../../.gitignore")


def test_each_part_raises_quality_and_a_retraction_zeroes_it(shelf):
    def quality():
        return show_note(shelf.setup, URL).quality

    page = web_page(URL, doi="10.1234/tides")
    name = shelf.keep(page).stem
    scores = [quality()]
    shelf.keep(web_page("https://sea.example/", f'<p>Our <a href="{URL}">own</a> page.</p>'))
    assert quality() == scores[0]
    for change in (
        lambda: shelf.keep(page, primary=True),
        lambda: shelf.keep(web_page("https://b.example/", f'<p>See <a href="{URL}">it</a>.</p>')),
        lambda: shelf.keep(web_page("https://c.example/", "<p>As in doi:10.1234/tides.</p>")),
        lambda: shelf.write("mine.md", f"[[{name}]]"),
    ):
        change()
        assert quality() > scores[-1]
        scores.append(quality())
    shelf.keep(web_page("https://copy.example/", doi="10.1234/tides", retraction="retracted"))
    assert quality() == 0
    assert URL not in reusable(shelf)


def test_a_report_makes_its_sources_useful_and_is_no_evidence_itself(shelf):
    report, _ = sample_report()
    read = [source for source in report.sources if source.access != "unread"]
    unused = web_page(URL)
    cited = [shelf.keep(SourceText(source, unused.document)).stem for source in read]
    shelf.keep(unused)
    draft = report_draft(report, [*read, unused.source], "the-run")
    put(shelf.vault, draft)
    assert show_note(shelf.setup, cited[0]).quality_parts["usefulness"] == 0.5
    view = show_note(shelf.setup, URL)
    assert (view.quality_parts["usefulness"], view.provenance.runs) == (0, ["earlier", "the-run"])
    assert lint_vault(shelf.setup).problems == []
    with pytest.raises(UnreadableError, match="no evidence"):
        read_document((shelf.vault.notes / f"{draft.id}.md").read_bytes(), "report.md")


def test_writers_and_readers_may_work_at_once(shelf):
    def work(number):
        shelf.keep(web_page(URL, days_old=number))
        shelf.keep(web_page(f"{URL}/{number}"))
        return search_vault(shelf.setup, "tides").warnings

    with ThreadPoolExecutor(6) as threads:
        assert not any(threads.map(work, range(12)))
    notes = [parse_note(path.read_text("utf-8")) for path in shelf.vault.notes.glob("*/*")]
    assert len(notes) == list_notes(shelf.setup).total == 13
    assert all(note.intact and note.day("fetched") == date.today() for note in notes)
