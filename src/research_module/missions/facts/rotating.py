"""Finds, by their words, the teasers and promotions that a site swaps from day to day."""

import re
from collections.abc import Sequence
from itertools import groupby

from research_module.missions.facts.page_facts import Stated

_TEASERS = re.compile(
    r"(?i)(?:related|recommended|popular|trending|similar) "
    r"(?:articles|posts|stories|reading|content)"
    r"|you (?:may|might) also like|read next|trending(?: now)?|(?:quote|tip) of the day"
)
_CAMPAIGN = re.compile(
    r"(?i)\b(?:(?:spring|summer|autumn|fall|winter|holiday|flash|year.end) sale|sale ends"
    r"|black friday|cyber monday|limited.time (?:only|offer)"
    r"|(?:use|with) (?:promo )?code (?-i:[A-Z]{3})\w*"
    r"|(?:register|shop) (?:now|today)|don['’]t miss|last chance|save your (?:seat|spot)"
    r"|(?:join|meet) us (?:at|in)|(?:join|watch) our (?:\w+ )?webinar"
    r"|(?:get|read|download) (?:our|the) (?:\w+ ){0,2}(?:e-?book|white ?paper))\b"
)
_MOST_WORDS = 25
_MOST_PROMOTIONS = 3  # a page with more is about its events or offers


def rotating_blocks(stated: Sequence[Stated]) -> set[int]:
    """Where each such block starts."""
    blocks = (list(lines) for _, lines in groupby(stated, lambda each: each.line.block))
    promotions = {lines[0].line.block for lines in blocks if _is_promotion(lines)}
    teasers = {each.line.block for each in stated if _is_teaser(each)}
    return teasers | promotions if len(promotions) <= _MOST_PROMOTIONS else teasers


def _is_teaser(each: Stated) -> bool:
    """Below the page's own title, since a page may be watched for just such a list."""
    return any(map(_TEASERS.fullmatch, each.line.path[1:]))


def _is_promotion(block: Sequence[Stated]) -> bool:
    """A short paragraph. One that gives a plan's rate, such as $9 a month, is news."""
    text = " ".join(each.line.text for each in block)
    if len(text.split()) > _MOST_WORDS or not _CAMPAIGN.search(text):
        return False
    has_rate = any(each.fact.nature == "price" and each.fact.unit for each in block)
    return block[0].line.form == "prose" and not block[0].release and not has_rate
