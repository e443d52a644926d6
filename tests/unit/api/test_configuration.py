import pytest

from research_module import ResearchModuleConfig
from research_module.api.configuration import load_setup
from research_module.contracts.errors import InputError


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_layer_wins_over_the_next(tmp_path, monkeypatch):
    assert load_setup().config.budget_cap_usd == 50
    (tmp_path / "research.toml").write_text("budget_cap_usd = 4", encoding="utf-8")
    assert load_setup(ResearchModuleConfig()).config.budget_cap_usd == 4
    (tmp_path / ".env.local").write_text("RESEARCH_BUDGET_CAP_USD=3", encoding="utf-8")
    assert load_setup().config.budget_cap_usd == 3
    monkeypatch.setenv("RESEARCH_BUDGET_CAP_USD", "2,5")
    assert load_setup().config.budget_cap_usd == 2.5
    assert load_setup(ResearchModuleConfig(budget_cap_usd=1)).config.budget_cap_usd == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_files_are_read_as_editors_save_them(tmp_path, encoding):
    toml = 'register = "teach"\r\ndomain_notes = "Wärme"\r\n'
    env = "# keys\r\n export OPENAI_API_KEY = 'abc' \r\nRESEARCH_ALLOW_PRIVATE_HOSTS=a, b\r\n"
    (tmp_path / "research.toml").write_bytes(toml.encode(encoding))
    (tmp_path / ".env.local").write_bytes(env.encode(encoding))
    setup = load_setup()
    assert (setup.config.report_register, setup.config.domain_notes) == ("teach", "Wärme")
    assert setup.config.allow_private_hosts == ["a", "b"]
    assert setup.env["OPENAI_API_KEY"] == "abc"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("research.toml", "budget = 5", "Did you mean budget_cap_usd"),
        ("research.toml", "budget_cap_usd = -1", "research.toml: budget_cap_usd is -1"),
        ("research.toml", "\nbudget_cap_usd = 2,5", "line 2"),
        ("research.toml", 'openai_api_key = "sk-secret"', "Keys go in .env.local"),
        (".env.local", "RESEARCH_DEPTH=deep", ".env.local: RESEARCH_DEPTH is 'deep'"),
        (".env.local", "A=1\n\nsk-secret\n", "line 3"),
    ],
)
def test_a_wrong_setting_is_named_with_its_place(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as raised:
        load_setup()
    assert message in str(raised.value)
    assert "sk-secret" not in str(raised.value)
