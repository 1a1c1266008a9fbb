"""The AI plays for its own goal, and against the enemy's."""

import pytest
from arena import armed, deployment, with_goal

from gunfight.engine.queries.fighters import eyes_of
from gunfight.engine.state.world import Ending
from gunfight.match.match import Match


def fought(grid, goal, of=0, ai=("veteran", "idle"), **fighters):
    match = Match.seated(deployment(grid, "standard", scenario=with_goal(grid, goal, of, **fighters)), 1, ai)
    match.play_out()
    return match


def test_the_ai_makes_for_the_exit_and_not_for_the_enemy():
    match = fought("..............A.......Z", {"escape": 1, "at": [[0, 0]]}, Z={"osr": {"hp": 200}})
    assert match.ending == Ending(0, "escaped")
    assert match.view(0).world.clock.round <= 3


def test_the_ai_goes_to_the_place_and_stays():
    match = fought("..............A.#.Z ................+..", {"hold": 3, "at": [[0, 0]]})
    assert match.ending == Ending(0, "held")


def test_the_ai_comes_to_stop_an_enemy_who_is_holding_a_place():
    grid = "A........#......... ...............#..Z"
    match = fought(grid, {"hold": 6, "at": [[18, 1]]}, of=1, A=armed("smg"))
    assert match.ending.winner == 0


@pytest.mark.parametrize(("goal", "guards"), [({"escape": 1, "at": [[0, 0]]}, True), ({"spare": 1}, False)])
def test_the_ai_falls_back_on_the_exit_that_an_unseen_enemy_needs(goal, guards):
    grid = "..........A.....#... ................+..Z"
    match = Match.seated(deployment(grid, "standard", scenario=with_goal(grid, goal, 1)), 1, ("veteran", "idle"))
    while match.acting:
        match.play(match.think())
    assert (match.think().to[0] < 10) is guards


def test_the_ai_shoots_the_ward_first():
    for ward, other in ("Z", "Y"), ("Y", "Z"):
        match = fought("Y....A....Z", {"protect": ward}, of=1, A=armed("rifle"))
        assert match.ending == Ending(0, "ward lost"), other


@pytest.mark.parametrize(
    ("theirs", "guards"),
    [({"escape": 1, "at": [[0, 0]]}, True), ({"hold": 3, "at": [[0, 0]]}, True), ({"spare": 1}, False)],
)
def test_a_side_that_has_only_to_last_goes_back_to_a_place_that_the_enemy_needs(theirs, guards):
    grid = "..............A.#...Z"
    first, second = with_goal(grid, theirs, 1)["side"]
    scenario = {"side": [first | {"goal": {"survive": 3}}, second]}
    match = Match.seated(deployment(grid, "standard", scenario=scenario), 1, ("veteran", "idle"))
    match.play_out()
    assert (eyes_of(match.view(0).world, 0)[0].cell[0] <= 6) is guards
