"""What one attack is truly worth, from its whole forecast: ricochets, bystanders, pins and ammunition."""

from collections import defaultdict
from collections.abc import Mapping

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.personality import Personality
from gunfight.ai.scoring.gunnery import ammunition_cost, harm, jam_cost
from gunfight.ai.scoring.option import Terms
from gunfight.ai.scoring.pins import cover_given, pin_worth
from gunfight.data.record import replace
from gunfight.dice.expression import distribution
from gunfight.engine.attack.tree import Each, Script, ShotString, Step, Volley, each
from gunfight.engine.queries.attacks.light_cover import bullets_left
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.queries.forecast import Forecast, forecast
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Attack, Illegal
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.lines import steps_apart

_COVER_SHOT_AWAY = 0.15


def appraise(
    beliefs: Beliefs,
    attack: Attack,
    personality: Personality,
    relief: Mapping[Id, float] | None = None,
    *,
    counts_ricochets: bool = True,
) -> Terms | None:
    """None for an attack that is illegal, or too dangerous to friends. `relief` is what each drop spares."""
    view = beliefs.view
    try:
        seen = forecast(view, attack)
    except Illegal:
        return None
    if seen.endangers(personality.risk_limit):
        return None
    terms: Terms = defaultdict(float)
    direct = seen if counts_ricochets else _without_ricochets(seen)
    for fighter, in_full in seen.affected.items():
        chances = direct.odds_for(fighter) if direct is not seen and fighter in beliefs.enemies else in_full
        done = harm(chances, view.rules.endurance(view.world.get(fighter, view.rules.sheet_type)), personality.drop)
        if fighter in beliefs.enemies:
            pinned = chances.pin and chances.pin * (1 - chances.drop) * pin_worth(view, fighter, personality)
            terms["covering a friend's move"] += chances.pin * cover_given(view, attack.actor, fighter)
            terms["harm done"] += beliefs.prize(fighter) * done
            terms["harm prevented"] += beliefs.prize(fighter) * pinned + chances.drop * (relief or {}).get(fighter, 0)
        else:
            terms["risk to bystanders"] -= personality.friends * done
    if seen.at_an_obstacle and seen.odds:
        terms["cover shot away"] = _COVER_SHOT_AWAY * seen.odds.drop
    elif any(seen.plan.bullets >= bullets_left(view.rules, view.world, cell) for cell in seen.plan.wears):
        terms["cover shot away"] = _COVER_SHOT_AWAY * bool(_hides_an_enemy(beliefs, seen))
    if seen.odds and (jam := jam_cost(view.rules, seen.odds)):
        terms["a jammed gun"] = -jam
    terms["ammunition"] = -ammunition_cost(view.rules, seen.plan.declared.weapon, seen.plan.bullets, personality)
    return {name: worth / seen.plan.declared.mode.pace for name, worth in terms.items()}


def rescue_worth(view: View, helper: Id, friend: Id, personality: Personality) -> float:
    """A friend who is back with little endurance is soon down again, so a better helper is worth waiting for."""
    rules, world = view.rules, view.world
    restored = distribution(rules.first_aid(combatant_of(rules, world, helper))).mean
    return personality.rescue * (0.5 + min(1, restored / rules.endurance(world.get(friend, rules.sheet_type))))


def _without_ricochets(seen: Forecast) -> Forecast:
    """The same attack, for a player who is handicapped to give ricochets no credit."""
    if not seen.plan.room or not seen.plan.room.ricochets:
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


def _hides_an_enemy(beliefs: Beliefs, seen: Forecast) -> bool:
    enemies = [beliefs.view.world.get(enemy, Position).cell for enemy in beliefs.enemies]
    return any(steps_apart(cell, enemy) == 1 for cell in seen.plan.wears for enemy in enemies)
