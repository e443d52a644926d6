"""The web app in a real browser, against the real server."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.handbook import QUESTION
from tests.support.served import serving

PATIENCE_MS = 120_000
PRICES = (
    "# Pricing\n\n| Plan | Price |\n|---|---|\n| Team | ${} a month |\n| Scale | $90 a month |\n"
)
_SWITCHES = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def page(research):
    """Fails the test on a script error, a blocked resource or a request to another site."""
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("neither chromium nor google-chrome is on the PATH")
    faults = []
    expect.set_options(timeout=PATIENCE_MS)
    with serving(research) as client, sync_playwright() as playwright:
        home = str(client.base_url)
        browser = playwright.chromium.launch(executable_path=program, args=_SWITCHES)
        page = browser.new_page(base_url=home)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message))
        page.on("request", lambda request: request.url.startswith(home) or faults.append(request))
        yield page
        browser.close()
        for run in client.get("/api/runs").json()["runs"]:  # or it would wait for ever
            if run["state"] == "waiting":
                client.post(f"/api/runs/{run['run_id']}/cancel")
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def assert_fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.locator("html").evaluate("html => html.scrollWidth") <= 375


def test_from_a_question_to_a_highlighted_quote(page):
    page.goto("/")
    page.get_by_label("Question", exact=True).fill(QUESTION)
    page.get_by_label("Sources", exact=True).fill("handbook")
    page.get_by_label("Interview me first").check()
    page.get_by_label("review the plan").check()
    press(page, "Start research")

    for turn, answer in enumerate(["Which plan to buy", "", ""]):
        expect(page.locator(".attention .exchanges dt")).to_have_count(turn)
        page.locator("textarea[name=text]").fill(answer)
        with page.expect_navigation():
            page.keyboard.press("Control+Enter")
    page.get_by_label("Add questions").fill("When does the canteen serve soup?")
    expect(page.locator("#brief")).to_contain_text("Which plan to buy")
    press(page, "Approve and research")
    follow(page, "Read the report")

    expect(page.locator(".report")).to_contain_text("soup on Mondays")
    page.locator(".sentence", has_text="35 days").first.click()
    expect(page.locator("#proof mark").first).to_contain_text("keeps each backup for 35 days")
    expect(page.locator("#proof")).to_contain_text("Supported")
    assert_fits_a_phone(page)
    page.keyboard.press("Escape")
    expect(page.locator("#proof mark")).to_have_count(0)
    page.keyboard.press("j")
    expect(page.locator("#proof mark").first).to_be_in_viewport()

    page.get_by_label("This run").get_by_text("Workbench").click()
    page.get_by_label("35 days").first.check()
    press(page, "Start a draft")
    draft = page.get_by_label("Edit the draft")
    draft.fill(draft.input_value().replace("35", "90"))
    press(page, "Check each sentence")
    expect(page.locator("#rulings")).to_contain_text("Contradicted")


def test_from_a_mission_to_a_dismissed_signal(page, research):
    prices = research.folder / "prices.md"
    prices.write_text(PRICES.format(20), encoding="utf-8")
    page.goto("/missions")
    page.get_by_label("Name").fill("rivals")
    page.get_by_label("Kind").select_option("competitive-intel")
    page.get_by_label("What to watch").fill("Acme=prices.md")
    press(page, "Create the mission")
    press(page, "Run now")
    expect(page.get_by_text("The baseline is stored")).to_be_visible()

    prices.write_text(PRICES.format(15), encoding="utf-8")
    press(page, "Run now")
    signal = page.locator(".signal")
    expect(signal.locator("del")).to_have_text("$20")
    expect(signal.locator("ins")).to_have_text("$15")
    expect(signal.locator(".history circle")).to_have_count(2)
    expect(page.get_by_role("button", name="Run now")).to_be_enabled()
    screens = {"Digest": "$15", "Source Radar": "Healthy", "Opportunity Map": "Acme"}
    for screen, shown in {**screens, "Battlecard": "$15", "Signal Inbox": "$20"}.items():
        follow(page, screen)
        expect(page.locator("#mission-body")).to_contain_text(shown)
        assert_fits_a_phone(page)

    press(page, "Dismiss")
    expect(page.get_by_text("No new signals")).to_be_visible()
    follow(page, "Dismissed")
    expect(signal).to_contain_text("$15")
    [stored] = page.request.get("/api/missions/rivals/signals").json()["signals"]
    assert stored["review"] == "dismissed"
