"""Roles, in scenarios, in the editor and on the firing range."""

import pytest
from commands import as_json, gunfight
from samples import SCENARIO

from gunfight.files.content.deployment import deploy, usual_roles
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.content.skirmish import eras
from gunfight.files.editing.draft import Draft

RULES = """extends = "osr"
[roles]
ace = "Is +5 to hit."
[rule.ace]
when = "attack"
if = "shooter.role == 'ace'"
to_hit = 5
"""


def with_role(write, role, top='rules = "aces.toml"\n'):
    write(RULES, "aces.toml")
    return write(top + SCENARIO.replace('name = "Ruth"', f'name = "Ruth"\nrole = "{role}"'))


def test_a_scenario_gives_a_role_in_any_letter_case_and_others_have_none(write):
    lineup = deploy(load_scenario(str(with_role(write, "ACE")))).lineup
    assert [lineup.rules.role_of(squad.recruits[0].sheet) for squad in lineup.squads] == ["ace", ""]


def test_rules_without_the_role_play_on_and_say_so(write):
    deployment = deploy(load_scenario(str(with_role(write, "ace"))), load_rules("osr"))
    assert [swap.what for swap in deployment.swaps] == ["the role ace is not used"]


def test_check_names_a_role_that_is_a_slip(write):
    ran = gunfight("check", with_role(write, "acee"))
    assert ran.status
    assert "side[1].fighter[1].role: unknown role 'acee'; did you mean 'ace'?" in ran.err


def test_every_role_of_a_skirmish_is_one_of_the_default_games():
    assert {kit["role"] for kits in eras().values() for kit in kits} <= usual_roles().keys()


def test_odds_uses_a_role_or_says_that_it_could_not(write):
    aces = write(RULES, "aces.toml")
    used, passed_over = as_json("odds pistol --shooter role=Ace --rules", aces, "--rules", "osr")
    assert used["hit"] == pytest.approx(passed_over["hit"] + 0.25)
    assert (used["unused"], passed_over["unused"]) == ([], ["shooter role=Ace"])
    usual = next(iter(usual_roles()))
    assert f"could not use shooter role={usual}" in gunfight(f"odds pistol --rules osr --shooter role={usual}").out


@pytest.mark.parametrize("option", ["--shooter", "--target"])
def test_odds_refuses_a_role_that_nothing_has(option, write):
    ran = gunfight(f"odds pistol {option} role=acee --rules", write(RULES, "aces.toml"))
    assert ran.status
    assert f"{option}: unknown role 'acee'; did you mean 'ace'?" in ran.err


def test_the_editor_keeps_roles_and_placing(write, tmp_path):
    draft = Draft(with_role(write, "ace", 'rules = "aces.toml"\nplacing = false\n'))
    draft.change({"level": 2}, 0, 0)
    draft.paint([(1, 1)], "o")
    draft.place(1, (3, 1))
    draft.save(tmp_path / "copy.toml")
    lineup = deploy(load_scenario(str(tmp_path / "copy.toml"))).lineup
    assert (lineup.setup.placing, lineup.rules.role_of(lineup.squads[0].recruits[0].sheet)) == (False, "ace")
