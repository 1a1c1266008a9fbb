"""The battle's widgets, laid out for the terminal's size and filled from what the player has chosen."""

from collections.abc import Callable
from functools import cache
from itertools import accumulate
from math import inf
from pathlib import Path

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget

from gunfight.data.record import Record
from gunfight.engine.state.commands import Illegal
from gunfight.match.log.lines import Line, Tone
from gunfight.tui.battle.control import KeyNames
from gunfight.tui.battle.field import bars
from gunfight.tui.battle.field.battle_map import BattleMap, zoom_for_a_fight
from gunfight.tui.battle.field.log_tail import log_tail
from gunfight.tui.battle.field.marks import layers_for
from gunfight.tui.battle.field.overlays import Overlay
from gunfight.tui.battle.field.roster import roster
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.side_card import side_card
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.card import Need
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.sprites import ZOOMS, in_small
from gunfight.tui.parts.text import Row, Span, fitted, wrapped

_BARS, _LEAST_LOG = 3, 3
_LEAST_CARD, _NARROW_CARD, _WIDE_CARD, _ROSTER = 18, 28, 36, 35
_WIDE_SCREEN = 100
_SHORT_CARD, _FULL_CARD = 14, 21
"""In lines."""


class Tableau(Record):
    """All that the field shows."""

    selection: Selection
    scenery: Scenery
    title: str
    lines: list[Line]
    notice: list[Row]
    footer: Row
    keys: KeyNames
    briefing: str = ""
    alarms: tuple[Line, ...] = ()


class Field(Widget):
    DEFAULT_CSS = Path(__file__).with_name("field.tcss").read_text("utf-8")

    def __init__(self, board_size: tuple[int, int]) -> None:
        super().__init__()
        self.map, self._board_size = BattleMap(), board_size
        self.head, self.foot = Panel("field-header", "on bar"), Panel("field-footer", "on bar")
        self.card, self.roster = Panel("field-card", ruled=True), Panel("field-roster", ruled=True)
        self.order, self.tail = Panel("field-order"), Panel("field-log")
        self._body = Horizontal(self.map, self.card, self.roster, id="field-body")
        self._listed: object = None
        self._logged: object = None
        self._roster_in: Callable[[int], list[Row]] = lambda lines: []
        """The roster, for so many lines under the card."""

    def compose(self) -> ComposeResult:
        yield from (self.head, self._body, self.order, self.tail, self.foot)

    def arrange_for(self, width: int, height: int) -> None:
        """The map is served first, then the card and the roster. The log has what is left, up to a sixth."""
        most_lines = height - _BARS - _LEAST_LOG
        zoom = self.map.chosen_zoom or zoom_for_a_fight(self._board_size, width - _NARROW_CARD, most_lines)
        columns, lines = self._board_size[0] * zoom.columns, self._board_size[1] * zoom.lines
        self._body.styles.height = max(1, min(most_lines, max(lines, _FULL_CARD, height - _BARS - height // 6)))
        spare = width - columns
        card = _WIDE_CARD if spare < _NARROW_CARD else min(spare, _WIDE_CARD)
        self.card.styles.width = min(card if width >= _WIDE_SCREEN else _NARROW_CARD, width // 2)
        self.roster.display = width >= _WIDE_SCREEN and spare >= _WIDE_CARD + _ROSTER
        self.roster.styles.width = _ROSTER

    def zoom_by(self, step: int) -> None:
        """Closer for 1, and farther off for -1. Call `arrange_for` afterwards."""
        wanted = ZOOMS.index(self.map.zoom) + step
        if wanted not in range(len(ZOOMS)):
            raise Illegal(f"The map is as {'large' if step > 0 else 'small'} as it goes.")
        self.map.chosen_zoom = ZOOMS[wanted]
        self.map.forget_the_mouse()

    def show(self, tableau: Tableau) -> None:
        selection, scenery = tableau.selection, tableau.scenery
        self.map.draw(scenery, layers_for(selection, scenery), selection.cursor)
        if self._listed != (listed := (scenery, self.head.room, self.card.room, self.roster.room)):
            self._listed = listed
            self._show_what_stays(tableau)
        self.head.show([bars.header(selection.view, tableau.title, selection.cursor, tableau.keys, self.head.room[0])])
        self._show_card(tableau)
        self._show_log(tableau)
        self.foot.show([tableau.footer])

    def blank(self) -> None:
        self._listed = self._logged = None
        self.map.start_afresh()
        for panel in self.query(Panel):
            panel.show([])

    def _show_what_stays(self, tableau: Tableau) -> None:
        """These do not follow the cursor."""
        view, tokens, width = tableau.selection.view, tableau.scenery.tokens, self.head.room[0]
        self.order.show([bars.turn_order(view, tokens, width)])
        panel = self.roster if self.roster.display else self.card
        everyone = roster(view, tokens, tableau.selection.fighter, text_width(panel))
        if self.roster.display:
            self.roster.show(everyone.rows(self.roster.room[1]))
        least = inf if self.roster.display else everyone.height(Need.VITAL)
        self._roster_in = cache(lambda lines: everyone.rows(lines) if lines >= least else [])

    def _show_card(self, tableau: Tableau) -> None:
        """A roster that has no column of its own goes at the foot of a tall card."""
        lines = self.card.room[1]
        card = side_card(tableau.selection, tableau.scenery, tableau.briefing, tableau.keys, text_width(self.card))
        rows = card.rows(lines)
        below = lines - max(len(rows) + 1, _SHORT_CARD)
        if lines > _FULL_CARD and (listed := self._roster_in(below)):
            rows += [*[[]] * (lines - len(rows) - len(listed)), *listed]
        self.card.show(rows)

    def _show_log(self, tableau: Tableau) -> None:
        width, height = self.tail.outer_size
        if self._logged == (logged := (tableau.lines, tableau.alarms, tableau.notice, width, height)):
            return
        alarms = _those_that_fit(tableau.alarms, width)
        self._logged, below = logged, _alarm_rows(alarms, width) + tableau.notice
        height -= len(below)
        tail = log_tail(_untold(tableau.lines, alarms), width, height)
        self.tail.show([*tail, *[[]] * (height - len(tail)), *below[max(0, -height) :]])


def text_width(panel: Panel) -> int:
    """A wide panel keeps a column clear at its right."""
    columns = panel.room[0]
    return max(_LEAST_CARD, columns - 1 if columns > _NARROW_CARD else columns)


def _those_that_fit(alarms: tuple[Line, ...], width: int) -> tuple[Line, ...]:
    """The first, and as many more as the row holds whole. The log tells the rest."""
    ends = accumulate(cell_len(alarm.text) + 2 for alarm in alarms)
    return alarms[: max(1, sum(end <= width + 1 for end in ends))]


def _untold(lines: list[Line], alarms: tuple[Line, ...]) -> list[Line]:
    """With a blank for each fall that the alarm tells. The rest keep their places, which a click goes by."""
    lines = list(lines)
    for alarm in alarms:
        same = [index for index, line in enumerate(lines) if line.text[:-1] == alarm.text[:-1].removeprefix("Rout: ")]
        if same:
            lines[same[-1]] = Line("", Tone.QUIET)
    return lines


def _alarm_rows(alarms: tuple[Line, ...], width: int) -> list[Row]:
    """One bright row for the latest falls and routs, if there are any."""
    if not alarms:
        return []
    paper = "bad" if alarms[0].tone is Tone.BAD else "good"
    return [[Span(fitted(" " + "  ".join(alarm.text for alarm in alarms), width), f"bold page on {paper}")]]


def notice_rows(trouble: str, overlay: Overlay | None, advice: str, width: int) -> list[Row]:
    if trouble:
        return wrapped(trouble, width, "bold bad", indent=" ")[:2]
    if overlay:
        keys = [span for look, name in overlay.keys for span in (Span("  "), *in_small(look), Span(f" {name}"))]
        return [[Span(f" {overlay.title}", "bold"), *keys]]
    return wrapped(advice, width, "italic friend", indent=" ")
