"""Ricochets: bullets fired into a hard room go on bouncing round it."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from gunfight.data.record import replace
from gunfight.engine.attack.tree import On, Pin, Step, each
from gunfight.engine.queries.attacks.plan import DeclaredAttack, RoomFire
from gunfight.engine.ruleset.offers import ANY_RANGE
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.ruleset.shared_figures import Ricochet
from gunfight.engine.state.components import Position, Turn
from gunfight.grid.board import Board, Mask, per_ground
from gunfight.grid.field_of_view import feet_from
from gunfight.grid.rooms import Room, rooms_at
from gunfight.grid.terrain import Cell


def room_fire(attack: DeclaredAttack, cell: Cell, bullets: int) -> RoomFire | None:
    """The room that `cell` is part of, if it is fired at from inside or through an opening."""
    room = room_fired_into(attack, cell) if attack.rules.shared.ricochet.enabled else None
    if room is None or attack.world.board[cell].opaque:
        return None
    if soft := _why_not_hard(attack, room):
        return RoomFire(room, False, soft)
    reason = f"{room.hard_walls(attack.bullet.pierces)} of {len(room.walls)} walls bounce it"
    settings, earlier = attack.rules.shared.ricochet, _fired_into(attack, room)
    return RoomFire(room, True, reason, _ricochet_count(settings, earlier, bullets), _pins(settings, earlier, bullets))


def room_fired_into(attack: DeclaredAttack, cell: Cell) -> Room | None:
    """Fire at a doorway between two rooms goes on into the far one."""
    rooms = rooms_at(attack.world.board, cell)
    return min(rooms, key=lambda room: attack.position.cell in room.cells, default=None)


def ricochets(attack: DeclaredAttack, fire: RoomFire | None, earlier: int, bullets: int) -> Step | None:
    """Build the ricochets that `bullets` add in a hard room, when this attack has already fired `earlier` into it."""
    if not fire or not fire.hard:
        return None
    settings, earlier = attack.rules.shared.ricochet, earlier + _fired_into(attack, fire.room)
    steps = []
    for fighter, position in attack.world.all(Position):
        if position.cell in fire.room.cells:
            one = partial(attack.unaimed, "ricochet", fighter)
            if effects := in_a_hard_room(settings, one, earlier, bullets, down=position.down):
                steps.append(On(fighter, each(*effects)))
    return each(*steps) if steps else None


def in_a_hard_room(
    settings: Ricochet, one: Callable[[], Step], earlier: int, bullets: int, *, down: bool
) -> list[Step]:
    """What more bullets do to someone in the room. `one` builds a ricochet's attack on them."""
    count = _ricochet_count(settings, earlier, bullets, down=down)
    effects = [one()] * count if count else []
    return [*effects, Pin()] if _pins(settings, earlier, bullets) and not down else effects


def counting_bullets(turn: Turn, fire: RoomFire | None, bullets: int) -> Turn:
    """Return the turn with these bullets noted, so that later fire into the same hard room adds to them."""
    if not fire or not fire.hard:
        return turn
    return replace(turn, into_rooms=(*turn.into_rooms, (fire.room.cells[0], bullets)))


def _why_not_hard(attack: DeclaredAttack, room: Room) -> str:
    settings, bullet, (x, y) = attack.rules.shared.ricochet, attack.bullet, attack.position.cell
    if room.square_feet > settings.room_square_feet:
        return f"over {settings.room_square_feet:,} sq ft"
    if not bullet.bounces:
        return "these rounds never bounce"
    if not room.is_hard(bullet.pierces):
        return f"{room.hard_walls(bullet.pierces)} of {len(room.walls)} walls bounce it"
    if not near_enough(attack.rules, attack.world.board, room)[y, x]:
        return f"get within {settings.within_feet} ft of it"
    return ""


def near_enough(rules: Rules, board: Board, room: Room) -> Mask:
    """The cells from which fire into a room is fast enough to ricochet."""
    return _within(board, room, rules.shared.ricochet.within_feet or ANY_RANGE)


@per_ground
def _within(board: Board, room: Room, feet: int) -> Mask:
    near: Mask = reduce(np.minimum, (feet_from(board, cell) for cell in room.cells)) <= feet
    return near


def _fired_into(attack: DeclaredAttack, room: Room) -> int:
    """The bullets of this turn's earlier attacks."""
    return sum(fired for cell, fired in attack.combatant.turn.into_rooms if cell == room.cells[0])


def _ricochet_count(settings: Ricochet, earlier: int, bullets: int, *, down: bool = False) -> int:
    every = settings.bullets_each * (2 if down and settings.down_halves else 1)
    return (earlier + bullets) // every - earlier // every


def _pins(settings: Ricochet, earlier: int, bullets: int) -> bool:
    return earlier < settings.pins_at <= earlier + bullets
