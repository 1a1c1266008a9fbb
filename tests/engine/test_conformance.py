"""The engine's guarantees, under every ruleset."""

import os
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from arena import deployment, only
from hypothesis import given, settings
from hypothesis import strategies as st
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
from gunfight.engine.state.commands import Act, Attack, EndTurn, Illegal, Move, Shape
from gunfight.engine.state.components import Identity, Position, Turn
from gunfight.engine.systems.movement import after_walking
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import builtin_rules, load_rules, with_settings
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.disk.folders import named_files
from gunfight.files.saves.format import read_save, write_save
from gunfight.match.log.story import story
from gunfight.match.match import Match

pytestmark = pytest.mark.parametrize("rules", builtin_rules())

SCENARIOS = list(named_files("scenarios"))
SYSTEMS = "collateral", "suppression", "ricochet", "penetration", "bank_shot", "overwatch", "morale"
ALL_SYSTEMS = [*(f"{name}.enabled=true" for name in SYSTEMS), "collateral.misses_fly_on=true"]


def any_fight(examples):
    def decorate(test):
        fights = given(scenario=st.sampled_from(SCENARIOS), seed=st.integers(0, 2**64 - 1))
        return settings(max_examples=examples)(fights(test))

    return decorate


@any_fight(4)
def test_every_shot_flies_along_its_preview_and_a_direct_one_can_hit(rules, scenario, seed):
    match = watched(scenario, rules, seed, "random", "veteran")
    for command in steps(match, 120):
        if isinstance(command, Attack):
            seen = forecast(match.view(match.acting), command)
            fired = only(e.Attacked, e.perceived_by(e.REFEREE, loop.play(twin(match.saved.fight), command)))[0]
            assert fired.path == seen.plan.path + seen.plan.bounce
            if seen.plan.target is not None and seen.plan.declared.mode.shape is Shape.SHOT:
                assert command.at in seen.plan.path
                assert seen.odds.hit > 0


@pytest.mark.parametrize("weapon", ["revolver", "shotgun", "assault-rifle", "grenade"])
def test_the_chance_shown_is_the_chance_rolled_for_everyone_in_every_mode(rules, weapon):
    crowded = "######### #A..K.oZ# #..B...Y# #########"
    kit = {"weapons": [weapon]}
    lineup = deployment(crowded, rules, ALL_SYSTEMS, A=kit).lineup
    fight = open_fight(lineup, SeededDice(0))
    shooter = next(fighter for fighter, who in fight.world.all(Identity) if who.name == "A")
    while not fight.world.find(shooter, Turn):
        loop.play(fight, EndTurn(fight.view(fight.world.clock.side).ready[0]))
    view, trials, tried = fight.view(0), 200, 0
    for mode in fight.rules.modes(combatant_of(fight.rules, view.world, shooter)):
        if refusal(view, command := Attack(shooter, mode.name, (7, 1))):
            continue
        tried += 1
        seen = forecast(view, command)
        fights = [e.perceived_by(e.REFEREE, loop.play(twin(fight, seed), command)) for seed in range(trials)]
        attacks = [
            events[: next((i for i, x in enumerate(events) if isinstance(x, e.TurnBegan)), None)] for events in fights
        ]
        for fighter, _ in view.world.all(Position):
            shown = seen.odds_for(fighter)
            for kind, chance in (e.Harmed, shown.hit), (e.Dropped, shown.drop):
                felt = ([x for x in only(kind, events) if getattr(x, "strikes", True)] for events in attacks)
                count = sum(any(event.fighter == fighter for event in events) for events in felt)
                slack = 4 * (trials * chance * (1 - chance)) ** 0.5 + (0 < chance < 1)
                assert abs(count - trials * chance) <= slack, (mode.name, fighter, kind)
    assert tried


@any_fight(3)
def test_moving_the_unseen_changes_neither_a_view_nor_the_ais_choice(rules, scenario, seed):
    match = watched(scenario, rules, seed, "veteran")
    for turn in range(30):
        if match.ending:
            break
        fight, side = match.saved.fight, match.acting
        other, memory = with_the_hidden_moved(fight, side, turn), deepcopy(match.saved.memories[side])
        command = match.think()
        if other:
            assert other.view(side) == fight.view(side)
            assert levels.choose(other.view(side), Mind(memory, seed, side)) == command
        match.play(command)


@any_fight(4)
def test_a_side_is_told_of_nobody_whom_it_has_not_met(rules, scenario, seed):
    match = watched(scenario, rules, seed, "random")
    for _ in steps(match, 100):
        pass
    for side in 0, 1:
        known = {None, *(fighter for fighter, _ in match.view(side).world.all(Identity))}
        named = {getattr(event, role, None) for event in match.events(side) for role in ("fighter", "by", "target")}
        assert named <= known


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_any_scenario_plays_to_its_end(rules, scenario):
    match = watched(scenario, rules, 1, "greedy")
    match.play_out()
    assert only(e.Harmed, match.events()) or match.ending.cause == "quiet rounds"


@given(seed=st.integers(0, 1000))
@settings(max_examples=3)
def test_every_shared_system_can_be_switched_on(rules, seed):
    spec = with_settings(load_rules(rules), ALL_SYSTEMS)
    match = Match.start(deploy(load_scenario("bunker"), spec), seed, ["random"], watch=True)
    match.play_out()
    assert all(spec.build().book.about([name]) for name in SYSTEMS)


@pytest.mark.parametrize("scenario", ["crossroads", "market-day"])
def test_fights_end_and_the_veteran_keeps_to_its_risk_limit(rules, scenario):
    match = watched(scenario, rules, 1, "veteran")
    for command in steps(match, 3000):
        if isinstance(command, Attack):
            assert not forecast(match.view(match.acting), command).endangers(personality().risk_limit)
    assert match.ending
    assert match.ending.cause != "round limit"


@any_fight(3)
def test_saving_and_loading_after_any_command_changes_nothing_that_follows(rules, scenario, seed):
    straight, resumed = (watched(scenario, rules, seed, "veteran", "random") for _ in range(2))
    with TemporaryDirectory() as folder:
        for command in steps(straight, 40):
            write_save(path := Path(folder, "save.json"), resumed.saved)
            resumed = Match(read_save(path))
            view = resumed.view(resumed.acting)
            best_shot(view, view.ready[0], view.enemies)
            with pytest.raises(Illegal):
                resumed.play(Act(view.ready[0], "dance"))
            assert resumed.think() == command
            resumed.play(command)
    assert resumed.saved.fight.log == straight.saved.fight.log
    assert resumed.saved.fight.world == straight.saved.fight.world


@any_fight(4)
def test_undo_goes_back_exactly_and_never_past_a_roll_or_a_sighting(rules, scenario, seed):
    match = Match.start(deployed(scenario, rules), seed, ["greedy"])
    hand = Mind(Memory("random"), seed, 0)
    for _ in range(60):
        match.play_out()
        if match.ending:
            break
        fight = match.saved.fight
        before, log, drawn = fight.world.copy(), list(fight.log), fight.dice.drawn
        entries = match.play(command := levels.choose(match.view(0), hand))
        if fight.dice.drawn != drawn or only(e.Sighted, e.perceived_by(0, entries)):
            assert not match.can_undo
        elif match.can_undo:
            match.undo()
            assert (fight.world, fight.log) == (before, log)
            assert match.play(command) == entries


@any_fight(4)
def test_a_long_move_is_its_steps_taken_one_at_a_time(rules, scenario, seed):
    match = watched(scenario, rules, seed, "random", "veteran")
    for command in steps(match, 100):
        if isinstance(command, Move):
            whole, stepwise = twin(match.saved.fight), twin(match.saved.fight)
            known = match.view(match.acting).world
            loop.play(whole, command)
            walked = len(
                [s for s in only(e.Stepped, e.perceived_by(e.REFEREE, whole.log)) if s.fighter == command.actor]
            )
            path = list(strides(known, command.actor, route(known, command.actor, command.to)))
            if walked and all(len(stride) == 1 for stride in path):
                for stride in path[:walked]:
                    loop.play(stepwise, Move(command.actor, stride[-1]))
                assert e.perceived_by(e.REFEREE, stepwise.log) == e.perceived_by(e.REFEREE, whole.log)


@any_fight(4)
def test_the_preview_from_a_cell_is_the_card_after_walking_there(rules, scenario, seed):
    def card(view, actor):
        shot = best_shot(view, actor, view.enemies)
        return shot and (shot.command, shot.plan.step)

    match = watched(scenario, rules, seed, "veteran", "random")
    for command in steps(match, 100):
        if isinstance(command, Move):
            side, actor, after = match.acting, command.actor, twin(match.saved.fight)
            events = e.perceived_by(side, loop.play(after, command))
            uneventful = all(isinstance(event, e.Stepped | e.DoorWorked | e.LostSight) for event in events)
            if uneventful and after.world.find(actor, Turn):  # A move that ends the turn leaves no card to see.
                assert card(after_walking(match.view(side), actor, command.to), actor) == card(after.view(side), actor)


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
    assert fresh.splitlines() == transcript(watched("crossroads", rules, 1, "veteran"))


def test_the_yardstick_fight_is_as_recorded(rules):
    """`crossroads` and `greedy` are fixed, so this changes only when a rule or its wording does."""
    recorded = Path(__file__).parents[1] / "recorded" / f"{rules}.txt"
    lines = transcript(watched("crossroads", rules, 1, "greedy"))
    if os.environ.get("GUNFIGHT_RECORD"):
        recorded.write_text("\n".join(lines) + "\n", encoding="utf-8")
    assert lines == recorded.read_text(encoding="utf-8").splitlines()
