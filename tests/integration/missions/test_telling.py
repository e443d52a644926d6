"""Formats, the webhook, a model's interpretation and follow-up research."""

import json
from pathlib import Path

import feedparser
import pytest
from lxml import html
from markdown_it import MarkdownIt

from tests.support.sites import closed_port_url, page

MARKUP = "<img src=x onerror=alert(1)> <!channel> @here [pay](javascript:alert(1)) **now**"


@pytest.fixture
def hook(site, monkeypatch):
    monkeypatch.setenv("RESEARCH_WEBHOOK_URL", site.serve("/hook/secret-token", "ok"))
    return lambda: [json.loads(request.body) for request in site.requests]


@pytest.fixture
def vendors(stand_in, monkeypatch):
    for name, value in stand_in.env("anthropic").items():
        monkeypatch.setenv(name, value)
    return stand_in


def test_a_sources_markup_stays_text_in_every_format(desk, hook):
    desk.start({"Acme/notes.csv": "id,Text\n1,Hello there\n"})
    [signal] = desk.run({"Acme/notes.csv": f"id,Text\n1,Hello there\n2,{MARKUP}\n"}).signals
    for markup in (MarkdownIt().render(desk.text("all")), desk.view("show_output", format="html")):
        tree = html.fromstring(markup)
        assert MARKUP in tree.text_content()
        assert not tree.xpath("//img | //script | //a[not(starts-with(@href, '#'))]")
    feed = feedparser.parse((desk.home / "outputs/feed.xml").read_bytes())
    assert not feed.bozo and feed.entries[0].id.endswith(signal.id)
    assert feed.entries[0].content[0].type == "text/plain"
    [message] = hook()
    assert "onerror" in message["text"]
    assert not any(live in message["text"] for live in ("<", "@here", "]("))


def test_a_flood_of_changes_still_fits_two_pages_and_says_what_is_left_out(desk):
    def terms(days):
        clause = "## Part {0}\n\n" + "The parties agree on many things, " * 20
        return "".join(
            f"{clause}and keep record {{0}} for {days} days.\n\n".format(n) for n in range(60)
        )

    desk.start({"Acme/terms.md": terms(30)})
    assert len(desk.run({"Acme/terms.md": terms(90)}).signals) == 60
    changed = desk.section("digest", "What changed")
    assert len(desk.text().split()) <= 900 and len(changed.entries) + changed.more == 60
    assert "30 days" in changed.entries[0].before and "90 days" in changed.entries[0].after
    assert len(desk.section("changes", "Signals").entries) == 60


def test_the_webhook_fires_on_a_signal_and_once_for_a_source_unread_twice(desk, hook):
    desk.start()
    desk.run()
    assert hook() == []
    [signal] = desk.reprice("$59").signals
    assert hook()[0]["signals"][0]["id"] == signal.id and "$59" in hook()[0]["text"]
    Path("Acme/pricing.md").unlink()
    assert [desk.run() and len(hook()) for _ in range(3)] == [1, 2, 2]
    assert hook()[1]["unread"][0]["times"] == 2


@pytest.mark.parametrize("fault", ["status", "closed", "malformed", "unset"])
def test_a_failed_delivery_is_kept_and_its_address_is_never_stored(desk, site, monkeypatch, fault):
    desk.start()
    desk.edit("# webhook_env", 'webhook_env = "TEAM_CHAT"\n#')
    addresses = {
        "status": site.serve("/secret-token", status=500),
        "closed": f"{closed_port_url()}/secret-token",
        "malformed": "secret-token",
        "unset": "",
    }
    monkeypatch.setenv("TEAM_CHAT", addresses[fault])
    failed = desk.reprice("$59")
    assert (failed.exit_code, len(failed.signals)) == (3, 1)
    assert "kept for the next run" in failed.message and "secret-token" not in repr(failed)
    assert not any(b"secret-token" in p.read_bytes() for p in Path().rglob("*.*") if p.is_file())
    monkeypatch.setenv("TEAM_CHAT", site.serve("/hook", "ok"))
    assert desk.run().status == "success"
    assert json.loads(site.requests[-1].body)["signals"][0]["id"] == failed.signals[0].id
    assert desk.view("mission_status").pending_deliveries == 0


def test_a_model_interprets_changes_and_is_not_called_without_one(desk, vendors):
    desk.start()
    desk.run()
    assert vendors.seen() == []
    output = desk.reprice("$59")
    assert output.signals[0].advice.by == "model" and output.total_cost_usd > 0
    assert "🔵 Acme may be preparing for larger customers." in desk.text()


def test_an_interpretation_that_invents_a_fact_gives_way_to_the_rule(desk, vendors):
    desk.start()
    vendors.set(lying=True)
    advice = desk.reprice("$59").signals[0].advice
    assert "higher bill" in advice.impact and "Globex" not in desk.text("all")


def test_with_no_budget_the_signal_is_still_reported(desk, vendors):
    desk.start()
    desk.edit("budget_cap_usd = 5.0", "budget_cap_usd = 0")
    output = desk.reprice("$59")
    assert (output.exit_code, output.failure_category, vendors.seen()) == (3, "F4", [])
    assert output.signals[0].advice.by == "rule"


def test_follow_up_research_keeps_a_local_files_text_off_the_web(desk, vendors):
    secret = (
        "# Acme pricing\n\nUnder the new pricing of Acme, the Zanzibar plan costs $49 a month.\n"
    )
    desk.start({"Acme/pricing.md": secret})
    changed = {"Acme/pricing.md": secret.replace("$49", "$59")}
    output = desk.run(changed, research=True, model="embedded")
    follow_up = output.signals[0].follow_up
    assert output.status == "success", output.message
    assert "$59" in follow_up.answer
    assert follow_up.run_id in desk.text()
    searches = vendors.seen(action="search")
    assert searches and "zanzibar" not in repr(searches).lower()


def test_follow_up_research_stays_within_the_missions_budget(desk, vendors):
    desk.start()
    output = desk.reprice("$59", research=True, budget=0.3)
    state = json.loads(Path("runs", output.signals[0].follow_up.run_id, "state.json").read_bytes())
    assert state["data"]["budget_cap_usd"] < 0.3 and 0 < output.total_cost_usd <= 0.3


def test_a_home_page_proposes_the_pages_that_the_kind_cares_about(desk, site):
    links = "".join(f'<a href="/{name}">{name}</a> ' for name in ("pricing", "careers"))
    for path in ("/", "/pricing", "/careers"):
        site.serve(path, page(f"<nav>{links}</nav><p>Acme makes anvils.</p>"))
    created = desk.create(watch=[f"Acme={site.url}"], kind="pricing-watch")
    assert [watch.target for watch in created.watches] == [site.url, f"{site.url}/pricing"]


def test_a_home_page_that_is_down_is_still_watched(desk):
    created = desk.create(watch=[f"Acme={closed_port_url()}"])
    assert len(created.watches) == 1 and "No pages are proposed" in created.notes[0]
