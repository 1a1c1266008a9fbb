"""A job: the usual battle, from which one can retreat, and after which the run goes on."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from gunfight.campaign.aftermath import price_of_retreat, retreat
from gunfight.campaign.jobs import SQUAD
from gunfight.campaign.saving import SavedRun
from gunfight.engine.state.commands import Illegal
from gunfight.match.match import Match
from gunfight.tui.battle import controls
from gunfight.tui.battle.control import Control, bindings_of
from gunfight.tui.battle.pages.report import ReportPage
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.parts.questions import Confirm
from gunfight.tui.parts.shell import shell_of

FAREWELL = "The run is saved. 'gunfight campaign' goes on with it."

_RETREAT: Control["JobScreen"] = Control(
    "battle.retreat", "X", "retreat: give up the job, and see first what that costs", lambda job: job.ask_to_retreat()
)


class JobReport(ReportPage):
    """A job cannot be fought again."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "answer('enter')", "go on", id="report.go-on")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("again", "next_bout", "change")


class JobScreen(BattleScreen, inherit_bindings=False):
    # A run keeps the rules that it began with.
    CONTROLS: ClassVar[dict[str, Control[Any]]] = {
        name: control for name, control in controls.CONTROLS.items() if name != "house-rules"
    } | {_RETREAT.name: _RETREAT}
    BINDINGS: ClassVar[list[BindingType]] = bindings_of(CONTROLS.values())

    def __init__(self, saved: SavedRun, match: Match, following: Callable[[], Screen[None]]) -> None:
        super().__init__(match, saved)
        self._saved, self._following = saved, following

    def leave_a_farewell(self) -> None:
        shell_of(self).farewell = self._saved.trouble or FAREWELL

    def explain(self, trouble: Exception) -> str:
        return str(trouble)

    def ask_to_retreat(self) -> None:
        if self.client.match.ending:
            raise Illegal("The fight is over.")
        if self.selection.is_placing:
            raise Illegal("Begin the fight first. Until then, you cannot know who is in the enemy's sight.")
        price = price_of_retreat(self._saved.campaign, self._saved.run, self.client.match)
        Confirm("Retreat?", price, "retreat", "fight on").ask(self.app, self._retreat_if)

    def _retreat_if(self, yes: bool) -> None:
        if yes:
            retreat(self.client.match)
            self.turns.carry_on()

    def show_report(self) -> None:
        self.app.push_screen(JobReport(self.client.match, SQUAD), self._go_on)

    def _go_on(self, key: str | None) -> None:
        if key == "enter":
            self.app.switch_screen(self._following())
        elif key == "p":
            self.app.push_screen(ReplayScreen(self.client.match.saved), lambda _: self.show_report())
        elif key in ("m", "L"):
            self.action_use("menu" if key == "m" else "log")
