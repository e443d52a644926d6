import pytest

from research_module.missions.facts.compare import compare
from tests.support.watching import as_live_page, score


@pytest.mark.parametrize("served", ["as files", "with landmarks", "without landmarks"])
async def test_real_changes_are_found_and_noise_is_not(served, shared_data, site, watcher):
    found = []
    for pair in sorted(path.parent for path in shared_data.glob("deltas/*/expected.json")):
        copies = []
        for visit, path in enumerate([pair / "before.md", pair / "after.md"]):
            text = path.read_text(encoding="utf-8")
            page = as_live_page(text, visit, landmarks=served == "with landmarks")
            target = str(path) if served == "as files" else site.serve("/page", page)
            copies.append(await watcher.read(target, *copies))
        changes = compare(*copies).changes
        hits, noise = score(changes, pair)
        found += hits
        assert noise == [], pair.name
        assert len(changes) <= 2 * len(hits), pair.name
        assert not any("Lisbon" in change.after or "viewed" in change.after for change in changes)
    assert sum(found) >= 0.9 * len(found) > 0
