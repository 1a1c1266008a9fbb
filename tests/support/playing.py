"""Whole fights of the bundled scenarios, for tests that look at every step."""

from functools import cache

from gunfight.data.record import replace
from gunfight.dice.source import SeededDice
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import fighter_at, side_of
from gunfight.engine.state.components import Knowledge, Position
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.scenarios import load_scenario
from gunfight.grid.board import cells_of
from gunfight.match.match import Match


@cache
def deployed(scenario, rules=None, *, placing=False):
    """Unless `placing`, a human's fight begins with everyone where the scenario puts them."""
    deployment = deploy(load_scenario(scenario), rules and load_rules(rules))
    return deployment if placing else without_placing(deployment)


def without_placing(deployment):
    lineup = deployment.lineup
    return replace(deployment, lineup=replace(lineup, setup=replace(lineup.setup, placing=False)))


def watched(scenario, rules, seed, *ai):
    return Match.start(deployed(scenario, rules), seed, ai, watch=True)


def steps(match, most=400):
    """Yields each command before it is played."""
    for _ in range(most):
        if match.ending:
            return
        command = match.think()
        yield command
        match.play(command)


def twin(fight, seed=None):
    """An independent copy, with the same dice to come unless a seed is given."""
    dice = SeededDice(fight.dice.seed, drawn=fight.dice.drawn) if seed is None else SeededDice(seed)
    return Fight(fight.rules, fight.world.copy(), dice)


def with_the_hidden_moved(fight, side, turn):
    """A world that differs only in where the fighters are whom `side` cannot see. None if there are none."""
    other, view = twin(fight), fight.view(side)
    world, seen = other.world, dict(fight.world.get(side, Knowledge).in_sight)
    hidden = [f for f, _ in world.all(Position) if side_of(world, f) != side and f not in seen]
    dark = cells_of(~view.lit() & world.board.layer("standable") & ~world.board.layer("opaque"))
    for fighter in hidden if len(dark) > len(hidden) else ():
        free = [cell for cell in dark if fighter_at(world, cell) is None]
        world.put(fighter, Position(free[(17 * turn + 5 * fighter) % len(free)], down=bool(turn % 2)))
    return other if hidden else None
