"""Whatever goes wrong, the user gets a plain message."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from commands import gunfight

SCENARIO = "map = 'crossroads'\n[[side]]\nfighter = [{}]\n[[side]]\n[[side.fighter]]\n"


def checked(tmp_path, text):
    (path := tmp_path / "mine.toml").write_text(text, "utf-8")
    return gunfight("check", path).err.replace(f"{path}: ", "")


def listed_into(output):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    command = [sys.executable, "-m", "gunfight", "list"]
    return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, env=environment)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"name = '{'n' * 75}'", "name: should have at most 60 characters, not 75"),
        ("name = 7", "name: should be text in quotes, not 7"),
        ("level = 2.5", "level: should be a whole number, not 2.5"),
        ("level = 21", "level: should be at most 20, not 21"),
        ("level = { high = true }", "level: should be a whole number, not a table"),
        ("down = 'maybe'", "down: should be true or false, not 'maybe'"),
        ("at = [1, 2, 3]", "at: should list at most 2, not 3"),
        ("at = true", "at: should be a list, not true"),
        (f"weapons = {['knife'] * 13}", "weapons: should list at most 12, not 13"),
        ("weapons = [{ name = 'smg', other_ammo = { cork = 1 } }]", "weapons[1].other_ammo.cork: should be 'ball', "),
    ],
)
def test_a_bad_value_is_explained_in_plain_words(tmp_path, line, said):
    assert checked(tmp_path, SCENARIO + line).startswith(f"side[2].fighter[1].{said}")


@pytest.mark.parametrize(
    "text",
    [
        SCENARIO + '"\\u001b[2J" = 1',
        SCENARIO + '"\\u009b2J" = { hp = 1 }',
        'extends = "osr"\n[weapons."\\u001b]0;owned\\u0007"]\nrate = 1',
        'extends = "\\u001b[31m.toml"',
        'map = "\\u202egnp.toml"\nside = [{ fighter = [{}] }, { fighter = [{}] }]',
    ],
)
def test_a_terminal_code_in_a_file_is_spelled_out(tmp_path, text):
    said = checked(tmp_path, text)
    assert "\\" in said
    assert said.replace("\n", "").isprintable()


@pytest.mark.parametrize("line", ["list", "sim crossroads --set", "check"])
def test_a_terminal_code_in_an_argument_is_spelled_out(line):
    ran = gunfight(line, "a\x1b[2J=1")
    assert (ran.status, ran.err) == (2, "'a\\x1b[2J=1' should not hold control characters\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as full:
        ran = listed_into(full)
    assert (ran.returncode, ran.stderr) == (2, "gunfight could not finish: No space left on device\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe as another error")
def test_a_closed_pipe_ends_the_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    ran = listed_into(writing)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (1, "")


def test_it_tells_its_version():
    assert gunfight("--version").out == f"gunfight {version('gunfight')}\n"
