"""Every cell that a fighter could end its move on, and each way of getting there."""

from bisect import bisect_right
from functools import lru_cache
from math import ceil
from typing import Any, TypeVar

import numpy as np

from gunfight.ai.scoring.gunnery import Scores, after_walking, roughly_armed, typical
from gunfight.ai.scoring.intent import Intent, inches_to
from gunfight.data.record import Record, replace
from gunfight.engine.queries.aiming import aim_is_held, aiming_at
from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.queries.fighters import combatant_of, is_pinned
from gunfight.engine.queries.routes import reachable, routes_of
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Combatant
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Act, ActionKind, Illegal, Order, SetStance
from gunfight.engine.state.components import Aim, Cone, Heading, Placing, Position
from gunfight.engine.state.world import Id
from gunfight.engine.systems.movement import set_stance, walk_to
from gunfight.grid.board import Mask
from gunfight.grid.lines import steps_apart
from gunfight.grid.sightlines import indexes_of
from gunfight.grid.terrain import Cell

T = TypeVar("T")

_A_STEP_INCHES = 60
_MOST_RUNS = 80
_MOST_AREAS = 60


def evenly_spaced(things: list[T], most: int) -> list[T]:
    """Every second, every third and so on, starting with the first, so that there are no more than `most`."""
    return things[:: ceil(len(things) / most)] if things else things


class Gait(Record, eq=False):
    """A way of moving, such as a step, a walk, or getting up and walking. Each leaves its own choice of deeds."""

    first: tuple[Order, ...]
    """What has to be done before the move."""
    view: View
    """Once that is done."""
    combatant: Combatant[Any]
    """The fighter on arriving."""
    spots: "slice[int, int, None]"
    last: tuple[Order, ...] = ()
    """What is done on arriving."""

    @property
    def rises(self) -> bool:
        return any(isinstance(order, SetStance) for order in self.first)


class Reach:
    """A *spot* is a cell as it is reached by one gait. Spot 0 is where the fighter is, and each list is by spot."""

    def __init__(self, view: View, actor: Id, most: int, intent: Intent, *, may_run: bool, may_lie: bool) -> None:
        """With `may_lie`, it weighs fighting from the ground: going down before it acts, and crawling."""
        self.actor, self.combatant = actor, combatant_of(view.rules, view.world, actor)
        self.cells: list[Cell] = []
        self.inches: list[int] = []
        self.gaits: list[Gait] = []
        self._most, here = most, view.world.get(actor, Position)
        self._inches_left = inches_to(view.world.board, intent.toward) if intent.errand else None
        self._to_strike = _to_strike(view, self.combatant)

        stays = here.down and not may_lie and not _must_crawl(view, actor)
        walks = {here.cell: 0} if stays else reachable(view.world, actor)
        if placing := view.world.find(view.side, Placing):
            walks = {cell: walks[cell] for cell in (here.cell, *placing.zone) if cell in walks}
        self._add((), view, self.combatant, walks)
        self._plain = len(self.cells)
        self.keeping_still = slice(0, 0)
        """Under a held aim, one more spot is where it is, with nothing done. That alone does not draw the shot."""
        if here.down:
            self._add_keeping_still(view)
            self._add_rising(view)
        else:
            if may_lie and self.combatant.turn.actions and not self.combatant.turn.settled:
                self._add_going_down()
            if may_run:
                self._add_running(view, set(walks), may_sprint=intent.is_pressing and self._is_far(view, here.cell))
            self._add_keeping_still(view)

        self.indexes = indexes_of(view.world.board, self.cells)
        self.lying = _together([gait.spots for gait in self.gaits if gait.combatant.down])
        """The spots where it is down before it acts."""
        self.unmoved = [gait.spots.start for gait in self.gaits if not gait.first and not self.inches[gait.spots.start]]
        """Those that it neither moves nor gets up for."""

    def gait_of(self, spot: int) -> Gait:
        return next(gait for gait in self.gaits if spot < gait.spots.stop)

    def within(self, inches: int) -> slice:
        """The spots that need nothing but a move, and no more movement than this."""
        return slice(0, bisect_right(self.inches, inches, hi=self._plain))

    def view_from(self, spot: int) -> View:
        gait = self.gait_of(spot)
        view = gait.view.copy() if self.inches[spot] or gait.last else gait.view
        if self.inches[spot]:
            walk_to(view.world, self.actor, self.cells[spot])
        if gait.last:
            set_stance(view.rules, view.world, self.actor, down=True)
        return view

    def passes_through(self, areas: list[Mask]) -> Scores:
        """How many of these areas the way to each spot enters. Getting up counts as entering one's own cell."""
        inside = sum(area.astype(np.int64) << bit for bit, area in enumerate(areas[:_MOST_AREAS]))
        assert isinstance(inside, np.ndarray)
        counts = []
        for gait in self.gaits:
            found = routes_of(gait.view.world, self.actor)
            start = self.cells[0]
            entered = {start: inside.item(start[::-1]) if gait.rises else 0}
            for (x, y), before in found.came_from.items():
                entered[x, y] = entered[before] | inside.item(y, x)
            counts += [entered[cell].bit_count() for cell in self.cells[gait.spots]]
        return np.array(counts, np.float64)

    def _is_far(self, view: View, here: Cell) -> bool:
        """Whether two moves would not take it where it is going."""
        speed = view.rules.speed(self.combatant.as_victim)
        return self._inches_left is not None and self._inches_left.item(here[::-1]) > 2 * speed

    def _some_of(self, cells: list[Cell]) -> list[Cell]:
        """However few it weighs, it neither sticks at a door nor overlooks an enemy whom it could strike."""
        some, left = evenly_spaced(cells, self._most), self._inches_left
        if len(some) == len(cells):
            return some
        if left is not None:
            some.append(min(cells, key=lambda cell: left.item(cell[::-1])))
        for enemy in self._to_strike:
            some += [cell for cell in cells if steps_apart(cell, enemy) == 1][:1]
        return list(dict.fromkeys(some))

    def _add_keeping_still(self, view: View) -> None:
        if aiming_at(view.world, self.actor) and aim_is_held(view.rules):
            self.keeping_still = slice(len(self.cells), len(self.cells) + 1)
            idle = replace(self.combatant, turn=replace(self.combatant.turn, actions=0))
            self.gaits.append(Gait((), view, idle, self.keeping_still))
            self.cells.append(self.cells[0])
            self.inches.append(0)

    def _add_rising(self, view: View) -> None:
        risen = view.copy()
        try:
            set_stance(view.rules, risen.world, self.actor, down=False)
        except Illegal:
            return
        combatant = combatant_of(view.rules, risen.world, self.actor)
        self._add((SetStance(self.actor, down=False),), risen, combatant, reachable(risen.world, self.actor))

    def _add_going_down(self) -> None:
        """Each walk again, but ending on the ground."""
        last, shift = (SetStance(self.actor, down=True),), len(self.cells)
        for gait in self.gaits.copy():
            spots = slice(gait.spots.start + shift, gait.spots.stop + shift)
            self.gaits.append(replace(gait, combatant=replace(gait.combatant, down=True), spots=spots, last=last))
        self.cells *= 2
        self.inches *= 2

    def _add_running(self, view: View, nearer: set[Cell], *, may_sprint: bool) -> None:
        for run in view.rules.actions(self.combatant):
            if run.kind is ActionKind.RUN and not run.refusal and (may_sprint or not run.straight):
                running = view.copy()
                running.world.put(self.actor, run.after.turn)
                if run.straight:
                    running.world.put(self.actor, Heading(self.cells[0]))
                farther = [one for one in reachable(running.world, self.actor).items() if one[0] not in nearer]
                nearer.update(cell for cell, _ in farther)
                self._add((Act(self.actor, run.name),), running, run.after, dict(evenly_spaced(farther, _MOST_RUNS)))

    def _add(self, first: tuple[Order, ...], view: View, combatant: Combatant[Any], reach: dict[Cell, int]) -> None:
        """Standing still, or nearly, may allow more than a walk does. Where it does not, they make one gait."""
        cells = sorted(self._some_of(list(reach)), key=reach.__getitem__)
        inches, start = [reach[cell] for cell in cells], len(self.cells)
        ends = {bisect_right(inches, 0), bisect_right(inches, _A_STEP_INCHES), len(cells)} - {0}
        is_aiming = view.world.find(self.actor, Aim) is not None
        begin, before = start, None
        for end in sorted(ends):
            # Every long walk is taken to be the longest, so that what is worked out for one serves for the next.
            farthest = inches[end - 1]
            walker = after_walking(combatant, combatant.turn.inches if farthest > _A_STEP_INCHES else farthest)
            offers = _offers(view.rules, roughly_armed(view.rules, walker)), is_aiming and not inches[end - 1]
            if offers == before:
                begin = self.gaits.pop().spots.start
            self.gaits.append(Gait(first, view, walker, slice(begin, start + end)))
            begin, before = start + end, offers
        self.cells += cells
        self.inches += inches


@lru_cache(maxsize=4096)
def _offers(rules: Rules, combatant: Combatant[Any]) -> tuple[object, ...]:
    refusals = [action.refusal for action in rules.actions(combatant)]
    return rules.modes(combatant), refusals, replace(typical(rules, combatant), tracking=False)


def _together(neighbors: list["slice[int, int, None]"]) -> "slice[int, int, None]":
    return slice(neighbors[0].start, neighbors[-1].stop) if neighbors else slice(0, 0)


def _to_strike(view: View, combatant: Combatant[Any]) -> list[Cell]:
    """Where the enemies in sight are, for someone with no gun in hand."""
    holds_a_gun = view.rules.capacity(combatant.arms.held)
    return [] if holds_a_gun else [view.world.get(enemy, Position).cell for enemy in view.enemies]


def _must_crawl(view: View, actor: Id) -> bool:
    """Whether getting up is forbidden, or would mean being pinned again. Every level then weighs crawling."""
    if not view.rules.shared.suppression.takes_action:
        return False
    world, (x, y) = view.world, view.world.get(actor, Position).cell
    return is_pinned(world, actor) or any(cone_cells(world.board, cone)[y, x] for _, cone in world.all(Cone))
