"""The battle's widgets, laid out for the terminal's size and filled from the desk."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget

from gunfight.data.record import Record
from gunfight.match.log.lines import Line, Tone
from gunfight.tui.battle.field import bars
from gunfight.tui.battle.field.battle_map import BattleMap
from gunfight.tui.battle.field.marks import desk_marks
from gunfight.tui.battle.field.overlays import Overlay
from gunfight.tui.battle.field.roster import roster
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.side_card import side_card
from gunfight.tui.battle.pages.log import log_tail
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.text import Row, Span, fitted, wrapped

_BARS, _LEAST_LOG, _ROOMY_LOG, _ROOMY_CARD = 3, 3, 6, 23
_LEAST_CARD, _NARROW_CARD, _WIDE_CARD, _ROSTER = 18, 28, 35, 31


class Tableau(Record):
    """All that the field shows."""

    selection: Selection
    scenery: Scenery
    title: str
    lines: list[Line]
    notice: list[Row]
    footer: Row
    briefing: str = ""


class Field(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.map = BattleMap()
        self.head, self.foot = Panel("header", "on bar"), Panel("footer", "on bar")
        self.card, self.roster = Panel("card", ruled=True), Panel("roster", ruled=True)
        self.order, self.tail = Panel("order"), Panel("log")
        self._listed: object = None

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

    def show(self, tableau: Tableau) -> None:
        selection, scenery, width = tableau.selection, tableau.scenery, self.outer_size.width
        self.head.show([bars.header(selection.view, tableau.title, width)])
        self.map.draw(scenery, desk_marks(selection, scenery), selection.cursor)
        columns, lines = self.card.room
        self.card.show(side_card(selection, scenery, tableau.briefing, max(columns, _LEAST_CARD)).rows(lines))
        # These do not follow the cursor.
        if self._listed != (listed := (scenery, self.outer_size, self.roster.room)):
            self._listed = listed
            self._show_fighters(selection, scenery)
        self._show_log(tableau.lines, tableau.notice)
        self.foot.show([tableau.footer])

    def blank(self) -> None:
        self._listed = None
        for panel in self.query(Panel):
            panel.show([])

    def _show_fighters(self, selection: Selection, scenery: Scenery) -> None:
        if self.roster.display:
            columns, lines = self.roster.room
            self.roster.show(
                roster(selection.view, scenery.tokens, selection.fighter, max(columns, _LEAST_CARD)).rows(lines)
            )
        self.order.show([bars.turn_order(selection.view, scenery.tokens, self.outer_size.width)])

    def _show_log(self, lines: list[Line], notice: list[Row]) -> None:
        height = self.tail.outer_size.height - len(notice)
        tail = log_tail(lines, self.outer_size.width, height)
        self.tail.show([*tail, *[[]] * (height - len(tail)), *notice[max(0, -height) :]])


def alarm_rows(alarms: list[Line], width: int) -> list[Row]:
    """One bright row for the latest falls and routs, if there are any."""
    if not alarms:
        return []
    paper = "bad" if alarms[0].tone is Tone.BAD else "good"
    return [[Span(fitted(" " + "  ".join(alarm.text for alarm in alarms), width), f"bold page on {paper}")]]


def notice_rows(trouble: str, overlay: Overlay | None, advice: str, width: int) -> list[Row]:
    if trouble:
        return wrapped(trouble, width, "bold bad", indent=" ")[:2]
    if overlay:
        keys = [span for look, name in overlay.keys for span in (Span("  "), look, Span(f" {name}"))]
        return [[Span(f" {overlay.title}", "bold"), *keys]]
    return wrapped(advice, width, "italic friend", indent=" ")
