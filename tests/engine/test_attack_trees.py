"""Attacks of the kinds that other games have. Each is solved, rolled, and checked against icepool."""

import icepool
import pytest
from icepool import d4, d6, d8, d20, d100

from gunfight.dice.expression import D20, Dice
from gunfight.dice.modifiers import Modifier
from gunfight.dice.source import SeededDice
from gunfight.engine.attack.odds import odds
from gunfight.engine.attack.rolling import roll_out
from gunfight.engine.attack.tree import (
    SHOOTER,
    Drop,
    Harm,
    Jam,
    Kept,
    On,
    Outcome,
    Roll,
    Shot,
    Volley,
    at_least,
    chance,
    each,
    table,
)
from gunfight.engine.state.events import Harmed, RollKind
from gunfight.match.log.wording import percent
from gunfight.rules.rolls import save, to_hit

GUNMAN, FIRST, SECOND = 0, 1, 2
TRIALS = 6000


def harm(count, sides, **more):
    return Harm("test", (Dice(count, sides),), **more)


def assert_both_readings_match(step, theirs, fighter=FIRST):
    ours = odds(step, 10, fighter, FIRST, GUNMAN)
    assert ours.damage.sum() == pytest.approx(1)
    for amount, ours_says in enumerate(ours.damage):
        assert ours_says == pytest.approx(float(theirs.probability(amount)), abs=1e-12)
    dice, total = SeededDice(7), 0
    for _ in range(TRIALS):
        results = roll_out(step, dice, GUNMAN, FIRST)
        total += sum(result.amount for who, result in results if who == fighter and isinstance(result, Harmed))
    assert total / TRIALS == pytest.approx(ours.mean_damage, abs=4 * theirs.sd() / TRIALS**0.5)
    return ours


def test_a_volley_that_can_jam():
    outcomes = (
        Outcome("natural 1", chance("jam", 50, Jam()), faces=(1, 1)),
        Outcome("hit", harm(2, 4), margin=at_least(0), success=True),
        Outcome("miss"),
    )
    bullet = Shot(0, 1, Roll("test", RollKind.ATTACK, D20, outcomes, against=12))

    def rest(left):
        if not left:
            return icepool.Die([0])
        after = rest(left - 1)
        return d20.map(lambda face: (d100 <= 50).if_else(0, after) if face == 1 else after + (2 @ d4) * (face >= 12))

    ours = assert_both_readings_match(Volley((bullet,) * 5), rest(5))
    assert ours.jam == pytest.approx(1 - 0.975**5)


def test_what_follows_a_volley_depends_on_how_far_it_got():
    shot = Shot(0, 1, chance("jam", 50, Jam()))
    volley = Volley((shot,) * 3, tuple(On(SECOND, Harm("test", (Dice(0, 1, fired),))) for fired in (1, 2, 3)))
    assert_both_readings_match(volley, icepool.Die({1: 2, 2: 1, 3: 1}), SECOND)


def test_a_critical_table():
    rows = [
        ("graze", harm(1, 8, halved=True)),
        ("deep", each(harm(1, 8), harm(2, 6))),
        ("mortal", each(harm(1, 8), save("test", 11, Drop("dead")))),
        ("backfire", On(SHOOTER, harm(1, 4))),
    ]
    outcomes = (
        Outcome("critical", table("test", rows), faces=(19, 20), success=True),
        Outcome("hit", harm(1, 8), margin=at_least(0), success=True),
        Outcome("miss"),
    )
    step = Roll("test", RollKind.ATTACK, D20, outcomes, (Modifier("attack", 2),), 13)
    critical = d4.map({1: (d8 // 2).clip(1, None), 2: d8 + 2 @ d6, 3: d8, 4: 0})
    theirs = d20.map(lambda face: critical if face >= 19 else d8 * (face >= 11))
    ours = assert_both_readings_match(step, theirs)
    assert ours.drop == pytest.approx(float(theirs.probability(">=", 10)) + 0.1 * 0.25 * 0.5)
    assert_both_readings_match(step, (icepool.d(40) == 1).if_else(d4, 0), GUNMAN)


def one_roll_for_all():
    def against(fighter, ac):
        damage = Harm("test", (), plus=Kept("spray"))
        hit = save("test", 10, damage, Harm("test", (), plus=Kept("spray"), halved=True))
        outcomes = Outcome("hit", hit, margin=at_least(0), success=True), Outcome("miss")
        return On(fighter, Roll("test", RollKind.ATTACK, Kept("attack"), outcomes, against=ac))

    both = Outcome("", each(against(FIRST, 12), against(SECOND, 15)))
    spray = Roll("test", RollKind.TABLE, Dice(3, 6), (both,), keep="spray")
    return Roll("test", RollKind.ATTACK, D20, (Outcome("", spray),), (Modifier("attack", 2),), keep="attack")


@pytest.mark.parametrize(("fighter", "ac"), [(FIRST, 12), (SECOND, 15)])
def test_one_roll_against_several_targets(fighter, ac):
    theirs = (d20 + 2 >= ac).if_else((d20 >= 10).if_else(3 @ d6 // 2, 3 @ d6), 0)
    assert_both_readings_match(one_roll_for_all(), theirs, fighter)


def test_one_roll_never_hits_the_harder_target_alone():
    dice = SeededDice(3)
    struck = {
        tuple(who for who, result in roll_out(one_roll_for_all(), dice, GUNMAN, FIRST) if isinstance(result, Harmed))
        for _ in range(300)
    }
    assert struck == {(), (FIRST,), (FIRST, SECOND)}


def test_damage_by_margin():
    wounds = Harm("test", (Dice(0, 1, 10),), plus=Kept("attack", less=13), least=0, soak=12)
    outcomes = Outcome("hit", wounds, margin=at_least(0), success=True), Outcome("miss")
    step = Roll("test", RollKind.ATTACK, Dice(2, 6), outcomes, (Modifier("guns", 7),), 13, keep="attack")
    theirs = (2 @ d6 + 7 - 13).map(lambda margin: max(0, 10 + margin - 12) if margin >= 0 else 0)
    ours = assert_both_readings_match(step, theirs)
    assert ours.hit == pytest.approx(26 / 36), "a hit that does no damage is still a hit"


def test_zero_and_a_hundred_percent_are_kept_for_certainties():
    exploding = Harm("test", (Dice(1, 6, 0, 1),))
    assert percent(odds(exploding, 5000).drop) == "<1%"
    assert percent(odds(harm(1, 6), 7).drop) == "0%"
    assert percent(odds(harm(1, 6), 1).drop) == "100%"
    assert percent(odds(each(*[to_hit("test", (), 2, harm(1, 6))] * 40), 1).hit) == ">99%"
