"""Each common gun is the best at what docs/rulesets/standard.md says."""

import re
from pathlib import Path

import pytest
from arena import Arena, armed

from gunfight.dice.modifiers import total
from gunfight.dice.source import SeededDice
from gunfight.engine.attack.odds import odds
from gunfight.engine.attack.tree import each
from gunfight.engine.ruleset.offers import Combatant, Loadout, Profile, Situation, Victim
from gunfight.engine.ruleset.protocol import with_written_rules
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Arms, Turn
from gunfight.files.content.house_rules import load_rules
from gunfight.grid.terrain import Cover
from gunfight.rules.kit import KIT_WEAPONS

PAGE = (Path(__file__).parents[2] / "docs/rulesets/standard.md").read_text(encoding="utf-8")
CLAIMS = dict(re.findall(r"^\| `([a-z-]+)` \| (At .*) \|$", PAGE, re.MULTILINE))
RULES = load_rules("bundled:standard").build()
SHEET = RULES.sheet(Profile(3), "", "")


def holding(gun):
    arms = Arms(tuple(RULES.weapon(Loadout(name), SHEET) for name in (gun, "fists")))
    return Combatant(SHEET, arms, Turn(360))


def mean_damage(gun, claim):
    feet = int(re.match(r"At (\d+) ft", claim)[1])
    armor = "plate-carrier" if "plate carrier" in claim else "none"
    shooter, target = holding(gun), Victim(RULES.sheet(Profile(3, armor=armor), "", ""))
    means = [0]
    for mode in RULES.modes(shooter):
        if mode.shape is Shape.SHOT and not mode.refusal and feet <= mode.reach:
            shot = Situation(shooter, mode, mode.usual, feet, target, Cover.NONE, "arm's length" in claim)
            tree = with_written_rules(RULES, each(*RULES.attack(shot)), shot)
            means.append(odds(tree, RULES.endurance(target.sheet)).mean_damage)
    return max(means)


def test_the_page_has_every_common_gun_and_every_role():
    assert set(CLAIMS) == {name for name in KIT_WEAPONS if RULES.capacity(holding(name).arms.held)}
    roles = PAGE.partition("## Roles")[2].partition("## Guns")[0]
    assert set(re.findall(r"^\| `([a-z-]+)`", roles, re.MULTILINE)) == set(RULES.roles)


@pytest.mark.parametrize("gun", [gun for gun in CLAIMS if gun != "holdout"])
def test_a_gun_does_the_most_damage_where_the_page_says(gun):
    others = {other: mean_damage(other, CLAIMS[gun]) for other in CLAIMS}
    assert others.pop(gun) > max(others.values())


def test_the_holdout_wins_the_draw():
    def initiative(gun):
        dice, modifiers = RULES.initiative(holding(gun))
        return dice.roll(SeededDice(1))[1] + total(modifiers)

    assert initiative("holdout") > max(initiative(gun) for gun in CLAIMS if gun != "holdout")


@pytest.mark.parametrize(("cells", "damage"), [(7, 12), (8, 5)])
def test_buckshot_does_half_damage_beyond_its_far_range(cells, damage):
    """At 40 ft, osr's own 2 come off first."""
    arena = Arena("A" + "." * (cells - 1) + "Z", "standard", A=armed("shotgun"))
    arena.attack("A", "Z", dice=[19, 3, 3, 3])
    assert arena.wounds("Z") == damage
