import pytest

from research_module.missions.facts.compare import compare
from research_module.missions.packs.browser import find_browser
from tests.support.sites import Site, page

SCRIPT = """
fetch("{other}/data").catch(() => {{}});
navigator.sendBeacon("{other}/beacon");
new WebSocket("{other}".replace("http", "ws"));
fetch("/price").then(r => r.text()).then(t => {{ root.innerHTML = "<h1>Plans</h1><p>" + t; }});
"""


async def test_a_script_only_page_is_rendered_behind_the_address_guard(site, watcher):
    watcher.tools["browser"] = find_browser(watcher.fetcher)
    if watcher.tools["browser"] is None:
        pytest.skip("Chromium is not on the PATH")
    with Site() as other:  # also on loopback, but not among the allowed hosts
        site.serve("/app.js", SCRIPT.format(other=other.url), content_type="text/javascript")
        url = site.serve(
            "/", page('<div id="root"></div><script src="/app.js"></script>'), etag="1"
        )
        copies = []
        for price in ("Pro: $49", "Pro: $59"):
            site.serve("/price", price)
            copies.append(await watcher.read(url, *copies))
        assert other.requests == []
    assert [change.after for change in compare(*copies).changes] == ["Pro: $59"]
    assert watcher.caller.calls[-1].request == {"url": url, "rendered": True}
