import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from arena import FIXED
from commands import as_json, gunfight

from gunfight.ai.levels import HANDICAPS, LEVELS
from gunfight.files.content.house_rules import builtin_rules

ROOT = Path(__file__).parents[2]


def test_odds_as_json():
    (osr,) = as_json(
        "odds 'Assault Rifle' --rules osr --mode auto --shots 2 --range 60 --cover half --trials 3000",
        "--shooter=attack=2",
        "--target=ac=12,hp=10",
    )
    assert (osr["rules"], osr["bullets"], osr["to_hit"]) == ("osr", 20, 2)
    assert osr["modifiers"] == [
        {"name": "attack", "value": 2},
        {"name": "auto", "value": 2},
        {"name": "half cover", "value": -2},
    ]
    assert (osr["hit"], osr["drop"], osr["mean_damage"]) == pytest.approx((0.7975, 0.3236, 7.92), abs=5e-5)
    assert sum(osr["damage"].values()) == pytest.approx(1)
    assert osr["damage"]["0"] == pytest.approx(0.45**2)
    assert osr["rolled"]["hit"] == pytest.approx(0.7975, abs=0.03)


def test_odds_compares_every_ruleset_that_has_the_mode():
    assert [row["rules"] for row in as_json("odds pistol")] == builtin_rules()
    assert "osr" not in [row["rules"] for row in as_json("odds smg --mode ricochet --shots 2")]
    assert "best turn" in gunfight("odds pistol").out


@pytest.mark.parametrize(
    ("options", "hit"),
    [
        ("smg --mode suppress --target save=15", 0.7),
        ("smg --mode ricochet --target ac=15", 0.75),
        ("pistol --aim 1 --shooter attack=0 --target ac=15", 0.5),
        ("pistol --aim 1 --shooter attack=0 --target ac=15 --set aim.bonus=6", 0.6),
        ("pistol --mode akimbo --shooter attack=0 --target ac=15", 0.2),
        ("knife --shooter attack=0 --target ac=15", 0.3),
        ("grenade", 1),
    ],
)
def test_odds_in_other_modes(options, hit):
    assert as_json(f"odds {options} --rules", FIXED)[0]["hit"] == pytest.approx(hit)


def test_sim_counts_its_fights_and_the_rules_that_came_into_play():
    (sim,) = as_json("sim crossroads -n 20")
    assert (sim["rules"], sim["fights"], list(sim["wins"])) == ("standard", 20, ["Deputies", "Gang"])
    assert sum(sim["wins"].values()) + sim["draws"] == sum(sim["ended"].values()) == 20
    assert 5 <= sim["rounds"]["median"] <= 12
    used = "aim", "single", "burst", "auto", "suppression", "overwatch", "ricochet", "collateral"
    assert [rule for rule in used if not sim["fired"].get(rule)] == []


def test_the_veteran_beats_greedy_from_either_side():
    assert as_json("sim crossroads -n 12 --ai veteran,greedy")[0]["wins"]["Deputies"] >= 8
    assert as_json("sim crossroads -n 12 --ai greedy,veteran")[0]["wins"]["Gang"] >= 8


def test_a_name_that_looks_like_a_formula_stays_text_in_a_csv(tmp_path):
    scenario = (ROOT / "scenarios" / "crossroads.toml").read_text().replace('"Deputies"', '"=1+1"')
    (tmp_path / "odd.toml").write_text(scenario.replace('"Gang"', '"[/b]"'))
    ran = gunfight("sim -n 6 --ai greedy", tmp_path / "odd.toml", "--csv", tmp_path / "out.csv")
    assert "[/b]" in ran.out
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["first"] for row in csv.DictReader(file)} == {"'=1+1", "[/b]"}


def test_sight_as_json(tmp_path):
    (tmp_path / "lane.toml").write_text("grid = '..o.#.'")
    seen = as_json("sight", tmp_path / "lane.toml", "0,0")["visible"]
    assert seen == [{"at": [x, 0], "cover": cover} for x, cover in enumerate(["none", "none", "none", "half"])]


def test_list_as_json():
    names = as_json("list")
    examples = "2d6", "d100", "dice-pool", "every-twenty", "exploding-dice", "gritty", "gunsmith"
    assert names["rules"] == [*builtin_rules(), "blank", *examples]
    assert "crossroads" in names["scenarios"]
    assert "crossroads" in names["maps"]


def test_list_names_the_campaigns_and_the_folder_for_them(home):
    (home / "campaigns").mkdir(parents=True)
    shutil.copy(ROOT / "gunfight/campaign/long-road.toml", home / "campaigns/My Road.toml")
    assert as_json("list")["campaigns"] == ["long-road", "my-road"]
    assert "campaigns" in gunfight("list").out.splitlines()[-1]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("odds pistl", "did you mean 'pistol'?"),
        ("odds pistol --rules osr --mode auto", "unknown mode 'auto'"),
        ("odds pistol --rules osr --shots 3", "at most 2"),
        ("odds pistol --target hitpoints=3", "--target: unknown key"),
        ("odds pistol --target hp=0", "--target: hp: should be at least 1"),
        ("odds pistol --cover wall", "unknown cover"),
        ("odds pistol --set aim.bonsu=3", "did you mean 'bonus'?"),
        ("odds pistol --set aim", "KEY=VALUE"),
        ("odds pistol --range -1", "--range"),
        ("odds pistol --range 10,far", "--range should be numbers"),
        ("odds pistol rifel --range 10,20", "did you mean 'rifle'?"),
        (f"odds --range {','.join(map(str, range(1, 11)))}", "540 attacks to work out; the limit is 500"),
        ("sim crossroads --margin 0.1", "from 0.5 to 25 points"),
        ("sim crossroads --margin nan", "from 0.5 to 25 points"),
        ("sim crossroads --worth tactics --ai greedy", "takes no handicap"),
        ("sim crossroads --worth rules --rules osr", "no written rules"),
        ("sim crossroads --also-ai greedy", "repeats a comparison"),
        ("sim crossroads --foes '6 wolf'", "the bestiary is empty"),
        ("sim crossroad", "did you mean 'crossroads'?"),
        ("sim crossroads --ai clever", "unknown AI level"),
        ("sim crossroads --ai greedy,greedy,greedy", "3 levels"),
        ("sight crossroads 99,0", "off the map"),
        ("sight crossroads here", "such as 3,4"),
        ("check nothing.toml", "nothing.toml: cannot be read"),
        ("play missing.toml", "there is no scenario file"),
        ("resume", "no unfinished fight"),
    ],
)
def test_a_mistake_gets_one_message_and_status_two(line, said):
    ran = gunfight(line)
    assert (ran.status, ran.out) == (2, "")
    assert said in ran.err


@pytest.mark.parametrize("arguments", [["--help"], ["odds", "pistol"]])
def test_help_and_odds_import_neither_textual_nor_matplotlib(arguments):
    script = "import sys, atexit; atexit.register(lambda: print(bool({'textual', 'matplotlib'} & {*sys.modules})))\n"
    script += "from gunfight.cli.main import main; main()"
    assert subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).endswith("False\n")


def test_an_installed_wheel_runs_from_any_folder_with_all_its_files(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "__pycache__"))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source]
    subprocess.run(pip, check=True, capture_output=True)
    for folder in "gunfight", "maps", "scenarios":
        installed = site / "gunfight" / folder.removeprefix("gunfight")
        files = [path.relative_to(source / folder) for path in (source / folder).rglob("*.*")]
        assert files
        assert [file for file in files if not (installed / file).exists()] == []
    sim = [sys.executable, "-m", "gunfight", "sim", "bunker", "-n", "1"]
    printed = subprocess.check_output(sim, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True)
    assert "The Bunker under standard" in printed


def test_a_side_with_a_handicap_never_uses_that_tactic_and_an_idle_one_never_fires():
    def fired(levels):
        (sim,) = as_json(f"sim crossroads -n 2 --ai {levels} --rules", FIXED)
        return {rule for rule, count in sim["fired"].items() if count}

    assert "overwatch" in fired("veteran")
    assert not fired("Veteran:No-Overwatch:no-aim") & {"overwatch", "aim"}
    assert not fired("idle")


@pytest.mark.parametrize(
    ("levels", "said"), [("veteran:no-aym", "did you mean 'no-aim'"), ("greedy:no-aim", "takes no handicap")]
)
def test_a_handicap_that_cannot_be_given_is_refused(levels, said):
    ran = gunfight(f"sim crossroads -n 1 --ai {levels}")
    assert (bool(ran.status), said in ran.err) == (True, True)


@pytest.mark.parametrize("command", ["play", "sim"])
def test_the_help_names_every_level_and_handicap(command):
    words = "".join(gunfight(f"{command} --help").out.split())
    assert [name for name in (*LEVELS, *HANDICAPS) if name not in words] == []
