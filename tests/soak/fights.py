"""One AI fight, with everything that must always hold checked after each command."""

import random
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from playing import watched
from scripted import ScriptedDice

from gunfight.ai.levels import LEVELS
from gunfight.dice.expression import Expression
from gunfight.engine.queries.fighters import endurance_left, sees, side_of, standing
from gunfight.engine.state import events as e
from gunfight.engine.state.components import (
    BLEEDING,
    Arms,
    Bleeding,
    Cloud,
    Identity,
    Knowledge,
    Out,
    Position,
    Turn,
    Wounds,
)
from gunfight.engine.systems.perception import Discovered
from gunfight.files.content.house_rules import builtin_rules
from gunfight.files.disk.folders import named_files
from gunfight.files.saves.format import read_save, write_save
from gunfight.match.log.story import story
from gunfight.match.replay import Replay

MOST_COMMANDS_A_ROUND = 100
"""For one fighter. A shot clock gives several turns, and each sighting cuts a move short."""
UNWORDED = re.compile(r"\b(True|False|None|nan)\b|[{}<\[\]]|(?<!!)(?<!cs)>")
"""A Python value that has reached the log as it is. Dice such as `d6!>=5` and `d6cs>=5` are not."""
IN_A_ROW = 28
"""Fights of one scenario under the same rules, which share their cached odds."""


def setting(seed):
    """Runs of seeds go through every pair of a scenario and rules in turn. The levels are drawn."""
    scenarios, rules = list(named_files("scenarios")), builtin_rules()
    turn, scenario = divmod(seed // IN_A_ROW, len(scenarios))
    return scenarios[scenario], rules[turn % len(rules)], random.Random(seed).choices(list(LEVELS), k=2)


def fight(seed, scenario, rules, levels):
    return checked(watched(scenario, rules, seed, *levels))


def checked(match):
    """Play a match out. Returns it, and how many commands it took."""
    given = Counter()
    true = match.saved.fight
    while not match.ending:
        before, command = true.world.copy(), match.think()
        given[before.clock.round, command.actor] += 1
        assert given[before.clock.round, command.actor] <= MOST_COMMANDS_A_ROUND, f"it dithers: {command}"
        events = e.perceived_by(e.REFEREE, match.play(command))
        check_fighters(true.rules, true.world)
        check_nothing_comes_back(before, true.world, events)
        check_sight(true)
    check_log(match)
    check_save(match.saved)
    return match, given.total()


def check_fighters(rules, world):
    cells = [position.cell for _, position in world.all(Position)]
    assert len(set(cells)) == len(cells)
    assert all(world.board[cell].standable and not world.board[cell].opaque for cell in cells)
    for fighter, _ in world.all(Identity):
        assert bool(world.find(fighter, Position)) != bool(world.find(fighter, Out))
        assert world.find(fighter, Out) or endurance_left(rules, world, fighter) > 0
        out, wound = world.find(fighter, Out), world.find(fighter, Bleeding)
        assert bool(wound) == bool(out and out.how == BLEEDING)
        assert not wound or wound.until >= world.clock.round
        for weapon in world.get(fighter, Arms).weapons:
            assert min(weapon.loaded, weapon.spare) >= 0
            assert weapon.loaded <= (rules.capacity(weapon) or weapon.loaded)
    assert set(world.board.smoke) == {cell for _, cloud in world.all(Cloud) for cell in cloud.cells}
    acting = world.all(Turn)
    assert bool(acting) != bool(world.clock.ending)
    for fighter, turn in acting:
        assert min(turn.inches, turn.actions) >= 0
        assert world.find(fighter, Position)
        assert side_of(world, fighter) == world.clock.side


def check_nothing_comes_back(before, after, events):
    """But for one who was bleeding, and has been patched up."""

    def rounds(world):
        return sum(weapon.rounds for _, arms in world.all(Arms) for weapon in arms.weapons)

    assert rounds(after) <= rounds(before)
    assert before.clock.round <= after.clock.round <= after.setup.round_limit
    patched = [event.fighter for event in events if isinstance(event, e.PatchedUp)]
    assert all(before.find(fighter, Bleeding) for fighter in patched)
    for fighter, wounds in before.all(Wounds):
        if fighter not in patched:
            assert after.get(fighter, Wounds).taken >= wounds.taken
            assert after.find(fighter, Out) or not before.find(fighter, Out)


def check_sight(fight):
    """A side's view places its own fighters and those whom they see, and nobody else."""
    world = fight.world
    for side, _ in world.all(Knowledge):
        eyes = [world.get(fighter, Position) for fighter in standing(world, side)]
        seen = [
            (fighter, at)
            for fighter, at in world.all(Position)
            if any(sees(world, eye, at) for eye in eyes)
            or side in (world.find(fighter, Discovered) or Discovered(())).by
            or not world.setup.fog
        ]
        assert fight.view(side).world.all(Position) == seen


def check_log(match):
    rules, world = match.saved.fight.rules, match.saved.fight.world
    harm, patched = Counter(), set()
    for event in match.events():
        if isinstance(event, e.Harmed):
            harm[event.fighter] += event.amount
        elif isinstance(event, e.PatchedUp):
            assert event.fighter not in patched
            patched.add(event.fighter)
            harm[event.fighter] = rules.health(world.get(event.fighter, rules.sheet_type)) - event.hp
        elif isinstance(event, e.Rolled):
            assert len({modifier.name for modifier in event.modifiers}) == len(event.modifiers)
            # In a roll-under, the modifiers go on the number to stay under.
            bonus = 0 if event.under else sum(modifier.value for modifier in event.modifiers)
            if event.dice and not isinstance(event.dice, Expression):
                faces, rolled = event.dice.roll(ScriptedDice(map(abs, event.faces)))
                assert (faces, rolled + bonus) == (event.faces, event.total)
    assert all(wounds.taken == harm[fighter] for fighter, wounds in world.all(Wounds))
    for side in 0, 1, e.REFEREE:
        for line in story(match.view(side), match.events(side)):
            assert line.text
            assert not UNWORDED.search(" ".join([line.text, *line.dice])), line


def check_save(saved):
    with TemporaryDirectory() as folder:
        write_save(path := Path(folder, "fight.json"), saved)
        opened = read_save(path)
    assert (opened.fight.world, opened.fight.log) == (saved.fight.world, saved.fight.log)
    assert Replay(opened).worlds[-1] == saved.fight.world
