"""What `sim` may write over, and what it does when it cannot write."""

import os
import subprocess
import sys
from threading import Thread

import pytest
from commands import gunfight

from gunfight.files.content.deployment import deploy
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.saves.format import write_save
from gunfight.lab.findings import Findings
from gunfight.match.match import Match

QUICK = "sim crossroads --ai greedy --jobs 1 -n 1"
SIDES = "[[side]]\nname = 'Сокол'\nfighter = [{}]\n[[side]]\nfighter = [{}]\n"

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and permissions")


@pytest.fixture
def no_fights(monkeypatch):
    monkeypatch.setattr(Findings, "add", lambda *_: pytest.fail("the batch was begun"))


@pytest.mark.usefixtures("no_fights")
@pytest.mark.parametrize("option", ["--csv", "--report"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("yard.toml", "grid = '1..2'"),
        ("ambush.txt", "\ufeffMap = 'bunker'\r\n" + SIDES),
        ("harsh", "extends = 'osr'"),
        ("half-typed.TOML", "extends = 'os"),
        ("crypt.dd2vtt", '{"format": 0.3}'),
    ],
)
def test_an_export_never_replaces_somebodys_work(tmp_path, option, name, text):
    (path := tmp_path / name).write_bytes(text.encode())
    ran = gunfight(QUICK, option, path)
    assert (ran.status, path.read_bytes()) == (2, text.encode())
    assert "an export never replaces" in ran.err


@posix_only
def test_an_export_never_replaces_a_save_even_through_a_link(tmp_path):
    write_save(save := tmp_path / "noon.json", Match.start(deploy(load_scenario("crossroads")), 1).saved)
    (link := tmp_path / "fights.csv").symlink_to(save)
    assert "looks like a save" in gunfight(QUICK, "--csv", link).err
    assert gunfight("check", save).status == 0


def test_work_saved_during_the_batch_is_kept_and_so_is_the_other_export(tmp_path, monkeypatch):
    add, taken = Findings.add, tmp_path / "taken"

    def add_and_save(findings, results):
        add(findings, results)
        taken.write_text("extends = 'dcc'")

    monkeypatch.setattr(Findings, "add", add_and_save)
    assert gunfight(QUICK, "--csv", taken, "--report", tmp_path / "a.md").status == 2
    assert taken.read_text() == "extends = 'dcc'"
    assert "Seeds 0 to 0" in (tmp_path / "a.md").read_text("utf-8")


def test_an_earlier_export_is_replaced(tmp_path):
    for seed in 31, 77:
        gunfight(QUICK, "--seed", seed, "--csv", tmp_path / "a.csv", "--report", tmp_path / "a.md")
    assert "standard,,77," in (tmp_path / "a.csv").read_text("utf-8")
    assert "Seeds 77 to 77" in (tmp_path / "a.md").read_text("utf-8")


@pytest.mark.usefixtures("no_fights")
def test_two_exports_cannot_share_a_file(tmp_path):
    assert "a file of its own" in gunfight(QUICK, "--csv", tmp_path / "a", "--report", tmp_path / "b/../a").err


@posix_only
def test_a_link_is_written_through_and_the_file_keeps_its_permissions(tmp_path):
    (real := tmp_path / "real.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to("real.csv")
    gunfight(QUICK, "--csv", link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert "rules,set,seed" in real.read_text("utf-8")


@posix_only
def test_a_named_pipe_is_written_into(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    read = []
    reader = Thread(target=lambda: read.append(pipe.read_text("utf-8")), daemon=True)
    reader.start()
    gunfight(QUICK, "--csv", pipe)
    assert pipe.is_fifo()
    reader.join()
    assert "rules,set,seed" in read[0]


@posix_only
@pytest.mark.usefixtures("no_fights")
@pytest.mark.parametrize("name", ["plain/a.csv", "loop", "x" * 300])
def test_a_path_that_cannot_be_written_is_refused_before_the_batch(tmp_path, name):
    (tmp_path / "plain").touch()
    (tmp_path / "loop").symlink_to("loop")
    ran = gunfight(QUICK, "--csv", tmp_path / name)
    assert (ran.status, "cannot be written" in ran.err) == (2, True)


def test_names_that_the_output_cannot_encode_are_escaped_there_and_whole_in_the_export(tmp_path):
    (tmp_path / "falcon.toml").write_text("map = 'crossroads'\n" + SIDES, "utf-8")
    ran = subprocess.run(
        [sys.executable, "-m", "gunfight", "sim", "falcon.toml", "-n", "1", "--ai", "greedy", "--csv", "a.csv"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert "Сокол".encode("unicode_escape") in ran.stdout
    assert "fallen: Сокол" in (tmp_path / "a.csv").read_text("utf-8")
