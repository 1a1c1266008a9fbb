"""A key that is accepted has its effect, or else the user is told that it has none."""

from functools import cache
from itertools import islice

import pytest
from arena import Arena, armed, ask, named, only
from changes import changed, everything_on, keys_of
from probes import probe
from scenes import SCENES

from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.events import Rolled
from gunfight.files.content.house_rules import load_rules, rules_names
from gunfight.rules.ignored import ignored_keys
from gunfight.rules.registry import BASES

MOST_PROBES = 1500
"""The search stops at the first difference, so only a key with no effect takes this many."""
PROBES_OF_AN_IGNORED_KEY = 8


@cache
def usual_rules(name):
    return everything_on(name).build()


@cache
def usual_probe(name, number, row):
    return list(probe(usual_rules(name), number, row))


@cache
def usual_scene(name, scene):
    return scene(everything_on(name))


def makes_a_difference(name, key, others, probes):
    for scene in SCENES.get(key.path[0], ()):
        if any(scene(spec) != usual_scene(name, scene) for _, spec, _ in others):
            return True
    return any(
        list(probe(rules, number, key.row)) != usual_probe(name, number, key.row)
        for number in range(probes)
        for _, _, rules in others
    )


@pytest.mark.parametrize("name", BASES)
def test_every_key_either_has_an_effect_or_is_reported_as_having_none(name):
    wrong, keys = [], list(keys_of(name))
    assert len(keys) >= 50
    for key in keys:
        if key.path[0] == "weapons" and key.path[-1] == "text":
            continue  # A note for the book, whose own tests see that it is printed.
        others = list(islice(changed(name, key), 2))
        assert others, f"{key} needs another value to be tried at"
        reported = all(str(key) in dict(ignored_keys(rules)) for _, _, rules in others)
        if makes_a_difference(name, key, others, PROBES_OF_AN_IGNORED_KEY if reported else MOST_PROBES) == reported:
            wrong.append(f"{key} is reported, but has an effect" if reported else f"{key} has no effect")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("name", rules_names())
def test_no_bundled_file_sets_a_key_that_is_ignored(name):
    assert ignored_keys(load_rules(name).build()) == []


def test_a_file_with_an_ignored_key_opens_and_only_what_it_set_is_reported(tmp_path):
    (tmp_path / "odd.toml").write_text(
        'extends = "osr"\n[weapons.sword]\ncapacity = 1\nrate = 2\n[weapons.pistol]\nkind = "melee"\n', encoding="utf-8"
    )
    rules = load_rules(str(tmp_path / "odd.toml")).build()
    assert ignored_keys(rules) == [("weapons.sword.capacity", "it counts only for a gun")]
    rows = {row[0]: row[1:-1] for row in rules.book.tables[0].rows}
    assert (rows["sword"], rows["pistol"]) == (("1d8", "", "2", "", "", "melee"), ("1d6", "", "2", "", "", "melee"))


THREE_BLOWS = {"osr": "rate", "d20": "rate", "dcc": "rate", "classic": "rapid"}


def swordsman(rules, grid="AZ", **more):
    settings = [f"weapons.sword.{THREE_BLOWS[rules]}=3"]
    return Arena(grid, rules, settings, A=armed("sword"), Z={rules: {"hp": 90}}, **more)


def blows_in(events):
    return [roll for roll in only(Rolled, events) if roll.rule == "strike"]


@pytest.mark.parametrize("rules", THREE_BLOWS)
def test_a_melee_rate_of_three_gives_three_blows(rules):
    arena = swordsman(rules)
    assert len(blows_in(arena.attack("A", "Z", "strike", dice=[2, 2, 2]))) == 3


@pytest.mark.parametrize("rules", THREE_BLOWS)
@pytest.mark.parametrize("level", ["greedy", "veteran"])
def test_the_ai_strikes_all_three_blows(rules, level):
    arena = swordsman(rules)
    command = levels.choose(arena.view("A"), Mind(Memory(level), 0, arena.world.clock.side))
    assert len(blows_in(arena.play(command, dice=[2, 2, 2]))) == 3


@pytest.mark.parametrize("rules", ["osr", "classic"])
def test_blows_that_are_left_may_go_at_another_target(rules):
    arena = swordsman(rules, "YAZ")
    arena.attack("A", "Z", "strike", 1, dice=[2])
    assert len(blows_in(arena.attack("A", "Y", "strike", dice=[2, 2]))) == 2


@pytest.mark.parametrize("rules", ["d20", "classic"])
def test_where_several_attacks_take_the_whole_round_a_move_leaves_one_blow(rules):
    arena = swordsman(rules, "A..Z")
    arena.move("A", (2, 0))
    assert len(blows_in(arena.attack("A", "Z", "strike", dice=[2]))) == 1


def test_fists_that_are_made_into_a_gun_leave_nothing_to_strike_with():
    arena = Arena("AZ", settings=["weapons.fists.kind=gun"])
    with pytest.raises(Illegal, match="nothing to strike with"):
        arena.attack("A", "Z", "strike")


def test_a_dcc_gun_that_is_subdual_knocks_out():
    arena = Arena("A..Z", "dcc", ["weapons.pistol.subdual=true"], Z={"dcc": {"hp": 1}})
    arena.attack("A", "Z", shots=1, dice=[15, 4])
    assert arena.out("Z") == "unconscious"


def test_three_light_blows_are_chosen_over_one_heavier():
    arena = Arena("AZ", settings=["weapons.knife.rate=3"], A=armed("sword", "knife"))
    assert arena.forecast("A", "Z", "strike").plan.declared.weapon.name == "knife"


def test_a_one_handed_sword_is_never_the_second_gun(tmp_path):
    (tmp_path / "rapier.toml").write_text('extends = "osr"\n[weapons.sword]\none_handed = true\n', encoding="utf-8")
    arena = Arena("A..Z", str(tmp_path / "rapier.toml"), A=armed("pistol", "sword", "holdout"))
    assert arena.forecast("A", "Z", "akimbo").plan.bullets == 4


@pytest.mark.parametrize(
    ("rules", "setting", "penalty"),
    [
        ("osr", "range=[10,40]", {"far": -2}),
        ("d20", "increment=10", {"range": -4}),
        ("dcc", "range=[15]", {"medium range": -2}),
    ],
)
def test_a_grenade_that_is_given_a_range_is_harder_to_throw_far(rules, setting, penalty):
    plain, ranged = (
        named(ask(rules, "grenade", "throw", settings, feet=25).headline.rolls[0].modifiers)
        for settings in ([], [f"weapons.grenade.{setting}"])
    )
    assert ranged == plain | penalty != plain
