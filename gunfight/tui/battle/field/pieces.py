"""Fighters as they stand on the map. The closer the zoom, the more they show of their health and state."""

from functools import lru_cache, partial
from math import ceil

from rich.cells import cell_len

from gunfight.data.record import Record
from gunfight.engine.queries.fighters import health_left, is_pinned
from gunfight.engine.state.components import Aim, Cone, Identity, Overwatch, Position
from gunfight.engine.state.world import Id
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.parts.sprites import SOLID, Sprite, Tile, Zoom
from gunfight.tui.parts.text import Span

_LEVELS = "▁▂▃▄▅▆▇"


class State(Record):
    """What a fighter is doing, in two columns and in six."""

    brief: str = ""
    word: str = ""
    ink: str = ""


_READY = "bold page on bright"
PINNED = State("!!", "PINNED", "bold page on warn")
WATCHING = State("◎", "WATCH◎", _READY)
_SUPPRESSING = State("∷", "FIRING", _READY)


class Health(Record):
    left: int
    full: int
    lost: int
    """Since the player last gave a command."""


class Piece(Record):
    """Someone on the map, whether in sight, remembered or fallen."""

    token: Span
    """All that shows at the smallest zoom."""
    heading: str
    """What shows in its place when there is room for `state` beside it."""
    name: str = ""
    state: State = State()
    health: Health | None = None

    def tile(self, ink: str = "") -> Tile:
        """`ink` is for picking them out, in place of their own."""
        return _tile(self, ink or self.token.ink)


def standing(tokens: Tokens, fighter: Id, *, chosen: bool = False, lost: int = 0) -> Piece:
    rules, world = tokens.view.rules, tokens.world
    full = rules.health(world.get(fighter, rules.sheet_type))
    health = Health(max(0, health_left(rules, world, fighter)), full, lost)
    heading = tokens.label(fighter) + ("▾" if world.get(fighter, Position).down else "▴")
    name = world.get(fighter, Identity).name
    return Piece(tokens.token(fighter, chosen=chosen), heading, name, _state(tokens, fighter), health)


def remembered(tokens: Tokens, fighter: Id) -> Piece:
    state = PINNED if is_pinned(tokens.world, fighter) else State(word="unseen")
    return Piece(tokens.remembered(fighter), tokens.label(fighter) + "?", state=state)


def bleeding(token: Span) -> Piece:
    """The token ends in the rounds that they have left."""
    return Piece(token, token.text, state=State(word="BLEEDS"), health=Health(0, 1, 1))


def fallen(role: str) -> Piece:
    return Piece(Span("† ", f"bold {role}"), "†", state=State(word=" out"))


def aiming(target: str) -> State:
    return State(f"→{target}"[-2:], f"AIM→{target}", _READY)


def _state(tokens: Tokens, fighter: Id) -> State:
    world = tokens.world
    if is_pinned(world, fighter):
        return PINNED
    if aim := world.find(fighter, Aim):
        return aiming(tokens.label(aim.target))
    if world.find(fighter, Overwatch):
        return WATCHING
    return _SUPPRESSING if world.owned_by(fighter, Cone) else State()


@lru_cache(maxsize=1024)
def _tile(piece: Piece, ink: str) -> Tile:
    plate = Sprite(partial(_plate, piece), ink, hides=True)
    badge = Sprite(partial(_badge, piece), piece.state.ink)
    return plate, badge, *(_gauge(piece.health) if piece.health else ())


def _plate(piece: Piece, zoom: Zoom) -> list[str]:
    """Who it is. With three lines, also their hit points, and their state or else their name."""
    if zoom.lines == 1:
        lines = [piece.token.text]
    elif zoom.lines == 2:
        has_room = zoom.columns > 3 and not piece.state.brief
        lines = [piece.heading.center(zoom.columns) if has_room else piece.heading, ""]
    else:
        points = str(min(piece.health.left, 999)) if piece.health and piece.health.left else ""
        name = piece.name if all(cell_len(letter) == 1 for letter in piece.name) else ""
        lines = [piece.heading + points.rjust(zoom.columns - len(piece.heading)), piece.state.word or name, ""]
    return [line.ljust(zoom.columns)[: zoom.columns].replace(" ", SOLID) for line in lines]


def _badge(piece: Piece, zoom: Zoom) -> list[str]:
    """Their state, in a color of its own. It never covers their label."""
    state = piece.state
    if not state.ink:
        return []
    if zoom.lines == 1:
        return [" !"] if piece.token.text.endswith("!") else []
    if zoom.lines == 2:
        # Whom they are aiming at matters more than their stance.
        room = zoom.columns - len(piece.heading) + state.brief.startswith("→")
        return [state.brief[-room:].rjust(zoom.columns)] if room > 0 else []
    return ["", state.word.ljust(zoom.columns, SOLID)]


def _gauge(health: Health) -> Tile:
    """A bar under the fighter, with a cross for each part just lost. With no line for it, one upright glyph."""
    share, before = min(health.left / health.full, 1), min((health.left + health.lost) / health.full, 1)
    color = "good" if share > 0.5 else "warn" if share > 0.25 else "bad"

    def bar(glyph: str, part: float) -> Sprite:
        def drawing(zoom: Zoom) -> list[str]:
            return [""] * (zoom.lines - 1) + [glyph * _parts(part, zoom.columns)] if zoom.lines > 1 else []

        return Sprite(drawing, {"□": "faint", "×": "bold bad", "■": color}[glyph] + " on page")

    def upright(zoom: Zoom) -> list[str]:
        return ["  " + _LEVELS[max(0, _parts(share, len(_LEVELS)) - 1)]] if zoom == (3, 1) else []

    return bar("□", 1), bar("×", before), bar("■", share), Sprite(upright, f"{color} on page")


def _parts(share: float, parts: int) -> int:
    """A bar is full only for someone unhurt, and empty only for someone with nothing left."""
    return parts if share >= 1 else min(ceil(share * parts), parts - 1)
