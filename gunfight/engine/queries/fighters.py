"""Questions about the fighters in a world: who they are, whom they see, and how a ruleset is told of them."""

from collections.abc import Iterable, Iterator
from typing import Any

from gunfight.data.record import replace
from gunfight.engine.ruleset.offers import PINNED, Combatant, Loot, Victim
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import (
    NO_COUNTERS,
    Aim,
    Arms,
    Condition,
    Conditions,
    Counters,
    Identity,
    Obstacle,
    Out,
    Position,
    Side,
    Tracking,
    Turn,
    Unready,
    Waiting,
    Wounds,
)
from gunfight.engine.state.world import Id, Opening, World
from gunfight.grid.field_of_view import field_of_view, seen_by_any
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import Cell

_CRAWL_COST = 2


def side_of(world: World, fighter: Id) -> Id:
    return world.get(fighter, Identity).side


def is_civilian(world: World, fighter: Id) -> bool:
    return not world.get(side_of(world, fighter), Side).fights


def hostile(world: World, first: Id, second: Id) -> bool:
    """Every side is against every other, and nobody is against civilians."""
    one, other = side_of(world, first), side_of(world, second)
    return one != other and world.get(one, Side).fights and world.get(other, Side).fights


def fighting_sides(world: World) -> list[Id]:
    return [entity for entity, side in world.all(Side) if side.fights]


def standing(world: World, side: Id) -> list[Id]:
    """A side's fighters who are still in the fight."""
    identities = world.tables[Identity]
    return [fighter for fighter in world.tables.get(Position, ()) if identities[fighter].side == side]


def enemies_of(world: World, side: Id) -> list[Id]:
    identities, others = world.tables[Identity], set(fighting_sides(world)) - {side}
    return [fighter for fighter in world.tables.get(Position, ()) if identities[fighter].side in others]


def eyes_of(world: World, side: Id) -> list[Position]:
    identities = world.tables[Identity]
    return [position for fighter, position in world.all(Position) if identities[fighter].side == side]


def nearest_first(world: World, here: Cell, fighters: Iterable[Id]) -> list[Id]:
    return sorted(fighters, key=lambda fighter: world.board.feet(here, world.get(fighter, Position).cell))


def conditions_of(world: World, fighter: Id) -> tuple[Condition, ...]:
    conditions = world.find(fighter, Conditions)
    return conditions.held if conditions else ()


def fighter_at(world: World, cell: Cell) -> Id | None:
    for fighter, position in world.all(Position):
        if position.cell == cell:
            return fighter
    return None


def sees(world: World, here: Position, there: Position) -> bool:
    return field_of_view(world.board, here.cell).sees(there.cell, down_here=here.down, down_there=there.down)


def in_sight_of(world: World, eyes: list[Position], others: Iterable[Position]) -> list[bool]:
    """For each of `others`, whether any of `eyes` sees them."""
    return seen_by_any(world.board, [(eye.cell, eye.down) for eye in eyes], [(at.cell, at.down) for at in others])


def within_reach(rules: Rules, world: World, here: Cell, there: Cell) -> bool:
    is_near = steps_apart(here, there) <= arms_length(rules, world)
    return is_near and field_of_view(world.board.in_clear_air, here).sees(there)


def opponents(rules: Rules, world: World, fighter: Id) -> list[Id]:
    """The enemies whom this fighter is in melee with."""
    (x, y), steps = world.get(fighter, Position).cell, arms_length(rules, world)
    return [
        other
        for other, there in world.all(Position)
        if -steps <= there.cell[0] - x <= steps and -steps <= there.cell[1] - y <= steps and other != fighter
        if hostile(world, fighter, other) and within_reach(rules, world, (x, y), there.cell)
    ]


def slowness(world: World, actor: Id) -> int:
    """How many times the usual cost each step takes."""
    return _CRAWL_COST if world.get(actor, Position).down else 1


def endurance_left(rules: Rules, world: World, fighter: Id) -> int:
    return rules.endurance(world.get(fighter, rules.sheet_type)) - world.get(fighter, Wounds).taken


def health_left(rules: Rules, world: World, fighter: Id) -> int:
    return rules.health(world.get(fighter, rules.sheet_type)) - world.get(fighter, Wounds).taken


def obstacle_at(world: World, cell: Cell) -> Id | None:
    """The door or crate in a cell, if it has been hit before."""
    return next((entity for entity, obstacle in world.all(Obstacle) if obstacle.cell == cell), None)


def obstacle_left(rules: Rules, world: World, cell: Cell) -> int:
    """The damage that the door or crate in a cell can still take."""
    entity = obstacle_at(world, cell)
    damage = 0 if entity is None else world.get(entity, Obstacle).damage
    return rules.toughness(world.board[cell].name) - damage


def victim_of(rules: Rules, world: World, fighter: Id) -> Victim[Any]:
    position, unready = world.find(fighter, Position), world.find(fighter, Unready)
    conditions = conditions_of(world, fighter)
    return Victim(
        world.get(fighter, rules.sheet_type),
        world.get(fighter, Wounds).taken,
        position is None or position.down,
        tuple(condition.name for condition in conditions) if conditions else (),
        unready=unready is not None,
        unaware=unready is not None and unready.unaware,
        waiting=rules.shared.turns.order is TurnOrder.SHOT_CLOCK and world.find(fighter, Waiting) is not None,
        counters=world.find(fighter, Counters) or NO_COUNTERS,
    )


def next_turn(rules: Rules, victim: Victim[Any]) -> Turn:
    """The ruleset's fresh turn, less what a pin takes from it."""
    turn = rules.fresh_turn(victim)
    return replace(turn, actions=0) if PINNED in victim.conditions else turn


def after_a_shared_action(rules: Rules, turn: Turn) -> Turn:
    """For an action that is no ruleset's own, such as throwing smoke. On a shot clock it takes as long as a move."""
    if not turn.actions or turn.attacks:
        raise Illegal("This turn's action is spent.")
    return replace(turn, actions=turn.actions - 1, ticks=rules.ticks_for(replace(turn, walked=1)))


def is_pinned(world: World, fighter: Id) -> bool:
    return any(condition.name == PINNED for condition in conditions_of(world, fighter))


def combatant_of(rules: Rules, world: World, fighter: Id, target: Id | None = None) -> Combatant[Any]:
    """Out of their turn, a fighter is taken to be at the start of the next."""
    victim, aim, opening = victim_of(rules, world, fighter), world.find(fighter, Aim), world.setup.opening
    turn = world.find(fighter, Turn)
    return Combatant(
        victim.sheet,
        world.get(fighter, Arms),
        turn or next_turn(rules, victim),
        victim.wounds,
        victim.down,
        victim.conditions,
        aim=aim.steps if aim and aim.target == target else 0,
        first_round=world.clock.round == (0 if opening else 1),
        surprised=victim.unready and is_surprised(world, fighter),
        tracking=world.find(fighter, Tracking) is not None,
        loot=tuple(_loot(rules, world, fighter)) if turn and Out in world.tables else (),
        counters=victim.counters,
        round=world.clock.round if rules.written and "round" in rules.written.reads else 1,
        patients=_patients(rules, world, fighter) if turn and Out in world.tables else (),
    )


def opening_now(world: World) -> Opening | None:
    """The opening that is being played, if this is round zero."""
    return None if world.clock.round else world.setup.opening


def is_surprised(world: World, fighter: Id) -> bool:
    return world.setup.opening is Opening.SURPRISE and side_of(world, fighter) != fighting_sides(world)[0]


def arms_length(rules: Rules, world: World) -> int:
    """Arm's length, in steps. It always takes in the next cell."""
    return max(1, 12 * rules.shared.movement.reach_feet // world.board.cell_inches)


def _loot(rules: Rules, world: World, fighter: Id) -> Iterator[Loot]:
    here = world.get(fighter, Position).cell
    for body, out in world.all(Out):
        if steps_apart(here, out.cell) <= 1 and out.leaves_a_body and (arms := world.find(body, Arms)):
            yield from (Loot(body, slot, gun) for slot, gun in enumerate(arms.weapons) if rules.capacity(gun))


def _patients(rules: Rules, world: World, fighter: Id) -> tuple[Id, ...]:
    return tuple(
        friend
        for friend, out in world.all(Out)
        if rules.needs_aid(out.how) and side_of(world, friend) == side_of(world, fighter)
        if within_reach(rules, world, world.get(fighter, Position).cell, out.cell)
    )
