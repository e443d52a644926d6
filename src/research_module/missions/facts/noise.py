"""The parts of a page that change by themselves: clocks, counters, tokens and addresses."""

import re
from collections.abc import Callable, Sequence
from datetime import date

from research_module.evidence.reading.dates import find_dates
from research_module.missions.facts.figures import figures_in, measure
from research_module.missions.facts.wording import cosmetic_reason, normal

IGNORED = "An ignore rule matches it"
LEFT = "An old entry left a rolling list"

_GAP = " \0 "
_CLOCK = r"\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?i: ?[ap]\.?m\b\.?)?"
_WEEKDAY = r"\b(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b"
_TIME = re.compile(rf"{_CLOCK}(?: ?(?:Z|[A-Z]{{2,3}}T|UTC)\b)?(?:[+-]\d\d:?\d\d)?|{_WEEKDAY}")
_EPOCH = re.compile(r"\b1\d{9}(?:\d{3}|\.\d+)?\b")
_SECONDS = re.compile(r"\d:\d\d:\d\d")
_STAMPED = re.compile(
    r"(?i)\b(?:updated?|modified|edited|revised|reviewed|generated|rendered|served|retrieved"
    r"|refreshed|checked|fetched|loaded|built|cached|synced|timestamp|today|as of"
    r"|(?:current|server|local) (?:time|date)|stand|aktualisiert)\b[^.\d]{0,20}"
    r"(?=\d|(?-i:[A-Z][a-z]+\.? \d))"
)
_BINDING = re.compile(
    r"(?i)\b(?:will|must|effective|effect|deadlines?|due|until|expires?|ends?|starts?|closes?"
    r"|sunset|scheduled|launch\w*|retire\w*)\b"
)
_AGO = re.compile(
    r"(?i)\b(?:\d+|an?|a few) ?(?:[smhdwy]|(?:sec(?:ond)?|min(?:ute)?|hour|day|week|month|year)s?)"
    r" ago\b|\bjust now\b|\byesterday\b|(?:©|\(c\)|copyright)[ ©]*\d{4}(?: ?[-–] ?\d{4})?"
    r"|\b(?:generated|rendered|served|loaded) in [\d.]+ ?(?:ms|s|seconds)\b"
    r"|\b(?:posted|published|updated) today\b"
    # A countdown
    r"|(?<=\bin )\d+:\d\d:\d\d\b|\b\d+:\d\d:\d\d(?= left| remaining)"
    r"|\b(?:\d+ ?d(?:ays?)?,? )?\d+ ?h(?:ours?|rs?)?,? \d+ ?m(?:in(?:ute)?s?)?,?"
    r" \d+ ?s(?:ec(?:ond)?s?)?\b"
)
_COUNT = r"\d[\d,.]{0,20}[kKmM]?"
_AUDIENCE = (
    r"views?|visit(?:or)?s?|likes?|followers?|stars|forks|comments?|shares|readers?|downloads?"
    r"|upvotes?|votes|reactions?|hits"
)
_COUNTER = re.compile(
    rf"(?i){_COUNT}(?= (?:page )?(?:{_AUDIENCE})\b| min(?:ute)? read"
    r"| (?:\w+ ){0,2}(?:online|viewing|watching|viewed|found this|signed up|right now)\b)"
    rf"|\b(?:(?:{_AUDIENCE})(?: today| count| online)?(?:: ?| #| no\. | number )|viewed ){_COUNT}"
    rf"|\byou are visitor {_COUNT}"
    # A round number is a claim that somebody wrote, and an exact one a meter.
    r"|\b(?:trusted by|used by|loved by|join) \d[\d,.]*(?<!00)(?= )"
)
_ALLOWANCE = re.compile(r"(?i)\b(?:per|up to|includ\w+|limit\w*|max\w*|month\w*|plans?)\b|[/$€£]")
_TOKEN = re.compile(
    r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b"
    r"|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}\b|\b(?=(?:[A-Za-z_]*\d){3})(?=\d*[A-Za-z])\w{20,}\b"
    r"|(?i:\b(?:(?:request|session|trace|ray|build|visitor|csrf)[ _-]?(?:id|token)\b|nonce\b"
    r"|(?:session|token|build|request|csrf)(?= ?[:=#] ?[\w-]{6}))"
    r"[ :=#]*(?=[\w-]*\d)[\w-]+(?!\.\d|,\d))"
    r"|(?i:\b(?:served by:?|server:|node:|host:|pod:) [a-z]+(?:[.-][a-z]+)*-\d[\w.-]*)"
)
_ADDRESS = re.compile(r"https?://\S+")
_OCCASION = re.compile(r"(?i)\b(?:dates?|when|next|events?|conference|webinar|release|end of)\b")
_MOST_DAYS_BETWEEN_RUNS = 8
_MOST_STAMP_WORDS = 16
_MOST_WORDS_AROUND = 4


class Noise:
    def __init__(self, ignore: Sequence[str], whole_text: str) -> None:
        self._ignored = [re.compile(pattern) for pattern in ignore]
        self._lower_case = set(re.findall(r"\b[a-z]+\b", whole_text))

    def between(self, before: str, after: str, *, about: str, is_offer: bool) -> str | None:
        """Why the difference is noise. In an offer, a count of views or visits is a limit."""
        if reason := cosmetic_reason(before, after, self._lower_case):
            return reason
        if self._is_ignored(before, after):
            return IGNORED
        for reason, mask in self._masks(about, is_offer=is_offer):
            before, after = mask(before), mask(after)
            if normal(before) == normal(after):
                return reason
        return None

    def alone(self, text: str, *, about: str, is_offer: bool) -> str | None:
        """Why a line that came or went is noise."""
        rest = text
        for reason, mask in self._masks(about, is_offer=is_offer):
            rest = mask(rest)
            if rest != text and _is_slight(rest) and not is_offer and not _ADDRESS.search(text):
                return reason
        return None

    def ignores(self, *texts: str) -> bool:
        """Whether a rule names the line by its words, or matches nearly all of it."""
        return any(
            not _has_digit(found[0]) or _is_slight(pattern.sub(_GAP, text))
            for pattern in self._ignored
            for text in texts
            if (found := pattern.search(text)) and found[0]
        )

    def _is_ignored(self, before: str, after: str) -> bool:
        """A rule that matches the same words in both names the line, and not a part of it."""
        for pattern in self._ignored:
            was, now = pattern.search(before), pattern.search(after)
            if was and now and was[0] == now[0] != "" and not _has_digit(was[0]):
                return True
            before, after = pattern.sub(_GAP, before), pattern.sub(_GAP, after)
        return normal(before) == normal(after)

    def _masks(self, about: str, *, is_offer: bool) -> list[tuple[str, Callable[[str], str]]]:
        return [
            ("Only a timestamp changed", lambda text: _without_times(text, about)),
            ("Only a counter changed", lambda text: text if is_offer else _without_counts(text)),
            ("Only a link changed", lambda text: _ADDRESS.sub(_GAP, text)),
            ("Only a token changed", lambda text: _TOKEN.sub(_GAP, text)),
        ]


def moved_on(before: str, after: str, about: str) -> str | None:
    """A date on a line of its own that steps forward a few days is the page's calendar."""
    days: list[date] = []
    for text in (before, after):
        found = [figure for figure in figures_in(text) if figure.dates]
        if len(found) != 1 or normal(_TIME.sub("", text.replace(found[0].text, ""))):
            return None
        days += filter(None, [measure(text).when])
    is_next = len(days) == 2 and 0 < (days[1] - days[0]).days <= _MOST_DAYS_BETWEEN_RUNS
    is_named = _BINDING.search(about) or _OCCASION.search(about)
    return "Only a timestamp changed" if is_next and not is_named else None


def _without_times(text: str, about: str) -> str:
    text = _AGO.sub(_GAP, text)
    # A page's own stamp stands under its last heading, whatever that is about.
    if _BINDING.search(text) or (_BINDING.search(about) and not _STAMPED.search(text)):
        return text
    spaced = rest = re.sub(r"(?<=\d)T(?=\d)", " ", text)
    for found in sorted(find_dates(spaced), key=lambda figure: -figure.start):
        rest = rest[: found.start] + _GAP + rest[found.end :]
    rest = _TIME.sub(_GAP, rest)
    words = len(normal(rest).split())
    is_clock = _SECONDS.search(text) or (
        not words and re.search(_CLOCK, text) and find_dates(spaced)
    )
    is_stamp = is_clock or _STAMPED.search(f"{about} {text}")
    rest = _EPOCH.sub(_GAP, rest)
    return rest if is_stamp and words <= _MOST_STAMP_WORDS and rest != spaced else text


def _without_counts(text: str) -> str:
    return text if _ALLOWANCE.search(text) else _COUNTER.sub(_GAP, text)


def _is_slight(text: str) -> bool:
    return len(normal(text).split()) <= _MOST_WORDS_AROUND


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
