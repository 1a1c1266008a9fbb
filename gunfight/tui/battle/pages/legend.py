"""What the marks on the map mean, for the rules and the terrain in play, at the zoom in use."""

from gunfight.data.names import spoken
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import ActionKind
from gunfight.engine.state.components import Cloud, Goal, Side
from gunfight.grid.terrain import Cover
from gunfight.tui.battle.field import pieces, symbols
from gunfight.tui.battle.field.lines import Stroke, line_marks
from gunfight.tui.battle.field.marks import OWN_COVER, THEIR_COVER
from gunfight.tui.battle.field.pieces import Health, Piece, State
from gunfight.tui.battle.field.scenery import ENEMY_AIM, shot_stroke
from gunfight.tui.battle.offers import possible_actions
from gunfight.tui.parts.sprites import Tile, Zoom, drawn
from gunfight.tui.parts.terrain import tile_named
from gunfight.tui.parts.text import Row, Span, fitted

_WORDS_WIDTH = 22


def legend_rows(view: View, zoom: Zoom, width: int) -> list[Row]:
    names = sorted(set(view.world.board.layer("name").ravel().tolist()))
    entries = _marks(view) + [(tile_named(name), spoken(name)) for name in names]
    across = max(1, width // (zoom.columns + _WORDS_WIDTH + 1))
    rows: list[Row] = []
    for start in range(0, len(entries), across):
        lines: list[Row] = [[] for _ in range(zoom.lines)]
        for tile, words in entries[start : start + across]:
            for y, spans in enumerate(drawn(tile, zoom)):
                lines[y] += [*spans, Span(fitted("" if y else f" {words}", _WORDS_WIDTH + 1))]
        rows += [*lines, []] if zoom.lines > 1 else lines
    return rows


def _marks(view: View) -> list[tuple[Tile, str]]:
    shared, world, wall = view.rules.shared, view.world, tile_named("low wall")
    can_aim = any(action.kind is ActionKind.AIM for action in possible_actions(view))
    has_civilians = any(not side.fights for _, side in world.all(Side))
    entries = [
        (True, _fighter("R▴", "friend"), "yours, up"),
        (True, _fighter("1▾", "enemy", health=Health(8, 20, 8)), "an enemy, down"),
        (has_civilians, _fighter("c▴", "civilian"), "a civilian"),
        (shared.overwatch.enabled, _fighter("1◎", "enemy", "1▴", pieces.WATCHING), "on overwatch"),
        (can_aim, _fighter("1+", "enemy", "1▴", pieces.aiming("R")), "aiming"),
        (can_aim, _line(ENEMY_AIM), "an enemy's aim"),
        (shared.suppression.takes_action, _fighter("1!", "enemy", "1▾", pieces.PINNED), "pinned"),
        (world.setup.fog, Piece(Span("1?", "bold enemy on bar"), "1?").tile(), "last seen here"),
        (
            shared.first_aid.enabled,
            pieces.bleeding(Span("R2", "bold reverse bad on page")).tile(),
            "rounds left to live",
        ),
        (world.setup.fog, symbols.NOISE, "gunfire heard"),
        (True, pieces.fallen("enemy").tile(), "out of the fight"),
        (True, symbols.footprint("→", "enemy"), "they just walked here"),
        (True, _line(shot_stroke("enemy")), "they just fired here"),
        (True, symbols.REACH, "within a move"),
        (True, wall + symbols.shield(Cover.HALF, (1, 0), OWN_COVER), "covers you: half"),
        (True, wall + symbols.shield(Cover.HALF, (-1, 0), THEIR_COVER), "covers the target"),
        (world.board.marked("&"), tile_named("brush") + symbols.shield(Cover.SOFT, (1, 0), OWN_COVER), "soft cover"),
        (
            world.board.marked(":"),
            tile_named("firing slit") + symbols.shield(Cover.SLIT, (1, 0), OWN_COVER),
            "slit cover",
        ),
        (shared.suppression.enabled, symbols.ZONE, "under automatic fire"),
        (True, symbols.AREA, "cone or blast"),
        (shared.ricochet.enabled, symbols.HARD_FLOOR, "hard room"),
        (shared.ricochet.enabled, symbols.ROOM, "this fire ricochets"),
        (any(goal.hold for _, goal in world.all(Goal)), symbols.HOLDING_GROUND, "holds the objective"),
        (shared.smoke.enabled or world.all(Cloud), symbols.SMOKE, "smoke"),
        (shared.overwatch.enabled, symbols.DRAWS_FIRE, "the walk draws fire"),
        (True, symbols.BLOCKED, "blocks the shot"),
    ]
    return [(tile, words) for applies, tile, words in entries if applies]


def _fighter(
    token: str, role: str, heading: str = "", state: State | None = None, health: Health | None = None
) -> Tile:
    span = Span(token, f"bold token on {role}-paper")
    return Piece(span, heading or token, state=state or State(), health=health or Health(20, 20, 0)).tile()


def _line(stroke: Stroke) -> Tile:
    return line_marks((0, 0), (2, 0), [(1, 0)], stroke)[1, 0]
