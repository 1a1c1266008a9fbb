"""Which of a squad acts next, where a side may move its fighters in any order."""

from collections import defaultdict

from gunfight.ai.skill import Skill, Tactic
from gunfight.ai.tactics.search import Option
from gunfight.ai.terms import Term
from gunfight.engine.queries.aiming import holding_aim_on
from gunfight.engine.queries.fighters import combatant_of, sees
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Attack, Shape
from gunfight.engine.state.components import Aim, Overwatch, Position, Turn
from gunfight.engine.state.world import Id


def candidates(view: View, skill: Skill) -> list[Id]:
    """Those of the squad who are worth planning a turn for now. Whoever has begun theirs goes on with it."""
    ready = view.ready
    if len(ready) == 1 or not skill.leads:
        return ready[:1]
    for fighter in ready:
        turn = view.world.get(fighter, Turn)
        if turn.walked or turn.attacks or not turn.actions:
            return [fighter]
    if not view.enemies:
        return ready[:1]
    # Anyone who is under a held aim goes last, since a friend may break it.
    ready = [fighter for fighter in ready if not holding_aim_on(view.rules, view.world, fighter)] or ready
    return sorted(ready, key=lambda fighter: _at_a_glance(view, skill, fighter), reverse=True)[: skill.leads]


def urgency(option: Option) -> float:
    """A pin that helps the others comes first, then the hardest hitting, and then any other pin.

    The rest go last, so that they aim and move knowing who still stands. Of those, whoever would see most goes first.
    """
    terms = defaultdict(float, option.terms)
    helps = (
        terms[Term.SHOTS_SET_UP] - terms[Term.SHOTS_SPOILED] + terms[Term.AIM_BROKEN] + terms[Term.WATCH_BROKEN] / 10
    )
    if terms[Term.PIN]:
        rank = 0.5 + 10 * max(0, helps)
    elif any(isinstance(order, Attack) for order in option.orders):
        rank = 1 + terms[Term.DAMAGE] + terms[Term.DROP]
    else:
        rank = 0
    return round(rank + terms[Term.SCOUTING] / 10, 6)


def _at_a_glance(view: View, skill: Skill, fighter: Id) -> tuple[bool, ...]:
    """Whoever could pin a threat looks the most urgent, and then those who have a shot."""
    world, pins_take_turns = view.world, view.rules.shared.suppression.takes_action
    here = world.get(fighter, Position)
    in_sight = [enemy for enemy in view.enemies if sees(world, here, world.get(enemy, Position))]
    has_aimed = bool(in_sight and world.find(fighter, Aim))
    worth_pinning = any(pins_take_turns or world.find(enemy, Overwatch) for enemy in in_sight)
    pins = worth_pinning and Tactic.SUPPRESS not in skill.forgoes and _has_a_cone(view, fighter)
    # Where cones are common, aim is fired first: a pin would drive its target down out of sight.
    return has_aimed and pins_take_turns, pins, has_aimed, bool(in_sight)


def _has_a_cone(view: View, fighter: Id) -> bool:
    modes = view.rules.modes(combatant_of(view.rules, view.world, fighter))
    return any(mode.shape is Shape.CONE and not mode.refusal for mode in modes)
