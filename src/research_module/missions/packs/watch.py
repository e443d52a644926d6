"""One thing that a mission watches."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from research_module.contracts.base import content_id

type Pack = Literal[
    "auto",
    "page",
    "file",
    "sitemap",
    "feed",
    "github-releases",
    "github-issues",
    "greenhouse",
    "lever",
    "ashby",
    "hacker-news",
    "sec",
    "federal-register",
    "app-reviews",
    "status",
    "search",
    "export",
]
type Options = dict[str, str | int | bool]

_OPTIONS: dict[str, tuple[type, str]] = {
    "country": (str, "a country code"),
    "id_column": (str, "a column's name"),
    "max_pages": (int, "a number from 1"),
    "may_shrink": (bool, "true or false"),
    "render": (bool, "true or false"),
    "rolling": (bool, "true or false"),
}


class Watch(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    subject: str = Field(min_length=1)
    # An address, a path, or what the pack looks up: a query, `owner/repo`, a board's name.
    target: str = Field(min_length=1)
    pack: Pack = "auto"
    selector: str = ""  # CSS: read only this part of a page
    drop: list[str] = []  # CSS: leave these parts out
    ignore: list[str] = []  # regular expressions: a change in what they match is noise
    options: Options = {}

    @field_validator("selector", "drop")
    @classmethod
    def _selectors_parse(cls, value: str | list[str]) -> str | list[str]:
        for selector in filter(None, [value] if isinstance(value, str) else value):
            from cssselect import HTMLTranslator, SelectorError

            try:
                HTMLTranslator().css_to_xpath(selector)
            except SelectorError as error:
                raise ValueError(f"{selector!r} is not a CSS selector: {error}") from error
        return value

    @field_validator("ignore")
    @classmethod
    def _patterns_compile(cls, patterns: list[str]) -> list[str]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except (re.error, OverflowError) as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error
        return patterns

    @field_validator("options")
    @classmethod
    def _options_are_known(cls, options: Options) -> Options:
        for name, value in options.items():
            if name not in _OPTIONS:
                raise ValueError(f"{name!r} is not an option: use one of {', '.join(_OPTIONS)}")
            kind, described = _OPTIONS[name]
            if type(value) is not kind or (kind is int and int(value) < 1):
                raise ValueError(f"{name} must be {described}")
        return options

    @property
    def id(self) -> str:
        """Changes when the watch reads something else, and so needs a new baseline."""
        options = (f"{n}={value}" for n, value in sorted(self.options.items()) if n != "may_shrink")
        return content_id(
            "w", self.subject, self.pack, self.target, self.selector, *self.drop, *options
        )
