import pytest

from research_module.contracts.errors import InputError, IntegrityError
from research_module.contracts.layout import BRIEF, EVIDENCE, PRIOR
from tests.support.stand_in import HEAT_PUMP_TOPIC

PRIOR_RUN = "../../a/run"
NOTE = "# Heat pumps\n\nAir-source heat pumps work well in cold climates and cost ${}.\n"


def quotes(done):
    return " ".join(item.quote for item in done.read(EVIDENCE).evidence)


async def test_what_was_answered_is_not_researched_again(study, stand_in):
    first = await study(model="embedded").play()
    before = len(stand_in.requests)
    second = await study(name="b", model="embedded", from_run=PRIOR_RUN).play()
    assert len(stand_in.requests) == before
    assert quotes(second) == quotes(first)
    assert HEAT_PUMP_TOPIC in second.read(BRIEF).assumptions[0]


async def test_a_new_question_fetches_no_page_twice(study, stand_in):
    await study(model="embedded").play()
    topic = "Which rebates are there for heat pumps?"
    second = await study(topic, name="b", model="embedded", from_run=PRIOR_RUN).play()
    assert "rebate" in quotes(second)
    pages = [r.path for r in stand_in.seen(action="page") if r.path != "/robots.txt"]
    assert len(pages) == len(set(pages))


async def test_a_new_file_is_searched_and_a_changed_one_replaces_its_old_text(study):
    await study(files={"a.md": NOTE.format(111), "b.md": NOTE.format(222)}, model="embedded").play()
    files = {"b.md": NOTE.format(333), "c.md": NOTE.format(444)}
    second = await study(name="b", files=files, model="embedded", from_run=PRIOR_RUN).play()
    assert [n for n in ("111", "222", "333", "444") if n in quotes(second)] == ["111", "333", "444"]
    (carried,) = second.read(PRIOR).sources
    assert (second.root / carried.url).is_file()


async def test_a_prior_run_that_is_unfinished_or_damaged_is_refused(study):
    first = await study(files={"a.md": NOTE.format(111)}, model="embedded").play("scoper")
    with pytest.raises(InputError, match="nothing to follow up"):
        await study(name="b", from_run=PRIOR_RUN).play()
    await first.play()
    (first.root / first.sources_read()[0].text_path).write_text("Forged", encoding="utf-8")
    with pytest.raises(IntegrityError, match="damaged"):
        await study(name="c", from_run=PRIOR_RUN).play()
