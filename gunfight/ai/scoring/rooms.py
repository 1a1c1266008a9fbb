"""Hard rooms: what ricochets would do to whoever is in one, and from where they can be set off."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from gunfight.ai.scoring.gunnery import effects_of, gunnery
from gunfight.data.record import Record, replace
from gunfight.engine.attack.odds import odds
from gunfight.engine.attack.tree import each
from gunfight.engine.queries.attacks.ricochet import in_a_hard_room, near_enough
from gunfight.engine.ruleset.offers import Combatant, Victim
from gunfight.engine.ruleset.protocol import Rules, with_written_rules
from gunfight.grid.board import Board, Field, Mask, per_board, per_ground
from gunfight.grid.field_of_view import sight_table
from gunfight.grid.rooms import Room, rooms_by_cell
from gunfight.grid.sight import Indexes
from gunfight.grid.sightlines import indexes_of
from gunfight.grid.terrain import Cover


class Ricochets(Record):
    """What the most bullets that can be fired into a room would do to someone in it."""

    damage: float = 0
    drop: float = 0
    pin: float = 0


def hard_rooms_among(rules: Rules, board: Board, cells: Indexes) -> list[tuple[Room, Mask]]:
    """The rooms that could bounce some bullet, each with which of these cells are in it."""
    if not rules.shared.ricochet.enabled:
        return []
    rooms, numbers = _hard_rooms(board, rules.shared.ricochet.room_square_feet)
    among = numbers.take(cells)
    return [(rooms[number], among == number) for number in sorted(set(among.tolist()) - {-1})]


def hard_rooms_at(rules: Rules, board: Board, cells: Indexes) -> list[Room | None]:
    if not rules.shared.ricochet.enabled:
        return [None] * len(cells)
    rooms, numbers = _hard_rooms(board, rules.shared.ricochet.room_square_feet)
    return [None if number < 0 else rooms[number] for number in numbers.take(cells).tolist()]


@lru_cache(maxsize=8192)
def ricochets(rules: Rules, combatant: Combatant[Any], victim: Victim[Any], room: Room) -> Ricochets:
    guns = gunnery(rules, combatant, victim)
    if not guns.choices:
        return Ricochets()
    biggest = guns.choices[int(guns.bullets.argmax())]
    weapon, settings = biggest.situation.weapon, rules.shared.ricochet
    bullet = rules.bullet(weapon)
    if not bullet.bounces or not room.is_hard(bullet.pierces):
        return Ricochets()
    bullets, unhurt = round(guns.bullets.max() * biggest.mode.pace), biggest.situation.target or victim
    one = partial(rules.unaimed, "ricochet", weapon, unhurt, Cover.NONE)
    bounced = each(*in_a_hard_room(settings, one, 0, bullets, down=victim.down))
    endurance = rules.endurance(victim.sheet)
    chances = odds(
        with_written_rules(rules, bounced, replace(biggest.situation, target=unhurt)), endurance - victim.wounds
    )
    return Ricochets(*effects_of(chances, endurance))


def overlooking(rules: Rules, board: Board, room: Room) -> Mask:
    """The cells from which fire into a room would ricochet. Those inside it are among them."""
    return _in_sight_of(board, room) & near_enough(rules, board, room)


@per_board
def _in_sight_of(board: Board, room: Room) -> Mask:
    floor = indexes_of(board, (cell for cell in room.cells if not board[cell].opaque))
    seen = sight_table(board).between(floor[:, None], np.arange(board.width * board.height)).any(axis=0)
    return np.reshape(seen, (board.height, board.width))


@per_ground
def _hard_rooms(board: Board, square_feet: int) -> tuple[list[Room], Field]:
    """The rooms that are hard and small enough, and for each cell which of them it is in, or -1."""
    every = dict.fromkeys(room for rooms in rooms_by_cell(board).values() for room in rooms)
    hard = [room for room in every if room.square_feet <= square_feet and room.is_hard(0)]
    numbers = np.full(board.height * board.width, -1)
    for number, room in enumerate(hard):
        numbers[indexes_of(board, room.cells)] = number
    return hard, numbers
