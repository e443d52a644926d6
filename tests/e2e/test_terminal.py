import os
import signal
import subprocess

import pexpect
from pexpect.fdpexpect import fdspawn

from tests.support.command import PROGRAM
from tests.support.handbook import FACTS, QUESTION


def on_a_terminal(research, *arguments):
    """Not pexpect.spawn, whose fork is unsafe once other tests have started threads."""
    ours, theirs = os.openpty()
    screen = fdspawn(ours, encoding="utf-8", timeout=90)
    screen.process = subprocess.Popen(
        [PROGRAM, *arguments],
        cwd=research.folder,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "110"},
        start_new_session=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
    )
    os.close(theirs)
    return screen


def press_ctrl_c(screen):
    os.killpg(screen.process.pid, signal.SIGINT)


def exit_status(screen):
    screen.expect(pexpect.EOF)
    screen.close()
    return screen.process.wait()


def test_enter_alone_gets_through_the_questions_to_a_report(research):
    screen = on_a_terminal(research, "run", QUESTION, "--source", "handbook")
    screen.expect(r"Create\s+that\s+folder")
    asked = 0
    while screen.expect(["> $", FACTS[1] + r"[\s\S]*Report \("]) == 0:
        screen.sendline("")
        asked += 1
    assert exit_status(screen) == 0
    assert asked > 1


def test_declining_the_folder_creates_nothing(research):
    screen = on_a_terminal(research, "run", QUESTION, "--source", "handbook")
    screen.expect("> $")
    screen.sendline("n")
    assert exit_status(screen) == 2
    assert not (research.folder / "runs").exists()


def test_retyping_a_topic_offers_the_interrupted_interview(research):
    (research.folder / "runs").mkdir()
    screen = on_a_terminal(research, "run", QUESTION, "--source", "handbook")
    screen.expect("> $")
    screen.sendline("Whether to move the archive")
    screen.expect("> $")
    press_ctrl_c(screen)
    screen.expect("research resume")
    assert exit_status(screen) == 130

    screen = on_a_terminal(research, "run", QUESTION, "--source", "handbook/limits.md")
    screen.expect(r"other\s+options[\s\S]*\[y/N\]")
    press_ctrl_c(screen)
    assert exit_status(screen) == 130

    screen = on_a_terminal(research, "run", QUESTION, "--source", "handbook", "--until", "scope")
    screen.expect(r"Resume\s+it\?\s+\[Y/n\]")
    while screen.expect(["> $", "Stopped as asked"]) == 0:
        screen.sendline("")
    assert exit_status(screen) == 0
    assert len(research.json("runs")["runs"]) == 1
    assert "move the archive" in research("show", "brief").stdout
