"""Grenades and fuel drums, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed

from gunfight.engine.state.commands import Illegal

MISS = 2


def test_a_grenade_explodes_and_a_save_halves_it():
    arena = Arena("A.....Z#W ......Y..", A=armed("grenade"), Z={"osr": {"hp": 50}})
    arena.attack("A", "Z", "throw", dice=[8, 14, 6, 1, 1, 1, 15, 3, 3, 3])
    assert [arena.wounds(name) for name in "ZYWA"] == [9, 4, 0, 0]
    arena.until("A")
    with pytest.raises(Illegal, match="No grenades"):
        arena.attack("A", "Z", "throw")


def test_a_miss_lands_up_to_fifteen_feet_off():
    arena = Arena("A.....Z", A=armed("grenade"))
    arena.attack("A", "Z", "throw", dice=[MISS, 3, 3, 20, 1, 1, 2, 20, 1, 1, 2])
    assert "The grenade goes off at 3,0." in arena.text()
    assert arena.wounds("A") == 2


def test_it_is_thrown_at_most_sixty_feet():
    with pytest.raises(Illegal, match="reaches 60 ft"):
        Arena("A" + "." * 12 + "Z", A=armed("grenade")).attack("A", "Z", "throw")


def test_a_drum_that_is_hit_bursts_and_sets_off_the_next():
    arena = Arena("A....!..!..Z")
    arena.attack("A", (5, 0), dice=[15, 2, 2, 2, 2])
    assert arena.wounds("Z") == 6
    assert arena.world.board.rows == (".....~..~...",)
