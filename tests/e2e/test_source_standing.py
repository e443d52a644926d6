"""Retracted, paywalled, invented and reprinted sources, through the real command."""

import json

import pytest

from research_module.prompting.fence import FENCE_RULE
from tests.support.sites import PROSE, Reply, Site, page
from tests.support.stand_in import BATTERY_TOPIC

TOPIC = "How many ships did the harbour authority count in March?"
COUNTED = "The harbour authority counted 412 ships in March"
DREDGED = "The harbour authority counted 57 dredging ships in March in the northern basin."


@pytest.fixture
def site(research):
    """Serves the papers and stands in for every scholarly service."""
    with Site() as site:
        services = ("openalex", "crossref", "unpaywall", "europepmc")
        research.env |= {
            "RESEARCH_ENDPOINTS": json.dumps({name: f"{site.url}/{name}" for name in services}),
            "RESEARCH_ALLOW_PRIVATE_HOSTS": "127.0.0.1",
        }
        yield site


def paper(doi, text=PROSE):
    return page(f"<p>{text}</p>", head=f'<meta name="citation_doi" content="{doi}">')


def register(site, doi, *, retracted=False, locations=()):
    site.serve(f"/openalex/works/doi:{doi}", {"is_retracted": retracted, "locations": locations})
    site.serve(f"/crossref/works/{doi}", {"message": {}})


def write(research, name, text):
    (research.folder / name).write_text(text, encoding="utf-8")


def test_an_audit_blocks_a_retracted_paper_and_reads_an_open_copy(research, site):
    register(site, "10.1234/bad", retracted=True)
    copy = {"is_oa": True, "pdf_url": site.serve("/copy", page()), "version": "acceptedVersion"}
    register(site, "10.1234/closed", locations=[copy])
    urls = [
        site.serve("/bad", paper("10.1234/bad")),
        site.serve("/doi/10.1234/closed", paper("10.1234/closed", "Buy this article."), 402),
        site.serve("/unknown", paper("10.1234/unknown")),
    ]
    write(research, "report.md", "\n\n".join(f"{COUNTED} [source]({url})." for url in urls))
    output = research.json("audit", "report.md", expect=1)
    retracted, substituted, unknown = ((s["verdict"], s["reason"]) for s in output["statements"])
    assert retracted == ("unsupported", "It rests on a retracted work (DOI 10.1234/bad).")
    assert substituted[0] == "supported"
    assert "accepted version" in substituted[1]
    assert unknown[1].endswith("Retraction: not checked.")
    assert "substitute" in [source["access"] for source in output["sources"]]


def test_an_audit_of_files_alone_asks_no_service_and_can_be_fenced(research, site):
    write(research, "paper.html", paper("10.1234/private"))
    write(research, "report.md", f"{COUNTED} [source](paper.html).")
    shown = research("audit", "report.md", "--fenced").stdout
    assert site.requests == []
    assert "Retraction: not checked." in shown
    assert shown.startswith(FENCE_RULE)


def test_a_paper_retracted_during_a_run_is_not_cited(research, site):
    register(site, "10.1234/sound")
    register(site, "10.1234/late")
    late = "/openalex/works/doi:10.1234/late"
    site.routes[late] = lambda _: Reply({"is_retracted": site.paths.count(late) > 1})
    sound = site.serve("/sound", paper("10.1234/sound"))
    withdrawn = site.serve("/late", paper("10.1234/late", f"{DREDGED} {'Silt is heavy. ' * 20}"))
    research("run", TOPIC, "--source", sound, "--source", withdrawn, "--depth", "low", "--yes")
    report = research.json("show", "report")
    assert any(COUNTED in claim["text"] for claim in report["claims"])
    assert not any("57" in claim["text"] for claim in report["claims"])
    assert any("retracted" in rejected["reason"] for rejected in report["rejected"])


def test_a_link_that_a_lying_model_invents_is_nowhere_in_the_report(research, site, stand_in):
    stand_in.set(lying=True)
    arguments = (
        "run",
        BATTERY_TOPIC,
        "--depth",
        "low",
        "--max-sources",
        "30",
        "--provider",
        "anthropic",
        "--yes",
    )
    run_id = research.json(*arguments, **stand_in.env("anthropic"))["run_id"]
    assert "never-published" in research("show", "dossier").stdout
    assert "never-published" not in research.report(run_id)


def test_five_copies_of_a_press_release_are_one_secondary_source(research):
    (research.folder / "news").mkdir()
    for paper_name in ("Courier", "Gazette", "Herald", "Observer", "Tribune"):
        write(research, f"news/{paper_name}.md", f"# The {paper_name}\n\n{PROSE}")
    research("run", TOPIC, "--source", "news", "--offline", "--depth", "low", "--yes")
    claims = research.json("show", "report")["claims"]
    assert {(claim["tier"], claim["independent_sources"]) for claim in claims} == {("yellow", 1)}
