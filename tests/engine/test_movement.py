"""Walking, crawling and doors, and what cuts a move short."""

import pytest
from arena import Arena

from gunfight.engine.state.commands import Illegal, WorkDoor
from gunfight.engine.state.components import Turn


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
