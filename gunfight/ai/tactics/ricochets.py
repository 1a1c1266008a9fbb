"""Bouncing bullets at someone: into their hard room, or off a wall."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gunfight.ai.scoring.ground import Foe
from gunfight.ai.scoring.gunnery import FiringChoice, Scores, gunnery
from gunfight.ai.scoring.reach import Gait
from gunfight.ai.scoring.rooms import hard_rooms_among, overlooking, ricochets
from gunfight.ai.skill import Tactic
from gunfight.ai.tactics.deeds import Deed, Deeds, Thinker, only_where
from gunfight.engine.attack.odds import odds
from gunfight.engine.state.commands import Attack
from gunfight.grid.board import Board, cells_of, per_ground
from gunfight.grid.bounces import bounce
from gunfight.grid.field_of_view import feet_from, field_of_view
from gunfight.grid.rooms import Room
from gunfight.grid.sightlines import UNSEEN
from gunfight.grid.terrain import Cell, Cover

_BANK_FEET = 60


def bounces_from(thinker: Thinker, gait: Gait, foe: Foe, bullets: Scores) -> Scores | float:
    """What ricochets add to fire at an enemy, for attacks of so many bullets, from each of the gait's spots."""
    if not thinker.may(Tactic.RICOCHET) or not (room := thinker.ground.room_of(foe)):
        return 0
    most = gunnery(thinker.rules, gait.combatant, foe.victim).bullets.max(initial=1)
    share: Scores = np.minimum(bullets / most, 1)
    return _into(thinker, gait, room) * share


def into_rooms(thinker: Thinker) -> Iterator[Deeds]:
    """Fire at the floor of a room, for the sake of someone in it who cannot be seen."""
    ground, done = thinker.ground, set()
    for foe in ground.targets if thinker.may(Tactic.RICOCHET) else ():
        if (room := ground.room_of(foe)) and room not in done:
            done.add(room)
            for gait in thinker.gaits:
                guns = gunnery(thinker.rules, gait.combatant, foe.victim)
                if guns.choices:
                    row, worth = int(guns.bullets.argmax()), _into(thinker, gait, room)
                    blind = (worth > 0) & (foe.cover[gait.spots] == UNSEEN)
                    yield Deeds(
                        gait.spots,
                        only_where(blind, worth + thinker.cost(guns.bullets[row])),
                        partial(_at_the_floor, thinker, foe, room, guns.choices[row]),
                        too_risky=partial(thinker.crossfire.spoils_shots, foe, gait.spots, guns.bullets[row]),
                    )


def bank_shots(thinker: Thinker) -> Iterator[Deeds]:
    """They are long shots, so they are tried only from where the fighter is, and at someone whom a friend can see."""
    rules, settings, gait = thinker.rules, thinker.rules.shared.bank_shot, thinker.reach.gaits[0]
    if not settings.enabled or not thinker.may(Tactic.RICOCHET) or gait not in thinker.gaits:
        return
    for foe in thinker.ground.targets:
        if foe.id in thinker.beliefs.in_sight and foe.cover[0] == UNSEEN and foe.feet[0] <= _BANK_FEET:
            guns = gunnery(rules, gait.combatant, foe.victim)
            if guns.choices:
                one = odds(rules.unaimed("bank shot", gait.combatant.arms.held, foe.victim, Cover.NONE), 1)
                each = thinker.worth(foe, np.array([one.mean_damage / rules.endurance(foe.victim.sheet), 0, 0]))
                estimates = guns.bullets * each * settings.percent / 100 + thinker.cost(guns.bullets)
                yield Deeds(slice(0, 1), estimates, partial(_off_a_wall, thinker, foe, guns.choices))


def _into(thinker: Thinker, gait: Gait, room: Room) -> Scores:
    """What the most bullets that it can fire would do to everyone in the room, from each spot outside it."""
    ground, worth = thinker.ground, 0.0
    for foe in ground.targets:
        if ground.room_of(foe) is room:
            bounced = ricochets(thinker.rules, gait.combatant, foe.victim, room)
            worth += thinker.worth(foe, np.array([bounced.damage, bounced.drop, bounced.pin])).item()
    cells, board = thinker.reach.indexes[gait.spots], ground.world.board
    in_place = overlooking(thinker.rules, board, room).take(cells)
    for other, inside in hard_rooms_among(thinker.rules, board, cells):
        in_place &= ~inside if other is room else True
    return np.where(in_place, worth, 0)


def _at_the_floor(thinker: Thinker, foe: Foe, room: Room, choice: FiringChoice, row: int, spot: int) -> Deed | None:
    board = thinker.ground.world.board
    around = field_of_view(board, thinker.reach.cells[spot])
    floor = [cell for cell in room.cells if around.sees(cell) and not board[cell].opaque]
    if not floor:
        return None
    mark = min(floor, key=partial(board.feet, foe.position.cell))
    return thinker.attack(spot, Attack(thinker.actor, choice.mode.name, mark, choice.shots))


def _off_a_wall(thinker: Thinker, foe: Foe, choices: tuple[FiringChoice, ...], row: int, spot: int) -> Deed | None:
    choice = choices[row]
    pierces = thinker.rules.bullet(choice.situation.weapon).pierces
    wall = _bank_walls(thinker.ground.world.board, thinker.reach.cells[spot], pierces).get(foe.position.cell)
    return wall and thinker.attack(spot, Attack(thinker.actor, choice.mode.name, wall, choice.shots))


@per_ground
def _bank_walls(board: Board, shooter: Cell, pierces: int) -> dict[Cell, Cell]:
    """For each cell that a bank shot can reach, a wall to fire at."""
    walls = cells_of(board.layer("hard") & (feet_from(board, shooter) <= _BANK_FEET))
    bounces = ((wall, bounce(board, shooter, wall, pierces)) for wall in walls)
    return {cell: wall for wall, path in bounces if path for cell in path.after}
