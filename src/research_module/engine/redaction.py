"""Keeps keys out of files and messages, even when a vendor echoes one."""

import json
import re
from collections.abc import Mapping

from pydantic import JsonValue

_SECRET_NAME = re.compile(r"(API_KEY|_TOKEN|_SECRET|_PASSWORD|WEBHOOK(_URL)?)$")
# Local servers take placeholders such as "ollama", which are also ordinary words.
_SHORTEST_SECRET = 10


class Redactor:
    def __init__(self, env: Mapping[str, str]) -> None:
        values = {value.strip() for name, value in env.items() if _SECRET_NAME.search(name)}
        self._secrets = sorted(
            (value for value in values if len(value) >= _SHORTEST_SECRET), key=len, reverse=True
        )

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[redacted]")
        # A lone surrogate, from a file name or a vendor's JSON, cannot be stored as UTF-8.
        return text.encode("utf-8", "replace").decode("utf-8")

    def json(self, value: JsonValue) -> JsonValue:
        encoded = json.dumps(value, ensure_ascii=False)
        clean = self.text(encoded)
        return value if clean == encoded else json.loads(clean)
