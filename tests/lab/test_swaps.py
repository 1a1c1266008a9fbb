"""A report says first what the rules swapped or dropped."""

import pytest
from commands import as_json, gunfight
from screens import playing

from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.scenarios import load_scenario
from gunfight.lab.batch import Batch
from gunfight.lab.findings import Findings
from gunfight.lab.variants import Variant
from gunfight.tui.lab.batch_page import BatchPage

RULES = """
extends = "d20"
armors.bark = {}
weapons.tusks = { kind = "melee", damage = "2d6", stand_in = "sword" }
weapons.zipgun = { damage = "2d6", stand_in = "knife" }
"""
SCENARIO = """
map = "crossroads"
rules = "wild.toml"
round_limit = 2

[[side]]
fighter = [
  { name = "Ivo", weapons = [{ name = "shotgun", ammo = "slug" }, { name = "pistol", fittings = ["silencer"] }] },
  { name = "Una", weapons = [{ name = "machine-gun", fittings = ["bipod"], traits = ["neglected"] }] },
  { name = "Pip", weapons = [{ name = "zipgun", ammo = "silver", fittings = ["scope"] }] },
]

[[side]]
fighter = [{ name = "Boar", armor = "bark", weapons = ["tusks"], d20 = { hp = 40 }, fengshui = { mook = true } }]
"""
LOST = [
    "Pip: the knife stands in for the zipgun.",
    "Pip: the knife goes without its silver ammunition, scope.",
    "Boar: the bark armor is dropped.",
    "Boar: the stats for d20 (hp) are not used.",
    "Boar: the sword stands in for the tusks.",
    "Ivo: slug ammunition has no effect on the shotgun.",
    "Una: the bipod has no effect on the machine-gun.",
    "Una: the trait neglected has no effect on the machine-gun.",
]
HUNT = "sim hunt.toml --ai greedy -n 1"


@pytest.fixture(autouse=True)
def hunt(tmp_path, monkeypatch):
    (tmp_path / "wild.toml").write_text(RULES)
    (tmp_path / "hunt.toml").write_text(SCENARIO)
    monkeypatch.chdir(tmp_path)


def test_the_json_and_the_markdown_tell_what_was_lost(tmp_path):
    own, other = as_json(f"{HUNT} --rules wild.toml --rules osr --report a.md")
    assert (own["swapped"], other["swapped"]) == ([], LOST)
    first_section = (tmp_path / "a.md").read_text("utf-8").split("\n## ")[1]
    assert first_section.startswith("Swapped or dropped under osr\n\nA difference below may come from this")
    assert all(f"- {line}" in first_section for line in LOST)


def test_the_text_tells_it_first_and_once_for_a_sweep():
    said = gunfight(f"{HUNT} --rules osr --set aim.bonus=1,2,3").out
    assert said.index("\n- ".join(LOST)) < said.index("Side by side")
    assert said.count("Swapped") == 1


def test_nothing_is_told_under_the_scenarios_own_rules():
    assert "wapped" not in gunfight(HUNT).out


async def test_the_screen_tells_it_first():
    scenario = load_scenario("hunt.toml")
    batch = Batch(scenario, (Variant(scenario.rules), Variant(load_rules("osr"))), range(1), ("greedy",))
    async with playing(size=(120, 50)) as player:
        await player.app.push_screen(BatchPage(Findings(batch)))
        await player.until("Esc back")
        text = await player.text()
    assert text.index("Swapped or dropped under osr") < text.index(LOST[-1]) < text.index("Side by side")


def test_a_house_rule_that_can_have_no_effect_is_warned_of(tmp_path):
    (tmp_path / "wild.toml").write_text(RULES + "weapons.knife.capacity = 4\n")
    assert "wild: warning: weapons.knife.capacity: has no effect" in gunfight(HUNT).err
