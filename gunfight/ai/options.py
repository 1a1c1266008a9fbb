"""Pairs of a place and a deed, and the search for the best pair."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gunfight.ai.appraisal import aim_gain, appraise
from gunfight.ai.beliefs import Beliefs
from gunfight.ai.chores import punch
from gunfight.ai.ground import Ground
from gunfight.ai.gunnery import Scores
from gunfight.ai.indirect import indirect_attacks
from gunfight.ai.intent import Intent
from gunfight.ai.personality import Personality
from gunfight.engine import movement
from gunfight.engine.choices import refusal
from gunfight.engine.commands import Act, Attack, Command, EndTurn, Watch
from gunfight.engine.components import Aim, Position
from gunfight.engine.fighters import figure_of
from gunfight.engine.offers import Action, ActionKind
from gunfight.engine.ruleset import can_fire
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.grid.terrain import Cell

_PLACES = 4
_MOST_APPRAISALS = 10
_A_TURN = 0.3
"""About what one turn's fire is worth."""
_TURNS_TO_COME = 2
_STAYING = 0.01
"""A fighter does not shuffle between cells that are as good as each other."""


@dataclass(frozen=True)
class Option:
    score: float
    cell: Cell
    deed: Command
    hide: bool = False
    """End the turn down."""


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
        reach = movement.reachable(world, actor) if may_move else {self.here.cell: 0}
        self.cells = list(reach)
        self.ground = ground = Ground(beliefs, actor, reach, personality)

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
        self.shots = {enemy: ground.shots_at(enemy) for enemy in ground.enemies}
        self.ricochets = {enemy: ground.into_room(enemy) for enemy in ground.enemies}

    def best(self) -> Option:
        best = max(self._without_firing(), key=_rank)
        promise = np.zeros(len(self.cells))
        for enemy, shots in self.shots.items():
            promise = np.maximum(promise, np.max([0 * promise, *shots.values()], axis=0) + self.ricochets[enemy])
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
            if action.kind in (ActionKind.RELOAD, ActionKind.CLEAR) and not action.refusal:
                yield from self._seeing_to_the_gun(action)
            elif action.kind is ActionKind.AIM and not action.refusal:
                yield from self._aiming(action)
        if not self.figure.turn.attacks and not self.here.down:
            worth, modes = self.ground.ambush()
            if modes[watch := _top(np.where(worth > 0, worth + self.exposed, -np.inf))]:
                order = Watch(actor, modes[watch], self.personality.risk_limit)
                if not refusal(self._beliefs_at(watch).view, order):
                    yield Option(worth[watch] + self.exposed[watch], self.cells[watch], order)

    def _seeing_to_the_gun(self, action: Action) -> Iterator[Option]:
        """A better kind of round is worth what it adds to the turns to come."""
        rules, figure, gun = self.view.rules, self.figure, self.figure.arms.held
        empty = 1 - gun.loaded / rules.capacity(gun)
        need = _A_TURN * (empty**2 / 2 if can_fire(rules, figure) else 1)
        if gun.other_ammo:
            loaded = replace(action.after.arms.held, loaded=rules.capacity(gun), loading=0)
            then, now = (
                punch(
                    self.beliefs,
                    self.actor,
                    replace(figure, arms=figure.arms.replacing(figure.arms.in_hand, held)),
                    self.personality,
                )
                for held in (loaded, replace(loaded, ammo=gun.ammo))
            )
            need += _TURNS_TO_COME * (then - now)
        deed, rest = Act(self.actor, action.name), _top(self.resting)
        for index in dict.fromkeys([rest, 0]):
            if not refusal(self._beliefs_at(index).view, deed):
                yield Option(self.resting[index] + need, self.cells[index], deed)

    def _aiming(self, action: Action) -> Iterator[Option]:
        """Aiming is worth what it adds to next turn's attack, if that attack would be safe to make."""
        view, held = self.view, self.view.world.find(self.actor, Aim)
        for enemy in view.enemies:
            shots = {table: worth[0] for table, worth in self.shots.get(enemy, {}).items() if worth[0] > 0}
            if not shots:
                continue
            figure = figure_of(view.rules, view.world, self.actor, enemy)
            steps = next(other for other in view.rules.actions(figure) if other.name == action.name).after.aim
            if held and (held.target != enemy or steps == held.steps) and held.target in view.enemies:
                continue  # Aim that is never fired gains nothing.
            gain = aim_gain(view, self.actor, enemy, steps, self.personality)
            gain -= aim_gain(view, self.actor, enemy, figure.aim, self.personality) if figure.aim else 0
            worth = self.personality.patience * gain / action.pace
            shot = Attack(self.actor, next(iter(shots)).mode.name, view.world.get(enemy, Position).cell)
            if worth > max(shots.values()) and appraise(self.beliefs, shot, self.personality) is not None:
                yield Option(worth + self.exposed[0], self.here.cell, Act(self.actor, action.name, enemy))

    def _direct_shots(self, places: list[int]) -> Iterator[Option]:
        for enemy, shots in self.shots.items():
            cell = self.beliefs.view.world.get(enemy, Position).cell
            for table, worth in shots.items():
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
