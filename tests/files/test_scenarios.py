"""Reading a scenario, and deploying it under a ruleset."""

from playing import deployed
from samples import SCENARIO

from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.scenarios import load_scenario


def test_crossroads_is_a_fair_yardstick():
    lineup = deployed("crossroads").lineup
    rows = [row.replace("2", "1") for row in lineup.board.rows]
    assert (lineup.board.width, lineup.board.height) == (26, 18)
    assert rows == [row[::-1] for row in rows]
    west, east = ([(r.sheet, r.arms, r.position.cell[1]) for r in squad.recruits] for squad in lineup.squads)
    assert len(west) == 4
    assert west == east


def test_only_what_has_no_default_is_needed(write):
    us, them = deploy(load_scenario(str(write(SCENARIO)))).lineup.squads
    assert [(squad.side.name, squad.side.control) for squad in (us, them)] == [
        ("Us", "human"),
        ("Side 2", "ai"),
    ]
    assert us.recruits[0].position.cell == (0, 0)
    assert [(gun.name, gun.spare) for gun in us.recruits[0].arms.weapons[:2]] == [
        ("assault-rifle", 60),
        ("pistol", 60),
    ]


def test_names_match_in_any_case_with_spaces_or_hyphens(write):
    loud = deploy(load_scenario(str(write('rules = "OSR"\n' + SCENARIO.replace("assault-rifle", "Assault Rifle")))))
    assert (loud.spec.name, loud.lineup.squads[0].recruits[0].arms.held.name) == ("osr", "assault-rifle")


def test_a_rulesets_stats_are_read_by_those_that_extend_it(write):
    scenario = load_scenario(str(write(SCENARIO + "osr = { hp = 30, ac = 3 }\nstandard = { ac = 4 }")))
    sheets = [deploy(scenario, load_rules(name)).lineup.squads[1].recruits[0].sheet for name in ("osr", "standard")]
    assert [(sheet.hp, sheet.ac) for sheet in sheets] == [(30, 3), (30, 4)]


def test_a_weapon_that_other_rules_lack_is_stood_in_for_and_the_briefing_says_so(write):
    write('extends = "osr"\n[weapons.zapper]\ndamage = "2d8"\nstand_in = "rifle"', "zap.toml")
    scenario = load_scenario(str(write('rules = "zap.toml"\n' + SCENARIO + 'weapons = ["zapper"]')))
    assert deploy(scenario, load_rules("osr")).briefing == "The rifle stands in for the zapper."
