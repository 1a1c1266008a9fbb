"""Ricochets: bullets fired into a hard room go on bouncing round it."""

from gunfight.data.record import replace
from gunfight.engine.attack.tree import On, Step, each
from gunfight.engine.queries.attacks.plan import DeclaredAttack, RoomFire
from gunfight.engine.state.components import Position, Turn
from gunfight.grid.rooms import Room, rooms_at
from gunfight.grid.terrain import Cell


def room_fire(attack: DeclaredAttack, cell: Cell, bullets: int) -> RoomFire | None:
    """The room that `cell` is part of, if it is fired at from inside or through an opening."""
    rooms = rooms_at(attack.world.board, cell)
    if not attack.rules.shared.ricochet.enabled or not rooms or attack.world.board[cell].opaque:
        return None
    # Fire at a doorway between two rooms goes on into the far one.
    room = min(rooms, key=lambda room: attack.position.cell in room.cells)
    if soft := _why_not_hard(attack, room):
        return RoomFire(room, False, soft)
    reason = f"{room.hard_walls(attack.bullet.pierces)} of {len(room.walls)} walls bounce it"
    return RoomFire(room, True, reason, _ricochet_count(attack, room, 0, bullets))


def ricochets(attack: DeclaredAttack, fire: RoomFire | None, earlier: int, bullets: int) -> Step | None:
    """Build the ricochets that `bullets` add in a hard room, when this attack has already fired `earlier` into it."""
    if not fire or not fire.hard:
        return None
    count = _ricochet_count(attack, fire.room, earlier, bullets)
    if not count:
        return None
    inside = [fighter for fighter, at in attack.world.all(Position) if at.cell in fire.room.cells]
    return each(*(On(fighter, each(*[attack.unaimed("ricochet", fighter)] * count)) for fighter in inside))


def counting_bullets(turn: Turn, fire: RoomFire | None, bullets: int) -> Turn:
    """Return the turn with these bullets noted, so that later fire into the same hard room adds to them."""
    if not fire or not fire.hard:
        return turn
    return replace(turn, into_rooms=(*turn.into_rooms, (fire.room.cells[0], bullets)))


def _why_not_hard(attack: DeclaredAttack, room: Room) -> str:
    most = attack.rules.shared.ricochet.room_square_feet
    bullet = attack.bullet
    if room.square_feet > most:
        return f"over {most:,} sq ft"
    if not bullet.bounces:
        return "these rounds never bounce"
    if not room.is_hard(bullet.pierces):
        return f"{room.hard_walls(bullet.pierces)} of {len(room.walls)} walls bounce it"
    return ""


def _ricochet_count(attack: DeclaredAttack, room: Room, earlier: int, bullets: int) -> int:
    earlier += sum(fired for cell, fired in attack.combatant.turn.into_rooms if cell == room.cells[0])
    every = attack.rules.shared.ricochet.bullets_each
    return (earlier + bullets) // every - earlier // every
