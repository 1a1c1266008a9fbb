"""Whatever a ruleset lets a fighter have can be chosen in a kit, and reaches the fight."""

from pathlib import Path
from typing import get_args

import pytest

from gunfight.data.errors import Mistake
from gunfight.data.record import replace
from gunfight.engine.ruleset.kit_options import Takes
from gunfight.engine.ruleset.offers import Loadout, Profile
from gunfight.files.content.deployment import deploy
from gunfight.files.content.fighters import FighterEntry, WeaponEntry
from gunfight.files.content.house_rules import builtin_rules, load_rules
from gunfight.files.content.scenarios import scenario_from
from gunfight.files.editing.draft import Draft
from gunfight.files.editing.kit import Kit
from gunfight.lab.extras import extras_that_count
from gunfight.rules.kit import AMMO, EXPANDING, FITTINGS, FRANGIBLE, Fitting

EVERY_RULESET = pytest.mark.parametrize("name", [*builtin_rules(), "dice-pool"])
GUNS = ["smg", "shotgun", "faser-pistol"]
"""Between them they take every kind of ammunition."""


def kits_under(name):
    """A maker of kits, and the parts of one. Its fighter is a civilian, who has the most options."""
    rules = (spec := load_rules(name)).build()
    guns = [gun for gun in GUNS if gun in rules.stand_ins]

    def kit():
        return Kit({"name": "Ann", "level": 3, "weapons": list(guns)}, spec, rules, civilian=True)

    return kit, ["fighter", "stats", *range(len(guns))]


def other_values(kit, part, option):
    now = kit.value(part, option)
    match option.takes:
        case Takes.ONE:
            return [choice for choice in option.choices if choice != now]
        case Takes.SEVERAL:
            return [sorted(set(now) ^ {choice}) for choice in option.choices]
        case Takes.COUNTS:
            return [{choice: 2} for choice in option.choices]
        case Takes.SWITCH:
            return [not getattr(kit.rules.sheet(Profile(level=3), "", ""), option.key, now)]
    return ["7"] if option.takes is Takes.TEXT else [min(17, option.most)]


def recruits_from(tables, spec):
    """Without their cells."""
    tables = [table | {"at": [n, 0]} for n, table in enumerate(tables)]
    sides = [{"fighter": [{"at": [n, 1]}]} for n in range(2)] + [{"control": "civilian", "fighter": tables}]
    table = {"map": {"grid": ("." * len(tables) + "..\n") * 2}, "side": sides}
    deployment = deploy(scenario_from(table, Path("kits"), spec))
    assert not deployment.swaps
    return [replace(one, position=one.position.down) for one in deployment.lineup.squads[2].recruits]


@EVERY_RULESET
def test_every_option_is_explained_and_can_be_chosen_and_reaches_the_fight(name):
    new_kit, parts = kits_under(name)
    plain, changed = new_kit(), {}
    for part in parts:
        for option in plain.options(part):
            assert option.about.endswith(".")
            assert option.key in ("name", "armor") or all(about.endswith(".") for about in option.choices.values())
            for value in (
                other_values(plain, part, option) if part == 0 or option.key != "name" or part == "fighter" else ()
            ):
                (kit := new_kit()).change(part, option, value)
                assert kit.value(part, option) == value
                changed[part, option.key, str(value)] = kit.table
    tables = list(changed.values())
    recruits = [one for n in range(0, len(tables), 150) for one in recruits_from(tables[n : n + 150], load_rules(name))]
    (before,) = recruits_from([plain.table], load_rules(name))
    same = {what for what, recruit in zip(changed, recruits, strict=True) if recruit == before}
    usual_ammo = {(slot, "ammo", gun.ammo) for slot, gun in enumerate(before.arms.weapons)}
    assert len(changed) > 30
    # Armor that does not help against bullets, under rules that know no other kind.
    assert same - usual_ammo == ({("fighter", "armor", "padded")} if name == "fengshui" else set())


@EVERY_RULESET
def test_nothing_that_a_scenario_can_give_a_fighter_is_missing(name):
    new_kit, (_, _, *slots) = kits_under(name)
    kit, spec = new_kit(), load_rules(name)
    rules, owner = kit.rules, kit.rules.sheet(Profile(), "", "")

    def keys(part):
        return {option.key for option in kit.options(part)}

    unused = set() if rules.roles else {"role"}
    assert keys("fighter") == set(FighterEntry.key_names()) - {"at", "count", "like", "weapons"} - unused
    assert keys("stats") == {*rules.stat_names, *spec.table.get("stats", ())}
    assert set(kit.armory) == set(rules.stand_ins) - {"fists"}
    assert keys(0) | {"traits"} == {*WeaponEntry.key_names(), *spec.table.get("weapon_stats", ())}
    offered = {choice for slot in slots for option in kit.options(slot)[1:] for choice in option.choices}
    if not rules.shared.penetration.enabled:
        offered |= {*EXPANDING, *FRANGIBLE}  # They change what a bullet pierces, and nothing is ever pierced.
    for extra in {*AMMO, *FITTINGS} - offered:
        loadout = Loadout("revolver", ammo=extra) if extra in AMMO else Loadout("revolver", fittings=("scope", extra))
        if name != "d20" or extra not in AMMO:  # It refuses a kind that it does not have.
            counts = extras_that_count(rules, rules.weapon(loadout, owner), owner, [owner])
            called = (
                f"{extra} ammunition" if extra in AMMO else f"the {'trait ' * (extra not in get_args(Fitting))}{extra}"
            )
            assert not counts[called]


def option_of(kit, part, key):
    return next(option for option in kit.options(part) if option.key == key)


def kit_under(name, table):
    return Kit(table, spec := load_rules(name), spec.build())


def test_what_a_gun_cannot_take_is_not_offered():
    kit = kit_under("d20", {"weapons": ["shotgun", "machine-gun", "knife"]})
    assert list(option_of(kit, 0, "ammo").choices) == ["buckshot", "birdshot", "slug"]
    assert "silencer" not in option_of(kit, 1, "fittings").choices
    assert [option.key for option in kit.options(2)] == ["name"]


def test_what_a_fighter_has_already_is_shown_though_the_rules_have_no_use_for_it():
    kit = kit_under("standard", {"weapons": [{"name": "Machine Gun", "fittings": ["Bipod"]}]})
    assert "no difference" in option_of(kit, 0, "fittings").choices["bipod"]
    assert kit.value(0, option_of(kit, 0, "name")) == "machine-gun"


def test_a_change_that_is_a_mistake_changes_nothing():
    kit = kit_under("d20", table := {"d20": {"dr": 5}})
    with pytest.raises(Mistake, match="15/silver"):
        kit.change("stats", option_of(kit, "stats", "dr"), "much")
    assert table == {"d20": {"dr": 5}}


def test_a_stat_is_changed_where_it_is_written_and_the_usual_value_leaves_no_trace():
    kit = kit_under("standard", table := {"osr": {"hp": 5}, "standard": {"hp": 6}})
    kit.change("stats", hp := option_of(kit, "stats", "hp"), 9)
    assert table == {"osr": {"hp": 5}, "standard": {"hp": 9}}
    kit.change("stats", hp, None)
    assert table == {}


def test_a_kit_is_written_to_a_scenario_file_and_read_back(tmp_path):
    draft = Draft.named("teahouse")
    kit = Kit(dict(draft.sides[1]["fighter"][0]), draft.rules, draft.rules.build())
    kit.change("stats", schticks := option_of(kit, "stats", "schticks"), {"fast-draw": 2})
    kit.change(0, other_ammo := option_of(kit, 0, "other_ammo"), {"tracer": 3})
    draft.equip((1, 0), kit.table)
    draft.save(tmp_path / "tea.toml")
    again = kit_under("fengshui", Draft(tmp_path / "tea.toml").sides[1]["fighter"][0])
    assert (again.value("stats", schticks), again.value(0, other_ammo)) == ({"fast-draw": 2}, {"tracer": 3})
