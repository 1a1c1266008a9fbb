"""Groups of fighters, the bestiary, and the figures of a stat block."""

import shutil

import pytest
from arena import Arena, ask, only
from commands import as_json, gunfight

from gunfight.engine.attack.tree import Drop
from gunfight.engine.queries.fighters import victim_of
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Illegal
from gunfight.engine.systems.effects import resolve
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import builtin_rules
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.editing.draft import Draft
from gunfight.files.saves.format import read_save, write_save
from gunfight.match.match import Match
from gunfight.match.rematch import rematch

WILD = """
[fighter."Dire Wolf"]
level = 4
weapons = ["knife"]
attacks = 2
speed = 50
morale = 8
osr = { hp = 19, ac = 13 }
"""
EVERY_RULESET = [*builtin_rules(), "blank"]


def den(pack, grid="1.....#..\n1....2#..\n......#.."):
    return f"map.grid = '''{grid}'''\n[[side]]\nfighter = [{{}}]\n[[side]]\nname = 'Pack'\nfighter = [{pack}]\n"


def pack_of(path):
    return deploy(load_scenario(str(path))).lineup.squads[1].recruits


@pytest.fixture
def wild(home):
    (home / "bestiary").mkdir(parents=True)
    (path := home / "bestiary" / "wild.toml").write_text(WILD)
    return path


def test_a_group_is_numbered_and_spills_from_its_starting_cell_but_not_through_a_wall(write):
    pack = pack_of(write(den("{ name = 'Rat', count = 5 }, { name = 'King' }, { count = 2 }")))
    assert [one.name for one in pack] == [*(f"Rat {n}" for n in range(1, 6)), "King", "Pack 7", "Pack 8"]
    cells = [one.position.cell for one in pack]
    assert cells[0] == (5, 1)
    assert set(cells[:6]) == {(x, y) for x in (4, 5) for y in range(3)}
    assert [x for x, _ in cells[6:]] == [3, 3]


def test_a_group_gathers_round_its_own_cell_and_leaves_one_that_another_has_asked_for(write):
    pack = pack_of(write(den("{ at = [8, 0], count = 5 }, { at = [7, 0] }")))
    assert {one.position.cell for one in pack[:5]} == {(8, 0), (7, 1), (8, 1), (7, 2), (8, 2)}


@pytest.mark.parametrize(
    ("pack", "said"),
    [
        ("{ at = [8, 0], count = 7 }", "fighter[1].count: is 7, but there is room for only 6"),
        ("{ count = 201 }", "count: should be at most 200"),
        ("{ count = 150 }, { count = 50 }", "has 201 fighters, which is over the limit of 200"),
        ("{ count = 0 }", "count: should be at least 1"),
        ("{ morale = 13 }", "morale: should be at most 12"),
        ("{ like = 'dire wulf' }", "like: in the bestiary, unknown fighter 'dire wulf'; did you mean 'dire-wolf'?"),
    ],
)
def test_a_group_that_cannot_be_is_refused(write, wild, pack, said):
    assert said in gunfight("check", write(den(pack))).err


def test_a_fighters_own_keys_are_laid_over_the_bestiarys(write, wild):
    plain, old = pack_of(write(den("{ like = 'DIRE_wolf', count = 1 }, { like = 'dire wolf', osr = { hp = 5 } }")))
    assert (plain.name, plain.sheet.hp, old.sheet.hp, old.sheet.ac) == ("Dire wolf", 19, 5, 13)


def test_a_save_is_whole_once_the_bestiary_has_gone(write, wild, tmp_path):
    match = Match.start(deploy(load_scenario(str(write(den("{ like = 'dire-wolf', count = 3 }"))))), 1)
    write_save(tmp_path / "den.json", match.saved)
    shutil.rmtree(wild.parent)
    again = rematch(Match(read_save(tmp_path / "den.json"))).saved.fight
    sheets = [sheet for _, sheet in again.world.all(again.rules.sheet_type)]
    assert [sheet.hp for sheet in sheets[1:]] == [19] * 3
    assert again.rules.speed(victim_of(again.rules, again.world, max(again.world.tables[type(sheets[0])]))) == 600


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (WILD.replace("knife", "knive"), "fighter.dire-wolf.weapons[1]: unknown weapon 'knive'"),
        (WILD.replace("hp =", "hq ="), "fighter.dire-wolf.osr.hq: unknown key"),
        (WILD.replace("speed", "sped"), "did you mean 'speed'?"),
        (WILD + "count = 3", "count: belongs in a scenario"),
        ("[[fighter]]\nname = 'Wolf'", "as in [fighter.wolf]"),
        (WILD, "is in more.toml too"),
    ],
)
def test_check_names_the_mistakes_in_a_bestiary(wild, text, said):
    assert "ok, a bestiary of 1 fighter, under standard" in gunfight("check", wild).out
    assert as_json("list")["bestiary"] == ["dire-wolf"]
    (more := wild.with_name("more.toml")).write_text(text)
    assert said in gunfight("check", more).err


def test_the_editor_keeps_a_group_and_its_link_to_the_bestiary(write, wild):
    draft = Draft(write(den("{ like = 'dire-wolf', count = 3, speed = 50 }, { name = 'Cub' }")))
    assert sorted(draft.fighters().values()) == [(0, 0), (1, 0), (1, 0), (1, 0), (1, 1)]
    draft.equip((1, 0), draft.kit((1, 0)) | {"level": 6})
    assert draft.sides[1]["fighter"][0] == {"like": "dire-wolf", "count": 3, "speed": 50, "level": 6}
    unafraid = {key: value for key, value in draft.kit((1, 0)).items() if key != "morale"}
    draft.equip((1, 0), unafraid)
    assert draft.sides[1]["fighter"][0] == unafraid


@pytest.mark.parametrize("rules", EVERY_RULESET)
def test_speed_is_how_far_they_can_move(rules):
    assert Arena("A...........Z", rules, A={"speed": 50}).move("A", (10, 0))
    with pytest.raises(Illegal):
        Arena("A...........Z", rules, A={"speed": 10}).move("A", (10, 0))


@pytest.mark.parametrize("rules", EVERY_RULESET)
def test_attacks_are_so_many_blows(rules):
    one, three = (ask(rules, "sword", shots=n, shooter={"attacks": 3}).odds.mean_damage for n in (1, 3))
    # Under dcc, each later blow has a smaller die.
    assert 1.5 * one < three < 3 * one if rules == "dcc" else three == pytest.approx(3 * one)


@pytest.mark.parametrize("rules", ["standard", "fengshui"])
def test_the_ai_strikes_every_blow(write, rules):
    scenario = load_scenario(str(write(f"rules = '{rules}'\n" + den("{ weapons = ['sword'], attacks = 3 }", "12"))))
    match = Match.start(deploy(scenario), 1, ["idle", "veteran"], watch=True)
    match.play_out()
    assert only(e.Attacked, match.events())[0].shots == 3


@pytest.mark.parametrize("rules", EVERY_RULESET)
def test_morale_is_checked_on_2d6_even_under_rules_that_have_none(rules):

    scores = {"Y": {"morale": 7}, "W": {"morale": 8}}
    arena = Arena("A.......ZYWV", rules, ["morale.enabled=false"], control="ai", **scores)
    resolve(arena.fight, Drop("dead"), arena.ids["A"], arena.ids["Z"])
    arena.stance("A", True, dice=[4, 4, 4, 4, 6, 2])  # Y's running brings on the second check, which W makes alone.
    assert [arena.out(name) for name in "YWV"] == ["fled", None, None]
