"""The Markdown of notes: links, and an escape for source text that can be undone exactly."""

import re
import unicodedata
from urllib.parse import unquote

_MARKUP = re.compile(
    r"""
      [\\`*\[<|$~] | (?<![^\W_])_ | _(?![^\W_]) | (?<!\S)\# | &(?=\#?\w+;) | %(?=%) | =(?==)
    | ^[-+>=]
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)](?: |$))")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_INLINE_CODE = re.compile(r"(?<![\\`])(`{1,3})(?!`)[^\n]{1,500}?\1")
_WIKI_LINK = re.compile(r"\[(?<!\\\[)\[([^\[\]|#\n]*?)(?:#[^\[\]|\n]*)?(?:\\?\|([^\[\]\n]*))?\]\]")
_FILE_LINK = re.compile(
    r"\[(?<!\\\[)[^\[\]\n]*\]\(<?([^()<>:#\n]+\.md)(?:#[^()\n]*)?>?\)", re.IGNORECASE
)
_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|webm|mov|canvas|base)$",
    re.IGNORECASE,
)
_LINE_MARKS = re.compile(r"\n[ \t]*+(?:#{1,6} |> |[-*+] |[-| :]{3,}$|```[^`\n]*$)", re.MULTILINE)
_BOLD = re.compile(r"\*(?<!\\\*)\*(\S[^*\n]{0,200}?)(?<![\s\\])\*\*")
_NAME_LENGTH = 48


def escape(line: str) -> str:
    """Shows as written, so a source cannot plant a link, an image or a script in its note."""
    return _LIST_NUMBER.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", line))


def unescape(text: str) -> str:
    return _ESCAPED.sub(r"\1", text)


def wiki_link(name: str, title: str = "") -> str:
    label = " ".join(re.sub(r"[\[\]|<>`\\]", " ", title).split())
    return f"[[{name}|{label}]]" if label else f"[[{name}]]"


def file_name(title: str, identifier: str) -> str:
    """Readable, and safe in a link and on any file system."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).lower())
    return f"{'-'.join(words)[:_NAME_LENGTH].rstrip('-')}-{identifier}".lstrip("-")


def link_targets(markdown: str) -> list[str]:
    """The notes that a text links to, as it names them. Code holds no links."""
    if "[[" not in markdown and "](" not in markdown:
        return []
    prose = without_code(markdown)
    targets = [found[1].strip() for found in _WIKI_LINK.finditer(prose)]
    targets += map(unquote, _FILE_LINK.findall(prose))
    return [t for t in dict.fromkeys(targets) if t and not _ATTACHMENT.search(t)]


def without_code(markdown: str) -> str:
    if "`" not in markdown and "~~~" not in markdown:
        return markdown
    prose: list[str] = []
    fence = ""
    for line in markdown.split("\n"):
        mark = found[1] if (found := _FENCE.match(line)) else ""
        if fence:
            fence = "" if mark.startswith(fence) else fence
        elif mark:
            fence = mark
        else:
            prose.append(line)
    return _INLINE_CODE.sub("", "\n".join(prose))


def plain_text(markdown: str) -> str:
    """The words that a reader sees, on one line."""
    text = _WIKI_LINK.sub(lambda link: link[2] or link[1], _LINE_MARKS.sub("\n", f"\n{markdown}"))
    return " ".join(unescape(_BOLD.sub(r"\1", text)).split())
