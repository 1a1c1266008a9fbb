"""What is drawn over the scenery: fighters, the preview under the cursor, and the cursor."""

from collections.abc import Iterable

from gunfight.engine.queries.attacks.plan import Plan
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Position
from gunfight.grid.board import cells_of
from gunfight.grid.lines import fly
from gunfight.grid.terrain import Cell
from gunfight.tui.battle.field.scenery import SMOKE, Scenery, line_glyph
from gunfight.tui.battle.previews import Aid, Smoke, Try, Walk
from gunfight.tui.battle.selection import Selection
from gunfight.tui.battle.threats import threats_on
from gunfight.tui.parts.map_view import Marks
from gunfight.tui.parts.text import Span

BLOCKED = Span("╳╳", "bold token on enemy-paper")
AREA = Span("░░", "dim warn on fire-paper")
_ARC = Span("∷ ", "dim warn on fire-paper")
DRAWS_FIRE = Span("!!", "bold bad on zone-paper")
ROOM = Span("✶ ", "civilian on room-paper")


def fighter_marks(scenery: Scenery, chosen: int | None = None) -> Marks:
    fighters = scenery.view.world.all(Position)
    return {at.cell: scenery.tokens.token(fighter, chosen=fighter == chosen) for fighter, at in fighters}


def desk_marks(selection: Selection, scenery: Scenery) -> Marks:
    marks: Marks = {}
    match preview := selection.preview:
        case Walk():
            _draw_walk(marks, scenery, preview)
        case Aid() if preview.walk:
            _draw_walk(marks, scenery, preview.walk)
        case Smoke() if preview.cloud:
            _draw(marks, scenery, preview.cloud.cells, Span(SMOKE.text, "bright on friend-done"))
        case Try(forecast=None) if preview.mode.shape is not Shape.MELEE and selection.cursor != selection.here.cell:
            flight = fly(scenery.board, selection.here.cell, selection.cursor, 0)
            if not flight.reaches and flight.cells:
                _draw(marks, scenery, flight.cells, Span("× ", "bad on lit"))
                marks[flight.cells[-1]] = BLOCKED
        case Try() if preview.forecast:
            _draw_attack(marks, scenery, preview.forecast.plan)
    fighters = fighter_marks(scenery, selection.fighter)
    marks |= fighters
    x, y = selection.cursor
    under = marks.get(selection.cursor) if selection.cursor in fighters else None
    if selection.fighter is None or selection.cursor != selection.here.cell:
        text = under.text if under else scenery.row(y)[x].text if scenery.is_marked((x, y)) else "[]"
        marks[selection.cursor] = Span(text, "bold reverse key on page")
    return marks


def _draw_walk(marks: Marks, scenery: Scenery, walk: Walk) -> None:
    _draw(marks, scenery, walk.beyond, Span("• ", "faint on unlit"))
    _draw(marks, scenery, walk.path, Span("• ", "bold bright on friend-done"))
    for threat in threats_on(scenery.view, walk.command.actor, walk.path):
        marks[threat.cell] = DRAWS_FIRE


def _draw_attack(marks: Marks, scenery: Scenery, plan: Plan) -> None:
    attack = plan.declared
    # The arc of automatic fire is wide and only a risk, so it is tinted and not filled.
    if plan.area is not None:
        _draw(marks, scenery, cells_of(plan.area), _ARC if _is_an_arc(plan) else AREA)
    if plan.room and plan.room.hard:
        _draw(marks, scenery, plan.room.room.cells, ROOM)
    if attack.mode.shape is Shape.CONE:
        return
    glyph = "• " if attack.mode.shape is Shape.THROW else line_glyph(attack.position.cell, attack.at)
    reached = plan.path.index(attack.at) if attack.at in plan.path else len(plan.path)
    _draw(marks, scenery, plan.path[reached:], Span(glyph, "dim warn on lit"))
    _draw(marks, scenery, plan.path[:reached], Span(glyph, "bold warn on lit"))
    if plan.bounce:
        _draw(marks, scenery, plan.bounce, Span(line_glyph(attack.at, plan.bounce[-1]), "bold civilian on lit"))


def _is_an_arc(plan: Plan) -> bool:
    return plan.declared.mode.shape is Shape.SHOT and not plan.declared.world.board[plan.declared.at].bursts


def _draw(marks: Marks, scenery: Scenery, cells: Iterable[Cell], look: Span) -> None:
    """Terrain keeps its glyph, and takes only the tint."""
    paper = look.ink.rpartition(" on ")[2]
    for x, y in cells:
        if scenery.is_bare((x, y)):
            marks[x, y] = look
        elif not scenery.board[x, y].opaque:
            under = scenery.row(y)[x]
            marks[x, y] = Span(under.text, f"{under.ink} on {paper}")
