"""The layer of the map that does not follow the cursor: terrain, light, zones, memories and an overlay."""

from copy import copy

import numpy as np

from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.queries.routes import reachable
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Aim, Bleeding, Cloud, Cone, Goal, Out, Placing, Position
from gunfight.engine.state.world import Id
from gunfight.grid.lines import fly
from gunfight.grid.terrain import NEIGHBORS, Cell
from gunfight.tui.battle.field.hard_rooms import hard_room_cells
from gunfight.tui.battle.field.overlays import NOTHING, Overlay
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.parts.terrain import terrain_look
from gunfight.tui.parts.text import Row, Span

REACH = Span("∙ ", "friend on reach")
ZONE = Span("∷ ", "bad on zone-paper")
NOISE = Span("!?", "bold warn on unlit")
SMOKE = Span("§§", "quiet on bar")
HARD_FLOOR = Span("° ", "civilian")
HOLDING_GROUND = Span("◇ ", "key")


class Scenery:
    def __init__(self, view: View, fighter: Id | None = None, overlay: Overlay | None = None) -> None:
        world = view.world
        self.view, self.board, self.overlay, self.tokens = view, world.board, overlay, Tokens(view)
        self._lit = view.lit()
        self._reach = _reach(view, fighter)
        self.hard_rooms = hard_room_cells(view)
        self._smoke = {cell for _, cloud in world.all(Cloud) for cell in cloud.cells}
        self._aim_lines = _aim_lines(view)
        self._swept = np.zeros_like(self._lit)
        for _, cone in world.all(Cone):
            self._swept |= cone_cells(world.board, cone)
        self._marks = {noise.near: NOISE for noise in view.knowledge.noises}
        for fallen, out in world.all(Out):
            if out.leaves_a_body:
                self._marks[out.cell] = Span("† ", f"bold {self.tokens.role(fallen)} on {self._paper(out.cell)}")
        for contact in view.knowledge.contacts:
            if not contact.cold:
                self._marks[contact.position.cell] = self.tokens.remembered(contact.fighter)
        for fallen, _ in world.all(Bleeding):
            self._marks[world.get(fallen, Out).cell] = self.tokens.bleeding(fallen)
        self._places = {cell for _, goal in world.all(Goal) for cell in goal.place}
        held = {cell for _, goal in world.all(Goal) if goal.hold for cell in goal.place}
        self.holding_ground = held | {(x + dx, y + dy) for x, y in held for dx, dy in NEIGHBORS}
        self._rows: dict[int, Row] = {}

    def bare(self) -> "Scenery":
        """With no reach or overlay. It is not made afresh, since the map that it shows may have been forgotten."""
        bare = copy(self)
        bare.overlay, bare._reach, bare._rows = None, set(), {}
        return bare

    def row(self, y: int) -> Row:
        if y not in self._rows:
            self._rows[y] = [self._marks.get((x, y)) or self._ground((x, y)) for x in range(self.board.width)]
        return self._rows[y]

    def is_bare(self, cell: Cell) -> bool:
        """Whether a line or an area may be drawn over it without hiding anything."""
        return self.board[cell].name == "floor" and not self.is_marked(cell) and cell not in self._places

    def is_marked(self, cell: Cell) -> bool:
        """Whether it shows someone fallen, remembered or heard."""
        return cell in self._marks

    def _ground(self, cell: Cell) -> Span:
        x, y = cell
        terrain = self.board[cell]
        name = "objective" if cell in self._places else terrain.name
        look = terrain_look(name)
        if self.overlay and terrain.standable and not terrain.opaque and self.overlay.cells[y, x] != NOTHING:
            return self.overlay.keys[int(self.overlay.cells[y, x])][0]
        if cell in self._smoke and terrain.standable and name != "objective":
            return Span(SMOKE.text, "quiet on reach") if cell in self._reach else SMOKE
        if name == "floor":
            if cell in self._aim_lines:
                line = self._aim_lines[cell]
                return Span(line.text, f"{line.ink} on {self._paper(cell)}")
            if self._swept[y, x]:
                return ZONE
            if cell in self.holding_ground or cell in self.hard_rooms:
                look = HOLDING_GROUND if cell in self.holding_ground else HARD_FLOOR
                return Span(look.text, f"dim {look.ink} on {self._paper(cell)}")
            if cell in self._reach:
                return REACH if self._lit[y, x] else Span(REACH.text, "dim friend on reach")
            if not self._lit[y, x]:
                return Span("  ", "on unlit")
        return Span(look.text, f"{'' if self._lit[y, x] else 'dim '}{look.ink} on {self._paper(cell)}")

    def _paper(self, cell: Cell) -> str:
        return "reach" if cell in self._reach else "lit" if self._lit[cell[::-1]] else "unlit"


def line_glyph(start: Cell, end: Cell) -> str:
    run, rise = end[0] - start[0], end[1] - start[1]
    if abs(run) >= 2 * abs(rise):
        return "──"
    return "│ " if abs(rise) >= 2 * abs(run) else "╲ " if run * rise > 0 else "╱ "


def _reach(view: View, fighter: Id | None) -> set[Cell]:
    """Where the fighter can walk, or, before the fight, be placed."""
    if fighter is None:
        return set()
    placing = view.world.find(view.side, Placing)
    return set(placing.zone if placing else reachable(view.world, fighter))


def _aim_lines(view: View) -> dict[Cell, Span]:
    """A broken line from each fighter who is aiming to their target. An enemy's is drawn over a friend's."""
    world = view.world
    lines: dict[Cell, Span] = {}
    for aimer, aim in sorted(world.all(Aim), key=lambda pair: view.is_enemy(pair[0])):
        start, end = world.get(aimer, Position), world.find(aim.target, Position)
        if end:
            look = Span(f"{line_glyph(start.cell, end.cell)[0]} ", "bold bad" if view.is_enemy(aimer) else "friend")
            path = fly(world.board, start.cell, end.cell, 0).cells
            lines |= dict.fromkeys(path[: path.index(end.cell)] if end.cell in path else path, look)
    return lines
