"""Scoring every cell that a fighter could end its move on, all at once."""

import numpy as np

from gunfight.ai.beliefs import Beliefs
from gunfight.ai.exposure import cover_from, least_cover_from, overlooking
from gunfight.ai.gunnery import UNSEEN, Gunnery, Scores, ShotTable, ammunition_cost, harm
from gunfight.ai.personality import Personality
from gunfight.data.record import replace
from gunfight.engine.attack.odds import odds
from gunfight.engine.attack.tree import each
from gunfight.engine.components import Overwatch, Position, Zone
from gunfight.engine.fighters import figure_of, standing, victim_of
from gunfight.engine.forecast import SOMEONE
from gunfight.engine.movement import routes_of
from gunfight.engine.systems.suppression import zone_cells
from gunfight.engine.world import Id
from gunfight.grid.outlook import outlook
from gunfight.grid.rooms import Room, rooms_at
from gunfight.grid.terrain import Cell, Cover

_MOST_ENEMIES = 8
_WALKING_INTO_FIRE = 0.35
_CROWD_FEET = 10
_WALKS = (0, 0), (1, 60), (61, 10**6)
"""In inches: none, a step, and more."""


class Ground:
    """Every array is indexed like `cells`."""

    def __init__(self, beliefs: Beliefs, actor: Id, reach: dict[Cell, int], personality: Personality) -> None:
        cells, self.inches = list(reach), np.array(list(reach.values()))
        self.beliefs, self.actor, self.cells, self.personality = beliefs, actor, cells, personality
        self.rules, self.world = beliefs.view.rules, beliefs.view.world
        xs, ys = np.array(cells).T
        self.at = ys, xs
        here = self.world.get(actor, Position).cell
        by_range = sorted(beliefs.enemies, key=lambda e: self.world.board.feet(here, self.world.get(e, Position).cell))
        self.enemies = by_range[:_MOST_ENEMIES]
        self.friends = len(standing(self.world, beliefs.view.side))
        self.rooms: dict[Room, list[int]] = {}
        for index, cell in enumerate(cells):
            for room in rooms_at(self.world.board, cell):
                self.rooms.setdefault(room, []).append(index)

    def gunnery(self, shooter: Id, target: Id, *, once: bool = False, up: bool = False, inches: int = 0) -> Gunnery:
        """After the shooter has walked so many inches."""
        victim, figure = victim_of(self.rules, self.world, target), figure_of(self.rules, self.world, shooter, target)
        if inches:
            figure = replace(
                figure, turn=replace(figure.turn, walked=figure.turn.walked + inches), aim=0, trained=False
            )
        return Gunnery(self.rules, figure, replace(victim, down=False) if up else victim, self.personality, once=once)

    def shots_at(self, enemy: Id) -> dict[ShotTable, Scores]:
        """What each direct attack is worth from each cell. Standing still, or nearly, may allow more of them."""
        there = self.world.get(enemy, Position)
        around = outlook(self.world.board, there.cell)
        seen = around.seen(down_here=there.down, down_there=self.world.get(self.actor, Position).down)
        cover = np.where(seen[self.at], around.cover_here[self.at], UNSEEN)
        shots: dict[ShotTable, Scores] = {}
        for least, most in _WALKS:
            if (within := (least <= self.inches) & (self.inches <= most) & (cover < UNSEEN)).any():
                gunnery = self.gunnery(self.actor, enemy, inches=int(self.inches[within].max()))
                scores = gunnery.by_mode(around.feet[self.at], np.where(within, cover, UNSEEN))
                for table, worth in zip(gunnery.tables, self.beliefs.prize(enemy) * scores, strict=False):
                    shots[table] = shots.get(table, 0) + worth
        return shots

    def into_room(self, enemy: Id) -> Scores:
        """What ricochets would do to an enemy in a hard room."""
        worth = np.zeros(len(self.cells))
        for room in rooms_at(self.world.board, self.world.get(enemy, Position).cell)[:1]:
            worth += self._ricochets(self.actor, enemy, room) * overlooking(self.world.board, room)[self.at]
        return self.beliefs.prize(enemy) * worth

    def ambush(self) -> tuple[Scores, list[str]]:
        """What overwatch is worth, and in which mode, against those who could come into sight."""
        board, best = self.world.board, np.zeros(len(self.cells))
        modes = [""] * len(self.cells)
        for enemy in self.enemies if self.rules.common.overwatch.enabled else ():
            there, gunnery = (
                self.world.get(enemy, Position),
                self.gunnery(self.actor, enemy, once=True, up=True),
            )
            around = outlook(board, there.cell)
            steps_out = least_cover_from(board, there.cell, self._speed(enemy))[0][self.at] < UNSEEN
            cover = np.where(around.clear[self.at], around.cover_here[self.at], np.where(steps_out, 0, UNSEEN))
            likely = self.personality.ambush * self.beliefs.enemies[enemy]
            scores = likely * gunnery.by_mode(around.feet[self.at], cover) * ~around.seen(down_here=there.down)[self.at]
            for index in np.flatnonzero(scores.max(axis=0) > best).tolist():
                best[index] = scores[:, index].max()
                modes[index] = gunnery.tables[int(scores[:, index].argmax())].mode.name
        return best, modes

    def threat(self, enemy: Id) -> Scores:
        """The harm to expect of them before the next turn, indexed [down, cell]."""
        board, there, speed = self.world.board, self.world.get(enemy, Position), self._speed(enemy)
        feet = np.tile(outlook(board, there.cell).feet[self.at], 2)
        fire = self.gunnery(enemy, self.actor, up=True).best(feet, cover_from(board, there.cell)[:, *self.at].ravel())
        if self.personality.flanking:
            moving = self.gunnery(enemy, self.actor, up=True, inches=speed).best(
                np.maximum(feet - speed // 24, 1), least_cover_from(board, there.cell, speed)[:, *self.at].ravel()
            )
            fire += self.personality.flanking * np.maximum(moving - fire, 0)
        fire += np.tile(self._trapped(enemy, there.cell, speed), 2)
        fire *= self.personality.suspicion if enemy >= SOMEONE else 1
        # The enemy's fire is shared among the side, though not evenly: it goes to whoever is easiest.
        return self.beliefs.enemies[enemy] * fire.reshape(2, -1) * 2 / (1 + min(self.friends, 4) / 2)

    def prospects(self) -> Scores:
        """The best shot that each cell will offer next turn, if the enemy stays put and gets up."""
        fresh = self.rules.fresh_turn(victim_of(self.rules, self.world, self.actor))
        figure = replace(figure_of(self.rules, self.world, self.actor), turn=fresh, aim=0)
        best = np.zeros(len(self.cells))
        for enemy in self.enemies:
            around = outlook(self.world.board, self.world.get(enemy, Position).cell)
            victim = replace(victim_of(self.rules, self.world, enemy), down=False)
            cover = np.where(around.clear[self.at], around.cover_here[self.at], UNSEEN)
            shot = Gunnery(self.rules, figure, victim, self.personality).best(around.feet[self.at], cover)
            best = np.maximum(best, self.beliefs.prize(enemy) * shot)
        return best

    def fire_on_the_way(self) -> Scores:
        """What walking there would draw from overwatch and lingering cones."""
        world, board = self.world, self.world.board
        swept = [zone_cells(board, zone) for _, zone in world.all(Zone) if self.actor not in zone.checked]
        costs = [_WALKING_INTO_FIRE] * len(swept)
        for enemy in self.enemies:
            if world.find(enemy, Overwatch):
                there = world.get(enemy, Position)
                swept.append(outlook(board, there.cell).seen(down_here=there.down))
                costs.append(_WALKING_INTO_FIRE / 2)
        drawn = np.zeros(len(self.cells))
        routes = routes_of(world, self.actor)
        for index, cell in enumerate(self.cells if swept else ()):
            path = routes.to(cell) or (cell,)
            drawn[index] = sum(
                cost for cost, mask in zip(costs, swept, strict=True) if any(mask[y, x] for x, y in path)
            )
        return drawn

    def crowding(self) -> Scores:
        """How many friends are near enough to share a grenade or a cone."""
        near = np.zeros(len(self.cells))
        for friend in standing(self.world, self.beliefs.view.side):
            if friend != self.actor:
                near += outlook(self.world.board, self.world.get(friend, Position).cell).feet[self.at] <= _CROWD_FEET
        return near

    def _trapped(self, enemy: Id, cell: Cell, speed: int) -> Scores:
        """The ricochets to expect in each hard room that an enemy could walk up to and fire into."""
        worth = np.zeros(len(self.cells))
        for room, inside in self.rooms.items():
            if least_cover_from(self.world.board, cell, speed)[0][*np.array(room.cells).T[::-1]].min() < UNSEEN:
                worth[inside] = self._ricochets(enemy, self.actor, room)
        return worth

    def _ricochets(self, shooter: Id, target: Id, room: Room) -> float:
        rules, world, settings = self.rules, self.world, self.rules.common.ricochet
        gunnery = self.gunnery(shooter, target)
        biggest = max(gunnery.tables, key=lambda table: table.bullets, default=None)
        if not settings.enabled or not biggest or room.square_feet > settings.room_square_feet:
            return 0
        weapon = gunnery.figure.arms.weapons[biggest.mode.weapon]
        if not room.is_hard(rules.bullet(weapon).pierces):
            return 0
        one = rules.unaimed("ricochet", weapon, victim_of(rules, world, target), Cover.NONE)
        chances = odds(each(*[one] * (biggest.bullets // settings.bullets_each)), gunnery.left)
        cost = ammunition_cost(rules, weapon, biggest.bullets, self.personality)
        return max(0, harm(chances, gunnery.endurance, self.personality.drop) - cost)

    def _speed(self, fighter: Id) -> int:
        victim = victim_of(self.rules, self.world, fighter)
        return self.rules.speed(victim) // (2 if victim.down else 1)
