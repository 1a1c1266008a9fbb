"""Who threatens whom at arm's length: for attacks of opportunity, and for flanking."""

from gunfight.engine.queries.fighters import combatant_of, fighter_at, hostile, sees, side_of, slowness, within_reach
from gunfight.engine.ruleset.offers import UNARMED, Mode
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Act, ActionKind, Attack, Command, PatchUp, Shape, ThrowSmoke
from gunfight.engine.state.components import OpportunityTaken, Position, Turn, Unready
from gunfight.engine.state.world import Id, World
from gunfight.grid.paths import path_inches
from gunfight.grid.terrain import Cell

_DISTRACTING = ActionKind.RELOAD, ActionKind.CLEAR, ActionKind.OTHER


def ready_blow(rules: Rules, world: World, fighter: Id) -> Mode | None:
    """The plain blow with a weapon that a fighter could strike out of turn."""
    if world.find(fighter, Unready):
        return None
    rested = world.copy() if world.find(fighter, Turn) else world
    rested.remove(fighter, Turn)  # Where a side acts together, a friend may be part of the way through their turn.
    combatant = combatant_of(rules, rested, fighter)
    for mode in rules.modes(combatant):
        is_plain = mode.shape is Shape.MELEE and not (mode.refusal or mode.run_up or mode.only_at)
        if is_plain and combatant.arms.weapons[mode.weapon].name != UNARMED:
            return mode
    return None


def is_flanked(rules: Rules, world: World, attacker: Id, target: Id) -> bool:
    """Whether a friend with a blow ready is just opposite the attacker."""
    (x, y), (to_x, to_y) = world.get(attacker, Position).cell, world.get(target, Position).cell
    friend = fighter_at(world, opposite := (2 * to_x - x, 2 * to_y - y))
    if friend is None or side_of(world, friend) != side_of(world, attacker):
        return False
    return within_reach(rules, world, opposite, (to_x, to_y)) and ready_blow(rules, world, friend) is not None


def free_blow(rules: Rules, world: World, fighter: Id) -> Mode | None:
    """The attack of opportunity that a fighter has yet to make."""
    if not rules.shared.opportunity.enabled or world.find(fighter, OpportunityTaken) is not None:
        return None
    return ready_blow(rules, world, fighter)


def threatening(rules: Rules, world: World, fighter: Id, cell: Cell | None = None) -> list[Id]:
    """The enemies who would get a free blow at this fighter, where they are or in another cell."""
    if not rules.shared.opportunity.enabled:
        return []
    here = world.get(fighter, Position)
    here = Position(cell, here.down) if cell else here
    return [
        enemy
        for enemy, there in world.all(Position)
        if within_reach(rules, world, there.cell, here.cell) and hostile(world, fighter, enemy)
        if sees(world, there, here) and free_blow(rules, world, enemy)
    ]


def is_only_a_step(rules: Rules, world: World, mover: Id, path: tuple[Cell, ...]) -> bool:
    inches = slowness(world, mover) * path_inches(world.board, world.get(mover, Position).cell, path)
    return world.get(mover, Turn).walked + inches <= 12 * rules.shared.opportunity.step_feet


def provoked_by_walking(rules: Rules, world: World, mover: Id, path: tuple[Cell, ...]) -> dict[Id, Cell]:
    """Each enemy who would get a free blow on the way, with the cell that the mover would be leaving."""
    provoked: dict[Id, Cell] = {}
    if rules.shared.opportunity.enabled and not is_only_a_step(rules, world, mover, path):
        for cell in world.get(mover, Position).cell, *path[:-1]:
            if world.board[cell].standable and fighter_at(world, cell) in (None, mover):
                provoked = dict.fromkeys(threatening(rules, world, mover, cell), cell) | provoked
    return provoked


def provokes(rules: Rules, world: World, command: Command) -> bool:
    """Whether it is something that drops a fighter's guard. Walking is judged a cell at a time instead."""
    match command:
        case Attack():
            modes = rules.modes(combatant_of(rules, world, command.actor))
            return command.mode not in (mode.name for mode in modes if mode.shape is Shape.MELEE and not mode.provokes)
        case Act():
            actions = rules.actions(combatant_of(rules, world, command.actor))
            return any(action.name == command.action and action.kind in _DISTRACTING for action in actions)
    return isinstance(command, ThrowSmoke | PatchUp)
