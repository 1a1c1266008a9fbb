"""From an attack command to its plan. Previews run this on a view, and play runs it on the true world."""

from collections.abc import Callable

from gunfight.data.names import unknown
from gunfight.data.record import replace
from gunfight.engine.commands import Attack, Illegal
from gunfight.engine.components import Position, Trained
from gunfight.engine.fighters import fighter_at, figure_of
from gunfight.engine.offers import Mode, Shape
from gunfight.engine.plan import Declared, Plan
from gunfight.engine.ruleset import Rules
from gunfight.engine.systems.blasts import plan_throw
from gunfight.engine.systems.melee import plan_melee
from gunfight.engine.systems.shooting import plan_shot
from gunfight.engine.systems.suppression import plan_cone
from gunfight.engine.world import World

_PLANNERS: dict[Shape, Callable[[Declared], Plan]] = {
    Shape.SHOT: plan_shot,
    Shape.CONE: plan_cone,
    Shape.THROW: plan_throw,
    Shape.MELEE: plan_melee,
}


def plan_attack(rules: Rules, world: World, command: Attack) -> Plan:
    position = world.get(command.actor, Position)
    figure = figure_of(rules, world, command.actor, fighter_at(world, command.at))
    mode = usable_mode(rules.modes(figure), command.mode)
    shots = mode.usual if command.shots is None else command.shots
    if not 1 <= shots <= mode.most:
        raise Illegal(f"From 1 to {mode.most} shots can be fired that way.")
    if mode.shape is Shape.CONE and mode.trains:
        command = replace(command, at=world.get(command.actor, Trained).at)
    if command.at not in world.board:
        raise Illegal("That is off the map.")
    if command.at == position.cell:
        raise Illegal("Choose another cell to attack.")
    if mode.shape in (Shape.SHOT, Shape.THROW) and world.board.feet(position.cell, command.at) > mode.reach:
        raise Illegal(f"Out of range: {mode.name} reaches {mode.reach} ft.")
    return _PLANNERS[mode.shape](Declared(rules, world, command.actor, position, figure, mode, shots, command.at))


def usable_mode(modes: tuple[Mode, ...], name: str) -> Mode:
    for mode in modes:
        if mode.name == name:
            if mode.refusal:
                raise Illegal(mode.refusal)
            return mode
    raise Illegal(unknown("mode", name, (mode.name for mode in modes)))
