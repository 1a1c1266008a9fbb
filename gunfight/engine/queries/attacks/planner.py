"""From an attack command to its plan. Previews run this on a view, and play runs it on the true world."""

from collections.abc import Callable

from gunfight.data.names import unknown
from gunfight.data.record import replace
from gunfight.engine.attack.tree import SHOOTER, On, each
from gunfight.engine.queries.attacks.blasts import plan_throw
from gunfight.engine.queries.attacks.plan import DeclaredAttack, Plan
from gunfight.engine.queries.attacks.run_up import at_the_end_of, is_yet_to_run, run_up
from gunfight.engine.queries.attacks.shooting import plan_shot
from gunfight.engine.queries.attacks.suppression import plan_cone
from gunfight.engine.queries.attacks.weaving import woven
from gunfight.engine.queries.fighters import combatant_of, fighter_at, victim_of, within_reach
from gunfight.engine.queries.melee import is_flanked
from gunfight.engine.ruleset.offers import Mode
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Attack, Illegal, Shape
from gunfight.engine.state.components import Position, Tracking
from gunfight.engine.state.world import World
from gunfight.grid.terrain import Cover


def plan_attack(rules: Rules, world: World, command: Attack) -> Plan:
    """Raises `Illegal`, with the reason, for an attack that cannot be made."""
    plan = with_rules_woven_in(plain_plan(rules, world, command))
    toll = rules.toll(plan.declared.combatant)
    return replace(plan, step=each(plan.step, On(SHOOTER, toll))) if toll else plan


def with_rules_woven_in(plan: Plan) -> Plan:
    attack = plan.declared
    return replace(plan, step=woven(attack, plan.step, plan.target)) if attack.rules.written else plan


def plain_plan(rules: Rules, world: World, command: Attack) -> Plan:
    """The plan as the ruleset and the shared systems make it, before any written rules."""
    position = world.get(command.actor, Position)
    combatant = combatant_of(rules, world, command.actor, fighter_at(world, command.at))
    mode = usable_mode(rules.modes(combatant), command.mode)
    shots = mode.usual if command.shots is None else command.shots
    if not 1 <= shots <= mode.most:
        raise Illegal(f"From 1 to {mode.most} shots can be fired that way.")
    if mode.shape is Shape.CONE and mode.tracks:
        command = replace(command, at=world.get(command.actor, Tracking).at)
    if command.at not in world.board:
        raise Illegal("That is off the map.")
    if command.at == position.cell:
        raise Illegal("Choose another cell to attack.")
    if mode.shape in (Shape.SHOT, Shape.THROW) and world.board.feet(position.cell, command.at) > mode.reach:
        raise Illegal(f"Out of range: {mode.name} reaches {mode.reach} ft.")
    if mode.only_at:
        target = fighter_at(world, command.at)
        if target is None or not mode.is_for(victim_of(rules, world, target)):
            raise Illegal(f"That is only for someone who is {mode.only_at}.")
    return _PLANNERS[mode.shape](
        DeclaredAttack(rules, world, command.actor, position, combatant, mode, shots, command.at)
    )


def usable_mode(modes: tuple[Mode, ...], name: str) -> Mode:
    for mode in modes:
        if mode.name == name:
            if mode.refusal:
                raise Illegal(mode.refusal)
            return mode
    raise Illegal(unknown("mode", name, (mode.name for mode in modes)))


def plan_melee(attack: DeclaredAttack) -> Plan:
    rules, world = attack.rules, attack.world
    if is_yet_to_run(attack):
        cells = run_up(attack)
        return replace(plan_melee(at_the_end_of(attack, cells)), run_up=cells)
    target = fighter_at(world, attack.at)
    if target is None or not within_reach(rules, world, attack.position.cell, attack.at):
        raise Illegal("Nobody is within arm's length there.")
    flanked = attack.mode.flanks and is_flanked(rules, world, attack.actor, target)
    volleys = rules.attack(replace(attack.situation(target), cover=Cover.NONE, flanked=flanked))
    return Plan(attack, each(*volleys), rules.after_attack(attack.combatant, attack.mode, attack.shots), target)


_PLANNERS: dict[Shape, Callable[[DeclaredAttack], Plan]] = {
    Shape.SHOT: plan_shot,
    Shape.CONE: plan_cone,
    Shape.THROW: plan_throw,
    Shape.MELEE: plan_melee,
}
