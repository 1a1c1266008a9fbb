"""Who is waiting to fire at a fighter, as far as their side knows."""

from gunfight.data.record import Record
from gunfight.engine.queries.aiming import aim_is_held, aiming_at
from gunfight.engine.queries.fighters import sees
from gunfight.engine.queries.forecast import forecast_free_blow
from gunfight.engine.queries.melee import provoked_by_walking
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Overwatch, Position
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell
from gunfight.match.log.wording import percent


class Threat(Record):
    enemy: Id
    doing: str
    """Such as "is watching"."""
    cell: Cell
    """The step of the walk that would draw their fire."""


def threats_on(view: View, walker: Id, path: tuple[Cell, ...]) -> list[Threat]:
    """Overwatch, seen or remembered, held aim and free blows, that a walk would set off."""
    world, down = view.world, view.world.get(walker, Position).down
    watchers = {enemy: world.get(enemy, Position) for enemy in view.enemies if world.find(enemy, Overwatch)}
    remembered = {c.fighter: c.position for c in view.knowledge.contacts if c.watch and not c.cold}
    threats = []
    for enemy, eye in (watchers | remembered).items():
        if exposed := [cell for cell in path if sees(world, eye, Position(cell, down))]:
            threats.append(Threat(enemy, "is watching" if enemy in watchers else "was watching", exposed[0]))
    # Held aim fires as its target starts to move, so the cell that they leave counts too.
    cells = world.get(walker, Position).cell, *path
    for enemy in aiming_at(world, walker) if aim_is_held(view.rules) else ():
        if exposed := [cell for cell in cells if sees(world, world.get(enemy, Position), Position(cell, down))]:
            threats.append(Threat(enemy, "is aiming, and will fire", exposed[0] if exposed[0] in path else path[0]))
    for enemy, left in provoked_by_walking(view.rules, world, walker, path).items():
        threats.append(Threat(enemy, free_blow_in_words(view, enemy, walker, left), left if left in path else path[0]))
    return threats


def free_blow_in_words(view: View, striker: Id, victim: Id, cell: Cell) -> str:
    odds = forecast_free_blow(view, striker, victim, cell)
    return f"gets a free blow: {percent(odds.hit)} hit" + (f", {percent(odds.drop)} drop" if odds.drop else "")
