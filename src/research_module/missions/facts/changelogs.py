"""Which lines of a changelog tell a user of the product nothing."""

import re
from collections.abc import Sequence

from research_module.missions.facts.page_facts import Stated, is_release
from research_module.missions.facts.wording import normal

# The types of Conventional Commits that leave the product as it is, and the same in plain words.
_CHORE = re.compile(
    r"(?i)^\W*(?:#\d+\W+)?(?:chore|ci|tests?|style|refactor|build)(?:\(.*?\))?:"
    r"|\b(?:(?:fix\w*|correct\w*) (?:\w+ )?typos?|bump\w* \S+ from"
    r"|(?:update|fix)\w* (?:the )?(?:readme|ci(?!/)|(?:flaky |unit )?tests?))\b"
)
_MERGED_REQUEST = re.compile(r"\W*#\d+\b")
_ANNOUNCING = re.compile(
    r"(?i)\b(?:add|break|chang|deprecat|drop|fix|introduc|new|remov|renam|requir|secur|support)"
)


def housekeeping_in(lines: Sequence[Stated]) -> set[Stated]:
    """Chores, and the raw log of merges in a release whose author has also sorted out its news."""
    items = [each for each in lines if each.release and each.line.form == "item"]
    loose = {each for each in items if is_release(each.line.section[-1])}
    curated = {each.release for each in items if each not in loose}

    def is_raw_log(each: Stated) -> bool:
        is_merge = _MERGED_REQUEST.match(each.line.text) and not _ANNOUNCING.search(each.line.text)
        return bool(is_merge) and each in loose and each.release in curated

    return {each for each in items if _CHORE.search(each.line.text) or is_raw_log(each)}


def is_now_released(gone: Sequence[Stated], added: Sequence[Stated]) -> bool:
    """Whether lines left the "Unreleased" section only to stand in a new release."""
    released = {normal(each.line.text) for each in added if each.release}
    return bool(released) and all(
        "unreleased" in normal(" ".join(each.line.path))
        and (each.line.form == "heading" or normal(each.line.text) in released)
        for each in gone
    )
