"""Debian's searx on loopback (`-m slow`), and the public services (`-m live`)."""

import json
import os
import socket
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError, ServiceError
from research_module.contracts.models import Lead
from research_module.contracts.web import SearchRequest
from research_module.sources.scholar.lookups import build_scholar
from research_module.sources.search.catalog import KEYLESS, build_search
from tests.support.sites import PROSE, closed_port_url

SYSTEM_PYTHON = "/usr/bin/python3"
SEARX_FILES = Path("/usr/share/python3-searx")
PAGE = Lead(url="https://harbour.example/news", title="Harbour news", excerpts=[PROSE])


def searx_settings(database, port):
    engine = {
        "name": "local",
        "shortcut": "l",
        "engine": "sqlite",
        "categories": "general",
        "database": str(database),
        "result_template": "default.html",
        "query_str": "SELECT url, title, content FROM d WHERE d MATCH :query",
    }
    server = {"port": port, "bind_address": "127.0.0.1", "secret_key": "for-tests-only"}
    return {
        "general": {"debug": False, "instance_name": "test"},
        "search": {
            "safe_search": 0,
            "autocomplete": "",
            "default_lang": "",
            "ban_time_on_fail": 0,
            "max_ban_time_on_fail": 0,
        },
        "server": server
        | {"base_url": False, "image_proxy": False, "http_protocol_version": "1.0"},
        "ui": {
            "static_path": str(SEARX_FILES / "static"),
            "templates_path": str(SEARX_FILES / "templates"),
            "default_theme": "oscar",
            "default_locale": "",
        },
        "outgoing": {"request_timeout": 10.0, "useragent_suffix": ""},
        "engines": [engine],
        "locales": {"en": "English"},
        "doi_resolvers": {"doi.org": "https://doi.org/"},
        "default_doi_resolver": "doi.org",
    }


def wait_for_port(port, process, log):
    while True:
        assert process.poll() is None, log.read_text(encoding="utf-8")
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)


@pytest.fixture
def searx(tmp_path):
    if not SEARX_FILES.is_dir():
        pytest.skip("searx is not installed: apt-get install python3-searx")
    url, database = closed_port_url(), tmp_path / "pages.db"
    port, settings, log = urlsplit(url).port, tmp_path / "settings.yml", tmp_path / "searx.log"
    with closing(sqlite3.connect(database)) as pages, pages:
        pages.execute("CREATE VIRTUAL TABLE d USING fts5(url, title, content)")
        pages.execute("INSERT INTO d VALUES (?, ?, ?)", (PAGE.url, PAGE.title, PROSE))
    settings.write_text(json.dumps(searx_settings(database, port)), encoding="utf-8")
    command, env = [SYSTEM_PYTHON, "-m", "searx.webapp"], {"SEARX_SETTINGS_PATH": str(settings)}
    with (
        log.open("wb") as out,
        subprocess.Popen(command, env=env, stdout=out, stderr=out) as server,
    ):
        try:
            wait_for_port(port, server, log)
            yield build_search("searxng", ResearchModuleConfig(searxng_url=url), {})
        finally:
            server.terminate()


@pytest.mark.slow
async def test_real_searx_tells_hits_from_nothing_from_failure(searx, caller):
    def search(query):
        return caller.call(searx.search(SearchRequest(query=query)))

    assert await search("ships grain") == [PAGE]
    assert await search("volcano") == []
    with pytest.raises(ServiceError, match="engines behind searxng failed"):
        await search('an unclosed " breaks the engine')


@pytest.mark.live
@pytest.mark.parametrize("name", ["tavily", "brave", *KEYLESS, "duckduckgo"])
async def test_live_search(name, caller):
    try:
        search = build_search(name, ResearchModuleConfig(), os.environ)
    except InputError as error:
        pytest.skip(str(error))
    leads = await caller.call(search.search(SearchRequest(query="quantum error correction")))
    assert any("quantum" in lead.title.lower() and lead.excerpts for lead in leads)


@pytest.mark.live
async def test_live_scholar(caller):
    scholar = build_scholar(ResearchModuleConfig(), os.environ)
    assert await scholar.retraction(caller, "10.1016/S0140-6736(97)11096-0") == "retracted"
    assert await scholar.open_copies(caller, "10.1016/j.xgen.2025.100814")
