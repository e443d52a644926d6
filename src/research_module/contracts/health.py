"""What `research doctor` finds."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    topic: str
    level: Literal["ok", "warn", "fail"]
    detail: str
    fix: str = ""
