"""Which of a squad acts next, where a side may move its fighters in any order."""

from gunfight.ai.skill import Skill, Tactic
from gunfight.engine.queries.fighters import combatant_of, sees
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Aim, Overwatch, Position, Turn
from gunfight.engine.state.world import Id


def next_to_act(view: View, skill: Skill) -> Id:
    """Whoever can pin a threat goes first, then those with a shot, so that the rest move knowing who still stands."""
    ready = view.ready
    return ready[0] if len(ready) == 1 else max(ready, key=lambda fighter: _urgency(view, skill, fighter))


def _urgency(view: View, skill: Skill, fighter: Id) -> tuple[bool, ...]:
    world, pins_take_turns = view.world, view.rules.shared.suppression.takes_action
    here, turn = world.get(fighter, Position), world.get(fighter, Turn)
    in_sight = [enemy for enemy in view.enemies if sees(world, here, world.get(enemy, Position))]
    has_begun = bool(turn.walked or turn.attacks) or not turn.actions
    has_aimed = bool(in_sight and world.find(fighter, Aim))
    worth_pinning = any(pins_take_turns or world.find(enemy, Overwatch) for enemy in in_sight)
    pins = worth_pinning and Tactic.SUPPRESS not in skill.forgoes and _has_a_cone(view, fighter)
    # Where cones are common, aim is fired first: a pin would drive its target down out of sight.
    return has_begun, has_aimed and pins_take_turns, pins, has_aimed, bool(in_sight)


def _has_a_cone(view: View, fighter: Id) -> bool:
    modes = view.rules.modes(combatant_of(view.rules, view.world, fighter))
    return any(mode.shape is Shape.CONE and not mode.refusal for mode in modes)
