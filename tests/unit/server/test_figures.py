import math
from datetime import date
from itertools import combinations

from research_module.api.following import timeline
from research_module.contracts.mission import FactHistory, Opportunity, Reading
from research_module.web.figures import differences, history_points, map_points
from research_module.web.notes import note_html


def test_only_the_words_that_differ_are_marked():
    before, after = differences("Pro costs $20 a month", "Pro costs $25 a month")
    assert before == [("Pro costs ", False), ("$20", True), (" a month", False)]
    assert [text for text, differs in after if differs] == ["$25"]


def history(*numbers):
    readings = [Reading(seen=date(2026, 1, 1), value=str(n), number=n) for n in numbers]
    return FactHistory(id="f", subject="", url="", type="pricing", label="", readings=readings)


def test_a_history_is_drawn_to_scale_from_zero():
    ten, five, zero = history_points(history(10.0, None, 5.0, 0.0))
    assert ten.x < five.x < zero.x
    assert five.y - ten.y == zero.y - five.y > 0
    assert history_points(history(10.0, None)) == []
    assert len(history_points(history(0.0, 0.0))) == 2


def test_equal_opportunities_do_not_hide_each_other():
    same = Opportunity(
        subject="", title="", action="", owner="", impact=1.0, confidence=1.0, signal_ids=[]
    )
    spots = [(point.x, point.y) for point in map_points([same] * 8)]
    assert min(math.dist(*pair) for pair in combinations(spots, 2)) >= 7
    assert all(50 < x < 100 and 0 < y < 50 for x, y in spots)


def test_the_timeline_leaves_out_the_wait_for_a_person():
    def event(name, time, **fields):
        return {"event": name, "time": f"2026-01-01T{time}Z", "phase": "p", "step": "s", **fields}

    call = {"kind": "model", "vendor": "v", "model": "m", "usd": 0.5, "fault": None, "cause": None}
    [step] = timeline(
        [
            event("step.started", "10:00:00"),
            event("question", "10:00:01"),
            event("answered", "11:00:00"),
            event("call", "11:00:03", seconds=2.0, **call),
            event("step.finished", "11:00:04"),
        ]
    )
    assert (step.start, step.end) == (0, 5)
    assert [(call.start, call.seconds, call.usd) for call in step.calls] == [(2, 2, 0.5)]


def test_a_note_links_only_to_notes_and_web_pages_and_loads_nothing():
    body = (
        "# Title\n\n[[other|The other]] [[missing]] [site](https://a.example/) [here](/sign-in)\n\n"
        "<script>x</script> ![picture](https://a.example/p.png)"
    )
    html = note_html(body, {"other": "/vault/note?id=other"})
    assert '<a href="/vault/note?id=other" rel="noreferrer">The other</a>' in html
    assert "<a>missing</a>" in html and "<a>here</a>" in html
    assert 'href="https://a.example/"' in html
    assert "<script" not in html and "<img" not in html and "Title" not in html
