"""An input of any size for each stated limit. Each returns what the product made of it."""

import asyncio
import gzip
import io
import os
import time
import zipfile
from pathlib import Path

from research_module.contracts.errors import InputError, UnreadableError

MB = 2**20
PROSE = "The harbour counted 412 ships in March, and most of them carried grain. " * 7 + "\n\n"
RELATIONS = (
    '<Relationships><Relationship Id="a" Target="word/document.xml" Type="x/officeDocument"/>'
    "</Relationships>"
)


def filled(unit, size, opening="", closing=""):
    room = size - len(opening) - len(closing)
    return opening + (unit * (room // len(unit))).ljust(room) + closing


def read(name, content=None):
    from research_module.sources.library.extract import read_bytes
    from research_module.sources.read.formats import read_document

    if content is not None:
        Path(name).write_text(content, encoding="utf-8")
        del content
    return f"read, {len(read_document(read_bytes(Path(name)), name).blocks):,} blocks"


def write_docx(part_size=1000, padding=0, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("a.docx", "w", method, compresslevel=1) as package:
        package.writestr("_rels/.rels", RELATIONS)
        part = filled(f"<p><t>{PROSE}</t></p>", part_size, "<document>", "</document>")
        package.writestr("word/document.xml", part)
        with package.open("padding", "w") as stream:
            for start in range(0, padding, MB):
                stream.write(bytes(min(MB, padding - start)))
    return Path("a.docx").stat().st_size


def file_size(size):
    write_docx(padding=size - write_docx(method=zipfile.ZIP_STORED), method=zipfile.ZIP_STORED)
    return read("a.docx")


def text_size(size):
    return read("a.txt", filled(PROSE, size))


def part_size(size):
    write_docx(size)
    return read("a.docx")


def unpacked_size(size):
    write_docx(padding=size - 1000 - len(RELATIONS))
    return read("a.docx")


def markdown_size(size):
    return read("a.md", filled(f"## Harbour\n\n{PROSE}- [Grain](a)\n- *Timber*\n\n", size))


def markdown_lines(count):
    return read("a.md", "Ships.\n\n" * (count // 2) + "Ships.\n" * (count % 2))


def blocks(count):
    return read("a.xml", f"<a>{'<p>Ships</p>' * count}</a>")


def tags(count):
    return read("a.xml", f"<a>Ships{'<b/>' * (count - 2)}</a>")


def csv_cells(count):
    return read("a.csv", ("12," * 99 + "12\n") * (count // 100) + "12\n" * (count % 100))


def sheet_cells(count):
    """Two filled cells, at opposite corners."""
    import openpyxl

    book = openpyxl.Workbook()
    book.active.cell(1, 1, "Ships")
    book.active.cell(-(-count // 100), 100, 412)
    book.save("a.xlsx")
    return read("a.xlsx")


def entities(count):
    return read("a.xml", f'<!DOCTYPE a [<!ENTITY s "ships ">]><a>{"&s;" * count}</a>')


def json_nesting(depth):
    return read("a.json", '{"a":' * depth + '"Ships"' + "}" * depth)


def xml_nesting(depth):
    return read("a.xml", "<a>" * depth + "Ships" + "</a>" * depth)


def markdown_nesting(depth):
    return read("a.md", ">" * depth + " Ships")


def rst_nesting(depth):
    return read("a.rst", "- " * depth + "Ships")


def html_nesting(depth):
    return read("a.html", "<div>" * depth + "Ships")


def reading_time(seconds):
    """The worker's own alarm, set to 2 seconds, around work that only waits."""
    import sys

    from research_module.sources.library import pool
    from research_module.sources.read import limits

    limits.MAX_SECONDS_PER_FILE = 2
    pool.WORKER_COMMAND = (
        sys.executable,
        "-c",
        "import time; from research_module.sources.library.worker import serve;"
        f"serve(lambda *_: time.sleep({seconds}) or '{{}}')",
    )
    from research_module.sources.library.walk import find_files

    Path("a.txt").write_text(PROSE, encoding="utf-8")
    files = find_files([Path("a.txt")], excluded=[]).files
    [(_, outcome)] = pool.extract_in_workers(files, Path("cache"), 1)
    if outcome.cause:
        raise UnreadableError(outcome.cause)
    return "read"


def fetched(prepare):
    from research_module.contracts.web import FetchRequest
    from research_module.sources.fetch.fetcher import HttpFetcher
    from tests.support.callers import DirectCaller
    from tests.support.sites import Site

    with Site() as site:
        call = HttpFetcher([site.host]).fetch(FetchRequest(url=prepare(site)))
        return f"fetched, {len(asyncio.run(DirectCaller().call(call)).body):,} bytes"


def page_size(size):
    return fetched(lambda site: site.serve("/", filled(PROSE, size)))


def inflated_size(size):
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1) as stream:
        for start in range(0, size, MB):
            stream.write(b"a" * min(MB, size - start))
    return fetched(lambda site: site.serve("/", packed.getvalue(), content_encoding="gzip"))


def redirects(count):
    def chain(site):
        url = site.serve("/end", PROSE)
        for hop in range(count):
            url = site.serve(f"/{hop}", status=302, location=url)
        return url

    return fetched(chain)


def request_time(seconds):
    from tests.support.sites import Reply

    def slow(site):
        site.routes["/"] = lambda _request: time.sleep(seconds) or Reply(PROSE)
        return f"{site.url}/"

    return fetched(slow)


def sitemap_pages(count):
    from research_module.missions.packs.snapshot import Unread
    from tests.support.sites import Site
    from tests.support.watching import Watcher

    with Site() as site:
        index = ""
        for page in range(count - 1):
            urls = "".join(f"<url><loc>{site.url}/{page}/{n}</loc></url>" for n in range(1000))
            address = site.serve(f"/{page}.xml", f"<urlset>{urls}</urlset>")
            index += f"<sitemap><loc>{address}</loc></sitemap>"
        url = site.serve("/sitemap.xml", f"<sitemapindex>{index}</sitemapindex>")
        reading = asyncio.run(Watcher(site, Path()).read(url))
    if isinstance(reading, Unread):
        raise UnreadableError(reading.reason)
    return f"read, {len(reading.items):,} addresses"


def run(*arguments):
    from tests.support.command import Command

    Path("a.txt").write_text(PROSE, encoding="utf-8")
    os.environ["RESEARCH_LOCAL_MODELS"] = "false"
    result = Command(Path()).json("run", *arguments, "--source", "a.txt", "--offline", expect=None)
    if result.get("failure_category") == "F1":
        raise InputError(result["message"])
    assert result["status"] == "success", result["message"]
    return "a report"


def topic_length(size):
    return run(filled("How many ships carried grain? ", size)[:-1] + "?")


def concurrency(count):
    return run("How many ships carried grain?", "--concurrency", count)


def request_body(size):
    from tests.support.served import app_client

    body = '{"topic": "How many ships carried grain?", "depth": "none"}'.ljust(size)
    headers = {"content-type": "application/json"}
    reply = app_client().post("/api/runs", content=body, headers=headers)
    if reply.status_code == 413:
        raise InputError(reply.json()["message"])
    assert "depth" in reply.json()["message"], reply.text
    return "parsed"


def skills(count, length=4000):
    from research_module.api.research_skills import read_skills
    from research_module.contracts.config import ResearchModuleConfig

    for number in range(count):
        folder = Path("skills", f"s{number}")
        folder.mkdir(parents=True)
        text = f"---\nname: s{number}\ndescription: For ships\n---\n{'a' * length}"
        (folder / "SKILL.md").write_text(text, encoding="utf-8")
    found = read_skills(ResearchModuleConfig())
    if found.warnings:
        raise InputError(found.warnings[0])
    return f"{len(found.skills)} used"


def skill_length(length):
    return skills(1, length)
