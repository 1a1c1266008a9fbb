"""The dice behind the log's sentences."""

import pytest
from arena import Arena, armed, with_goal

from gunfight.engine.state.commands import Draw
from gunfight.match.log.lines import Tone

LANE = "A...Z"


def dice_behind(arena, words):
    return next(line.dice for line in arena.log() if words in line.text)


def test_three_bursts_are_not_called_three_shots():
    arena = Arena(LANE, settings=["weapons.smg.rate=3"], A=armed("smg"))
    arena.attack("A", "Z", "burst", shots=3, dice=[2, 2, 2])
    assert dice_behind(arena, "A fires 3 bursts at Z")[0] == "smg: 15 rounds"


def test_osr_calls_damage_reduction_by_its_name():
    arena = Arena(LANE, Z={"armor": "vest"})
    arena.attack("A", "Z", shots=1, dice=[15, 3])
    assert dice_behind(arena, "fires")[-1].endswith("rolls 3, less 2 for damage reduction = 1")


@pytest.mark.parametrize(("rules", "miss"), [("dcc", [2]), ("fengshui", [1, 5])])
@pytest.mark.parametrize(
    ("weapon", "mode", "rounds"), [("knife", "hurl", []), ("pistol", "single", ["pistol: 1 round"])]
)
def test_only_a_gun_spends_rounds(rules, miss, weapon, mode, rounds):
    arena = Arena(LANE, rules, A=armed(weapon))
    arena.attack("A", "Z", mode, 1, dice=miss)
    assert [line for line in dice_behind(arena, " at Z") if "round" in line] == rounds


@pytest.mark.parametrize(
    ("hp", "dice", "is_said"), [(3, [15, 3, 15, 2], True), (3, [2, 15, 3], False), (30, [15, 3, 15, 2], False)]
)
def test_shots_at_someone_who_may_have_been_felled_already_are_explained(hp, dice, is_said):
    arena = Arena(LANE, Z={"osr": {"hp": hp}})
    arena.attack("A", "Z", shots=2, dice=dice)
    assert ("the whole attack is rolled before Z falls" in dice_behind(arena, "fires")) == is_said


def test_under_dcc_a_musket_leaves_no_smoke_to_spoil_the_answer_in_a_duel():
    arena = Arena(LANE, "dcc", scenario={"opening": "duel"}, A=armed("musket"), Z=armed("musket"))
    arena.play(Draw(arena.ids["A"]))
    arena.play(Draw(arena.ids["Z"]), [18, 12, 2, 2, 10, 5])
    assert dice_behind(arena, "Z fires at A")[1:] == ("shot at A: d20 rolls 2, attack +2 = 4, against 10: miss",)


@pytest.mark.parametrize(("reader", "tone"), [("A", Tone.GOOD), ("Z", Tone.BAD)])
def test_getting_away_is_good_news_for_the_side_that_does_it(reader, tone):
    grid = ".A...Z .B...."
    arena = Arena(grid, scenario=with_goal(grid, {"escape": 2, "at": [[0, 0]]}))
    arena.move("A", (0, 0))
    assert [line.tone for line in arena.log(reader) if "gets away" in line.text] == [tone]
