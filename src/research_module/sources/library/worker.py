"""A process that extracts the files it is sent, one JSON line in and one out."""

import ctypes
import gc
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from research_module.contracts.errors import IntegrityError
from research_module.sources.library.cache import DocumentCache
from research_module.sources.library.extract import extract

_PR_SET_PDEATHSIG = 1
# A document is a great many small objects, and hardly any of them is in a cycle.
_OBJECTS_PER_COLLECTION = 100_000


def serve(work: Callable[..., str]) -> None:
    """Calls `work` with the strings of each request."""
    parent, seconds_per_file = sys.argv[1:]
    _die_with(int(parent))
    gc.freeze()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    # Parsers may print, so replies leave by a descriptor of their own.
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", buffering=1)
    os.dup2(2, 1)
    print(json.dumps({"ready": True}), file=replies)
    for line in sys.stdin.buffer:
        # Left unhandled, the alarm ends the process even while native code is stuck.
        signal.alarm(int(seconds_per_file))
        try:
            reply = {"result": work(*json.loads(line))}
        except IntegrityError as error:
            reply = {"failure": [error.cause, error.next_step]}
        signal.alarm(0)
        print(json.dumps(reply), file=replies)


def _extract(cache_dir: str, path: str, name: str) -> str:
    return extract(Path(path), name, DocumentCache(Path(cache_dir))).model_dump_json()


def _die_with(parent: int) -> None:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    if sys.platform == "linux":
        # This follows the thread that started us, which waits for us to finish.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    serve(_extract)
