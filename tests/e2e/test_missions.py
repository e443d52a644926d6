import pytest

from research_module.api.configuration import load_setup
from research_module.api.mission_views import mission_status
from research_module.api.missions import start_mission_detached
from research_module.contracts.errors import BusyError
from tests.support.command import wait_until
from tests.support.missions import NAME, Desk, prices
from tests.support.sites import Site


def test_a_mission_from_its_creation_to_its_digest(research):
    page = research.folder / "pricing.md"
    page.write_text(prices(), encoding="utf-8")
    research("mission", "create", NAME, "--kind", "competitive-intel", "--watch", f"Acme={page}")
    assert "Baseline of 1 source stored" in research("mission", "run", NAME).stdout
    page.write_text(prices(pro="$59"), encoding="utf-8")
    result = research.json("mission", "run", NAME, "--require-baseline")
    assert (result["status"], result["baseline"], result["unread"]) == ("success", False, [])
    [signal] = result["signals"]
    assert {"id", "subject", "type", "summary", "before", "after", "url"} <= signal.keys()
    assert "no fault" in research("verify", result["run_id"]).stdout
    shown = research("mission", "show", "output", NAME, "--fenced").stdout
    assert shown.index("<source>\n") < shown.index("$59") < shown.index("</source>")
    assert "✓ Acme  pricing.md" in research("mission", "status", NAME).stdout
    assert research.json("mission", "run", "other", expect=2)["failure_category"] == "F1"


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
