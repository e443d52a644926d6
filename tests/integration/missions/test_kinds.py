"""Each kind, from its baseline through a change to the output that only it writes."""

from datetime import date, timedelta

from tests.support.missions import prices


def listed(title, *lines):
    return f"# {title}\n\n" + "".join(f"- {line}\n" for line in lines)


def exported(header, *rows):
    return f"id,{header}\n" + "".join(f"{n},{row}\n" for n, row in enumerate(rows, 101))


def said(section):
    return " ".join(f"{e.lead} {e.text} {e.before} {e.after}" for e in section.entries)


def test_competitive_intel(desk):
    home = "# Acme\n\nAcme is the simplest database for small teams.\n"
    desk.start(
        {
            "Acme/home.md": home,
            "Acme/pricing.md": prices(storage="500 GB") + listed("Features", "Audit logs"),
            "Ours/pricing.md": prices(pro="$39") + listed("Features", "Offline mode"),
        },
        us="Ours",
    )
    [card] = desk.view("battlecards")
    assert card.subject == "Acme"
    assert ["Pro", "$39 / month", "$49 / month"] in card.sections[1].rows
    wins, losses = (said(desk.section("battlecard", f"Where {w} win")) for w in ("we", "they"))
    assert "Ours $39 / month, Acme $49 / month" in wins and "Offline mode" in wins
    assert "Ours 100 GB, Acme 500 GB" in losses and "Audit logs" in losses
    assert "simplest database" in said(desk.section("battlecard", "Who they are"))
    assert desk.section("battlecard", "Recent moves").note == "Insufficient signal."
    output = desk.run(
        {
            "Acme/home.md": "# Acme\n\nAcme is the most secure database for large enterprises.\n",
            "Acme/pricing.md": prices("$29", storage="800 GB") + listed("Features", "Audit logs"),
        }
    )
    assert {signal.type for signal in output.signals} == {"pricing", "limit", "positioning"}
    assert "large enterprises" in desk.text("positioning")
    assert "🔵 Say: Acme has raised a price." in desk.text("talk-tracks")
    assert "800 GB" in desk.text("product-implications")
    assert (
        "price rise" in desk.section("opportunities", "By impact and confidence").entries[0].impact
    )
    assert len(desk.text("battlecard").split()) <= 600


def test_our_own_change_is_no_opportunity(desk):
    desk.start(us="Acme")
    [signal] = desk.reprice("$59").signals
    assert "our own" in signal.advice.impact and desk.view("list_opportunities") == []


def test_pricing_watch(desk):
    desk.start(kind="pricing-watch")
    assert len(desk.section("price-table", "Prices").rows) == 3
    desk.reprice("$59")
    today = date.today()
    row = ["Pro", "$59 / month", str(today), "+20%", f"$49 / month until {today}"]
    assert desk.section("price-table", "Prices").rows[1][-5:] == row


def test_hiring_signal(desk):
    roles = ["Data engineer,Data,Berlin", "Data analyst,Data,Berlin", "Seller,Sales,Austin"]
    desk.start({"Acme/jobs.csv": exported("Title,Team,Location", *roles)}, kind="hiring-signal")
    more = exported("Title,Team,Location", *roles, "Head of Japan,Sales,Tokyo")
    assert [s.type for s in desk.run({"Acme/jobs.csv": more}).signals] == ["leadership"]
    teams = [["Acme", "Data", "2", ""], ["Acme", "Sales", "2", "1"]]
    assert desk.section("roles", "By team").rows == teams
    assert ["Acme", "Tokyo", "1", "1"] in desk.section("roles", "By place").rows


def test_hiring_signal_reads_teams_and_places_from_a_plain_page(desk):
    roles = "# Careers\n\n## Design\n\n- Product designer – Oslo\n- Researcher (Remote)\n"
    desk.start({"Acme/careers.md": roles}, kind="hiring-signal")
    assert desk.section("roles", "By team").rows == [["Acme", "Design", "2", ""]]
    assert [row[1] for row in desk.section("roles", "By place").rows] == ["Oslo", "Remote"]


def test_hiring_signal_counts_the_cards_of_a_careers_page_and_no_other_list(desk):
    cards = "# Careers\n\n## Design\n\n### Product Designer\n\nOslo · Full-time\n\n"
    desk.start({"Acme/careers.md": cards + listed("Benefits", "Free lunch")}, kind="hiring-signal")
    assert desk.section("roles", "By team").rows == [["Acme", "Design", "1", ""]]
    assert desk.section("roles", "By place").rows == [["Acme", "Oslo", "1", ""]]


def test_a_battlecard_compares_their_cards_with_our_table(desk):
    theirs = "# Plans\n\n## Pro\n\n$35/user/mo\n\n- 100 GB storage\n- Unlimited projects\n"
    ours = "# Plans\n\n|Plan|Price|Storage|\n|-|-|-|\n|Pro|$30 per user / month|50 GB|\n"
    desk.start({"Acme/pricing.md": theirs, "Ours/pricing.md": ours}, us="Ours")
    assert "Acme $35/user/mo" in said(desk.section("battlecard", "Where we win"))
    assert "Ours 50 GB, Acme 100 GB" in said(desk.section("battlecard", "Where they win"))


def test_customer_voice(desk):
    reviews = [
        "2,The app crashes when I open a file.",
        "1,It crashed twice today.",
        "4,I need a dark mode at night.",
        "3,Still no dark mode.",
    ]
    desk.start({"Acme/reviews.csv": exported("Rating,Review", *reviews)}, kind="customer-voice")
    assert "dark mode at night" in desk.section("themes", "Requests").entries[0].after
    more = exported("Rating,Review", *reviews, "3,Another crash. I will cancel.")
    assert [s.type for s in desk.run({"Acme/reviews.csv": more}).signals] == ["churn-risk"]
    named, found = desk.section("themes", "Themes").entries
    assert (named.lead, named.text) == ("Reliability", "3 of 5; 1 new; mean rating 2.0")
    assert named.quotes == ["Another crash.", "The app crashes when I open a file."]
    assert (found.lead, found.text) == ("Dark mode", "2 of 5; mean rating 3.5")


def test_content_research(desk):
    posts = ["Scaling vector search", "Why vector search fails", "Our summer party"]
    files = {"Acme/blog.md": listed("Blog", *posts), "Ours/blog.md": listed("News", "Backups")}
    desk.start(files, kind="content-research", us="Ours")
    output = desk.run({"Acme/blog.md": listed("Blog", *posts, "Vector search vs keywords")})
    assert [signal.type for signal in output.signals] == ["comparison"]
    [brief] = desk.section("briefs", "Briefs").entries
    assert brief.lead == "Vector search" and "none from Ours" in brief.text
    assert "problem with vector search" in brief.action


def test_regulatory_watch(desk):
    first, moved = (date.today() + timedelta(days) for days in (40, 10))
    rule = "# Reporting rule\n\nOperators must file the first report by {}.\n"
    desk.start({"Agency/rule.md": rule.format(first)}, kind="regulatory-watch")
    assert desk.section("deadlines", "Dates named in the text").rows[0][1] == "in 40 days"
    assert [s.type for s in desk.run({"Agency/rule.md": rule.format(moved)}).signals] == [
        "deadline"
    ]
    [row] = desk.section("deadlines", "Dates named in the text").rows
    assert row[:2] == [str(moved), "in 10 days"]


def test_market_pulse(desk):
    news = ["Grid batteries get cheaper", "Utilities order grid batteries"]
    desk.start({"Storage/news.md": listed("News", *news)}, kind="market-pulse")
    desk.run({"Storage/news.md": listed("News", *news, "Voltco acquires Cellworks")})
    assert "Cellworks" in said(desk.section("pulse", "Money and ownership"))
    assert desk.section("pulse", "What the market talks about").entries[0].lead == "Grid batteries"


def test_tool_radar(desk):
    old = "## 1.0.0 - 2026-01-05\n\n- First release.\n"
    desk.start({"Lib/CHANGELOG.md": f"# Changelog\n\n{old}"}, kind="tool-radar")
    new = (
        "## 2.0.0 - 2026-03-01\n\n- Removed the legacy client.\n\n"
        "## 1.0.1 - 2026-02-01\n\n- Fixed a vulnerability in the parser.\n\n"
    )
    desk.run({"Lib/CHANGELOG.md": f"# Changelog\n\n{new}{old}"})
    assert "parser" in said(desk.section("radar", "Patch now"))
    assert "legacy client" in said(desk.section("radar", "Hold and plan a migration"))
    assert "2.0.0" in desk.section("radar", "Latest releases").rows[0][1]


def test_account_intel(desk):
    about = "# News\n\nNorthwind ships frozen food across Europe.\n\n- Annual meeting held\n"
    desk.start({"Northwind/news.md": about}, kind="account-intel")
    desk.run({"Northwind/news.md": f"{about}- Northwind appoints a chief data officer\n"})
    assert "chief data officer" in said(desk.section("account", "Reasons to call"))
    assert "leadership" in desk.section("account", "Openers").entries[0].say


def test_product_strategy(desk):
    files = {
        "Acme/features.md": listed("Features", "Shared folders", "Audit logs"),
        "Ours/features.md": listed("Features", "Shared folders"),
    }
    desk.start(files, kind="product-strategy", us="Ours")
    assert [e.lead for e in desk.section("strategy", "Gaps to close").entries] == ["Audit logs"]
    desk.run({"Acme/features.md": files["Acme/features.md"] + "- Voice search in beta\n"})
    assert "Voice search" in said(desk.section("strategy", "What is coming and going"))
    assert "only previewed" in desk.section("strategy", "Bets").entries[0].impact


def test_opportunity_mining(desk):
    posts = ["I wish invoice matching was automatic."]
    desk.start({"Finance/posts.csv": exported("Text", *posts)}, kind="opportunity-mining")
    posts += ["I would pay for invoice matching.", "We copy the totals by hand."]
    desk.run({"Finance/posts.csv": exported("Text", *posts)})
    first, second = desk.section("opportunities", "Ranked opportunities").entries
    assert "would pay" in first.impact and "by hand" in second.impact
    assert desk.section("opportunities", "Needs that recur").entries[0].lead == "Invoice matching"


def test_analyst_narrative(desk):
    note = "# Market note\n\n{} is the leader of the category.\n\nWe expect more consolidation.\n"
    desk.start({"Firm/note.md": note.format("Acme")}, kind="analyst-narrative")
    assert [s.type for s in desk.run({"Firm/note.md": note.format("Bolt")}).signals] == ["ranking"]
    assert "Bolt is the leader" in said(desk.section("narrative", "Who is ranked"))
    assert desk.section("narrative", "Frames in use").entries[0].lead == "Consolidation"


def test_a_users_own_kind_needs_no_code(desk):
    desk.write(
        "missions/kinds/recalls.toml",
        'description = "Recalls."\nignores = ["pricing"]\n'
        'rules = [{ type = "recall", words = ["recall*"] }]\n'
        '[types.recall]\nweight = 1\naction = "Stop selling what $subject recalls."\n'
        '[[outputs]]\nname = "recalls"\ntitle = "Recalls"\n'
        'sections = [{ heading = "Stop", builder = "signals" }]\n',
    )
    desk.start({"Acme/a.md": listed("News", "Toasters cost $20")}, kind="recalls")
    output = desk.run({"Acme/a.md": listed("News", "Toasters cost $25", "Kettles recalled")})
    assert "Stop selling what Acme recalls." in desk.text("recalls")
    assert [noise.reason for noise in output.suppressed] == [
        "this kind does not follow pricing changes"
    ]
