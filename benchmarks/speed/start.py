"""From starting Python to the first frame, against an empty Textual app that imports numpy."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from measuring import side_by_side

EMPTY = """
import numpy
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("empty")

Empty().run()
"""
GUNFIGHT = """
import faulthandler
import sys
from gunfight.cli.main import main

faulthandler.dump_traceback_later(30, exit=True)  # In case the words that are waited for never come.
sys.stdin.isatty = lambda: True
main()
"""


def start(first_words, program, *arguments):
    terminal = {"TEXTUAL_DRIVER": "terminal:UntilFirstFrame", "FIRST_FRAME_SAYS": first_words}
    command = [sys.executable, "-c", program, *arguments]
    return partial(subprocess.run, command, env=os.environ | terminal, cwd=Path(__file__).parent, check=True)


def rows():
    """The menu has come once its title has been drawn, and a fight once its first fighter's card has."""
    works = start("empty", EMPTY), start("█", GUNFIGHT), start("Ruth", GUNFIGHT, "play", "--seed", "1")
    empty, *ours = side_by_side(9, *works)
    for name, time in zip(("the menu", "`gunfight play`"), ours, strict=True):
        figures = f"{time:.0f} ms", f"an empty app, {empty:.0f} ms", f"{time / empty:.1f} times as long"
        yield f"Start to the first frame of {name}", *figures
