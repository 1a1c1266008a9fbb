"""Who is waiting to fire at a fighter, as far as their side knows."""

from gunfight.data.record import Record
from gunfight.engine.queries.fighters import sees
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Aim, Overwatch, Position
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell


class Threat(Record):
    enemy: Id
    doing: str
    """Such as "is watching"."""
    cell: Cell
    """The first cell of the walk that they can see."""


def aiming_at(view: View, fighter: Id) -> list[Id]:
    return [aimer for aimer, aim in view.world.all(Aim) if aim.target == fighter]


def threats_on(view: View, walker: Id, path: tuple[Cell, ...]) -> list[Threat]:
    """Overwatch, seen or remembered, and held aim, that a walk would set off."""
    world, down = view.world, view.world.get(walker, Position).down
    aimers = aiming_at(view, walker) if view.rules.shared.overwatch.follows_aim else []
    waiting = [(e, world.get(e, Position), "is watching") for e in view.enemies if world.find(e, Overwatch)]
    waiting += [(e, world.get(e, Position), "is aiming, and will fire") for e in view.enemies if e in aimers]
    waiting += [
        (contact.fighter, contact.position, "was watching")
        for contact in view.knowledge.contacts
        if contact.watch and not contact.cold and view.is_enemy(contact.fighter)
    ]
    threats = []
    for enemy, eye, doing in waiting:
        if exposed := [cell for cell in path if sees(world, eye, Position(cell, down))]:
            threats.append(Threat(enemy, doing, exposed[0]))
    return threats
