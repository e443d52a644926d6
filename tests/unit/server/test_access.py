import pytest

from research_module.contracts.errors import InputError
from research_module.web.access import TOKEN_VARIABLE, Access

TOKEN = "0123456789abcdef0123"


@pytest.mark.parametrize("host", ["127.0.0.1", "127.8.0.1", "::1", "localhost"])
def test_loopback_needs_no_token(host):
    assert Access.for_address(host, {}).token is None


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "localhost.example"])
def test_any_other_address_needs_one(host):
    with pytest.raises(InputError, match=TOKEN_VARIABLE):
        Access.for_address(host, {})
    assert Access.for_address(host, {TOKEN_VARIABLE: TOKEN}).token == TOKEN


def test_a_short_token_is_refused():
    with pytest.raises(InputError, match="under 16"):
        Access.for_address("127.0.0.1", {TOKEN_VARIABLE: "secret"})


@pytest.mark.parametrize(
    ("headers", "named"),
    [
        ({}, "Host"),
        ({"host": "other.example:8420"}, "Host"),
        ({"host": "127.0.0.1.other.example"}, "Host"),
        ({"host": "localhost:80@other.example"}, "Host"),
        ({"host": "localhost:8420", "origin": "https://other.example"}, "Origin"),
        ({"host": "localhost:8420", "origin": "http://localhost:3000"}, "Origin"),
        ({"host": "localhost:8420", "origin": "null"}, "Origin"),
        ({"host": "localhost:8420", "sec-fetch-site": "same-site"}, "another site"),
    ],
)
def test_another_site_cannot_post(headers, named):
    assert named in Access().objection("POST", headers)


def test_our_own_pages_programs_and_plain_links_are_let_in():
    assert not Access().objection("POST", {"host": "[::1]:84", "origin": "http://[::1]:84"})
    assert not Access().objection("POST", {"host": "127.0.0.1:8420"})
    assert not Access().objection("GET", {"host": "localhost", "sec-fetch-site": "cross-site"})


def test_with_a_token_any_name_will_do_but_not_any_origin():
    headers = {"host": "research.example", "origin": "https://research.example"}
    assert not Access(TOKEN).objection("POST", headers)
    assert Access(TOKEN).objection("POST", {**headers, "origin": "https://other.example"})
