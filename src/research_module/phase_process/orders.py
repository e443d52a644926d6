"""What a parent and a phase process tell each other."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from research_module.contracts.base import Record
from research_module.contracts.state import Failure


@dataclass(frozen=True, kw_only=True)
class Order:
    root: str
    owner_token: str
    lock_fd: int
    phase: str
    config: dict[str, Any]  # only what was set, so that defaults stay recognisable
    interactive: bool

    def as_line(self) -> str:
        # The standard library's JSON, because it carries paths that are not valid Unicode.
        return json.dumps(asdict(self), default=str)


class Ending(Record):
    failure: Failure | None = None
    stopped: bool = False
