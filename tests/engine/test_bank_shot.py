"""Shots off a wall, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed

from gunfight.engine.state.commands import Illegal

BANK = ["bank_shot.enabled=true"]


CORNER = "####### ....... A..#..Z"


def test_each_bullet_has_a_one_in_five_chance_of_a_ricochet_attack():
    arena = Arena(CORNER, settings=BANK, A=armed("assault-rifle"))
    arena.attack("A", (3, 0), "burst", 1, dice=[21, 20, 6, 8, 100])
    assert arena.wounds("Z") == 8
    assert "A fires a burst off the wall at Z and hits for 8." in arena.text()


def test_only_the_first_fighter_on_the_line_is_attacked():
    arena = Arena("####### ....Y.. A..#..Z", settings=BANK)
    arena.attack("A", (3, 0), shots=1, dice=[1, 15, 3])
    assert (arena.wounds("Y"), arena.wounds("Z")) == (3, 0)


def test_there_is_none_when_it_is_off():
    with pytest.raises(Illegal, match="Blocked"):
        Arena(CORNER).attack("A", (3, 0))
