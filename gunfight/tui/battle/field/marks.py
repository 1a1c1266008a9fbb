"""The layers of the map that follow the cursor: what Enter would do, the cover that it involves, and the cursor."""

from collections.abc import Iterable, Iterator

from gunfight.engine.queries.attacks.plan import Plan
from gunfight.engine.state.commands import Shape
from gunfight.grid.board import cells_of
from gunfight.grid.lines import fly
from gunfight.grid.terrain import Cell
from gunfight.tui.battle.field import symbols
from gunfight.tui.battle.field.lines import Stroke, line_marks, short_of
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.shelter import Shelter, shelter_at, shelter_from
from gunfight.tui.battle.previews import Aid, Smoke, Try, Walk
from gunfight.tui.battle.selection import Selection
from gunfight.tui.battle.threats import threats_on
from gunfight.tui.parts.map_view import Marks
from gunfight.tui.parts.sprites import CURSOR, POINTED_AT, Tile, tint

OWN_COVER, THEIR_COVER = "bold good on safe-paper", "bold warn on fire-paper"


def layers_for(selection: Selection, scenery: Scenery) -> list[Marks]:
    """From the ground up."""
    return [*_preview(selection, scenery), scenery.signs, scenery.fighters, _cursor(selection, scenery)]


def _preview(selection: Selection, scenery: Scenery) -> Iterator[Marks]:
    board, cursor = scenery.board, selection.cursor
    match preview := selection.preview:
        case Walk():
            yield from _walk(scenery, preview)
        case Aid() if preview.walk:
            yield from _walk(scenery, preview.walk)
        case Smoke() if preview.cloud:
            yield _spread(scenery, preview.cloud.cells, symbols.NEW_SMOKE)
        case Try(forecast=None) if preview.mode.shape is not Shape.MELEE and cursor != selection.here.cell:
            flight = fly(board, selection.here.cell, cursor, 0)
            if not flight.reaches and flight.cells:
                yield _spread(scenery, flight.cells, symbols.STOPPED) | {flight.cells[-1]: symbols.BLOCKED}
        case Try() if preview.forecast:
            yield from _attack(scenery, preview.forecast.plan)
        case Try() | Smoke():
            pass
        case _ if selection.fighter is not None and board[cursor].standable and not board[cursor].opaque:
            is_theirs = any(scenery.standing[enemy][0] == cursor for enemy in selection.view.enemies)
            yield _shields(cursor, shelter_at(board, cursor), THEIR_COVER if is_theirs else OWN_COVER)


def _cursor(selection: Selection, scenery: Scenery) -> Marks:
    cell = selection.cursor
    if selection.fighter is not None and cell == selection.here.cell:
        return {}
    return {cell: scenery.pieces[cell].tile(POINTED_AT) if cell in scenery.pieces else CURSOR}


def _walk(scenery: Scenery, walk: Walk) -> Iterator[Marks]:
    yield _spread(scenery, walk.beyond, symbols.LATER_STEP) | _spread(scenery, walk.path, symbols.STEP)
    yield _shields(walk.command.to, shelter_at(scenery.board, walk.command.to), OWN_COVER)
    yield {threat.cell: symbols.DRAWS_FIRE for threat in threats_on(scenery.view, walk.command.actor, walk.path)}


def _attack(scenery: Scenery, plan: Plan) -> Iterator[Marks]:
    attack = plan.declared
    origin, shape = attack.position.cell, attack.mode.shape
    if plan.area is not None:
        # The arc of automatic fire is wide and only a risk, so it is hatched and not filled.
        is_an_arc = shape is Shape.SHOT and not scenery.board[attack.at].bursts
        yield _spread(scenery, cells_of(plan.area), symbols.ARC if is_an_arc else symbols.AREA)
    if plan.room and plan.room.hard:
        yield _spread(scenery, plan.room.room.cells, symbols.ROOM)
    if shape is not Shape.CONE:
        glyph, flown = "•" * (shape is Shape.THROW), short_of(attack.at, plan.path)
        yield _line(scenery, origin, attack.at, plan.path[len(flown) :], Stroke("dim warn", glyph))
        yield _line(scenery, origin, attack.at, flown, Stroke("bold warn", glyph))
    if plan.bounce:
        yield _line(scenery, attack.at, plan.bounce[-1], plan.bounce, Stroke("bold civilian"))
    if shape is not Shape.THROW and attack.at in scenery.pieces:
        yield _shields(attack.at, shelter_from(scenery.board, attack.at, origin), THEIR_COVER)


def _shields(cell: Cell, shelter: Shelter, ink: str) -> Marks:
    x, y = cell
    return {(x + dx, y + dy): symbols.shield(cover, (-dx, -dy), ink) for (dx, dy), cover in shelter.items()}


def _line(scenery: Scenery, start: Cell, end: Cell, cells: Iterable[Cell], stroke: Stroke) -> Marks:
    return line_marks(start, end, filter(scenery.is_bare, cells), stroke)


def _spread(scenery: Scenery, cells: Iterable[Cell], mark: Tile) -> Marks:
    """Terrain keeps its picture, and takes only the mark's color."""
    color = tint(mark[0].paper)
    return {cell: mark if scenery.is_bare(cell) else color for cell in cells}
