"""The menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.screen import Screen

from gunfight.files.disk.naming import newest_first
from gunfight.files.saves.format import read_save
from gunfight.match.autosave import last_unfinished, resumed
from gunfight.tui.battle.coach import Coach
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.menus.duel import DuelForm
from gunfight.tui.menus.scenarios import ScenariosForm
from gunfight.tui.menus.settings import SettingsForm
from gunfight.tui.menus.shelf import ShelfForm
from gunfight.tui.menus.skirmish import SkirmishForm
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.text import Row, Span

_TITLE = (
    "█▀▀ █ █ █▄ █ █▀▀ █ █▀▀ █ █ ▀█▀",
    "█ █ █ █ █ ▀█ █▀  █ █ █ █▀█  █ ",
    "▀▀▀ ▀▀▀ ▀  ▀ ▀   ▀ ▀▀▀ ▀ ▀  ▀ ",
)
_SCENE = [
    Span("R▴", "bold token on friend-paper"),
    Span("▄▄", "sand"),
    Span("──────────────────────", "bold warn"),
    Span("▄▄", "sand"),
    Span("1▴", "bold token on enemy-paper"),
]


class Menu(Form):
    def __init__(self) -> None:
        super().__init__("gunfight")

    def items(self) -> list[Item]:
        def opens(label: str, screen: Callable[[], Screen[None]], about: str) -> Item:
            return Item(label, run=lambda: self.app.push_screen(screen()), about=about, verb="open")

        saves = partial(ShelfForm, "Saved fights", ("autosaves", "saves"), self._resume)
        replays = partial(ShelfForm, "Replays", ("replays",), self._replay)
        items = [
            opens("Continue", lambda: BattleScreen(*last_unfinished()), "Go on with the last unfinished fight."),
            opens("Scenarios", ScenariosForm, "Set pieces, each built round one idea. New here? Try the tutorial."),
            opens("Tutorial", _tutorial, "Five short drills, from moving to smoke and first aid, then a real fight."),
            opens("Quick skirmish", SkirmishForm, "Up to four sides on any map, or on a new one."),
            opens("Duel", DuelForm, "Face off against a friend or the AI, for the best of three or five."),
            opens("Lab", _lab, "Change a rule, and see what it does: odds, batches, house rules and a referee's seat."),
            opens("Editor", _editor, "Draw a map, place fighters, set goals, and try it at once."),
            opens("Saved fights", saves, "Unfinished and named."),
            opens("Replays", replays, "Every fight that was played to its end."),
            opens("Settings", lambda: SettingsForm(shell_of(self).preferences), "Animation, theme, ASCII and hints."),
            Item("Quit", run=self.app.exit),
        ]
        return items if newest_first("autosaves") else items[1:]

    def preview(self, width: int, height: int) -> list[Row]:
        rows = [
            *([Span(line, "key")] for line in _TITLE),
            [],
            _SCENE,
            [],
            [Span("every number is the true one".center(30), "quiet")],
        ]
        margin = Span(" " * ((width - len(_TITLE[0])) // 2))
        return [*[[]] * ((height - len(rows)) // 2), *([margin, *spans] for spans in rows)]

    def leave(self) -> None:
        self.at = len(self.items()) - 1
        self.redraw()

    def _resume(self, path: Path) -> None:
        self.app.push_screen(BattleScreen(*resumed(path)))

    def _replay(self, path: Path) -> None:
        self.app.push_screen(ReplayScreen(read_save(path)))


def _lab() -> Screen[None]:
    """Like the editor, it is imported only when it is opened, so that the game starts sooner."""
    from gunfight.tui.lab.menu import LabMenu

    return LabMenu()


def _editor() -> Screen[None]:
    from gunfight.tui.editor.opening import OpenForm

    return OpenForm()


def _tutorial() -> BattleScreen:
    coach = Coach()
    return BattleScreen(coach.lesson.start(), coach=coach)
