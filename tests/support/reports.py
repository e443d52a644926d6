"""An invented report with every kind of content, for testing its views."""

from datetime import date

from research_module.contracts.document import Document
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.report import Rejected, Report, ReportBlock, Section, Statement
from research_module.contracts.sources import Source, SourceText

BEFORE = "This chapter describes how a cluster is backed up and brought back after a failure.\n\n"
AFTER = " Operators should rehearse this before relying on it.\n\nThe next part covers monitoring."

FACTS = {
    "dump": ("manual", "pg_dump makes a consistent copy of one database while it stays in use."),
    "log": (
        "manual",
        "Archiving the write-ahead log allows a restore to any moment since a base backup.",
    ),
    "command": ("manual", "pg_basebackup --pgdata=/backups/base \\\n    --wal-method=stream"),
    "slow": ("paper", "Restoring a 2 TB dump took 9 hours, most of it spent rebuilding indexes."),
    "fast": ("paper", "Restoring a 2 TB base backup took 50 minutes on the same machine."),
    "blog": ("blog", "With eight parallel jobs, a 2 TB dump was restored in under 2 hours."),
}
PLACES = {
    "dump": {"headings": ["Backup and restore", "SQL dump"], "anchor": "sql-dump"},
    "log": {"headings": ["Backup and restore", "Continuous archiving"], "anchor": "archiving"},
    "command": {"headings": ["Backup and restore", "Continuous archiving"], "anchor": "archiving"},
    "slow": {"page": 4},
    "fast": {"page": 7},
    "blog": {},
}


def sample_report(taint="", **changes):
    """The report and its sources' texts. `taint` is added to every field that holds text."""
    sources, texts = _sources(taint)
    evidence = [_evidence(name, sources, texts, taint) for name in FACTS]
    advice = "Take a weekly base backup and archive the log; keep dumps for upgrades." + taint
    claims = [
        Claim(
            id=item.id,
            text=item.quote,
            tier="yellow" if item.id == "blog" else "green",
            verdict="supported",
            evidence_ids=[item.id],
            independent_sources=1,
        )
        for item in evidence
    ]
    claims.append(
        Claim(
            id="advice", text=advice, tier="blue", verdict="supported", premise_ids=["log", "fast"]
        )
    )
    report = Report(
        question="How should a 2 TB database be backed up so that it restores quickly?" + taint,
        written=date(2026, 3, 2),
        extractive=False,
        confidence="moderate",
        confidence_reason="The restore times come from one study and one blog post." + taint,
        sections=_sections({claim.id: claim.text for claim in claims}, taint),
        claims=claims,
        evidence=evidence,
        sources=list(sources.values()),
        rejected=[
            _rejected(
                "contradicted", "A dump restores in […] minutes.", "the number differs", taint
            ),
            _rejected("unchecked", "Snapshots are cheaper.", "the budget ran out", taint),
        ],
        gaps=["No source gives the cost of storing the archive." + taint],
        open_questions=["How does compression change the restore time?" + taint],
        limitations=["One search service did not answer." + taint],
    )
    return report.model_copy(update=changes), texts


def _sources(taint):
    def read(key, title, url, origin="web", **details):
        quotes = [
            BEFORE + quote + taint + AFTER for source, quote in FACTS.values() if source == key
        ]
        document = Document(title=title + taint, text="\n\n".join(quotes), blocks=[])
        source = SourceText.of(document, url=url + taint, origin=origin).source
        texts[source.id] = document.text
        return source.model_copy(update=details)

    texts = {}
    sources = {
        "manual": read(
            "manual",
            "Backup and restore",
            "../../my docs/backup.html",
            "file",
            name="my docs/backup.html" + taint,
        ),
        "paper": read(
            "paper",
            "Restore times of large databases",
            "https://journal.example/restore.pdf",
            access="substitute",
            access_note="accepted manuscript" + taint,
            published=date(2024, 5, 17),
            fetched=date(2026, 3, 1),
            doi="10.1234/restore_times" + taint,
            authors=["Ada Müller" + taint, "Research and Storage Group"],
            retraction="not_checked",
        ),
        "blog": read("blog", "Faster restores", "https://blog.example/faster", access="excerpt"),
        "locked": Source(
            id="locked",
            url="https://locked.example/pricing" + taint,
            name="https://locked.example/pricing" + taint,
            title="Archive pricing" + taint,
            origin="web",
            access="unread",
            access_note="it needs a login" + taint,
        ),
    }
    return sources, texts


def _evidence(name, sources, texts, taint):
    source, quote = sources[FACTS[name][0]], FACTS[name][1] + taint
    start = texts[source.id].index(quote)
    place = dict(PLACES[name])
    if "anchor" in place:
        place = {
            "anchor": place["anchor"] + taint,
            "headings": [h + taint for h in place["headings"]],
        }
    return Evidence(
        id=name, source_id=source.id, quote=quote, start=start, end=start + len(quote), **place
    )


def _sections(said, taint):
    def block(kind, *names, **more):
        statements = [Statement(text=said[name], claim_ids=[name]) for name in names]
        return ReportBlock(kind=kind, statements=statements, **more)

    def row(name, *cells):
        return Statement(text=said[name], claim_ids=[name], cells=[c + taint for c in cells])

    table = ReportBlock(
        kind="table",
        header=["Method" + taint, "Restore time", "Bottleneck"],
        statements=[
            row("slow", "SQL dump", "9 hours", "Rebuilding indexes"),
            row("blog", "Parallel dump", "Under 2 hours"),
            row("fast", "Base backup", "50 minutes", "Disk speed"),
        ],
    )
    methods = [
        block("paragraph", "dump", "log", "blog"),
        block("code", "command", label="Taking a base backup" + taint),
    ]
    return [
        Section(role="answer", blocks=[block("paragraph", "fast", "log")]),
        Section(
            heading="Two ways to copy a database" + taint, chapter="Methods" + taint, blocks=methods
        ),
        Section(heading="Restore times compared", chapter="Methods" + taint, blocks=[table]),
        Section(role="disagreements", blocks=[block("list", "slow", "blog")]),
        Section(role="plan", blocks=[block("list", "advice")]),
    ]


def _rejected(verdict, text, reason, taint):
    return Rejected(
        text="INVENTED text",
        verdict=verdict,
        reason="INVENTED reason",
        safe_text=text + taint,
        safe_reason=reason + taint,
    )
