"""A level 3 thief has 16 hp, attack +2, AC 10, Reflex +2, Fortitude +1 and a d14 crit die."""

from functools import partial

import pytest
from arena import Arena, armed, conditions, named, only
from arena import ask as ask_under

from gunfight.data.errors import Mistake
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Draw, Illegal
from gunfight.engine.state.components import Position, Turn
from gunfight.grid.terrain import Cover
from gunfight.lab.trials import roll_trials

ask = partial(ask_under, "dcc")
dcc = partial(Arena, rules="dcc")

LANE = "A...Z"
REVOLVER = armed("revolver")


def stats(**figures):
    return {"dcc": figures}


TOUGH = stats(hp=200)


def dice_of(answer):
    return [str(roll.dice) for roll in answer.headline.rolls]


def test_exact_odds():
    fixed = dict(shooter={"attack": 2}, target={"ac": 12, "ref": 0})
    assert ask("revolver", aim=1, cover=Cover.HALF, **fixed).odds.hit == pytest.approx(0.4583, abs=5e-5)
    auto = ask("assault-rifle", "auto", **fixed)
    assert auto.odds.hit == pytest.approx(0.55)
    assert 7.10 <= auto.odds.mean_damage < 7.12


@pytest.mark.parametrize(
    ("weapon", "mode", "shooter"),
    [
        ("pistol", "single", {"class": "warrior", "level": 8}),
        ("smg", "auto", {"class": "warrior"}),
        ("faser-rifle", "disintegrate", {}),
        ("musket", "snipe", {}),
    ],
)
def test_trials_agree_with_the_exact_figures(weapon, mode, shooter):
    asked = ask(weapon, mode, shooter=shooter, target={"level": 4})
    rolled = roll_trials(asked, 4000, seed=3)
    assert (rolled.hit, rolled.drop) == pytest.approx((asked.odds.hit, asked.odds.drop), abs=0.03)
    assert rolled.mean_damage == pytest.approx(asked.odds.mean_damage, rel=0.08)


def test_each_later_shot_and_a_novice_go_down_the_dice_chain():
    assert dice_of(ask("pistol", shots=2)) == ["1d20", "1d16"]
    assert dice_of(ask("pistol", shots=2, shooter={"novice": True})) == ["1d16", "1d14"]
    assert dice_of(ask("pistol", shots=3, settings=["weapons.pistol.rate=3"])) == ["1d20", "1d16", "1d14"]
    assert dice_of(ask("bow", shooter={"novice": True})) == ["1d20"]


@pytest.mark.parametrize(
    ("fighter", "die"), [({}, 4), (stats(novice=True), 5), ({"armor": "chain"}, 12), ({"armor": "plate"}, 16)]
)
def test_the_fumble_die_goes_by_armor_and_a_fumble_ends_the_string(fighter, die):
    arena = dcc(LANE, A=fighter)
    assert only(e.Rolled, arena.attack("A", "Z", dice=[1, 1]))[1].dice.sides == die
    assert arena.gun("A").loaded == 9


@pytest.mark.parametrize("aim", [1, 2])
def test_aim_is_one_step_on_both_dice_for_the_first_shot(aim):
    aimed = ask("pistol", shots=2, aim=aim)
    assert (dice_of(aimed), str(aimed.headline.harm.dice[0])) == (["1d24", "1d16"], "1d10")
    assert str(ask("laser-pistol", aim=aim).headline.harm.dice[0]) == "3d7"


def test_range_is_short_then_minus_two_then_a_step_down():
    shots = [ask("revolver", feet=feet).headline.rolls[0] for feet in (60, 61, 121, 180)]
    assert [(roll.dice.sides, roll.bonus) for roll in shots] == [(20, 0), (20, -2), (16, 0), (16, 0)]
    assert dice_of(ask("laser-rifle", feet=5000)) == ["1d20"]


def test_cover():
    rolls = [ask("pistol", cover=cover).headline.rolls[0] for cover in (Cover.SOFT, Cover.HALF, Cover.SLIT)]
    assert [(roll.bonus, roll.against) for roll in rolls] == [(-2, 10), (0, 14), (0, 18)]
    plain = ask("pistol", cover=Cover.SLIT, settings=["optional.cover=false"]).headline.rolls[0]
    assert (plain.bonus, plain.against) == (-2, 10)


def test_the_top_face_always_hits_but_only_a_d20_crits():
    arena = dcc(LANE, Z=stats(ac=40))
    arena.attack("A", "Z", dice=[19, 16, 5])
    assert arena.wounds("Z") == 5


@pytest.mark.parametrize(("weapon", "critical"), [("revolver", True), ("smg", False)])
def test_surprise_threatens_on_eighteen_but_not_with_an_automatic(weapon, critical):
    arena = dcc(LANE, scenario={"opening": "surprise"}, A=armed(weapon), Z=TOUGH)
    arena.attack("A", "Z", dice=[18, 2, 3, 4] if critical else [18, 3])
    assert arena.wounds("Z") == 3 + 4 * critical


def test_a_surprise_round_allows_one_shot():
    with pytest.raises(Illegal, match="From 1 to 1"):
        dcc(LANE, scenario={"opening": "surprise"}).attack("A", "Z", shots=2)


def test_autofire_is_one_roll_against_everyone_in_a_ten_foot_square():
    arena = dcc(
        "A....ZY. .....W.V", A=armed("assault-rifle"), Z=stats(ac=12, hp=99), Y=stats(ac=15), W=stats(ac=12, hp=99)
    )
    arena.attack("A", "Z", "auto", dice=[12, 5, 5, 5, 7, 8])
    assert [arena.wounds(name) for name in "ZYWV"] == [15, 0, 7, 0]
    assert arena.gun("A").loaded == 20


def test_an_autofire_twenty_is_six_dice_and_no_table():
    arena = dcc(LANE, A=armed("smg"), Z=TOUGH)
    arena.attack("A", "Z", "auto", dice=[20, *[2] * 6, 1])
    assert arena.wounds("Z") == 12


def test_a_warriors_deed_die_adds_to_hit_and_damage_and_level_five_acts_twice():
    arena = dcc(LANE, A=REVOLVER | {"level": 5} | stats(**{"class": "warrior"}), Z=TOUGH)
    arena.attack("A", "Z", dice=[6, 4, 1])
    assert arena.wounds("Z") == 7
    assert arena.forecast("A", "Z").headline.rolls[0].dice.sides == 14


def test_a_miss_into_melee_may_attack_a_friend():
    arena = dcc("A...ZB", A=REVOLVER)
    arena.attack("A", "Z", dice=[2, 50, 9, 4])
    assert arena.wounds("B") == 4


def test_initiative_dice():
    rolls = only(
        e.Rolled,
        e.perceived_by(e.REFEREE, dcc("AB.ZY", B=armed("rifle"), Z=armed("longbow"), Y=armed("sword")).fight.log),
    )
    assert [roll.dice.sides for roll in rolls] == [24, 20, 16, 20]


class TestDuel:
    def duel(self, dice, **more):
        arena = dcc(LANE, scenario={"opening": "duel"}, settings=["morale.enabled=false"], **more)
        arena.play(Draw(arena.ids["A"]))
        return arena, arena.play(Draw(arena.ids["Z"]), dice)

    def test_a_duelist_adds_weapon_speed_and_rolls_a_die_a_level(self):
        arena, events = self.duel([20, 5, 15, 4, 4, 4, 15, 6, 9, 3], A=armed("early-revolver"), Z=stats(duelist=False))
        draw = only(e.Rolled, events)[0]
        assert (draw.dice.sides, named(draw.modifiers)) == (24, {"weapon speed": -2})
        assert (arena.wounds("Z"), arena.wounds("A")) == (12, 6)

    @pytest.mark.parametrize("trained", [True, False])
    def test_a_musket_is_as_slow_for_the_untrained_as_for_a_duelist(self, trained):
        _, events = self.duel([12, 10, 2, 2, 9, 3], A=armed("musket", dcc={"duelist": trained}))
        assert named(only(e.Rolled, events)[0].modifiers) == {"weapon speed": -3}
        assert [attack.weapon for attack in only(e.Attacked, events)] == ["pistol", "musket"]

    def test_the_slain_do_not_fire_back_unless_they_tied(self):
        arena, _ = self.duel([20, 5, 15, 8, 8, 8])
        assert (arena.wounds("A"), arena.world.clock.ending.winner) == (0, 0)
        tied, _ = self.duel([9, 9, 15, 8, 8, 8, 15, 8, 8, 8])
        assert tied.world.clock.ending.winner is None


CRITICALS = [
    (2, [4], 11, {}),
    (3, [3], 10, {"reeling": 1}),
    (4, [6], 13, {"reeling": 1}),
    (5, [4, 4, 4], 19, {}),
    (6, [4], 11, {}),
    (7, [6], 13, {"staggered": None}),
    (8, [6], 13, {"limping": None}),
    (9, [6, 3], 13, {"down 3 Personality": None}),
    (10, [6, 6], 19, {}),
    (11, [6], 7, {"going to die in 6 hours": None}),
    (12, [6, 6], 19, {"lamed": None}),
    (13, [10, 10], 27, {}),
    (14, [10, 4], 17, {"down 4 Personality": None}),
    (15, [], 7, {"maimed": None}),
    (16, [6, 6], 19, {}),
    (17, [6], 13, {"reeling": 1, "spine-shot": None}),
    (18, [6, 4], 13, {"down 4 Intelligence and Personality": None}),
]


def critical(row, faces, level=2):
    arena = dcc(
        "A...Z ....Y",
        settings=['classes.thief.crit=["1d30"]', "morale.enabled=false"],
        A=REVOLVER | {"level": level},
        Z=stats(hp=200, fort=0),
    )
    arena.attack("A", "Z", dice=[20, row, 7, *faces])
    return arena


@pytest.mark.parametrize(("row", "faces", "damage", "left_with"), CRITICALS)
def test_criticals(row, faces, damage, left_with):
    arena = critical(row, faces)
    assert (arena.wounds("Z"), conditions(arena, "Z")) == (damage, left_with)
    assert (arena.gun("Z").fault == "dropped", arena.get("Z", Position).down) == (row == 6, row == 16)
    assert any(line.startswith("A critical hit: ") for line in arena.text())


def test_critical_one_halves_the_damage_and_disarms_the_shooter():
    arena = critical(1, [])
    assert (arena.wounds("Z"), arena.gun("A").fault) == (3, "dropped")


@pytest.mark.parametrize(
    ("row", "dice", "dc", "how"),
    [
        (19, 2, 15, "dead"),
        (20, 2, 12, "unconscious"),
        (21, 3, 17, "paralysed"),
        (23, 2, 10, "dead"),
        (24, 3, 10, "dead"),
        (25, 3, 15, "dead"),
        (30, 3, 15, "dead"),
    ],
)
def test_criticals_with_a_save(row, dice, dc, how):
    failed, saved = (critical(row, [*[6] * dice, face]) for face in (dc - 1, dc))
    assert (failed.out("Z"), saved.out("Z"), saved.wounds("Z")) == (how, None, 7 + 6 * dice)
    assert ("half-blind" in conditions(saved, "Z")) == (row == 24)


def test_an_opened_artery_kills_in_some_rounds():
    arena = critical(22, [6, 6, 14, 2])
    arena.pass_to("A")
    assert not arena.out("Z")
    arena.pass_to("A")
    assert arena.out("Z") == "dead"


@pytest.mark.parametrize(
    ("row", "faces", "feet", "actions"),
    [(3, [1], 30, 0), (7, [1], 15, 0), (8, [1], 25, 1), (12, [1, 1], 20, 1), (17, [1], 20, 0)],
)
def test_what_a_wound_leaves_of_the_next_turn(row, faces, feet, actions):
    arena = critical(row, faces)
    arena.until("Z")
    assert (arena.get("Z", Turn).inches, arena.get("Z", Turn).actions) == (12 * feet, actions)


def test_a_wrecked_hand_and_a_spine_wound_change_later_rolls():
    assert critical(15, []).modifiers("Z", "A")[0]["maimed"] == -4
    spine = critical(17, [1])
    spine.pass_to("A")
    assert spine.forecast("A", "Z").headline.rolls[0].against == 8


def fumble(row, faces=(), grid="A....Z", **fighters):
    fighters = {"A": REVOLVER | {"armor": "plate"} | TOUGH} | fighters
    arena = dcc(grid, **fighters)
    arena.attack("A", "Z", dice=[1, row, *faces])
    return arena


@pytest.mark.parametrize(
    ("row", "faces", "wounds", "fault", "left_with"),
    [
        (1, [], 0, "", []),
        (3, [7], 0, "dropped", []),
        (3, [8], 0, "", []),
        (4, [], 0, "", ["off-grip"]),
        (5, [], 0, "out of order", []),
        (6, [], 0, "stuck on a dud", []),
        (7, [], 0, "flung away", []),
        (8, [], 0, "", ["deafened"]),
        (9, [], 0, "", ["smoke-blind"]),
        (10, [], 0, "", []),
        (11, [3, 13], 3, "", []),
        (12, [4], 4, "ruined", ["burnt"]),
        (13, [8], 8, "dropped", []),
        (14, [9], 0, "", []),
        (16, [10], 30, "", []),
    ],
)
def test_fumbles(row, faces, wounds, fault, left_with):
    arena = fumble(row, faces)
    assert (arena.wounds("A"), arena.gun("A").fault, list(conditions(arena, "A"))) == (wounds, fault, left_with)


def test_fumble_two_endangers_everyone_and_ten_a_friend():
    everyone = fumble(2, [5, 1, 6, 5, 3], "AB...Z")
    assert [everyone.wounds(name) for name in "AZB"] == [1, 0, 3]
    assert fumble(10, [2, 8], "ABD..Z").wounds("D") == 8
    assert fumble(11, [1, 12]).get("A", Position).down


def test_picking_the_friend_whom_a_fumble_hits_is_not_told_as_a_second_fumble():
    lines = [line for line in fumble(10, [2, 8], "ABD..Z").text() if line.startswith("A fumble")]
    assert lines == ["A fumble: it glances into a friend."]


def test_black_powder_fires_its_ramrod():
    musket = armed("musket")
    assert fumble(2, [50, 10, 1, 1], A=musket).wounds("Z") == 12
    arena = fumble(2, [51, 3, 3], "A...ZY", A=musket)
    arena.pass_to("A")
    assert arena.wounds("Y") == 6
    with pytest.raises(Illegal, match="without its ramrod"):
        arena.act("A", "reload")


def test_luck_comes_off_a_fumble():
    assert fumble(3, A=REVOLVER | stats(luck=18)).gun("A").fault == ""


def test_a_penalty_for_the_next_attack_is_used_up_by_it():
    arena = fumble(9)
    arena.pass_to("A")
    assert arena.modifiers("A", "Z")[0]["smoke-blind"] == -4
    arena.attack("A", "Z", dice=[2])
    assert conditions(arena, "A") == {}
    deaf = fumble(8)
    deaf.until("Z")
    deaf.attack("Z", "A", shots=1, dice=[14, 1])
    assert (deaf.wounds("A"), conditions(deaf, "A")) == (1, {})


@pytest.mark.parametrize(("row", "actions"), [(6, 1), (7, 2)])
def test_putting_a_gun_right_takes_actions(row, actions):
    arena = fumble(row)
    for _ in range(actions):
        assert arena.gun("A").fault
        arena.pass_to("A")
        arena.act("A", "clear")
    assert arena.gun("A").fault == ""


@pytest.mark.parametrize(
    ("weapon", "loaded"), [("revolver", 5), ({"name": "revolver", "fittings": ["speed-loader"]}, 6), ("pistol", 10)]
)
def test_an_action_loads_one_loose_round_or_a_whole_magazine(weapon, loaded):
    arena = dcc(LANE, A=armed(weapon))
    for _ in range(2):
        arena.attack("A", "Z", shots=1, dice=[2])
        arena.pass_to("A")
    arena.act("A", "reload")
    assert arena.gun("A").loaded == loaded
    assert ("A loads 1 round into the revolver." in arena.text()) == (loaded == 5)


def test_black_powder_takes_three_rounds_and_a_hit_starts_it_again():
    arena = dcc(LANE, A=armed("musket"))
    arena.attack("A", "Z", dice=[2])
    loading = []
    for turn in range(5):
        arena.pass_to("A")
        arena.act("A", "reload")
        loading.append((arena.gun("A").loading, arena.gun("A").loaded))
        if turn == 1:
            arena.until("Z")
            arena.attack("Z", "A", shots=1, dice=[15, 1])
    assert loading == [(1, 0), (2, 0), (1, 0), (2, 0), (0, 1)]


@pytest.mark.parametrize(
    ("weapon", "feet", "dice", "capacity", "rate", "speed", "automatic"),
    [
        ("black-powder-pistol", 50, "1d8", 1, 1, -3, False),
        ("musket", 80, "1d10", 1, 1, -3, False),
        ("holdout", 40, "1d6", 2, 1, 0, False),
        ("early-revolver", 60, "1d8", 6, 1, -2, False),
        ("revolver", 60, "1d8", 6, 1, -1, False),
        ("rifle", 120, "1d10", 5, 1, -2, False),
        ("double-barrel", 50, "1d10", 2, 1, -1, False),
        ("gatling", 120, "1d12", 100, 1, 0, True),
        ("pistol", 60, "1d8", 10, 2, 0, False),
        ("smg", 60, "1d8", 30, 1, -1, True),
        ("assault-rifle", 100, "1d10", 30, 1, -1, True),
        ("shotgun", 50, "1d10", 10, 2, -1, False),
        ("machine-gun", 120, "1d12", 100, 1, 0, True),
        ("gauzer-pistol", 70, "1d6", 50, 1, 0, True),
        ("gauzer-rifle", 70, "1d8", 50, 1, 0, True),
    ],
)
def test_the_firearms(weapon, feet, dice, capacity, rate, speed, automatic):
    arena = dcc(LANE, A=armed(weapon))
    shot = arena.forecast("A", "Z")
    modes = {mode.name: mode for mode in arena.rules.modes(shot.plan.declared.combatant)}
    assert (str(shot.headline.harm.dice[0]), arena.gun("A").loaded, len(shot.headline.rolls)) == (dice, capacity, rate)
    assert ([band.feet for band in modes["single"].bands], "auto" in modes) == ([feet, 2 * feet, 3 * feet], automatic)
    duel = dcc(LANE, scenario={"opening": "duel"}, A=armed(weapon))
    duel.play(Draw(duel.ids["A"]))
    duel.dice.face = lambda sides: 2 if sides == 20 else 3 + len(duel.fight.log) % (sides - 2)
    draw = only(e.Rolled, duel.play(Draw(duel.ids["Z"])))[0]
    assert named(draw.modifiers).get("weapon speed", 0) == speed


@pytest.mark.parametrize(
    ("weapon", "mode", "feet", "cells", "drain", "dice", "dc"),
    [
        ("dazer-pistol", "low", 50, (10, 20), 1, "0", 14),
        ("dazer-pistol", "medium", 50, (10, 20), 2, "0", 16),
        ("dazer-pistol", "high", 50, (10, 20), 3, "0", 20),
        ("faser-pistol", "stun", 80, (10, 20), 1, "0", 18),
        ("faser-pistol", "heat", 80, (10, 20), 2, "3d6", None),
        ("faser-rifle", "stun", 80, (10, 20), 2, "0", 20),
        ("faser-rifle", "heat", 80, (10, 20), 4, "5d6", None),
        ("laser-pistol", "single", 9999, (10, 20), 1, "3d6", None),
        ("laser-rifle", "single", 9999, (5, 10), 1, "6d6", None),
        ("mazer-pistol", "low", 70, (10, 20), 1, "1d6", None),
        ("mazer-pistol", "medium", 70, (10, 20), 2, "2d6", None),
        ("mazer-pistol", "high", 70, (10, 20), 3, "3d6", None),
        ("mazer-rifle", "low", 70, (5, 10), 2, "1d6", None),
        ("mazer-rifle", "medium", 70, (5, 10), 4, "2d6", None),
        ("mazer-rifle", "high", 70, (5, 10), 6, "3d6", None),
    ],
)
def test_energy_weapons(weapon, mode, feet, cells, drain, dice, dc):
    asked = ask(weapon, mode, feet=feet, ammo="f-cell", target={"fort": 0})
    assert (asked.bullets, str(asked.headline.harm.dice[0]), asked.headline.rolls[0].bonus) == (drain, dice, 0)
    assert asked.odds.stun == pytest.approx(0.55 * (dc - 1) / 20 if dc else 0)
    arena = dcc(LANE, A=armed({"name": weapon, "ammo": "c-cell"}, {"name": weapon, "ammo": "f-cell"}))
    assert (arena.gun("A", 0).loaded, arena.gun("A", 1).loaded) == cells


@pytest.mark.parametrize(("weapon", "dc", "dice", "drain"), [("faser-pistol", 15, 3, 3), ("faser-rifle", 18, 5, 6)])
def test_disintegration_kills_or_burns(weapon, dc, dice, drain):
    gone, burnt = (dcc(LANE, A=armed(weapon), Z=stats(hp=99, fort=0)) for _ in range(2))
    gone.attack("A", "Z", "disintegrate", dice=[15, dc - 1])
    burnt.attack("A", "Z", "disintegrate", dice=[15, dc, *[2] * dice])
    assert (gone.out("Z"), burnt.wounds("Z"), burnt.gun("A").loaded) == ("dead", 2 * dice, 10 - drain)


def test_the_stunned_are_helpless_and_a_q_cell_never_runs_down():
    arena = dcc(LANE, A=armed({"name": "dazer-pistol", "ammo": "q-cell"}))
    arena.attack("A", "Z", "high", dice=[15, 2, 3])
    arena.pass_to("A")
    assert (conditions(arena, "Z"), arena.gun("A").loaded) == ({"stunned": 2}, 20)
    assert arena.forecast("A", "Z", "low").headline.rolls[0].dice.sides == 24


def test_a_mazer_rifles_top_setting_is_too_much_for_a_c_cell():
    with pytest.raises(Mistake, match="takes 6"):
        ask("mazer-rifle", "high")


@pytest.mark.parametrize(
    ("weapon", "mode", "ranges", "dice"),
    [
        ("blowgun", "single", (20, 40, 60), "1d3"),
        ("crossbow", "single", (80, 160, 240), "1d6"),
        ("dart", "single", (20, 40, 60), "1d4"),
        ("longbow", "single", (70, 140, 210), "1d6"),
        ("bow", "single", (50, 100, 200), "1d6"),
        ("shortbow", "single", (50, 100, 150), "1d6"),
        ("sling", "single", (40, 80, 160), "1d4"),
        ("knife", "hurl", (10, 20, 30), "1d4"),
        ("flint-dagger", "hurl", (10, 20, 30), "1d4"),
        ("hand-axe", "hurl", (10, 20, 30), "1d6"),
        ("javelin", "hurl", (30, 60, 90), "1d6"),
    ],
)
def test_missiles(weapon, mode, ranges, dice):
    shots = [ask(weapon, mode, feet=feet).headline for feet in ranges]
    assert [(shot.rolls[0].dice.sides, shot.rolls[0].bonus) for shot in shots] == [(20, 0), (20, -2), (16, 0)]
    assert str(shots[0].harm.dice[0]) == dice


def test_a_bow_has_neither_table():
    critical, fumbled = dcc(LANE, A=armed("bow")), dcc(LANE, A=armed("bow"))
    critical.attack("A", "Z", dice=[20, 3, 4])
    fumbled.attack("A", "Z", dice=[1])
    assert critical.wounds("Z") == 7


MELEE = {
    "1d10": "battle-axe polearm two-handed-sword",
    "1d12": "lance",
    "1d7": "stone-axe",
    "1d3": "blackjack",
    "1d4": "club knife staff",
    "1d5": "wooden-club",
    "1d6": "bone-club flail mace stone-spear",
    "1": "garrote",
    "1d8": "metal-spear warhammer sword",
}


@pytest.mark.parametrize(("weapon", "dice"), [(name, dice) for dice, names in MELEE.items() for name in names.split()])
def test_melee_weapons(weapon, dice):
    assert str(ask(weapon, settings=["weapons.fists.damage=0"]).headline.harm.dice[0]) == dice


@pytest.mark.parametrize(
    ("weapon", "dice"), [("knife", "1d10"), ("blackjack", "2d6"), ("garrote", "3d4"), ("blowgun", "1d5")]
)
def test_a_thief_has_a_better_die_against_the_unaware(weapon, dice):
    assert str(ask(weapon, "snipe", feet=5, settings=["weapons.fists.damage=0"]).headline.harm.dice[0]) == dice


def test_a_blackjack_only_knocks_out_and_level_zero_dies():
    arena = dcc("AZ", A=armed("blackjack"), Z=stats(hp=1))
    arena.attack("A", "Z", "strike", dice=[15, 1])
    peasant = dcc(LANE, Z={"level": 0})
    peasant.attack("A", "Z", shots=1, dice=[15, 8])
    assert (arena.out("Z"), peasant.out("Z")) == ("unconscious", "dead")


WARRIOR = armed("pistol", level=7, dcc={"class": "warrior"})


def attack_dice(events):
    return [roll.dice.sides for roll in only(e.Rolled, events) if roll.rule == "shot"]


def test_one_aim_serves_one_attack_of_a_warrior_with_two_actions():
    arena = dcc(LANE, A=WARRIOR | REVOLVER, Z=TOUGH)
    arena.act("A", "aim", "Z")
    arena.pass_to("A")
    assert [attack_dice(arena.attack("A", "Z", shots=1, dice=[1, 2])) for _ in range(2)] == [[24], [20]]


def test_a_warrior_with_two_actions_has_one_shot_in_a_surprise_round():
    arena = dcc(LANE, A=WARRIOR, Z=TOUGH, scenario={"opening": "surprise"})
    arena.attack("A", "Z", dice=[1, 2])
    with pytest.raises(Illegal, match="one shot only"):
        arena.attack("A", "Z")


def test_a_warrior_duels_on_the_first_action_die():
    fifth = WARRIOR | {"level": 5}
    arena = dcc(LANE, A=fifth, Z=fifth, scenario={"opening": "duel"})
    arena.play(Draw(arena.ready()[0]))
    events = arena.play(Draw(arena.ready()[0]), [20, 5, 1, 2, 1, 2, 9, 3])
    assert attack_dice(events) == [20, 20]


def test_a_warrior_throws_with_the_deed_die():
    def share_that_lands(shooter):
        return ask("grenade", settings=["throwing.scatter_feet=[60]"], shooter=shooter).odds.hit

    assert share_that_lands({"level": 0}) == pytest.approx(11 / 20)
    assert share_that_lands({"class": "warrior", "level": 1}) == pytest.approx((12 + 13 + 14) / 3 / 20)


def test_changing_guns_does_not_shelter_a_powder_reload():
    arena = dcc(LANE, A=armed("musket", "pistol"), Z=TOUGH)
    arena.attack("A", "Z", dice=[2])
    arena.pass_to("A")
    arena.act("A", "reload")
    arena.pass_to("A")
    assert arena.gun("A").loading == 1
    arena.act("A", "draw pistol (2)")
    arena.attack("A", "Z", shots=1, dice=[2])
    assert arena.gun("A").loading == 0


TWO_LANES = "A...Z ..... ....Y"


class TestSplittingAString:
    def test_the_second_shot_may_go_at_another_target_on_the_smaller_die(self):
        arena = dcc(TWO_LANES)
        events = arena.attack("A", "Z", shots=1, dice=[15, 3]) + arena.attack("A", "Y", dice=[15, 4])
        assert (attack_dice(events), arena.wounds("Z"), arena.wounds("Y")) == ([20, 16], 3, 4)
        with pytest.raises(Illegal, match="action is spent"):
            arena.attack("A", "Z")

    def test_moving_or_a_fumble_gives_up_the_rest(self):
        (moved := dcc(TWO_LANES)).attack("A", "Z", shots=1, dice=[2])
        moved.move("A", (1, 0))
        (fumbled := dcc(TWO_LANES)).attack("A", "Z", shots=1, dice=[1, 1])
        for arena in moved, fumbled:
            with pytest.raises(Illegal, match="action is spent"):
                arena.attack("A", "Y")

    def test_the_rest_buys_nothing_else(self):
        arena = dcc(TWO_LANES)
        arena.attack("A", "Z", shots=1, dice=[2])
        with pytest.raises(Illegal, match="action is spent"):
            arena.act("A", "reload")

    def test_a_warriors_second_action_starts_a_new_string_on_its_own_die(self):
        arena = dcc(TWO_LANES, A=WARRIOR | {"level": 5})
        events = arena.attack("A", "Z", shots=1, dice=[1, 2]) + arena.attack("A", "Y", dice=[1, 2])
        assert attack_dice(events + arena.attack("A", "Y", dice=[1, 2, 1, 2])) == [20, 16, 14, 12]

    def test_a_warrior_may_give_up_the_rest_for_a_blow_with_the_second_action(self):
        arena = dcc("YA..Z", A=WARRIOR | {"level": 5})
        arena.attack("A", "Z", shots=1, dice=[1, 2])
        assert arena.forecast("A", "Y", "strike").headline.rolls[0].dice.sides == 14
        arena.attack("A", "Y", "strike", dice=[1, 2])
        assert arena.get("A", Turn).actions == 0

    def test_with_it_switched_off_one_shot_spends_the_action(self):
        arena = dcc(TWO_LANES, settings=["fighter.splits=false"])
        arena.attack("A", "Z", shots=1, dice=[2])
        assert arena.get("A", Turn).actions == 0


@pytest.mark.parametrize(("row", "damage"), [([1], 0), ([2, 1], 2)])
def test_a_critical_that_halves_one_point_leaves_none(row, damage):
    arena = dcc(LANE, A=REVOLVER)
    arena.attack("A", "Z", dice=[20, row[0], 1, *row[1:]])
    assert arena.wounds("Z") == damage


def test_only_black_powder_is_told_of_as_firing_its_ramrod():
    (musket := dcc(LANE, A=armed("musket"))).attack("A", "Z", dice=[1, 2, 50, 1, 2, 3])
    (revolver := dcc(LANE, A=REVOLVER)).attack("A", "Z", dice=[1, 2, 20, 20])
    assert {"A fumble: the ramrod was left in the barrel.", "The ramrod hits Z for 6."} <= set(musket.text())
    assert "A fumble: the bullet bounces everywhere." in revolver.text()


@pytest.mark.parametrize(("gun", "spent"), [("gauzer-rifle", 20), ("gauzer-pistol", 10)])
def test_a_gauzers_autofire_spends_the_number_in_its_rate_of_fire(gun, spent):
    arena = dcc(LANE, A=armed(gun))
    arena.attack("A", "Z", "auto", dice=[2])
    assert arena.gun("A").loaded == 50 - spent


def test_a_critical_that_disarms_takes_a_sword_until_it_is_readied_but_never_fists():
    swordsman, boxer = (dcc("AZ", A=REVOLVER, Z=armed(weapon)) for weapon in ("sword", "fists"))
    for arena in swordsman, boxer:
        arena.attack("A", "Z", dice=[20, 6, 1, 1])
        arena.until("Z")
        assert arena.forecast("Z", "A", "strike").plan.declared.weapon.name == "fists"
    assert (swordsman.gun("Z").fault, boxer.gun("Z").fault) == ("dropped", "")
    swordsman.act("Z", "clear")
    swordsman.pass_to("Z")
    assert swordsman.forecast("Z", "A", "strike").plan.declared.weapon.name == "sword"
