"""The layers of the map that do not follow the cursor: the ground with its marks, and whoever is on it."""

from copy import copy

import numpy as np

from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.queries.routes import reachable
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Aim, Bleeding, Cloud, Cone, Goal, Out, Placing, Position
from gunfight.engine.state.world import Id
from gunfight.grid.lines import fly
from gunfight.grid.terrain import NEIGHBORS, Cell
from gunfight.tui.battle.field import pieces, symbols
from gunfight.tui.battle.field.hard_rooms import hard_room_cells
from gunfight.tui.battle.field.lines import Stroke, line_marks, short_of
from gunfight.tui.battle.field.overlays import NOTHING, Overlay
from gunfight.tui.battle.field.pieces import Piece
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.battle.field.traces import Traces
from gunfight.tui.parts.map_view import Marks
from gunfight.tui.parts.sprites import Tile, tint
from gunfight.tui.parts.terrain import terrain_tile, tile_named

ENEMY_AIM, _OWN_AIM = Stroke("bold bad", broken=True), Stroke("friend", broken=True)


def shot_stroke(role: str) -> Stroke:
    return Stroke(role, "∗", broken=True)


class Scenery:
    def __init__(
        self, view: View, fighter: Id | None = None, overlay: Overlay | None = None, traces: Traces | None = None
    ) -> None:
        world = view.world
        self.view, self.board, self.overlay, self.tokens = view, world.board, overlay, Tokens(view)
        self.traces = traces or Traces()
        self.hard_rooms = hard_room_cells(view)
        held = {cell for _, goal in world.all(Goal) if goal.hold for cell in goal.place}
        self.holding_ground = held | {(x + dx, y + dy) for x, y in held for dx, dy in NEIGHBORS}
        self._places = {cell for _, goal in world.all(Goal) for cell in goal.place}
        self._lit = view.lit()
        self._reach = _reach(view, fighter)
        self._smoke = {cell for _, cloud in world.all(Cloud) for cell in cloud.cells}
        self._swept = np.zeros_like(self._lit)
        for _, cone in world.all(Cone):
            self._swept |= cone_cells(world.board, cone)
        self._aim_lines, self._trails = _aim_lines(view), _trails(self.traces, self.tokens)
        self._rows: dict[int, list[Tile]] = {}

        lost, absent = dict(self.traces.wounds), _absent(self.tokens)
        self.standing = {
            one: (at.cell, pieces.standing(self.tokens, one, chosen=one == fighter, lost=lost.get(one, 0)))
            for one, at in world.all(Position)
        }
        self.pieces = absent | dict(self.standing.values())
        self.signs = {noise.near: symbols.NOISE for noise in view.knowledge.noises}
        """Of those who are not in sight and standing: the heard, the remembered and the fallen."""
        self.signs |= {cell: piece.tile() for cell, piece in absent.items()}
        self.fighters = {cell: piece.tile() for cell, piece in self.standing.values()}

    def bare(self) -> "Scenery":
        """With no reach, trails or overlay. It is not made afresh, since its board may have been forgotten."""
        bare = copy(self)
        bare.overlay, bare._reach, bare._trails, bare._rows = None, set(), {}, {}
        return bare

    def row(self, y: int) -> list[Tile]:
        if y not in self._rows:
            self._rows[y] = [self._ground((x, y)) for x in range(self.board.width)]
        return self._rows[y]

    def is_bare(self, cell: Cell) -> bool:
        """Whether glyphs may be drawn on it without spoiling a picture."""
        return self.board[cell].name == "floor" and cell not in self._places

    def _ground(self, cell: Cell) -> Tile:
        terrain, (x, y) = self.board[cell], cell
        lit, in_reach = bool(self._lit[y, x]), cell in self._reach
        tile = tile_named("objective", lit=lit) if cell in self._places else terrain_tile(self.board, cell, lit=lit)
        if not terrain.standable or terrain.opaque:
            return tile + tint("reach" if in_reach else "zone-paper") if in_reach or self._swept[y, x] else tile
        paper, line = tint("lit" if lit else "unlit"), self._aim_lines.get(cell) or self._trails.get(cell, ())
        if self.overlay and (key := self.overlay.cells[y, x]) != NOTHING:
            look = self.overlay.keys[int(key)][0]
            return paper + (symbols.REACH_BESIDE if in_reach else ()) + look
        if cell in self._smoke and cell not in self._places:
            return symbols.SMOKE + tint("reach") if in_reach else symbols.SMOKE
        reach = () if not in_reach else symbols.REACH if lit else symbols.UNLIT_REACH
        zone = () if not self._swept[y, x] else symbols.ZONE_IN_REACH if in_reach else symbols.ZONE
        if not self.is_bare(cell):
            # A picture is left whole, and takes only the color.
            return tile + tuple(tint(mark.paper)[0] for mark in reach + zone) + self._trails.get(cell, ())
        marks = reach + self._floor_mark(cell, beside=in_reach) + zone + line
        return paper + marks if marks or not lit else tile

    def _floor_mark(self, cell: Cell, *, beside: bool) -> Tile:
        if cell in self.holding_ground:
            return symbols.HOLDING_GROUND_BESIDE if beside else symbols.HOLDING_GROUND
        if cell in self.hard_rooms:
            return symbols.HARD_FLOOR_BESIDE if beside else symbols.HARD_FLOOR
        return ()


def _reach(view: View, fighter: Id | None) -> set[Cell]:
    """Where the fighter can walk, or, before the fight, be placed."""
    if fighter is None:
        return set()
    placing = view.world.find(view.side, Placing)
    return set(placing.zone if placing else reachable(view.world, fighter))


def _absent(tokens: Tokens) -> dict[Cell, Piece]:
    """Where several share a cell, the bleeding show before the remembered, and those before the dead."""
    world, contacts = tokens.world, tokens.view.knowledge.contacts
    absent = {out.cell: pieces.fallen(tokens.role(one)) for one, out in world.all(Out) if out.leaves_a_body}
    absent |= {seen.position.cell: pieces.remembered(tokens, seen.fighter) for seen in contacts if not seen.cold}
    return absent | {world.get(one, Out).cell: pieces.bleeding(tokens.bleeding(one)) for one, _ in world.all(Bleeding)}


def _aim_lines(view: View) -> Marks:
    """A broken line from each fighter who is aiming to their target. An enemy's is drawn over a friend's."""
    world = view.world
    lines: Marks = {}
    for aimer, aim in sorted(world.all(Aim), key=lambda pair: view.is_enemy(pair[0])):
        if target := world.find(aim.target, Position):
            start, end = world.get(aimer, Position).cell, target.cell
            path = short_of(end, fly(world.board, start, end, 0).cells)
            lines |= line_marks(start, end, path, ENEMY_AIM if view.is_enemy(aimer) else _OWN_AIM)
    return lines


def _trails(traces: Traces, tokens: Tokens) -> Marks:
    trails: Marks = {}
    for attack in traces.attacks:
        if attack.shape is Shape.CONE and tokens.world.owned_by(attack.fighter, Cone):
            continue  # The cone is still there to be seen.
        stroke = shot_stroke(tokens.role(attack.fighter))
        trails |= line_marks(attack.origin, attack.at, short_of(attack.at, attack.path), stroke)
    return trails | {step.start: symbols.footprint(step.arrow, tokens.role(step.fighter)) for step in traces.strides}
