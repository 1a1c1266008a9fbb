"""A level 3 fighter has 22 hp, base attack +3, AC 10, Fortitude +3 and Reflex +1."""

from functools import partial

import icepool
import pytest
from arena import Arena, armed, conditions, named, only
from arena import ask as ask_under

from gunfight.data.errors import Mistake
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Turn, Unready
from gunfight.grid.terrain import Cover
from gunfight.lab.trials import roll_trials

ask = partial(ask_under, "d20")
d20 = partial(Arena, rules="d20")

LANE = "A..Z"
SURPRISE = {"opening": "surprise"}


def stats(**figures):
    return {"d20": figures}


def gun(name, **more):
    return armed({"name": name} | more)


TOUGH = stats(hp=500)


VETERAN = dict(shooter={"level": 10, "dex": 15}, feet=50, target={"ac": 15})


@pytest.mark.parametrize(
    ("question", "to_hit", "hit", "mean"),
    [
        (dict(weapon="assault-rifle", **VETERAN), 17, 0.95, 7.315),
        (dict(weapon="assault-rifle", shots=30, **VETERAN), -12, 0.05, 0.385),
        (
            dict(weapon="pistol", ammo="dumdum", feet=50, shots=3, shooter={"level": 3}, target={"ac": 14}),
            0,
            0.7254,
            7.5075,
        ),
    ],
)
def test_exact_odds(question, to_hit, hit, mean):
    asked = ask(**question)
    assert asked.headline.rolls[0].bonus == to_hit
    assert (asked.odds.hit, asked.odds.mean_damage) == pytest.approx((hit, mean), abs=5e-5)


def test_a_volley_agrees_with_icepool():
    d = icepool.d

    def bullet():
        confirms = (d(20) + 8 >= 15).if_else(6 @ d(6), 2 @ d(6))
        return d(20).map(lambda face: confirms if face == 20 else 2 @ d(6) if face + 8 >= 15 else 0)

    theirs = 10 @ bullet()
    ours = ask("assault-rifle", shots=10, **VETERAN).odds.damage
    assert ours[:80].tolist() == pytest.approx([float(theirs.probability(n)) for n in range(80)], abs=1e-12)


@pytest.mark.parametrize(
    ("weapon", "mode", "more"),
    [
        ("ak-47", "auto", dict(shots=10, shooter={"level": 8}, fittings=("1900s",))),
        ("machine-gun", "suppress", dict(shots=60)),
        ("smg", "ricochet", dict(shots=20)),
        ("rifle", "snipe", dict(target={"level": 8})),
        ("shotgun", "burst", dict(shots=3, feet=60, cover=Cover.SOFT)),
        ("shotgun", "floor-shot", {}),
        ("revolver", "single", dict(ammo="explosive")),
        ("grenade", "throw", {}),
    ],
)
def test_trials_agree_with_the_exact_figures_in_every_mode(weapon, mode, more):
    asked = ask(weapon, mode, **more)
    rolled = roll_trials(asked, 3000, seed=2)
    assert (rolled.hit, rolled.drop) == pytest.approx((asked.odds.hit, asked.odds.drop), abs=0.035)
    assert rolled.mean_damage == pytest.approx(asked.odds.mean_damage, rel=0.08)


def test_letting_every_natural_twenty_hit():
    asked = ask("assault-rifle", shots=30, settings=["attack.every_20_hits=true"], **VETERAN)
    assert asked.odds.hit == pytest.approx(0.785, abs=5e-4)


def test_an_untrained_rogue_on_full_auto():
    roll = ask("ak-47", shots=30, shooter={"class": "rogue", "feats": "none"}).headline.rolls[0]
    assert named(roll.modifiers) == {"cartridge": 6, "recoil": -30, "untrained": -4}


@pytest.mark.parametrize(
    ("weapon", "shots", "serving"),
    [
        ("pistol", 3, ["pistol-use"]),
        ("smg", 3, ["pistol-use", "automatic-weapon-use"]),
        ("ak-47", 6, ["rifle-use", "automatic-weapon-use"]),
        ("shotgun", 1, ["rifle-use"]),
        ("ak-47", 7, ["automatic-weapon-use"]),
    ],
)
def test_which_feat_a_gun_needs(weapon, shots, serving):
    for feats in "pistol-use", "rifle-use", "automatic-weapon-use":
        roll = ask(weapon, shots=shots, feet=15, shooter={"feats": feats}).headline.rolls[0]
        assert ("untrained" in named(roll.modifiers)) == (feats not in serving)


TABLE = [
    ("22-pistol", 20, 6, 2, "1d2+2", "1d2+2", 10, 2),
    ("holdout", 20, 6, 3, "2d3", "1d3+3", 7, 4),
    ("pistol", 20, 6, 4, "2d4", "1d4+4", 15, 4),
    ("medium-pistol", 20, 6, 5, "2d5", "1d5+5", 15, 4),
    ("revolver", 20, 6, 6, "2d6", "1d6+6", 6, 4),
    ("ultra-heavy-pistol", 20, 6, 8, "2d8", "1d8+8", 7, 4),
    ("22-rifle", 100, 6, 3, "1d3+3", "1d3+3", 10, 2),
    ("light-rifle", 200, 4, 6, "2d6", "1d6+6", 10, 24),
    ("assault-rifle", 200, 30, 6, "2d6", "1d6+6", 30, 24),
    ("ak-74", 200, 30, 6, "1d6+6", "1d6+6", 30, 24),
    ("light-machine-gun", 200, 60, 6, "2d6", "1d6+6", 200, 24),
    ("rifle", 200, 3, 6, "2d8", "1d8+8", 5, 48),
    ("ak-47", 200, 30, 6, "2d8", "1d8+8", 30, 48),
    ("machine-gun", 200, 60, 6, "2d8", "1d8+8", 200, 48),
    ("heavy-rifle", 200, 3, 8, "2d10", "1d10+10", 6, 72),
    ("ultra-heavy-rifle", 200, 6, 10, "2d12", "1d12+12", 8, 144),
    ("nitro-express", 200, 2, 10, "2d12", "1d12+12", 2, 144),
    ("heavy-machine-gun", 200, 60, 10, "2d12", "1d12+12", 100, 144),
    ("machine-pistol", 20, 30, 3, "2d4", "1d4+4", 30, 4),
    ("9mm-smg", 30, 30, 8, "2d8", "1d8+8", 30, 4),
    ("smg", 30, 30, 4, "2d4", "1d4+4", 30, 4),
    ("light-musket", 100, 1, 8, "1d8+8", "1d8+8", 1, 12),
    ("musket", 100, 1, 10, "1d10+10", "1d10+10", 1, 12),
    ("muzzle-loading-pistol", 20, 1, 8, "1d8+8", "1d8+8", 1, 2),
]


@pytest.mark.parametrize(("weapon", "increment", "rate", "bonus", "ball", "dumdum", "capacity", "pierces"), TABLE)
def test_the_weapon_table(weapon, increment, rate, bonus, ball, dumdum, capacity, pierces):
    big = {"size": "large"}
    near, far = (ask(weapon, feet=feet, shots=rate, shooter=big).headline for feet in (increment - 1, 20 * increment))
    assert (named(near.rolls[0].modifiers).get("cartridge", 0), str(near.harm.dice[0])) == (bonus, ball)
    assert [named(shot.rolls[0].modifiers).get("range") for shot in (near, far)] == [None, -40]
    assert str(ask(weapon, ammo="dumdum", shooter=big).headline.harm.dice[0]) == dumdum
    for beyond in dict(shots=rate + 1), dict(feet=20 * increment + 1):
        with pytest.raises(Mistake):
            ask(weapon, shooter=big, **beyond)
    arena = d20(LANE, A=armed(weapon))
    assert (arena.gun("A").loaded, arena.rules.bullet(arena.gun("A")).pierces) == (capacity, pierces)


@pytest.mark.parametrize(
    ("weapon", "ammo", "feet", "modifiers", "dice"),
    [
        ("shotgun", "", 20, {"attack": 1, "cartridge": 6, "recoil": -1}, "2d6+6"),
        ("shotgun", "", 120, {"cartridge": 6, "recoil": -1}, "2d6"),
        ("shotgun", "slug", 50, {"attack": 1, "cartridge": 8, "recoil": -1, "range": -2}, "2d8+8"),
        ("shotgun", "birdshot", 20, {"attack": 1, "cartridge": 6, "recoil": -1}, "2d6+6"),
        ("shotgun", "birdshot", 30, {"cartridge": 6, "recoil": -1}, "1"),
        ("16-gauge-shotgun", "", 20, {"attack": 1, "cartridge": 4, "recoil": -1}, "2d4+4"),
        ("16-gauge-shotgun", "", 21, {"cartridge": 4, "recoil": -1}, "2d4"),
        ("16-gauge-shotgun", "slug", 20, {"attack": 1, "cartridge": 6, "recoil": -1}, "2d8+8"),
        ("blunderbuss", "", 21, {"cartridge": 4, "recoil": -1}, "2d4"),
    ],
)
def test_shotguns(weapon, ammo, feet, modifiers, dice):
    shot = ask(weapon, ammo=ammo, feet=feet).headline
    assert (named(shot.rolls[0].modifiers), str(shot.harm.dice[0])) == (modifiers, dice)


@pytest.mark.parametrize("gauge", ["", "16-gauge-"])
@pytest.mark.parametrize(("action", "rate"), [("single-", 1), ("double-", 2), ("", 4), ("semi-auto-", 6)])
def test_each_kind_of_shotgun_has_its_rate_and_every_shell_recoils_at_any_range(gauge, action, rate):
    weapon = f"{gauge}{action}shotgun"
    assert named(ask(weapon, shots=rate, feet=60).headline.rolls[0].modifiers)["recoil"] == -rate
    with pytest.raises(Mistake, match=f"at most {rate}"):
        ask(weapon, shots=rate + 1)


@pytest.mark.parametrize(("ammo", "feet"), [("buckshot", 121), ("birdshot", 31)])
def test_shot_is_spent_beyond_its_reach(ammo, feet):
    with pytest.raises(Mistake, match="reaches only"):
        ask("shotgun", ammo=ammo, feet=feet)


def test_past_twenty_feet_buckshot_attacks_everyone_on_its_line():
    arena = d20("A.....Z..Y", A=armed("shotgun"))
    arena.attack("A", "Z", dice=[10, 1, 2, 10, 3, 4])
    assert (arena.wounds("Z"), arena.wounds("Y")) == (3, 7)
    assert "It also hits Y for 7." in arena.text()


def test_shot_off_the_floor_lames_all_but_the_well_armored():
    arena = d20("A....Z. .....YW", A=armed("shotgun"), settings=["collateral.enabled=false"], Y={"armor": "chain"})
    arena.attack("A", "Z", "floor-shot", dice=[2])
    assert (arena.wounds("Z"), conditions(arena, "Z"), arena.wounds("Y"), arena.wounds("W")) == (
        2,
        {"lamed": None},
        0,
        0,
    )
    arena.until("Z")
    assert arena.get("Z", Turn).inches == 12 * 15
    with pytest.raises(Illegal, match="bare, hard floor"):
        d20("A..&Z", A=armed("shotgun")).attack("A", (3, 0), "floor-shot")


@pytest.mark.parametrize(
    ("weapon", "question", "expected"),
    [
        ("pistol", dict(feet=50), {"range": -4}),
        ("22-rifle", dict(feet=199, fittings=("scope",)), {"range": None}),
        ("22-rifle", dict(feet=200, fittings=("scope",)), {"range": -2}),
        ("rifle", dict(fittings=("bipod", "scope")), {"bipod": 1}),
        ("machine-gun", {}, {"unsupported": -4}),
        ("machine-gun", dict(fittings=("bipod",)), {"bipod": 1, "unsupported": None}),
        ("heavy-machine-gun", dict(fittings=("tripod",)), {"bipod": None, "unsupported": None}),
        ("revolver", dict(shooter={"str": 9}), {"too weak": -2}),
        ("revolver", dict(shooter={"str": 10}), {"too weak": None}),
        ("ultra-heavy-pistol", dict(shooter={"str": 11}), {"too weak": -2}),
        ("nitro-express", dict(shooter={"str": 12}), {"too weak": -2}),
        ("ultra-heavy-rifle", dict(shooter={"str": 3}), {"too weak": None}),
    ],
)
def test_range_supports_and_strength(weapon, question, expected):
    modifiers = named(ask(weapon, **question).headline.rolls[0].modifiers)
    assert {name: modifiers.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("weapon", "question", "why"),
    [
        ("heavy-machine-gun", {}, "only from a tripod"),
        ("rifle", dict(fittings=("scope",), shots=2), "at most 1"),
        ("rifle", dict(fittings=("silencer",), feet=901), "reaches only 900"),
        ("machine-gun", dict(fittings=("silencer",)), "cannot be silenced"),
        ("pistol", dict(ammo="slug"), "cannot fire slug"),
    ],
)
def test_what_a_gun_cannot_do(weapon, question, why):
    with pytest.raises(Mistake, match=why):
        ask(weapon, **question)


def test_a_nitro_express_bruises_the_weak():
    arena = d20(LANE, A=armed("nitro-express"))
    arena.attack("A", "Z", dice=[1])
    assert arena.wounds("A") == 1


def test_cover_prone_and_flat_footedness_change_ac():
    arena = d20("A..xZ", Z={"dex": 16})
    assert named(arena.forecast("A", "Z").headline.rolls[0].defenses) == {"flat-footed": -3, "half cover": 4}
    arena.pass_to("A")
    assert arena.forecast("A", "Z").headline.rolls[0].against == 17
    assert ask("pistol", cover=Cover.SLIT).headline.rolls[0].against == 20
    prone = d20("AZ", Z={"down": True})
    assert [prone.forecast("A", "Z", mode).headline.rolls[0].against for mode in ("single", "strike")] == [14, 6]


def test_soft_cover_is_a_miss_chance():
    assert ask("pistol", cover=Cover.SOFT).odds.hit == pytest.approx(0.8 * ask("pistol").odds.hit)


def test_firing_into_a_friends_melee_without_precise_shot():
    assert d20("A..ZB").modifiers("A", "Z")[0]["into melee"] == -4
    assert "into melee" not in d20("A..ZB", A=stats(feats=["pistol-use", "precise-shot"])).modifiers("A", "Z")[0]


class TestTurns:
    def test_a_volley_takes_a_full_round_with_at_most_a_step(self):
        arena = d20("A......Z")
        arena.move("A", (1, 0))
        assert arena.forecast("A", "Z", "burst").plan.bullets == 3
        arena.move("A", (2, 0))
        with pytest.raises(Illegal, match="full round"):
            arena.attack("A", "Z", "burst")
        arena.attack("A", "Z", dice=[1])
        assert arena.ready() == [arena.ids["Z"]], "a move is not split round the shot"

    def test_the_move_may_come_after_a_single_shot_and_a_step_after_a_volley(self):
        one, several = d20("A......Z"), d20("A......Z")
        one.attack("A", "Z", dice=[1])
        several.attack("A", "Z", shots=2, dice=[1, 1])
        assert [arena.get("A", Turn).inches for arena in (one, several)] == [360, 60]

    def test_running_is_a_second_move(self):
        arena = d20("A" + "." * 13 + "Z")
        arena.act("A", "run")
        arena.move("A", (12, 0))
        with pytest.raises(Illegal, match="spent"):
            arena.attack("A", "Z")

    def test_a_surprise_round_is_a_move_or_a_standard_action(self):
        arena = d20("A......Z", scenario=SURPRISE)
        with pytest.raises(Illegal, match="one action only"):
            arena.attack("A", "Z", "burst")
        arena.move("A", (2, 0))
        with pytest.raises(Illegal, match="not both"):
            arena.attack("A", "Z")

    @pytest.mark.parametrize(
        ("weapon", "rounds"), [("pistol", 1), ("peacemaker", 2), ("percussion-musket", 2), ("musket", 3)]
    )
    def test_reload_times(self, weapon, rounds):
        arena = d20("A..Z", A=armed(weapon), Z=stats(ac=50))
        arena.attack("A", "Z", dice=[2])
        full = arena.rules.capacity(arena.gun("A"))
        for turn in range(1, rounds + 1):
            arena.pass_to("A")
            arena.act("A", "reload")
            assert (arena.gun("A").loaded == full) == (turn == rounds)


class TestWounds:
    def test_a_confirmed_critical_rolls_three_times_the_dice_and_shock_stuns_for_the_damage(self):
        arena = d20(LANE, Z=TOUGH)
        arena.attack("A", "Z", dice=[20, 10, 1, 2, 3, 4, 1, 2, 9])
        assert (arena.wounds("Z"), conditions(arena, "Z")) == (13, {"stunned": 13})
        arena.pass_to("A")
        assert arena.modifiers("A", "Z")[0]["target stunned"] == 2

    def test_passing_the_shock_save_only_dazes(self):
        arena = d20(LANE, Z=TOUGH)
        arena.attack("A", "Z", dice=[20, 10, 1, 2, 3, 4, 1, 2, 10, 3])
        assert conditions(arena, "Z") == {"dazed": 3}

    def test_an_unconfirmed_threat_is_a_plain_hit(self):
        arena = d20(LANE)
        arena.attack("A", "Z", dice=[20, 3, 4, 4])
        assert arena.wounds("Z") == 8

    def test_aliens_feel_no_shock_and_the_shapeless_no_criticals(self):
        d20(LANE, Z=stats(anatomy="alien")).attack("A", "Z", dice=[20, 10, *[1] * 6])
        shapeless = d20(LANE, Z=stats(anatomy="none"))
        shapeless.attack("A", "Z", dice=[20, 1, 1])
        assert shapeless.wounds("Z") == 2

    def test_at_zero_a_fighter_is_disabled_but_fights_on(self):
        arena = d20(LANE, Z=stats(hp=4))
        arena.attack("A", "Z", dice=[10, 2, 2])
        arena.until("Z")
        assert arena.get("Z", Turn).inches == 180
        with pytest.raises(Illegal, match="one action only"):
            arena.attack("Z", "A", "burst")

    @pytest.mark.parametrize(
        ("weapon", "dice", "percent"),
        [("pistol", 2, 10), ("rifle", 2, 20), ("revolver", 2, 40), ("ultra-heavy-pistol", 2, 60), ("musket", 1, 40)],
    )
    def test_the_chance_of_bleeding_goes_by_calibre(self, weapon, dice, percent):
        for face, how in (percent, "dying"), (percent + 1, "stable"):
            arena = d20("A..Z .... ...Y", A=armed(weapon), Z=stats(hp=3))
            arena.attack("A", "Z", dice=[15, *[2] * dice, face])
            assert arena.out("Z") == how

    def test_the_dying_lose_a_point_a_round_until_they_stabilize_or_die(self):
        def dying():
            arena = d20("A..Z .... ...Y", A=armed("rifle"), Z=stats(hp=1))
            arena.attack("A", "Z", dice=[15, 4, 5, 1])
            arena.pass_to("A", dice=[11])
            return arena

        (dead := dying()).pass_to("A", dice=[11])
        (saved := dying()).pass_to("A", dice=[10])
        assert [(arena.out("Z"), arena.wounds("Z")) for arena in (dead, saved)] == [("dead", 11), ("stable", 10)]
        assert [die for line in saved.log() for die in line.dice if "10% chance" in die] == [
            "bleeding, Z: d100 rolls 11, for a 10% chance: it goes on",
            "bleeding, Z: d100 rolls 10, for a 10% chance: it stops",
        ]

    def test_fifty_points_in_one_hit_call_for_a_save(self):
        arena = d20("A..Z .... ...Y", A=armed("ultra-heavy-rifle"), Z=TOUGH, settings=["shock.enabled=false"])
        arena.attack("A", "Z", dice=[20, 10, 12, 12, 12, 12, 1, 1, 11])
        assert arena.out("Z") == "dead"

    def test_a_rogue_sneak_attacks_the_flat_footed_within_thirty_feet(self):
        dice = [
            d20(grid, A=stats(**{"class": "rogue"})).forecast("A", "Z").headline.harm.dice
            for grid in (LANE, "A......Z")
        ]
        assert [list(map(str, pool)) for pool in dice] == [["2d4", "2d6"], ["2d4"]]


class TestSpecialRounds:
    @pytest.mark.parametrize(
        ("ammo", "target", "faces", "damage"),
        [
            ("dumdum", {}, [3], 9),
            ("tracer", {}, [3, 4], 7),
            ("glaser", {}, [], 12),
            ("glaser", {"armor": "chain"}, [], 6),
            ("glaser", stats(hide="thick"), [], 6),
            ("glaser", stats(hide="massive"), [], 0),
            ("explosive", {}, [3, 1, 2, 3], 15),
            ("explosive", stats(hide="massive"), [], 0),
            ("poison", {}, [1, 1, 10, 2, 2], 6),
            ("poison", {}, [1, 1, 11], 2),
            ("ball", stats(dr="15/silver"), [6, 6], 0),
            ("silver", stats(dr="15/silver"), [6, 6], 12),
            ("ball", stats(dr="5/blunt"), [3, 3], 6),
            ("ball", stats(dr=5), [3, 3], 1),
        ],
    )
    def test_damage(self, ammo, target, faces, damage):
        arena = d20(LANE, A=gun("revolver", ammo=ammo), Z=target)
        arena.attack("A", "Z", dice=[19, *faces])
        assert arena.wounds("Z") == damage

    def test_mercury_poisons_for_after_the_fight(self):
        arena = d20(LANE, A=gun("revolver", ammo="mercury"))
        arena.attack("A", "Z", dice=[19, 16])
        assert (arena.wounds("Z"), conditions(arena, "Z")) == (12, {"poisoned by mercury": None})

    @pytest.mark.parametrize(("armor", "against"), [("plate", 13), ("padded", 10), ("none", 10)])
    def test_armor_piercing_takes_up_to_five_off_armor(self, armor, against):
        assert ask("pistol", ammo="ap", target={"armor": armor}).headline.rolls[0].against == against

    def test_the_kind_of_round_is_chosen_at_reload_and_none_are_lost(self):
        arena = d20(LANE, A=gun("revolver", other_ammo={"silver": 1}))
        arena.act("A", "reload silver")
        held = arena.gun("A")
        assert (held.ammo, held.loaded, held.spare, held.other_ammo) == ("silver", 6, 0, (("ball", 18),))

    def test_a_tracer_gives_its_shooter_away(self):
        arena = d20("Z.#..A..", A=gun("pistol", ammo="tracer"))
        arena.attack("A", (7, 0))
        assert arena.view("Z").knowledge.noises[0].near == (5, 0)


class TestJams:
    @pytest.mark.parametrize(
        ("weapon", "ammo", "traits", "percent"),
        [
            ("pistol", "", (), 0),
            ("pistol", "dumdum", (), 0),
            ("pistol", "", ("neglected",), 10),
            ("pistol", "", ("1900s",), 20),
            ("peacemaker", "", (), 20),
            ("musket", "", (), 100),
            ("smg", "dumdum", (), 10),
            ("smg", "dumdum", ("1900s",), 30),
            ("smg", "dumdum", ("dumdum-checked",), 0),
        ],
    )
    def test_the_chance_on_a_natural_one(self, weapon, ammo, traits, percent):
        assert ask(weapon, ammo=ammo, fittings=traits).odds.jam == pytest.approx(0.05 * percent / 100)

    def jammed(self, **more):
        arena = d20(LANE, A=gun("pistol", traits=["1900s"]) | more)
        arena.attack("A", "Z", shots=6, dice=[2, 1, 21, 1, 20])
        return arena

    def test_a_jam_stops_the_volley_and_takes_a_round_to_clear(self):
        arena = self.jammed()
        assert (arena.gun("A").loaded, arena.gun("A").fault) == (12, "jammed")
        arena.pass_to("A")
        with pytest.raises(Illegal, match="is jammed"):
            arena.attack("A", "Z")
        arena.act("A", "clear")
        assert arena.gun("A").fault == ""

    @pytest.mark.parametrize(("face", "fault"), [(11, ""), (10, "jammed")])
    def test_the_untrained_need_three_rounds_and_a_check(self, face, fault):
        arena = self.jammed(d20={"feats": []})
        for dice in [], [], [face]:
            arena.pass_to("A")
            arena.act("A", "clear", dice=dice)
        assert arena.gun("A").fault == fault

    @pytest.mark.parametrize(
        ("kit", "faces", "percent"),
        [
            (gun("peacemaker"), [20], 10),
            (gun("musket"), [], 25),
            (gun("musket", traits=["fine"]), [], 10),
            (gun("musket", traits=["poor"]), [], 40),
        ],
    )
    def test_an_old_barrel_may_burst(self, kit, faces, percent):
        burst, only_jammed = d20(LANE, A=kit), d20(LANE, A=kit)
        burst.attack("A", "Z", dice=[1, *faces, percent, 4])
        only_jammed.attack("A", "Z", dice=[1, *faces, percent + 1])
        assert [(a.wounds("A"), a.gun("A").fault) for a in (burst, only_jammed)] == [(4, "ruined"), (0, "jammed")]

    def test_badly_made_explosive_rounds_blow_up_the_gun(self):
        arena = d20(LANE, A=gun("pistol", ammo="explosive", traits=["poor"]))
        arena.attack("A", "Z", dice=[1, 2, 3])
        assert (arena.wounds("A"), arena.gun("A").fault) == (5, "ruined")


class TestSniping:
    FIELD = "A.........Z ........... B.........Y"

    @pytest.mark.parametrize(("save", "out"), [(8, "dead"), (9, None)])
    def test_a_hit_on_the_unaware_is_a_critical_and_a_save_against_the_damage(self, save, out):
        arena = d20(self.FIELD, scenario=SURPRISE, A=armed("rifle"), settings=["shock.enabled=false"])
        arena.attack("A", "Z", dice=[5, *[2] * 6, save])
        assert (arena.wounds("Z"), arena.out("Z")) == (12, out)
        assert "A snipes at Z and hits for 12." in arena.text()

    @pytest.mark.parametrize(
        ("creature", "sniped"), [({"size": "large"}, True), ({"size": "huge"}, False), ({"anatomy": "alien"}, False)]
    )
    def test_only_ordinary_anatomy_and_size_can_be_sniped(self, creature, sniped):
        arena = d20(self.FIELD, scenario=SURPRISE, Z=stats(**creature))
        assert (arena.forecast("A", "Z").headline.rolls[0].rule == "snipe") == sniped

    def test_a_sniper_sneak_attacks_at_any_range_without_multiplying_it(self):
        shot = ask("rifle", "snipe", feet=500, shooter={"class": "rogue", "level": 5}).headline
        assert list(map(str, shot.harm.dice)) == ["6d8", "3d6"]

    @pytest.mark.parametrize(("fittings", "unaware"), [([], False), (["silencer"], True)])
    def test_a_loud_shot_wakes_the_rest(self, fittings, unaware):
        arena = d20(self.FIELD, scenario=SURPRISE, A=gun("rifle", fittings=fittings))
        arena.attack("A", "Z", dice=[1])
        assert (arena.get("Z", Unready).unaware, arena.get("Y", Unready).unaware) == (False, unaware)


class TestSilencers:
    def heard(self, arena, shots):
        before = len(arena.fight.log)
        arena.attack("A", (7, 0), shots=shots)
        return bool(only(e.Heard, e.perceived_by(1, arena.fight.log[before:])))

    @pytest.mark.parametrize(("weapon", "shots", "heard"), [("smg", 6, False), ("smg", 7, True), ("shotgun", 1, True)])
    def test_full_auto_overloads_one_and_a_shotgun_defeats_it(self, weapon, shots, heard):
        assert self.heard(d20("Z.#..A..", A=gun(weapon, fittings=["silencer"])), shots) == heard

    def test_it_burns_out(self):
        arena = d20("Z.#..A..", A=gun("smg", fittings=["silencer"]), settings=["silencer.burns_out=6"])
        assert not self.heard(arena, 6)
        arena.pass_to("A")
        assert self.heard(arena, 1)

    def test_taking_it_off_is_a_full_round(self):
        arena = d20("Z.#..A..", A=gun("smg", fittings=["silencer"]))
        arena.act("A", "remove silencer")
        assert arena.get("A", Turn).actions == 0
        arena.pass_to("A")
        assert self.heard(arena, 1)


class TestAreaFire:
    def test_an_m60_over_a_ditch(self):
        arena = d20("A.......xZ", A=armed("machine-gun", level=5), Z={"down": True} | TOUGH)
        arena.attack("A", (8, 0), "suppress")
        arena.until("Z")
        events = arena.stance("Z", down=False, dice=[65, 2, 8, 8, 8, 7])
        chance, _, *attacks = only(e.Rolled, events)
        assert (chance.against, [named(roll.modifiers) for roll in attacks]) == (65, [{"cartridge": 6}] * 2)
        assert (arena.wounds("Z"), arena.gun("A").loaded) == (16, 140)

    def test_a_cone_reaches_ten_feet_past_the_mark_and_may_be_the_guns_whole_arc(self):
        arena = d20(
            "A.....Z.Y.W ........... ........... ....V......", A=armed("ak-47"), settings=["collateral.enabled=false"]
        )
        caught = [len(arena.forecast("A", "Z", mode).affected) for mode in ("suppress", "sweep")]
        assert caught == [2, 3]

    def test_an_ak_47_down_a_corridor_with_a_friend_in_it(self):
        arena = d20("A......Z ...B....", A=armed("ak-47"), Z=stats(ac=50))
        events = arena.attack("A", "Z", "auto", dice=[*[2] * 30, 30, 1, 4, 5, 6])
        chance, _, attack = only(e.Rolled, events)[30:]
        assert (chance.against, named(attack.modifiers), arena.wounds("B")) == (30, {"cartridge": 6}, 11)

    def test_thirty_rounds_into_a_bunker_are_six_dumdums_each_at_plus_four(self):
        arena = d20("...#### A..:Z.# ...####", A=armed("ak-47"), Z={"down": True})
        events = arena.attack("A", (5, 1), "auto", dice=[10, 3, *[2] * 5])
        assert [named(roll.modifiers) for roll in only(e.Rolled, events)] == [{"ricochet": 4}] * 6
        assert arena.wounds("Z") == 11

    def test_three_hundred_rounds_cook_off_for_twenty_dice(self):
        belt = gun("heavy-machine-gun") | TOUGH
        arena = d20("A.......Z...Y", A=armed("grenade"), Z=belt, Y=TOUGH)
        arena.attack("A", (7, 0), "throw", dice=[15, 13, *[1] * 4, 13, *[8] * 20, 12, *[2] * 20])
        assert (arena.wounds("Z"), arena.wounds("Y"), arena.gun("Z").rounds) == (164, 40, 0)

    def test_the_second_save_keeps_it_from_cooking_off(self):
        arena = d20("A.......Z", A=armed("grenade"))
        arena.attack("A", (7, 0), "throw", dice=[15, 13, *[1] * 4, 14])
        assert (arena.wounds("Z"), arena.gun("Z").rounds) == (4, 45)

    def test_a_burning_drum_sets_ammunition_off_too(self):
        arena = d20("A......!Z", settings=["collateral.enabled=false"])
        arena.attack("A", (7, 0), dice=[15, 2, *[1] * 4, 2, *[1] * 4])
        assert (arena.wounds("Z"), arena.gun("Z").rounds) == (8, 0)

    def test_a_door_takes_half_damage_less_hardness_until_it_breaks(self):
        arena = d20("A.+.#Z", A=gun("shotgun", ammo="slug"))
        assert arena.forecast("A", (2, 0)).at_an_obstacle
        arena.attack("A", (2, 0), shots=2, dice=[10, 8, 8] * 2)
        assert arena.world.board[2, 0].opaque
        arena.pass_to("A")
        arena.attack("A", (2, 0), dice=[10, 7, 7])
        assert "The closed door at 2,0 is shot apart." in arena.text("Z")
        assert not arena.world.board[2, 0].opaque


def test_unaimed_birdshot_does_one_point_and_is_spent_past_its_range():
    gun = armed({"name": "shotgun", "ammo": "birdshot"})
    near, far = (d20(f"A.Z{'.' * 40} {'.' * gap}K{'.' * (42 - gap)}", A=gun).forecast("A", "Z") for gap in (3, 40))
    assert [len(odds.damage) - 1 for odds in near.friends_at_risk.values()] == [3]  # One point, or a critical's three.
    assert not far.friends_at_risk


def test_an_old_gun_can_jam_while_suppressing():
    assert ask("musket", "suppress").odds.jam > 0 == ask("assault-rifle", "suppress").odds.jam


def test_a_gun_fired_from_its_bipod_leaves_only_a_step():
    arena = d20(LANE, A=armed({"name": "machine-gun", "fittings": ["bipod"]}))
    arena.attack("A", "Z", shots=1, dice=[1])
    assert arena.get("A", Turn).inches == 60


def test_a_gun_with_no_ball_round_pierces_like_a_dumdum_whatever_it_fires():
    guns = (d20(LANE, A=armed({"name": "musket", "ammo": ammo})) for ammo in ("dumdum", "silver"))
    assert [arena.rules.bullet(arena.gun("A")).pierces for arena in guns] == [12, 12]
