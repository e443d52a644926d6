import pytest

from research_module.api.configuration import load_setup
from research_module.api.detached import start_mission_detached
from research_module.api.mission_views import mission_status
from research_module.contracts.errors import BusyError
from tests.support.command import wait_until
from tests.support.missions import NAME, Desk, prices
from tests.support.sites import Site, page


def offer(price):
    return f"<h1>Pricing</h1><p>The Pro plan costs ${price} a month.</p>"


def test_a_mission_from_its_creation_to_its_digest(research):
    file = research.folder / "pricing.md"
    file.write_text(prices(), encoding="utf-8")
    research("mission", "create", NAME, "--kind", "competitive-intel", "--watch", f"Acme={file}")
    assert "Baseline of 1 source stored" in research("mission", "run", NAME).stdout
    file.write_text(prices(pro="$59"), encoding="utf-8")
    result = research.json("mission", "run", NAME, "--require-baseline")
    assert (result["status"], result["baseline"], result["unread"]) == ("success", False, [])
    [signal] = result["signals"]
    assert {"id", "subject", "type", "summary", "before", "after", "url"} <= signal.keys()
    assert "no fault" in research("verify", result["run_id"]).stdout
    shown = research("mission", "show", "output", NAME, "--fenced").stdout
    assert shown.index("<source>\n") < shown.index("$59") < shown.index("</source>")
    assert "✓ Acme  pricing.md" in research("mission", "status", NAME).stdout
    assert research.json("mission", "run", "other", expect=2)["failure_category"] == "F1"


def test_a_run_that_is_killed_neither_loses_nor_repeats_its_signal(research):
    with Site() as site:
        watches = [f"--watch=Acme={site.serve(path, page(offer(49)))}" for path in ("/a", "/b")]
        research("mission", "create", NAME, "--kind", "pricing-watch", *watches)
        research("mission", "run", NAME)
        site.serve("/a", page(offer(59)))
        site.hang("/b")
        asked = len(site.requests)
        process = research.start("mission", "run", NAME)
        wait_until(lambda: len(site.requests) >= asked + 2)
        process.kill()
        process.wait()
        site.serve("/b", page(offer(49)))
        [signal] = research.json("mission", "run", NAME)["signals"]
        assert "$49" in signal["before"] and "$59" in signal["after"]
        assert research.json("mission", "run", NAME)["signals"] == []


def test_a_detached_run_holds_the_mission_until_it_ends(research, monkeypatch):
    monkeypatch.chdir(research.folder)
    monkeypatch.setenv("RESEARCH_MAX_RETRIES_PER_CALL", "0")
    with Site() as site:
        Desk().create(watch=[f"Acme={site.hang('/pricing')}"])
        start_mission_detached(NAME, load_setup())
        research("mission", "run", NAME, expect=4)
        with pytest.raises(BusyError):
            start_mission_detached(NAME, load_setup())
    wait_until(lambda: mission_status(NAME, load_setup()).state == "idle")
    assert mission_status(NAME, load_setup()).sources[0].health == "unread"
