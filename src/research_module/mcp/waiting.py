"""A tool waits only so long for work that goes on in another process."""

import time
from pathlib import Path
from typing import Annotated

from pydantic import Field

from research_module.engine.ownership import is_owned

_POLL_SECONDS = 0.2
LONGEST_WAIT = 50  # clients commonly give up on a call after a minute
USUAL_WAIT = 40

Wait = Annotated[
    float, Field(ge=0, le=LONGEST_WAIT, description="How long to wait for the run to end.")
]


def wait_until_free(folder: Path, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while is_owned(folder) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
