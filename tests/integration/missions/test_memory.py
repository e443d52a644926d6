import json
import shutil
from pathlib import Path

import pytest

from research_module.api.configuration import load_setup
from research_module.api.missions import run_mission_with
from research_module.api.supervisor import Attendance
from research_module.api.verification import verify_run
from research_module.engine.ownership import own
from research_module.missions.home import Home
from tests.support.crashes import Crash, crashing
from tests.support.missions import NAME, prices
from tests.support.sites import page
from tests.support.watching import as_live_page, score


def test_the_baseline_is_quiet_and_already_writes_a_battlecard(desk):
    desk.start()
    assert "| Pro | $49 / month |" in desk.text("battlecard")
    again = desk.run()
    assert (again.baseline, again.signals, again.exit_code) == (False, [], 0)
    assert "No material change in 1 source." in desk.text()


def test_a_signal_quotes_both_stored_copies_and_explains_its_score(desk):
    desk.start()
    output = desk.reprice("$59")
    [signal] = output.signals
    assert (signal.subject, signal.type, signal.url) == ("Acme", "pricing", "Acme/pricing.md")
    assert "$49" in signal.before and "$59" in signal.after and "+20%" in signal.score.reason
    assert "higher bill" in signal.advice.impact and verify_run(output.run_path).ok
    desk.reprice("$69")
    assert "$49" in min(desk.home.glob("digests/*.md")).read_text(encoding="utf-8")
    for quote, span in ((signal.before, signal.before_span), (signal.after, signal.after_span)):
        assert Home(desk.home).copy(span.copy_id).document.text[span.start : span.end] == quote


def test_a_price_that_goes_back_and_forth_is_a_new_signal_each_time(desk):
    desk.start()
    signals = [signal for pro in ("$59", "$49", "$59") for signal in desk.reprice(pro).signals]
    assert len({signal.id for signal in signals}) == len(signals) == 3
    assert signals[2].score.value < signals[0].score.value


def test_one_change_in_three_runs_is_one_record_in_that_plans_history(desk):
    desk.start(kind="pricing-watch")
    [signal] = desk.reprice("$59").signals
    desk.run()
    histories = {h.label: h for h in desk.view("fact_histories") if h.type == "price"}
    numbers = {label: [r.number for r in h.readings] for label, h in histories.items()}
    assert numbers == {"Starter, Price": [19], "Pro, Price": [49, 59], "Business, Price": [199]}
    assert histories["Pro, Price"].id == signal.fact_id


def test_a_bot_check_is_one_health_note_and_keeps_the_baseline(desk, site):
    listing = as_live_page(prices(), 0, landmarks=True)
    desk.start(watch=[f"Acme={site.serve('/pricing', listing)}"])
    wall = "<p>Checking your browser before accessing the site. Verify you are human.</p>"
    site.serve("/pricing", page(wall, title="Just a moment..."))
    blocked = desk.run()
    assert (blocked.status, blocked.exit_code, blocked.signals) == ("partial", 3, [])
    assert [unread.url for unread in blocked.unread] == [f"{site.url}/pricing"]
    assert "not known whether anything changed" in desk.text()
    assert desk.view("mission_status").sources[0].health == "unread"
    site.serve("/pricing", listing)
    after = desk.run()
    assert (after.status, after.signals, after.unread, after.baseline) == ("success", [], [], False)
    assert desk.view("mission_status").sources[0].health == "ok"


def test_a_change_made_while_a_source_was_unread_is_still_found(desk):
    desk.start()
    Path("Acme/pricing.md").unlink()
    assert [desk.run().unread[0].times for _ in range(2)] == [1, 2]
    assert desk.view("mission_status").sources[0].health == "failing"
    assert len(desk.reprice("$59").signals) == 1


def test_a_source_added_later_is_baselined_quietly(desk):
    desk.start()
    desk.edit("[[watch]]", '[[watch]]\nsubject = "Bolt"\ntarget = "bolt.md"\n\n[[watch]]')
    assert desk.run({"bolt.md": prices()}).signals == []
    assert [s.subject for s in desk.run({"bolt.md": prices("$9")}).signals] == ["Bolt"]


def test_a_crash_at_any_write_neither_loses_nor_repeats_a_signal(desk, site, monkeypatch):
    monkeypatch.setenv("RESEARCH_WEBHOOK_URL", site.serve("/hook", "ok"))
    desk.start(kind="pricing-watch")
    shutil.copytree("runs", "pristine")
    with crashing() as points:
        [expected] = desk.reprice("$59").signals
    for at in range(1, points.passed + 1):
        shutil.rmtree("runs")
        shutil.copytree("pristine", "runs")
        site.requests.clear()
        with pytest.raises(Crash), crashing(at):
            desk.run()
        assert [s.id for s in desk.run().signals] == [expected.id], at
        assert "$59" in desk.text() and len(desk.view("list_signals")) == 1, at
        sent = [json.loads(request.body)["signals"][0]["id"] for request in site.requests]
        assert set(sent) == {expected.id}, at
    assert desk.run().signals == []


def test_an_interrupted_run_is_finished_before_the_sources_are_read_again(desk):
    desk.start()
    with crashing() as points:
        desk.reprice("$59")
    with pytest.raises(Crash), crashing(points.passed // 2):
        desk.reprice("$69")
    assert desk.view("mission_status").state == "interrupted"
    moves = {(s.old_value, s.new_value) for s in desk.reprice("$79").signals}
    assert moves == {("$59 / month", "$69 / month"), ("$69 / month", "$79 / month")}


def test_an_interrupt_commits_nothing_and_says_how_to_go_on(desk):
    desk.start()
    desk.write("Acme/pricing.md", prices(pro="$59"))
    attendance = Attendance()
    attendance.interrupt.set()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tests.support.in_process._InProcessPhases.wait", lambda *_: None)
        stopped = run_mission_with(NAME, load_setup(), attendance)
    assert stopped.exit_code == 130 and f"research mission run {NAME}" in stopped.message
    assert len(desk.run().signals) == 1


def test_a_fetched_page_syncs_the_journal_once(desk, site, monkeypatch):
    desk.start(
        watch=[f"Acme={site.serve(f'/{n}', page(f'<p>Pro costs ${n}.</p>'))}" for n in (1, 2)]
    )
    synced = []
    monkeypatch.setattr("research_module.engine.store.sync_folder", synced.append)
    assert desk.run().status == "success"
    assert [folder.name for folder in synced].count("journal") == 2


def test_an_overlapping_run_is_busy(desk):
    desk.start()
    with own(desk.home):
        assert desk.run().exit_code == 4
        assert desk.view("mission_status").state == "running"


def test_a_required_baseline_that_is_gone_is_an_input_error(desk):
    desk.create()
    refused = desk.run(require_baseline=True)
    assert (refused.failure_category, refused.exit_code) == ("F1", 2)
    assert desk.run().baseline and desk.run(require_baseline=True).status == "success"
    shutil.rmtree(desk.home / "copies")
    assert desk.run(require_baseline=True).exit_code == 2
    renewed = desk.run()
    assert renewed.status == "partial" and "a change may have been missed" in renewed.message
    assert len(desk.reprice("$59").signals) == 1


def test_damaged_memory_is_reported_and_never_replaced(desk):
    desk.start()
    desk.write(desk.home / "memory.json", "{")
    output = desk.run()
    assert (output.failure_category, output.exit_code) == ("F5", 1)
    assert (desk.home / "memory.json").read_text(encoding="utf-8") == "{"
    assert desk.view("mission_status").state == "invalid"


def test_the_state_moves_with_its_folder_and_needs_no_old_run(desk, tmp_path, monkeypatch):
    desk.start()
    Path("Acme/pricing.md").unlink()
    desk.run()
    stored = (path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.*") if path.is_file())
    assert not any(str(tmp_path) in text for text in stored)
    shutil.rmtree(desk.home / "runs")
    monkeypatch.chdir(shutil.copytree(tmp_path, f"{tmp_path}-moved"))
    assert len(desk.reprice("$59").signals) == 1


def test_a_dismissed_signal_leaves_the_battlecard_and_the_opportunities(desk):
    desk.start()
    [signal] = desk.reprice("$59").signals
    [opportunity] = desk.view("list_opportunities")
    assert opportunity.signal_ids == [signal.id] and 0 < opportunity.confidence < 1
    desk.view("review_signal", signal.id, "dismissed")
    assert desk.view("list_signals")[0].review == "dismissed"
    assert desk.view("list_opportunities") == [] and desk.view("mission_status").new_signals == 0
    assert desk.view("battlecards")[0].sections[-1].note == "Insufficient signal."


def test_real_changes_reach_a_digest_of_two_pages(desk, shared_data):
    found = []
    for pair in sorted(path.parent for path in shared_data.glob("deltas/*/expected.json")):
        shutil.rmtree("missions", ignore_errors=True)
        shutil.rmtree("runs", ignore_errors=True)
        before, after = ((pair / name).read_text("utf-8") for name in ("before.md", "after.md"))
        desk.start({"Acme/page.md": before})
        signals = desk.run({"Acme/page.md": after}).signals
        assert bool(signals) == bool(score(signals, pair)[0]), pair.name
        digest = desk.text().lower()
        assert len(digest.split()) <= 900
        expected = json.loads((pair / "expected.json").read_text("utf-8"))["changes"]
        found += [all(word.lower() in digest for word in c["must_mention"]) for c in expected]
    assert sum(found) >= 0.9 * len(found) > 0
