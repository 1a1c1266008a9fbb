"""The value function that `train.py` learns: the first side's chance to win, from the true state of a fight."""

from random import Random
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from gunfight.ai.scoring.intent import nearness
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import endurance_left, is_pinned, standing
from gunfight.engine.queries.first_aid import bleeding
from gunfight.engine.queries.goals import around, escaped, goal_of
from gunfight.engine.state.commands import Command
from gunfight.engine.state.components import Aim, Overwatch, Position, Turn
from gunfight.engine.state.world import Id
from gunfight.grid.paths import walking_inches

Numbers = NDArray[np.float64]

FIRST_GUESS = {
    "numbers": 2.5, "health": 2.5, "to act": 0.8, "pinned": -0.7, "down": -0.3, "aiming": 0.7, "watching": 0.2,
    "bleeding": 0.5, "count": 1, "count squared": 2, "at the place": 0.3, "from the place": -0.5, "escaped": 2,
    "ward hurt": -2, "must escape": 1, "must last": -1, "weaker player": -1.5,
}  # fmt: skip
"""What each of a side's figures is worth, in log odds, until there are fights to learn it from."""
FIRST_WEIGHTS = np.array(list(FIRST_GUESS.values()))

_FAR_INCHES = 1440
_COPIES = 3


def features(fight: Fight, weaker: int | None) -> Numbers:
    """The first side's figures less the second's. `weaker` is the side, if any, that a yardstick plays."""
    world, rules = fight.world, fight.rules
    squads = [standing(world, side) for side in (0, 1)]
    health = {
        fighter: max(0, endurance_left(rules, world, fighter)) / rules.endurance(world.get(fighter, rules.sheet_type))
        for squad in squads
        for fighter in squad
    }
    everyone, all_health = max(1, len(health)), max(0.01, sum(health.values()))

    def figures(side: Id, squad: list[Id]) -> list[float]:
        goal, positions = goal_of(world, side), [world.get(fighter, Position) for fighter in squad]
        inches = _FAR_INCHES
        if goal.place and squad:
            walk = walking_inches(world.board, around(world.board, goal.place))
            inches = min(inches, *(walk.item(at.cell[::-1]) for at in positions))
        turns = (world.find(fighter, Turn) for fighter in squad)
        count = nearness(goal, world.clock.round)
        return [
            len(squad) / everyone,
            sum(health[fighter] for fighter in squad) / all_health,
            sum(bool(turn and turn.actions) for turn in turns) / everyone,
            sum(is_pinned(world, fighter) for fighter in squad) / everyone,
            sum(at.down for at in positions) / everyone,
            sum(world.find(fighter, Aim) is not None for fighter in squad) / everyone,
            sum(world.find(fighter, Overwatch) is not None for fighter in squad) / everyone,
            len(bleeding(world, side)) / everyone,
            count,
            count**2,
            not inches,
            inches / _FAR_INCHES * bool(goal.place),
            escaped(world, side) / max(1, goal.escape),
            1 - health.get(goal.ward, 0) if goal.ward is not None else 0,
            bool(goal.escape),
            bool(goal.survive),
            side == weaker,
        ]

    return np.subtract(*(figures(side, squad) for side, squad in enumerate(squads)))


def chance(fight: Fight, seen: Numbers, weights: Numbers) -> float:
    """`seen` holds the fight's `features`. A draw counts as half a win."""
    if ending := fight.world.clock.ending:
        return 0.5 if ending.winner is None else float(ending.winner == 0)
    return float(1 / (1 + np.exp(-seen @ weights)))


class Critic:
    def __init__(self, weights: Numbers, weaker: int | None, seeds: Random) -> None:
        self.weights, self.weaker, self._seeds = weights, weaker, seeds

    def value(self, fight: Fight) -> float:
        return chance(fight, features(fight, self.weaker), self.weights)

    def play(self, fight: Fight, command: Command) -> float:
        """Play a command. Returns how much more its dice gave the first side than on copies of the fight."""
        before, drawn = fight.world.copy(), fight.dice.drawn
        loop.play(fight, command)
        if fight.dice.drawn == drawn:
            return 0
        copies = [Fight(fight.rules, before.copy(), SeededDice(self._seeds.getrandbits(60))) for _ in range(_COPIES)]
        for copy in copies:
            loop.play(copy, command)
        values = [self.value(one) for one in (fight, *copies)]
        return values[0] - fmean(values)


def fitted(states: Numbers, outcomes: Numbers) -> Numbers:
    """Logistic regression by Newton's method, drawn a little toward the first guess."""
    weights, pull = FIRST_WEIGHTS.copy(), 3 * np.eye(len(FIRST_WEIGHTS))
    for _ in range(8):
        chances = 1 / (1 + np.exp(-states @ weights))
        slope = states.T @ (outcomes - chances) - pull @ (weights - FIRST_WEIGHTS)
        weights += np.linalg.solve((states.T * (chances * (1 - chances))) @ states + pull, slope)
    return weights
