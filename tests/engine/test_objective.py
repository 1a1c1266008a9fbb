"""An objective that is held for rounds, over osr."""

import pytest
from arena import Arena, with_goal

from gunfight.engine.queries.goals import goal_of
from gunfight.engine.state.world import Ending

HOLD = ["objective.hold=2"]


def after_two_rounds(grid, settings=HOLD, **more):
    arena = Arena(grid, settings=settings, **more)
    arena.pass_to("A")
    assert not arena.world.clock.ending
    arena.pass_to("A")
    return arena


def test_a_side_that_is_alone_at_it_for_enough_rounds_wins_and_both_hear_the_score():
    arena = after_two_rounds("A*.#Z")
    assert arena.world.clock.ending == Ending(0, "held")
    assert any("1 of 2" in line for line in arena.text("Z"))


@pytest.mark.parametrize(
    ("grid", "settings", "scenario"),
    [("A.*.Z", HOLD, {}), ("A*Z", HOLD, {}), ("A*..Z", [], {}), ("A*..Z", HOLD, {"objective": False})],
    ids=["too far", "contested", "switched off", "not in this scenario"],
)
def test_otherwise_nobody_scores(grid, settings, scenario):
    assert goal_of(after_two_rounds(grid, settings, scenario=scenario).world, 0).held == 0


@pytest.mark.parametrize(("must_stand", "held"), [("true", 0), ("false", 2)])
def test_those_who_are_down_hold_it_only_where_the_rules_allow(must_stand, held):
    arena = after_two_rounds("A*..Z", [*HOLD, f"objective.must_stand={must_stand}"], A={"down": True})
    assert goal_of(arena.world, 0).held == held


def test_a_scenarios_own_goals_take_its_place():
    arena = after_two_rounds("A*..Z", scenario=with_goal("A*..Z", {"survive": 9}, 1))
    assert not arena.world.clock.ending
