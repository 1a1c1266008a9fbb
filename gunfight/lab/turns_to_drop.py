"""The mean number of turns that it takes to drop a target, by making one attack again and again.

The shooter aims and reloads through the ruleset's own actions, and never runs out of spare rounds. Only the target's
wounds and the rounds in the gun carry over from one attack to the next, so a jam spoils no attack but its own.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from gunfight.data.record import Record, replace
from gunfight.dice.distribution import Chances
from gunfight.engine.attack.odds import chances_if_standing
from gunfight.engine.attack.tree import Volley
from gunfight.engine.ruleset.offers import Action, Combatant, Mode, Situation, Victim
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import ActionKind, Illegal, Shape
from gunfight.lab.firing_range import NotInTheseRules, Question, attack_in, own_modes, shooter_for, target_for

MOST_TURNS = 100
MOST_HIT_POINTS = 1000

_MOST_ATTACKS = 20_000
_MOST_ACTIONS_BETWEEN = 50
_NEGLIGIBLE = 1e-13


class _Attack(Record, gc=True):
    turns: float
    """The time since the attack before, with any aiming and reloading."""
    wound: Callable[[Chances], Chances]
    """From the chance that the target is standing with each total of wounds, to the same after this attack."""
    after: Combatant[Any]


def turns_to_drop(rules: Rules, question: Question, mode: str, shots: int) -> float | None:
    """Nothing if it is past a limit, if the attack cannot be repeated, or if a rule can keep the target standing."""
    drill = _Drill(rules, question, mode, shots)
    if drill.endurance > MOST_HIT_POINTS:
        return None
    standing, shooter, turns, next_attack = np.ones(1), drill.shooter, 0.0, cache(drill.next_attack)
    for _ in range(_MOST_ATTACKS):
        if (chance := float(standing.sum())) < _NEGLIGIBLE:
            return turns
        try:
            attack = next_attack(shooter)
        except (NotInTheseRules, Illegal):
            break
        # An attack's time is spent only if the target is still standing, and a mean is the sum of such parts.
        turns += chance * attack.turns
        if turns > MOST_TURNS:
            break
        standing, shooter = attack.wound(standing), attack.after
    return None


class _Drill:
    def __init__(self, rules: Rules, question: Question, mode: str, shots: int) -> None:
        self.rules, self.question, self.mode, self.shots = rules, question, mode, shots
        aiming, self.target = shooter_for(rules, question), target_for(rules, question)
        self.aim, self.fresh = aiming.aim, aiming.turn
        self.shooter = self._resupplied(replace(aiming, aim=0))
        self.endurance = rules.endurance(self.target.sheet)
        emptied = self.shooter.holding(replace(self.shooter.arms.held, loaded=0))
        # What is never reloaded, such as a bow or a grenade, is taken never to run out.
        self.runs_out = any(action.kind is ActionKind.RELOAD for action in rules.actions(emptied))
        self._wounds: dict[object, Callable[[Chances], Chances]] = {}

    def next_attack(self, shooter: Combatant[Any]) -> _Attack:
        turns = 0.0
        for _ in range(_MOST_ACTIONS_BETWEEN):
            # What is done with the rest of a turn takes no more time.
            begins_a_turn, mode = shooter.turn == self.fresh, self._mode(shooter)
            if mode and shooter.aim >= self.aim:
                return self._attack(shooter, mode, turns + mode.pace * begins_a_turn)
            if action := self._action(shooter, [ActionKind.AIM] if mode else [ActionKind.RELOAD, ActionKind.SWITCH]):
                turns += action.pace * begins_a_turn
                shooter = self._resupplied(action.after)
            else:
                shooter = replace(shooter, turn=self.fresh)
        raise NotInTheseRules("the attack cannot be made again")

    def _mode(self, shooter: Combatant[Any]) -> Mode | None:
        """If they could attack in it once they had aimed. One that needs a run at the target cannot be repeated."""
        modes = own_modes(self.rules, replace(shooter, aim=self.aim))
        return next((mode for mode in modes if mode.name == self.mode and not mode.refusal and not mode.run_up), None)

    def _action(self, shooter: Combatant[Any], kinds: list[ActionKind]) -> Action | None:
        """One with two guns draws the other to reload it."""
        possible = [action for action in self.rules.actions(shooter) if not action.refusal]
        return next((action for kind in kinds for action in possible if action.kind is kind), None)

    def _attack(self, shooter: Combatant[Any], mode: Mode, turns: float) -> _Attack:
        rules, question, arms, shots = self.rules, self.question, shooter.arms, min(self.shots, mode.most)
        situation = Situation(shooter, mode, shots, question.feet, self.target, question.cover)
        volleys: tuple[Volley, ...] = ()
        if rules.capacity(arms.held):
            volleys = rules.attack(replace(situation, target=None) if mode.shape is Shape.CONE else situation)
        for shot in (shot for volley in volleys for shot in volley.shots if self.runs_out):
            arms = arms.replacing(shot.weapon, rules.after_shot(arms.weapons[shot.weapon], shot))
        reads_the_gun = rules.written is not None and "loaded" in rules.written.reads
        if (alike := (volleys, shots, shooter.turn, reads_the_gun and shooter.arms)) not in self._wounds:
            self._wounds[alike] = self._wound(situation)
        turn = rules.after_attack(shooter, replace(mode, splits=False), shots)
        after = replace(shooter, arms=arms, turn=turn if turn.actions else self.fresh, aim=0)
        return _Attack(turns, self._wounds[alike], self._resupplied(after))

    def _wound(self, situation: Situation[Any]) -> Callable[[Chances], Chances]:
        endurance, written = self.endurance, self.rules.written

        def damage(target: Victim[Any]) -> Chances:
            step = attack_in(self.rules, replace(situation, target=target)).step
            if (chances := chances_if_standing(step, endurance - target.wounds)) is None:
                raise NotInTheseRules("a rule can keep the target standing")
            return chances

        nearly_out = replace(situation, target=replace(self.target, wounds=endurance - 1))
        is_the_same = attack_in(self.rules, nearly_out).step == attack_in(self.rules, situation).step
        if is_the_same and (written is None or "hp" not in written.reads):
            unhurt = damage(self.target)
            return lambda standing: np.convolve(standing, unhurt)[:endurance]
        # The attack itself changes with the target's wounds, so each total of them has a row of its own.
        rows = np.zeros((endurance, endurance))
        for wounds in range(endurance):
            chances = damage(replace(self.target, wounds=wounds))
            rows[wounds, wounds : wounds + len(chances)] = chances
        return lambda standing: standing @ rows[: len(standing)]

    def _resupplied(self, shooter: Combatant[Any]) -> Combatant[Any]:
        guns = (replace(gun, spare=self.rules.capacity(gun), muffled=0) for gun in shooter.arms.weapons)
        return replace(shooter, arms=replace(shooter.arms, weapons=tuple(guns)))
