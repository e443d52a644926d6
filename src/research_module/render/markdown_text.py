"""Untrusted text in Markdown, escaped only where it would otherwise be read as markup."""

import re

from research_module.render.plain import one_line, printable

_INLINE = re.compile(
    r"""
      \\(?=[!-/:-@\[-`{-~]|$)     # a backslash that would escape what follows
    | `
    | (?<!\ )\* | \*(?!\ )        # a star between spaces is only a star
    | &(?=\#?\w+;)
    | (?<![^ ])\#(?=\#*$)         # would close a heading
    """,
    re.VERBOSE,
)
_UNDERSCORES = re.compile(r"_+")
_TAG_START = re.compile(r"<(?=[A-Za-z/!?]|[^\s<>]*@)")
_LIKE_A_CITATION = re.compile(r"\[( ?\d+ ?)\]")
_BLOCK_START = re.compile(r"^(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-= ]+$|\[)")
_LIST_NUMBER = re.compile(r"^(\d{1,9})(?=[.)](?: |$))")


def escape(text: str, *, in_link: bool = False) -> str:
    """One line that shows as written, at the start of a block or within one."""
    text = _INLINE.sub(r"\\\g<0>", one_line(text))
    text = _TAG_START.sub("&lt;", _UNDERSCORES.sub(_underscores, text))
    if text.count("~") > 1:
        text = text.replace("~", r"\~")
    if in_link or "](" in text:
        text = re.sub(r"[\[\]]", r"\\\g<0>", text)
    else:
        text = _LIKE_A_CITATION.sub(r"\\[\1\\]", text)
    return _LIST_NUMBER.sub(r"\1\\", _BLOCK_START.sub(r"\\", text))


def escape_cell(text: str) -> str:
    return escape(text).replace("|", r"\|")


def fenced(code: str) -> str:
    code = printable(code)
    longest = max((len(run) for run in re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}\n{code}\n{fence}"


def _underscores(run: re.Match[str]) -> str:
    before, after = run.string[: run.start()][-1:], run.string[run.end() :][:1]
    return run[0] if before.isalnum() and after.isalnum() else r"\_" * len(run[0])
