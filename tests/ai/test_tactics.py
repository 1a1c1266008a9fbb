"""Set pieces under fixed rules, each with a neighbor where the same move would be wrong."""

import re

import pytest
from arena import FIXED, Arena, armed, with_goal
from playing import deployed, steps, watched
from screens import playing

from gunfight.ai import levels
from gunfight.ai.beliefs.enemies import beliefs_of
from gunfight.ai.player import Memory, Mind
from gunfight.ai.skill import skills
from gunfight.ai.tactics.choice import Choice
from gunfight.ai.terms import Term
from gunfight.data.record import replace
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.queries.legality import refusal
from gunfight.engine.ruleset.offers import PINNED
from gunfight.engine.state.commands import Act, Attack, Move, SetStance, Watch
from gunfight.engine.state.components import Arms, Condition, Conditions, Cone, Identity, Position, Turn, Wounds
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import Cover
from gunfight.match.replay import Replay

RIFLE = armed("assault-rifle")


def piece(grid, **more):
    return Arena(grid, FIXED, **more)


def turn_of(arena, who, level="veteran", character="steady", mind=None):
    """The commands that the AI gives one fighter."""
    mind, commands = mind or Mind(Memory(level, character), 0, arena.world.clock.side), []
    arena.fight.dice = SeededDice(0)
    while arena.ready()[:1] == [arena.ids[who]] and not any(isinstance(c, Attack | Watch) for c in commands):
        commands.append(levels.choose(arena.view(who), mind))
        loop.play(arena.fight, commands[-1])
    return commands


def first_choice(arena, who="A", level="veteran"):
    return levels.choose(arena.view(who), Mind(Memory(level), 0, arena.world.clock.side))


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
    assert field_of_view(arena.world.board, arena.cell("Z")).cover(arena.cell("A")) is Cover.HALF


def test_it_goes_round_cover_that_is_near():
    arena = piece("....... A...xZ. ....... .......", A=RIFLE)
    commands = turn_of(arena, "A")
    assert isinstance(commands[0], Move)
    assert field_of_view(arena.world.board, commands[0].to).cover((5, 1)) is Cover.NONE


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


@pytest.mark.parametrize("pinned", [False, True])
def test_a_pin_keeps_it_from_changing_its_guard(pinned):
    arena = Arena("A......Z", "fengshui", A=armed("assault-rifle", level=7), Z=armed("holdout", level=1))
    held = [Condition("dodging", 0), *[Condition(PINNED, 1)] * pinned]
    arena.world.put(arena.ids["A"], Conditions(tuple(held)))
    command = levels.choose(arena.view("A"), Mind(Memory("veteran"), 0, arena.world.clock.side))
    assert (command == Act(arena.ids["A"], "stop dodging")) is not pinned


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


def test_greedy_does_not_swap_two_empty_guns_forever_when_it_has_no_time_to_reload():
    arena = Arena("A...#...Z ....#.... .........", "d20", A=armed("assault-rifle", "pistol"))
    arms = arena.get("A", Arms)
    arena.world.put(arena.ids["A"], Arms(tuple(replace(weapon, loaded=0) for weapon in arms.weapons), 0))
    arena.move("A", (2, 2))
    assert not isinstance(first_choice(arena, level="greedy"), Act)


def test_it_keeps_its_grenade_when_a_friend_is_among_them():
    assert deed(piece("........xY A.......BZ ........xW", A=armed("pistol", "grenade"))) != "throw"


def test_it_does_not_watch_when_it_has_a_shot():
    assert deed(piece("Ax............Z", A=RIFLE, Z=RIFLE)) != "overwatch"


@pytest.mark.parametrize(("fault", "expected"), [("jammed", "clear"), ("", "burst")])
def test_it_clears_a_jam(fault, expected):
    arena = Arena("Ax..........Z", "d20", A=armed("rifle"))
    arms = arena.get("A", Arms)
    arena.world.put(arena.ids["A"], arms.replacing(0, replace(arms.held, fault=fault)))
    assert deed(arena) == expected


def test_it_chooses_a_burst_length_that_recoil_allows():
    shots = [c.shots for c in turn_of(Arena("A....Z", "d20", A=armed("machine-gun")), "A") if isinstance(c, Attack)]
    assert 3 <= shots[0] <= 12


@pytest.mark.parametrize(("wall", "fires"), [("=", True), ("r", False)])
def test_it_shoots_through_a_thin_wall_at_someone_a_friend_can_see(wall, fires):
    arena = piece(f"A.{wall}.Z ..{wall}.. ..{wall}.B", A=armed("rifle"), settings=["fighter.feet=5"])
    assert (turn_of(arena, "A")[-1:] == [Attack(arena.ids["A"], "single", (4, 0), 1)]) is fires


@pytest.mark.parametrize(("character", "fires"), [("reckless", True), ("cautious", False)])
def test_personality_decides_how_much_risk_to_bystanders_it_takes(character, fires):
    arena = piece("A.....Z ....... ......K", settings=["fighter.feet=5"], A=armed("smg"))
    attacks = [command for command in turn_of(arena, "A", character=character) if isinstance(command, Attack)]
    assert any(attack.mode == "auto" for attack in attacks) is fires


def test_the_machine_gunner_goes_first_when_an_enemy_is_on_overwatch_and_not_otherwise():
    def first_to_act(watching):
        arena = piece("Ax.............xZ Bx..............#", A=armed("rifle"), B=armed("machine-gun"), Z=RIFLE)
        arena.until("Z")
        arena.watch("Z") if watching else None
        arena.until("A")
        return first_choice(arena).actor == arena.ids["B"]

    assert first_to_act(watching=True)
    assert not first_to_act(watching=False)


@pytest.mark.parametrize("hurt", ["Z", "Y"])
@pytest.mark.parametrize("wounds", [1, 13])
def test_fire_goes_to_the_enemy_who_is_already_hurt(hurt, wounds):
    arena = piece("........Z Ax....... ........Y", A=armed("rifle"))
    arena.world.put(arena.ids[hurt], Wounds(wounds))
    cell = arena.cell(hurt)
    assert turn_of(arena, "A")[-1].at == cell


@pytest.mark.parametrize(("wounds", "stays"), [(0, True), (15, False)])
def test_the_badly_wounded_fall_back(wounds, stays):
    arena = piece(".#...........xZ .#A............ ...............", A=RIFLE, Z=RIFLE)
    arena.world.put(arena.ids["A"], Wounds(wounds))
    assert any(isinstance(command, Attack) for command in turn_of(arena, "A")) is stays


@pytest.mark.parametrize(("level", "remembers"), [("veteran", True), ("rookie", False)])
def test_a_rookie_soon_forgets_an_enemy_out_of_sight(level, remembers):
    arena = piece("A.............Z ##############. ##############. ##############.")
    arena.until("Z")
    arena.move("Z", (14, 2))
    arena.world.clock = replace(arena.world.clock, round=4)
    beliefs = beliefs_of(arena.view("A"), arena.ids["A"], skills()[level], Memory(level))
    assert (arena.ids["Z"] in beliefs.enemies) is remembers


def test_a_decision_opens_to_its_three_best_options_whose_terms_add_up():
    arena, mind = piece("A.......... ..x.......Z ...........", A=RIFLE, Z=RIFLE), Mind(Memory("elite"), 0, 0)
    command = levels.choose(arena.view("A"), mind)
    _, *lines = mind.take_reasons()
    assert len(lines) == 6
    assert lines[0].startswith(f"1. Move to {command.to[0]},{command.to[1]}, then ")
    for option, terms in zip(lines[::2], lines[1::2], strict=True):
        parts = [int(number) for number in re.findall(r"[+-]\d+", terms)]
        assert abs(sum(parts) - int(option.rpartition(": ")[2])) <= len(parts)


def test_someone_who_is_pinned_is_advised_to_crawl_and_not_to_move():
    arena = Arena("A......... ..x......Z ..........", "standard", A=RIFLE, Z=RIFLE)
    arena.world.put(arena.ids["A"], Position((0, 0), down=True), Conditions((Condition(PINNED, 1),)))
    advice = " ".join(levels.advice(arena.view("A"), arena.ids["A"]))
    assert "1. Crawl to" in advice
    assert "ove to" not in advice


def test_someone_who_draws_and_then_gets_up_is_not_said_to_crawl():
    arena = Arena("A............ .x..........Z", "standard", A=armed("holdout", "smg"), Z=armed("pistol"))
    arena.world.put(arena.ids["A"], Position((0, 0), down=True))
    advice = " ".join(levels.advice(arena.view("A"), arena.ids["A"]))
    assert "Draw smg (2), then get up, then move to" in advice


def test_an_option_that_outscores_the_one_taken_is_said_to_have_been_overlooked():
    match = watched("crossroads", "fengshui", 1, "veteran")
    match.play_out()
    said = []
    for moment in match.saved.moments:
        options = [line.rpartition(": ") for line in moment.why[1::2]]
        said += [("overlooked" in words, int(total) > int(options[0][2])) for words, _, total in options]
    assert set(said) == {(True, True), (False, False)}


def test_a_replay_gives_the_reasons_for_every_command_of_a_plan_and_none_for_the_other_sides():
    match, givers = watched("crossroads", "standard", 1, "veteran", "greedy"), []
    for command in steps(match):
        givers.append(match.view(match.acting).world.get(command.actor, Identity))
    replay = Replay(match.saved)
    for moment, giver in enumerate(givers, 1):
        replay.seek(moment)
        assert replay.why[0].startswith(f"{giver.name}'s best") if giver.side == 0 else not replay.why


async def test_the_hint_key_advises_and_the_enemys_reasons_wait_for_the_replay():
    async with playing(deployed("crossroads")) as player:
        await player.press("n", "i")
        assert "Dale's best options" in await player.text()
        await player.press("escape", "E", "y")
        assert "would give away" in await player.text()


@pytest.mark.parametrize("scenario", ["long-shot", "the-ditch"])
def test_sides_that_are_both_down_behind_cover_do_not_bob_up_and_down_until_time_runs_out(scenario):
    match = watched(scenario, None, 0, "veteran")
    match.play_out(recorded=False)
    assert match.ending.cause == "last standing"


@pytest.mark.parametrize(("wall", "banks"), [("#", True), ("=", False)])
def test_it_banks_a_shot_off_stone_at_an_enemy_whom_a_friend_can_see(wall, banks):
    arena = piece(f"{wall * 7} ....... A..#..Z ######. ######B", A=RIFLE, settings=["fighter.feet=5"])
    assert any(isinstance(command, Attack) and command.at[1] == 0 for command in turn_of(arena, "A")) is banks


def side_turn(arena, level="veteran"):
    """What each of the first side does, in order."""
    mind, commands = Mind(Memory(level), 0, 0), []
    arena.fight.dice = SeededDice(0)
    while arena.world.clock.side == 0 and not arena.world.clock.ending:
        commands.append(levels.choose(arena.view("A"), mind))
        loop.play(arena.fight, commands[-1])
    return commands


class TestPinAndFlank:
    YARD = "Bx..........xxZ. #...........xx.. #............... ................ ..........####.. ...........A...."

    def watched(self, gun):
        arena = piece(self.YARD, A=armed("smg"), B=armed(gun), Z=armed("smg", level=6))
        arena.until("Z")
        arena.watch("Z", "auto")
        arena.until("A")
        return arena

    def test_the_gunner_pins_the_watcher_and_then_the_other_crosses_his_ground(self):
        arena = self.watched("machine-gun")
        first, *rest = side_turn(arena)
        assert (first.actor, first.mode) == (arena.ids["B"], "suppress")
        assert [type(command) for command in rest if command.actor == arena.ids["A"]][:1] == [Move]
        assert any(line.startswith("A fires") for line in arena.text())
        assert not arena.wounds("A")

    def test_with_nobody_to_pin_him_it_does_not_cross(self):
        arena = self.watched("rifle")
        side_turn(arena)
        assert not any(line.startswith("A fires") for line in arena.text())


@pytest.mark.parametrize(("covered", "goes_through"), [(False, True), (True, False)])
def test_it_does_not_file_through_a_door_that_is_under_fire(covered, goes_through):
    grid = "A.#........... ../..........Z ..#.####...... ..#..........B"
    arena = piece(grid, scenario=with_goal(grid, {"escape": 1, "at": [[3, 2]]}, Z=armed("smg", osr={"hp": 99})))
    arena.until("Z")
    if covered:
        arena.attack("Z", (2, 1), "suppress")
    arena.until("A")
    assert (Move(arena.ids["A"], (3, 2)) in side_turn(arena, "elite")) is goes_through


@pytest.mark.parametrize(("rules", "apart"), [("dcc", True), (FIXED, False)])
def test_it_keeps_a_step_from_a_friend_where_one_burst_would_take_them_both(rules, apart):
    arena = Arena("Bx..........Z Ax........... ............. .............", rules, A=RIFLE, Z=RIFLE)
    arena.until("A")
    turn_of(arena, "A")
    assert (steps_apart(arena.cell("A"), arena.cell("B")) > 1) is apart


def test_it_stays_where_it_is_when_it_has_cover_and_a_shot():
    assert not any(
        isinstance(c, Move) for c in turn_of(piece("Ax..............Z .................", A=RIFLE, Z=RIFLE), "A")
    )


def test_it_does_not_cross_open_ground_to_go_round_cover_that_is_far():
    arena = piece("................ Ax............xZ ................", A=RIFLE, Z=RIFLE)
    turn_of(arena, "A")
    assert arena.cell("A") == (0, 1)


def test_it_reloads_on_its_feet_where_there_is_nothing_to_duck_behind():
    arena = piece("A#...............Z", A=RIFLE, Z=RIFLE)
    load(arena, "A", 0)
    assert deed(arena) == "reload"
    assert not arena.get("A", Position).down


def test_it_keeps_a_loaded_rifle_in_hand():
    arena = piece("A....Z", A=armed("assault-rifle", "pistol"))
    turn_of(arena, "A")
    assert arena.get("A", Arms).held.name == "assault-rifle"


def test_it_fires_fewer_bullets_at_a_target_that_is_harder_to_hit():
    def count(ac):
        arena = Arena("A....Z", "d20", A=armed("machine-gun"), Z={"d20": {"ac": ac, "hp": 300}})
        return next(command.shots for command in turn_of(arena, "A") if isinstance(command, Attack))

    assert count(16) < count(5)


@pytest.mark.parametrize(("level", "finds"), [("veteran", True), ("rookie", False)])
def test_gunfire_out_of_sight_tells_a_veteran_where_to_look(level, finds):
    arena = piece("...#.......... A..#.........Z ..............", Z=RIFLE)
    arena.until("Z")
    arena.attack("Z", (13, 0), shots=1)
    beliefs = beliefs_of(arena.view("A"), arena.ids["A"], skills()[level], Memory(level))
    guesses = [beliefs.view.world.get(enemy, Position).cell for enemy in beliefs.enemies]
    assert (not beliefs.searching and any(steps_apart(cell, arena.cell("Z")) <= 1 for cell in guesses)) is finds


def test_it_searches_round_the_corner_where_an_enemy_went():
    arena = piece("A.......Z ########. ########. #........", A=RIFLE)
    arena.until("Z")
    arena.move("Z", (5, 3))
    mind = Mind(Memory("veteran"), 0, 0)
    for _ in range(6):
        arena.until("A")
        turn_of(arena, "A", mind=mind)
        if arena.wounds("Z"):
            break
    assert arena.wounds("Z")


@pytest.mark.parametrize(("friend", "runs_on"), [(0, False), (21, True)])
def test_it_does_not_outrun_its_squad(friend, runs_on):
    ground = ["."] * 60
    ground[friend], ground[20], ground[59] = "B", "A", "Z"
    arena = piece("".join(ground), Z=armed("holdout"))
    turn_of(arena, "A")
    assert (arena.cell("A")[0] > 20) is runs_on


@pytest.mark.parametrize(("weapon", "closes"), [("sword", False), ("pistol", True)])
def test_it_lets_a_swordsman_come_to_it(weapon, closes):
    arena = Arena("A..................Z", "classic", A=armed("musket"), Z=armed(weapon))
    load(arena, "A", 0)
    turn_of(arena, "A")
    assert (arena.cell("A")[0] > 0) is closes


@pytest.mark.parametrize(("far_end", "helps"), [("..BZ", True), ("B..Z", False)])
def test_it_goes_to_a_friend_whom_a_swordsman_has_reached(far_end, helps):
    arena = Arena("A" + "." * 16 + far_end, "classic", A=armed("musket"), Z=armed("sword"))
    load(arena, "A", 0)
    turn_of(arena, "A")
    assert (arena.cell("A")[0] > 0) is helps


def test_it_thinks_under_a_cone_from_someone_whom_it_has_never_seen():
    arena = piece("Ax..........Z Bx...........", A={"down": True}, B={"down": True}, Z=armed("machine-gun"))
    arena.until("Z")
    arena.attack("Z", (1, 0), "suppress")
    arena.until("A")
    view = arena.view("A")
    assert view.world.all(Cone)
    assert not view.knowledge.met
    assert not refusal(view, first_choice(arena))


@pytest.mark.parametrize(
    ("wall", "level", "leaves"), [(".", "elite", True), ("#", "elite", False), (".", "veteran", False)]
)
def test_elite_gets_away_from_a_drum_that_an_enemy_could_shoot(wall, level, leaves):
    rows = ["Bx" + "." * 13, "." * 15, f"!{wall}" + "." * 13, f"{wall}{wall}" + "." * 13, "Ax............Z"]
    arena = piece(" ".join([*rows, *[".x" + "." * 13] * 5]), A=RIFLE, Z=RIFLE)
    turn_of(arena, "A", level)
    assert (arena.cell("A")[1] > 5) is leaves


@pytest.mark.parametrize(("flies_on", "steps_aside"), [("true", True), ("false", False)])
def test_elite_steps_out_of_line_with_a_friend_where_a_miss_flies_on(flies_on, steps_aside):
    settings = [f"collateral.misses_fly_on={flies_on}"]
    arena = piece("............ B..A.......Z ............", settings=settings, A=RIFLE, Z=RIFLE)
    loop.play(arena.fight, arena.end("B"))
    turn_of(arena, "A", "elite")
    assert (arena.cell("A")[1] != 1) is steps_aside


@pytest.mark.parametrize(
    ("grid", "rules", "settings", "enemy", "lies"),
    [
        ("A..........Z", "d20", [], RIFLE, True),
        ("A..........Z", "dcc", [], RIFLE, True),
        ("A..........Z", "dcc", ["cover.prone=0"], RIFLE, False),
        ("Ax.........Z", "dcc", [], RIFLE, False),
        ("A....Z", "d20", [], armed("sword"), False),
    ],
)
def test_elite_lies_down_to_fire_where_that_makes_it_harder_to_hit_and_leaves_it_a_shot(
    grid, rules, settings, enemy, lies
):
    arena = Arena(grid, rules, settings=settings, A=RIFLE, Z=enemy)
    assert isinstance(turn_of(arena, "A", "elite:no-aim")[-1], Attack)
    assert arena.get("A", Position).down is lies


@pytest.mark.parametrize(("level", "crawls"), [("elite", True), ("veteran", False)])
def test_elite_crawls_to_where_it_has_a_shot_and_a_veteran_gets_up(level, crawls):
    arena = Arena("Ax.........Z ............ ###########B", "d20", A=armed("rifle"), Z=RIFLE)
    arena.world.put(arena.ids["A"], Position((0, 0), down=True))
    commands = turn_of(arena, "A", f"{level}:no-aim")
    assert isinstance(commands[-1], Attack)
    assert any(isinstance(command, SetStance) for command in commands) is not crawls


def test_once_its_better_rounds_are_spent_it_loads_those_that_it_has():
    gun = {"name": "rifle", "ammo": "silver", "reloads": 0, "other_ammo": {"ball": 2}}
    arena = Arena("A..........Z", "d20", A={"weapons": [gun]}, Z=armed("claws", d20={"dr": "5/silver"}))
    load(arena, "A", 0)
    assert deed(arena) == "reload ball"


@pytest.mark.parametrize("feet", [30, 40, 50])
def test_a_rookie_who_holds_a_place_with_no_gun_steps_up_to_an_enemy_who_is_there_too(feet):
    grid = " ".join([*["." * 21] * 10, ".........A*Z.........", *["." * 21] * 10])
    wolf = armed("claws", d20={"feet": feet})
    arena = Arena(grid, "d20", scenario=with_goal(grid, {"hold": 3}, 0, A=wolf, Z=RIFLE))
    assert deed(arena, level="rookie") == "strike"


@pytest.mark.parametrize(("weapons", "spreads"), [(("rifle", "grenade"), True), (("rifle",), False)])
def test_elite_gives_up_cover_near_a_friend_when_an_enemy_has_a_grenade(weapons, spreads):
    grid = " ".join(["Bx.......Z", *["." * 10] * 2, "Ax........", *["." * 10] * 5])
    arena = piece(grid, A=armed("rifle"), Z=armed(*weapons))
    loop.play(arena.fight, arena.end("B"))
    turn_of(arena, "A", "elite")
    assert (steps_apart(arena.cell("A"), arena.cell("B")) > 3) is spreads


def weighed_where_it_stands(arena, who, term):
    fighter = arena.ids[who]
    arena.world.put(fighter, replace(arena.get(who, Turn), inches=0, settled=True))
    mind = Mind(Memory("elite"), 0, arena.world.clock.side)
    return Choice(skills()["elite"], arena.view(who), mind, fighter).best.terms.get(term, 0)


@pytest.mark.parametrize(
    ("grid", "gun", "takes_action", "friends"),
    [
        ("B.......Z ......... A........", "smg", "true", 1),
        ("B.......Z ......... A........", "rifle", "true", 0),
        ("B.......Z ......... A........", "smg", "false", 0),
        ("B#......Z ##....... A........", "smg", "true", 0),
        ("B...Z.... ......... ......A..", "smg", "true", 0),
    ],
)
def test_elite_counts_the_friends_who_would_lose_their_turn_to_the_same_cone(grid, gun, takes_action, friends):
    arena = piece(grid, settings=[f"suppression.takes_action={takes_action}"], Z=armed(gun))
    loop.play(arena.fight, arena.end("B"))
    assert weighed_where_it_stands(arena, "A", Term.SHARED_CONE) == friends


def test_elite_fears_its_own_fall_more_when_it_is_hurt_but_only_if_the_squad_could_break():
    def fear(morale, wounds):
        arena = piece("A.......Z#Y .........#W", control="ai", settings=[f"morale.enabled={morale}"], A=RIFLE)
        arena.world.put(arena.ids["Z"], Wounds(wounds))
        arena.pass_to("Z")
        return weighed_where_it_stands(arena, "Z", Term.OWN_ROUT)

    assert 0 == fear("false", 12) < fear("true", 0) < fear("true", 12)
