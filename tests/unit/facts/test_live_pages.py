"""On pages as sites really build them, each real change is one change and nothing else is."""

import pytest

from research_module.missions.facts.compare import compare
from tests.support.watching import snapshot_of


def live(body, visit):
    stamp = f"Page generated 2026-12-2{visit} 08:11:1{visit} UTC · req a81f3c9e{visit}"
    return snapshot_of(f"<html><body><div>{body}</div><p>{stamp}</p></body></html>")


def summaries(page, *edits):
    edited = page
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in edited
        edited = edited.replace(old, new)
    return [change.summary for change in compare(live(page, 0), live(edited, 1)).changes]


def listed(*items):
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"


PRICING = (
    f"<h1>Pricing</h1><h3>Solo</h3><p>$9 a month</p>{listed('Email support', 'Exports')}"
    f"<h3>Team</h3><p>$29 a month</p>{listed('Unlimited projects', 'Audit log')}"
    "<h2>Compare</h2><table><tr><th>Feature</th><th>Solo</th><th>Team</th></tr>"
    "<tr><td>Price</td><td>$9</td><td>$29</td></tr><tr><td>Seats</td><td>1</td><td>8</td></tr>"
    "</table>"
)
TERMS = (
    "<h1>Terms</h1><h2>1. Data</h2><p>We keep backups, as Section 2 allows.</p>"
    "<h2>2. Law</h2><p>The laws of Delaware govern these terms.</p>"
)
CAREERS = (
    "<h1>Careers</h1><p>2 open roles</p><h2>Engineering</h2><h3>Backend Engineer</h3><p>Oslo</p>"
    "<h3>Frontend Engineer</h3><p>Remote</p>"
)


@pytest.mark.parametrize(
    ("page", "edits", "told"),
    [
        (PRICING, ("$29", "$35"), "Team: changed from “$29 a month” to “$35 a month”"),
        (PRICING, ("Team", "Business"), "from “Team” to “Business”"),
        (PRICING, ("Unlimited", "20"), "from “Unlimited projects” to “20 projects”"),
        (PRICING, ("Email", "Forum"), "from “Email support” to “Forum support”"),
        (
            TERMS,
            ("Section 2", "Section 3", "2. Law", "2. Disputes</h2><p>We arbitrate.</p><h2>3. Law"),
            "New section “2. Disputes”",
        ),
        (TERMS, ("Section 2", "Section 3"), "Section 3"),
        (
            CAREERS,
            ("2 open", "3 open", "Remote</p>", "Remote</p><h2>Sales</h2><h3>Sales Lead</h3>"),
            "Sales",
        ),
        (CAREERS, ("2 open roles", "7 open roles"), "7 open roles"),
        (TERMS + "<h2>Deadline</h2><p>2027-01-04</p>", ("01-04", "01-05"), "2027-01-05"),
        (TERMS + "<p>2027-01-04</p>", ("2027", "2028"), "2028-01-04"),
    ],
)
def test_one_edit_is_one_change_however_often_the_page_shows_it(page, edits, told):
    [summary] = summaries(page, *edits)
    assert told in summary


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("<p>Friday, December 25, 2026</p>", "Friday, December 25", "Monday, December 28"),
        ("<p>The offer ends in 02:14:33</p>", "02:14", "01:02"),
        ("<p>Sale: 2d 4h 10m 3s</p>", "2d 4h", "1d 3h"),
        ("<p>You are visitor 10233. Server: web-03</p>", "3", "7"),
        ("<div class='quote-slider'><p>It saved us hours, says Jo</p></div>", "Jo", "Al"),
        (f"<h2>Related articles</h2>{listed('How to ship', 'On anvils')}", "How to", "Why we"),
    ],
)
def test_what_moves_by_itself_is_no_change(part, old, new):
    assert summaries(TERMS + part, part, part.replace(old, new)) == []


def test_a_role_that_replaces_another_in_the_same_place_is_two_jobs():
    assert sorted(summaries(CAREERS, "Frontend Engineer", "Data Scientist")) == [
        "New job “Data Scientist”",
        "Removed job “Frontend Engineer”",
    ]


def test_a_titled_changelog_entry_pushes_the_oldest_off_the_page_quietly():
    new, *old = (
        f"<h2>{title}</h2><p>{month} 3, 2026</p>{listed(news)}"
        for title, month, news in [
            ("Assistant", "May", "Ask about your data"),
            ("Dark mode", "April", "Switch themes"),
            ("Search", "March", "Find files"),
            ("Alerts", "January", "Get told in chat"),
        ]
    )
    page = "<h1>Changelog</h1>" + "".join(old)
    assert summaries(page, old[2], "", old[0], new + old[0]) == [
        "New section “Assistant”: Ask about your data"
    ]


def test_lines_that_leave_unreleased_for_a_release_are_not_removed():
    page = f"<h1>Log</h1><h2>Unreleased</h2>{listed('Single sign-on')}<h2>1.1.0</h2><p>First.</p>"
    [summary] = summaries(page, "Unreleased</h2>", "Unreleased</h2><h2>1.2.0</h2>")
    assert summary == "New release “1.2.0”: Single sign-on"


@pytest.mark.parametrize("is_curated", [True, False])
def test_a_raw_log_of_merges_gives_way_only_to_the_authors_own_notes(is_curated):
    log = "# Log\n\n{}## 1.0.0\n\n- First\n"
    release = "## 2.0.0\n\n- #7 Cache the linter\n- #8 Drop Node 16\n\n"
    release += "### Removed\n\n- The orders API\n\n" * is_curated
    [change] = compare(*(snapshot_of(log.format(text)) for text in ("", release))).changes
    told = f"{change.summary} {change.after}"
    assert "Drop Node 16" in told
    assert ("linter" in told) != is_curated
