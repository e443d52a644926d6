import pytest

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError
from research_module.contracts.web import SearchRequest
from research_module.sources.search.catalog import build_search, choose_searches
from research_module.sources.search.keywords import keywords


def test_what_is_set_up_decides_unless_the_user_lists_back_ends():
    config = ResearchModuleConfig(searxng_url="http://localhost:8080")
    env = {"BRAVE_API_KEY": "key", "TAVILY_API_KEY": " "}
    assert choose_searches(ResearchModuleConfig(), {}) == []
    assert choose_searches(config, env) == ["searxng", "brave"]
    listed = ResearchModuleConfig(searches=["arxiv", "OpenAI", "arxiv"])
    assert choose_searches(listed, env) == ["arxiv", "openai"]


@pytest.mark.parametrize(("name", "said"), [("google", "wikipedia"), ("tavily", "TAVILY_API_KEY")])
def test_a_wrong_choice_says_what_to_do(name, said):
    with pytest.raises(InputError, match=said):
        choose_searches(ResearchModuleConfig(searches=[name]), {})


def test_an_address_without_a_scheme_is_bad_input():
    with pytest.raises(InputError, match="http://"):
        build_search("searxng", ResearchModuleConfig(searxng_url="localhost:8080"), {})


@pytest.mark.parametrize(
    ("query", "language", "expected"),
    [
        ("How does Rust's borrow checker treat C++ code?", "en", ["rust", "checker", "c++"]),
        ('"dredging" OR mud site:a.example', "en", ["dredging", "mud"]),
        ("Was ist die Tiefe des Hafens?", "de", ["tiefe", "hafens"]),
        ("The Who", "en", ["the", "who"]),
    ],
)
def test_keywords(query, language, expected):
    assert keywords(SearchRequest(query=query, language=language), 3) == expected
