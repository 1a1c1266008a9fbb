"""Ricochets in hard rooms, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed, at_risk

MISS = 2
RICOCHET = ["ricochet.enabled=true"]
SMG = armed("smg")


BUNKER = "...##### A..:.Z.# ...#.Y.# ...#####"


def test_everyone_in_a_hard_room_takes_one_attack_for_five_bullets_seen_or_not():
    arena = Arena(BUNKER, settings=RICOCHET, A=SMG)
    assert arena.ids["Y"] not in arena.view("A").enemies
    arena.attack("A", (4, 1), "auto", 1, dice=[6, 6, 5, 6, 3, 6, 2])
    assert (arena.wounds("Z"), arena.wounds("Y")) == (6, 5)


def test_bullets_add_up_over_the_turn():
    arena = Arena(BUNKER, settings=RICOCHET, A=armed("assault-rifle"))
    arena.attack("A", (4, 1), "burst", 1)
    arena.attack("A", (4, 1), "burst", 1, dice=[15, 2, MISS])
    assert arena.wounds("Z") == 2


def test_the_shooter_is_at_risk_inside():
    assert at_risk(Arena("###### #A..Z# ######", settings=RICOCHET, A=SMG), "A", "Z", "burst") == "A"


@pytest.mark.parametrize(
    ("grid", "kit", "more", "reason"),
    [
        ("====== =A..Z= ======", SMG, [], "0 of 10 walls bounce it"),
        ("%%%%%% %A..Z% %%%%%%", armed("assault-rifle"), [], "0 of 10 walls bounce it"),
        (
            "###### #A..Z# ######",
            armed({"name": "smg", "ammo": "glaser"}),
            [],
            "these rounds never bounce",
        ),
        ("###### #A..Z# ######", SMG, ["ricochet.room_square_feet=99"], "over 99 sq ft"),
    ],
)
def test_the_card_says_why_a_room_is_not_hard(grid, kit, more, reason):
    arena = Arena(grid, settings=RICOCHET + more, A=kit)
    room = arena.forecast("A", "Z", "auto").plan.room
    assert (room.hard, room.reason) == (False, reason)
    arena.attack("A", "Z", "auto", dice=[MISS, MISS])


def test_firing_out_of_a_hard_room_is_safe():
    assert at_risk(Arena("####... #.A:..Z ####...", settings=RICOCHET, A=SMG), "A", "Z", "auto") == ""
