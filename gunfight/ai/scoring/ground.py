"""The lines between a fighter's spots and every cell that an enemy is on, may be on, or could move to."""

from functools import cached_property
from typing import Any

import numpy as np

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.scoring.gunnery import roughly, roughly_armed
from gunfight.ai.scoring.reach import Reach, evenly_spaced
from gunfight.ai.scoring.rooms import hard_rooms_at
from gunfight.data.record import Record, replace
from gunfight.engine.queries.fighters import arms_length, combatant_of, standing, victim_of
from gunfight.engine.ruleset.offers import Combatant, Victim
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.board import Board, Field, Mask, per_ground
from gunfight.grid.paths import routes
from gunfight.grid.rooms import Room
from gunfight.grid.sight import Indexes
from gunfight.grid.sightlines import UNSEEN, feet_between, indexes_of, sightlines
from gunfight.grid.terrain import Cell

_MOST_ENEMIES = 8


class Foe(Record, eq=False):
    """An enemy, as things stand between them and each of the fighter's spots."""

    id: Id
    position: Position
    combatant: Combatant[Any]
    """With any aim that they have on the fighter."""
    victim: Victim[Any]
    inches: int
    """How far they could move next turn."""
    guesses: "slice[int, int, None]"
    """Their rows of the arrays in `Ground`. The first is where they have been placed."""
    is_known: bool
    """They are more than a supposition."""
    sure: float
    prize: float
    feet: Field
    cover: Field
    """What they have against each spot as they are, and as the fighter would be there. It may be `UNSEEN`."""
    is_exposed: bool
    """Whether any spot has a shot at them."""
    cover_by_stance: Field
    """The same, if the fighter were up: first if they were up too, and then if they were down."""
    is_in_line: Mask
    """Whether each spot would have a shot at them, if they were up."""

    @property
    def risen(self) -> Victim[Any]:
        return replace(self.victim, down=False)

    @property
    def unhurt(self) -> Victim[Any]:
        return replace(self.victim, wounds=0, down=False)


class Ground:
    """Its arrays have a column for each spot of the reach, and after those one for each friend, where they stand."""

    def __init__(self, beliefs: Beliefs, reach: Reach, vantages: int) -> None:
        self.beliefs, self.reach, self.actor = beliefs, reach, reach.actor
        self.rules, self.world = rules, world = beliefs.view.rules, beliefs.view.world
        self.victim = roughly(rules, victim_of(rules, world, self.actor))
        self.speed = max(1, rules.speed(self.victim))
        self.friends = [friend for friend in standing(world, beliefs.view.side) if friend != self.actor]
        self.squad = [world.get(friend, Position) for friend in self.friends]
        self.spots = slice(0, len(reach.cells))
        self.columns = np.concatenate([reach.indexes, indexes_of(world.board, (at.cell for at in self.squad))])

        enemies = beliefs.nearest_first(self.actor)[:_MOST_ENEMIES]
        victims = [roughly(rules, victim_of(rules, world, enemy)) for enemy in enemies]
        moves = [rules.speed(victim) // (2 if victim.down else 1) for victim in victims]
        self.origins = np.array(
            [
                vantages_of(world.board, cell, inches, vantages)
                for enemy, inches in zip(enemies, moves, strict=True)
                for cell in beliefs.enemies[enemy]
            ]
        )
        """Indexed [guess, vantage]: a cell where an enemy may be, and then cells that they could move to from it."""
        self.chances = np.array([chance for enemy in enemies for chance in beliefs.enemies[enemy].values()])
        incoming = sightlines(world.board, self.origins[:, :, None], self.columns)
        self.feet: Field = incoming.feet
        """Indexed [guess, vantage, column]."""
        self.shelter: Field = incoming.cover
        """The cover in each column, indexed [down, guess, vantage, column]."""
        self.their_cover = sightlines(world.board, self.columns, self.origins[:, :1]).cover
        """Indexed [they are down, guess, column]."""

        self.foes: list[Foe] = []
        for enemy, victim, inches in zip(enemies, victims, moves, strict=True):
            self.foes.append(self._foe(enemy, victim, inches, self.foes[-1].guesses.stop if self.foes else 0))
        # Someone who is only supposed to be there would lure it out, for a shot at nothing.
        self.targets = [foe for foe in self.foes if foe.is_known]

    @property
    def toughness(self) -> int:
        """The nearest enemy's endurance."""
        return self.rules.endurance(self.foes[0].victim.sheet)

    @cached_property
    def engaged(self) -> Mask | None:
        """The spots that are at arm's length from an enemy in sight, if any is."""
        steps = arms_length(self.rules, self.world)
        feet = self.world.board.feet((0, 0), (steps, steps))
        rows = [foe.guesses.start for foe in self.foes if foe.id in self.beliefs.in_sight]
        near: Mask = np.minimum.reduce(self.feet[rows, 0, self.spots], initial=feet + 1) <= feet
        return near if np.count_nonzero(near) else None

    @cached_property
    def feet_to_friends(self) -> Field:
        """Indexed [friend, spot]."""
        return feet_between(self.world.board, self.columns[self.spots.stop :, None], self.reach.indexes)

    def room_of(self, foe: Foe) -> Room | None:
        """The hard room that they are taken to be in."""
        return self._rooms[foe.guesses.start]

    @cached_property
    def _rooms(self) -> list[Room | None]:
        return hard_rooms_at(self.rules, self.world.board, self.origins[:, 0])

    def _foe(self, enemy: Id, victim: Victim[Any], inches: int, row: int) -> Foe:
        beliefs, position, lying = self.beliefs, self.world.get(enemy, Position), self.reach.lying
        by_stance = self.their_cover[:, row, self.spots]
        cover = by_stance[int(position.down)]
        is_in_line = by_stance[0] < UNSEEN
        if lying.stop > lying.start:
            is_in_line[lying] &= self.shelter[1, row, 0, lying] < UNSEEN
            cover = np.where(is_in_line, cover, UNSEEN)
        return Foe(
            enemy,
            position,
            roughly_armed(self.rules, combatant_of(self.rules, self.world, enemy, self.actor)),
            victim,
            inches,
            slice(row, row + len(beliefs.enemies[enemy])),
            beliefs.is_real(enemy),
            beliefs.sure(enemy),
            beliefs.prize(enemy),
            self.feet[row, 0, self.spots],
            cover,
            bool(np.count_nonzero(cover < UNSEEN)),
            by_stance,
            is_in_line,
        )


@per_ground
def vantages_of(board: Board, cell: Cell, inches: int, count: int) -> Indexes:
    """The cell itself, and then exactly `count` of those that someone could walk to from it."""
    cells = evenly_spaced(list(routes(board, cell, inches, ()).stops)[::-1], count)
    return indexes_of(board, [cell] * (1 + count - len(cells)) + cells)
