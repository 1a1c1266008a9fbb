"""The rooms that the map marks as hard."""

from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Arms
from gunfight.grid.rooms import rooms_by_cell
from gunfight.grid.terrain import Cell


def hard_room_cells(view: View) -> set[Cell]:
    """The cells of every room in which some gun that this side knows of would ricochet."""
    rules, settings = view.rules, view.rules.shared.ricochet
    if not settings.enabled:
        return set()
    guns = [gun for _, arms in view.world.all(Arms) for gun in arms.weapons if rules.capacity(gun)]
    depths = {bullet.pierces for bullet in map(rules.bullet, guns) if bullet.bounces}
    rooms = {room for around in rooms_by_cell(view.world.board).values() for room in around}
    small = [room for room in rooms if room.square_feet <= settings.room_square_feet]
    return {cell for room in small if any(map(room.is_hard, depths)) for cell in room.cells}
