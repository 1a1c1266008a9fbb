"""Choosing which melee weapon to strike with, under every ruleset."""

import pytest
from arena import Arena, armed, only

from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Attack, Illegal


def offered(arena):
    modes = arena.rules.modes(combatant_of(arena.rules, arena.world, arena.ids["A"]))
    return {mode.name: arena.gun("A", mode.weapon).name for mode in modes}


def first_attack(arena):
    mind = Mind(Memory("veteran"), 0, arena.world.clock.side)
    while not isinstance(command := levels.choose(arena.view("A"), mind), Attack):
        arena.play(command)
    return command.mode


@pytest.mark.parametrize("rules", ["osr", "d20", "dcc", "classic", "fengshui"])
def test_each_kind_of_melee_weapon_is_offered_once_and_strike_is_the_heaviest(rules):
    arena = Arena("AZ", rules, A=armed("knife", "sword", "knife"))
    blows = {name: weapon for name, weapon in offered(arena).items() if name.startswith("strike")}
    punch = {"strike-fists": "fists"} if rules == "classic" else {}
    assert blows == {"strike": "sword", "strike-knife": "knife"} | punch


def test_a_stab_gets_through_chain_that_stops_a_cut_and_the_log_names_the_weapon():
    cut, stab = (Arena("AZ", "classic", A=armed("sword", "knife"), Z={"armor": "chain"}) for _ in range(2))
    cut.attack("A", "Z", "strike", dice=[14])
    stab.attack("A", "Z", "strike-knife", dice=[14, 3])
    assert "A strikes at Z with the sword and misses." in cut.text()
    assert "A strikes at Z with the knife and hits for 3." in stab.text()


def test_whoever_has_a_club_is_offered_no_punch():
    assert set(offered(Arena("AZ", "classic", A=armed("sword", "club")))) == {"strike", "strike-club", "arm-strike"}


@pytest.mark.parametrize(("hp", "mode"), [(1, "strike-club"), (15, "strike")])
def test_the_ai_takes_the_surer_blow_against_chain_only_when_any_hit_will_do(hp, mode):
    arena = Arena("AZ", "classic", A=armed("sword", "club", str=16), Z={"armor": "chain", "classic": {"hp": hp}})
    assert first_attack(arena) == mode


def test_a_thief_garrotes_only_the_unaware():
    kit = {"A": armed("sword", "garrote"), "Z": {"dcc": {"hp": 40}}}
    unaware, aware = Arena("AZ", "dcc", scenario={"opening": "surprise"}, **kit), Arena("AZ", "dcc", **kit)
    kit["A"] = armed("club", "garrote")
    assert first_attack(Arena("AZ", "dcc", scenario={"opening": "surprise"}, **kit)) == "strike-garrote"
    assert first_attack(Arena("AZ", "dcc", **kit)) == "strike"
    unaware.attack("A", "Z", "strike-garrote", dice=[15, 4, 4, 4, 2])
    aware.attack("A", "Z", "strike-garrote", dice=[15])
    assert (unaware.wounds("Z"), aware.wounds("Z")) == (14, 1)


@pytest.mark.parametrize(("mode", "how"), [("strike-blackjack", "unconscious"), ("strike", "dead")])
def test_a_swordsman_can_choose_to_knock_out(mode, how):
    arena = Arena("AZ", "dcc", A=armed("sword", "blackjack"), Z={"level": 0, "dcc": {"hp": 1}})
    arena.attack("A", "Z", mode, dice=[15, 1])
    assert arena.out("Z") == how


def test_a_weapon_that_was_hurled_is_gone():
    arena = Arena("A.Z", "dcc", A=armed("knife", "javelin"))
    arena.attack("A", "Z", "hurl-javelin", dice=[2])
    assert offered(arena) == {"hurl": "knife", "strike": "knife"}


def test_blows_that_are_shared_out_are_all_struck_with_one_weapon():
    rates = ["weapons.sword.rate=2", "weapons.knife.rate=3"]
    arena = Arena("YAZ", settings=rates, A=armed("sword", "knife"))
    arena.attack("A", "Z", "strike-knife", 1, dice=[2])
    with pytest.raises(Illegal, match="must be strike-knife"):
        arena.attack("A", "Y", "strike")
    assert only(e.Attacked, arena.attack("A", "Y", "strike-knife", dice=[2, 2]))[0].weapon == "knife"


def test_a_written_rule_takes_every_weapons_blow_for_a_strike(tmp_path):
    rule = 'extends = "osr"\n[rule.lunge]\nwhen = "attack"\nfor = "strike"\nif = "mode == \'strike\'"\nto_hit = 3\n'
    (tmp_path / "lunge.toml").write_text(rule, encoding="utf-8")
    arena = Arena("AZ", str(tmp_path / "lunge.toml"), A=armed("sword", "knife"))
    assert arena.modifiers("A", "Z", "strike-knife")[0]["lunge"] == 3
