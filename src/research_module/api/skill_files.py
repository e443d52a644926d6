"""Parses one `SKILL.md` in the Agent Skills format."""

import re
from collections.abc import Iterable
from pathlib import Path

from research_module.api.paths import portable
from research_module.contracts.errors import UnreadableError
from research_module.contracts.skills import Skill
from research_module.sources.fetch.urls import host_of
from research_module.sources.read.encoding import decode_text, is_binary
from research_module.vault.front_matter import BrokenFrontMatter, Fields, read_fields, split

_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_DOMAIN = re.compile(r"(?:\*?\.)?([\w-]+(?:\.[\w-]+)*)/?")
_METADATA = re.compile(r"^metadata:[ \t]*\n((?:[ \t].*\n|\n)+)", re.MULTILINE)
_PLAIN_DESCRIPTION = re.compile(r"^description:[ \t]+([^\s'\"|>].*)\n(?![ \t])", re.MULTILINE)
_LONGEST_NAME = 64
_LONGEST_DESCRIPTION = 1024


def read_skill(path: Path) -> Skill:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError(str(error.strerror)) from None
    if is_binary(data):
        raise UnreadableError("it is not a text file")
    text = decode_text(data).lstrip()
    fields = _fields(text)
    name, description = (" ".join(fields.get(key, [])) for key in ("name", "description"))
    if not (name and description):
        raise UnreadableError("it must open with `name:` and `description:` between two --- lines")
    if len(name) > _LONGEST_NAME or name != name.lower() or not _NAME.fullmatch(name):
        raise UnreadableError(f"a name is up to {_LONGEST_NAME} small letters, digits and hyphens")
    if name != portable(path.parent.name):
        raise UnreadableError(f"its name, {name}, must also be its folder's")
    if len(description) > _LONGEST_DESCRIPTION:
        raise UnreadableError(f"its description is over {_LONGEST_DESCRIPTION:,} characters")
    domains, pages = _trusted(fields.get("trusted-sources", []))
    return Skill(
        name=name,
        description=" ".join(description.split()),
        body=split(text)[1].strip(),
        trusted_domains=domains,
        trusted_pages=pages,
    )


def _fields(text: str) -> Fields:
    """The Agent Skills format keeps a tool's own fields under `metadata`; either place will do."""
    # People write "Use when: ..." or "issue #4" unquoted, which YAML would refuse or cut short.
    text = _PLAIN_DESCRIPTION.sub(r"description: >\n  \1\n", text, count=1)
    try:
        fields = read_fields(text)
        if nested := _METADATA.search(split(text)[0]):
            fields = read_fields(f"---\n{nested[1]}---\n") | fields
    except BrokenFrontMatter as error:
        raise UnreadableError(f"its front matter is broken ({error})") from None
    return {name.replace("_", "-"): values for name, values in fields.items()}


def _trusted(values: Iterable[str]) -> tuple[list[str], list[str]]:
    domains: list[str] = []
    pages: list[str] = []
    for entry in re.findall(r"[^\s,]+", " ".join(values)):
        if domain := _DOMAIN.fullmatch(entry):
            domains.append(domain[1].lower())
            continue
        url = entry if "://" in entry else f"https://{entry}"
        authority = url.split("/")[2]
        if "@" in authority:
            raise UnreadableError("a trusted source cannot hold a login")
        if not (url.startswith(("http://", "https://")) and host_of(url)):
            raise UnreadableError(
                f"the trusted source {entry} is neither a domain nor a web address"
            )
        if url.partition(authority)[2].strip("/"):
            pages.append(url)
        else:
            domains.append(host_of(url))
    return list(dict.fromkeys(domains)), list(dict.fromkeys(pages))
