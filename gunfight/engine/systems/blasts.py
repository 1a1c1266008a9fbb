"""Grenades, and fuel drums that burst like them."""

from collections.abc import Callable
from typing import Any

from gunfight.engine.attack.tree import Explode, On, Shot, Step, Volley, each, table
from gunfight.engine.commands import Illegal
from gunfight.engine.components import Position
from gunfight.engine.fighters import sees, victim_of
from gunfight.engine.plan import Declared, Plan
from gunfight.engine.ruleset import Rules, Situation
from gunfight.engine.world import World
from gunfight.grid.board import Board, cells_of
from gunfight.grid.lines import fly, ray
from gunfight.grid.templates import blast
from gunfight.grid.terrain import NEIGHBORS, Cell

_COMPASS = "east", "south", "west", "north", "southeast", "southwest", "northwest", "northeast"


def plan_throw(attack: Declared) -> Plan:
    """A grenade is lobbed, so it clears low cover even from someone who is down."""
    rules, world, board, weapon = attack.rules, attack.world, attack.world.board, attack.weapon.name
    if not attack.outlook.sees(attack.at):
        raise Illegal("A grenade needs a clear line to where it lands.")
    if board[attack.at].opaque or board[attack.at].walk == "no":
        raise Illegal(f"A grenade cannot land on the {board[attack.at].name}.")
    explosions: dict[Cell, Step] = {}

    def landing(direction: Cell, feet: int) -> Step:
        cell = _scattered(board, attack.at, direction, feet)
        if cell not in explosions:
            explosions[cell] = explosion(rules, world, cell, weapon)
        return explosions[cell]

    path = fly(board, attack.position.cell, attack.at, 0).cells
    return Plan(
        attack,
        thrown(rules, attack.situation(), landing),
        rules.after_attack(attack.figure, attack.mode, attack.shots),
        None,
        path[: path.index(attack.at) + 1],
        area=blast_cells(rules, world, attack.at, weapon),
    )


def thrown(rules: Rules, situation: Situation[Any], landing: Callable[[Cell, int], Step | None]) -> Volley:
    """`landing` says what follows when it comes down so many feet off, in some direction."""
    distances = rules.common.throwing.scatter_feet
    scatter = [
        (name, table("scatter", [(f"{feet} ft", landing(direction, feet)) for feet in distances]))
        for name, direction in zip(_COMPASS, NEIGHBORS, strict=True)
    ]
    throw = rules.throw(situation, each(landing(NEIGHBORS[0], 0)), table("scatter", [*scatter]))
    return Volley((Shot(situation.mode.weapon, 1, throw),))


def explosion(rules: Rules, world: World, center: Cell, weapon: str) -> Step:
    """It catches everyone in range who is not behind a wall or down behind cover, and sets off drums."""
    board, steps = world.board, list[Step]()
    for cell, bursting in _chain(rules, board, center, weapon):
        feet = rules.blast_feet(bursting)
        steps.append(Explode(cell, feet))
        for fighter, position in world.all(Position):
            if board.feet(cell, position.cell) <= feet and sees(world, Position(cell), position):
                steps.append(On(fighter, rules.blast(bursting, victim_of(rules, world, fighter))))
    return each(*steps)


def blast_cells(rules: Rules, world: World, center: Cell, weapon: str) -> tuple[Cell, ...]:
    chain = _chain(rules, world.board, center, weapon)
    areas = (cells_of(blast(world.board, cell, rules.blast_feet(bursting))) for cell, bursting in chain)
    return tuple(dict.fromkeys(cell for area in areas for cell in area))


def _chain(rules: Rules, board: Board, center: Cell, weapon: str) -> list[tuple[Cell, str]]:
    chain = [(center, weapon)]
    for cell, bursting in chain:
        for drum in cells_of(blast(board, cell, rules.blast_feet(bursting)) & (board.layer("bursts") != "")):
            if all(drum != burst for burst, _ in chain):
                chain.append((drum, rules.common.throwing.drums_burst_as))
    return chain


def _scattered(board: Board, aim: Cell, direction: Cell, feet: int) -> Cell:
    """It rolls at least a cell, and stops short of anything solid."""
    landed = aim
    for cell in ray(board, aim, (aim[0] + direction[0], aim[1] + direction[1])) if feet else ():
        if board[cell].opaque or board[cell].walk == "no" or (landed != aim and board.feet(aim, cell) > feet):
            break
        landed = cell
    return landed
