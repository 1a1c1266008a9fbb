"""The AI makes use of the articles' rules, from nothing but the modes and actions that they offer."""

import pytest
from arena import Arena, armed

from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.data.record import replace
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.state.commands import Act, Attack
from gunfight.engine.state.components import Arms, Turn


def deeds(arena):
    """The attacks and actions of A's turn, or on a shot clock, of their turns in a row."""
    arena.fight.dice, mind, done = SeededDice(3), Mind(Memory("elite"), 0, arena.world.clock.side), []
    while arena.get("A", Turn) and not arena.world.clock.ending:
        done.append(levels.choose(arena.view("A"), mind))
        loop.play(arena.fight, done[-1])
    return [deed for deed in done if isinstance(deed, Attack | Act)]


def with_the_weapon(arena, **state):
    arms = arena.get("A", Arms)
    arena.world.put(arena.ids["A"], arms.replacing(0, replace(arms.held, **state)))
    return arena


@pytest.mark.parametrize(("rules", "guns"), [("dcc", ["pistol"]), ("osr", ["pistol", "pistol"])])
def test_it_fires_what_is_left_after_a_kill_at_someone_else(rules, guns):
    frail = {rules: {"hp": 1, "ac": -10}}
    arena = Arena("A.......Z ......... ........Y", rules, A=armed(*guns), Z=frail, Y=frail)
    deeds(arena)
    assert all(arena.out(who) for who in "ZY")


@pytest.mark.parametrize(("level", "strength", "mode"), [(7, 16, "burst"), (0, 5, "single")])
def test_a_good_strong_shot_fires_a_burst_and_a_poor_weak_one_does_not(level, strength, mode):
    arena = Arena("A..............Z", "classic", A=armed("smg", level=level, str=strength))
    assert deeds(arena)[0].mode == mode


def test_it_readies_a_sword_that_was_shot_out_of_its_hand():
    arena = with_the_weapon(Arena("A..........Z", "dcc", A=armed("sword")), fault="dropped")
    assert deeds(arena)[0].action == "clear"


def test_it_hurls_a_rock_at_a_mook_whom_it_cannot_reach():
    assert deeds(Arena("A.......Z", "fengshui", A=armed("rock"), Z={"level": 0}))[0].mode == "hurl"


def test_with_fast_draw_and_an_empty_gun_it_waits_and_then_reloads():
    quick = armed("revolver", fengshui={"schticks": ["fast-draw"]})
    arena = with_the_weapon(Arena("A..........Z", "fengshui", A=quick), loaded=0)
    assert "reload" in [deed.action for deed in deeds(arena) if isinstance(deed, Act)]


@pytest.mark.parametrize(("wall", "action"), [("#", "reload"), (".", "draw pistol (2)")])
def test_where_a_draw_takes_time_it_gives_up_an_empty_gun_only_for_an_enemy_in_its_own_sight(wall, action):
    grid = f"A{wall}......Z {wall * 2}....... B........"
    arena = with_the_weapon(Arena(grid, "fengshui", A=armed("assault-rifle", "pistol")), loaded=0)
    arena.until("A")
    assert arena.view("A").enemies
    assert next(deed.action for deed in deeds(arena) if isinstance(deed, Act) and deed.action != "dodge") == action


@pytest.mark.parametrize(("level", "action"), [(0, "load one round"), (5, "reload")])
def test_it_loads_one_round_for_a_lone_mook_and_fills_the_gun_for_anyone_tougher(level, action):
    arena = with_the_weapon(Arena("A.......Z", "fengshui", A=armed("shotgun", level=5), Z={"level": level}), loaded=0)
    assert next(deed.action for deed in deeds(arena) if isinstance(deed, Act) and deed.action != "dodge") == action
