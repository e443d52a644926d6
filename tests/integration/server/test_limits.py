import pytest

from research_module.api.configuration import load_setup
from research_module.api.limits import ForbiddenError, Limits
from research_module.contracts.errors import ServiceError, UnknownError
from research_module.contracts.settings import RunSettings
from research_module.contracts.web import FetchRequest
from research_module.wiring.services import Services
from tests.support.callers import DirectCaller
from tests.support.handbook import QUESTION
from tests.support.runs import create_test_run
from tests.support.served import app_client
from tests.support.sites import Site

TOKEN = "0123456789abcdef0123"


@pytest.fixture
def limits(home):
    return Limits.of(load_setup())


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ({"sources": ["../outside"]}, 403, "--allow-folder"),
        ({"sources": ["handbook/../../outside/secret.md"]}, 403, "outside the folders"),
        ({"sources": ["file://{outside}/secret.md"]}, 403, "outside the folders"),
        ({"sources": ["{outside}/no-such-file.md"]}, 403, "outside the folders"),
        ({"sources": [".env.local"]}, 403, "hidden"),
        ({"sources": ["missing.md"]}, 400, "does not exist"),
        ({"sources": ["a\0b"]}, 400, "not a path"),
        ({"sources": ["x" * 5000]}, 400, "`sources`"),
        ({"sources": "handbook"}, 422, "sources"),
        ({"budget_cap_usd": 5.01}, 403, "cap, $5"),
        ({"budget": 500}, 403, "cap, $5"),
        ({"budget": -1}, 422, "budget"),
        ({"time": 9999}, 403, "time cap"),
        ({"model": "cli:claude"}, 403, "runs a command"),
        ({"workspace": "{outside}"}, 422, "workspace is not an option"),
        ({"output": "report.md"}, 422, "output is not an option"),
        ({"from_run": "../outside"}, 404, "no run"),
        ({"id": "../escape"}, 400, "`run_id`"),
        ({"topic": "Why?"}, 400, "too short"),
    ],
)
def test_a_refused_request_says_why_and_creates_nothing(client, home, options, code, cause):
    def placed(value):
        if isinstance(value, list):
            return list(map(placed, value))
        return value.format(outside=home.parent / "outside") if isinstance(value, str) else value

    body = {"topic": QUESTION, "sources": ["handbook"], "offline": True}
    reply = client.post("/api/runs", json=body | {k: placed(v) for k, v in options.items()})
    assert (reply.status_code, reply.json()["failure_category"]) == (code, "F1")
    assert cause in reply.json()["message"]
    assert not (home / "runs").exists()


def test_links_are_followed_before_the_check_also_inside_a_folder(home, limits):
    (home / "handbook/link.md").symlink_to(home.parent / "outside/secret.md")
    for source in ("handbook/link.md", "handbook"):
        with pytest.raises(ForbiddenError, match=r"link\.md"):
            limits.source(source)
    wider = Limits.of(load_setup(), [home.parent / "outside"])
    assert wider.source("handbook") == str(home / "handbook")


def test_audits_and_missions_have_the_same_limits(client, home):
    assert client.post("/api/audits", json={"file": "../outside/secret.md"}).status_code == 403
    costly = {"file": "handbook/limits.md", "budget": 6}
    assert client.post("/api/audits", json=costly).status_code == 403
    mission = {"name": "m", "kind": "pricing-watch", "watch": ["Acme=../outside/secret.md"]}
    assert client.post("/api/missions", json=mission).status_code == 403

    mission["watch"] = ["Acme=handbook/limits.md"]
    assert client.post("/api/missions", json=mission).status_code == 201
    (home / "handbook/limits.md").unlink()
    (home / "handbook/limits.md").symlink_to(home.parent / "outside/secret.md")
    assert client.post("/api/missions/m/run").status_code == 403
    assert not (home / "runs").exists()


def test_a_resume_stays_under_the_servers_cap(client, home, limits):
    create_test_run(home / "runs/rich", budget=900)
    assert client.post("/api/runs/rich/resume", json={"budget": 6}).status_code == 403
    assert limits.request({"resume": "rich"}).explicit_caps() == (5, None)
    assert limits.request({"topic": QUESTION, "id": "rich"}).explicit_caps() == (5, None)


def test_a_run_is_named_by_id_and_never_by_path(home, limits):
    elsewhere = create_test_run(home / "elsewhere")
    create_test_run(home / "runs/mine")
    assert limits.run("mine") == home / "runs/mine"
    for name in (str(elsewhere), "elsewhere", "../elsewhere", "..", "", "x" * 300):
        with pytest.raises(UnknownError):
            limits.request({"topic": QUESTION, "resume": name})


def test_a_follow_up_cannot_inherit_files_from_outside(home, limits):
    settings = RunSettings(topic=QUESTION, paths=["../../../outside"])
    create_test_run(home / "runs/earlier", settings)
    with pytest.raises(ForbiddenError):
        limits.request({"topic": QUESTION, "from": "earlier"})


async def test_naming_a_url_does_not_unlock_its_private_host(limits):
    with Site() as site:
        url = site.serve("/page", "Private.")
        for source in (url, url.replace("127.0.0.1", "localhost")):
            with pytest.raises(ForbiddenError, match="private address"):
                limits.source(source)
        settings = RunSettings(topic=QUESTION, urls=[url])
        fetcher = Services(settings, limits.setup.config, {}).fetcher
        with pytest.raises(ServiceError, match="private address"):
            await DirectCaller().call(fetcher.fetch(FetchRequest(url=url)))
        assert not site.requests


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        (b'{"topic": ', 422, "not valid JSON"),
        (b"[]", 422, "JSON object"),
        (b"{}", 422, "topic"),
        (b'{"topic": "\xff\xfe"}', 400, "body"),
        (b'{"topic": "Is this a number at all?", "budget": NaN}', 422, "finite"),
        (b'{"topic": "A lone surrogate?", "sources": ["\\ud800"]}', 400, "not a path"),
        (b"[" * 100_000, 400, "body"),
        (b" " * 1_000_001, 413, "too large"),
        (iter([b" " * 600_000] * 2), 413, "Too Large"),
    ],
    ids=range(9),
)
def test_malformed_and_oversized_bodies(client, body, code, cause):
    reply = client.post("/api/runs", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == code
    assert cause in reply.json()["message"]


def test_host_and_origin_are_checked_on_every_request(client):
    assert client.get("/api/runs", headers={"Host": "other.example"}).status_code == 403
    assert client.get("/", headers={"Host": "other.example"}).status_code == 403
    foreign = {"Origin": "https://other.example"}
    assert client.post("/runs", data={"topic": "Why?"}, headers=foreign).status_code == 403


def test_a_token_guards_the_api_and_the_pages(home):
    client = app_client(token=TOKEN)
    assert client.get("/api/runs").status_code == 401
    assert client.get("/api/runs", headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert client.get("/api/runs", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert client.get("/runs").url.path == "/sign-in"
    assert client.post("/sign-in", data={"token": "wröng"}).status_code == 401

    assert client.post("/sign-in", data={"token": TOKEN}).url.path == "/"
    assert client.get("/api/runs").status_code == 200
    assert TOKEN not in "".join(client.cookies.values())


def test_a_run_over_files_outside_is_shown_but_not_resumed(client, home):
    settings = RunSettings(topic=QUESTION, paths=["../../../outside"])
    create_test_run(home / "runs/owners", settings)
    assert client.get("/api/runs/owners").status_code == 200
    reply = client.post("/api/runs/owners/resume")
    assert reply.status_code == 403 and "research resume owners" in reply.json()["message"]
    assert client.post("/runs/owners/plan", data={"added": "Any secrets?"}).status_code == 403
    wider = Limits.of(load_setup(), [home.parent / "outside"])
    assert wider.resumable_run("owners") == home / "runs/owners"


def test_an_error_names_the_requests_field_and_not_a_flag(client):
    def message(**body):
        return client.post("/api/runs", json={"topic": QUESTION, **body}).json()["message"]

    assert message(sources=["absent"]).startswith("`sources` ")
    assert message(max_sources=0) == "`max_sources` 0: Input should be greater than or equal to 1."
    assert "--allow-folder" in message(sources=["../outside"])


def test_head_is_answered_wherever_get_is(client):
    assert [client.head(path).status_code for path in ("/", "/api/runs", "/no")] == [200, 200, 404]
