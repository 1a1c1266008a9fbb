"""Gun rules from published games and blogs, written in the rule language.

A rule's text is in docs/cookbook.md, or else in published/. What it should do is worked out here with icepool, from the
rule as a table would play it. Under `osr` the fighters hit on 8 or more, save on 15 and have 11 hit points. Under
`blank` they hit on 10 or more and have 10.
"""

from collections import Counter
from itertools import accumulate
from math import sqrt
from pathlib import Path

import icepool
import pytest
from arena import Arena, armed, conditions, only
from icepool import Die, d, d4, d6, d8, d10, d20, d100, highest, lowest
from recipes import RECIPES, pasted

from gunfight.dice.source import SeededDice
from gunfight.engine.attack.rolling import roll_out
from gunfight.engine.attack.tree import Drop, Jam
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Initiative

TRIALS = 800
BESIDE, NEAR, FAR = "AZ", "A...Z", "A.........Z"
"""5, 20 and 50 ft."""
MELEE = "A...ZB"
CROWD = "A....ZB ......Y"
"""25 ft, with a friend and an enemy beside the target."""
MUSKET, TOUGH = armed("musket"), {"osr": {"hp": 60}, "blank": {"hp": 60}}

OSR_D6, OSR_D10 = d6.explode(depth=15), d10.explode(depth=12)
NOTHING = Die([0])


@pytest.fixture
def fight(tmp_path):
    def under(name, grid=NEAR, **more):
        path = pasted(name, tmp_path) if name in RECIPES else Path(__file__).parent / "published" / f"{name}.toml"
        return Arena(grid, str(path), **more)

    return under


def chance(event):
    return float(event.probability(True))


def hit(lands, damage):
    return lands.if_else(damage, 0)


def less(damage, amount):
    return highest(damage - amount, 0)


def assert_odds(arena, damage, mode="single", shots=1, *, others=None, drop=None, jam=0, effects=None):
    """A's attack on Z does this, both when it is solved and when it is rolled.

    `others` is the damage to anyone else. `drop` is needed only where damage is not all that drops the target.
    `effects` gives the chance of each effect, by some of its words.
    """
    forecast, target = arena.forecast("A", "Z", mode, shots), arena.ids["Z"]
    given = {"Z": damage} | (others or {})
    damages = {fighter: given.get(name, NOTHING) for name, fighter in arena.ids.items()}
    drop = chance(damage >= forecast.endurance(target)) if drop is None else drop
    effects = effects or {}

    for fighter, die in damages.items():
        solved = dict(enumerate(forecast.odds_for(fighter).damage))
        for amount in {*solved, *die}:
            assert solved.get(amount, 0) == pytest.approx(float(die.probability(amount)), abs=1e-10), amount
    assert (forecast.odds.drop, forecast.odds.jam) == pytest.approx((drop, jam), abs=1e-10)
    for words, expected in effects.items():
        assert [shown for effect, shown in forecast.effects.items() if words in effect] == pytest.approx([expected])

    amounts, happened = rolled(forecast, effects)
    for fighter, die in damages.items():
        assert_same_spread([taken[fighter] for taken in amounts], die)
    for what, expected in ({"drop": drop, "jam": jam} | effects).items():
        # Four standard errors.
        assert abs(happened[what] / TRIALS - expected) <= 4 * sqrt(expected * (1 - expected) / TRIALS) + 1e-9, what


def rolled(forecast, effects):
    """The damage to each fighter in each trial, and the number of trials with a drop, a jam or each effect."""
    dice, amounts, happened = SeededDice(1), [], Counter()
    for _ in range(TRIALS):
        taken, seen = Counter(), set()
        for fighter, result in roll_out(forecast.plan.step, dice, forecast.command.actor, forecast.mark):
            match result:
                case e.Harmed():
                    taken[fighter] += result.amount
                case Drop() if fighter == forecast.mark:
                    seen.add("drop")
                case Jam():
                    seen.add("jam")
                case e.Applied():
                    seen.update(words for words in effects if words in f"{result.rule}: {result.says}")
        if taken[forecast.mark] >= forecast.endurance(forecast.mark):
            seen.add("drop")
        amounts.append(taken)
        happened.update(seen)
    return amounts, happened


def assert_same_spread(amounts, die):
    """Every amount is possible, and they pass the Kolmogorov-Smirnov test at about 1 in 1,000."""
    counts = Counter(amounts)
    assert all(die.quantity(amount) for amount in counts)
    gaps = accumulate(counts[amount] / TRIALS - float(die.probability(amount)) for amount in die)
    assert max(map(abs, gaps)) < 2 / sqrt(TRIALS)


def refusal(arena, mode="single"):
    with pytest.raises(Illegal) as refused:
        arena.attack("A", "Z", mode, 1)
    return str(refused.value)


def spend_turns(arena, *actions):
    """A does one thing in each of their next turns, and cannot fire in any of them, before or after."""
    for action in actions:
        arena.pass_to("A")
        assert refusal(arena)
        arena.act("A", action)
        assert refusal(arena)
    arena.pass_to("A")


def supply(arena):
    return dict(arena.gun("A").counts).get("supply")


# To hit


def test_a_gun_treats_armor_class_as_2_worse(fight):
    arena = fight("piercing", Z={"armor": "chain"})
    assert_odds(arena, hit(d20 + 2 >= 12 - 2, OSR_D6))


def test_aiming_gives_advantage_on_the_first_shot_alone(fight):
    arena, plain = fight("careful-aim"), hit(d20 >= 8, OSR_D6)
    assert_odds(arena, plain)
    arena.act("A", "aim", "Z")
    arena.pass_to("A")
    assert_odds(arena, hit(highest(d20, d20) >= 8, OSR_D6) + plain, shots=2)


@pytest.mark.parametrize(
    ("grid", "down", "modifier"),
    [(NEAR, False, 0), (NEAR, True, -2), (BESIDE, True, 2), ("A..xZ", False, -2), ("A..:Z", False, -4)],
)
def test_lying_down_and_cover_change_the_roll(fight, grid, down, modifier):
    assert_odds(fight("keeping-low", grid, Z={"down": down}), hit(d20 + modifier >= 10, d6))


@pytest.mark.parametrize(("grid", "rounds", "skill"), [(NEAR, 2, 45), (NEAR, 10, 70), (FAR, 2, 22), (FAR, 10, 35)])
def test_each_bullet_adds_5_percent_up_to_double_and_long_range_halves_that(fight, grid, rounds, skill):
    assert_odds(fight("five-percent", grid), hit(d100 <= skill, d6), f"hose-{rounds}")


def test_there_is_no_shot_past_twice_the_base_range(fight):
    assert "twice" in refusal(fight("five-percent", "A............Z"))


@pytest.mark.parametrize(
    ("grid", "keep", "tens_dice"), [("A.Z", min, 2), ("A..xZ", max, 2), ("AxZ", min, 1), (NEAR, min, 1)]
)
def test_bonus_and_penalty_dice_are_second_tens_dice_and_cancel(fight, grid, keep, tens_dice):
    def read(units, *tens):
        return keep(10 * ten + units or 100 for ten in tens)

    percentile = icepool.map(read, *[d10 - 1] * (1 + tens_dice))
    assert_odds(fight("tens-dice", grid), hit(percentile <= 45, d6))


# Damage and armor


@pytest.mark.parametrize(("gun", "damage"), [("revolver", highest(d6, d6)), ("pistol", d6)])
def test_heavy_rounds_take_the_better_of_two_damage_rolls(fight, gun, damage):
    assert_odds(fight("heavy-rounds", A=armed(gun)), hit(d20 >= 10, damage))


@pytest.mark.parametrize(("armor", "soak"), [("none", 0), ("vest", d4), ("plate-carrier", d8)])
def test_armor_soaks_a_die(fight, armor, soak):
    assert_odds(fight("soak-die", A=armed("rifle"), Z={"armor": armor}), hit(d20 >= 10, less(d10, soak)))


def test_armor_worn_by_one_shot_stops_less_of_the_next(fight):
    def shot(taken, stops):
        through = hit(d20 >= 10, less(d6, stops))
        return through.map(lambda amount: (taken + amount, stops - 1 if amount and stops else stops))

    arena = fight("worn-armor", settings=["modes.rapid.shots=4"], Z={"armor": "vest"})
    assert_odds(arena, Die([(0, 3)]).map(shot, star=True, repeat=4).marginals[0], "rapid", 4)


def test_armor_wears_only_when_damage_gets_through_and_stays_worn(fight):
    arena, taken = fight("worn-armor", Z={"armor": "vest"}), []
    for damage in 3, 4, 3, 3, 1, 1:
        arena.attack("A", "Z", dice=[10, damage])
        taken.append(arena.wounds("Z"))
        arena.pass_to("A")
    assert taken == [0, 1, 2, 4, 5, 6]


def test_a_heavy_hit_drops_whoever_fails_a_save(fight):
    damage = hit(d20 >= 8, OSR_D6)
    dropped = icepool.map(lambda amount, save: amount >= 11 or (amount >= 6 and save < 15), damage, d20)
    assert_odds(fight("stopping-power"), damage, drop=chance(dropped))


def test_a_critical_rolls_for_its_place(fight):
    def shot(face, place):
        return 0 if face < 8 else OSR_D6 * 2 if face == 20 and 4 <= place <= 7 else OSR_D6

    dropped = icepool.map(lambda face, place: (face, place) == (20, 8) or shot(face, place) >= 11, d20, d8)
    places = {"thigh": 3 / 160, "chest": 4 / 160, "eyes": 1 / 160}
    assert_odds(fight("hit-locations"), icepool.map(shot, d20, d8), drop=chance(dropped), effects=places)


def test_a_leg_wound_slows_its_victim_for_two_turns(fight):
    arena = fight("hit-locations", "A...Z........")
    arena.attack("A", "Z", shots=1, dice=[20, 2, 3])
    for x in 4, 6:
        arena.pass_to("Z")
        with pytest.raises(Illegal):
            arena.move("Z", (x + 3, 0))
        arena.move("Z", (x + 2, 0))
    arena.pass_to("Z")
    arena.move("Z", (12, 0))
    assert conditions(arena, "Z") == {}


@pytest.mark.parametrize(("gun", "punch"), [("holdout", -1), ("rifle", 1)])
def test_the_place_of_a_wound_changes_its_severity(fight, gun, punch):
    def wound(place, severity):
        severity += punch + (1 if place >= 15 else -1 if place <= 8 else 0)
        return "graze" if severity < 0 else "flesh" if severity <= 2 else "grave" if severity <= 5 else "killing"

    wounds = (d20 >= 10).if_else(icepool.map(wound, d20, d6), "none")
    effects = {words: float(wounds.probability(words)) for words in wounds if words != "none"}
    damage = wounds.map({"none": 0, "graze": 0, "flesh": 3, "grave": 7, "killing": 7})
    assert_odds(fight("wound-tables", A=armed(gun)), damage, drop=effects["killing"], effects=effects)


def test_of_several_attackers_only_the_highest_die_counts(fight):
    arena = fight("best-hit", "A...Z B.... D....", Z=TOUGH)
    assert_odds(arena, d6)
    arena.attack("B", "Z", dice=[1, 4])
    assert_odds(arena, highest(d6, 4) - 4)
    arena.attack("D", "Z", dice=[1, 2])
    arena.attack("A", "Z", dice=[1, 5])
    assert arena.wounds("Z") == 5
    arena.until("Z")
    arena.pass_to("A")
    arena.attack("A", "Z", dice=[1, 3])
    assert arena.wounds("Z") == 5 + 3


# Others in the way


def test_a_miss_into_a_melee_attacks_the_friend(fight):
    friend = hit(d20 < 10, hit(d20 >= 10, d6))
    assert_odds(fight("second-roll", MELEE), hit(d20 >= 10, d6), others={"B": friend})


def test_a_miss_by_4_or_more_hits_the_friend(fight):
    assert_odds(fight("wild-shot", MELEE), hit(d20 >= 10, d6), others={"B": hit(d20 <= 6, d6)})


def test_a_target_in_contact_is_harder_to_hit_and_a_miss_may_hit_the_others(fight):
    assert_odds(fight("crowd"), hit(2 @ d6 >= 8, d6))
    struck = hit(2 @ d6 - 2 < 8, hit(d6 >= 4, d6))
    assert_odds(fight("crowd", MELEE), hit(2 @ d6 - 2 >= 8, d6), others={"B": struck})
    either = hit(d(2) == 1, struck)
    assert_odds(fight("crowd", CROWD), hit(2 @ d6 - 2 >= 8, d6), others={"B": either, "Y": either})


def test_shot_spreads_to_everyone_beside_a_far_target(fight):
    assert_odds(fight("spreading-shot", MELEE, A=armed("shotgun")), hit(d20 >= 10, 4 @ d6))
    spread = hit(d20 + 1 >= 10, 2 @ d6)
    assert_odds(fight("spreading-shot", CROWD, A=armed("shotgun")), spread, others={"B": spread, "Y": spread})


def test_spread_shot_does_the_same_to_a_bystander_who_is_nearer_than_the_target(fight):
    spread = hit(d20 + 1 >= 10, 2 @ d6)
    assert_odds(fight("spreading-shot", "A...YZ", A=armed("shotgun")), spread, others={"Y": spread})


# Automatic fire


@pytest.mark.parametrize(
    ("rounds", "bonus", "extra"), [(3, 1, 1), (4, 1, d6), (10, 2, 2 @ d6), (20, 3, 3 @ d6), (100, 4, 4 @ d6)]
)
def test_a_burst_adds_to_the_roll_or_to_the_damage(fight, rounds, bonus, extra):
    arena = fight("two-bursts", A=armed("machine-gun"))
    assert_odds(arena, hit(2 @ d6 + bonus >= 8, d10), f"loose-{rounds}")
    assert_odds(arena, hit(2 @ d6 >= 8, d10 + extra), f"tight-{rounds}")
    arena.attack("A", "Z", f"loose-{rounds}", dice=[1, 1])
    assert arena.gun("A").loaded == 100 - rounds


def test_one_roll_scores_another_hit_for_each_recoil_of_margin(fight):
    arena = fight("long-burst", A=armed("smg"))
    for rounds in 5, 10:
        hits = lowest(d20.map(lambda face: len(range(10, face + 1, 2))), rounds)
        assert_odds(arena, hits @ d6, f"rip-{rounds}")
    assert refusal(arena, "rip-15")


@pytest.mark.parametrize(
    ("grid", "loaded", "die", "each"),
    [(NEAR, 15, highest(d20, d20), 2), (FAR, 15, d20, 3), (NEAR, 3, d20, 2), (FAR, 3, lowest(d20, d20), 3)],
)
def test_ten_rounds_have_advantage_and_hit_more_often_the_better_the_roll(fight, grid, loaded, die, each):
    arena = fight("ten-rounds", grid, settings=[f"weapons.pistol.capacity={loaded}"])
    hits = lowest(die.map(lambda face: len(range(14, face + 1, each))), loaded)
    assert_odds(arena, hits @ d6, "hose")
    assert arena.forecast("A", "Z", "hose").plan.bullets == min(loaded, 10)


# Ammunition dice


def test_the_supply_die_shrinks_until_the_gun_is_dry(fight):
    arena = fight("supply-die")
    for sides in 8, 6, 4:
        assert_odds(arena, hit(d20 >= 10, d6), effects={"fewer rounds": 2 / sides})
        for face in 3, 2:
            arena.attack("A", "Z", dice=[1, face])
            arena.pass_to("A")
        assert supply(arena) == sides - 2
    assert refusal(arena) == "The ammunition has run out."


def test_a_sure_hit_costs_a_roll_of_the_supply_die(fight):
    arena = fight("sure-hit", A={"dex": 12})
    assert_odds(arena, hit(d20 < 12, d6))
    assert_odds(arena, d6, "hose", effects={"fewer rounds": 2 / 6})
    for left in 4, 2:
        arena.attack("A", "Z", "hose", dice=[20, 2, 3])
        assert supply(arena) == left
        arena.pass_to("A")
    assert arena.wounds("Z") == 6
    assert refusal(arena) == "The ammunition has run out."


@pytest.mark.parametrize("dice", [1, 2, 3])
def test_each_damage_die_costs_a_roll_of_the_supply_die_as_the_last_roll_left_it(fight, dice):
    sides, effects = Die([6]), {}
    for words in ["one runs low", "two runs low", "three runs low"][:dice]:
        effects[words] = chance(sides.map(lambda size: size >= 4 and d(size) <= 2))
        sides = sides.map(lambda size: size if size < 4 else (d(size) <= 2).if_else(size - 2, size))
    assert_odds(fight("best-of-three"), d6.highest(dice), f"hose-{dice}", effects=effects)


def test_the_supply_die_can_shrink_twice_in_one_burst(fight):
    arena = fight("best-of-three")
    arena.attack("A", "Z", "hose-3", dice=[1, 2, 5, 3, 1, 4, 2])
    assert (arena.wounds("Z"), supply(arena)) == (5, 2)


# Misfires


def test_a_flintlock_misfires_on_1_to_3_even_in_the_best_hands(fight):
    marksman = {"osr": {"attack": 9}}
    arena = fight("flintlock", A=MUSKET | marksman)
    assert_odds(arena, hit(d20 > 3, OSR_D10), jam=3 / 20, effects={"flash in the pan": 3 / 20})
    assert_odds(fight("flintlock", A=marksman), hit(d20 > 1, OSR_D6))


def test_a_fouled_musket_is_cleaned_for_1d6_turns_and_then_loaded(fight):
    arena = fight("fouling", A=MUSKET)
    assert_odds(arena, hit(d20 >= 8, OSR_D10), jam=1 / 20)
    arena.attack("A", "Z", dice=[1, 4])
    spend_turns(arena, *["clear"] * 4, *["reload"] * 3)
    assert arena.attack("A", "Z", dice=[2])


def test_a_malfunction_ends_the_string_and_is_likelier_in_a_burst(fight):
    arena = fight("malfunctions", A=armed("smg") | {"osr": {"attack": 8}})
    assert_odds(arena, hit(d20 > 1, OSR_D6), jam=1 / 40, effects={"ammunition": 1 / 40})

    damage = d6.explode([5, 6], depth=24)
    goes_wrong = chance(lowest(d20, d20) <= 3)
    effects = {"ammunition": goes_wrong * 3 / 6, "stuck": goes_wrong * 2 / 6, "snapped": goes_wrong / 6}
    assert_odds(arena, hit(d20 > 3, damage + hit(d20 > 3, damage)), "burst", 2, jam=goes_wrong / 2, effects=effects)


@pytest.mark.parametrize(("face", "remedy"), [(3, "reload"), (4, "clear")])
def test_a_dud_needs_a_reload_and_a_jam_needs_clearing(fight, face, remedy):
    arena = fight("malfunctions")
    arena.attack("A", "Z", shots=2, dice=[1, face])
    spend_turns(arena, remedy)
    assert arena.attack("A", "Z", shots=1, dice=[2])


def test_a_broken_gun_cannot_be_cleared(fight):
    arena = fight("malfunctions")
    arena.attack("A", "Z", shots=2, dice=[1, 6])
    arena.pass_to("A")
    assert "broken" in refusal(arena)
    with pytest.raises(Illegal):
        arena.act("A", "clear")


@pytest.mark.parametrize(("gunsmith", "span"), [(0, 6), (1, 4)])
def test_a_misfire_cracks_the_gun_for_the_next_shot_and_for_good(fight, gunsmith, span):
    # At +7, every face above the span hits.
    arena = fight("cracked-gun", A=armed("revolver", gunsmith=gunsmith, osr={"attack": 7}))
    cracked = hit(d20 > span, less(OSR_D6, 2))
    assert_odds(arena, (d20 <= 2).if_else(cracked, OSR_D6 + hit(d20 > 2, OSR_D6)), shots=2)
    arena.attack("A", "Z", shots=1, dice=[2])
    arena.pass_to("A")
    assert_odds(arena, cracked, effects={"misfire": span / 20})


def test_a_cracked_gun_is_harder_to_hit_with(fight):
    arena = fight("cracked-gun", A=armed({"name": "pistol", "cracked": 1}))
    assert_odds(arena, hit(d20 - 2 >= 8, less(OSR_D6, 2)))


@pytest.mark.parametrize(("grid", "chamber"), [(NEAR, hit(lowest(d20, d20) >= 10, d6)), (FAR, NOTHING)])
def test_a_chain_fire_sets_off_more_chambers_and_wrecks_the_revolver(fight, grid, chamber):
    damage = d20.map(lambda face: hit(d20 <= 9, d(2) @ chamber) if face == 1 else d6 if face >= 10 else 0)
    assert_odds(fight("chain-fire", grid, A=armed("revolver")), damage, jam=9 / 400)


def test_a_chain_fire_does_not_start_another(fight):
    arena = fight("chain-fire", A=armed("revolver"))
    arena.attack("A", "Z", dice=[1, 9, 1, 20, 2, 10, 15, 4])
    assert (arena.wounds("Z"), arena.gun("A").fault) == (4, "broken")


# Time


def test_an_arquebus_fires_once_in_three_rounds(fight):
    arena = fight("slow-loading", A=armed({"name": "musket", "reloads": 3}))
    assert_odds(arena, hit(d20 >= 8, OSR_D10))
    for number in 1, 4, 7:
        assert arena.world.clock.round == number
        arena.attack("A", "Z", dice=[2])
        spend_turns(arena, "reload", "reload")


def test_a_ready_gun_acts_at_dexterity_plus_50(fight):
    arena = fight("ready-gun", settings=["turns.reroll=true"], A=armed("musket", dex=8), Z=armed("sword", dex=16))
    assert [arena.get(who, Initiative).totals[0] for who in "AZ"] == [58, 16]
    arena.attack("A", "Z", dice=[1])
    arena.until("Z")
    began = only(e.TurnBegan, arena.play(arena.end("Z")))
    assert (arena.world.clock.round, began) == (2, [e.TurnBegan(arena.ids["Z"])])
