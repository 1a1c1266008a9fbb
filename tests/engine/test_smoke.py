"""Smoke, over osr. A fighter has 11 hp, attack +2 and AC 10."""

import pytest
from arena import Arena, armed, at_risk, deployment, only

from gunfight.engine.queries.fighters import sees
from gunfight.engine.queries.routes import reachable
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import EndTurn, Illegal, ThrowSmoke
from gunfight.engine.state.components import Initiative, Position
from gunfight.files.saves.format import read_save, write_save
from gunfight.grid.board import cells_of
from gunfight.match.match import HUMAN, Match
from gunfight.match.replay import Replay

SMOKE = ["smoke.enabled=true", "smoke.feet=10", "smoke.rounds=2", "turns.order=side"]
FIELD = "A.........Z B.........."
BETWEEN, MISS, SAVE = (5, 0), 2, 20


def smoky(grid=FIELD, settings=(), **fighters):
    """B has thrown it, and A has yet to act."""
    arena = Arena(grid, settings=[*SMOKE, *settings], **fighters)
    arena.smoke("B", BETWEEN)
    return arena


def test_it_stops_sight_both_ways_until_its_last_round_has_ended():
    arena = smoky()
    for _ in range(2):
        assert (arena.view("A").enemies, arena.view("Z").enemies) == ([], [])
        arena.pass_to("A")
    assert (len(arena.view("A").enemies), len(arena.view("Z").enemies)) == (1, 2)
    assert "The smoke clears." in arena.text("A")


def test_whoever_can_be_seen_in_or_round_it_can_see_back():
    world = smoky("A.........Z B.......... ........... ...........").world
    places = [Position(cell) for cell in cells_of(world.board.layer("standable"))]
    assert all(sees(world, one, other) == sees(world, other, one) for one in places for other in places)
    assert [x for x in range(2, 6) if sees(world, Position((0, 0)), Position((x, 0)))] == [2, 3]


def test_it_takes_the_action_and_leaves_the_move_and_is_no_harder_to_walk_through():
    arena = Arena(FIELD, settings=SMOKE)
    before = reachable(arena.world, arena.ids["B"])
    arena.smoke("B", BETWEEN)
    assert reachable(arena.world, arena.ids["B"]) == before
    with pytest.raises(Illegal):
        arena.attack("B", (2, 1))
    arena.pass_to("B")
    with pytest.raises(Illegal, match="no smoke left"):
        arena.smoke("B", BETWEEN)


@pytest.mark.parametrize(
    ("setting", "at", "said"),
    [
        ("smoke.enabled=false", (2, 0), "no smoke"),
        ("throwing.feet=9", (2, 0), "Out of range"),
        ("smoke.each=1", (4, 0), "clear line"),
        ("smoke.each=1", (3, 0), "cannot land"),
        ("smoke.each=1", (0, 5), "off the map"),
    ],
)
def test_it_cannot_be_thrown_just_anywhere(setting, at, said):
    with pytest.raises(Illegal, match=said):
        Arena("A..#..Z", settings=[*SMOKE, setting]).smoke("A", at)


def test_it_cannot_follow_a_shot():
    arena = Arena(FIELD, settings=SMOKE)
    arena.attack("A", "Z", shots=1, dice=[MISS])
    with pytest.raises(Illegal, match="spent"):
        arena.smoke("A", BETWEEN)


def test_an_unseen_thrower_is_not_named():
    arena = Arena("A#...Z .#.... ......", settings=[*SMOKE, "smoke.feet=5"])
    arena.smoke("A", (0, 2))
    assert only(e.Smoked, e.perceived_by(1, arena.fight.log)) == [e.Smoked(None, (0, 2))]


@pytest.mark.parametrize("thrown", [True, False])
@pytest.mark.parametrize(("order", "dice"), [("watch", [MISS]), ("aim", [MISS, MISS])])
def test_overwatch_and_held_aim_do_not_fire_through_it(order, dice, thrown):
    arena = Arena(FIELD, settings=[*SMOKE, "overwatch.enabled=true", "overwatch.follows_aim=true"])
    arena.watch("A") if order == "watch" else arena.act("A", "aim", "Z")
    if thrown:
        arena.until("B")
        arena.smoke("B", BETWEEN)
    arena.until("Z")
    assert bool(only(e.Attacked, arena.move("Z", (10, 1), dice=[] if thrown else dice))) != thrown


def test_a_cone_stops_at_it_and_catches_those_behind_once_it_clears():
    arena = smoky(settings=["smoke.rounds=1", "suppression.lingers=true", "suppression.pins=true"], A=armed("smg"))
    arena.attack("A", "Z", "suppress")
    arena.until("Z")
    assert only(e.Pinned, arena.play(arena.end("Z"), dice=[SAVE]))


def test_a_shot_through_it_is_blind_and_loses_its_aim():
    arena = Arena(FIELD, settings=SMOKE)
    arena.act("A", "aim", "Z")
    arena.pass_to("A")
    assert "aim" in arena.modifiers("A", "Z", "single", 1)[0]
    arena.smoke("B", BETWEEN)
    seen = arena.forecast("A", "Z", "single", 1)
    assert (seen.plan.remark, seen.odds.hit) == ("through the smoke", pytest.approx(0.5 * 0.35))
    assert not only(e.Harmed, arena.attack("A", "Z", shots=1, dice=[51]))
    arena.attack("A", "Z", shots=1, dice=[50, 14, 3])
    assert arena.wounds("Z") == 3


def test_a_shot_beside_it_is_not_blind():
    arena = smoky("A.........Z B.......... Y..........")
    assert arena.forecast("A", "Y").plan.remark == ""


def test_a_drum_behind_it_is_fired_at_blind():
    arena = smoky("A........!Z B..........")
    assert not only(e.Exploded, arena.attack("A", (9, 0), dice=[51]))


def test_it_does_not_stop_the_stray_bullets_of_full_auto():
    grid = "A.........Z ........... ........... ......B...D"
    arena = smoky(grid, ["collateral.enabled=true"], A=armed("smg"))
    assert not sees(arena.world, arena.get("A", Position), arena.get("D", Position))
    assert "D" in at_risk(arena, "A", (10, 0), "auto")


def test_a_grenade_flies_through_it_and_the_blast_does_too():
    grid = "A......B..Z"
    clear, thick = Arena(grid, settings=SMOKE, A=armed("grenade")), smoky(grid, A=armed("grenade"))
    odds = [arena.forecast("A", (5, 0), "throw").odds_for(arena.ids["B"]).mean_damage for arena in (clear, thick)]
    assert odds[0] == odds[1] > 0


def test_on_a_shot_clock_it_takes_a_whole_action():
    arena = Arena("A.........Z", "fengshui", ["smoke.enabled=true"])
    before = arena.get("A", Initiative).totals[0]
    arena.smoke("A", BETWEEN)
    arena.play(arena.end("A"))
    assert before - arena.get("A", Initiative).totals[0] == arena.rules.figures.shots.action


def test_it_is_kept_by_saves_and_replays_and_taken_back_by_undo_and_rewind(tmp_path):
    match = Match.seated(deployment(FIELD, settings=SMOKE, scenario={"opening": "surprise"}), 1, [HUMAN, HUMAN])
    clear, throw = match.saved.fight.world.copy(), ThrowSmoke(match.view(0).ready[0], BETWEEN)
    match.play(throw)
    match.undo()
    assert match.saved.fight.world == clear
    match.play(throw)
    write_save(tmp_path / "smoke.json", match.saved)
    match = Match(read_save(tmp_path / "smoke.json"))
    assert BETWEEN in match.view(0).world.board.smoke
    while match.round < 2:
        match.play(EndTurn(match.view(match.acting).ready[0]))
    smoke = [bool(world.board.smoke) for world in Replay(match.saved).worlds]
    assert (smoke[0], smoke[1], smoke[-1]) == (False, True, False)
    match.rewind(1)
    assert BETWEEN in match.view(0).world.board.smoke
    match.rewind(0)
    assert match.saved.fight.world == clear
