"""Reads an order from stdin, has its phases played, and reports how they ended on stdout."""

import gc
import json
import os
import sys
from typing import cast

from research_module.phase_process import lifeline

# Imports and documents make many objects that all stay, so looking for garbage often is waste.
_ALLOCATIONS_PER_COLLECTION = 50_000
# After each of its system calls, the event loop waits this long for a thread that is parsing.
_TURN_SECONDS = 0.0005


def main() -> None:
    report = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # a library that prints must not corrupt the report
    line = sys.stdin.readline()
    lifeline.watch_by_signal()

    # structlog would spend a tenth of a second importing it, for a console that we do not have.
    cast(dict[str, None], sys.modules)["rich"] = None
    # Our own threads share out the arithmetic; those of OpenBLAS would only spin at its import.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    sys.setswitchinterval(_TURN_SECONDS)

    from research_module.phase_process.forking import play_phases
    from research_module.phase_process.orders import Order

    print(play_phases(Order(**json.loads(line))).model_dump_json(), file=report, flush=True)
    lifeline.end_all()


if __name__ == "__main__":
    main()
