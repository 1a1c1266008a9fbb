"""Every form of dice and formula, through `gunfight dice`."""

import random
from itertools import product

import icepool
import pytest
from commands import as_json, gunfight
from icepool import d, d4, d6, d8, d20
from scripted import ScriptedDice

from gunfight.dice.expression import distribution, parse_dice


def exploding(die, *faces):
    return die.explode(faces or None, depth=22)


FORMS = {
    "2d6+1": 2 @ d6 + 1,
    "9+2d6": 2 @ d6 + 9,
    "1d8+1D6": d8 + d6,
    "d6-d6": d6 - d6,
    "d6 \u2212 d4 \u2013 1": d6 - d4 - 1,
    "d%": d(100),
    "3W6": 3 @ d6,
    "2d6*2": (2 @ d6) * 2,
    "1d6x10": d6 * 10,
    "2d6\u00d72": (2 @ d6) * 2,
    "(d8+1)/2": (d8 + 1) // 2,
    "d8/3*3": d8 // 3 * 3,
    "(d6-4)/2": (d6 - 4) // 2,
    "2d6ro1": 2 @ d6.reroll([1], depth=1),
    "2d6ro<=2": 2 @ d6.reroll([1, 2], depth=1),
    "d6!": exploding(d6),
    "d8!>=7": exploding(d8, 7, 8),
    "d6! >= 7": (exploding(d6) >= 7).if_else(1, 0),
    "2d20kh1": d20.highest(2),
    "2d20kl": d20.lowest(2),
    "4d6dl1": d6.highest(4, 3),
    "3d6dh": d6.lowest(3, 2),
    "2d6kh5": 2 @ d6,
    "2d6dl2": icepool.Die([0]),
    "5d6cs>=5": 5 @ (d6 >= 5).if_else(1, 0),
    "2d6!kh1": exploding(d6).highest(2),
    "3d6ro1kl2cs>3": d6.reroll([1], depth=1)
    .pool(3)
    .lowest(2)
    .expand()
    .map(lambda kept: sum(x > 3 for x in kept), star=False),
    "d6ro1!": d6.reroll([1], depth=1).map({6: 6 + exploding(d6)}),
    "(d4-1)d6": (d4 - 1) @ d6,
    "d(d4-2)": (d4 - 2).map(lambda sides: d(sides) if sides > 0 else 0),
    "min(d6, d8, 4)": icepool.lowest(d6, d8, icepool.Die([4])),
    "max(d8!, d6!)": icepool.highest(exploding(d8), exploding(d6)),
    "abs(d6-d6)": abs(d6 - d6),
    "d8 if d6 > 4 else -d4": (d6 > 4).if_else(d8, -d4),
    "6/(d4-1) if 0 else 1": icepool.Die([1]),
    "(d6 != 3) + (d6 == 3) + (d6 < 3) + (d6 <= 3)": sum(
        one.if_else(1, 0) for one in (d6 != 3, d6 == 3, d6 < 3, d6 <= 3)
    ),
    "d6 > 2 and not d6 > 4 or d6 == 1": (((d6 > 2) & (d6 <= 4)) | (d6 == 1)).if_else(1, 0),
    "d6 in [1, 2, 2]": (d6 <= 2).if_else(1, 0),
    "[5, 7][d4 - 1]": d4.map({1: 5, 2: 7, 3: 0, 4: 0}),
    "count([d6, d6], 6)": 2 @ (d6 == 6).if_else(1, 0),
}


@pytest.mark.parametrize("text", FORMS)
def test_each_form_has_the_chances_that_icepool_gives(text):
    (ours,), theirs = as_json("dice", text), FORMS[text]
    assert (ours["dice"], ours["mean"]) == (text, pytest.approx(float(theirs.mean())))
    for amount in {*map(int, ours["chances"]), *theirs.outcomes()}:
        assert ours["chances"].get(str(amount), 0) == pytest.approx(float(theirs.probability(amount)), abs=1e-12)


def formula(choices, depth=0):
    """Every die in it is a d2, and it has no more than three."""
    if depth == 2:
        return choices.choice(["-2", "0", "3", "2*2"])
    shapes = "{} + {}", "{} - {}", "{} * {}", "{} / 2 - {}", "-({}) - {}", "max({}, {})", "({} < {})", "(not {}) + {}"
    shapes += "({} if d2 > 1 else {})", "({} and {})", "({} in [1, {}])", "({}) * d2 + ({})"
    return choices.choice(shapes).format(formula(choices, depth + 1), formula(choices, depth + 1))


def test_a_formula_means_the_same_rolled_solved_and_as_the_log_writes_it():
    choices = random.Random(3)
    for _ in range(150):
        text = formula(choices)
        dice = parse_dice(text)
        rolled = [dice.roll(ScriptedDice(faces))[1] for faces in product([1, 2], repeat=3)]
        for solved in distribution(dice), distribution(parse_dice(str(dice))):
            chances = dict(zip(solved.results.tolist(), solved.chances, strict=True))
            assert all(chances[result] == pytest.approx(rolled.count(result) / 8) for result in rolled), text


def test_suffixes_apply_in_order_when_rolled():
    # The 1 is rolled again for a 6, which explodes to 8. The best two are 8 and 5.
    assert parse_dice("3d6ro1!kh2cs>=6").roll(ScriptedDice([1, 6, 2, 5, 3])) == ((1, 6, 2, 5, 3), 1)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("d8!>7", "write !>="),
        ("d6!>=7", "no face 7"),
        ("1d6 2", "only a space"),
        ("2d20 kh1", "no spaces"),
        ("2d6kh1!", "in the order"),
        ("d6*1.5", "divide by 2"),
        ("d6 = 3", "write =="),
        ("1 < d6 < 4", "two things at a time"),
        ("(d6+1", "bracket"),
        ("mx(d6, d8)", "'max'"),
        ("6/(d4-1)", "divides by zero"),
        ("d6 + 'a'", "is text"),
        ("d1!", "never stop"),
        ("feet + d6", "only in a rule"),
        ("__import__('os')", "function"),
        ("101d6kh1", "limit of 100 dice"),
        ("(d6*20)d6", "limit of 100 dice"),
        ("d1001!", "limit of 1,000 sides"),
        ("d6*1000000000", "limit of 1,000,000,000"),
        ("+".join(["d6"] * 200), "limit of 500 characters"),
        ("abs(" * 60 + "1" + ")" * 60, "limit of 50"),
        ("d1000*d1000*d1000", "more cases than the limit"),
        ("(d20)d(d1000)kh1", "more cases than the limit"),
        ("100d1000kh50", "too much to work out"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_refused_with_advice(text, advice):
    ran = gunfight("dice", text)
    assert ran.status != 0
    assert advice in ran.err


def test_dice_are_drawn_with_the_chance_of_at_least_each_amount_and_compared():
    lines = [line.split() for line in gunfight("dice d4 2d2").out.splitlines()]
    assert ["d4:", "mean", "2.50"] in lines
    assert ["3", "50.0%", "75.0%", "#" * 40] in lines
    assert lines[-2:] == [["3", "50.0%", "75.0%"], ["4", "25.0%", "25.0%"]]
