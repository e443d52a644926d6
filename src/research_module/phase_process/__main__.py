"""Reads an order from stdin, gets ready, waits for a second line, and reports on stdout."""

import gc
import json
import os
import signal
import sys
import threading
import time
from queue import SimpleQueue
from typing import cast

# Imports and documents make many objects that all stay, so looking for garbage often is waste.
_ALLOCATIONS_PER_COLLECTION = 50_000


def main() -> None:
    report = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # a library that prints must not corrupt the report
    lines: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_live_while_stdin_is_open, args=(lines,), daemon=True).start()

    # structlog would spend a tenth of a second importing it, for a console that we do not have.
    cast(dict[str, None], sys.modules)["rich"] = None
    # Our own threads share out the arithmetic; those of OpenBLAS would only spin at its import.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)

    from research_module.phase_process.orders import Order
    from research_module.phase_process.playing import PreparedPhase

    prepared = PreparedPhase(Order(**json.loads(lines.get())), os.environ)
    told_at = float(lines.get())
    print(
        prepared.play(late_by=max(time.time() - told_at, 0)).model_dump_json(),
        file=report,
        flush=True,
    )
    _end_with_all_children()


def _live_while_stdin_is_open(lines: SimpleQueue[bytes]) -> None:
    # PDEATHSIG would follow the thread that spawned us; the pipe follows the process.
    with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as stdin:
        for line in stdin:
            lines.put(line)
    _end_with_all_children()


def _end_with_all_children() -> None:
    if os.getpgrp() == os.getpid():
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


if __name__ == "__main__":
    main()
