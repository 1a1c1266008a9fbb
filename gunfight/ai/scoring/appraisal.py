"""What one attack is truly worth, from its whole forecast: ricochets, bystanders, pins and ammunition."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from gunfight.ai.scoring.gunnery import Use, bullet_cost, effects_of, gunnery, harm
from gunfight.ai.scoring.stakes import Stakes
from gunfight.ai.terms import Term, Terms
from gunfight.data.record import replace
from gunfight.engine.attack.tree import Each, Script, ShotString, Step, Volley, each
from gunfight.engine.queries.attacks.light_cover import bullets_left
from gunfight.engine.queries.forecast import Forecast, forecast
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Attack, Illegal
from gunfight.engine.state.components import Aim, Position, Tracking, Turn
from gunfight.grid.lines import steps_apart

_A_PINNED_FRIEND = 0.15
_NEAR_THE_MARK_CELLS = 6


def safe_forecast(view: View, attack: Attack, risk_limit: int) -> Forecast | None:
    """None for an attack that is illegal, or too dangerous to friends."""
    try:
        seen = forecast(view, attack)
    except Illegal:
        return None
    return None if seen.endangers(risk_limit) else seen


class Appraiser:
    """Works out attacks in full, but no more than `most` of them."""

    def __init__(self, stakes: Stakes, risk_limit: int, most: int, *, counts_ricochets: bool) -> None:
        self.stakes, self.ground, self.beliefs = stakes, stakes.ground, stakes.ground.beliefs
        self.risk_limit, self._most, self._counts_ricochets = risk_limit, most, counts_ricochets
        self._known: dict[tuple[int, Attack], Terms | None] = {}

    def appraise(self, spot: int, attack: Attack) -> Terms | None:
        """None for an attack that is illegal or too dangerous from that spot, or that is one too many."""
        if (spot, attack) not in self._known and len(self._known) < self._most:
            self._known[spot, attack] = self._appraised(self.ground.reach.view_from(spot), attack)
        return self._known.get((spot, attack))

    def _appraised(self, view: View, attack: Attack) -> Terms | None:
        # It must be safe as far as is known, since a guessed enemy may not be there to stop a bullet.
        seen = safe_forecast(view, attack, self.risk_limit)
        if seen and self._has_guesses_near(attack):
            seen = safe_forecast(self._with_guesses(view), attack, self.risk_limit)
        if seen is None:
            return None
        terms: Terms = defaultdict(float)
        for term, measure in (*self._on_everyone(seen), *self._heads_down(seen), *self._besides(seen)):
            terms[term] += measure / seen.plan.declared.mode.pace
        return terms

    def _on_everyone(self, seen: Forecast) -> Iterator[tuple[Term, float]]:
        rules, world = seen.view.rules, seen.view.world
        credited = seen if self._counts_ricochets else _without_ricochets(seen)
        for fighter, chances in seen.affected.items():
            endurance = rules.endurance(world.get(fighter, rules.sheet_type))
            if fighter in self.beliefs.enemies:
                counted = chances if credited is seen else credited.odds_for(fighter)
                yield from self.stakes.on(fighter).terms(effects_of(counted, endurance)).items()
            else:
                yield Term.BYSTANDERS, harm(chances, endurance) + _A_PINNED_FRIEND * chances.pin

    def _heads_down(self, seen: Forecast) -> Iterator[tuple[Term, float]]:
        plan, ground = seen.plan, self.ground
        if plan.cone is None or plan.area is None:
            return
        attack = plan.declared
        yield Term.GROUND_DENIED, 1
        for foe in ground.foes:
            cell = foe.position.cell
            if foe.position.down and plan.area[cell[::-1]] and foe.id not in plan.cone.checked:
                guns = gunnery(ground.rules, attack.combatant, foe.risen, Use.CONE)
                choice = [choice.mode.name for choice in guns.choices].index(attack.mode.name)
                line = np.array([attack.field_of_view.feet_to(cell)]), np.array([attack.field_of_view.cover(cell)])
                yield Term.HEADS_DOWN, self.stakes.heads_down(foe, *guns.effects(*line)[:, choice]).item()

    def _besides(self, seen: Forecast) -> Iterator[tuple[Term, float]]:
        """Cover that is shot away, and what the attack uses up."""
        rules, world, plan = seen.view.rules, seen.view.world, seen.plan
        enemies = [foe.position.cell for foe in self.ground.targets]
        hides_an_enemy = [cell for cell in plan.wears if any(steps_apart(cell, enemy) == 1 for enemy in enemies)]
        if seen.at_an_obstacle and seen.odds:
            yield Term.COVER_SHOT_AWAY, seen.odds.drop
        elif any(plan.bullets >= bullets_left(rules, world, cell) for cell in hides_an_enemy):
            yield Term.COVER_SHOT_AWAY, 1
        # Someone who dares not attack is of little use, so their own fall counts for no more than one shot at them.
        if seen.own_fall:
            yield Term.UNDER_WATCH, seen.own_fall
        # A ruleset's own jams are too rare to change a choice, but a written rule can make them common.
        if rules.written and seen.odds and seen.odds.jam:
            yield Term.JAM, seen.odds.jam
        if rules.capacity(plan.declared.weapon):
            yield Term.AMMUNITION, plan.bullets * bullet_cost(rules, plan.declared.weapon, self.ground.toughness)
        elif plan.bullets:
            yield Term.GRENADE, plan.bullets

    def _has_guesses_near(self, attack: Attack) -> bool:
        """A bank shot is aimed far from whoever it is meant for, but is tried only at those who are in sight."""
        unseen = (foe for foe in self.ground.targets if foe.id not in self.beliefs.in_sight)
        return any(steps_apart(foe.position.cell, attack.at) <= _NEAR_THE_MARK_CELLS for foe in unseen)

    def _with_guesses(self, view: View) -> View:
        believed, actor = self.beliefs.view.copy(), self.ground.actor
        believed.world.board = view.world.board
        believed.world.remove(actor, Aim, Tracking)
        moved = (view.world.find(actor, kind) for kind in (Position, Turn, Aim, Tracking))
        believed.world.put(actor, *filter(None, moved))
        return believed


def _without_ricochets(seen: Forecast) -> Forecast:
    """The same attack, for a player who is handicapped to give ricochets no credit."""
    if not seen.plan.room or not (seen.plan.room.ricochets or seen.plan.room.pins):
        return seen
    return replace(seen, plan=replace(seen.plan, step=_shots_alone(seen.plan.step)))


def _shots_alone(step: Step) -> Step:
    match step:
        case Volley():
            return replace(step, aftermath=(None,) * len(step.shots))
        case Each(parts) | ShotString(parts):
            return each(*map(_shots_alone, parts))
        case Script():
            return replace(step, step=_shots_alone(step.step))
    return step
