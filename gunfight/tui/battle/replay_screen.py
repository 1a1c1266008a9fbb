"""Stepping through a recorded fight."""

from textual import events, work

from gunfight.engine.state.components import Side
from gunfight.engine.state.events import REFEREE
from gunfight.files.disk.naming import named_path
from gunfight.files.disk.writing import write_atomically
from gunfight.files.saves.format import SavedFight
from gunfight.match.log.story import story
from gunfight.match.replay import Replay, safe_eyes, transcript
from gunfight.tui.battle.field.layout import Tableau
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.traces import traces_of
from gunfight.tui.battle.field_screen import FieldScreen
from gunfight.tui.battle.pages.log import LogPage
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.keys import key_of
from gunfight.tui.parts.map_view import MapView
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.questions import Confirm, Notice
from gunfight.tui.parts.text import Span, key_bar, wrapped

_KEYS = [
    ("←→", "step", "right"),
    ("↑↓", "round", "down"),
    ("Space", "play", "space"),
    ("v", "view", "v"),
    ("y", "why", "y"),
    ("t", "export", "t"),
    ("L", "log", "L"),
    ("Esc", "back", "escape"),
]
_HELP = (
    "← and → step. ↑ and ↓ go by rounds. Space plays on.",
    "Home, End, 0 to 9, or a click on the line below the log, seek.",
    "v shows everything, or what one side saw. In an unfinished fight it asks first.",
    "y says why the AI gave the last command.",
    "L opens the log, and t writes it to a file.",
)
_NO_REASONS = "The fight is unfinished, and that would give away what the enemy knows. v reveals it."
_SPOILER = "It is unfinished. You would see what every side is hiding, and the AI's reasons."
_BETWEEN_STEPS = 0.15


class ReplayScreen(FieldScreen):
    def __init__(self, saved: SavedFight, *, reveal: bool = False) -> None:
        """An unfinished fight keeps its secrets, until the viewer asks for them."""
        super().__init__(saved.fight.world.board)
        self.replay = Replay(saved)
        eyes = REFEREE if reveal else safe_eyes(saved)
        self._keeps_secrets = eyes != REFEREE
        self._shows_nothing = eyes is None
        if eyes is not None:
            self.replay.side = eyes
        self.selection = Selection(self.replay.view, passive=True)
        self._scenery, self._notice = Scenery(self.selection.view), ""

    def on_mount(self) -> None:
        if self._shows_nothing:
            self._ask_to_reveal()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.press(key_of(event))

    def on_panel_chosen(self, message: Panel.Chosen) -> None:
        self.press("L" if message.choice.startswith("line:") else message.choice)

    def on_map_view_clicked(self, message: MapView.Clicked) -> None:
        self.selection.point_at(message.cell)
        self.redraw()

    def press(self, key: str) -> None:
        if self._shows_nothing:
            return
        replay, playing, self._notice = self.replay, self.pace.busy, ""
        self.workers.cancel_node(self)
        self.pace.finish()
        if playing:
            self.redraw()  # The last step's frames were cut short, and the next start from what is drawn.
        match key:
            case "right" | "l" | "enter":
                self._advance(once=True)
                return
            case "space" if not playing:
                self._advance(once=False)
                return
            case "left" | "h":
                replay.step(-1)
            case "up" | "k" | "down" | "j":
                replay.skip_round(-1 if key in ("up", "k") else 1)
            case "home" | "end":
                replay.seek(len(replay.worlds) if key == "end" else 0)
            case _ if key.startswith("seek:") or (len(key) == 1 and key in "0123456789"):
                replay.seek(int(key[5:]) if key[1:] else len(replay.worlds) * int(key) // 9)
            case "v" if self._keeps_secrets:
                self._ask_to_reveal()
            case "y" if self._keeps_secrets:
                self._notice = _NO_REASONS
            case "v":
                replay.next_side()
            case "y":
                self.app.push_screen(
                    Notice("Why the AI did that", replay.why or ("That was no decision of the AI's.",))
                )
            case "?" | "help":
                self.app.push_screen(Notice("Replay keys", _HELP))
            case "t":
                self._export()
            case "L":
                self.app.push_screen(LogPage(story(replay.view, replay.events()), replay.view.rules))
            case "escape" | "m":
                self.dismiss()
                return
            case "q":
                self.app.exit()
        self.redraw()

    def draw(self) -> None:
        if self._shows_nothing:
            return
        replay, view, width = self.replay, self.replay.view, self.size.width
        self.selection.update(view)
        events = replay.events()
        latest = len(events) - len(replay.events(replay.at - 1))
        self._scenery = Scenery(view, traces=traces_of(events, latest, lambda fighter: True))
        eyes = "everything" if replay.side == REFEREE else f"what {view.world.get(replay.side, Side).name} saw"
        last, room = len(replay.worlds) - 1, max(2, width - len(eyes) - 4)
        marks = [last * place // (room - 1) for place in range(room)]
        line = [
            Span("━" if at <= replay.at else "─", "key" if at <= replay.at else "faint", f"seek:{at}") for at in marks
        ]
        notice = wrapped(self._notice, width, "warn", indent=" ") or [[Span(" "), *line, Span(f" {eyes}", "friend")]]
        lines, title = story(view, events), f"Replay: {replay.saved.title}"
        self.field.show(Tableau(self.selection, self._scenery, title, lines, notice, key_bar(_KEYS, width)))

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

    def _advance(self, *, once: bool) -> None:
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

    def _export(self) -> None:
        try:
            path = named_path("exports", self.replay.saved.title, ".txt")
            write_atomically(path, transcript(self.replay.saved, self.replay.side))
            self._notice = f"The transcript is in {path}"
        except OSError as error:
            self._notice = f"The transcript could not be written: {error.strerror}."
