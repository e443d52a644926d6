import pytest

from research_module.missions.facts.compare import compare
from tests.support.watching import snapshot_of

PAGE = "# Acme\n\nWe make widgets.\n\n{}\n\nWrite to us with any question."
CARDS = (
    "<h1>Pricing</h1><h2>Basic</h2><p>{}</p><ul><li>Email support</li>{}</ul>"
    "<h2>Pro</h2><p>{}</p><ul><li>Phone support</li>{}</ul>"
)
TABLE = "|Plan|Price|Seats|\n|-|-|-|\n"


def between(before, after, **options):
    old, new = (snapshot_of(t if t[0] in "<#" else PAGE.format(t)) for t in (before, after))
    found = compare(old, new, **options)
    for change in found.changes:
        assert change.before in old.document.text
        assert change.after in new.document.text
        assert "\n" not in change.summary
    assert len({change.key for change in found.changes}) == len(found.changes)
    return found


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("- A\n- B\n- C", "- C\n- A\n- B", "order"),
        ("Alpha\nBeta\nGamma", "Gamma\nAlpha\nBeta", "order"),
        ("Basic: $10<br>Team Plus: $49", "Team Plus: $49<br>Basic: $10", "order"),
        ("|Plan|Price|\n|-|-|\n|Hobby|$1|\n|Pro|$2|", "- Hobby: $1\n- Pro: $2", "reflowed"),
        ("2026-01-01 10:00", "2026-01-02 11:00", "timestamp"),
        ("We support Slack, Teams and Zoom.", "We support Zoom, Slack and Teams.", "order"),
        (TABLE + "|A|$1|2|\n|B|$3|4|", TABLE + "|B|$3|4|\n|A|$1|2|", "order"),
        (TABLE + "|Pro|$1|2|", "|Plan|Seats|Price|\n|-|-|-|\n|Pro|2|$1|", "order"),
        ("Data is kept. It is safe.", "Data is kept.\n\nIt is safe.", "layout"),
        ("Data is kept. It is safe.", "Data is kept; it is safe.", "reflowed"),
        ("Data is kept.\n\nIt is safe.", "- Data is kept\n- It is safe", "punctuation"),
        ("Pro is $1,000.00 per month.", "Pro is $1000/mo", "punctuation"),
        ("You can't resell it.", "You cannot resell it.", "punctuation"),
        ("You will recieve an e-mail.", "You will receive an email.", "spelling"),
        ("Pick teh colour to organise.", "Pick the color to organize.", "spelling"),
        ("Bills are seperate for the the team.", "Bills are separate for the team.", "spelling"),
        ("See https://a.test/one for more.", "See https://a.test/two for more.", "link"),
        ("Last updated: March 3, 2026", "Last updated: April 14, 2026", "timestamp"),
        ("Mon, 02 Mar 2026 10:00:01 GMT", "Tue, 03 Mar 2026 11:30:09 GMT", "timestamp"),
        ("Posted 3 hours ago", "Posted 2 days ago", "timestamp"),
        ("1,204 views", "1,377 views", "counter"),
        ("You are visitor #1041", "You are visitor #1187", "counter"),
        ("Trusted by 12,403 teams", "Trusted by 12,417 teams", "counter"),
        ("Build 3fa9c21", "Build 77be0d4", "token"),
        ("Session: k29XzQ81", "Session: Pq7mm0Aa", "token"),
    ],
)
def test_noise_is_suppressed_with_its_reason(before, after, reason):
    found = between(before, after)
    assert found.changes == []
    assert reason in found.suppressed[0].reason


@pytest.mark.parametrize(
    ("before", "after", "nature"),
    [
        ("We do sell your data.", "We do not sell your data.", "clause"),
        ("We may notify you.", "We must notify you.", "clause"),
        ("This is now covered.", "This is not covered.", "clause"),
        ("Prices include tax.", "Prices exclude tax.", "clause"),
        ("The employer decides.", "The employee decides.", "clause"),
        ("You are changed back.", "You are charged back.", "clause"),
        ("We share data with Canva.", "We share data with Canvas.", "clause"),
        ("Acme pays Beta, as agreed.", "Beta pays Acme, as agreed.", "clause"),
        ("Use it for work and study.", "Use it for work or study.", "clause"),
        ("Uptime is 99.9%.", "Uptime is 99.99%.", "number"),
        ("Refunds take thirty days.", "Refunds take thirteen days.", "number"),
        ("Support opens at 9:00.", "Support opens at 10:00.", "clause"),
        ("It costs $1.50.", "It costs $150.", "price"),
        ("It costs $15.", "It costs €15.", "price"),
        ("Up to 10,000 page views", "Up to 5,000 page views", "limit"),
        ("Comments are due March 3, 2027.", "Comments are due April 3, 2027.", "date"),
        ("Fees will be updated on May 1, 2027.", "Fees will be updated on May 9, 2027.", "date"),
        ("每个项目最多存储十个文件。", "每个项目不得存储文件。", None),
        ("| |Basic|\n|-|-|\n|SSO|✓|", "| |Basic|\n|-|-|\n|SSO|✗|", "row"),
        (TABLE + "|Pro|$49|5|", TABLE + "|Pro|Contact us|5|", "price"),
        (TABLE + "|90-day logs|$9|5|", TABLE + "|30-day logs|$9|5|", "price"),
        ("# Notes for everyone\n\nTry it.", "# The AI workspace\n\nTry it.", "heading"),
    ],
)
def test_a_change_of_meaning_is_one_change(before, after, nature):
    (change,) = between(before, after).changes
    assert change.action == "changed"
    assert nature in (None, change.nature)


def test_a_new_price_in_reflowed_text_is_exactly_one_change():
    (change,) = between(
        "<h1>Plans</h1><p>The Pro plan costs $49 a month. It has 5 seats and daily backups.</p>",
        "<h1>Plans</h1><p>The Pro&nbsp;plan\ncosts $59&nbsp;a month.</p><p>It has 5&nbsp;seats</p>"
        "<p>and daily backups.</p>",
    ).changes
    assert (change.label, change.nature, change.percent) == ("Pro", "price", 20.4)
    assert change.before == "The Pro plan costs $49 a month."
    assert change.after == "The Pro plan costs $59 a month."


def test_plans_that_swap_prices_have_both_changed():
    found = between(CARDS.format("$10", "", "$20", ""), CARDS.format("$20", "", "$10", ""))
    assert [(c.label, c.percent) for c in found.changes] == [("Basic", 100), ("Pro", -50)]


def test_a_feature_that_moves_to_another_plan_is_a_change():
    sso = "<li>Single sign-on</li>"
    (change,) = between(
        CARDS.format("$1", sso, "$2", ""), CARDS.format("$1", "", "$2", sso)
    ).changes
    assert "moved from “Basic” to “Pro”" in change.summary


def test_an_item_that_moves_to_the_opposite_list_is_a_change():
    lists = "Free:\n\n- Builds{}\n\nBilled:\n\n- Storage{}"
    (change,) = between(lists.format("\n- Egress", ""), lists.format("", "\n- Egress")).changes
    assert "Egress" in change.summary


def test_a_count_of_visitors_on_a_plans_card_is_a_limit():
    old, new = (CARDS.format("$1", f"<li>{n} visitors</li>", "$2", "") for n in (500, 250))
    assert len(between(old, new).changes) == 1


def test_a_renamed_section_is_one_change():
    text = "# Terms\n\n## {}\n\nYou pay monthly.\n\n- Cards\n- Transfers\n\n## Law\n\nOurs."
    (change,) = between(text.format("Billing"), text.format("Payment")).changes
    assert (change.before, change.after) == ("Billing", "Payment")


def test_a_new_section_is_one_change_and_renumbering_is_none():
    (change,) = between(
        "# Terms\n\n## 1. Use\n\nBe kind.\n\n## 2. Law\n\nOurs.",
        "# Terms\n\n## 1. Use\n\nBe kind.\n\n## 2. Training\n\nWe train on it. You agree.\n\n"
        "- Text\n- Images\n\n## 3. Law\n\nOurs.",
    ).changes
    assert change.after.startswith("2. Training")
    assert change.after.endswith("Images")


def test_a_plan_replaced_by_another_is_no_price_change():
    found = between(TABLE + "|Basic|$10|1|\n|Pro|$49|5|", TABLE + "|Pro|$49|5|\n|Scale|$99|50|")
    assert {(c.action, c.label) for c in found.changes} == {
        ("removed", "Basic"),
        ("added", "Scale"),
    }


def test_a_new_release_is_one_change_without_its_chores_or_the_release_that_left():
    def log(*versions):
        return "# Changelog\n\n" + "".join(f"## 1.{n}.0\n\n- Bug fixes\n{x}\n" for n, x in versions)

    news = "- Bump lodash from 1 to 2\n- Adds exports\n- Drops Node 16\n"
    found = between(log((2, ""), (1, "")), log((3, news), (2, "")))
    (change,) = found.changes
    told = f"{change.summary} {change.after}"
    assert (change.nature, change.label) == ("release", "1.3.0")
    assert all(line in told for line in ("Bug fixes", "Adds exports", "Drops Node 16"))
    assert "lodash" not in told
    assert len(found.suppressed) == 2


def test_the_oldest_dated_post_leaves_a_page_quietly():
    posts = ["2026-03-09: Exports arrive", "2026-02-02: We moved office", "2026-01-05: Hello"]
    old, new = ("\n".join(f"- {post}" for post in part) for part in (posts[1:], posts[:2]))
    assert [change.after for change in between(old, new).changes] == posts[:1]


def test_banners_rotate_quietly_but_a_hero_and_a_list_of_announcements_are_content():
    page = '<div class="top-banner">{}</div><div class="hero-banner"><h1>{}</h1></div>{}'
    news = '<div class="announcement">{}</div>'
    two = news.format("We opened in Oslo.") + news.format("We hired a cook.")
    found = between(
        page.format("Sale ends soon", "Notes", two),
        page.format("Join our webinar", "Agents", two + news.format("We bought Beta.")),
    )
    assert [change.after for change in found.changes] == ["Agents", "We bought Beta."]
    assert [entry.after for entry in found.suppressed] == ["Join our webinar"]


def test_an_ignore_rule_hides_what_it_matches_and_no_more():
    line, rules = "Batch 7{} of the widget that we all like costs ${}.", [r"Batch \d+", "Tip:"]
    assert between(line.format(1, 5), line.format(2, 5), ignore=rules).changes == []
    assert len(between(line.format(1, 5), line.format(1, 6), ignore=rules).changes) == 1
    assert between("Tip: drink water.", "Tip: go out more often.", ignore=rules).changes == []


def test_a_new_column_is_one_change_and_so_is_a_renamed_one():
    found = between(
        "|Plan|Price|\n|-|-|\n|Hobby|$1|\n|Pro|$2|",
        "|Plan|Cost|SSO|\n|-|-|-|\n|Hobby|$1|no|\n|Pro|$2|yes|",
    )
    assert [change.summary for change in found.changes] == [
        "Acme: changed from “Price” to “Cost”",
        "Acme: added the column “SSO” (Hobby no, Pro yes)",
    ]


def test_a_promotion_is_known_by_its_words_unless_it_gives_a_rate():
    page = "<h1>Acme</h1><p>We make anvils.</p><div>{}</div><p>They are heavy.</p>"
    sale = page.format("Spring sale! Get 20% off with code ANVIL20.")
    found = between(sale, page.format("Meet us in Lisbon, tickets from $99"))
    assert found.changes == [] and found.suppressed[0].reason == "Only a banner changed"
    assert len(between(sale, page.format("Black Friday: Pro is $19 a month.")).changes) == 1
