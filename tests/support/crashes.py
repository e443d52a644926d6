"""Kills a run, in this process, at the nth fsync or rename."""

import os
from contextlib import contextmanager

import pytest


class Crash(BaseException):
    pass


class CrashPoints:
    def __init__(self, at):
        self.at = at
        self.passed = 0

    def guard(self, real):
        def guarded(*args, **kwargs):
            self.passed += 1
            # A dead process writes nothing more, whatever its handlers would like to do.
            if self.at is not None and self.passed >= self.at:
                raise Crash
            return real(*args, **kwargs)

        return guarded


@contextmanager
def crashing(at=None):
    """With `at=None` it only counts the points. Each write has three: before it is durable,
    before its rename, and after it."""
    points = CrashPoints(at)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", points.guard(lambda _fd: None))
        patch.setattr(os, "replace", points.guard(os.replace))
        patch.setattr(os, "rename", points.guard(os.rename))
        yield points
