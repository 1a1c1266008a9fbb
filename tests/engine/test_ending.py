"""How a fight with no goals ends."""

import pytest
from arena import Arena

from gunfight.engine.state.commands import EndTurn, Illegal
from gunfight.engine.state.world import Ending


def order_of(arena, turns):
    names, order = {fighter: name for name, fighter in arena.ids.items()}, []
    for _ in range(turns):
        order.append("".join(names[fighter] for fighter in arena.ready()))
        for fighter in arena.ready():
            arena.play(EndTurn(fighter))
    return order


def test_the_last_side_standing_wins_whatever_the_civilians_do():
    arena = Arena("K.A..Z", Z={"osr": {"hp": 1}})
    arena.attack("A", "Z", shots=1, dice=[15, 1])
    assert arena.world.clock.ending == Ending(0, "last standing")
    with pytest.raises(Illegal, match="over"):
        arena.move("A", (1, 0))


@pytest.mark.parametrize(("grid", "winner"), [("A..*.Z", 1), ("A.*.Z", None)])
def test_five_quiet_rounds_after_a_shot_end_it_for_the_side_nearest_the_objective(grid, winner):
    arena = Arena(grid)
    order_of(arena, 20)
    arena.attack("A", "Z", dice=[2, 2])
    order_of(arena, 10)
    assert not arena.world.clock.ending
    order_of(arena, 1)
    assert (arena.world.clock.round, arena.world.clock.ending) == (16, Ending(winner, "quiet rounds"))


def test_a_fight_is_drawn_at_its_round_limit():
    arena = Arena("A..Z", scenario={"round_limit": 3})
    order_of(arena, 6)
    assert arena.world.clock.ending == Ending(None, "round limit")
