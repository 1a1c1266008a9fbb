"""Pairs of a place and a deed, and the search for the best pair."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from gunfight.ai.appraisal import aim_gain, appraise
from gunfight.ai.beliefs import Beliefs
from gunfight.ai.chores import punch
from gunfight.ai.ground import Ground
from gunfight.ai.gunnery import Scores
from gunfight.ai.indirect import indirect_attacks
from gunfight.ai.intent import Intent
from gunfight.ai.option import Option, Terms
from gunfight.ai.personality import Personality
from gunfight.ai.skill import Skill
from gunfight.data.record import Record, replace
from gunfight.engine import movement
from gunfight.engine.choices import refusal
from gunfight.engine.commands import Act, Attack, Command, EndTurn, Watch
from gunfight.engine.components import Aim, Position, Zone
from gunfight.engine.fighters import figure_of
from gunfight.engine.offers import Action, ActionKind
from gunfight.engine.ruleset import can_fire
from gunfight.engine.view import View
from gunfight.engine.world import Id

_A_TURN = 0.3
"""About what one turn's fire is worth."""
_TURNS_TO_COME = 2
_CROWD_FEET = 10
"""Near enough to share a grenade or a cone."""
_FAIR_LEAD = 0.5
"""In moves. Someone has to go first."""
_STAYING = 0.01
"""A fighter does not shuffle between cells that are as good as each other."""
_GETTING_UP = 0.02
"""It will cost half a move, so going down has to be worth something. To the restless, it costs more."""


class Thinker(Record):
    actor: Id
    skill: Skill
    weights: Personality
    intent: Intent
    may_hide: bool = True
    rising: bool = False
    """It is down, and is weighing what it could do by getting up."""


class Options:
    """What one fighter could do from its present stance. Every array is indexed like `cells`."""

    def __init__(self, view: View, beliefs: Beliefs, thinker: Thinker, *, may_move: bool) -> None:
        actor, weights, intent, world = thinker.actor, thinker.weights, thinker.intent, beliefs.view.world
        self.view, self.beliefs, self.actor, self.personality, self.skill = view, beliefs, actor, weights, thinker.skill
        self.here = world.get(actor, Position)
        self.figure = figure_of(view.rules, world, actor)
        reach = movement.reachable(world, actor) if may_move else {self.here.cell: 0}
        self.cells = list(reach)[:: -(-len(reach) // thinker.skill.cells)]
        self.ground = ground = Ground(
            beliefs, actor, {cell: reach[cell] for cell in self.cells}, weights, thinker.skill.vantages
        )

        moves_to_go = intent.inches_to_go[ground.at] / view.rules.speed(self.figure.as_victim)
        self.place: dict[str, Scores] = {
            "progress": intent.advance * (moves_to_go[0] - moves_to_go),
            "outrunning the squad": -weights.cohesion * self._lead(intent),
            "fire on the way": -ground.fire_on_the_way(rising=thinker.rising),
            "crowding": -weights.spacing * ground.friends_within(_CROWD_FEET),
            "next turn's shot": weights.prospects * ground.prospects() if weights.prospects else 0 * moves_to_go,
            "staying put": _STAYING * (np.arange(len(self.cells)) == 0),
        }
        stays = moves_to_go >= 0  # Whoever reaches an exit is gone before the enemy can answer.
        self.threats = {enemy: intent.caution * stays * ground.threat(enemy) for enemy in ground.enemies}
        self.danger = sum(self.threats.values(), np.zeros((2, len(self.cells))))
        up, down = sum(self.place.values()) - self.danger
        self.exposed: Scores = down if self.here.down else up
        self.getting_up = max(_GETTING_UP, intent.advance / 2 * intent.restless)
        self.hides = (down - self.getting_up > up) & (thinker.may_hide and not self.figure.turn.settled)
        self.hides |= self.here.down
        self.resting: Scores = np.where(self.hides, down - self.getting_up, up)
        self.shots = {enemy: ground.shots_at(enemy) for enemy in ground.targets}
        self.ricochets = {enemy: ground.into_room(enemy) for enemy in ground.targets}

    def weighed(self) -> list[Option]:
        """The options that were worked out in full, best first."""
        options = list(self._without_firing())
        promise = nothing = np.zeros(len(self.cells))
        for enemy, shots in self.shots.items():
            promise = np.maximum(promise, reduce(np.maximum, shots.values(), nothing) + self.ricochets[enemy])
        order = (-(promise + self.exposed).round(6)).argsort(kind="stable").tolist()
        places = list(dict.fromkeys([*order[: self.skill.places], 0]))

        # An estimate leaves out friends, so it is nearly always high: stop once none could beat the best.
        hopes = sorted(self._direct_shots(places), key=lambda hope: -hope[0])
        for hope, index, attack in hopes[: self.skill.appraisals]:
            if hope <= max(option.rank for option in options):
                break
            options += self._appraised(index, [attack])
        for index in dict.fromkeys([places[0], 0]):
            options += self._appraised(index, indirect_attacks(self._beliefs_at(index), self.actor))
        return sorted(options, key=lambda option: -option.rank)

    def _lead(self, intent: Intent) -> Scores:
        """How many moves too far ahead of the others each cell is. Under a friend's covering fire, none is."""
        to_go, squad = intent.inches_to_go, self.ground.squad
        if not squad or any(self.view.is_own(shooter) for shooter, _ in self.view.world.all(Zone)):
            return np.zeros(len(self.cells))
        theirs = sum(to_go.item(y, x) for x, y in squad) / len(squad)
        ahead = (theirs - to_go[self.ground.at]) / self.view.rules.speed(self.figure.as_victim)
        return np.maximum(ahead - _FAIR_LEAD, 0)

    def _option(self, index: int, deed: Command, gains: Terms, *, resting: bool = False) -> Option:
        hides = resting and bool(self.hides[index])
        terms = gains | {"harm expected back": -self.danger[int(hides or self.here.down), index]}
        terms |= {name: scores[index] for name, scores in self.place.items()}
        terms["getting up again"] = -self.getting_up * hides
        return Option(terms, self.cells[index], deed, hides and isinstance(deed, EndTurn))

    def _without_firing(self) -> Iterator[Option]:
        actor, rules = self.actor, self.view.rules
        for index in dict.fromkeys([_top(self.resting), 0]):
            yield self._option(index, EndTurn(actor), {}, resting=True)
        for action in rules.actions(self.figure):
            if action.kind in (ActionKind.RELOAD, ActionKind.CLEAR) and not action.refusal:
                yield from self._seeing_to_the_gun(action)
            elif action.kind is ActionKind.AIM and not action.refusal:
                yield from self._aiming(action)
        if self.figure.turn.actions and not self.figure.turn.attacks and not self.here.down:
            worth, modes = self.ground.ambush()
            if modes[watch := _top(np.where(worth > 0, worth + self.exposed, -np.inf))]:
                order = Watch(actor, modes[watch], self.personality.risk_limit)
                if not refusal(self._beliefs_at(watch).view, order):
                    yield self._option(watch, order, {"ambush": worth[watch]})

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
                yield self._option(index, deed, {"a ready gun": need}, resting=True)

    def _aiming(self, action: Action) -> Iterator[Option]:
        """Aiming is worth what it adds to next turn's attack, if that attack would be safe to make."""
        view, held = self.view, self.view.world.find(self.actor, Aim)
        for enemy in view.enemies:
            shots = {trigger: worth[0] for trigger, worth in self.shots.get(enemy, {}).items() if worth[0] > 0}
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
                yield self._option(0, Act(self.actor, action.name, enemy), {"next turn's gain": worth})

    def _direct_shots(self, places: list[int]) -> Iterator[tuple[float, int, Attack]]:
        """Each with an estimate of its score, and the index of its cell."""
        for enemy, shots in self.shots.items():
            cell = self.beliefs.view.world.get(enemy, Position).cell
            for trigger, worth in shots.items():
                attack = Attack(self.actor, trigger.mode.name, cell, trigger.shots)
                for index in places:
                    if worth[index] > 0:
                        hope = worth[index] + self.ricochets[enemy][index] + self.exposed[self._ending(index, attack)]
                        relief = min(1, worth[index] / self.personality.drop) * self._relief(index)[enemy]
                        yield round(float(hope + relief), 6), index, attack

    def _appraised(self, index: int, attacks: list[Attack]) -> Iterator[Option]:
        beliefs = self._beliefs_at(index)
        for attack in attacks:
            gains = appraise(beliefs, attack, self.personality, self._relief(index))
            if gains and sum(gains.values()) > 0 and (index or self._safe_as_far_as_known(attack)):
                yield replace(self._option(self._ending(index, attack), attack, gains), cell=self.cells[index])

    def _ending(self, index: int, attack: Attack) -> int:
        """Where the turn would end. Some rules leave a move to whoever fires without having made one."""
        if index or not self.skill.falls_back:
            return index
        mode = next(mode for mode in self.view.rules.modes(self.figure) if mode.name == attack.mode)
        left = self.view.rules.after_attack(self.figure, mode, attack.shots or mode.usual).inches
        return _top(np.where(self.ground.inches <= left, self.exposed, -np.inf))

    def _relief(self, index: int) -> dict[Id, float]:
        """What it would be spared there, for each enemy that it dropped."""
        stance = int(self.here.down)
        return {enemy: self.personality.relief * threat[stance, index] for enemy, threat in self.threats.items()}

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


def _top(scores: Scores) -> int:
    return int(scores.round(6).argmax())
