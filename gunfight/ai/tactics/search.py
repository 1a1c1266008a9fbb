"""The search for a fighter's best option, which is a cell to move to and a command to give there."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.scoring.appraisal import appraise, rescue_worth
from gunfight.ai.scoring.gunnery import Scores
from gunfight.ai.scoring.option import Option, Terms
from gunfight.ai.scoring.places import Places, Thinker
from gunfight.ai.skill import Tactic
from gunfight.ai.tactics.indirect import indirect_attacks
from gunfight.ai.tactics.preparation import punch
from gunfight.data.record import replace
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.queries.first_aid import bleeding
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Action
from gunfight.engine.ruleset.protocol import can_fire
from gunfight.engine.state.commands import Act, ActionKind, Attack, Command, EndTurn, PatchUp, Watch
from gunfight.engine.state.components import Aim, Out, Position
from gunfight.engine.systems.movement import walk_to
from gunfight.grid.lines import steps_apart

_A_TURN = 0.3
"""About what one turn's fire is worth."""
_TURNS_TO_COME = 2
_WORTH_A_LONG_RELOAD = 0.7
"""How empty a gun must be for a reload of several turns, during which it cannot fire."""
_AFTER_A_FRIEND = 0.6


class Options:
    """What one fighter could do from its present stance. An `index` is a place in `cells`; 0 is where it stands."""

    def __init__(self, view: View, beliefs: Beliefs, thinker: Thinker, *, may_move: bool) -> None:
        self.view, self.beliefs = view, beliefs
        self.actor, self.personality, self.skill = thinker.actor, thinker.weights, thinker.skill
        self.combatant = combatant_of(view.rules, beliefs.view.world, self.actor)
        self.places = Places(beliefs, thinker, may_move=may_move)
        self.cells, self.ground = self.places.cells, self.places.ground
        targets = self.ground.targets if self.combatant.turn.actions else []
        self.shots = {enemy: self.ground.shots_at(enemy) for enemy in targets}
        self._bounces = Tactic.RICOCHET not in self.skill.forgoes
        self.ricochets = {enemy: self._bounces * self.ground.into_room(enemy) for enemy in targets}
        self._moved = {0: beliefs}

    def weighed(self) -> list[Option]:
        """The options that were worked out in full, best first."""
        options = list(self._without_firing())
        nothing = np.zeros(len(self.cells))
        promise = nothing
        for enemy, shots in self.shots.items():
            promise = np.maximum(promise, reduce(np.maximum, shots.values(), nothing) + self.ricochets[enemy])
        order = (-(promise + self.places.exposed).round(6)).argsort(kind="stable").tolist()
        best_cells = list(dict.fromkeys([*order[: self.skill.places], 0]))

        # An estimate ignores the risk to friends, so it is nearly always too high. Stop once none beats the best.
        estimates = sorted(self._direct_shots(best_cells), key=lambda estimate: -estimate[0])
        for estimate, index, attack in estimates[: self.skill.appraisals]:
            if estimate <= max(option.rank for option in options):
                break
            self._add_appraised(options, index, [attack])
        for index in dict.fromkeys([best_cells[0], 0]) if self.combatant.turn.actions else ():
            attacks = indirect_attacks(self._beliefs_at(index), self.actor, self.skill.forgoes)
            self._add_appraised(options, index, attacks)
        return sorted(options, key=lambda option: -option.rank)

    def _option(self, index: int, deed: Command, gains: Terms, *, resting: bool = False) -> Option:
        hides = resting and bool(self.places.hides[index])
        terms = gains | self.places.terms(index, hides=hides)
        return Option(terms, self.cells[index], deed, hides and isinstance(deed, EndTurn))

    def _without_firing(self) -> Iterator[Option]:
        actor, rules = self.actor, self.view.rules
        for index in dict.fromkeys([_best_index(self.places.resting), 0]):
            yield self._option(index, EndTurn(actor), {}, resting=True)
        for action in rules.actions(self.combatant):
            if action.kind in (ActionKind.RELOAD, ActionKind.CLEAR) and not action.refusal:
                yield from self._readying_the_gun(action)
            elif action.kind is ActionKind.AIM and not action.refusal and Tactic.AIM not in self.skill.forgoes:
                yield from self._aiming(action)
        if self.combatant.turn.actions and not self.combatant.turn.attacks:
            yield from self._patching_up()
            if not self.combatant.down and Tactic.OVERWATCH not in self.skill.forgoes:
                yield from self._watching()

    def _watching(self) -> Iterator[Option]:
        if not self.view.rules.shared.overwatch.enabled:
            return
        worth, modes = self.ground.ambush()
        index = _best_index(np.where(worth > 0, worth + self.places.exposed, -np.inf))
        if modes[index]:
            order = Watch(self.actor, modes[index], self.personality.risk_limit)
            if not refusal(self._beliefs_at(index).view, order):
                yield self._option(index, order, {"ambush": worth[index]})

    def _patching_up(self) -> Iterator[Option]:
        world = self.view.world
        for friend in bleeding(world, self.view.side):
            cell, deed = world.get(friend, Out).cell, PatchUp(self.actor, friend)
            beside = [index for index, near in enumerate(self.cells) if steps_apart(near, cell) == 1]
            for index in sorted(beside, key=lambda index: -round(self.places.resting.item(index), 6)):
                if not refusal(self._beliefs_at(index).view, deed):
                    worth = rescue_worth(self.view, self.actor, friend, self.personality)
                    yield self._option(index, deed, {"a friend back in the fight": worth}, resting=True)
                    break

    def _readying_the_gun(self, action: Action) -> Iterator[Option]:
        """Yield the options to reload or clear the gun. A better kind of round counts for the turns to come too."""
        rules, combatant, gun = self.view.rules, self.combatant, self.combatant.arms.held
        empty = 1 - gun.loaded / rules.capacity(gun)
        if (
            action.after.arms.held.loading
            and empty < _WORTH_A_LONG_RELOAD
            and can_fire(rules, combatant)
            and not gun.other_ammo
        ):
            return
        need = _A_TURN * (empty**2 / 2 if can_fire(rules, combatant) else 1)
        if gun.other_ammo:
            loaded = replace(action.after.arms.held, loaded=rules.capacity(gun), loading=0)
            then = punch(self.beliefs, self.actor, combatant.holding(loaded), self.personality)
            now = punch(self.beliefs, self.actor, combatant.holding(replace(loaded, ammo=gun.ammo)), self.personality)
            need += _TURNS_TO_COME * (then - now)
        deed = Act(self.actor, action.name)
        for index in dict.fromkeys([_best_index(self.places.resting), 0]):
            if not refusal(self._beliefs_at(index).view, deed):
                yield self._option(index, deed, {"a ready gun": need}, resting=True)

    def _aiming(self, action: Action) -> Iterator[Option]:
        """Aiming is worth what it adds to next turn's attack, if that attack would be safe to make."""
        view = self.view
        held = view.world.find(self.actor, Aim)
        for enemy in view.enemies:
            if enemy not in self.shots:
                continue
            combatant = combatant_of(view.rules, view.world, self.actor, enemy)
            steps = next(other for other in view.rules.actions(combatant) if other.name == action.name).after.aim
            if held and (held.target != enemy or steps == held.steps) and held.target in view.enemies:
                continue  # Aim that is never fired gains nothing.
            # The second to aim at an enemy may find them fallen, or gone to ground, by the time that it fires.
            rivals = sum(aim.target == enemy and other != self.actor for other, aim in view.world.all(Aim))
            patience = self.personality.patience * _AFTER_A_FRIEND**rivals
            worth = patience * self.ground.aim_gain(enemy, action.name, steps) / action.pace
            index = _best_index(np.where(worth > 0, worth + self.places.exposed, -np.inf))
            shots = {choice: now[index] for choice, now in self.shots[enemy].items() if now[index] > 0}
            # Only a written rule can make aiming the one way to a shot.
            if worth[index] <= max(shots.values(), default=0) or not (shots or view.rules.written):
                continue
            cell = view.world.get(enemy, Position).cell
            shot = Attack(self.actor, next(iter(shots)).mode.name, cell) if shots else None
            if not shot or appraise(self._beliefs_at(index), shot, self.personality) is not None:
                yield self._option(index, Act(self.actor, action.name, enemy), {"next turn's gain": worth[index]})

    def _direct_shots(self, indexes: list[int]) -> Iterator[tuple[float, int, Attack]]:
        """Yield each direct shot from these cells, as an estimate of its score, its cell's index and the attack."""
        for enemy, shots in self.shots.items():
            cell = self.beliefs.view.world.get(enemy, Position).cell
            ricochets, reliefs = self.ricochets[enemy].tolist(), self.places.reliefs[enemy].tolist()
            for choice, worths in shots.items():
                attack = Attack(self.actor, choice.mode.name, cell, choice.shots)
                for index in indexes:
                    if (worth := worths.item(index)) > 0:
                        estimate = worth + ricochets[index] + self.places.exposed.item(self._final_index(index, attack))
                        relief = min(1, worth / self.personality.drop) * reliefs[index]
                        yield round(estimate + relief, 6), index, attack

    def _add_appraised(self, options: list[Option], index: int, attacks: list[Attack]) -> None:
        if not attacks:
            return
        beliefs = self._beliefs_at(index)
        relief = {enemy: reliefs.item(index) for enemy, reliefs in self.places.reliefs.items()}
        for attack in attacks:
            gains = appraise(beliefs, attack, self.personality, relief, counts_ricochets=self._bounces)
            if not gains or sum(gains.values()) <= 0:
                continue
            option = replace(self._option(self._final_index(index, attack), attack, gains), cell=self.cells[index])
            # The second forecast is slow, and matters only for an attack that would be made at once.
            if index or option.rank <= max(other.rank for other in options) or self._safe_as_far_as_known(attack):
                options.append(option)

    def _final_index(self, index: int, attack: Attack) -> int:
        """Return the index of the cell where the turn would end. Some rules let a fighter fire first and then move."""
        if index or not self.skill.falls_back:
            return index
        mode = next(mode for mode in self.view.rules.modes(self.combatant) if mode.name == attack.mode)
        left = self.view.rules.after_attack(self.combatant, mode, attack.shots or mode.usual).inches
        return _best_index(np.where(self.ground.inches <= left, self.places.exposed, -np.inf)) if left else index

    def _safe_as_far_as_known(self, attack: Attack) -> bool:
        """Say whether the attack is still safe without the guessed enemies, who may not be there to stop a bullet."""
        if len(self.view.enemies) == len(self.beliefs.enemies):
            return True
        return appraise(Beliefs(self.view, {}), attack, self.personality) is not None

    def _beliefs_at(self, index: int) -> Beliefs:
        if index not in self._moved:
            moved = self.beliefs.view.copy()
            walk_to(moved.world, self.actor, self.cells[index])
            self._moved[index] = replace(self.beliefs, view=moved)
        return self._moved[index]


def _best_index(scores: Scores) -> int:
    return int(scores.round(6).argmax()) if len(scores) > 1 else 0
