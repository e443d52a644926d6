import pytest

from research_module.contracts.web import Fetched
from research_module.gather.web.pages import read_page
from tests.support.sites import PROSE, page

LOGIN_FORM = '<form><input name="user"><input type="password"></form>'
METERED = '<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>'
LONG = "".join(f"<p>Part {n}. {PROSE}</p>" for n in range(20))


def problem(html, content_type="text/html"):
    return read_page(Fetched("https://a.example/p", 200, content_type, html.encode())).problem


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (page("<p>Please wait.</p>", title="Just a moment..."), "bot check"),
        (page("<h1>Checking your browser before accessing the site</h1>"), "bot check"),
        (page("<p>Bitte warten.</p><script>window._cf_chl_opt={}</script>"), "bot check"),
        (page('<div class="g-recaptcha"></div>'), "bot check"),
        (page(f"<p>Welcome back.</p>{LOGIN_FORM}", title="Sign in | Acme"), "login"),
        (page("<p>Log in or create an account to continue.</p>"), "login"),
        (page(f"<p>{PROSE}</p><p>Subscribe to continue reading.</p>"), "paywall"),
        (page(head=METERED), "paywall"),
        (page("<p>Try the search box.</p>", title="Acme - Page not found"), "does not exist"),
        (page("<h1>404</h1><p>Go home.</p>"), "does not exist"),
        (page("<p>Sorry, we couldn't find that page.</p>"), "does not exist"),
        (page('<div id="root"></div><script src="app.js"></script>'), "scripts"),
        (page("<noscript>You need to enable JavaScript to run this app.</noscript>"), "scripts"),
        (page("<div>Loading…</div><script>start()</script>"), "scripts"),
    ],
)
def test_a_wall_is_not_a_page(html, reason):
    assert reason in problem(html)


@pytest.mark.parametrize(
    "html",
    [
        page("<p>Pro costs $49.</p><script>track()</script>"),
        page(f"<header>{LOGIN_FORM}</header><p>{PROSE}</p>"),
        page(f'<p>{PROSE}</p><form><div class="g-recaptcha"></div></form>'),
        page(f"<noscript>Please enable JavaScript.</noscript><p>{PROSE}</p>"),
        page(f"<p>Sites ask you to verify you are human.</p>{LONG}", title="CAPTCHA"),
        page(LONG, title="404 Not Found - HTTP reference"),
        page(LONG, head=METERED),
        page(title="404 ships in one week"),
        page(title="Attention required for harbour repairs"),
    ],
)
def test_a_page_that_only_resembles_a_wall_is_read(html):
    assert problem(html) == ""


def test_only_html_can_be_a_wall():
    assert problem("Verify you are human.", "text/plain") == ""
