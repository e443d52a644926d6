"""The most that one file may ask of the machine. All are far above real use."""

import math

from research_module.contracts.errors import UnreadableError

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 500 * MEGABYTE
# Text formats, and each XML part of an Office file, are parsed whole in memory.
MAX_TEXT_BYTES = 100 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
# The Markdown parser needs a hundred times a file's size in memory.
MAX_MARKDOWN_CHARACTERS = 4_000_000
MAX_MARKDOWN_LINES = 200_000
# Memory follows these counts more than it follows size.
MAX_TAGS = 5_000_000
MAX_BLOCKS = 1_100_000  # a full Excel sheet fits
MAX_NESTING = 250
# Old pages leave tags unclosed, so their trees are far deeper than they look.
MAX_HTML_NESTING = 2000
MAX_XML_ENTITIES = 10_000
MAX_TABLE_CELLS = 10_000_000
MAX_SECONDS_PER_FILE = 300


def check_size(size: int, limit: int, what: str = "it is") -> None:
    if size > limit:
        raise UnreadableError(
            f"too large: {what} {math.ceil(size / MEGABYTE):,} MB, "
            f"and the limit is {limit // MEGABYTE:,} MB",
            "Split it into smaller files.",
        )


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise UnreadableError(
            f"too large: it has more than {limit:,} {things}", "Split it into smaller files."
        )


def check_cells(count: int) -> None:
    if count > MAX_TABLE_CELLS:
        raise UnreadableError(
            f"too large: a table spans more than {MAX_TABLE_CELLS:,} cells",
            "Export only the rows and columns that matter.",
        )


def too_deep(limit: int = MAX_NESTING) -> UnreadableError:
    return UnreadableError(f"nested too deeply: the limit is {limit:,} levels")
