"""Which of a squad acts next, where a side takes its turn together."""

from gunfight.engine.components import Aim, Overwatch, Position, Turn
from gunfight.engine.fighters import figure_of, sees
from gunfight.engine.offers import Shape
from gunfight.engine.view import View
from gunfight.engine.world import Id


def next_to_act(view: View) -> Id:
    """Whoever can pin a watcher goes first, then those with a shot, so that the rest move knowing who still stands."""
    world, ready = view.world, view.ready
    if not ready[1:]:
        return ready[0]

    def urgency(fighter: Id) -> tuple[bool, ...]:
        here, turn = world.get(fighter, Position), world.get(fighter, Turn)
        in_sight = [enemy for enemy in view.enemies if sees(world, here, world.get(enemy, Position))]
        pins = any(world.find(enemy, Overwatch) for enemy in in_sight) and any(
            mode.shape is Shape.CONE and not mode.refusal
            for mode in view.rules.modes(figure_of(view.rules, world, fighter))
        )
        begun = bool(turn.walked or turn.attacks) or not turn.actions
        return begun, pins, bool(in_sight and world.find(fighter, Aim)), bool(in_sight)

    return max(ready, key=urgency)
