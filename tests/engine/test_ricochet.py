"""Ricochets in hard rooms, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed, at_risk, only

from gunfight.engine.state.events import Pinned, Rolled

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


@pytest.mark.parametrize(("feet", "hard"), [(0, True), (20, True), (19, False)])
def test_only_fire_from_near_the_room_bounces(feet, hard):
    arena = Arena(BUNKER, settings=[*RICOCHET, f"ricochet.within_feet={feet}"], A=SMG)
    room = arena.forecast("A", "Z", "auto").plan.room
    assert (room.hard, room.reason == f"get within {feet} ft of it") == (hard, not hard)


@pytest.mark.parametrize(("halves", "taken"), [("true", [0, 1]), ("false", [1, 1])])
def test_those_who_are_down_take_every_second_ricochet_of_the_turn(halves, taken):
    arena = Arena(BUNKER, settings=[*RICOCHET, f"ricochet.down_halves={halves}"], A=SMG, Y={"down": True})
    for count in taken:
        rolls = only(Rolled, arena.attack("A", (4, 1), "burst", 1, dice=[MISS] * (1 + count)))
        assert [roll.fighter for roll in rolls] == [arena.ids["Z"], *[arena.ids["Y"]] * count]


@pytest.mark.parametrize(("pins_at", "pinned"), [(10, "Z"), (11, ""), (0, "")])
def test_enough_bullets_pin_those_who_are_up_in_the_room(pins_at, pinned):
    arena = Arena(BUNKER, settings=[*RICOCHET, f"ricochet.pins_at={pins_at}"], A=SMG, Y={"down": True})
    assert arena.forecast("A", (4, 1), "auto", 1).odds_for(arena.ids["Z"]).pin == len(pinned)
    events = arena.attack("A", (4, 1), "auto", 1, dice=[MISS] * 4)
    assert [pin.fighter for pin in only(Pinned, events)] == [arena.ids[who] for who in pinned]


def test_the_bullets_that_pin_add_up_over_a_turn():
    arena = Arena(BUNKER, settings=[*RICOCHET, "ricochet.pins_at=6", "ricochet.bullets_each=50"], A=SMG)
    pins = [only(Pinned, arena.attack("A", (4, 1), "burst", 1)) for _ in range(2)]
    assert [len(some) for some in pins] == [0, 2]


def test_someone_whom_a_cone_and_its_ricochets_both_catch_is_pinned_once():
    settings = [*RICOCHET, "ricochet.pins_at=10", "ricochet.bullets_each=50", "suppression.pins=true"]
    settings += ["suppression.spares_cover=true"]
    arena = Arena("...##### A..:Z..# ...#####", settings=settings, A=SMG)
    assert len(only(Pinned, arena.attack("A", "Z", "suppress"))) == 1


@pytest.mark.parametrize("at", [(5, 1), (5, 2), (6, 2), (7, 1)], ids=["in sight", "unseen", "far corner", "a wall"])
def test_a_cone_bounces_in_a_room_that_it_reaches_into_wherever_it_is_aimed(at):
    assert Arena(BUNKER, settings=RICOCHET, A=SMG).forecast("A", at, "suppress").plan.room.hard


def test_a_cone_that_does_not_reach_into_a_room_does_not_bounce_there():
    arena = Arena("...##### A..#.Z.# ...#####", settings=RICOCHET, A=SMG)
    assert arena.forecast("A", "Z", "suppress").plan.room is None


def test_a_cone_out_of_a_hard_room_does_not_bounce_in_it_for_catching_someone_inside():
    arena = Arena("######... #A.Y.:..Z ######...", settings=RICOCHET, A=SMG)
    assert arena.forecast("A", "Z", "suppress").plan.room is None
    assert arena.forecast("A", "Y", "suppress").plan.room.hard


@pytest.mark.parametrize("grid", ["####### #A._.Z# #######", "####### #Z._.A# #######"])
def test_a_cone_at_a_doorway_goes_on_into_the_far_room(grid):
    arena = Arena(grid, settings=RICOCHET, A=SMG)
    assert arena.cell("Z") in arena.forecast("A", (3, 1), "suppress").plan.room.room.cells


@pytest.mark.parametrize("start", [(0, 8), (14, 8)])
def test_cones_at_neighboring_cells_of_the_bunker_agree(start):
    sides = [
        {"fighter": [{"name": "A", "at": start, "weapons": ["machine-gun"]}]},
        {"fighter": [{"name": "Z", "at": (20, 7)}, {"name": "Y", "at": (20, 9)}]},
    ]
    arena = Arena("AZ", settings=[*RICOCHET, "ricochet.within_feet=30"], scenario={"map": "bunker", "side": sides})
    one, other = (arena.forecast("A", cell, "suppress").plan.room for cell in [(20, 7), (20, 8)])
    assert one == other
    assert (one.hard, one.reason == "get within 30 ft of it") == (start == (14, 8), start == (0, 8))
