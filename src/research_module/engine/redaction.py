"""Keeps keys out of files and messages, even when a vendor echoes one."""

import json
import re
from collections.abc import Mapping

from pydantic import JsonValue

_SECRET_NAME = re.compile(r"(API_KEY|_TOKEN|_SECRET|_PASSWORD|WEBHOOK(_URL)?)$")
_SHORTEST_SECRET = 10
_LONGEST_WORD = 16


def _could_be_secret(value: str) -> bool:
    """Local servers take placeholders such as "ollama" or "postgresql", which are also words."""
    is_word = value.isalpha() and value[1:].islower() and len(value) <= _LONGEST_WORD
    return len(value) >= _SHORTEST_SECRET and not is_word


class Redactor:
    def __init__(self, env: Mapping[str, str]) -> None:
        named = {value.strip(): name for name, value in env.items() if _SECRET_NAME.search(name)}
        longest_first = sorted(filter(_could_be_secret, named), key=lambda v: (-len(v), v))
        self._secrets = {value: named[value] for value in longest_first}

    def variable_in(self, text: str) -> str | None:
        """The name of a secret whose value the text holds."""
        return next((name for secret, name in self._secrets.items() if secret in text), None)

    def masked(self, text: str) -> str:
        """Of the same length, so that offsets into the text still hold."""
        for secret in self._secrets:
            text = text.replace(secret, "•" * len(secret))
        return text

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[redacted]")
        # A lone surrogate, from a file name or a vendor's JSON, cannot be stored as UTF-8.
        return text.encode("utf-8", "replace").decode("utf-8")

    def json(self, value: JsonValue) -> JsonValue:
        encoded = json.dumps(value, ensure_ascii=False)
        clean = self.text(encoded)
        return value if clean == encoded else json.loads(clean)
