from research_module.contracts.errors import ServiceError
from research_module.evidence.retractions import blocked_by_retraction, check_retractions
from tests.support.callers import DirectCaller
from tests.support.gate import source


class Registry:
    async def retraction(self, caller, doi, label=""):
        if doi.endswith("down"):
            raise ServiceError("unavailable", "down")
        return "retracted" if doi.endswith("bad") else "clear"


def paper(doi, **details):
    return source("Text.", f"{doi}.md", doi=doi, **details).source


async def test_each_doi_is_looked_up_afresh_and_a_failure_is_not_clear():
    sources = [
        paper("10.1/bad", retraction="clear"),
        paper("10.1/ok"),
        paper("10.1/down"),
        paper(None),
    ]
    checked = await check_retractions(DirectCaller(), Registry(), sources)
    assert [s.retraction for s in checked] == ["retracted", "clear", "not_checked", None]


async def test_without_a_look_up_a_known_retraction_stays():
    sources = [paper("10.1/a", retraction="clear"), paper("10.1/b", retraction="retracted")]
    checked = await check_retractions(DirectCaller(), None, sources)
    assert [s.retraction for s in checked] == ["not_checked", "retracted"]


def test_a_retracted_work_blocks_unless_the_text_says_so():
    sources = [paper("10.1/bad", retraction="retracted")]
    assert "10.1/bad" in blocked_by_retraction("The drug works.", sources)
    assert blocked_by_retraction("The study was never retracted.", sources)
    assert blocked_by_retraction("A study, since retracted, said that it works.", sources) is None
