import icepool
import numpy as np
import pytest
from scripted import ScriptedDice

from gunfight.dice.expression import Dice, distribution, parse_dice
from gunfight.dice.source import SeededDice


@pytest.mark.parametrize(
    ("written", "dice"),
    [
        ("2d6+1", Dice(2, 6, 1)),
        ("2D6 + 1", Dice(2, 6, 1)),
        ("d8", Dice(1, 8)),
        ("1d4-1", Dice(1, 4, -1)),
        (3, Dice(0, 1, 3)),
    ],
)
def test_dice_are_read_as_people_write_them(written, dice):
    assert parse_dice(written) == dice


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("101d6", "limit of 100 dice"),
        ("1d1001", "limit of 1,000 sides"),
        ("d0", "sides"),
        ("", "such as"),
        ("2d", "at character 2"),
    ],
)
def test_bad_dice_are_refused_with_the_reason(written, complaint):
    with pytest.raises(ValueError, match=complaint):
        parse_dice(written)


@pytest.mark.parametrize(("count", "sides", "exploding"), [(1, 6, 0), (3, 6, 1), (2, 4, 2), (1, 4, 3), (2, 10, 3)])
def test_distributions_agree_with_icepool(count, sides, exploding):
    theirs = count @ icepool.d(sides).explode(range(sides - exploding + 1, sides + 1), depth=40)
    ours = distribution(Dice(count, sides, 0, exploding))
    for result, chance in zip(ours.results[:40].tolist(), ours.chances, strict=False):
        assert chance == pytest.approx(float(theirs.probability(result)), abs=1e-12)


def test_the_largest_pool_allowed_has_the_right_mean():
    assert distribution(Dice(100, 1000)).mean == pytest.approx(50050)


def test_each_die_of_a_pool_explodes_on_its_own():
    assert Dice(2, 4, 0, 1).roll(ScriptedDice([4, 4, 1, 2])) == ((4, 4, 1, 2), 11)


def test_seeded_dice_go_on_from_their_count():
    first = SeededDice(2**64 - 1)
    faces = [first.face(20) for _ in range(600)]
    resumed = SeededDice(2**64 - 1, drawn=300)
    assert [resumed.face(20) for _ in range(300)] == faces[300:]


def test_a_seed_gives_the_same_faces_in_every_release():
    dice = SeededDice(1)
    assert [dice.face(20) for _ in range(8)] == [18, 12, 17, 20, 2, 5, 16, 1]


def test_faces_are_even():
    dice = SeededDice(5)
    counts = np.bincount([dice.face(6) for _ in range(12_000)])
    assert counts[0] == 0
    assert np.abs(counts[1:] - 2000).max() < 150


@pytest.mark.parametrize("written", ["1d6 2", "1 0d6", "1d6+1 0", "1d6\u00a02"])
def test_two_numbers_with_only_a_space_between_are_refused(written):
    with pytest.raises(ValueError, match="only a space"):
        parse_dice(written)


@pytest.mark.parametrize("written", ["1d6 \u2212 1", "1d6\u20131", "1 D 6 - 1", "\uff11d6\uff0d1"])
def test_dice_pasted_from_a_stat_block_are_read_as_meant(written):
    assert parse_dice(written) == Dice(1, 6, -1)
