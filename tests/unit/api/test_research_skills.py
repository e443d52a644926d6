import pytest

from research_module.api.configuration import load_setup
from research_module.api.inputs import parse_input
from research_module.api.research_skills import read_skills
from research_module.api.runs import run_research
from research_module.api.supervisor import Attendance
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.layout import PLAN, SKILLS
from research_module.contracts.models import Lead
from research_module.contracts.skills import Skill
from research_module.engine import envelopes
from research_module.gather.skills import trusted_first
from tests.support.handbook import QUESTION, write_handbook
from tests.support.in_process import run_phases_in_process

HEAD = "---\nname: backups\ndescription: >\n  How long backups\n  are kept, café.\n"
GOOD = f"{HEAD}---\nAsk for days.\n"


def write_skill(parent, content, name="backups"):
    path = parent / "skills" / name / "SKILL.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return ResearchModuleConfig(skills_dir=parent / "skills")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_skill_is_read_however_it_was_saved(tmp_path, encoding):
    found = read_skills(write_skill(tmp_path, GOOD.replace("\n", "\r\n").encode(encoding)))
    description = "How long backups are kept, café."
    assert found.skills == [Skill(name="backups", description=description, body="Ask for days.")]
    assert not found.warnings


@pytest.mark.parametrize(
    "field",
    [
        "trusted-sources: ['*.gov', https://A.example/, b.example/p]",
        "trusted_sources:\n  - .gov\n  - a.example\n  - https://b.example/p",
        "metadata:\n  trusted-sources: gov,a.example, https://b.example/p",
    ],
)
def test_trusted_sources_are_domains_or_pages(tmp_path, field):
    (skill,) = read_skills(write_skill(tmp_path, f"{HEAD}{field}\n---\n")).skills
    assert skill.trusted_domains == ["gov", "a.example"]
    assert skill.trusted_pages == ["https://b.example/p"]


@pytest.mark.parametrize(
    "content",
    [
        "",
        "No front matter",
        HEAD,
        "---\nname: [\n---\n",
        "---\nname: backups\n---\n",
        GOOD.replace("name: backups", "name: other"),
        f"{HEAD}trusted-sources: file:///notes.txt\n---\n",
        f"{HEAD}trusted-sources: https://me:secret@a.example/p\n---\n",
        bytes(range(256)),
    ],
)
def test_a_broken_skill_is_one_warning_and_spares_the_others(tmp_path, content):
    write_skill(tmp_path, GOOD.replace("name: backups", "name: sound"), "sound")
    found = read_skills(write_skill(tmp_path, content))
    (warning,) = found.warnings
    assert "skills/backups/SKILL.md" in warning
    assert str(tmp_path) not in warning and "secret" not in warning
    assert [skill.name for skill in found.skills] == ["sound"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_description_needs_no_quotes_for_a_colon_or_a_hash(tmp_path, newline):
    description = "Use when: backups are the #1 concern."
    lines = ["---", "name: backups", f"description: {description}", "---", ""]
    (skill,) = read_skills(write_skill(tmp_path, newline.join(lines))).skills
    assert skill.description == description


def test_a_long_body_and_a_missing_folder_are_mentioned(tmp_path):
    found = read_skills(write_skill(tmp_path, GOOD + "word " * 1000))
    assert len(found.skills[0].body) == 4000 and "cut" in found.warnings[0]
    assert (
        "nowhere" in read_skills(ResearchModuleConfig(skills_dir=tmp_path / "nowhere")).warnings[0]
    )


def test_results_from_trusted_domains_come_first():
    leads = [Lead(url=f"https://{host}/") for host in ("a.example", "x.b.example", "c.example")]
    skill = Skill(name="s", description="d", trusted_domains=["b.example"])
    assert trusted_first(leads, [skill]) == [leads[1], leads[0], leads[2]]


def test_a_run_keeps_the_skills_it_was_created_with(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_phases_in_process(monkeypatch)
    write_skill(tmp_path, GOOD)
    write_skill(tmp_path, "oops", "broken")
    line = {"topic": QUESTION, "source": write_handbook(tmp_path), "id": "a", "offline": True}
    run_research(parse_input({**line, "until": "scope"}), load_setup(), Attendance())
    write_skill(tmp_path, "Ruined")

    output = run_research(parse_input(line), load_setup(), Attendance())

    assert output.status == "success"
    assert [warning for warning in output.warnings if "SKILL.md" in warning] == [
        *envelopes.load(output.run_path, SKILLS).warnings
    ]
    assert any("skills/broken/SKILL.md" in warning for warning in output.warnings)
    assert ["backups"] in [q.skills for q in envelopes.load(output.run_path, PLAN).questions]
