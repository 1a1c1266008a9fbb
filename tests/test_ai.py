"""Set pieces under `standard`, each with a neighbor where the same move would be wrong."""

from dataclasses import replace

from arena import Arena, armed

from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.dice.source import SeededDice
from gunfight.engine import referee
from gunfight.engine.commands import Act, Attack, Move, Watch
from gunfight.engine.components import Arms, Position
from gunfight.grid.outlook import outlook
from gunfight.grid.terrain import Cover

RIFLE = armed("assault-rifle")


def piece(grid, **more):
    return Arena(grid, "standard", **more)


def turn_of(arena, who, level="veteran"):
    """The commands that the AI gives one fighter."""
    mind, commands = Mind(Memory(level), 0, arena.world.clock.side), []
    arena.fight.dice = SeededDice(0)
    while arena.ready()[:1] == [arena.ids[who]] and not any(isinstance(c, Attack | Watch) for c in commands):
        commands.append(levels.choose(arena.view(who), mind))
        referee.play(arena.fight, commands[-1])
    return commands


def deed(arena, who="A", level="veteran"):
    last = [c for c in turn_of(arena, who, level) if isinstance(c, Attack | Act | Watch)][-1:]
    return last and {Attack: lambda c: c.mode, Act: lambda c: c.action, Watch: lambda c: "overwatch"}[type(last[0])](
        last[0]
    )


def load(arena, who, rounds):
    arms = arena.get(who, Arms)
    arena.world.put(arena.ids[who], arms.replacing(0, replace(arms.held, loaded=rounds)))


def test_it_takes_cover_before_it_fires():
    arena = piece("A..................... ..x..................Z ......................", A=RIFLE, Z=RIFLE)
    assert isinstance(turn_of(arena, "A")[-1], Attack)
    assert outlook(arena.world.board, arena.cell("Z")).cover(arena.cell("A")) is Cover.HALF


def test_it_goes_round_cover_that_is_near():
    arena = piece("....... A...xZ. ....... .......", A=RIFLE)
    commands = turn_of(arena, "A")
    assert isinstance(commands[0], Move)
    assert outlook(arena.world.board, commands[0].to).cover((5, 1)) is Cover.NONE


def test_it_reloads_an_empty_gun_and_ducks_but_fires_a_loaded_one():
    grid = "Ax...............Z"
    empty = piece(grid, A=RIFLE, Z=RIFLE)
    load(empty, "A", 0)
    assert deed(empty) == "reload"
    assert empty.get("A", Position).down
    half = piece(grid, A=RIFLE, Z=RIFLE)
    load(half, "A", 15)
    assert deed(half) == "burst"


def test_it_draws_a_loaded_gun_rather_than_reload_under_fire():
    arena = piece("A....Z", A=armed("assault-rifle", "pistol"))
    load(arena, "A", 0)
    turn_of(arena, "A")
    assert (arena.get("A", Arms).held.name, arena.gun("A").loaded) == ("pistol", 0)


def test_it_aims_at_a_target_in_cover_and_not_at_one_in_the_open():
    assert deed(piece("Ax...............xZ", A=armed("rifle"))) == "aim"
    assert deed(piece("Ax................Z", A=armed("rifle"))) == "single"


def test_it_suppresses_a_bunch_in_cover_and_not_one_man_in_the_open():
    bunch = "#x.............xY Ax.............xZ #x.............xW"
    assert deed(piece(bunch, A=armed("machine-gun"))) == "suppress"
    assert deed(piece("Ax..............Z", A=armed("machine-gun"))) in ("burst", "auto")


def test_it_fires_into_a_hard_room_at_someone_who_has_ducked_and_not_into_a_soft_one():
    def after_ducking(wall):
        arena = piece(f".........{wall * 5} A........:Z..{wall} .........{wall * 5}", A=armed("smg"))
        arena.until("Z")
        arena.stance("Z", down=True)
        arena.until("A")
        assert not arena.view("A").enemies
        last = turn_of(arena, "A")[-1]
        return isinstance(last, Attack) and last.mode in ("auto", "suppress") and last.at[0] > 9

    assert after_ducking("#")
    assert not after_ducking("=")


def test_it_holds_fire_for_a_hostage_and_greedy_does_not():
    grid = "########## A.......KZ ##########"
    assert not any(isinstance(command, Attack) for command in turn_of(piece(grid, A=RIFLE), "A"))
    assert deed(piece(grid, A=RIFLE), level="greedy") == "auto"


def test_it_uses_fewer_bullets_when_a_friend_is_in_the_arc():
    rooted = {"settings": ["fighter.feet=5"], "A": armed("smg")}
    assert deed(piece("A.....Z ....... .......", **rooted)) == "auto"
    assert deed(piece("A.....Z ....... ......K", **rooted)) == "burst"


def test_it_throws_a_grenade_into_a_group():
    assert deed(piece("........xY A.......xZ ........xW", A=armed("pistol", "grenade"))) == "throw"


def test_it_watches_a_corner_that_an_enemy_has_gone_round():
    arena = piece("Ax............Z ##############. ##############. ##############.", A=RIFLE, Z=RIFLE)
    arena.until("Z")
    arena.move("Z", (14, 2))
    arena.until("A")
    assert deed(arena) == "overwatch"


def test_greedy_walks_toward_where_it_last_saw_an_enemy():
    arena = piece("A.............Z ##############. ##############.")
    arena.until("Z")
    arena.move("Z", (14, 2))
    arena.until("A")
    assert turn_of(arena, "A", "greedy")[0] == Move(arena.ids["A"], (6, 0))
