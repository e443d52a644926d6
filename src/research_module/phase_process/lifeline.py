"""Ends a run's processes when their stdin closes, which it does however the supervisor dies.

PDEATHSIG would follow the thread that spawned them; the pipe follows the process.
"""

import fcntl
import os
import select
import signal
import threading
from typing import NoReturn

_STDIN = 0


def watch_by_signal() -> None:
    """For a process that will fork, and so must have no threads."""
    signal.signal(signal.SIGIO, lambda _number, _frame: _end_if_closed(0))
    fcntl.fcntl(_STDIN, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(_STDIN, fcntl.F_SETFL, fcntl.fcntl(_STDIN, fcntl.F_GETFL) | os.O_ASYNC)
    _end_if_closed(0)


def watch_by_thread() -> None:
    threading.Thread(target=_end_if_closed, args=(None,), daemon=True).start()


def end_all() -> NoReturn:
    if os.getpgrp() == os.getsid(0):  # the session that the launcher started
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def _end_if_closed(seconds: float | None) -> None:
    # Nothing is sent after the order, so readable means closed.
    if select.select([_STDIN], [], [], seconds)[0]:
        end_all()
