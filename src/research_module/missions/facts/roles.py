"""Knows the cards of a careers page, each a role's title above its place, for jobs."""

import re
from collections import defaultdict
from collections.abc import Sequence

from research_module.missions.facts.lines import Line, is_name

_CAREERS = re.compile(r"(?i)\b(?:careers?|jobs|roles|positions|openings|vacancies|hiring|join)\b")
_OCCUPATION = re.compile(
    r"(?i)\b(?:engineer|developer|designer|manager|director|analyst|executive|architect|lead|head"
    r"|\w{4,}ist|vp|officer|counsel|representative|recruiter|intern|consultant|associate|writer)\b"
)
_NO_PLACE = re.compile(r"(?i)\b(?:posted\b.*|apply\b.*|(?:full|part)[- ]time|\d+ \w+ ago)")


def places_of_roles(lines: Sequence[Line]) -> dict[int, str]:
    """By the position of the role's heading. A place may be empty."""
    headings = [n for n, line in enumerate(lines) if line.form == "heading"]
    parents = {lines[n].section for n in headings}
    cards = defaultdict[tuple[str, ...], list[int]](list)
    for n in headings:
        if lines[n].path not in parents and any(map(_CAREERS.search, lines[n].section)):
            cards[lines[n].section].append(n)
    places: dict[int, str] = {}
    for siblings in cards.values():
        known = [n for n in siblings if _OCCUPATION.search(lines[n].text)]
        # Among cards that are nearly all roles, one with an unusual title is a role too.
        for n in siblings if len(known) * 4 >= len(siblings) * 3 else known:
            places[n] = _place(lines[n + 1 : n + 2])
    return places


def _place(below: Sequence[Line]) -> str:
    texts = (
        _NO_PLACE.sub("", line.text).strip(" ·•|,-–") for line in below if line.form != "heading"
    )
    return next((text for text in texts if is_name(text) and not text.endswith(".")), "")
