"""Recognises a 200 that is not the page. Pure: nothing here tries to get past one."""

import re
from dataclasses import dataclass
from typing import Literal

from research_module.contracts.document import Document

type ObstacleKind = Literal["bot_check", "login", "paywall", "not_found", "script_only"]

# A wall has little text. The same words in a longer page are its subject, or its furniture.
_BARE = 200
_SHORT = 1200
_TEASER = 4000


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_CHALLENGE_MARKUP = _any_of(
    r"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|id=.px-captcha|anubis_challenge"
)
_CAPTCHA_MARKUP = _any_of(r"g-recaptcha|h-captcha|cf-turnstile|_Incapsula_Resource|awswaf")
_CHALLENGE_TITLE = _any_of(
    r"^(just a moment|one moment,? please|attention required|access denied|security check"
    r"|robot check|bot check|human verification|client challenge|captcha)\W*($|[|–—-] )"
)
_CHALLENGE_WORDS = _any_of(
    r"(verify|verifying|confirm|prove|sure) (that )?you(['’]re| are) (a |not a )?(human|(ro)?bot)",
    r"are you a (human|robot)|checking (your browser|if the site connection)",
    r"unusual (traffic|activity) from your|enable javascript and cookies to continue",
    r"(complete|solve) the (captcha|security check)|you have been blocked|pardon our interruption",
)
_PASSWORD_FIELD = _any_of(r"<input[^<>]{0,300}type=.?password")
_LOGIN_TITLE = _any_of(r"(^|[|–—-] )(please )?(log|sign)[ -]?(in|on)\b")
_LOGIN_WORDS = _any_of(
    r"(log|sign)[ -]?in (or \w+( \w+){0,3} )?to (continue|(view|read|see|access) (this|the full))",
    r"must be (logged|signed)[ -]in to (view|read|see|access)",
)
_PAYWALL_MARKUP = _any_of(r"isAccessibleForFree\W{1,6}false")
_PAYWALL_WORDS = _any_of(
    r"subscribe (now |today )?to (continue|keep) reading|subscribe to (read|unlock) th",
    r"(article|story|content) is (only )?(for|available to|reserved for) (\w+ )?subscribers",
    r"(purchase|buy|rent) (this|the full) (article|paper|chapter)|purchase (pdf|access to)",
    r"reached your (\w+ ){0,3}limit of free|subscription is required to (read|view|access) th",
    r"access (this article )?(through|via) your institution",
)
_PAYWALL_NOTICE = _any_of(
    r"this is a preview of subscription content",
    r"you do not (currently )?have access to this (article|content|chapter)",
)
_PAPER_MARKUP = _any_of(r"name=.?citation_(doi|title)")
_MISSING_TITLE = _any_of(
    r"(^|[|–—:!-] )(error )?(404|(404\W+)?((page|file|article) )?not found)\W*($|[|–—(-])"
)
_MISSING_WORDS = _any_of(
    r"(this|that|the requested) page (was not found|could not be found|does(n['’]t| not) exist)",
    r"page you (are|were|['’]re) looking for|(can['’]t|couldn['’]t|could not) find th\w+ page",
)
_SCRIPT_WORDS = _any_of(
    r"(enable|turn on|requires?) javascript|javascript (is (required|disabled)|must be enabled)",
    r"^\W*loading\W*$",
)
_EMPTY_APP = _any_of(r"<div[^<>]{0,200}id=.?(root|app|__next|__nuxt)\b[^<>]{0,200}>\s*</div>")


@dataclass(frozen=True)
class Obstacle:
    kind: ObstacleKind
    reason: str


def is_html(body: bytes, content_type: str) -> bool:
    return "html" in content_type.lower() or bool(
        re.match(rb"\W{0,40}<(!doctype html|html)", body, re.IGNORECASE)
    )


def find_obstacle(body: bytes, content_type: str, document: Document | None) -> Obstacle | None:
    """`document` is the text read from the body, or None when it gave none."""
    if not is_html(body, content_type):
        return None
    markup = body.decode("utf-8", "replace")
    text = document.text if document else ""
    titles = _titles(markup, document)
    if len(text) < _SHORT and _is_bot_check(markup, titles, text):
        return Obstacle("bot_check", "The site answered with a bot check")
    if _is_paywall(markup, text):
        return Obstacle("paywall", "The page is behind a paywall")
    if len(text) >= _SHORT:
        return None
    if _is_login(markup, titles, text):
        return Obstacle("login", "The page needs a login")
    if any(map(_MISSING_TITLE.search, titles)) or _MISSING_WORDS.search(text[:_BARE]):
        return Obstacle("not_found", "The site says that the page does not exist")
    if len(text) < _BARE and _is_script_only(markup, titles, text):
        return Obstacle("script_only", "The page shows its text only by running scripts")
    return None


def _titles(markup: str, document: Document | None) -> list[str]:
    titles: list[str] = re.findall(r"(?i)<title[^<>]{0,200}>\s*([^<]{0,300})", markup)[:1]
    if document:
        titles += [document.text_of(b) for b in document.blocks[:1] if b.kind == "heading"]
    return [title.strip() for title in titles]


def _is_bot_check(markup: str, titles: list[str], text: str) -> bool:
    return bool(
        _CHALLENGE_MARKUP.search(markup)
        or _CHALLENGE_WORDS.search("\n".join([*titles, text]))
        or any(map(_CHALLENGE_TITLE.search, titles))
        or (_is_empty(titles, text) and _CAPTCHA_MARKUP.search(markup))
    )


def _is_paywall(markup: str, text: str) -> bool:
    # A paper's abstract page is long when it lists the references.
    if _PAPER_MARKUP.search(markup):
        if _PAYWALL_NOTICE.search(markup):
            return True
        if len(text) < _TEASER and _PAYWALL_WORDS.search(markup):
            return True
    if len(text) >= _TEASER:
        return False
    return bool(_PAYWALL_MARKUP.search(markup) or _PAYWALL_WORDS.search(text))


def _is_login(markup: str, titles: list[str], text: str) -> bool:
    if _PASSWORD_FIELD.search(markup) and (
        _is_empty(titles, text) or any(map(_LOGIN_TITLE.search, titles))
    ):
        return True
    return bool(_LOGIN_WORDS.search(text))


def _is_script_only(markup: str, titles: list[str], text: str) -> bool:
    if _SCRIPT_WORDS.search(text):
        return True
    return "<script" in markup.lower() and (
        _is_empty(titles, text) or bool(_EMPTY_APP.search(markup))
    )


def _is_empty(titles: list[str], text: str) -> bool:
    return text.strip() in ("", *titles[:1])
