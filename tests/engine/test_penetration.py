"""Shooting through things, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed

from gunfight.engine.state.commands import Illegal

PENETRATION = ["penetration.enabled=true"]


def test_a_shot_through_a_wall_may_go_wide_and_counts_as_a_slit_for_full_damage():
    arena = Arena("A.=.Z", settings=PENETRATION)
    arena.attack("A", "Z", shots=1, dice=[51])
    arena.attack("A", "Z", dice=[50, 12, 5])
    assert arena.wounds("Z") == 5
    assert Arena("A.=.Z", settings=PENETRATION).forecast("A", "Z", shots=1).odds.hit == pytest.approx(0.5 * 0.45)


def test_blind_fire_is_shown_as_if_someone_is_there_and_tells_nothing():
    there, elsewhere = Arena("A.=.Z.", settings=PENETRATION), Arena("A.=..Z", settings=PENETRATION)
    assert there.forecast("A", (4, 0)).supposed is not None
    there.attack("A", (4, 0), shots=1, dice=[1, 19, 2])
    elsewhere.attack("A", (4, 0), shots=1)
    assert there.log("A") == elsewhere.log("A")
    assert "Gunfire from near 1,0 hits Z for 2." in there.text("Z")


@pytest.mark.parametrize(
    ("walls", "weapon", "passes"),
    [
        ("==", "pistol", True),
        ("===", "pistol", False),
        ("%", "pistol", False),
        ("%", "assault-rifle", True),
        ("%=", "assault-rifle", False),
        ("%", {"name": "assault-rifle", "ammo": "dumdum"}, False),
        ("=", {"name": "rifle", "ammo": "glaser"}, False),
        ("]", "rifle", True),
        ("r", "anti-materiel-rifle", True),
        ("#", "anti-materiel-rifle", False),
    ],
)
def test_each_obstacle_uses_up_what_it_stops(walls, weapon, passes):
    arena = Arena(f"A{walls}.Z", settings=PENETRATION, A=armed(weapon))
    if passes:
        assert arena.forecast("A", "Z").odds.hit > 0
    else:
        with pytest.raises(Illegal, match="Blocked by"):
            arena.attack("A", "Z")


@pytest.mark.parametrize(("cover", "hit"), [("o", 0.225), ("x", 0)])
def test_a_rifle_reaches_someone_down_behind_a_crate_but_not_sandbags(cover, hit):
    arena = Arena(f"A..{cover}Z", settings=PENETRATION, A=armed("rifle"), Z={"down": True})
    assert arena.forecast("A", "Z").odds.hit == pytest.approx(hit)


def test_nothing_is_pierced_when_it_is_off():
    with pytest.raises(Illegal, match="Blocked by the wooden wall"):
        Arena("A.=.Z", A=armed("rifle")).attack("A", "Z")
