"""The AI under the default game's systems, and with handicaps. Each set piece has a neighbor that calls for less."""

import pytest
from arena import Arena, armed
from playing import watched

from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.data.errors import Mistake
from gunfight.data.record import replace
from gunfight.dice.expression import fixed
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.attack.tree import Harm
from gunfight.engine.queries.fighters import endurance_left, sees, side_of
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Act, ActionKind, Attack, EndTurn, PatchUp, Shape, ThrowSmoke
from gunfight.engine.state.components import Aim, Goal, Overwatch, Position
from gunfight.engine.systems.effects import resolve
from gunfight.grid.rooms import rooms_at

RIFLE, GUNNER = armed("rifle"), armed("machine-gun")


def turn_of(arena, level="veteran"):
    """The commands that the AI gives in the first side's turn."""
    side, commands = arena.world.clock.side, []
    mind, arena.fight.dice = Mind(Memory(level), 0, side), SeededDice(0)
    while arena.world.clock.side == side and not arena.world.clock.ending:
        commands.append(levels.choose(arena.fight.view(side), mind))
        loop.play(arena.fight, commands[-1])
    return commands


def deeds(arena, level="veteran"):
    named = {Attack: lambda one: one.mode, Act: lambda one: one.action, ThrowSmoke: lambda one: "smoke"}
    return [named[type(one)](one) for one in turn_of(arena, level) if type(one) in named]


def test_a_rifleman_aims_at_someone_in_cover_and_fires_at_someone_in_the_open_whom_any_hit_would_drop():
    assert deeds(Arena("Ax..............xZ", "standard", A=RIFLE)) == ["aim"]
    assert deeds(Arena("Ax...............Z", "standard", A=RIFLE, Z={"osr": {"hp": 5}})) == ["single"]
    assert "aim" not in deeds(Arena("Ax..............xZ", "standard", A=RIFLE), "veteran:no-aim")


def test_a_gunner_pins_three_watchers_in_cover_unless_they_are_aiming_or_it_may_not():
    def wall():
        arena = Arena("..........xZ Ax........xW ..........xY", "standard", A=GUNNER, Z=RIFLE, Y=RIFLE, W=RIFLE)
        for name in "ZYW":
            arena.world.put(arena.ids[name], Overwatch("single", 5))
        return arena

    assert deeds(wall()) == ["suppress"]
    assert "suppress" not in deeds(wall(), "veteran:no-suppress")
    steady = wall()
    for name in "ZYW":
        steady.world.put(steady.ids[name], Aim(steady.ids["A"], 1))
    assert "suppress" not in deeds(steady)


def test_it_walks_to_a_bleeding_friend_and_patches_them_up():
    arena = Arena("A...B.#...Z", "standard")
    friend = arena.ids["B"]
    resolve(
        arena.fight, Harm("shot", (fixed(endurance_left(arena.rules, arena.world, friend)),)), arena.ids["Z"], friend
    )
    assert PatchUp(arena.ids["A"], friend) in turn_of(arena)
    assert arena.get("B", Position)


def with_a_ward(arena, name):
    if name:
        arena.world.put(0, Goal(ward=arena.ids[name]))
    return arena


@pytest.mark.parametrize("level", ["veteran", "elite"])
@pytest.mark.parametrize(("ward", "is_saved"), [("B", True), ("", False)])
def test_only_for_a_ward_does_it_go_a_long_way_to_patch_someone_up(level, ward, is_saved):
    arena = with_a_ward(Arena("B...............A.......Z", "standard", A=RIFLE, Z={"osr": {"hp": 500}}), ward)
    friend = arena.ids["B"]
    wound = Harm("shot", (fixed(endurance_left(arena.rules, arena.world, friend)),))
    arena.fight.dice = SeededDice(0)
    resolve(arena.fight, wound, arena.ids["Z"], friend)
    commands = []
    for _ in range(3):
        commands += turn_of(arena, level)
        turn_of(arena, "idle")
    assert (PatchUp(arena.ids["A"], friend) in commands) is is_saved


@pytest.mark.parametrize(
    ("level", "grid"), [("veteran", "A######## ........Z B........"), ("elite", "A######## .######## .B......Z")]
)
@pytest.mark.parametrize(("ward", "shows_itself"), [("A", False), ("", True)])
def test_a_ward_stays_out_of_fire_where_anyone_else_would_step_out_to_fight(level, grid, ward, shows_itself):
    arena = with_a_ward(Arena(grid, "standard", A=RIFLE, B=armed("knife"), Z=armed("smg")), ward)
    turn_of(arena, level)
    assert sees(arena.world, arena.get("A", Position), arena.get("Z", Position)) is shows_itself


def under_aim(grid, aimers="Z", **fighters):
    arena = Arena(grid, "standard", **dict.fromkeys(aimers, RIFLE), **fighters)
    for name in aimers:
        arena.world.put(arena.ids[name], Aim(arena.ids["A"], 1))
    return arena


def held_shots(arena):
    return [entry for entry in arena.fight.log if "held aim" in getattr(entry.event, "rules", ())]


@pytest.mark.parametrize("level", ["veteran", "elite"])
def test_a_friend_throws_smoke_for_someone_who_is_caught_in_the_open_by_an_aimer(level):
    grid = "B..........x. A..........xZ ...........x."
    arena = under_aim(grid, B=RIFLE)
    first = turn_of(arena, level)[0]
    assert (type(first), first.actor) == (ThrowSmoke, arena.ids["B"])
    assert not held_shots(arena)
    assert "smoke" not in deeds(under_aim(grid, B=RIFLE), f"{level}:no-smoke")


@pytest.mark.parametrize("level", ["veteran", "elite"])
def test_under_a_held_aim_it_goes_down_if_that_hides_it_and_otherwise_fights(level):
    arena = under_aim(".x.......... Ax.........Z .x..........", A=armed("smg", osr={"hp": 12}))
    assert not deeds(arena, level)
    assert arena.get("A", Position).down
    assert not held_shots(arena)
    assert deeds(under_aim("A..........Z", A=armed("smg", osr={"hp": 40})), level)


def test_it_throws_smoke_when_caught_in_the_open_by_two_who_are_watching():
    def caught():
        arena = Arena("...............xZ A..............x. ...............xY", "standard", Z=RIFLE, Y=RIFLE)
        for name in "ZY":
            arena.world.put(arena.ids[name], Overwatch("single", 5))
        return arena

    assert deeds(caught()) == ["smoke"]
    assert "smoke" not in deeds(caught(), "veteran:no-smoke")


def test_one_takes_an_objective_in_a_stone_room_and_the_other_stays_out():
    arena = Arena("...#####..#. AB./.*.#..#Z ...#####..#.", "standard", A=GUNNER, B=GUNNER)
    turn_of(arena)
    assert sorted(bool(rooms_at(arena.world.board, arena.cell(name))) for name in "AB") == [False, True]


def test_it_fires_into_a_stone_room_for_the_ricochets_unless_it_may_not():
    def ricochets(level):
        arena = Arena("......##### ......#..Y# A.....:Z..# ......#..W# ......#####", "standard", A=GUNNER)
        turn_of(arena, level)
        return sum(isinstance(entry.event, e.Rolled) and entry.event.rule == "ricochet" for entry in arena.fight.log)

    assert ricochets("veteran") > ricochets("veteran:no-ricochet")


@pytest.mark.parametrize(
    ("level", "scored", "fires"), [("veteran", 1, True), ("veteran", 0, False), ("rookie", 1, False)]
)
def test_when_the_enemy_scores_from_out_of_sight_it_sprays_the_room(level, scored, fires):
    arena = Arena("....######### ....#Z*#....# ....#..#....# A...:.......# ....#########", "standard", A=GUNNER)
    assert not arena.view("A").knowledge.met
    arena.world.put(1, replace(arena.world.get(1, Goal), held=scored))
    commands = turn_of(arena, level)
    assert any(isinstance(one, Attack) and one.at != arena.cell("Z") for one in commands) is fires


USES = {
    "no-aim": lambda event: isinstance(event, e.Acted) and event.kind is ActionKind.AIM,
    "no-suppress": lambda event: isinstance(event, e.Attacked) and event.shape is Shape.CONE,
    "no-overwatch": lambda event: isinstance(event, e.Watching),
}


@pytest.mark.parametrize("handicap", USES)
def test_a_handicap_takes_a_tactic_from_its_own_side_alone(handicap):
    sides = set()
    for seed in range(2):
        match = watched("crossroads", None, seed, f"veteran:{handicap}", "veteran")
        match.play_out(recorded=False)
        sides |= {side_of(match.saved.fight.world, event.fighter) for event in match.events() if USES[handicap](event)}
    assert sides == {1}


def test_levels_are_read_with_their_handicaps_in_any_case():
    assert levels.parse_levels("Veteran:No_Aim:no-smoke, IDLE") == ("veteran:no-aim:no-smoke", "idle")
    with pytest.raises(Mistake, match="no-aim"):
        levels.parse_levels("veteran:no-aiming")
    with pytest.raises(Mistake, match="takes no handicap"):
        levels.parse_levels("greedy:no-aim")


def test_idle_only_ends_its_turns():
    arena = Arena("AB..Z", "standard")
    assert turn_of(arena, "idle") == [EndTurn(arena.ids["A"]), EndTurn(arena.ids["B"])]
