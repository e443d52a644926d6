import asyncio
import gzip
import socket
import threading

import pytest

from research_module.contracts.errors import ServiceError
from research_module.contracts.web import FetchRequest
from research_module.sources.fetch.fetcher import HttpFetcher
from research_module.sources.fetch.guard import is_barred
from tests.support.callers import DirectCaller, MemoryJob
from tests.support.sites import Reply, closed_port_url


async def get(fetcher, url, **options):
    return await DirectCaller().call(fetcher.fetch(FetchRequest(url=url, **options)))


async def failure(fetcher, url):
    with pytest.raises(ServiceError) as caught:
        await get(fetcher, url)
    return caught.value


@pytest.fixture
def names(monkeypatch):
    """Stands in for DNS: `pages.test` is loopback, and no other name exists."""
    asked = []

    def look_up(host, port, **_):
        asked.append(host)
        if host != "pages.test":
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return asked


@pytest.mark.parametrize("body", ["Ω β 🟢".encode(), "café".encode("cp1252"), b"%PDF\0\xff", b""])
async def test_bytes_survive_the_stored_form(site, fetcher, body):
    assert (await get(fetcher, site.serve("/a", body))).body == body


async def test_text_is_stored_readably(site, fetcher):
    raw = await fetcher.fetch(FetchRequest(url=site.serve("/a", "Ω text"))).send(MemoryJob())
    assert raw["text"] == "Ω text"


def test_spellings_of_one_address_are_one_call(site, fetcher):
    urls = (f"{site.url}/a", f"{site.url}/b/../a?utm_source=x#top")
    first, second = (fetcher.fetch(FetchRequest(url=url)).request for url in urls)
    assert first == second


async def test_pages_share_a_connection_and_say_who_asks(site, fetcher):
    for name in "abc":
        await get(fetcher, site.serve(f"/{name}", name))
    assert len({request.client_port for request in site.requests}) == 1
    assert "ada@example.org" in site.requests[0].headers["user-agent"]


async def test_a_host_gets_four_requests_at_a_time_and_one_for_robots(site, fetcher):
    four, active, peak = threading.Barrier(4, timeout=20), [], []

    def held(request):
        active.append(request)
        peak.append(len(active))
        four.wait()
        active.remove(request)
        return Reply("ok")

    site.routes["/a"] = held
    await asyncio.gather(*(get(fetcher, f"{site.url}/a?n={n}") for n in range(12)))
    assert max(peak) == 4
    assert site.paths.count("/robots.txt") == 1


async def test_robots_rules_hold_for_redirect_targets_too(site, fetcher):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /*.pdf$")
    site.serve("/a.pdf", "kept out")
    error = await failure(fetcher, site.serve("/link", status=302, location="/a.pdf"))
    assert is_barred(error) and "robots.txt" in error.cause
    assert site.paths == ["/robots.txt", "/link"]


async def test_a_failing_robots_file_is_an_outage_and_is_asked_for_again(site, fetcher):
    url = site.serve("/a", "text")
    site.serve("/robots.txt", status=503)
    assert (await failure(fetcher, url)).retryable
    assert "/a" not in site.paths
    site.serve("/robots.txt", "")
    assert (await get(fetcher, url)).body == b"text"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "127.1"])
async def test_loopback_is_refused_however_it_is_spelt(site, host):
    error = await failure(HttpFetcher(), f"http://{host}:{site.server_port}/a")
    assert is_barred(error) and "RESEARCH_ALLOW_PRIVATE_HOSTS" in error.next_step
    assert site.requests == []


async def test_a_redirect_cannot_leave_the_named_host(site, other_site, fetcher):
    url = site.serve("/a", status=302, location=other_site.serve("/inner", "private"))
    assert is_barred(await failure(fetcher, url))
    assert other_site.requests == []


async def test_a_name_is_judged_by_its_address_and_looked_up_once(site, names):
    site.serve("/a", "text")
    url = f"http://pages.test:{site.server_port}/a"
    assert is_barred(await failure(HttpFetcher(["127.0.0.1"]), url))
    assert site.requests == []
    names.clear()
    fetcher = HttpFetcher(["pages.test"])
    assert (await get(fetcher, url)).body == b"text"
    await fetcher.aclose()
    assert names == ["pages.test"]
    assert site.requests[-1].headers["host"] == f"pages.test:{site.server_port}"


async def test_a_proxy_carries_requests_but_not_past_the_guard(site, names, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setenv("no_proxy", "")
    site.serve("/a", "through the proxy")
    fetcher = HttpFetcher()
    assert (await get(fetcher, "http://known-to-the-proxy.test/a")).body == b"through the proxy"
    assert is_barred(await failure(fetcher, "http://pages.test/a"))
    await fetcher.aclose()
    assert all(r.target.startswith("http://known-to-the-proxy.test/") for r in site.requests)


async def test_logins_and_other_schemes_are_never_requested(site, fetcher, tmp_path):
    with_login = f"http://ada:hunter2@{site.host}/a"
    assert "hunter2" not in str(fetcher.fetch(FetchRequest(url=with_login)).request)
    for url in (with_login, tmp_path.as_uri(), "no address"):
        assert is_barred(await failure(fetcher, url))
    assert site.requests == []
    redirect = site.serve("/b", status=302, location=tmp_path.as_uri())
    assert is_barred(await failure(fetcher, redirect))


async def test_redirects_are_followed_to_a_bound(site, fetcher):
    final = site.serve("/final", "here")
    assert (await get(fetcher, site.serve("/a", status=301, location="final#x"))).url == final
    error = await failure(fetcher, site.serve("/loop", status=302, location="/loop"))
    assert "redirects more than" in error.cause and not error.retryable


@pytest.mark.parametrize(
    ("status", "fault"),
    [
        (401, "refused"),
        (403, "refused"),
        (404, "not_found"),
        (410, "not_found"),
        (502, "unavailable"),
    ],
)
async def test_statuses_become_faults(site, fetcher, status, fault):
    error = await failure(fetcher, site.serve("/a", status=status))
    assert error.fault == fault and not is_barred(error)


async def test_a_rate_limit_carries_its_wait_and_a_challenge_is_not_retried(site, fetcher):
    assert (await failure(fetcher, site.serve("/a", status=429, retry_after=7))).retry_after == 7
    error = await failure(fetcher, site.serve("/b", status=503, cf_mitigated="challenge"))
    assert "bot check" in error.cause and not error.retryable


async def test_the_size_cap_counts_unpacked_bytes(site, fetcher):
    small = site.serve("/small", gzip.compress(b"fits"), content_encoding="gzip")
    assert (await get(fetcher, small)).body == b"fits"
    packed = site.serve("/packed", gzip.compress(b"x" * 300_000), content_encoding="gzip")
    for url in (packed, site.serve("/plain", b"x" * 300_000)):
        assert (await failure(fetcher, url)).fault == "too_large"


async def test_an_error_keeps_its_meaning_whatever_its_body(site, fetcher):
    url = site.serve("/a", b"not gzip", status=404, content_encoding="gzip")
    assert (await failure(fetcher, url)).fault == "not_found"


async def test_a_body_that_never_ends_times_out(site):
    fetcher = HttpFetcher([site.host], seconds=0.3)
    error = await failure(fetcher, site.serve("/a", "the start", content_length=999))
    await fetcher.aclose()
    assert error.fault == "timeout"


async def test_a_dead_host_is_unreachable_and_retried_once_at_most():
    fetcher, url = HttpFetcher(["127.0.0.1"]), closed_port_url()
    assert (await failure(fetcher, url)).fault == "unreachable"
    assert fetcher.fetch(FetchRequest(url=url)).max_retries == 1


async def test_conditional_requests_and_paging(site, fetcher):
    def listing(request):
        if request.headers.get("if-none-match") == '"v1"':
            return Reply(status=304, headers={"content-length": 10**9})
        return Reply("items", headers={"etag": '"v1"', "link": '</list?page=2>; rel="next"'})

    site.routes["/list"] = listing
    first = await get(fetcher, f"{site.url}/list")
    assert first.next_url == f"{site.url}/list?page=2"
    assert (await get(fetcher, first.url, etag=first.etag)).status == 304
