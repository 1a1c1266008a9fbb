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
from gunfight.data.names import coordinates
from gunfight.engine.ruleset.offers import Loadout, Profile
from gunfight.engine.ruleset.protocol import Rules
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import DEFAULT_RULES, load_rules
from gunfight.files.disk.folders import BUNDLED
from gunfight.files.disk.kinds import title_of
from gunfight.files.editing.draft import Draft, Place, is_civilian
from gunfight.grid.terrain import DEPLOYMENT, Cell
from gunfight.lab.batch import Batch, Variant
from gunfight.lab.findings import Findings
from gunfight.match.match import Match
from gunfight.match.rematch import fresh_seed
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.editor.canvas import Canvas, ground_row, room_words, sight_marks, wet_paint
from gunfight.tui.editor.goals_form import GoalsForm
from gunfight.tui.editor.panels import FOOTER, GLYPHS, HELP, TOOLS, palette
from gunfight.tui.editor.pen import Pen
from gunfight.tui.editor.saving import Saver
from gunfight.tui.lab.batch_page import BatchPage
from gunfight.tui.menus.kit import KitForm
from gunfight.tui.parts.keys import STEPS, key_of
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.questions import Ask, Notice
from gunfight.tui.parts.shell import Workbench, shell_of
from gunfight.tui.parts.sprites import CURSOR, POINTED_AT, Tile, lettered
from gunfight.tui.parts.text import Span, key_bar, wrapped

_BATCH_FIGHTS = 100


class Editor(Workbench):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft, self.pen, self.shows_sight = draft, Pen(draft), False
        self._message, self._read = Span(""), ""

    @property
    def unsaved(self) -> bool:
        return self.draft.changed

    def compose(self) -> ComposeResult:
        yield Panel("header", "on bar")
        yield Horizontal(Canvas(), Panel("palette", ruled=True), id="form")
        yield from (Panel("status"), Panel("footer", "on bar"))

    def on_mount(self) -> None:
        self._saver = Saver(self.app, self.draft, self.attempt)

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.attempt(partial(self._press, key_of(event)))

    def on_panel_chosen(self, message: Panel.Chosen) -> None:
        self.attempt(partial(self._press, message.choice))

    def on_map_view_scrolled(self, message: Canvas.Scrolled) -> None:
        self.attempt(partial(self.pen.nudge, message.step))

    def on_canvas_stroked(self, message: Canvas.Stroked) -> None:
        """While sight is shown or a fighter is carried, the mouse only points."""
        self.pen.point_at(message.cell)
        starts = message.phase == "down" and message.cell in self.draft.map.board and not self.shows_sight
        self.attempt(self.pen.press if starts or (message.phase == "up" and self.pen.stroke) else lambda: None)

    def attempt(self, deed: Callable[[], str | None]) -> None:
        try:
            self._message = Span(deed() or "", "good")
        except Mistake as mistake:
            self._message = Span(str(mistake), "bold bad")
        except OSError as error:
            self._message = Span(f"It could not be saved: {error.strerror}.", "bold bad")
        self.redraw()

    def draw(self) -> None:
        draft, board, panels = self.draft, self.draft.map.board, {panel.id: panel for panel in self.query(Panel)}
        self._catch_up()
        marks = sight_marks(board, self.pen.cursor) if self.shows_sight else {}
        marks |= dict.fromkeys(self.pen.covered, wet_paint(self.pen.glyph))
        marks |= {cell: self._token(side, cell) for cell, (side, _) in self._fighters.items()}
        cursor = {} if self.pen.cursor in self._fighters else {self.pen.cursor: CURSOR}
        canvas = self.query_one(Canvas)
        canvas.follow(board, self.pen.cursor)
        canvas.show(canvas.paint(partial(ground_row, board), [marks, cursor]))
        kind, name = "scenario" if draft.is_scenario else "map", draft.table.get("name") or title_of(draft.source)
        about = f" · {kind} · {board.width}x{board.height} · {coordinates(self.pen.cursor)}"
        about += " · not saved" if draft.changed else ""
        panels["header"].show([[Span(f" {name}", "bold bright"), Span(about, "quiet")]])
        panels["palette"].show(palette(self.pen.tool, self.pen.glyph, *panels["palette"].room))
        said = self._message if self._message.text else self._status()
        panels["status"].show(wrapped(said.text, self.size.width - 1, said.ink, indent=" "))
        panels["footer"].show([key_bar(FOOTER, self.size.width)])

    def _catch_up(self) -> None:
        if self._read != self.draft.text:
            self._read, self._fighters, self._problem = self.draft.text, self.draft.fighters(), ""
            self.pen.lift()
            self.pen.point_at(self.pen.cursor)
            try:
                self.draft.scenario()
            except Mistake as mistake:
                sides = sum(not is_civilian(side) for side in self.draft.sides)
                lonely = f"press {sides + 1} to place a fighter of side {sides + 1}."
                detail = str(mistake).splitlines()[0].split(": ", 1)[-1]
                self._problem = lonely if self.draft.is_scenario and sides < 2 else detail

    def _token(self, side: int, cell: Cell) -> Tile:
        civilians = [is_civilian(other) for other in self.draft.sides]
        number = civilians[: side + 1].count(False)
        label, role = ("c", "civilian") if civilians[side] else (number, "friend" if number == 1 else "enemy")
        if cell == self.pen.cursor:
            return lettered(f"{label}▴", POINTED_AT, "key")
        return lettered(f"{label}▴", "bold token", f"{role}-paper")

    def _status(self) -> Span:
        if self.pen.is_busy:
            return Span("Move the cursor, and press Enter to finish. Esc calls it off.", "friend")
        if self.shows_sight:
            rules = self._rules()
            pierces = rules.bullet(rules.weapon(Loadout("rifle"), rules.sheet(Profile(), "", ""))).pierces
            room = room_words(self.draft.map.board, self.pen.cursor, pierces, rules.shared.ricochet.room_square_feet)
            return Span(f"In sight, with s soft, h half and S slit cover. {room}", "friend")
        problem = f"Not yet playable: {self._problem}" if self._problem else ""
        if place := self._fighters.get(self.pen.cursor):
            name = self.draft.sides[place[0]]["fighter"][place[1]].get("name", "This one")
            return Span(f"{name}: e equips, m moves and x removes. {problem}", "warn" if problem else "")
        return Span(problem, "warn")

    def _rules(self) -> Rules:
        try:
            return self.draft.scenario().rules.build()
        except Mistake:
            return load_rules(BUNDLED + DEFAULT_RULES).build()

    def _press(self, key: str) -> str | None:
        if key in STEPS:
            self.pen.nudge(STEPS[key])
        elif key in TOOLS:
            self.pen.tool, self.pen.stroke = TOOLS[key], []
        elif key in ("tab", "]", "shift+tab", "["):
            self.pen.glyph = GLYPHS[(GLYPHS.index(self.pen.glyph) + (1 if key in ("tab", "]") else -1)) % len(GLYPHS)]
        elif key == "i" or key.startswith("glyph:"):
            self.pen.glyph = key.removeprefix("glyph:") if key[1:] else self.draft.map.board[self.pen.cursor].glyph
        elif key in (*DEPLOYMENT, "c"):
            self.draft.place(None if key == "c" else int(key) - 1, self.pen.cursor)
        elif key in (deeds := self._deeds()):
            said = deeds[key]()
            return said if isinstance(said, str) else None
        return None

    def _deeds(self) -> dict[str, Callable[[], object]]:
        draft, push, board = self.draft, self.app.push_screen, self.draft.map.board
        return {
            "enter": self.pen.press,
            "space": lambda: draft.paint([self.pen.cursor], self.pen.glyph),
            "escape": self._back,
            "e": self._equip,
            "m": lambda: self.pen.carry(self._pointed()),
            "x": lambda: draft.dismiss(self._pointed()),
            "g": lambda: push(GoalsForm(draft)),
            "z": lambda: Ask("New size", about=f"It is {board.width}x{board.height}.").ask(self.app, self._resize),
            "v": self._toggle_sight,
            "u": partial(draft.step, -1),
            "U": partial(draft.step, 1),
            "P": lambda: push(BattleScreen(Match.start(deploy(draft.scenario()), fresh_seed()))),
            "B": self._simulate,
            "s": self._saver.save,
            "S": self._saver.save_as,
            "?": lambda: push(Notice("The editor's keys", HELP)),
            "q": self.app.exit,
        }

    def _toggle_sight(self) -> None:
        self.shows_sight = not self.shows_sight

    def _back(self) -> None:
        if self.pen.is_busy or self.shows_sight:
            self.pen.lift()
            self.shows_sight = False
        else:
            shell_of(self).unless_work_is_lost(self._leave)

    def _leave(self) -> None:
        self.dismiss()

    def _pointed(self) -> Place:
        if self.pen.cursor not in self._fighters:
            raise Mistake("Put the cursor on a fighter first.")
        return self._fighters[self.pen.cursor]

    def _equip(self) -> None:
        side, number = self._pointed()
        was = self.draft.sides[side]["fighter"][number]
        kit = deepcopy(was)

        def keep(_: object) -> None:
            changes = {key: kit.get(key) for key in was | kit if kit.get(key) != was.get(key)}
            self.attempt(partial(self.draft.change, changes, side, number))

        self.app.push_screen(KitForm([kit], self._rules()), keep)

    def _resize(self, written: str) -> None:
        def resize() -> None:
            if not (size := re.fullmatch(r"(\d{1,6})\D+(\d{1,6})", written)):
                raise Mistake("Give a width and a height, such as 40x26.")
            self.draft.resize(int(size[1]), int(size[2]))

        self.attempt(resize if written else lambda: None)

    def _simulate(self) -> None:
        scenario = self.draft.scenario()
        batch = Batch(scenario, (Variant(scenario.rules),), range(_BATCH_FIGHTS), (DEFAULT_LEVEL,))
        self.app.push_screen(BatchPage(Findings(batch)))
