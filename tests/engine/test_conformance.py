"""The engine's guarantees, under every ruleset.

A test that waits for something to come up in a fight counts how often it did, and fails if that was too seldom.

The systems that are written on `blank` are slower, so they take only the tests in `ALSO_FOR_THE_WRITTEN`. To put
any rules through all of them, name them: `GUNFIGHT_CONFORM="2d6 d100" pytest tests/engine/test_conformance.py`.
"""

import os
import subprocess
import sys
from collections import Counter
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest
from arena import deployment, only
from playing import deployed, steps, twin, watched, with_the_hidden_moved

from gunfight.ai import levels
from gunfight.ai.personality import personality
from gunfight.ai.player import Memory, Mind
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.loop import open_fight
from gunfight.engine.queries.best_shot import best_shot
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.queries.forecast import forecast
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.routes import route, strides
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Act, Attack, EndTurn, Illegal, Move, Shape, Watch
from gunfight.engine.state.components import Identity, Position, Turn
from gunfight.engine.systems.movement import after_walking
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import builtin_rules, load_rules, with_settings
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.disk.folders import named_files
from gunfight.files.saves.format import read_save, write_save
from gunfight.match.log.story import story
from gunfight.match.match import HUMAN, Match

WRITTEN = ["2d6", "d100", "dice-pool", "exploding-dice"]
ALSO_FOR_THE_WRITTEN = [
    "test_a_bank_shot_flies_along_its_preview",
    "test_overwatch_stops_a_long_move_at_the_first_step_in_sight",
    "test_the_chance_shown_is_the_chance_rolled_for_everyone_in_every_mode",
    "test_the_veteran_passes_up_a_shot_that_is_over_its_risk_limit",
    "test_the_yardstick_fight_is_as_recorded",
]

SCENARIOS = list(named_files("scenarios"))
SYSTEMS = "collateral", "suppression", "ricochet", "penetration", "bank_shot", "overwatch", "morale"
ALL_SYSTEMS = [*(f"{name}.enabled=true" for name in SYSTEMS), "collateral.misses_fly_on=true"]
FIGHTS = [("crossroads", 1), ("bunker", 2**64 - 1), ("the-depot", 3), ("market-day", 4)]
"""Scenarios and seeds. They are written out, so that adding a scenario changes no test."""


def pytest_generate_tests(metafunc):
    usual = builtin_rules() + (WRITTEN if metafunc.function.__name__ in ALSO_FOR_THE_WRITTEN else [])
    metafunc.parametrize("rules", os.environ.get("GUNFIGHT_CONFORM", "").split() or usual)


def drawn_fight(grid, rules, **fighters):
    """With every shared system switched on, at the start of A's turn."""
    fight = open_fight(deployment(grid, rules, ALL_SYSTEMS, **fighters).lineup, SeededDice(0))
    return fight, turn_of(fight, "A")


def turn_of(fight, name):
    """End turns until it is this fighter's, and return their id."""
    fighter = next(fighter for fighter, who in fight.world.all(Identity) if who.name == name)
    while not fight.world.find(fighter, Turn):
        loop.play(fight, EndTurn(fight.view(fight.world.clock.side).ready[0]))
    return fighter


def tried(fight, command, seed=None):
    """The events of a command that is played on a copy."""
    return e.perceived_by(e.REFEREE, loop.play(twin(fight, seed), command))


@cache
def played(scenario, rules, seed, *ai, most=120, character=None):
    """A match after that many commands, and each command with a copy of the fight as it stood before.

    The AI's thinking is most of a test's time, so tests share these, and must not change them.
    """
    match = watched(scenario, rules, seed, *ai)
    for memory in match.saved.memories.values():
        memory.personality = character or memory.personality
    return match, [(twin(match.saved.fight), command) for command in steps(match, most)]


def commands_of(kind, rules, *ai, most=120):
    """Each command of this kind in all of `FIGHTS`, with the fight that it was given in and its side's view."""
    for scenario, seed in FIGHTS:
        for fight, command in played(scenario, rules, seed, *ai, most=most)[1]:
            if isinstance(command, kind):
                yield fight, fight.view(fight.world.clock.side), command


def test_every_shot_flies_along_its_preview_and_a_direct_one_can_hit(rules):
    checked = Counter()
    for fight, view, attack in commands_of(Attack, rules, "random", "veteran"):
        seen = forecast(view, attack)
        attacks = only(e.Attacked, tried(fight, attack))
        if made := [one for one in attacks if one.fighter == attack.actor]:
            assert made[0].path == seen.plan.path + seen.plan.bounce
        else:
            assert attacks[0].target == attack.actor, "only a blow or a shot that comes first can stop an attack"
        checked["attacks"] += 1
        if seen.plan.target is not None and seen.plan.declared.mode.shape is Shape.SHOT:
            assert attack.at in seen.plan.path
            assert seen.odds.hit > 0
            checked["direct"] += 1
    assert checked["attacks"] >= 20
    assert checked["direct"] >= 10


def test_a_bank_shot_flies_along_its_preview(rules):
    fight, shooter = drawn_fight("####### ....... A..#..Z", rules)
    command = Attack(shooter, "single", (3, 0))
    plan = forecast(fight.view(0), command).plan
    assert (6, 2) in plan.bounce
    assert only(e.Attacked, tried(fight, command))[0].path == plan.path + plan.bounce


@pytest.mark.parametrize("weapon", ["revolver", "shotgun", "assault-rifle", "grenade"])
def test_the_chance_shown_is_the_chance_rolled_for_everyone_in_every_mode(rules, weapon):
    fight, shooter = drawn_fight("######### #A..K.oZ# #..B...Y# #########", rules, A={"weapons": [weapon]})
    view, trials, might_be_hit = fight.view(0), 200, set()
    for mode in fight.rules.modes(combatant_of(fight.rules, view.world, shooter)):
        if refusal(view, command := Attack(shooter, mode.name, (7, 1))):
            continue
        seen = forecast(view, command)
        fights = [tried(fight, command, seed) for seed in range(trials)]
        attacks = [
            events[: next((i for i, x in enumerate(events) if isinstance(x, e.TurnBegan)), None)] for events in fights
        ]
        for fighter, _ in view.world.all(Position):
            shown = seen.odds_for(fighter)
            if shown.hit > 0:
                might_be_hit.add(fighter)
            for kind, chance in (e.Harmed, shown.hit), (e.Dropped, shown.drop):
                felt = ([x for x in only(kind, events) if getattr(x, "strikes", True)] for events in attacks)
                count = sum(any(event.fighter == fighter for event in events) for events in felt)
                slack = 4 * (trials * chance * (1 - chance)) ** 0.5 + (0 < chance < 1)
                assert abs(count - trials * chance) <= slack, (mode.name, fighter, kind)
    assert len(might_be_hit) >= 2, "the target, and a bystander"


def test_moving_the_unseen_changes_neither_a_view_nor_the_ais_choice(rules):
    checked = 0
    for scenario, seed in FIGHTS[:3]:
        match = watched(scenario, rules, seed, "veteran")
        for turn in range(30):
            if match.ending:
                break
            fight, side = match.saved.fight, match.acting
            other, memory = with_the_hidden_moved(fight, side, turn), deepcopy(match.saved.memories[side])
            command = match.think()
            if other and other.world != fight.world:
                assert other.view(side) == fight.view(side)
                assert levels.choose(other.view(side), Mind(memory, seed, side)) == command
                checked += 1
            match.play(command)
    assert checked >= 30


def named_in(events):
    return {getattr(event, role, None) for event in events for role in ("fighter", "by", "target")} - {None}


def test_a_side_is_told_of_nobody_whom_it_has_not_met(rules):
    withheld = 0
    for scenario, seed in FIGHTS:
        match, already = watched(scenario, rules, seed, "random"), 0
        fight = match.saved.fight
        for _ in range(100):
            if match.ending:
                break
            match.play(match.think())
            entries, already = fight.log[already:], len(fight.log)
            for side in 0, 1:
                met = {fighter for fighter, _ in fight.view(side).world.all(Identity)}
                assert named_in(e.perceived_by(side, entries)) <= met
                withheld += bool(named_in(e.perceived_by(e.REFEREE, entries)) - met)
    assert withheld >= 20


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_any_scenario_plays_to_its_end(rules, scenario):
    match = watched(scenario, rules, 1, "greedy")
    match.play_out()
    assert only(e.Harmed, match.events()) or match.ending.cause == "quiet rounds"


@pytest.mark.parametrize("seed", range(3))
def test_every_shared_system_can_be_switched_on(rules, seed):
    spec = with_settings(load_rules(rules), ALL_SYSTEMS)
    match = Match.start(deploy(load_scenario("bunker"), spec), seed, ["random"], watch=True)
    match.play_out()
    assert only(e.Attacked, match.events())
    assert all(spec.build().book.about([name]) for name in SYSTEMS)


@pytest.mark.parametrize("scenario", ["crossroads", "market-day"])
def test_fights_end_and_the_veteran_keeps_to_its_risk_limit(rules, scenario):
    match, commands = played(scenario, rules, 1, "veteran", most=3000, character="steady")
    attacks = [(fight, command) for fight, command in commands if isinstance(command, Attack)]
    for fight, attack in attacks:
        assert not forecast(fight.view(fight.world.clock.side), attack).endangers(personality().risk_limit)
    assert attacks
    assert match.ending
    assert match.ending.cause != "round limit"


def test_the_veteran_passes_up_a_shot_that_is_over_its_risk_limit(rules):
    fight, shooter = drawn_fight("A.K.Z", rules)
    limit, mind = personality().risk_limit, Mind(Memory("veteran"), 0, 0)
    assert forecast(fight.view(0), Attack(shooter, "single", (4, 0))).endangers(limit)
    commands = 0
    while fight.world.find(shooter, Turn) and fight.world.clock.round == 1 and not fight.world.clock.ending:
        command = levels.choose(fight.view(0), mind)
        assert not (isinstance(command, Attack) and forecast(fight.view(0), command).endangers(limit))
        loop.play(fight, command)
        commands += 1
    assert commands


@pytest.mark.parametrize(("scenario", "seed"), FIGHTS[:3])
def test_saving_and_loading_after_any_command_changes_nothing_that_follows(rules, scenario, seed, tmp_path):
    straight, resumed = (watched(scenario, rules, seed, "veteran", "random") for _ in range(2))
    for command in steps(straight, 40):
        write_save(path := tmp_path / "save.json", resumed.saved)
        resumed = Match(read_save(path))
        view = resumed.view(resumed.acting)
        best_shot(view, view.ready[0], view.enemies)
        with pytest.raises(Illegal):
            resumed.play(Act(view.ready[0], "dance"))
        assert resumed.think() == command
        resumed.play(command)
    assert len(resumed.saved.moments) > 10
    assert resumed.saved.fight.log == straight.saved.fight.log
    assert resumed.saved.fight.world == straight.saved.fight.world


def test_undo_goes_back_exactly_and_never_past_a_roll_or_a_sighting(rules):
    checked = Counter()
    for scenario, seed in FIGHTS:
        match, hand = Match.start(deployed(scenario, rules), seed, ["greedy"]), Mind(Memory("random"), seed, 0)
        for _ in range(60):
            match.play_out()
            if match.ending:
                break
            fight = match.saved.fight
            before, log, drawn = fight.world.copy(), list(fight.log), fight.dice.drawn
            entries = match.play(command := levels.choose(match.view(match.acting), hand))
            if fight.dice.drawn != drawn or only(e.Sighted, e.perceived_by(before.clock.side, entries)):
                assert not match.can_undo
                checked["final"] += 1
            elif match.can_undo:
                match.undo()
                assert (fight.world, fight.log) == (before, log)
                assert match.play(command) == entries
                checked["undone"] += 1
    assert checked["undone"] >= 10
    assert checked["final"] >= 5


def test_a_sighting_cannot_be_undone_even_when_no_die_is_rolled(rules):
    match = Match.seated(deployment("A...... ###.### ###Z###", rules), 1, [HUMAN, HUMAN])
    while match.acting != 0:
        match.play(EndTurn(match.view(1).ready[0]))
    (walker,), drawn = match.view(0).ready, match.saved.fight.dice.drawn
    entries = match.play(Move(walker, (3, 0)))
    assert only(e.Sighted, e.perceived_by(0, entries))
    assert (match.acting, match.saved.fight.dice.drawn, match.can_undo) == (0, drawn, False)


def walked_both_ways(fight, move):
    """Check a move against its steps, and return its events. There are none if it cannot be taken a cell at a time."""
    known = fight.view(fight.world.clock.side).world
    path = list(strides(known, move.actor, route(known, move.actor, move.to)))
    events, stepwise = tried(fight, move), twin(fight)
    walked = sum(step.fighter == move.actor for step in only(e.Stepped, events))
    if not walked or any(len(stride) > 1 for stride in path):
        return []
    for (cell,) in path[:walked]:
        loop.play(stepwise, Move(move.actor, cell))
    assert e.perceived_by(e.REFEREE, stepwise.log) == events
    return events


def test_a_long_move_is_its_steps_taken_one_at_a_time(rules):
    long_moves = 0
    for fight, _, move in commands_of(Move, rules, "random", "veteran"):
        long_moves += len(only(e.Stepped, walked_both_ways(fight, move))) > 1
    assert long_moves >= 10


@pytest.mark.parametrize(
    ("grid", "walked"), [("A...... ....... Z......", 1), ("..A.... ##.#### Z......", 2)], ids=["open", "past a gap"]
)
def test_overwatch_stops_a_long_move_at_the_first_step_in_sight(rules, grid, walked):
    fight, watcher = drawn_fight(grid, rules)
    while fight.world.find(watcher, Turn):  # A shot clock may give them several turns in a row.
        loop.play(fight, Watch(watcher, "single"))
    events = walked_both_ways(fight, Move(turn_of(fight, "Z"), (4, 2)))
    assert len(only(e.Stepped, events)) == walked
    assert "overwatch" in only(e.Attacked, events)[0].rules


def test_the_preview_from_a_cell_is_the_card_after_walking_there(rules):
    def card(view, actor):
        shot = best_shot(view, actor, view.enemies)
        return shot and (shot.command, shot.plan.step)

    cards = 0
    for fight, view, move in commands_of(Move, rules, "veteran", "random", most=100):
        actor, after = move.actor, twin(fight)
        events = e.perceived_by(view.side, loop.play(after, move))
        uneventful = all(isinstance(event, e.Stepped | e.DoorWorked | e.LostSight) for event in events)
        if uneventful and after.world.find(actor, Turn):  # A move that ends the turn leaves no card to see.
            preview = card(after_walking(view, actor, move.to), actor)
            assert preview == card(after.view(view.side), actor)
            cards += preview is not None
    assert cards >= 5


TRANSCRIPT = """
import sys
from playing import watched
from gunfight.match.log.story import story
match = watched("crossroads", sys.argv[1], 1, sys.argv[2])
match.play_out()
print(*(line.text for line in story(match.view(-1), match.events())), sep="\\n")
"""


def transcript(match):
    match.play_out()
    return [line.text for line in story(match.view(e.REFEREE), match.events())]


def test_a_seed_gives_the_same_fight_in_a_fresh_process(rules):
    environment = os.environ | {"PYTHONHASHSEED": "123", "PYTHONPATH": str(Path(__file__).parents[1] / "support")}
    fresh = subprocess.check_output([sys.executable, "-c", TRANSCRIPT, rules, "veteran"], env=environment, text=True)
    assert len(fresh.splitlines()) > 10
    assert fresh.splitlines() == transcript(played("crossroads", rules, 1, "veteran", most=3000)[0])


def test_the_yardstick_fight_is_as_recorded(rules):
    """`crossroads` and `greedy` are fixed, so this changes only when a rule or its wording does."""
    recorded = Path(__file__).parents[1] / "recorded" / f"{rules}.txt"
    lines = transcript(watched("crossroads", rules, 1, "greedy"))
    if os.environ.get("GUNFIGHT_RECORD"):
        recorded.write_text("\n".join(lines) + "\n", encoding="utf-8")
    assert lines == recorded.read_text(encoding="utf-8").splitlines()
