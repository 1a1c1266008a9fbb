"""Duels with and without the secret picks, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, only

from gunfight.engine.state import events as e
from gunfight.engine.state.commands import BEATS, QUICK, Draw, Illegal
from gunfight.engine.state.components import Position

MISS, WIDE, INITIATIVE = 2, 100, [6, 1]


def drawn(picks, dice, decisive="true"):
    settings = ["duel.picks=true", f"duel.decisive={decisive}", "turns.keeps_aim=true"]
    arena = Arena("A....Z", settings=settings, scenario={"opening": "duel"})
    arena.play(Draw(arena.ids["A"], picks[0]))
    events = arena.play(Draw(arena.ids["Z"], picks[1]), [*dice, *INITIATIVE])
    names = {fighter: name for name, fighter in arena.ids.items()}
    return arena, [(names[attack.fighter], attack.shots) for attack in only(e.Attacked, events)]


@pytest.mark.parametrize("pick", BEATS)
def test_the_winner_of_the_pick_fires_first_and_with_aim(pick):
    arena, fired = drawn([BEATS[pick], pick], [6, 3, WIDE])
    assert (fired, arena.wounds("A")) == ([("Z", 1), ("A", 1)], 3)
    assert not any("keeps aiming" in line for line in arena.text())


def test_the_same_pick_leaves_it_to_the_dice():
    assert drawn([QUICK, QUICK], [1, 2, 5, 6, MISS, MISS])[1] == [("Z", 1), ("A", 1)]


def test_unless_the_pick_is_decisive_the_winner_of_the_pick_can_be_outdrawn():
    assert drawn([QUICK, BEATS[QUICK]], [1, 2, 6, WIDE, MISS], "false")[1] == [("Z", 1), ("A", 1)]


def test_without_picks_both_stand_still_roll_once_and_fire_once():
    arena = Arena("A....Z", scenario={"opening": "duel"})
    with pytest.raises(Illegal, match="pick"):
        arena.play(Draw(arena.ids["A"], QUICK))
    arena.play(Draw(arena.ids["A"]))
    arena.play(Draw(arena.ids["Z"]), [2, 5, 15, 3, MISS, *INITIATIVE])
    told = [line for line in arena.text() if "draws" in line or "fires" in line]
    assert told == ["A draws.", "Z draws.", "Z fires at A and hits for 3.", "A fires at Z and misses."]
    assert not any(arena.get(who, Position).down for who in "AZ")


def test_with_picks_there_is_no_plain_draw():
    arena = Arena("A....Z", settings=["duel.picks=true"], scenario={"opening": "duel"})
    with pytest.raises(Illegal, match="pick"):
        arena.play(Draw(arena.ids["A"]))
