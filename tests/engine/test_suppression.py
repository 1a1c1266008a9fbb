"""Suppression that lingers, over osr. A fighter has 11 hp, attack +2 and AC 10."""

from arena import Arena, armed

from gunfight.engine.state.components import Aim, Overwatch, Position

LINGERING = ["suppression.lingers=true", "suppression.pins=true"]
OVERWATCH = ["overwatch.enabled=true"]
SMG = armed("smg")


FIELD = "A......oZ ......... ......... ......... ........Y"


def suppressed():
    arena = Arena(FIELD, settings=LINGERING, A=SMG, Z={"down": True})
    arena.attack("A", (6, 0), "suppress")
    return arena


def test_getting_up_in_it_is_checked_once_and_pins():
    arena = suppressed()
    arena.stance("Z", down=False, dice=[14, 3])
    assert (arena.wounds("Z"), arena.get("Z", Position).down) == (3, True)
    arena.stance("Z", down=False)


def test_entering_it_stops_the_move_even_on_a_save():
    arena = suppressed()
    arena.until("Y")
    arena.move("Y", (8, 1), dice=[15])
    assert (arena.wounds("Y"), arena.get("Y", Position)) == (0, Position((8, 3), down=True))


def test_it_lifts_at_the_shooters_next_turn():
    arena = suppressed()
    assert arena.cones("A")
    arena.until("A")
    assert not arena.cones("A")


def test_it_lifts_when_the_shooter_drops():
    arena = Arena(
        "A......Z ........ B......Y",
        settings=[*LINGERING, "suppression.degrees=5"],
        A=SMG | {"osr": {"hp": 1}},
    )
    arena.attack("A", "Z", "suppress", dice=[20])
    arena.until("Y")
    arena.attack("Y", "A", shots=1, dice=[19, 1])
    assert not arena.cones("A")


def test_a_pin_costs_aim_and_overwatch():
    arena = Arena("A.......Z B........", settings=LINGERING + OVERWATCH, Z=SMG)
    arena.act("A", "aim", "Z")
    arena.watch("B")
    arena.attack("Z", "A", "suppress", dice=[20, 20])
    assert (arena.get("A", Aim), arena.get("B", Overwatch)) == (None, None)
