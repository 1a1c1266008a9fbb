"""Turn orders, and commands that are refused."""

import pytest
from arena import Arena

from gunfight.engine.state.commands import EndTurn, Illegal


def order_of(arena, turns):
    names, order = {fighter: name for name, fighter in arena.ids.items()}, []
    for _ in range(turns):
        order.append("".join(names[fighter] for fighter in arena.ready()))
        for fighter in arena.ready():
            arena.play(EndTurn(fighter))
    return order


def test_individuals_act_by_initiative_with_ties_rolled_again():
    arena = Arena("AB..ZY", initiative=[2, 5, 5, 1, 1, 6], Y={"dex": 16})
    assert order_of(arena, 5) == ["Z", "B", "Y", "A", "Z"]


def test_a_side_acts_together_in_any_order():
    arena = Arena("AB..ZY ......", settings=["turns.order=side"], initiative=[2, 5])
    arena.move("Y", (5, 1))
    arena.move("Z", (4, 1))
    arena.move("Y", (5, 0))
    assert order_of(arena, 3) == ["ZY", "AB", "ZY"]


def test_initiative_can_be_rolled_again_each_round():
    arena = Arena("A..Z", settings=["turns.reroll=true"], initiative=[6, 1])
    arena.pass_to("Z")
    arena.pass_to("Z", dice=[1, 6])
    assert (arena.world.clock.round, arena.ready()) == (2, [arena.ids["Z"]])


def test_a_surprise_round_is_the_first_sides_alone():
    arena = Arena("A..Z", initiative=[1, 6], scenario={"opening": "surprise"})
    assert order_of(arena, 3) == ["A", "Z", "A"]


def test_an_illegal_command_changes_nothing_and_says_why():
    arena = Arena("A.......o.Z")
    before, log = arena.world.copy(), list(arena.fight.log)
    for command, why in [
        (lambda: arena.move("A", (7, 0)), "Too far"),
        (lambda: arena.move("A", (8, 0)), "Nobody can stop on the crate"),
        (lambda: arena.move("A", (0, 5)), "off the map"),
        (lambda: arena.move("Z", (9, 0)), "not that fighter's turn"),
        (lambda: arena.attack("A", "Z", shots=3), "From 1 to 2 shots"),
        (lambda: arena.act("A", "reload"), "is full"),
    ]:
        with pytest.raises(Illegal, match=why):
            command()
    assert (arena.world, arena.fight.log) == (before, log)
