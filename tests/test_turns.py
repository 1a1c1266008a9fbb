"""Moving, turn orders, what a side knows, and how a fight ends."""

import pytest
from arena import Arena, armed

from gunfight.engine.state.commands import EndTurn, Illegal, WorkDoor
from gunfight.engine.state.components import Turn
from gunfight.engine.state.world import Ending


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


def test_allies_can_be_passed_and_enemies_cannot():
    arena = Arena("AB.Z.")
    with pytest.raises(Illegal, match="Too far"):
        arena.move("A", (4, 0))
    arena.move("A", (2, 0))
    assert arena.cell("A") == (2, 0)


def test_going_down_is_free_crawling_is_half_speed_and_getting_up_is_half_a_move():
    arena = Arena("A......Z")
    arena.stance("A", down=True)
    arena.move("A", (1, 0))
    arena.stance("A", down=False)
    assert arena.get("A", Turn).inches == 12 * (30 - 10 - 15)


def test_a_new_sighting_stops_a_move():
    arena = Arena("A...... ###.### ###Z###")
    arena.move("A", (6, 0))
    assert arena.cell("A") == (3, 0)
    arena.move("A", (6, 0))
    assert arena.cell("A") == (6, 0)


def test_a_door_opens_as_one_walks_in_and_everyone_hears_it():
    arena = Arena("A.+.#Z")
    arena.move("A", (3, 0))
    arena.play(WorkDoor(arena.ids["A"], (2, 0)))
    assert arena.text("Z")[-2:] == ["A door opens at 2,0.", "A door shuts at 2,0."]
    assert arena.world.board[2, 0].opaque


def test_climbing_onto_someone_hidden_finds_them():
    arena = Arena("AoZ", Z={"down": True})
    assert not arena.view("A").enemies
    arena.move("A", (2, 0))
    assert (arena.cell("A"), arena.view("A").enemies) == ((0, 0), [arena.ids["Z"]])


def test_a_side_remembers_where_it_last_saw_an_enemy_and_not_where_they_went():
    arena = Arena("A....Z ####.. ####.. ####..")
    arena.until("Z")
    arena.move("Z", (5, 3))
    (contact,) = arena.view("A").knowledge.contacts
    assert (contact.position.cell, arena.view("A").enemies) == ((5, 0), [])


@pytest.mark.parametrize(("fittings", "heard"), [([], [(4, 0)]), (["silencer"], [])])
def test_a_side_hears_roughly_where_an_unsilenced_shot_came_from(fittings, heard):
    arena = Arena("Z.#..A..", A=armed({"name": "pistol", "fittings": fittings}))
    arena.attack("A", (7, 0))
    assert [noise.near for noise in arena.view("Z").knowledge.noises] == heard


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
