"""One command's events as a few frames on the map."""

from collections.abc import Iterator

from gunfight.data.record import Record, replace
from gunfight.engine.queries.view import View
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import PLAIN, Shape
from gunfight.engine.state.components import Identity, Out, Position
from gunfight.grid.board import cells_of
from gunfight.grid.templates import blast
from gunfight.grid.terrain import NEIGHBORS, Cell
from gunfight.match.log.alarms import alarm
from gunfight.tui.battle.field import pieces, symbols
from gunfight.tui.battle.field.lines import Stroke, line_marks, short_of
from gunfight.tui.battle.field.pieces import Piece
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.parts.map_view import Marks
from gunfight.tui.parts.sprites import POINTED_AT, lettered
from gunfight.tui.parts.text import Span

_STEP, _BULLET, _BEAT, _RESULT = 0.06, 0.035, 0.25, 0.5
_SUSPENSE, _ALARM = 0.8, 1.2
_STANDOFF = "The street goes quiet.", "Nobody blinks.", "DRAW!"
_MOST_BULLET_FRAMES = 8


class Frame(Record):
    layers: tuple[Marks, ...]
    focus: Cell
    seconds: float
    banner: str = ""


class Playback:
    def __init__(self, before: Scenery, after: View) -> None:
        self.board, self.after = after.world.board, Tokens(after)
        self.pieces = dict(before.standing)

    def frames(self, events: list[e.Event]) -> Iterator[Frame]:
        damage: dict[int, int] = {}
        sparks: Marks = {}
        falls: list[e.Dropped] = []
        standoff = iter(_STANDOFF)
        for event in events:
            match event:
                case e.Stepped() | e.Sighted():
                    look = self.pieces[event.fighter][1] if event.fighter in self.pieces else self._new(event.fighter)
                    self.pieces[event.fighter] = event.cell, look
                    if isinstance(event, e.Stepped):
                        yield self._frame({}, event.cell, _STEP)
                case e.Drew() if event.fighter in self.pieces:
                    cell, name = self.pieces[event.fighter][0], self.after.world.get(event.fighter, Identity).name
                    pick = f"{name}: {event.pick}, outguessed!" if event.beaten else f"{name}: {event.pick}"
                    for words in standoff if event.pick == PLAIN else (*standoff, pick):
                        yield replace(self._frame({}, cell, _SUSPENSE), banner=words)
                case e.LostSight():
                    self.pieces.pop(event.fighter, None)
                case e.Attacked():
                    yield from self._attack(event)
                case e.Heard():
                    yield self._frame({event.near: symbols.NOISE}, event.near, _RESULT)
                case e.Exploded():
                    for feet in (0, event.feet // 2, event.feet):
                        burst = dict.fromkeys(cells_of(blast(self.board, event.center, feet)), symbols.BLAST)
                        yield self._frame(burst, event.center, 3 * _BULLET)
                case e.Smoked():
                    for feet in (0, self.after.view.rules.shared.smoke.feet):
                        cloud = cells_of(blast(self.board, event.center, feet) & ~self.board.layer("opaque"))
                        yield self._frame(dict.fromkeys(cloud, symbols.SMOKE), event.center, _BEAT)
                case e.Dropped():
                    falls.append(event)
                case e.Harmed():
                    damage[event.fighter] = damage.get(event.fighter, 0) + event.amount
                case e.Rolled(rule="ricochet") if event.fighter in self.pieces:
                    sparks |= self._sparks(self.pieces[event.fighter][0])
                case e.Acted() | e.Watching() | e.StanceChanged() if event.fighter in self.pieces:
                    cell, piece = self.pieces[event.fighter]
                    yield self._frame({cell: piece.tile(POINTED_AT)}, cell, _BEAT)
        hurt = {
            self.pieces[fighter][0]: lettered(str(min(amount, 99)), "bold on-key", "key")
            for fighter, amount in damage.items()
            if fighter in self.pieces
        }
        if hurt or sparks:
            yield self._frame(sparks | hurt, next(iter(hurt or sparks)), _RESULT)
        for fall in falls:
            yield from self._fall(fall)

    def _fall(self, fall: e.Dropped) -> Iterator[Frame]:
        line, out = alarm(self.after.view, fall), self.after.world.find(fall.fighter, Out)
        self.pieces.pop(fall.fighter, None)
        if line and out:
            flash = {out.cell: lettered("†" if out.is_a_casualty else "!!", "bold page", "bright")}
            yield replace(self._frame(flash, out.cell, _ALARM), banner=line.text)

    def _attack(self, attack: e.Attacked) -> Iterator[Frame]:
        path, stroke = short_of(attack.at, attack.path), Stroke("bold key", "•" * (attack.shape is Shape.THROW))
        line = line_marks(attack.origin, attack.at, path, stroke)
        if "bank shot" in attack.rules:
            line |= line_marks(attack.at, attack.path[-1], attack.path[len(path) :], stroke)
            path = attack.path
        flash = {attack.origin: self.pieces[attack.fighter][1].tile("bold page on bright")}
        yield self._frame(flash, attack.origin, _BEAT)
        stride = -(-len(path) // _MOST_BULLET_FRAMES) or 1
        for head in range(stride, len(path) + stride, stride):
            tracer = {cell: line[cell] for cell in path[:head] if cell in line and not self.board[cell].opaque}
            yield self._frame(tracer | flash, path[:head][-1], _BULLET if head < len(path) else _BEAT / 2)

    def _sparks(self, cell: Cell) -> Marks:
        beside = [(cell[0] + dx, cell[1] + dy) for dx, dy in NEIGHBORS[4:]]
        return {near: symbols.SPARK for near in beside if near in self.board and not self.board[near].opaque}

    def _new(self, fighter: int) -> Piece:
        """Someone who comes into sight. If they are gone again by the end, little is known of them."""
        if self.after.world.find(fighter, Position):
            return pieces.standing(self.after, fighter)
        heading = f"{self.after.label(fighter)}▴"
        return Piece(Span(heading[:2], f"bold token on {self.after.role(fighter)}-paper"), heading)

    def _frame(self, effects: Marks, focus: Cell, seconds: float) -> Frame:
        return Frame(({cell: piece.tile() for cell, piece in self.pieces.values()}, effects), focus, seconds)
