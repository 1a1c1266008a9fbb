"""The real program on a real terminal, stopped from outside."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from gunfight.files.disk.naming import newest_first
from gunfight.match.autosave import last_unfinished

termios = pytest.importorskip("termios")

PATIENCE = 60
FIRST_SCREEN, CURSOR_ON, MOUSE_OFF = b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[?1000l"


@contextmanager
def on_a_terminal(*arguments):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [sys.executable, "-c", "from gunfight.cli.main import main; main()", *arguments]
    game = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
    os.close(theirs)
    with game, os.fdopen(ours, "r+b", buffering=0) as terminal:
        try:
            yield game, terminal
        finally:
            game.kill()


def read(terminal, until=None):
    """Up to those words, or else until the program has gone."""
    written = b""
    with suppress(OSError):
        while not (until and until in written):
            assert select.select([terminal], [], [], PATIENCE)[0], written[-500:]
            if not (more := terminal.read(65536)):
                break
            written += more
    return written


@contextmanager
def fighting():
    """The game, once it has saved a fight in which someone has moved."""
    with on_a_terminal("play", "--hot-seat", "--seed", "1") as (game, terminal):
        read(terminal, b"I have the keyboard")
        terminal.write(b"y")
        while not newest_first("autosaves"):
            # Keys that come hard on a surprise are dropped, so it may take several.
            terminal.write(b"e")
            while select.select([terminal], [], [], 0.1)[0]:
                terminal.read(65536)
        yield game, terminal


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_gives_the_terminal_back_and_keeps_the_fight(name):
    with fighting() as (game, terminal):
        game.send_signal(number := getattr(signal, name))
        written = read(terminal)
        assert all(code in written for code in (FIRST_SCREEN, CURSOR_ON, MOUSE_OFF))
        assert b"The fight is saved" in written
        assert termios.tcgetattr(terminal)[3] & termios.ECHO
        assert game.wait(PATIENCE) == 128 + number
    assert last_unfinished()[0].saved.moments[1:]


def test_closing_the_terminal_ends_the_game_and_keeps_the_fight():
    with fighting() as (game, terminal):
        terminal.close()
        game.send_signal(signal.SIGHUP)
        assert game.wait(PATIENCE) == -signal.SIGHUP
    assert last_unfinished()[0].saved.moments[1:]
