"""Every recipe in docs/cookbook.md works as it is printed. test_published.py checks their odds."""

import shlex
import tomllib

import pytest
from arena import Arena, armed, only
from commands import gunfight
from recipes import BLOCKS, PAGE, RECIPES, pasted

from gunfight.data.names import spoken
from gunfight.engine.state import events as e
from gunfight.engine.state.components import Initiative

NEAR = "A...Z"
MUSKET, REVOLVER, SMG = ({"A": armed(gun)} for gun in ("musket", "revolver", "smg"))

# For each recipe, fights that bring its rules into play: the map, the fighters, and what A does turn by turn.
# A turn is the name of an action, or a mode and the faces that its dice show.
FIGHTS = {
    "piercing": [(NEAR, {}, [("single", 2)])],
    "careful-aim": [(NEAR, {}, ["aim", ("single", 2, 3)])],
    "flintlock": [(NEAR, MUSKET, [("single", 3)])],
    "fouling": [(NEAR, MUSKET, [("single", 1, 4)])],
    "keeping-low": [(NEAR, {"Z": {"down": True}}, [("single", 2)]), ("A..xZ", {}, [("single", 2)])],
    "heavy-rounds": [(NEAR, REVOLVER, [("single", 10, 1, 5)])],
    "soak-die": [(NEAR, {"Z": {"armor": "vest"}}, [("single", 10, 5, 2)])],
    "stopping-power": [(NEAR, MUSKET, [("single", 10, 6, 15)])],
    "wild-shot": [("A...ZB", {}, [("single", 6, 3)])],
    "malfunctions": [(NEAR, SMG, [("burst", 3, 4)])],
    "hit-locations": [(NEAR, {}, [("single", 20, 2, 1), "aim"])],
    "worn-armor": [(NEAR, {"Z": {"armor": "vest"}}, [("single", 10, 5)])],
    "supply-die": [(NEAR, {}, [("single", 2, 1)])],
    "spreading-shot": [("A....ZY", {"A": armed("shotgun")}, [("single", 9, *[1] * 12)])],
    "long-burst": [(NEAR, SMG, [("rip-5", 12, 1, 2)])],
    "two-bursts": [(NEAR, SMG, [("loose-3", 1, 1), ("tight-4", 4, 4, 1, 2)])],
    "cracked-gun": [(NEAR, {}, [("single", 1), ("single", 12, 4)])],
    "tens-dice": [("A.Z", {}, [("single", 9, 9, 1)]), ("A..xZ", {}, [("single", 1, 9, 1)])],
    "wound-tables": [(NEAR, {}, [("single", 10, 1, 15, 2)])],
    "best-hit": [(NEAR, {}, [("single", 1, 3)])],
    "chain-fire": [(NEAR, REVOLVER, [("single", 1, 9, 3, 4, 1)])],
}


def rules_in(name):
    return tomllib.loads(RECIPES[name]).get("rule", {})


def test_each_recipe_has_a_heading_and_a_file_name_of_its_own():
    assert len(RECIPES) == len(BLOCKS) == PAGE.count("\n## ") >= 20


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_passes_check_with_no_warning(name, tmp_path):
    ran = gunfight("check", pasted(name, tmp_path))
    assert (ran.status, ran.err, len(ran.out.splitlines())) == (0, "", 1)


@pytest.mark.parametrize(
    "name", [name for name, text in RECIPES.items() if '"blank"' in text and "[attack]" not in text]
)
def test_a_recipe_for_blank_with_no_attack_table_can_extend_a_finished_game(name, tmp_path):
    path = tmp_path / "moved.toml"
    path.write_text(RECIPES[name].replace('"blank"', '"osr"'), "utf-8")
    ran = gunfight("check", path)
    assert ran.status == 0, ran.err


@pytest.mark.parametrize("name", [name for name in RECIPES if rules_in(name)])
def test_every_rule_of_a_recipe_fires(name, tmp_path):
    fired = set()
    for grid, fighters, turns in FIGHTS[name]:
        arena = Arena(grid, pasted(name, tmp_path), **fighters)
        for turn in turns:
            if isinstance(turn, str):
                arena.act("A", turn, "Z")
            else:
                arena.attack("A", "Z", turn[0], 1, turn[1:])
            arena.until("Z")
            arena.pass_to("A")
        fired |= {event.rule for event in only(e.Applied, e.perceived_by(e.REFEREE, arena.fight.log))}
    # A refused shot never happens, so it leaves no event. The next test has that rule.
    assert fired == {spoken(key) for key, rule in rules_in(name).items() if "refuse" not in rule}


def test_the_recipe_that_refuses_a_shot_says_why(tmp_path):
    ran = gunfight("odds pistol --set weapon_stats.supply=2 --rules", pasted("supply-die", tmp_path))
    assert rules_in("supply-die")["run-dry"]["refuse"] in ran.out + ran.err


def test_the_recipe_for_initiative_puts_the_gun_first(tmp_path):
    arena = Arena(NEAR, pasted("ready-gun", tmp_path), A=armed("sword", dex=18), Z={"dex": 3})
    assert arena.get("Z", Initiative).totals > arena.get("A", Initiative).totals


def test_the_commands_at_the_top_of_the_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pasted("piercing", tmp_path)
    commands = [shlex.split(line, comments=True)[1:] for line in PAGE.splitlines() if line.startswith("gunfight ")]
    assert [gunfight("", *words).status for words in commands if words[0] != "play"] == [0, 0]
