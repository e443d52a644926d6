"""Runs a command, and kills it and its children when a pipe closes.

The process that holds the pipe's other end may die by SIGKILL, and so cannot do this itself.
Run as a script, in a session of its own: `python tether.py DESCRIPTOR COMMAND...`.
"""

import os
import signal
import subprocess
import sys
import threading


def _kill_all_when_closed(descriptor: int) -> None:
    os.read(descriptor, 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_kill_all_when_closed, args=(int(sys.argv[1]),), daemon=True).start()
    sys.exit(subprocess.call(sys.argv[2:]))
