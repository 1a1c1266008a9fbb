"""Where unseen enemies probably are. The AI places its guesses as fighters in a copy of its view."""

import numpy as np

from gunfight.data.record import Record
from gunfight.engine.queries.fighters import is_civilian, nearest_first
from gunfight.engine.queries.forecast import SOMEONE, put_stranger
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Arms, Contact, Goal, Position
from gunfight.engine.state.world import Id
from gunfight.grid.board import Mask
from gunfight.grid.lines import steps_apart
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import Cell

_STAYS_PUT = 0.8
"""The chance, each round, that someone out of sight is still about where they were."""
_HEARD, _SUSPECTED = 0.5, 0.3
_SAME_SHOOTER_CELLS = 3
_WARD = 2


class Beliefs(Record):
    view: View
    enemies: dict[Id, float]
    """Each enemy in `view`, and how sure it is that they are there."""

    @property
    def in_contact(self) -> bool:
        """Whether it knows for sure where some enemy is."""
        return 1.0 in self.enemies.values()

    def nearest_first(self, actor: Id) -> list[Id]:
        world = self.view.world
        return nearest_first(world, world.get(actor, Position).cell, self.enemies)

    def prize(self, enemy: Id) -> float:
        """What harm to this enemy counts for: more if their side must keep them alive."""
        wards = [goal.ward for _, goal in self.view.world.all(Goal)]
        return self.enemies[enemy] * (_WARD if enemy in wards else 1)


class Guesser:
    def __init__(self, view: View, actor: Id) -> None:
        self.view = view.copy()
        self.actor = actor
        self.enemies = dict.fromkeys(view.enemies, 1.0)
        board = view.world.board
        self.hidden: Mask = ~view.lit(down_there=True) & board.layer("standable") & ~board.layer("opaque")
        for _, position in view.world.all(Position):
            x, y = position.cell
            self.hidden[y, x] = False

    def from_memory(self, rounds: int, *, listens: bool) -> Beliefs:
        for contact in self.view.knowledge.contacts:
            self._recall(contact, rounds)
        if listens:
            self._suspect_noises()
        return Beliefs(self.view, self.enemies)

    def suspect(self, near: Cell, confidence: float = _SUSPECTED) -> None:
        """Suppose a stranger there, as tough and as well armed as the one who is thinking."""
        stranger = SOMEONE + len(self.enemies)
        if self._place(stranger, Position(near)):
            put_stranger(self.view, stranger, like=self.actor)
            self.view.world.put(stranger, self.view.world.get(self.actor, Arms))
            self.enemies[stranger] = confidence

    def _suspect_noises(self) -> None:
        """Suppose a stranger at each noise that no known enemy is near enough to have made."""
        world = self.view.world
        for noise in self.view.knowledge.noises:
            known = (world.get(enemy, Position).cell for enemy in self.enemies)
            if all(steps_apart(cell, noise.near) > _SAME_SHOOTER_CELLS for cell in known):
                self.suspect(noise.near, _HEARD)

    def _is_hidden(self, cell: Cell) -> bool:
        x, y = cell
        return bool(self.hidden[y, x])

    def _recall(self, contact: Contact, rounds: int) -> None:
        world, cell = self.view.world, contact.position.cell
        age = world.clock.round - contact.round
        if is_civilian(world, contact.fighter):
            if self._is_hidden(cell):
                self._place(contact.fighter, contact.position)
        elif age <= rounds and not contact.cold and self._place(contact.fighter, contact.position):
            moved = world.get(contact.fighter, Position).cell != cell
            self.enemies[contact.fighter] = _STAYS_PUT ** (age + 1 if moved else age)
            if contact.watch and not age:
                world.put(contact.fighter, contact.watch)

    def _place(self, fighter: Id, last: Position) -> bool:
        """Put the fighter on the hidden cell nearest to `last`. Returns False if no hidden cell can be reached."""
        board, cell = self.view.world.board, last.cell
        if not self._is_hidden(cell):
            inches = np.where(self.hidden, walking_inches(board, (cell,)), UNREACHABLE)
            if inches.min() == UNREACHABLE:
                return False
            cell = board.cell_at(int(inches.argmin()))
        x, y = cell
        self.hidden[y, x] = False
        self.view.world.put(fighter, Position(cell, down=last.down or self.view.would_see(Position(cell))))
        return True
