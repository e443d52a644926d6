import json

import pytest

REVIEW = "# Arvo review\n\nArvo shipped 4,000 pumps in 2024. It did not raise prices."
PAGE = "<html><body><h1>Belmek</h1><p>Belmek runs 12 plants in Peru.</p></body></html>"


def audit(research, report, *options, expect, **env):
    folder = research.folder / "reports"
    folder.mkdir(exist_ok=True)
    (folder / "arvo.md").write_text(REVIEW, encoding="utf-8")
    (folder / "report.md").write_text(report, encoding="utf-8")
    output = research.json("audit", "reports/report.md", *options, expect=expect, **env)
    return output["statements"]


def verdicts(statements):
    return [statement["verdict"] for statement in statements]


def test_a_sound_report_exits_0(research):
    report = "# Pumps\n\nArvo shipped 4000 pumps [source](arvo.md).\n\nWe should look into it."
    first, second = audit(research, report, "--offline", expect=0)
    assert (first["line"], first["verdict"]) == (3, "supported")
    assert first["quote"] == "Arvo shipped 4,000 pumps in 2024."
    assert second["verdict"] == "uncited"


def test_web_sources_dead_links_and_a_misplaced_quotation(research, stand_in):
    url = stand_in.site.add_page("/belmek", PAGE)
    report = (
        'Belmek runs 12 plants [1].\nArvo raised prices [2].\nIt "runs 12 plants in Peru" [2].\n'
        f"Belmek is for sale [3].\n\n## References\n\n1. {url}\n2. arvo.md\n3. {url}-gone\n"
    )
    statements = audit(research, report, expect=1, **stand_in.env())
    assert verdicts(statements) == ["supported", "contradicted", "misattributed", "unreachable"]
    assert url in statements[2]["reason"]


def test_nothing_outside_the_reports_folder_is_read(research):
    outside = research.folder / "private.md"
    outside.write_text("The vault code is 4711.", encoding="utf-8")
    (research.folder / "reports").mkdir()
    (research.folder / "reports" / "link.md").symlink_to(outside)
    (research.folder / "reports" / ".keys.md").write_bytes(outside.read_bytes())
    targets = ["../private.md", "%2e%2e/private.md", outside, "link.md", "report.md", ".keys.md"]
    report = "\n\n".join(f"The vault code is 4711 [source]({target})." for target in targets)
    assert verdicts(audit(research, report, "--offline", expect=3)) == ["unreachable"] * 6


def test_verifiers_judge_paraphrases_but_not_figures(research, stand_in):
    stand_in.set(lying=True)
    report = "Arvo delivered 4,000 pumps [1].\nArvo delivered 5,000 pumps [1].\n\n[1]: arvo.md"
    statements = audit(research, report, "--model", "compat:stand-in", expect=1, **stand_in.env())
    assert verdicts(statements) == ["supported", "contradicted"]
    assert len(stand_in.seen(title="Verification")) == 2


def test_a_pdf_report(research):
    typst = pytest.importorskip("typst")
    (research.folder / "arvo.md").write_text(REVIEW, encoding="utf-8")
    markup = b"Arvo shipped 4,000 pumps \\[1\\]. Arvo raised prices \\[1\\]."
    markup += b"\n\n= References\n\\[1\\] arvo.md"
    (research.folder / "report.pdf").write_bytes(typst.compile(markup))
    output = research.json("audit", "report.pdf", "--offline", expect=1)
    assert verdicts(output["statements"]) == ["supported", "contradicted"]


def test_the_shared_cases(research, shared_data):
    data = json.loads((shared_data / "gate" / "cases.json").read_text(encoding="utf-8"))
    for name, text in data["sources"].items():
        (research.folder / name).write_text(text, encoding="utf-8")
    report = "\n\n".join(f"{case['text']} [source]({case['cites']})" for case in data["cases"])
    (research.folder / "report.md").write_text(report, encoding="utf-8")
    found = research.json("audit", "report.md", "--offline", expect=1)["statements"]
    assert [v == "supported" for v in verdicts(found)] == [case["true"] for case in data["cases"]]
