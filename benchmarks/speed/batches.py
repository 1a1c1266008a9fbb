"""`gunfight sim crossroads`, start-up and report included."""

import subprocess
import sys
from functools import partial

from measuring import milliseconds


def rate(ai, fights, jobs):
    command = [sys.executable, "-m", "gunfight", "sim", "crossroads", f"--ai={ai}", f"-n{fights}", f"--jobs={jobs}"]
    return 1000 * fights / milliseconds(partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True))


def rows():
    for ai, fights in (("greedy", 1000), ("veteran", 300)):
        one, two = rate(ai, fights, 1), rate(ai, fights, 2)
        yield f"`sim crossroads` with `{ai}`, one worker", f"{one:.1f} fights a second", "", ""
        gain = f"{two / one:.2f} times as fast"
        yield "The same, two workers", f"{two:.1f} fights a second", "one worker", gain
