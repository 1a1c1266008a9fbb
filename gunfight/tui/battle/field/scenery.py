"""The layer of the map that does not follow the cursor: terrain, light, zones, memories and an overlay."""

from copy import copy

import numpy as np

from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.queries.routes import reachable
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Cone, Goal, Out
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell
from gunfight.tui.battle.field.overlays import NOTHING, Overlay
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.parts.terrain import terrain_look
from gunfight.tui.parts.text import Row, Span

REACH = Span("∙ ", "friend on reach")
ZONE = Span("∷ ", "bad on zone-paper")
NOISE = Span("!?", "bold warn on unlit")


class Scenery:
    def __init__(self, view: View, fighter: Id | None = None, overlay: Overlay | None = None) -> None:
        world = view.world
        self.view, self.board, self.overlay, self.tokens = view, world.board, overlay, Tokens(view)
        self._lit = view.lit()
        self._reach = {} if fighter is None else reachable(world, fighter)
        self._swept = np.zeros_like(self._lit)
        for _, cone in world.all(Cone):
            self._swept |= cone_cells(world.board, cone)
        self._marks = {noise.near: NOISE for noise in view.knowledge.noises}
        for fallen, out in world.all(Out):
            if out.leaves_a_body:
                self._marks[out.cell] = Span("† ", f"bold {self.tokens.role(fallen)} on {self._paper(out.cell)}")
        for contact in view.knowledge.contacts:
            if not contact.cold:
                label, role = self.tokens.label(contact.fighter), self.tokens.role(contact.fighter)
                self._marks[contact.position.cell] = Span(f"{label}?"[-2:], f"bold {role} on bar")
        self._places = {cell for _, goal in world.all(Goal) for cell in goal.place}
        self._rows: dict[int, Row] = {}

    def bare(self) -> "Scenery":
        """With no reach or overlay. It is not made afresh, since the map that it shows may have been forgotten."""
        bare = copy(self)
        bare.overlay, bare._reach, bare._rows = None, {}, {}
        return bare

    def row(self, y: int) -> Row:
        if y not in self._rows:
            self._rows[y] = [self._marks.get((x, y)) or self._ground((x, y)) for x in range(self.board.width)]
        return self._rows[y]

    def is_bare(self, cell: Cell) -> bool:
        """Whether a line or an area may be drawn over it without hiding anything."""
        return self.board[cell].name == "floor" and cell not in self._marks and cell not in self._places

    def _ground(self, cell: Cell) -> Span:
        x, y = cell
        terrain = self.board[cell]
        name = "objective" if cell in self._places else terrain.name
        look = terrain_look(name)
        if self.overlay and terrain.standable and not terrain.opaque and self.overlay.cells[y, x] != NOTHING:
            return self.overlay.keys[int(self.overlay.cells[y, x])][0]
        if name == "floor":
            if self._swept[y, x]:
                return ZONE
            if cell in self._reach:
                return REACH if self._lit[y, x] else Span(REACH.text, "dim friend on reach")
            if not self._lit[y, x]:
                return Span("  ", "on unlit")
        return Span(look.text, f"{'' if self._lit[y, x] else 'dim '}{look.ink} on {self._paper(cell)}")

    def _paper(self, cell: Cell) -> str:
        return "reach" if cell in self._reach else "lit" if self._lit[cell[::-1]] else "unlit"
