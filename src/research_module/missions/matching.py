"""How a kind's file picks facts and changes: by their nature, their words and their place."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from research_module.missions.facts.fact import Nature
from research_module.missions.toml_files import Table


class Match(Table):
    """Every list that is given needs one hit. In a word, `*` stands for any ending."""

    natures: list[Nature] = []
    words: list[str] = []  # in the text itself
    where: list[str] = []  # in the source's name, its title, or a heading above the text
    not_where: list[str] = []

    def fits(self, nature: Nature, text: str, place: str) -> bool:
        return (
            (not self.natures or nature in self.natures)
            and (not self.where or mentions(place, self.where))
            and not mentions(place, self.not_where)
            and (not self.words or mentions(text, self.words))
        )


def mentions(text: str, words: Sequence[str]) -> bool:
    return bool(words) and _mentions(text, tuple(words))


def place_of(target: str, title: str, headings: Sequence[str]) -> str:
    # Only the end of a path or address: a host or a parent folder says nothing of one page.
    name = "/".join(re.sub(r"^\w+://[^/]*", "", target).rstrip("/").split("/")[-2:])
    name = name or "home"
    return " › ".join([name.replace("_", " "), title, *headings])


@lru_cache(maxsize=256)  # neighbouring facts share their place
def _mentions(text: str, words: tuple[str, ...]) -> bool:
    return _pattern(words).search(text) is not None


@cache
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(re.escape(word).replace(r"\*", r"\w*") for word in words)
    # Not \b, which would find no word inside Chinese or Japanese text.
    return re.compile(rf"(?<![a-z0-9])(?:{choices})(?![a-z0-9])", re.IGNORECASE)
