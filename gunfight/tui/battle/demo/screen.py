"""Stepping through a guided demonstration."""

from functools import cached_property, partial
from typing import Any, ClassVar

from textual import work
from textual.binding import BindingType

from gunfight.engine.queries.view import View
from gunfight.match.demos.script import Demo
from gunfight.match.demos.showing import Showing
from gunfight.match.log.story import story
from gunfight.match.rematch import fresh_seed
from gunfight.tui.battle.control import Control, KeyNames, bindings_of
from gunfight.tui.battle.demo import controls
from gunfight.tui.battle.demo.stage import Stage
from gunfight.tui.battle.demo.take_over import TakeOver, line_up
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.traces import traces_of
from gunfight.tui.battle.field_screen import FieldScreen
from gunfight.tui.battle.pages.help import HelpPage, key_rows
from gunfight.tui.battle.pages.legend import legend_rows
from gunfight.tui.battle.pages.log import LogPage
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.book_page import BookPage
from gunfight.tui.parts.keys import key_in_words, keys_written
from gunfight.tui.parts.questions import Pick
from gunfight.tui.parts.shell import shell_of


class DemoScreen(FieldScreen):
    CONTROLS, LINKS = controls.CONTROLS, controls.LINKS
    BINDINGS: ClassVar[list[BindingType]] = bindings_of(CONTROLS.values())

    def __init__(self, demo: Demo) -> None:
        self.showing: Showing = Showing(demo)
        board = self.showing.slide.view.world.board
        super().__init__(board)
        self.field: Stage = Stage((board.width, board.height))

    def heeds(self, when: float, control: Control[Any] | None = None) -> bool:
        """Any key ends an animation. The one that goes on does no more, or the dice would never be seen."""
        if not self.pace.busy:
            return True
        self.workers.cancel_node(self)
        self._settle()
        return control is None or control.name != "next"

    def press(self, name: str, when: float) -> None:
        if name in self.CONTROLS:
            super().press(name, when)
        else:
            self.say(f"To do that, take over first, with {self.keys['take-over']}.")

    @cached_property
    def _battle_keys(self) -> KeyNames:
        """The shot card may name any of them, and a click on such a name comes to `press`."""
        own = shell_of(self).keymap
        controls = TakeOver.CONTROLS.values()
        return {one.name: key_in_words((own.get(one.id) or keys_written(one.keys))[0]) for one in controls}

    def draw(self) -> None:
        slide = self.showing.slide
        board = slide.view.world.board
        if self.field.make_room_for((board.width, board.height)):
            self.on_resize()
            return
        selection = Selection(slide.view, passive=not slide.command)
        if slide.command:
            line_up(selection, slide.command)
        traces = traces_of([] if slide.command else slide.events, 0, lambda fighter: True)
        scenery = Scenery(slide.view, selection.fighter, traces=traces)
        self.field.present(self.showing, selection, scenery, self._battle_keys, self.message)
        self.field.foot.show([self.footer()])

    def go_on(self) -> None:
        if self.showing.is_over:
            self.dismiss()
            return
        self.showing.go_on()
        if before := self.showing.slide.before:
            self.pace.begin(surprised=False)
            self._animate_from(before)

    @work(exclusive=True)
    async def _animate_from(self, before: View) -> None:
        await self.show_frames(Scenery(before), self.showing.slide.view, self.showing.slide.events)
        self._settle()

    def _settle(self) -> None:
        self.pace.finish()
        self.redraw()

    def take_over(self) -> None:
        self.app.push_screen(TakeOver(self.showing.take_over(fresh_seed()), self.showing.slide.command))

    def ask_which_scene(self) -> None:
        showing = self.showing
        page = Pick("Which scene?", [(scene.name, "") for scene in showing.demo.scene], at=showing.number)
        page.ask(self.app, lambda number: self.attempt(partial(showing.open_scene, number)))

    def open_log(self) -> None:
        view, slides = self.showing.slide.view, self.showing.slides[: self.showing.at + 1]
        if lines := story(view, [event for slide in slides for event in slide.events]):
            self.app.push_screen(LogPage(lines, view.rules))
        else:
            self.say("Nothing has happened yet.")

    def open_book(self, rule: str = "") -> None:
        slide = self.showing.slide
        rules = slide.view.rules
        entries = rules.book.about([rule]) if rule else slide.rules
        self.app.push_screen(BookPage(rules.name, rules.book, entries[0].name if entries else ""))

    def open_help(self) -> None:
        legend = partial(legend_rows, self.showing.slide.view, self.field.map.zoom)
        self.app.push_screen(HelpPage([("Keys", partial(key_rows, self.key_list())), ("The map", legend)]))
