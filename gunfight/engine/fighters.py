"""Questions about the fighters in a world. They work alike on the true world and on a side's view of it."""

from collections.abc import Iterator
from typing import Any

from gunfight.engine.attack.tree import THING
from gunfight.engine.components import (
    Aim,
    Arms,
    Conditions,
    Control,
    Identity,
    Out,
    Position,
    Scars,
    Side,
    Trained,
    Turn,
    Unready,
    Waiting,
    Wounds,
)
from gunfight.engine.offers import Figure, Loot, Victim
from gunfight.engine.ruleset import Rules
from gunfight.engine.world import Id, World
from gunfight.grid.lines import steps_apart
from gunfight.grid.outlook import outlook, seen_by_any
from gunfight.grid.terrain import Cell

_FEW_PAIRS = 50


def side_of(world: World, fighter: Id) -> Id:
    return world.get(fighter, Identity).side


def is_civilian(world: World, fighter: Id) -> bool:
    return world.get(side_of(world, fighter), Side).control is Control.CIVILIAN


def hostile(world: World, first: Id, second: Id) -> bool:
    """Every side is against every other, and nobody is against civilians."""
    if side_of(world, first) == side_of(world, second):
        return False
    return not is_civilian(world, first) and not is_civilian(world, second)


def fighting_sides(world: World) -> list[Id]:
    return [entity for entity, side in world.all(Side) if side.control is not Control.CIVILIAN]


def standing(world: World, side: Id) -> list[Id]:
    """A side's fighters who are still in the fight."""
    identities = world.tables[Identity]
    return [fighter for fighter in sorted(world.tables.get(Position, ())) if identities[fighter].side == side]


def fighter_at(world: World, cell: Cell) -> Id | None:
    positions = world.tables.get(Position, {})
    return next((fighter for fighter, position in positions.items() if position.cell == cell), None)


def sees(world: World, here: Position, there: Position) -> bool:
    return outlook(world.board, here.cell).sees(there.cell, down_here=here.down, down_there=there.down)


def in_sight_of(world: World, eyes: list[Position], others: list[Position]) -> list[bool]:
    """For each of `others`, whether any of `eyes` sees them. Asking pair by pair is quicker only for a few."""
    if len(eyes) * len(others) <= _FEW_PAIRS:
        return [any(sees(world, eye, other) for eye in eyes) for other in others]
    return seen_by_any(world.board, [(eye.cell, eye.down) for eye in eyes], [(at.cell, at.down) for at in others])


def within_reach(rules: Rules, world: World, here: Cell, there: Cell) -> bool:
    steps = max(1, 12 * rules.common.movement.reach_feet // world.board.cell_inches)
    return steps_apart(here, there) <= steps and outlook(world.board, here).sees(there)


def opponents(rules: Rules, world: World, fighter: Id) -> list[Id]:
    """The enemies whom this fighter is in melee with."""
    here = world.get(fighter, Position).cell
    return [
        other
        for other, there in world.all(Position)
        if within_reach(rules, world, here, there.cell) and hostile(world, fighter, other)
    ]


def endurance_left(rules: Rules, world: World, fighter: Id) -> int:
    return rules.endurance(world.get(fighter, rules.sheet_type)) - world.get(fighter, Wounds).taken


def health_left(rules: Rules, world: World, fighter: Id) -> int:
    return rules.health(world.get(fighter, rules.sheet_type)) - world.get(fighter, Wounds).taken


def thing_left(rules: Rules, world: World, cell: Cell) -> int:
    """The damage that a door or a crate can still take."""
    scars = dict((world.find(THING, Scars) or Scars()).damage)
    return rules.toughness(world.board[cell].name) - scars.get(cell, 0)


def victim_of(rules: Rules, world: World, fighter: Id) -> Victim[Any]:
    conditions, position, unready = (
        world.find(fighter, Conditions),
        world.find(fighter, Position),
        world.find(fighter, Unready),
    )
    return Victim(
        world.get(fighter, rules.sheet_type),
        world.get(fighter, Wounds).taken,
        position is None or position.down,
        tuple(condition.name for condition in conditions.held) if conditions else (),
        unready=unready is not None,
        unaware=unready is not None and unready.unaware,
        waiting=rules.common.turns.order == "shot-clock" and world.find(fighter, Waiting) is not None,
    )


def figure_of(rules: Rules, world: World, fighter: Id, target: Id | None = None) -> Figure[Any]:
    """Out of their turn, a fighter is taken to be at the start of the next."""
    victim, aim, opening = victim_of(rules, world, fighter), world.find(fighter, Aim), world.terms.opening
    turn = world.find(fighter, Turn)
    return Figure(
        victim.sheet,
        world.get(fighter, Arms),
        turn or rules.fresh_turn(victim),
        victim.wounds,
        victim.down,
        victim.conditions,
        aim=aim.steps if aim and aim.target == target else 0,
        first_round=world.clock.round == (0 if opening else 1),
        surprised=victim.unready and is_surprised(world, fighter),
        trained=world.find(fighter, Trained) is not None,
        loot=tuple(_loot(rules, world, fighter)) if turn and Out in world.tables else (),
    )


def is_surprised(world: World, fighter: Id) -> bool:
    return world.terms.opening == "surprise" and side_of(world, fighter) != fighting_sides(world)[0]


def _loot(rules: Rules, world: World, fighter: Id) -> Iterator[Loot]:
    here = world.get(fighter, Position).cell
    for body, out in world.all(Out):
        if out.leaves_a_body and steps_apart(here, out.cell) <= 1 and (arms := world.find(body, Arms)):
            yield from (Loot(body, slot, gun) for slot, gun in enumerate(arms.weapons) if rules.capacity(gun))
