"""Grenades, and fuel drums that burst like them."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from gunfight.engine.attack.tree import Explode, On, Shot, Step, Volley, each, table
from gunfight.engine.queries.attacks.plan import DeclaredAttack, Plan
from gunfight.engine.queries.fighters import victim_of
from gunfight.engine.ruleset.offers import BlastVictim, Bystander, Situation
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Arms, Position
from gunfight.engine.state.world import Id, World
from gunfight.grid.board import Board, Mask, cells_of, per_board, per_ground
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.lines import fly, ray
from gunfight.grid.templates import blast
from gunfight.grid.terrain import NEIGHBORS, Cell

_NEAR_FEET = 60
_COMPASS = "east", "south", "west", "north", "southeast", "southwest", "northwest", "northeast"


def plan_throw(attack: DeclaredAttack) -> Plan:
    """A grenade is lobbed, so it clears low cover even from someone who is down."""
    rules, world = attack.rules, attack.world
    board, weapon = world.board, attack.weapon.name
    refuse_a_bad_throw(board, attack.position.cell, attack.at)
    blasts = Blasts(rules, world)

    def landing(direction: Cell, feet: int, near_miss: bool) -> Step:
        return blasts.at(_scattered(board, attack.at, direction, feet), weapon, near_miss=near_miss)

    path = fly(board, attack.position.cell, attack.at, 0).cells
    return Plan(
        attack,
        thrown(rules, attack.situation(), landing),
        rules.after_attack(attack.combatant, attack.mode, attack.shots),
        None,
        path[: path.index(attack.at) + 1],
        area=blast_cells(rules, world, attack.at, weapon),
    )


def refuse_a_bad_throw(board: Board, origin: Cell, at: Cell) -> None:
    if not field_of_view(board.in_clear_air, origin).sees(at):
        raise Illegal("A grenade needs a clear line to where it lands.")
    if board[at].opaque or board[at].walk == "no":
        raise Illegal(f"A grenade cannot land on the {board[at].name}.")


def thrown(rules: Rules, situation: Situation[Any], landing: Callable[[Cell, int, bool], Step | None]) -> Volley:
    """Build the roll for a throw, with the scatter of a miss.

    `landing` is given a direction, the feet by which the grenade is off, and whether it is a near miss. It returns
    what happens when the grenade comes down there.
    """
    distances = rules.shared.throwing.scatter_feet
    scatter: list[tuple[str, Step | None]] = [
        (name, table("scatter", [(f"{feet} ft", landing(direction, feet, False)) for feet in distances]))
        for name, direction in zip(_COMPASS, NEIGHBORS, strict=True)
    ]
    throw = rules.throw(situation, lambda near: each(landing(NEIGHBORS[0], 0, near)), table("scatter", scatter))
    return Volley((Shot(situation.mode.weapon, 1, throw),))


class Blasts:
    """Builds explosions in one world. A grenade has two dozen places to land, so work that they share is cached."""

    def __init__(self, rules: Rules, world: World) -> None:
        self.rules, self.world, self.board = rules, world, world.board.in_clear_air
        self._everyone = [(fighter, at, victim_of(rules, world, fighter)) for fighter, at in world.all(Position)]
        self._neighbors: dict[Id, tuple[Bystander[Any], ...]] = {}

    def at(self, center: Cell, weapon: str, *, near_miss: bool = False) -> Step:
        """Build a blast. It sets off drums, and hits all in range who are not behind a wall or down behind cover."""
        steps: list[Step] = []
        caught: list[Id] = []
        for cell, bursting in chain_of_blasts(self.board, self.rules, center, weapon):
            feet = self.rules.blast_feet(bursting)
            steps.append(Explode(cell, feet))
            for near in self._around(Position(cell), feet):
                # What someone carries can go off only once, so only the first blast to reach them is told of it.
                carrying = None if near.fighter in caught else self.world.find(near.fighter, Arms)
                cover = field_of_view(self.board, cell).cover(self.world.get(near.fighter, Position).cell)
                neighbors = self._near(near.fighter)
                blasted = BlastVictim(bursting, near.victim, near.feet, near_miss, carrying, neighbors, cover)
                steps.append(On(near.fighter, self.rules.blast(blasted)))
                caught.append(near.fighter)
        return each(*steps)

    def _near(self, fighter: Id) -> tuple[Bystander[Any], ...]:
        if fighter not in self._neighbors:
            around = self._around(self.world.get(fighter, Position), _NEAR_FEET)
            self._neighbors[fighter] = tuple(other for other in around if other.fighter != fighter)
        return self._neighbors[fighter]

    def _around(self, center: Position, feet: int) -> list[Bystander[Any]]:
        around = field_of_view(self.board, center.cell)
        return [
            Bystander(fighter, victim, away)
            for fighter, at, victim in self._everyone
            if (away := around.feet_to(at.cell)) <= feet
            and around.sees(at.cell, down_here=center.down, down_there=at.down)
        ]


def blast_cells(rules: Rules, world: World, center: Cell, weapon: str) -> Mask:
    chain = chain_of_blasts(world.board, rules, center, weapon)
    return reduce(np.logical_or, (blast(world.board, cell, rules.blast_feet(bursting)) for cell, bursting in chain))


@per_ground
def drums_on(board: Board) -> tuple[Cell, ...]:
    return cells_of(board.layer("bursts") != "")


@per_board
def chain_of_blasts(board: Board, rules: Rules, center: Cell, weapon: str) -> list[tuple[Cell, str]]:
    """List the cell and weapon of this blast, and of each drum that it sets off, directly or through others."""
    chain = [(center, weapon)]
    for cell, bursting in chain:
        for drum in cells_of(blast(board, cell, rules.blast_feet(bursting)) & (board.layer("bursts") != "")):
            if all(drum != burst for burst, _ in chain):
                chain.append((drum, rules.shared.throwing.drums_burst_as))
    return chain


@per_board
def _scattered(board: Board, aim: Cell, direction: Cell, feet: int) -> Cell:
    """Return where a grenade lands if it is `feet` off. It rolls at least a cell, but stops at anything solid."""
    if not feet:
        return aim
    landed = aim
    for cell in ray(board, aim, (aim[0] + direction[0], aim[1] + direction[1])):
        if board[cell].opaque or board[cell].walk == "no" or (landed != aim and board.feet(aim, cell) > feet):
            break
        landed = cell
    return landed
