"""Where unseen enemies may be. Each is spread over a few cells, and placed on the likeliest in a copy of the view."""

from collections import defaultdict
from functools import cached_property, partial
from statistics import fmean

import numpy as np

from gunfight.ai.beliefs.searching import their_start, unsearched, waypoint
from gunfight.ai.player import Memory
from gunfight.ai.skill import Skill
from gunfight.data.record import Record
from gunfight.engine.queries.fighters import fighting_sides, is_civilian, nearest_first, side_of, standing, victim_of
from gunfight.engine.queries.forecast import SOMEONE, put_stranger
from gunfight.engine.queries.goals import around, goal_of, holds
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Arms, Contact, Goal, Identity, Position
from gunfight.engine.state.world import Id
from gunfight.grid.board import Field, Mask
from gunfight.grid.field_of_view import feet_from
from gunfight.grid.lines import steps_apart
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import OBJECTIVE, Cell

_STAYS_PUT = 0.8
"""The chance, each round, that someone out of sight is still about where they were."""
_JUST_OUT_OF_SIGHT = 0.55
"""The chance that someone who has left the place where they were seen has stopped at the first hidden cell."""
_HEARD, _COMING, _DUG_IN = 0.5, 0.5, 0.7
"""The chance that a stranger is where they are supposed to be: at a noise, on their way here, or at their start."""
_STILL_HOLDING = 0.9
_MOST_DUG_IN, _DUG_IN_INCHES = 4, 360
_SAME_SHOOTER_CELLS = 3
_APART_FEET = 20
"""Guesses at one enemy are at least this far apart."""
_WARD = 2

Spread = dict[Cell, float]
"""The chance that someone is on each of some cells. The likeliest comes first."""


class Beliefs(Record):
    view: View
    enemies: dict[Id, Spread]
    """Each enemy in `view`. From `SOMEONE` up they are strangers, whom it only supposes."""
    in_sight: tuple[Id, ...] = ()
    unmet: int = 0
    """How many enemies it takes there to be whom it has never seen."""
    searching: Cell | None = None
    """Where the fighter is going to look, if no enemy is known of."""

    @property
    def in_contact(self) -> bool:
        """Whether it knows for sure where some enemy is."""
        return any(enemy < SOMEONE and self.sure(enemy) == 1 for enemy in self.enemies)

    def is_real(self, enemy: Id) -> bool:
        """Whether it has seen them, or has as good a reason to think that they are there."""
        return enemy < SOMEONE or self.sure(enemy) >= _STILL_HOLDING

    def sure(self, enemy: Id) -> float:
        """The chance that they are where they have been placed."""
        return next(iter(self.enemies[enemy].values()))

    def nearest_first(self, actor: Id) -> list[Id]:
        world = self.view.world
        return nearest_first(world, world.get(actor, Position).cell, self.enemies)

    def prize(self, enemy: Id) -> float:
        """What harm to this enemy counts for: more if their side must keep them alive."""
        wards = [goal.ward for _, goal in self.view.world.all(Goal)]
        return self.sure(enemy) * (_WARD if enemy in wards else 1)


def beliefs_of(view: View, actor: Id, skill: Skill, memory: Memory) -> Beliefs:
    if view.enemies or any(noise.round == view.world.clock.round for noise in view.knowledge.noises):
        memory.searched = ""
    memory.guessed = {fighter: guess for fighter, guess in memory.guessed.items() if view.contact(fighter)}
    guesser = _Guesser(view, actor, skill.guesses, memory)
    for contact in view.knowledge.contacts:
        guesser.recall(contact, skill.remembers)
    if skill.listens:
        if scorer := _who_has_just_scored(view, memory):
            guesser.find_the_holder(*scorer)
        guesser.suspect_noises()
    unmet, searching = _unmet(view), None
    if guesser.enemies:
        if unmet and skill.suspects:
            guesser.suspect_the_unmet(unmet)
    else:
        searching = waypoint(view, memory, actor, guesser.hidden)
        if not (unmet and guesser.suspect_the_unmet(unmet)):
            guesser.suspect({searching: _HEARD})
    return Beliefs(guesser.view, guesser.enemies, tuple(view.enemies), unmet, searching)


def _who_has_just_scored(view: View, memory: Memory) -> tuple[Id, Goal] | None:
    """The enemy side whose count went up as the last round ended. Everyone is told of that."""
    now = view.world.clock.round
    rivals = [(side, goal) for side, goal in view.world.all(Goal) if side != view.side and goal.held]
    if (count := sum(goal.held for _, goal in rivals)) > memory.their_count[0]:
        memory.their_count = count, now
    return max(rivals, key=lambda rival: rival[1].held) if rivals and memory.their_count[1] == now else None


def _unmet(view: View) -> int:
    """It takes each other side to have started with as much endurance in all as its own did."""
    rules, world = view.rules, view.world
    endurances = defaultdict[Id, list[int]](list)
    for fighter, identity in world.all(Identity):
        endurances[identity.side].append(rules.endurance(world.get(fighter, rules.sheet_type)))
    ours, unmet = endurances[view.side], 0
    for side in fighting_sides(world):
        if side != view.side:
            usual = fmean(endurances[side] or ours)
            unmet += max(0, round((sum(ours) - sum(endurances[side])) / usual))
    return min(unmet, len(ours) * (len(fighting_sides(world)) - 1))


class _Guesser:
    def __init__(self, view: View, actor: Id, guesses: int, memory: Memory) -> None:
        self.known, self.view, self.memory = view, view.copy(), memory
        self.actor, self.guesses = actor, guesses
        self.board, self.here = view.world.board, view.world.get(actor, Position).cell
        self.enemies = {enemy: {view.world.get(enemy, Position).cell: 1.0} for enemy in view.enemies}

    @cached_property
    def hidden(self) -> Mask:
        """Where someone could be without being seen, leaving out what has been searched since anyone was."""
        hidden: Mask = ~self.known.lit(down_there=True) & self.board.layer("standable") & ~self.board.layer("opaque")
        for _, position in self.known.world.all(Position):
            hidden[position.cell[::-1]] = False
        return hidden if self.known.enemies else unsearched(self.known, self.memory, hidden)

    @cached_property
    def _most_usual(self) -> Id:
        world = self.known.world
        guns = {fighter: world.get(fighter, Arms).held.name for fighter in standing(world, self.known.side)}
        return max(guns, key=lambda fighter: list(guns.values()).count(guns[fighter]))

    def recall(self, contact: Contact, rounds: int) -> None:
        world, fighter, last = self.view.world, contact.fighter, contact.position
        age = world.clock.round - contact.round
        if is_civilian(world, fighter):
            if self.hidden[last.cell[::-1]]:
                self._place(fighter, last)
            return
        if age > rounds or contact.cold:
            return
        guessed, misses = self.memory.guessed.get(fighter, (last.cell, 0))
        if (cell := self._nearest_hidden(guessed)) is None:
            return
        misses += cell != guessed
        self.memory.guessed[fighter] = cell, misses
        self._place(fighter, Position(cell, last.down))
        sure = _STAYS_PUT**age * _JUST_OUT_OF_SIGHT**misses
        self.enemies[fighter] = {cell: sure}
        if sure < 1 and self.guesses > 1:
            elsewhere = self._come_from((last.cell,), max(1, age), self.guesses - 1, apart_from=cell)
            self.enemies[fighter] |= dict.fromkeys(elsewhere, (1 - sure) / max(1, len(elsewhere)))
        if contact.watch and not age:
            world.put(fighter, contact.watch)

    def find_the_holder(self, side: Id, goal: Goal) -> None:
        """Someone was at the objective to score, and is likely to be there still. It takes the nearest for them."""
        world, inches = self.view.world, walking_inches(self.board, goal.place)
        theirs = {one: world.get(one, Position) for one in self.enemies if side_of(world, one) == side}
        if any(holds(self.view.rules, theirs[one], goal) for one in theirs if one in self.known.enemies):
            return
        unseen = [one for one in theirs if one not in self.known.enemies]
        nearest = min(unseen, key=lambda one: inches.item(theirs[one].cell[::-1]), default=None)
        taken = [at.cell for one, at in world.all(Position) if one != nearest]
        cells = [cell for cell in around(self.board, goal.place) if cell not in taken]
        if not (cells := [cell for cell in cells if not self.known.would_see(Position(cell))]):
            return
        if nearest is None:
            self.suspect({cells[0]: _STILL_HOLDING}, side)
        else:
            cell = min(cells, key=partial(self.board.feet, theirs[nearest].cell))
            self._place(nearest, Position(cell))
            self.enemies[nearest] = {cell: _STILL_HOLDING}

    def suspect_noises(self) -> None:
        """Suppose a stranger at each noise that no known enemy is near enough to have made."""
        for noise in self.view.knowledge.noises:
            known = (next(iter(spread)) for spread in self.enemies.values())
            is_new = all(steps_apart(cell, noise.near) > _SAME_SHOOTER_CELLS for cell in known)
            if is_new and (cell := self._nearest_hidden(noise.near)):
                self.suspect({cell: _HEARD})

    def suspect_the_unmet(self, count: int) -> bool:
        """Suppose that they have come as far from their start as they could. Returns whether anyone could be there.

        Those who have only to hold out are supposed to be still where they started.
        """
        start = their_start(self.known)
        if all(goal.survive and not goal.place for goal in self._their_goals()):
            inches = walking_inches(self.board, start)
            near = self.hidden & (inches <= _DUG_IN_INCHES)
            cells = self._spaced_out(near, [inches], min(count, _MOST_DUG_IN), _APART_FEET // 2)
            for cell in cells:
                self.suspect({cell: _DUG_IN})
        elif cells := self._come_from(start, max(1, self.view.world.clock.round), self.guesses):
            self.suspect(dict.fromkeys(cells, _COMING * min(count, 3) / 3 / len(cells)))
        return bool(cells)

    def suspect(self, spread: Spread, side: Id | None = None) -> None:
        """Suppose a stranger, as tough and as well armed as the most usual of the side's own fighters."""
        stranger = SOMEONE + len(self.enemies)
        self._place(stranger, Position(next(iter(spread))))
        put_stranger(self.view, stranger, like=self._most_usual)
        self.view.world.put(stranger, self.view.world.get(self._most_usual, Arms))
        if side is not None:
            self.view.world.put(stranger, Identity("someone", side))
        self.enemies[stranger] = spread

    def _come_from(self, start: tuple[Cell, ...], turns: int, count: int, apart_from: Cell | None = None) -> list[Cell]:
        """Hidden cells that someone could have got to by now, coming by turns at this fighter and at the objective."""
        board, view = self.board, self.view
        speed = view.rules.speed(victim_of(view.rules, view.world, self.actor))
        to_here = feet_from(board, self.here)
        possible = self.hidden & (walking_inches(board, start) <= speed * turns)
        # Only someone who was seen nearby is supposed to be right round the corner.
        possible &= feet_from(board, apart_from) >= _APART_FEET // 2 if apart_from else to_here >= speed // 12
        aims: list[Field] = [to_here]
        if place := next((goal.place for goal in self._their_goals() if goal.place), board.marked(OBJECTIVE)):
            aims.append(walking_inches(board, place))
        return self._spaced_out(possible, aims, count, _APART_FEET)

    def _spaced_out(self, possible: Mask, distances: list[Field], count: int, feet: int) -> list[Cell]:
        """The nearest of the possible cells by each of these distances in turn, leaving so many feet between them."""
        cells: list[Cell] = []
        while len(cells) < count and possible.any():
            nearest = np.where(possible, distances[len(cells) % len(distances)], UNREACHABLE + 1).argmin()
            cells.append(self.board.cell_at(int(nearest)))
            possible = possible & (feet_from(self.board, cells[-1]) >= feet)
        return cells

    def _their_goals(self) -> list[Goal]:
        world = self.known.world
        return [goal_of(world, side) for side in fighting_sides(world) if side != self.view.side]

    def _nearest_hidden(self, cell: Cell) -> Cell | None:
        if self.hidden[cell[::-1]]:
            return cell
        inches = np.where(self.hidden, walking_inches(self.board, (cell,)), UNREACHABLE)
        return None if inches.min() == UNREACHABLE else self.board.cell_at(int(inches.argmin()))

    def _place(self, fighter: Id, last: Position) -> None:
        self.hidden[last.cell[::-1]] = False
        self.view.world.put(fighter, Position(last.cell, down=last.down or self.known.would_see(Position(last.cell))))
