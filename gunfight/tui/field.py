"""The battle's widgets, laid out for the terminal's size and filled from the desk."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget

from gunfight.match.lines import Line
from gunfight.tui import bars
from gunfight.tui.log_page import log_tail
from gunfight.tui.map_view import MapView
from gunfight.tui.marks import desk_marks
from gunfight.tui.overlays import Overlay
from gunfight.tui.panel import Panel
from gunfight.tui.roster import roster
from gunfight.tui.seat import Seat
from gunfight.tui.side_card import side_card
from gunfight.tui.text import Row, Span, wrapped

_BARS, _LEAST_LOG, _ROOMY_LOG, _ROOMY_CARD = 3, 3, 6, 23
_LEAST_CARD, _NARROW_CARD, _WIDE_CARD, _ROSTER = 18, 28, 35, 31


class Field(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.map = MapView()
        self.head, self.foot = Panel("header", "on bar"), Panel("footer", "on bar")
        self.card, self.roster = Panel("card"), Panel("roster")
        self.order, self.tail = Panel("order"), Panel("log")

    def compose(self) -> ComposeResult:
        yield self.head
        yield Horizontal(self.map, self.card, self.roster, id="body")
        yield from (self.order, self.tail, self.foot)

    def arrange_for(self, width: int, height: int, map_width: int, map_height: int) -> None:
        """The map is served first, then the card, the log and the roster."""
        room = height - _BARS - (_ROOMY_LOG if height >= 32 else _LEAST_LOG)
        self.query_one("#body").styles.height = max(1, min(room, max(map_height, _ROOMY_CARD)))
        card = _WIDE_CARD if width >= 100 else _NARROW_CARD
        self.card.styles.width = min(card, width // 2)
        self.roster.display = card == _WIDE_CARD and width - card - _ROSTER >= min(2 * map_width, 100)
        self.roster.styles.width = _ROSTER

    def show(self, seat: Seat, refusal: str, advice: str) -> None:
        desk, scenery, width = seat.desk, seat.scenery, self.size.width
        self.head.show([bars.header(desk.view, seat.match.saved.title, width)])
        self.map.draw(scenery, desk_marks(desk, scenery), desk.cursor)
        card = side_card(desk, scenery.tokens, seat.briefing, max(self.card.size.width, _LEAST_CARD))
        self.card.show(card.rows(self.card.size.height))
        if self.roster.display:
            known = roster(desk.view, scenery.tokens, desk.fighter, max(self.roster.size.width, _LEAST_CARD))
            self.roster.show(known.rows(self.roster.size.height))
        self.order.show([bars.turn_order(desk.view, scenery.tokens, width)])
        self._show_log(seat.lines, _notice(refusal or seat.autosave.trouble, scenery.overlay, advice, width))
        watching = not seat.match.humans and not seat.match.ending
        self.foot.show([bars.footer(desk, width, watching=watching, can_undo=seat.match.can_undo)])

    def _show_log(self, lines: list[Line], notice: list[Row]) -> None:
        height = self.tail.size.height - len(notice)
        tail = log_tail(lines, self.size.width, height)
        self.tail.show([*tail, *[[]] * (height - len(tail)), *notice])


def _notice(trouble: str, overlay: Overlay | None, advice: str, width: int) -> list[Row]:
    if trouble:
        return wrapped(trouble, width, "bold bad", indent=" ")[:2]
    if overlay:
        keys = [span for look, name in overlay.keys for span in (Span("  "), look, Span(f" {name}"))]
        return [[Span(f" {overlay.title}", "bold"), *keys]]
    return [[Span(f" {advice}", "italic friend")]] if advice else []
