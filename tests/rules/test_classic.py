"""A level 3 fighter has 15 hp, THAC0 19 and a Breath save of 15."""

from functools import partial

import icepool
import pytest
from arena import Arena, armed, conditions, named
from arena import ask as ask_under

from gunfight.data.errors import Mistake
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Position
from gunfight.grid.board import cells_of
from gunfight.grid.terrain import Cover
from gunfight.lab.trials import roll_trials

ask = partial(ask_under, "classic")
classic = partial(Arena, rules="classic")

LANE = "A...Z"
TOUGH = {"classic": {"hp": 200}}


def needs(*question, **more):
    roll = ask(*question, **more).headline.rolls[0]
    return roll.against - roll.bonus


def test_exact_odds():
    musket = ask("musket", feet=60, shooter={"thac0": 19}, target={"armor": "plate", "hp": 6}).odds
    assert (musket.hit, musket.mean_damage, musket.drop) == pytest.approx((0.5, 2.75, 0.25))
    asked = ask("smg", "burst", shooter={"thac0": 19, "str": 12}, target={"hp": 6})
    burst, d6 = asked.odds, icepool.d6
    assert (burst.hit, burst.mean_damage, burst.drop) == pytest.approx((0.36, 2.079, 0.1842), abs=5e-5)
    bullets = icepool.d20.map(lambda face: 3 @ d6 if face == 1 else 2 @ d6 if face <= 12 else d6)
    theirs = (icepool.d20.lowest(2) + 1 >= 10).if_else(bullets, 0)
    assert burst.damage.tolist() == pytest.approx([float(theirs.probability(n)) for n in range(19)])
    assert roll_trials(asked, 5000, seed=1).hit == pytest.approx(0.36, abs=0.025)


@pytest.mark.parametrize(
    ("armor", "acs"),
    [
        ("none", (9, 9, 9, 9)),
        ("padded", (6, 5, 7, 9)),
        ("chain", (6, 2, 5, 9)),
        ("plate", (4, 2, 3, 8)),
        ("vest", (8, 7, 8, 5)),
        ("plate-carrier", (6, 6, 6, 2)),
    ],
)
def test_armor_has_an_ac_for_each_kind_of_wound(armor, acs):
    weapons = "club", "sword", "knife", "musket"
    assert tuple(19 - needs(weapon, feet=60, target={"armor": armor}) for weapon in weapons) == acs


@pytest.mark.parametrize(
    ("weapon", "ammo", "armor", "face"),
    [
        ("musket", "", "plate", 11),
        ("rifle", "", "plate", 10),
        ("rifle", "ap", "chain", 10),
        ("shotgun", "", "vest", 13),
        ("rifle", "", "vest", 12),
        ("rifle", "ap", "vest", 11),
    ],
)
def test_rifling_smokeless_powder_and_ap_only_cancel_armor(weapon, ammo, armor, face):
    medium = {"musket": 60, "rifle": 150, "shotgun": 30}[weapon]
    assert needs(weapon, feet=medium, ammo=ammo, target={"armor": armor}) == face


@pytest.mark.parametrize(("face", "damage"), [(7, 3), (1, 1)])
def test_armor_piercing_rounds_do_half_damage(face, damage):
    arena = classic(LANE, A=armed({"name": "rifle", "ammo": "ap"}))
    arena.attack("A", "Z", dice=[15, face])
    assert arena.wounds("Z") == damage


def test_arthur_cuts_the_goblins_arm():
    blow = ask("sword", "arm-strike", target={"armor": "padded"}).headline
    assert (named(blow.rolls[0].modifiers), blow.rolls[0].against, str(blow.harm.dice[0])) == (
        {"at the arm": -2},
        14,
        "1d8+1",
    )
    assert needs("rifle", "arm-shot", feet=150, target={"armor": "plate-carrier"}) == 12


@pytest.mark.parametrize(
    ("weapon", "dice", "ranges", "rapid", "capacity"),
    [
        ("musket", "1d10", (40, 80, 120), 1, 1),
        ("holdout", "1d4", (15, 30, 60), 2, 6),
        ("revolver", "1d8", (30, 60, 120), 2, 6),
        ("pistol", "1d6", (30, 60, 120), 3, 15),
        ("shotgun", "2d4", (20, 40, 80), 1, 5),
        ("rifle", "1d10", (100, 200, 400), 1, 5),
        ("smg", "1d6", (40, 80, 160), 1, 30),
        ("assault-rifle", "1d8", (100, 200, 400), 3, 30),
    ],
)
def test_the_weapon_table(weapon, dice, ranges, rapid, capacity):
    arena = classic(LANE, A=armed(weapon))
    shot = arena.forecast("A", "Z").headline
    assert (str(shot.harm.dice[0]), len(shot.rolls), arena.gun("A").loaded) == (dice, rapid, capacity)
    assert [needs(weapon, feet=feet) for feet in ranges] == [9, 10, 11]
    with pytest.raises(Mistake, match="reaches only"):
        ask(weapon, feet=ranges[-1] + 1)


def test_aim_and_a_scope_stack_in_the_band_that_it_is_zeroed_for():
    assert needs("rifle", feet=150, aim=3, fittings=("scope",)) == 6
    assert needs("rifle", feet=300, fittings=("scope",)) == 11
    assert needs("rifle", feet=300, fittings=("scope", "zeroed-long")) == 9
    assert [named(roll.modifiers).get("aim") for roll in ask("pistol", shots=2, aim=1).headline.rolls] == [2, None]


def test_cover_and_being_prone():
    assert [needs("pistol", feet=60, cover=cover) for cover in Cover] == [10, 11, 12, 14]
    assert classic(LANE, Z={"down": True}).modifiers("A", "Z")[0]["prone"] == -2


def test_rapid_fire_may_be_shared_out_but_not_after_moving():
    arena = classic("A...Z ..... ....Y")
    arena.attack("A", "Z", shots=1, dice=[15, 1])
    arena.attack("A", "Y", dice=[15, 2, 15, 3])
    assert (arena.wounds("Z"), arena.wounds("Y")) == (1, 5)
    moved = classic(LANE)
    moved.move("A", (1, 0))
    assert len(moved.modifiers("A", "Z")) == 1


def test_nobody_shoots_at_arms_length():
    with pytest.raises(Illegal, match="Too close"):
        classic("AZ").attack("A", "Z")


@pytest.mark.parametrize(
    ("faces", "damage", "late"),
    [
        ([15, 9, 1, 1, 2, 3], 6, False),
        ([15, 9, 1, 12, 2], 3, False),
        ([15, 9, 1, 13], 1, True),
        ([15, 8, 1], 0, False),
        ([8, 15, 13], 0, True),
    ],
)
def test_a_burst_is_at_disadvantage_and_strength_lands_the_rest(faces, damage, late):
    arena = classic(LANE, A=armed("smg", str=12))
    arena.attack("A", "Z", "burst", dice=faces)
    assert (arena.wounds("Z"), arena.gun("A").loaded, bool(conditions(arena, "A"))) == (damage, 27, late)


def test_a_burst_that_climbs_makes_the_firer_last_in_the_next_round_only():
    arena = classic("A...Z B....", A=armed("smg"))
    arena.attack("A", "Z", "burst", dice=[2, 2, 20])
    order = []
    for name in "BZBZA":
        order.append(arena.ready() == [arena.ids[name]])
        arena.play(arena.end(name))
    assert order == [True] * 5
    assert len(arena.ready()) == 2


def test_an_smg_has_the_burst_and_a_semi_automatic_has_rapid_fire():
    with pytest.raises(Mistake, match="at most 1"):
        ask("smg", shots=2)
    with pytest.raises(Mistake, match="burst"):
        ask("assault-rifle", "burst")
    single, burst = (ask("smg", mode, shooter={"level": 4, "str": 13}).odds for mode in ("single", "burst"))
    assert burst.mean_damage > single.mean_damage


def test_the_log_gives_an_armor_class_as_the_article_prints_it():
    def dice_against(armor):
        arena = classic(LANE, A=armed("musket"), Z={"armor": armor})
        arena.attack("A", "Z", dice=[2])
        return arena.log()[-1].dice[-1]

    assert dice_against("plate").endswith("against 11 (AC 8 to bullets +1): miss")
    assert dice_against("chain").endswith("against 10: miss")


def test_a_burst_goes_no_farther_than_medium_range():
    with pytest.raises(Mistake, match="reaches only 80"):
        ask("smg", "burst", feet=81)


class TestFullAuto:
    def acquired(self):
        arena = classic(
            "A.......Z..Y", settings=["weapons.machine-gun.auto=30"], A=armed("machine-gun"), Z=TOUGH, Y=TOUGH
        )
        with pytest.raises(Illegal, match="Acquire the area first"):
            arena.attack("A", "Z", "suppress")
        arena.attack("A", "Z", "auto", dice=[2, 2, 5])
        arena.until("A")
        return arena

    def test_the_second_round_rakes_the_cone_and_holds_everyone_down(self):
        arena = self.acquired()
        arena.attack("A", "Z", "suppress", dice=[14, 3, 3, 3, 15, 3, 3, 3])
        assert (arena.wounds("Z"), arena.wounds("Y"), arena.gun("A").loaded) == (9, 4, 40)
        assert arena.get("Y", Position).down
        with pytest.raises(Illegal, match="until the fire stops"):
            arena.stance("Y", down=False)
        arena.until("A")
        arena.until("Y")
        arena.stance("Y", down=False)

    def test_moving_or_pausing_starts_it_again(self):
        (moved := self.acquired()).move("A", (1, 0))
        (paused := self.acquired()).pass_to("A")
        for arena in moved, paused:
            with pytest.raises(Illegal, match="Acquire"):
                arena.attack("A", "Z", "suppress")

    def test_the_cone_spreads_to_ten_feet_either_side_of_its_line_and_ends_at_half_of_medium_range(self):
        rows = ["." * 23] * 7
        rows[3] = "A.......Z" + "." * 14
        arena = classic(" ".join(rows), A=armed("machine-gun"))
        arena.attack("A", "Z", "auto", dice=[2, 2, 5])
        arena.until("A")
        area = cells_of(arena.forecast("A", (0, 0), "suppress").plan.area)
        assert max(x for x, _ in area) == 20
        across = {far: [y for x, y in area if x == far] for far in (1, 3, 5, 10, 19)}
        assert across == {1: [3], 3: [2, 3, 4], 5: [1, 2, 3, 4, 5], 10: [1, 2, 3, 4, 5], 19: [1, 2, 3, 4, 5]}

    def test_it_rakes_someone_ten_feet_off_the_line_but_not_fifteen(self):
        arena = classic("A.....Z ....... ......Y ......W", A=armed("machine-gun"), Z=TOUGH)
        arena.attack("A", "Z", "auto", dice=[2, 2, 5])
        arena.until("A")
        arena.attack("A", "Z", "suppress", dice=[2, 1, 1, 2, 3, 4])
        assert [arena.wounds(who) for who in "ZYW"] == [2, 7, 0]


@pytest.mark.parametrize(
    ("faces", "damage"),
    [([14, 14, 2, 2, 2], 6), ([14, 15, 2, 2, 2], 3), ([13, 11, 2, 2, 2], 3), ([10, 10, 2, 2, 2], 6), ([9], 0)],
)
def test_an_explosive_is_a_direct_hit_a_near_miss_or_nothing(faces, damage):
    arena = classic("A.....Z", A=armed("grenade"))
    arena.attack("A", "Z", "throw", dice=faces)
    assert arena.wounds("Z") == damage


def test_sides_roll_initiative_every_round_and_the_fallen_are_dead():
    arena = classic("AB..Z", initiative=[6, 1], Z={"classic": {"hp": 1}})
    arena.pass_to("Z")
    arena.pass_to("Z", dice=[3, 3, 1, 2])
    arena.until("B")
    arena.attack("B", "Z", shots=1, dice=[15, 1])
    assert (arena.world.clock.round, arena.out("Z")) == (2, "dead")


def test_morale_goes_by_the_fighter():
    arena = classic("A...Z..Y.W", control="ai", Z={"classic": {"hp": 1}}, Y={"classic": {"morale": 12}}, W={"level": 0})
    arena.attack("A", "Z", shots=1, dice=[15, 1, 6, 6, 3, 4, 6, 6])
    assert (arena.out("Y"), arena.out("W")) == (None, "fled")


@pytest.mark.parametrize(
    ("level", "thac0", "breath"), [(0, 20, 17), (3, 19, 15), (4, 17, 13), (7, 14, 10), (10, 12, 8), (14, 10, 5)]
)
def test_thac0_and_breath_by_level(level, thac0, breath):
    assert needs("rifle", feet=150, shooter={"level": level}) == thac0 - 9
    assert ask("machine-gun", "suppress", target={"level": level}).headline.rolls[0].against == breath


def test_raking_fire_with_ap_rounds_does_half_damage():
    plain, piercing = (ask("machine-gun", "suppress", ammo=ammo).odds for ammo in ("", "ap"))
    assert len(piercing.damage) - 1 == (len(plain.damage) - 1) // 2
