"""Pairs of a place and a deed, and the search for the best pair."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gunfight.ai.appraisal import aim_gain, appraise
from gunfight.ai.beliefs import Beliefs
from gunfight.ai.ground import Ground
from gunfight.ai.gunnery import Scores
from gunfight.ai.indirect import indirect_attacks
from gunfight.ai.personality import Personality
from gunfight.engine import movement
from gunfight.engine.commands import Act, Attack, Command, EndTurn, Watch
from gunfight.engine.components import Aim, Position
from gunfight.engine.fighters import figure_of
from gunfight.engine.forecast import forecast
from gunfight.engine.ruleset import ActionKind, can_fire
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.grid.board import Field
from gunfight.grid.terrain import Cell

_PLACES = 4
_MOST_APPRAISALS = 10
_A_TURN = 0.3
"""About what one turn's fire is worth."""
_STAYING = 0.01
"""A fighter does not shuffle between cells that are as good as each other."""


@dataclass(frozen=True)
class Option:
    score: float
    cell: Cell
    deed: Command
    hide: bool = False
    """End the turn down."""


@dataclass(frozen=True)
class Intent:
    """Where a fighter wants to get to, and how much that matters against staying safe."""

    inches_to_go: Field
    advance: float
    caution: float


class Options:
    """What one fighter could do from its present stance."""

    def __init__(
        self,
        view: View,
        beliefs: Beliefs,
        actor: Id,
        intent: Intent,
        personality: Personality,
        *,
        may_move: bool,
    ) -> None:
        self.view, self.beliefs, self.actor, self.personality = view, beliefs, actor, personality
        world = beliefs.view.world
        self.here = world.get(actor, Position)
        self.figure = figure_of(view.rules, world, actor)
        self.cells = list(movement.reachable(world, actor)) if may_move else [self.here.cell]
        self.ground = ground = Ground(beliefs, actor, self.cells, personality)

        to_go = intent.inches_to_go[ground.at] - intent.inches_to_go[self.here.cell[::-1]]
        place = -intent.advance * to_go / view.rules.speed(self.figure.as_victim)
        place -= ground.fire_on_the_way() if may_move else 0
        place -= personality.spacing * ground.crowding()
        place[0] += _STAYING
        up, down = place - intent.caution * ground.threat()
        self.exposed: Scores = down if self.here.down else up
        # Getting up again will cost half a move, so it has to be worth something.
        self.hides = (down - 2 * _STAYING > up) & (not self.figure.turn.settled)
        self.resting: Scores = np.where(self.hides, down - 2 * _STAYING, self.exposed)
        self.gunneries = {enemy: ground.gunnery(actor, enemy) for enemy in ground.enemies}
        self.shots = {enemy: ground.shots_at(enemy, gunnery) for enemy, gunnery in self.gunneries.items()}
        self.ricochets = {enemy: ground.into_room(enemy) for enemy in ground.enemies}

    def best(self) -> Option:
        best = max(self._without_firing(), key=_rank)
        promise = np.zeros(len(self.cells))
        for enemy, shots in self.shots.items():
            promise = np.maximum(promise, shots.max(axis=0) + self.ricochets[enemy])
        order = np.argsort(-np.round(promise + self.exposed, 6), kind="stable").tolist()
        places = list(dict.fromkeys([*order[:_PLACES], 0]))

        # An estimate leaves out friends, so it is nearly always high: stop once none could beat the best.
        hopes = sorted(self._direct_shots(places), key=_rank, reverse=True)
        for hope in hopes[:_MOST_APPRAISALS]:
            if _rank(hope) <= _rank(best):
                break
            best = max([best, *self._appraised(self.cells.index(hope.cell), [hope.deed])], key=_rank)
        for index in dict.fromkeys([places[0], 0]):
            tries = indirect_attacks(self._beliefs_at(index), self.actor)
            best = max([best, *self._appraised(index, [*tries])], key=_rank)
        return best

    def _without_firing(self) -> Iterator[Option]:
        actor, rules = self.actor, self.view.rules
        rest = _top(self.resting)
        yield Option(self.resting[rest], self.cells[rest], EndTurn(actor), bool(self.hides[rest]))
        for action in rules.actions(self.figure):
            if action.kind is ActionKind.RELOAD and not action.refusal:
                gun = self.figure.arms.held
                empty = 1 - gun.loaded / rules.capacity(gun)
                need = _A_TURN * (empty**2 / 2 if can_fire(rules, self.figure) else 1)
                yield Option(self.resting[rest] + need, self.cells[rest], Act(actor, action.name))
            elif action.kind is ActionKind.AIM and not action.refusal:
                yield from self._aiming(action.name)
        if not self.figure.turn.attacks and not self.here.down:
            worth, modes = self.ground.ambush()
            if modes[watch := _top(np.where(worth > 0, worth + self.exposed, -np.inf))]:
                order = Watch(actor, modes[watch], self.personality.risk_limit)
                yield Option(worth[watch] + self.exposed[watch], self.cells[watch], order)

    def _aiming(self, name: str) -> Iterator[Option]:
        """Aiming is worth what it adds to next turn's attack, if that attack would be safe to make."""
        view, held = self.view, self.view.world.find(self.actor, Aim)
        for enemy in view.enemies:
            if enemy not in self.shots or not (shots := self.shots[enemy][:, 0]).any():
                continue
            figure = figure_of(view.rules, view.world, self.actor, enemy)
            steps = next(action for action in view.rules.actions(figure) if action.name == name).after.aim
            if held and (held.target != enemy or steps == held.steps) and held.target in view.enemies:
                continue  # Aim that is never fired gains nothing.
            gain = aim_gain(view, self.actor, enemy, steps, self.personality)
            gain -= aim_gain(view, self.actor, enemy, figure.aim, self.personality) if figure.aim else 0
            score = self.personality.patience * gain + self.exposed[0]
            if score > shots.max() + self.exposed[0] and self._could_fire_at(enemy):
                yield Option(score, self.here.cell, Act(self.actor, name, enemy))

    def _could_fire_at(self, enemy: Id) -> bool:
        cell = self.view.world.get(enemy, Position).cell
        mode = next(
            t.mode for t, s in zip(self.gunneries[enemy].tables, self.shots[enemy], strict=True) if s[0]
        )
        return not forecast(self.view, Attack(self.actor, mode.name, cell)).endangers(
            self.personality.risk_limit
        )

    def _direct_shots(self, places: list[int]) -> Iterator[Option]:
        for enemy, shots in self.shots.items():
            cell = self.beliefs.view.world.get(enemy, Position).cell
            for table, worth in zip(self.gunneries[enemy].tables, shots, strict=False):
                attack = Attack(self.actor, table.mode.name, cell, table.shots)
                for index in places:
                    if worth[index] > 0:
                        hope = worth[index] + self.ricochets[enemy][index] + self.exposed[index]
                        yield Option(hope, self.cells[index], attack)

    def _appraised(self, index: int, attacks: list[Command]) -> Iterator[Option]:
        beliefs = self._beliefs_at(index)
        for attack in attacks:
            assert isinstance(attack, Attack)
            worth = appraise(beliefs, attack, self.personality)
            if worth is not None and worth > 0 and (index or self._safe_as_far_as_known(attack)):
                yield Option(worth + self.exposed[index], self.cells[index], attack)

    def _safe_as_far_as_known(self, attack: Attack) -> bool:
        """A guessed enemy must not be counted on to stop a bullet."""
        if len(self.view.enemies) == len(self.beliefs.enemies):
            return True
        return appraise(Beliefs(self.view, {}), attack, self.personality) is not None

    def _beliefs_at(self, index: int) -> Beliefs:
        if not index:
            return self.beliefs
        moved = self.beliefs.view.copy()
        movement.walk(moved.world, self.actor, movement.route(moved.world, self.actor, self.cells[index]))
        return replace(self.beliefs, view=moved)


def _rank(option: Option) -> float:
    """Rounded, so that the last bits of a float never decide."""
    return round(float(option.score), 6)


def _top(scores: Scores) -> int:
    return int(np.round(scores, 6).argmax())
