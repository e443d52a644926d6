"""Finds the JSON object in a model's reply, and validates it."""

import json
import re
from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict, ValidationError

_THINKING = re.compile(r"\A.*?</think(?:ing)?>", re.DOTALL | re.IGNORECASE)
_MOST_CANDIDATES = 50


class Reply(BaseModel):
    """What a model is asked for. Make every field required: strict vendors insist."""

    model_config = ConfigDict(extra="ignore", defer_build=True)


class InvalidReply(ValueError):
    """Its text tells the model what to repair."""


def parse_reply[T: Reply](text: str, shape: type[T]) -> T:
    if not text.lstrip().startswith("{"):
        text = _THINKING.sub("", text)
    problem: str | None = None
    for candidate in _objects(text):
        try:
            # Through bytes, so that a lone surrogate cannot reach a file later.
            encoded = json.dumps(candidate, ensure_ascii=False).encode("utf-8", "replace")
            return shape.model_validate_json(encoded)
        except ValidationError as error:
            problem = problem or "; ".join(
                f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
                for fault in error.errors()[:5]
            )
    raise InvalidReply(problem or "it held no complete JSON object")


def _objects(text: str) -> Iterator[object]:
    decoder = json.JSONDecoder(strict=False)
    position = 0
    for _ in range(_MOST_CANDIDATES):
        position = text.find("{", position)
        if position < 0:
            return
        try:
            candidate, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            position += 1
        else:
            yield candidate
