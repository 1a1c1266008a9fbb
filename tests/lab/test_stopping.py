"""Stopping a batch: by Ctrl+C, by leaving the screen, and by killing the program."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress
from threading import Event

import pytest
from commands import gunfight
from screens import playing

from gunfight.files.content.scenarios import load_scenario
from gunfight.lab.batch import Batch, run_batch
from gunfight.lab.findings import Findings
from gunfight.lab.variants import Variant
from gunfight.match.match import Match
from gunfight.tui.lab.batch_page import BatchPage

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")

# Its workers say when they are importing it and when they are playing, and their fights never end.
ENDLESS = """
import sys, time
from gunfight.cli.main import main

def say(word):
    sys.stdout.write(word + "\\n")
    sys.stdout.flush()

def step(match):
    say("playing")
    time.sleep(600)

if __name__ == "__main__":
    main(["sim", "crossroads", "--jobs", "2"])
else:
    say("starting")
    from gunfight.match.match import Match
    Match.step = step
"""


@pytest.fixture
def endless(tmp_path):
    (script := tmp_path / "endless.py").write_text(ENDLESS)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, script], text=True, start_new_session=True, **pipes) as process:
        yield process
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def wait_for(process, word):
    assert f"{word}\n" in process.stdout


def last_words(process):
    """The workers share its standard error, so this returns only once they have all ended."""
    return process.communicate(timeout=120)[1]


@posix_only
@pytest.mark.parametrize("moment", ["starting", "playing"])
def test_ctrl_c_stops_the_workers_cleanly(endless, moment):
    wait_for(endless, moment)
    os.killpg(endless.pid, signal.SIGINT)
    assert (last_words(endless), endless.returncode) == ("Stopped after 0 of 100 fights.\n", 130)


@posix_only
def test_workers_end_with_a_parent_that_is_killed(endless):
    wait_for(endless, "playing")
    endless.kill()
    assert last_words(endless) == ""


@pytest.mark.parametrize(("presses", "thought"), [(1, 1), (2, 0)])
def test_ctrl_c_stops_in_mid_fight_and_a_second_in_mid_thought(monkeypatch, tmp_path, presses, thought):
    step, thoughts = Match.step, []

    def interrupted(match):
        for _ in range(presses):
            signal.raise_signal(signal.SIGINT)
        step(match)
        thoughts.append(match.acting)

    monkeypatch.setattr(Match, "step", interrupted)
    (earlier := tmp_path / "earlier.csv").write_text("rules,set")
    ran = gunfight("sim crossroads --jobs 1 --csv", earlier)
    assert (ran.status, len(thoughts), earlier.read_text()) == (130, thought, "rules,set")


@pytest.mark.parametrize("key", ["escape", "ctrl+c"])
async def test_a_batch_on_screen_stops_in_mid_fight(monkeypatch, key):
    step, thoughts, thinking, pressed, over = Match.step, [], Event(), Event(), Event()

    def slowly(match):
        thinking.set()
        pressed.wait(120)
        step(match)
        thoughts.append(match.acting)

    def watched(*arguments):
        yield from run_batch(*arguments)
        over.set()

    monkeypatch.setattr(Match, "step", slowly)
    monkeypatch.setattr("gunfight.tui.lab.batch_page.run_batch", watched)
    scenario = load_scenario("crossroads")
    async with playing() as player:
        await player.app.push_screen(
            BatchPage(Findings(Batch(scenario, (Variant(scenario.rules),), range(3), ("greedy",))))
        )
        assert await asyncio.to_thread(thinking.wait, 120)
        await player.pilot.press(key)
    pressed.set()
    assert await asyncio.to_thread(over.wait, 120)
    assert len(thoughts) == 1
