"""Pure functions only: nothing here opens a connection."""

from ipaddress import IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.provisional import urls

from research_module.contracts.errors import ServiceError
from research_module.contracts.settings import RunSettings
from research_module.gather.web.rules import WebRules, in_domains
from research_module.sources.fetch.guard import AddressGuard, is_public
from research_module.sources.fetch.urls import bare_doi, canonical_url, doi_path

PUBLIC = "93.184.216.34"
CLOSED_NETWORKS = [
    *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16"),
    *("172.16.0.0/12", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/4", "240.0.0.0/4"),
    *("::/96", "fc00::/7", "fe80::/10", "fec0::/10", "ff00::/8"),
]


def in_ipv6(ip):
    return [f"::ffff:{ip}", f"64:ff9b::{ip}", str(IPv6Address(0x2002 << 112 | int(ip) << 80))]


@pytest.mark.parametrize("network", CLOSED_NETWORKS)
@given(data=st.data())
def test_no_address_of_a_closed_network_is_public(network, data):
    ip = data.draw(st.ip_addresses(network=network))
    assert not any(map(is_public, [str(ip), *(in_ipv6(ip) if ip.version == 4 else [])]))


def test_public_addresses_pass():
    assert all(map(is_public, [PUBLIC, f"64:ff9b::{PUBLIC}", "2606:2800:220:1::1"]))


@pytest.mark.parametrize(
    ("host", "port", "addresses", "passes"),
    [
        ("a.example", 443, [PUBLIC], True),
        ("a.example", 443, [PUBLIC, "10.0.0.1"], False),
        ("wiki.corp", 81, ["10.0.0.1"], True),
        ("sub.wiki.corp", 81, ["10.0.0.1"], False),
        ("localhost", 8080, ["127.0.0.1"], True),
        ("localhost", 22, ["127.0.0.1"], False),
        ("::1", 80, ["::1"], True),
        ("a.example", 443, [], True),
        ("printer", 80, [], False),
        ("db.internal", 80, [], False),
    ],
)
def test_only_a_named_host_may_be_private(host, port, addresses, passes):
    guard = AddressGuard([" Wiki.Corp", "localhost:8080", "::1"])
    if passes:
        assert guard.check(host, port, addresses) is None
    else:
        with pytest.raises(ServiceError, match="private address"):
            guard.check(host, port, addresses)


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("HTTPS://A.Example:443/x/../y?b=2&utm_source=z&a=1#top", "https://a.example/y?b=2&a=1"),
        ("https://bücher.example?gclid=1", "https://xn--bcher-kva.example/"),
        ("https://ada:pw@a.example/", "https://redacted@a.example/"),
        (" notes.md ", "notes.md"),
    ],
)
def test_canonical_url(written, canonical):
    assert canonical_url(written) == canonical


@given(urls() | st.text().map("https://a.example/{}".format) | st.text())
def test_a_canonical_url_stays_as_it_is(url):
    assert canonical_url(canonical_url(url)) == canonical_url(url)


def test_dois():
    for written in ("10.1000/A(1)", "doi: 10.1000/a(1)", "http://dx.doi.org/10.1000%2Fa(1)?via=x"):
        assert bare_doi(written) == "10.1000/a(1)"
    assert bare_doi("https://a.example/10.1000/a") is None
    assert doi_path("10.1000/../a?b") == "10.1000%2F..%2Fa%3Fb"


@pytest.mark.parametrize(
    "pattern", ["*.gov", ".gov", "gov", "NIH.gov", "https://nih.gov/", "*.nih.*"]
)
def test_domain_patterns_match_whole_labels(pattern):
    assert in_domains("https://www.nih.gov./a", [pattern])
    assert not in_domains("https://notnih.notgov/nih.gov", [pattern])


def test_a_forwarding_link_is_followed_but_cannot_be_the_source():
    rules = WebRules(RunSettings(topic="Ships", allow_domains=["*.gov"]))
    assert rules.may_request("https://doi.org/10.1000/a")
    assert not rules.allows("https://doi.org/10.1000/a")
    assert not rules.may_request("https://shop.com/")
