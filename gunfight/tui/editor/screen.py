"""The editor: keys and the mouse become changes to a draft."""

import re
from collections.abc import Callable
from copy import deepcopy
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from gunfight.ai.levels import DEFAULT_LEVEL
from gunfight.data.errors import Mistake
from gunfight.data.names import slug
from gunfight.engine.offers import Kit, Loadout
from gunfight.engine.ruleset import Rules
from gunfight.files.deployment import deploy
from gunfight.files.draft import Draft, Place
from gunfight.files.house_rules import DEFAULT_RULES, load_rules
from gunfight.files.kinds import title_of
from gunfight.grid import drawing
from gunfight.grid.terrain import DEPLOYMENT, Cell
from gunfight.lab.batch import Batch, Variant
from gunfight.lab.findings import Findings
from gunfight.match.match import Match
from gunfight.match.rematch import fresh_seed
from gunfight.tui.battle.controls import STEPS
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.editor.canvas import Canvas, look_of, room_words, sight_marks
from gunfight.tui.editor.goals_form import GoalsForm
from gunfight.tui.editor.panels import FOOTER, GLYPHS, HELP, TOOLS, palette
from gunfight.tui.editor.saving import Saver
from gunfight.tui.lab.batch_page import BatchPage
from gunfight.tui.menus.kit import KitForm
from gunfight.tui.parts.pages import Ask, Notice, key_of
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.shell import Workbench, shell_of
from gunfight.tui.parts.text import Span, key_bar, wrapped

_BATCH_FIGHTS = 100


class Editor(Workbench):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft, self.tool, self.glyph, self.shows_sight = draft, "brush", "#", False
        self.cursor: Cell = draft.map.board.width // 2, draft.map.board.height // 2
        self._stroke: list[Cell] = []
        self._carried: Place | None = None
        self._message, self._read = Span(""), ""

    @property
    def unsaved(self) -> bool:
        return self.draft.changed

    def compose(self) -> ComposeResult:
        yield Panel("header", "on bar")
        yield Horizontal(Canvas(), Panel("palette"), id="form")
        yield from (Panel("status"), Panel("footer", "on bar"))

    def on_mount(self) -> None:
        self._saver = Saver(self.app, self.draft, self.attempt)

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.attempt(partial(self._press, key_of(event)))

    def on_panel_chosen(self, message: Panel.Chosen) -> None:
        self.attempt(partial(self._press, message.choice))

    def on_map_view_scrolled(self, message: Canvas.Scrolled) -> None:
        self.attempt(partial(self._point_at, (self.cursor[0] + message.step[0], self.cursor[1] + message.step[1])))

    def on_canvas_stroked(self, message: Canvas.Stroked) -> None:
        """While sight is shown or a fighter is carried, the mouse only points."""
        self._point_at(message.cell)
        starts = message.phase == "down" and message.cell in self.draft.map.board and not self.shows_sight
        self.attempt(self._draw if starts or (message.phase == "up" and self._stroke) else lambda: None)

    def attempt(self, deed: Callable[[], str | None]) -> None:
        try:
            self._message = Span(deed() or "", "good")
        except Mistake as mistake:
            self._message = Span(str(mistake), "bold bad")
        except OSError as error:
            self._message = Span(f"It could not be saved: {error.strerror}.", "bold bad")
        self.redraw()

    def redraw(self) -> None:
        if not self.is_attached or not self.query("#palette"):
            return
        draft, board, panels = self.draft, self.draft.map.board, {panel.id: panel for panel in self.query(Panel)}
        self._catch_up()
        marks = sight_marks(board, self.cursor) if self.shows_sight else {}
        marks |= dict.fromkeys(self._covered(), look_of(self.glyph, "reach"))
        marks |= {cell: self._token(side) for cell, (side, _) in self._fighters.items()}
        under = marks[self.cursor].text if self.cursor in self._fighters else "[]"
        marks[self.cursor] = Span(under, "bold reverse key on page")
        self.query_one(Canvas).paint(board, lambda y: [*map(look_of, board.rows[y])], marks, self.cursor)
        kind, name = "scenario" if draft.is_scenario else "map", draft.table.get("name") or title_of(draft.source)
        about = f" · {kind} · {board.width}x{board.height} · {self.cursor[0]},{self.cursor[1]}"
        panels["header"].show(
            [[Span(f" {name}", "bold bright"), Span(about + " · not saved" * draft.changed, "quiet")]]
        )
        panels["palette"].show(palette(self.tool, self.glyph, *panels["palette"].size))
        said = self._message if self._message.text else self._status()
        panels["status"].show(wrapped(said.text, self.size.width - 1, said.ink, indent=" "))
        panels["footer"].show([key_bar(FOOTER, self.size.width)])

    def _catch_up(self) -> None:
        if self._read != self.draft.text:
            self._read, self._fighters, self._problem = self.draft.text, self.draft.fighters(), ""
            self._stroke, self._carried = [], None
            self._point_at(self.cursor)
            try:
                self.draft.scenario()
            except Mistake as mistake:
                self._problem = str(mistake).splitlines()[0].split(": ", 1)[-1]

    def _token(self, side: int) -> Span:
        civilians = [slug(other.get("control", "")) == "civilian" for other in self.draft.sides]
        number = civilians[: side + 1].count(False)
        label, role = ("c", "civilian") if civilians[side] else (number, "friend" if number == 1 else "enemy")
        return Span(f"{label}▴", f"bold token on {role}-paper")

    def _status(self) -> Span:
        if self._stroke or self._carried:
            return Span("Move the cursor, and press Enter to finish. Esc calls it off.", "friend")
        if self.shows_sight:
            rules = self._rules()
            pierces = rules.bullet(rules.weapon(Loadout("rifle"), rules.sheet(Kit(), "", ""))).pierces
            room = room_words(self.draft.map.board, self.cursor, pierces, rules.common.ricochet.room_square_feet)
            return Span(f"In sight, with s soft, h half and S slit cover. {room}", "friend")
        problem = f"Not yet playable: {self._problem}" if self._problem else ""
        if place := self._fighters.get(self.cursor):
            name = self.draft.sides[place[0]]["fighter"][place[1]].get("name", "This one")
            return Span(f"{name}: e equips, m moves and x removes. {problem}", "warn" if problem else "")
        return Span(problem, "warn")

    def _rules(self) -> Rules:
        try:
            return self.draft.scenario().rules.build()
        except Mistake:
            return load_rules(DEFAULT_RULES).build()

    def _press(self, key: str) -> str | None:
        if key in STEPS:
            self._point_at((self.cursor[0] + STEPS[key][0], self.cursor[1] + STEPS[key][1]))
        elif key in TOOLS:
            self.tool, self._stroke = TOOLS[key], []
        elif key in ("tab", "]", "shift+tab", "["):
            self.glyph = GLYPHS[(GLYPHS.index(self.glyph) + (1 if key in ("tab", "]") else -1)) % len(GLYPHS)]
        elif key == "i" or key.startswith("glyph:"):
            self.glyph = key.removeprefix("glyph:") if key[1:] else self.draft.map.board[self.cursor].glyph
        elif key in (*DEPLOYMENT, "c"):
            self.draft.place(None if key == "c" else int(key) - 1, self.cursor)
        elif key in (deeds := self._deeds()):
            said = deeds[key]()
            return said if isinstance(said, str) else None
        return None

    def _deeds(self) -> dict[str, Callable[[], object]]:
        draft, push, board = self.draft, self.app.push_screen, self.draft.map.board
        return {
            "enter": self._draw,
            "space": lambda: draft.paint([self.cursor], self.glyph),
            "escape": self._back,
            "e": self._equip,
            "m": lambda: setattr(self, "_carried", self._pointed()),
            "x": lambda: draft.dismiss(self._pointed()),
            "g": lambda: push(GoalsForm(draft)),
            "z": lambda: push(Ask("New size", about=f"It is {board.width}x{board.height}."), self._resize),
            "v": lambda: setattr(self, "shows_sight", not self.shows_sight),
            "u": partial(draft.step, -1),
            "U": partial(draft.step, 1),
            "P": lambda: push(BattleScreen(Match.start(deploy(draft.scenario()), fresh_seed()))),
            "B": self._simulate,
            "s": self._saver.save,
            "S": self._saver.save_as,
            "?": lambda: push(Notice("The editor's keys", HELP)),
            "q": self.app.exit,
        }

    def _point_at(self, cell: Cell) -> None:
        board = self.draft.map.board
        self.cursor = min(max(cell[0], 0), board.width - 1), min(max(cell[1], 0), board.height - 1)
        self._stroke += drawing.line(self._stroke[-1], self.cursor) if self._stroke else []

    def _covered(self) -> list[Cell]:
        shape = {"line": drawing.line, "rect": drawing.rectangle}.get(self.tool)
        return shape(self._stroke[0], self.cursor) if shape and self._stroke else self._stroke

    def _draw(self) -> None:
        if self._carried:
            self.draft.change({"at": list(self.cursor)}, *self._carried)
            self._carried = None
        elif self.tool == "fill":
            self.draft.paint(drawing.flood(self.draft.map.board, self.cursor), self.glyph)
        elif self._stroke:
            cells, self._stroke = self._covered(), []
            self.draft.paint(cells, self.glyph)
        else:
            self._stroke = [self.cursor]

    def _back(self) -> None:
        if self._stroke or self._carried or self.shows_sight:
            self._stroke, self._carried, self.shows_sight = [], None, False
        else:
            shell_of(self).unless_work_is_lost(self._leave)

    def _leave(self) -> None:
        self.dismiss()

    def _pointed(self) -> Place:
        if self.cursor not in self._fighters:
            raise Mistake("Put the cursor on a fighter first.")
        return self._fighters[self.cursor]

    def _equip(self) -> None:
        side, number = self._pointed()
        was = self.draft.sides[side]["fighter"][number]
        kit = deepcopy(was)

        def keep(_: object) -> None:
            changes = {key: value for key, value in kit.items() if value != was.get(key)}
            self.attempt(partial(self.draft.change, changes, side, number))

        self.app.push_screen(KitForm([kit], self._rules()), keep)

    def _resize(self, written: str | None) -> None:
        def resize() -> None:
            if not (size := re.fullmatch(r"(\d{1,6})\D+(\d{1,6})", written or "")):
                raise Mistake("Give a width and a height, such as 40x26.")
            self.draft.resize(int(size[1]), int(size[2]))

        self.attempt(resize if written else lambda: None)

    def _simulate(self) -> None:
        scenario = self.draft.scenario()
        batch = Batch(scenario, (Variant(scenario.rules),), range(_BATCH_FIGHTS), (DEFAULT_LEVEL,))
        self.app.push_screen(BatchPage(Findings(batch)))
