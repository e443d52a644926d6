"""What a parent and a phase process tell each other."""

import json
import time
from dataclasses import asdict, dataclass, field
from typing import Any

from research_module.contracts.base import Record
from research_module.contracts.state import Failure


@dataclass(frozen=True, kw_only=True)
class Order:
    root: str
    owner_token: str
    lock_fd: int
    phases: list[str]
    config: dict[str, Any]  # only what was set, so that defaults stay recognisable
    interactive: bool
    given_at: float = field(default_factory=time.time)

    def as_line(self) -> str:
        # The standard library's JSON, because it carries paths that are not valid Unicode.
        return json.dumps(asdict(self), default=str)


class Death(Record):
    name: str
    code: int  # negative for a signal


class Ending(Record):
    failure: Failure | None = None
    stopped: bool = False
    death: Death | None = None  # the launcher turns it into a failure
