"""Light cover that is shot away, over osr. A burst of an smg is 5 bullets."""

import pytest
from arena import Arena, armed, only

from gunfight.engine.queries.attacks.light_cover import bullets_left
from gunfight.engine.state import events as e

LIGHT = ["light_cover.enabled=true", "light_cover.thin_bullets=10", "light_cover.thick_bullets=20"]
MISS, SAVE, COVER = 2, 20, (5, 0)
SMG = armed("smg")


@pytest.mark.parametrize(("cover", "bursts"), [("t", 2), ("o", 4)])
def test_it_goes_with_the_last_bullet_at_someone_behind_it_and_not_before(cover, bursts):
    arena = Arena(f"A....{cover}Z", settings=LIGHT, A=SMG)
    for _ in range(bursts):
        arena.until("A")
        assert "half cover" in arena.modifiers("A", "Z", "burst", 1)[0]
        events = arena.attack("A", "Z", "burst", 1, dice=[MISS])
    assert (only(e.Broken, events)[0].cell, arena.world.board[COVER].name) == (COVER, "rough ground")


@pytest.mark.parametrize(
    ("grid", "settings"),
    [("A....xZ", LIGHT), ("A....t.Z", LIGHT), ("A...Zt.", LIGHT), ("A....tZ", [])],
    ids=["a low wall", "fired over", "behind them", "switched off"],
)
def test_other_cover_stays(grid, settings):
    arena = Arena(grid, settings=settings, A=SMG)
    assert not only(e.Broken, arena.attack("A", "Z", "auto", dice=[MISS, MISS]))


@pytest.mark.parametrize(("glyph", "leaves"), [("+", "doorway"), ("=", "rough ground")])
@pytest.mark.parametrize("at", [COVER, (6, 0)], ids=["at it", "through it"])
def test_a_door_or_a_wooden_wall_is_shot_away_and_shows_who_was_behind(glyph, leaves, at):
    arena = Arena(f"A....{glyph}.Z", settings=[*LIGHT, "penetration.enabled=true"], A=SMG)
    arena.attack("A", at, "auto", 1)
    assert (arena.world.board[COVER].name, arena.view("A").enemies) == (leaves, [arena.ids["Z"]])


def test_bullets_that_are_stopped_short_do_not_wear_it():
    arena = Arena("A..#.tZ", settings=LIGHT, A=SMG)
    arena.attack("A", "Z", "suppress")
    assert bullets_left(arena.rules, arena.world, COVER) == 10


def test_a_cone_wears_the_cover_of_those_it_catches():
    arena = Arena("A....oZ..", settings=[*LIGHT, "suppression.rounds=15"], A=SMG)
    arena.attack("A", (8, 0), "suppress", dice=[SAVE])
    assert bullets_left(arena.rules, arena.world, COVER) == 5


@pytest.mark.parametrize(("settings", "left"), [(LIGHT, "~.~....o"), ([], "o.=....o")])
def test_a_blast_clears_what_it_reaches(settings, left):
    arena = Arena("A..............#Z .......o.=....o#.", settings=settings, A=armed("grenade"))
    arena.attack("A", (8, 0), "throw", dice=[20])
    assert arena.world.board.rows[1][7:15] == left
