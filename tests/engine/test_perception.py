"""What a side sees, hears and remembers."""

import pytest
from arena import Arena, armed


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
