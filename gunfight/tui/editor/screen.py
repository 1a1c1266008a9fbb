"""The editor: keys and the mouse become changes to a draft."""

import re
from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from gunfight.ai.player import DEFAULT_LEVEL
from gunfight.data.errors import Mistake
from gunfight.data.names import coordinates
from gunfight.engine.ruleset.offers import Loadout, Profile
from gunfight.files.content.deployment import deploy
from gunfight.files.disk.kinds import title_of
from gunfight.files.editing.draft import Draft, Place, is_civilian
from gunfight.files.editing.kit import Kit
from gunfight.grid.terrain import Cell
from gunfight.lab.batch import Batch
from gunfight.lab.findings import Findings
from gunfight.lab.variants import Variant
from gunfight.match.match import Match
from gunfight.match.rematch import fresh_seed
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.editor.canvas import Canvas, ground_row, room_words, sight_marks, wet_paint
from gunfight.tui.editor.goals_form import GoalsForm
from gunfight.tui.editor.keys import EDITOR_KEYS, KeysPage
from gunfight.tui.editor.pen import Pen
from gunfight.tui.editor.saving import Saver
from gunfight.tui.editor.toolbox import GLYPHS, Toolbox
from gunfight.tui.lab.batch_page import BatchPage
from gunfight.tui.menus.kit import KitScreen
from gunfight.tui.parts.menu_screen import MenuScreen
from gunfight.tui.parts.questions import Ask
from gunfight.tui.parts.shell import Workbench, shell_of
from gunfight.tui.parts.sprites import CURSOR, POINTED_AT, Tile, lettered
from gunfight.tui.parts.widgets import OptionList, inked

_BATCH_FIGHTS = 100


class Editor(MenuScreen, Workbench):
    AUTO_FOCUS = ""
    BINDINGS = EDITOR_KEYS

    def __init__(self, draft: Draft) -> None:
        super().__init__("")
        self.draft, self.pen, self.shows_sight = draft, Pen(draft), False
        self._canvas, self._toolbox, self._saver = Canvas(), Toolbox(), Saver(self, draft, self._tell)
        self._news, self._read = "", ""
        self._catch_up()

    @property
    def unsaved(self) -> bool:
        """A kit reaches the draft only when the kit screen is closed."""
        return self.draft.changed or any(
            screen.is_changed for screen in self.app.screen_stack if isinstance(screen, KitScreen)
        )

    def body(self) -> ComposeResult:
        yield from (self._canvas, self._toolbox)

    def fill(self) -> None:
        draft, board, cursor = self.draft, self.draft.map.board, self.pen.cursor
        self._catch_up()
        marks = sight_marks(board, cursor) if self.shows_sight else {}
        marks |= dict.fromkeys(self.pen.covered, wet_paint(self.pen.glyph))
        marks |= {cell: self._token(side, cell) for cell, (side, _) in self._fighters.items()}
        layers = [marks, {} if cursor in self._fighters else {cursor: CURSOR}]
        self._canvas.follow(board, cursor)
        self._canvas.show(self._canvas.paint(partial(ground_row, board), layers))
        self._toolbox.hold(self.pen.tool, self.pen.glyph)
        kind, name = "scenario" if draft.is_scenario else "map", draft.table.get("name") or title_of(draft.source)
        about = f" · {kind} · {board.width}x{board.height} · {coordinates(cursor)}" + " · not saved" * draft.changed
        self.heading.update(inked(name) + inked(about, "quiet").stylize("not bold"), layout=False)

    def note(self) -> Content:
        if self._news:
            return inked(self._news, "good")
        if self.pen.is_busy:
            return inked(
                f"Move the cursor, and press {self.key_for('editor.draw')} to finish. Esc calls it off.", "friend"
            )
        if self.shows_sight:
            return inked(f"In sight, with s soft, h half and S slit cover. {self._about_the_room()}", "friend")
        said = f"Not yet playable: {self._problem}" if self._problem else ""
        if place := self._fighters.get(self.pen.cursor):
            kit = self.draft.sides[place[0]]["fighter"][place[1]]
            name = kit.get("name", kit.get("like", "This one")) + (f" (all {kit['count']})" if "count" in kit else "")
            equip, move, remove = (self.key_for(f"editor.{deed}") for deed in ("equip", "carry", "remove"))
            said = f"{name}: {equip} equips, {move} moves and {remove} removes. {said}"
        hint = f"{self.key_for('editor.draw')}, or dragging the mouse, draws. 1 to 4 place fighters, and c a civilian."
        return inked(said, "warn" if self._problem else "") if said else inked(hint, "quiet")

    def attempt(self, deed: Callable[[], object]) -> None:
        self._news = ""
        super().attempt(deed)

    def _tell(self, news: str) -> None:
        """It is the note until the player does something else."""
        self._news = news

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self._take(GLYPHS[message.option_index])

    def on_map_view_scrolled(self, message: Canvas.Scrolled) -> None:
        self.action_nudge(*message.step)

    def on_canvas_stroked(self, message: Canvas.Stroked) -> None:
        """While sight is shown or a fighter is carried, the mouse only points."""
        self.pen.point_at(message.cell)
        starts = message.phase == "down" and message.cell in self.draft.map.board and not self.shows_sight
        self.attempt(self.pen.press if starts or (message.phase == "up" and self.pen.stroke) else lambda: None)

    def action_nudge(self, x: int, y: int) -> None:
        self.attempt(partial(self.pen.nudge, (x, y)))

    def action_draw(self) -> None:
        self.attempt(self.pen.press)

    def action_dab(self) -> None:
        self.attempt(partial(self.draft.paint, [self.pen.cursor], self.pen.glyph))

    def action_tool(self, tool: str) -> None:
        self.attempt(partial(self.pen.take_up, tool))

    def action_terrain(self, step: int) -> None:
        self._take(GLYPHS[(GLYPHS.index(self.pen.glyph) + step) % len(GLYPHS)])

    def action_sample(self) -> None:
        self._take(self.draft.map.board[self.pen.cursor].glyph)

    def action_place(self, side: int | None) -> None:
        self.attempt(partial(self.draft.place, side, self.pen.cursor))

    def action_carry(self) -> None:
        self.attempt(lambda: self.pen.carry(self._pointed()))

    def action_remove(self) -> None:
        self.attempt(lambda: self.draft.dismiss(self._pointed()))

    def action_equip(self) -> None:
        self.attempt(self._equip)

    def action_goals(self) -> None:
        self.open(GoalsForm(self.draft))

    def action_resize(self) -> None:
        board = self.draft.map.board
        page = Ask("New size", about=f"Type the width and the height in cells. It is now {board.width}x{board.height}.")
        page.ask(self.app, lambda written: self.attempt(partial(self._resize, written)) if written else None)

    def action_sight(self) -> None:
        self.shows_sight = not self.shows_sight
        self.attempt(lambda: None)

    def action_step(self, direction: int) -> None:
        self.attempt(partial(self.draft.step, direction))

    def action_play(self) -> None:
        self.attempt_to_open(lambda: BattleScreen(Match.start(deploy(self.draft.scenario()), fresh_seed())))

    def action_simulate(self) -> None:
        def page() -> BatchPage:
            scenario = self.draft.scenario()
            return BatchPage(
                Findings(Batch(scenario, (Variant(scenario.rules),), range(_BATCH_FIGHTS), (DEFAULT_LEVEL,)))
            )

        self.attempt_to_open(page)

    def action_save(self) -> None:
        self.attempt(self._saver.save)

    def action_save_as(self) -> None:
        self.attempt(self._saver.save_as)

    def action_keys(self) -> None:
        self.open(KeysPage([(key, does) for key, does, _ in self.commands()]))

    def action_back(self) -> None:
        if self.pen.is_busy or self.shows_sight:
            self.shows_sight = False
            self.attempt(self.pen.lift)
        else:
            shell_of(self).unless_work_is_lost(super().action_back)

    def _take(self, glyph: str) -> None:
        self.pen.glyph = glyph
        self.attempt(lambda: None)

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

    def _about_the_room(self) -> str:
        rules = self.draft.rules.build()
        pierces = rules.bullet(rules.weapon(Loadout("rifle"), rules.sheet(Profile(), "", ""))).pierces
        return room_words(self.draft.map.board, self.pen.cursor, pierces, rules.shared.ricochet.room_square_feet)

    def _pointed(self) -> Place:
        if self.pen.cursor not in self._fighters:
            raise Mistake("Put the cursor on a fighter first.")
        return self._fighters[self.pen.cursor]

    def _equip(self) -> None:
        """All that is changed on the kit screen is one step to undo."""
        place, spec = self._pointed(), self.draft.rules
        side = self.draft.sides[place[0]]
        kit = Kit(self.draft.kit(place), spec, spec.build(), civilian=is_civilian(side))
        self.app.push_screen(
            KitScreen({"": [kit]}), lambda _: self.attempt(partial(self.draft.equip, place, kit.table))
        )

    def _resize(self, written: str) -> None:
        if not (size := re.fullmatch(r"(\d{1,6})\D+(\d{1,6})", written)):
            raise Mistake("Give a width and a height, such as 40x26.")
        self.draft.resize(int(size[1]), int(size[2]))
