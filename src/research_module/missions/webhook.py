"""Posts a mission's news to a Slack-compatible webhook. The address is a secret."""

import asyncio
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import httpx
from pydantic import JsonValue

from research_module.contracts.errors import ServiceError
from research_module.contracts.mission import Signal
from research_module.missions.memory import Delivery, strongest_first
from research_module.missions.outputs.wording import clip
from research_module.render.plain import one_line
from research_module.sources.fetch.network import Network
from research_module.text.counting import counted

_SECONDS = 10.0
_MOST_LINES = 10
_LINE_WORDS = 40
_SIGNAL_KEYS = {"id", "subject", "type", "summary", "before", "after", "url", "seen", "score"}
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# Chat services that copy Slack's format also read bare mentions and Markdown links.
_LIVE = re.compile(r"@(?=\w)|\](?=\()")


def payload_of(mission: str, delivery: Delivery, signals: Sequence[Signal]) -> JsonValue:
    due = strongest_first([signal for signal in signals if signal.id in delivery.signal_ids])
    lines = [f"{s.subject}, {s.type}: {s.summary}" for s in due[:_MOST_LINES]]
    if len(due) > _MOST_LINES:
        lines.append(f"and {len(due) - _MOST_LINES} more")
    for unread in delivery.unread[:_MOST_LINES]:
        lines.append(f"Unread {unread.times} times running: {unread.url} ({unread.reason})")
    bullets = [f"• {clip(one_line(line), _LINE_WORDS)}" for line in lines]
    text = "\n".join([f"Mission {mission}: {counted(len(due), 'signal')}", *bullets])
    return {
        "text": _LIVE.sub("\\g<0>\u200b", text).translate(_ENTITIES),
        "mrkdwn": False,
        "unfurl_links": False,
        "mission": mission,
        "delivery_id": delivery.id,
        "signals": [signal.model_dump(mode="json", include=_SIGNAL_KEYS) for signal in due],
        "unread": [unread.model_dump(mode="json") for unread in delivery.unread],
    }


def post(address: str, payload: JsonValue) -> None:
    """Raises ServiceError, whose text never holds the address."""
    try:
        with ThreadPoolExecutor(1) as thread:  # the caller's own may have a loop, as in a notebook
            status = thread.submit(asyncio.run, _post(address, payload)).result()
    except (httpx.HTTPError, httpx.InvalidURL, ServiceError, OSError, ValueError) as error:
        cause = f"The webhook could not be reached ({type(error).__name__})"
        raise ServiceError("unreachable", cause) from None
    if not httpx.codes.is_success(status):
        raise ServiceError("unavailable", f"The webhook answered HTTP {status}")


async def _post(address: str, payload: JsonValue) -> int:
    async with (
        asyncio.timeout(_SECONDS),
        httpx.AsyncClient(
            transport=Network(None, idle_connections=0), timeout=None, trust_env=False
        ) as client,
        client.stream("POST", address, json=payload) as response,
    ):
        return response.status_code
