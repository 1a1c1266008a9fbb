"""Goals that win or lose a fight, and civilians."""

import pytest
from arena import Arena, with_goal

from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Ending

HIT = 15


def arena(grid, goal, of=0, **fighters):
    return Arena(grid, scenario=with_goal(grid, goal, of, **fighters))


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
