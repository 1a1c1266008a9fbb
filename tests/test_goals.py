import pytest
from arena import Arena, armed, deployment, with_goal

from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Ending
from gunfight.match.match import Match

HIT = 15


def arena(grid, goal, of=0, **fighters):
    return Arena(grid, scenario=with_goal(grid, goal, of, **fighters))


def fought(grid, goal, of=0, ai=("veteran", "idle"), **fighters):
    match = Match.seated(deployment(grid, "standard", scenario=with_goal(grid, goal, of, **fighters)), 1, ai)
    match.play_out()
    return match


def test_holding_a_place_for_enough_rounds_wins():
    fight = arena("A....Z", {"hold": 2, "at": [[1, 0]]})
    fight.pass_to("A")
    assert not fight.world.clock.ending
    fight.pass_to("A")
    assert fight.world.clock.ending == Ending(0, "held")


def test_a_place_with_an_enemy_beside_it_is_not_held():
    fight = arena("A.Z", {"hold": 1, "at": [[1, 0]]})
    fight.pass_to("A")
    assert not fight.world.clock.ending


def test_getting_enough_fighters_out_wins():
    fight = arena(".AB....Z", {"escape": 2, "at": [[0, 0]]})
    fight.move("A", (0, 0))
    assert (fight.out("A"), fight.world.clock.ending) == ("escaped", None)
    fight.move("B", (0, 0))
    assert fight.world.clock.ending == Ending(0, "escaped")


def test_lasting_the_rounds_wins():
    fight = arena("A....Z", {"survive": 2})
    fight.pass_to("A")
    assert not fight.world.clock.ending
    fight.pass_to("A")
    assert fight.world.clock.ending == Ending(0, "survived")


@pytest.mark.parametrize(("shot", "ending"), [("Z", Ending(0, "ward lost")), ("Y", None)])
def test_losing_the_one_to_be_protected_loses(shot, ending):
    fight = arena("Y...A...Z", {"protect": "Z"}, of=1, Z={"osr": {"hp": 1}}, Y={"osr": {"hp": 1}})
    fight.attack("A", shot, shots=1, dice=[HIT, 4])
    assert fight.world.clock.ending == ending


@pytest.mark.parametrize(("spare", "ending"), [(0, Ending(1, "civilians hurt")), (1, None)])
def test_civilians_hurt_count_against_the_side_that_hit_them(spare, ending):
    fight = arena("K...A...Z", {"spare": spare})
    fight.attack("A", "K", shots=1, dice=[HIT, 2])
    assert fight.world.clock.ending == ending


@pytest.mark.parametrize(("frozen", "runs"), [(False, True), (True, False)])
def test_civilians_run_for_cover_once_someone_is_hurt(frozen, runs):
    fight = Arena("A...Z. ...... ..K... .###.. ......", K={"frozen": frozen})
    fight.pass_to("A")
    assert fight.get("K", Position) == Position((2, 2))
    fight.attack("A", "Z", shots=1, dice=[HIT, 2])
    fight.pass_to("A")
    assert (fight.cell("K")[1] == 4) is runs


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
