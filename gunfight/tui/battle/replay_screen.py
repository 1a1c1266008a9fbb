"""Stepping through a recorded fight."""

from functools import partial
from typing import Any, ClassVar

from textual import work
from textual.binding import BindingType

from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Side
from gunfight.engine.state.events import REFEREE
from gunfight.files.disk.naming import named_path
from gunfight.files.disk.writing import write_atomically
from gunfight.files.saves.format import SavedFight
from gunfight.match.log.story import story
from gunfight.match.replay import Replay, safe_eyes, transcript
from gunfight.tui.battle import replay_controls
from gunfight.tui.battle.control import Control, bindings_of
from gunfight.tui.battle.field.battle_map import BattleMap
from gunfight.tui.battle.field.layout import Tableau
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.traces import traces_of
from gunfight.tui.battle.field_screen import FieldScreen
from gunfight.tui.battle.pages.help import HelpPage, key_rows
from gunfight.tui.battle.pages.legend import legend_rows
from gunfight.tui.battle.pages.log import LogPage
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.palette import palette_of
from gunfight.tui.parts.questions import Confirm, Notice
from gunfight.tui.parts.text import Row, Span, width_of, wrapped

_NO_REASONS = "No reasons were given for that. Only rookie, veteran and elite give them."
_SPOILER = "It is unfinished. You would see what every side is hiding, and the AI's reasons."
_BETWEEN_STEPS = 0.15


class ReplayScreen(FieldScreen):
    CONTROLS, LINKS = replay_controls.CONTROLS, replay_controls.LINKS
    BINDINGS: ClassVar[list[BindingType]] = bindings_of(CONTROLS.values())

    def __init__(self, saved: SavedFight, *, reveal: bool = False) -> None:
        """An unfinished fight keeps its secrets, until the viewer asks for them."""
        super().__init__(saved.fight.world.board)
        self.replay: Replay = Replay(saved)
        eyes = REFEREE if reveal else safe_eyes(saved)
        self._keeps_secrets = eyes != REFEREE
        self._shows_nothing = eyes is None
        if eyes is not None:
            self.replay.side = eyes
        self.selection: Selection = Selection(self.replay.view, passive=True)
        self._catch_up()

    def on_mount(self) -> None:
        if self._shows_nothing:
            self._ask_to_reveal()

    def heeds(self, when: float, control: Control[Any] | None = None) -> bool:
        """Most keys stop the replay, if it is playing."""
        if not (control and control.any_time):
            self._stop()
        return not self._shows_nothing

    def on_map_view_clicked(self, message: BattleMap.Clicked) -> None:
        self.selection.point_at(message.cell)
        self.redraw()

    def on_map_view_scrolled(self, message: BattleMap.Scrolled) -> None:
        self.selection.nudge(message.step)
        self.redraw()

    def on_battle_map_hovered(self, message: BattleMap.Hovered) -> None:
        if not self.pace.busy:
            self.selection.glance_at(message.cell)
            self.redraw()

    def play_or_stop(self) -> None:
        if self.pace.busy:
            self._stop()
        else:
            self.advance(once=False)

    def change_eyes(self) -> None:
        if self._keeps_secrets:
            self._ask_to_reveal()
        else:
            self.replay.next_side()

    def open_reasons(self) -> None:
        if self._keeps_secrets:
            secret = "The fight is unfinished, and that would give away what the enemy knows."
            raise Illegal(f"{secret} {self.keys['view']} reveals it.")
        self.app.push_screen(Notice("Why the AI did that", self.replay.why or (_NO_REASONS,)))

    def open_log(self, line: int | None = None) -> None:
        view = self.replay.view
        self.app.push_screen(LogPage(story(view, self.replay.events()), view.rules, line))

    def open_palette(self) -> None:
        self.app.push_screen(palette_of(self.palette_entries()))

    def open_help(self) -> None:
        keys, legend = partial(key_rows, self.key_list()), partial(legend_rows, self.replay.view, self.field.map.zoom)
        self.app.push_screen(HelpPage([("Keys", keys), ("The map", legend)]))

    def draw(self) -> None:
        if self._shows_nothing:
            return
        if self._drawn_for != (self.replay.at, self.replay.side):
            self._catch_up()
        notice = wrapped(self.message, self.size.width, "warn", indent=" ") or [self._seek_bar()]
        title = f"Replay: {self.replay.saved.title}"
        self.field.show(Tableau(self.selection, self._scenery, title, self._lines, notice, self.footer(), self.keys))

    def _catch_up(self) -> None:
        replay, view, events = self.replay, self.replay.view, self.replay.events()
        latest = len(events) - len(replay.events(replay.at - 1))
        self.selection.update(view)
        self._scenery = Scenery(view, traces=traces_of(events, latest, lambda fighter: True))
        self._lines, self._drawn_for = story(view, events), (replay.at, replay.side)

    def _seek_bar(self) -> Row:
        replay, world = self.replay, self.selection.view.world
        whose = "everything" if replay.side == REFEREE else f"what {world.get(replay.side, Side).name} saw"
        eyes = Span(f" {whose}", "friend")
        last, room = len(replay.worlds) - 1, max(2, self.size.width - width_of([eyes]) - 3)
        moments = (last * place // (room - 1) for place in range(room))
        line = [
            Span("━", "key", f"seek:{at}") if at <= replay.at else Span("·", "faint", f"seek:{at}") for at in moments
        ]
        return [Span(" "), *line, eyes]

    def _stop(self) -> None:
        was_playing = self.pace.busy
        self.workers.cancel_node(self)
        self.pace.finish()
        if was_playing:
            self.redraw()  # The last step's frames were cut short, and the next start from what is drawn.

    def _ask_to_reveal(self) -> None:
        question = Confirm("Reveal this fight's secrets?", [_SPOILER], "reveal them", "keep them")
        self.app.push_screen(question, self._reveal)

    def _reveal(self, yes: bool | None) -> None:
        if yes:
            self._keeps_secrets = self._shows_nothing = False
            self.replay.side = REFEREE
            self.redraw()
        elif self._shows_nothing:
            self.dismiss()

    def advance(self, *, once: bool) -> None:
        self.pace.begin(surprised=False)
        if once:
            self.replay.step(1)
        self._play(once)

    @work(exclusive=True)
    async def _play(self, once: bool) -> None:
        replay = self.replay
        while True:
            if not once:
                replay.step(1)
            if focus := await self.show_frames(self._scenery, replay.view, replay.events(replay.at - 1)):
                self.selection.point_at(focus)
            self.redraw()
            if once or replay.at == len(replay.worlds) - 1:
                break
            await self.pace.linger(_BETWEEN_STEPS)
        self.pace.finish()

    def export(self) -> None:
        try:
            path = named_path("exports", self.replay.saved.title, ".txt")
            write_atomically(path, transcript(self.replay.saved, self.replay.side))
            self.message = f"The transcript is in {path}"
        except OSError as error:
            self.message = f"The transcript could not be written: {error.strerror}."
