"""The menu. Each screen is imported only when it is opened, so that the game starts sooner."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from gunfight.files.disk.naming import newest_first
from gunfight.tui.menus.doors import Door, DoorsScreen
from gunfight.tui.parts.shell import shell_of


class Menu(DoorsScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "go to Quit", id="menu.back", show=False),
        Binding("q", "app.quit", "quit", id="menu.quit"),
    ]

    def __init__(self) -> None:
        super().__init__("gunfight", "every number is the true one")

    def doors(self) -> list[Door]:
        doors = [
            Door("Continue", "Go on with the last unfinished fight.", _last_fight),
            Door("Scenarios", "Set pieces, each built round one idea.", _scenarios),
            Door("Tutorial", "New here? Five short drills, and then a real fight.", _tutorial),
            Door("Campaign", "One squad, seven jobs, and the dead stay dead.", _campaign),
            Door("Quick skirmish", "Up to four sides, on any map or a new one.", _skirmish),
            Door("Duel", "Face a friend or the AI, for the best of three or five.", _duel),
            Door("Lab", "Change a rule, and see what it does.", _lab),
            Door("Editor", "Draw a map, place fighters, and try it at once.", _editor),
            Door("Saved fights", "Those that are unfinished, and those that you named.", _saves),
            Door("Replays", "Every fight that was played to its end.", _replays),
            Door("Settings", "Animation, theme, ASCII, hints and keys.", self._settings),
            Door("Quit", "", None),
        ]
        return doors if newest_first("autosaves") else doors[1:]

    def action_back(self) -> None:
        self.list.action_last()

    def _settings(self) -> Screen[None]:
        from gunfight.tui.menus.settings import SettingsForm

        return SettingsForm(shell_of(self).preferences)


def _last_fight() -> Screen[None]:
    from gunfight.match.autosave import last_unfinished
    from gunfight.tui.battle.screen import BattleScreen

    return BattleScreen(*last_unfinished())


def _scenarios() -> Screen[None]:
    from gunfight.tui.menus.scenarios import ScenariosForm

    return ScenariosForm()


def _tutorial() -> Screen[None]:
    from gunfight.tui.battle.coach import Coach
    from gunfight.tui.battle.screen import BattleScreen

    coach = Coach()
    return BattleScreen(coach.lesson.start(), coach=coach)


def _campaign() -> Screen[None]:
    from gunfight.tui.campaign.runs import RunsForm

    return RunsForm()


def _skirmish() -> Screen[None]:
    from gunfight.tui.menus.skirmish import SkirmishForm

    return SkirmishForm()


def _duel() -> Screen[None]:
    from gunfight.tui.menus.duel import DuelForm

    return DuelForm()


def _lab() -> Screen[None]:
    from gunfight.tui.lab.menu import LabMenu

    return LabMenu()


def _editor() -> Screen[None]:
    from gunfight.tui.editor.opening import OpenForm

    return OpenForm()


def _saves() -> Screen[None]:
    from gunfight.tui.menus.shelf import SavedFights

    return SavedFights()


def _replays() -> Screen[None]:
    from gunfight.tui.menus.shelf import Replays

    return Replays()
