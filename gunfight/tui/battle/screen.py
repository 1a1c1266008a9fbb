"""The battle screen. It joins up the parts of a battle, says which input counts, and draws.

The parts that open pages are imported when they are first used, so that the first frame does not wait for them.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType

from gunfight.data.errors import Mistake
from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.state.events import REFEREE
from gunfight.match.autosave import Autosave
from gunfight.match.match import Match
from gunfight.match.rematch import score
from gunfight.tui.battle import controls, offers
from gunfight.tui.battle.client import Client
from gunfight.tui.battle.control import Control, bindings_of
from gunfight.tui.battle.field import bars
from gunfight.tui.battle.field.battle_map import BattleMap
from gunfight.tui.battle.field.layout import Tableau, notice_rows
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field_screen import FieldScreen
from gunfight.tui.battle.hints import hint, prompt, with_own_keys
from gunfight.tui.battle.selection import Selection
from gunfight.tui.battle.turn_taking import TurnTaking
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.text import Row

if TYPE_CHECKING:
    from gunfight.tui.battle.coach import Coach
    from gunfight.tui.battle.orders import Orders
    from gunfight.tui.battle.referee_tools import RefereeTools
    from gunfight.tui.battle.side_pages import SidePages

_NEEDS_A_PAUSE = "save", "commands", "house-rules"


class BattleScreen(FieldScreen):
    CONTROLS, LINKS = controls.CONTROLS, controls.LINKS
    BINDINGS: ClassVar[list[BindingType]] = bindings_of(CONTROLS.values())

    def __init__(self, match: Match, autosave: Autosave | None = None, coach: "Coach | None" = None) -> None:
        """A lesson is not saved."""
        self.client: Client = Client(match, None if coach else autosave or Autosave())
        self.coach = coach
        super().__init__(self.selection.view.world.board)
        self.turns = TurnTaking(self, self.client, self.turn_opened)
        self._footer: tuple[object, Row] = None, []

    @cached_property
    def orders(self) -> "Orders":
        from gunfight.tui.battle.orders import Orders

        return Orders(self, self.turns)

    @cached_property
    def pages(self) -> "SidePages":
        from gunfight.tui.battle.side_pages import SidePages

        return SidePages(self, self.turns, self.orders)

    @cached_property
    def tools(self) -> "RefereeTools | None":
        if not self.client.match.saved.refereed:
            return None
        from gunfight.tui.battle.referee_tools import RefereeTools

        return RefereeTools(self, self.turns, self.orders)

    @property
    def selection(self) -> Selection:
        return self.client.selection

    def on_mount(self) -> None:
        self.turns.unfold([])

    def on_unmount(self) -> None:
        self.leave_a_farewell()

    def leave_a_farewell(self) -> None:
        if self.client.farewell or self.client.match.ending:
            shell_of(self).farewell = self.client.farewell

    # Input

    def heeds(self, when: float, control: "Control[BattleScreen] | None" = None) -> bool:
        if control and control.name == "go" and self.turns.leaving:
            self.turns.leaving.set()
            return False
        if (control and control.any_time and self.client.is_seated) or self.turns.heeds(when):
            self.selection.stay_there()
            return True
        if control and control.name in _NEEDS_A_PAUSE and not self.client.match.humans and not self.pace.paused:
            self.say(f"Pause first, with {self.keys['pause']}.")
        return False

    def on_map_view_clicked(self, message: BattleMap.Clicked) -> None:
        if message.cell == self.selection.resting_place:
            self.press("go", message.time)
        elif self.heeds(message.time):
            self.attempt(lambda: self.selection.point_at(message.cell))

    def on_map_view_scrolled(self, message: BattleMap.Scrolled) -> None:
        if self.heeds(message.time):
            self.attempt(lambda: self.selection.nudge(message.step))

    def on_battle_map_hovered(self, message: BattleMap.Hovered) -> None:
        """A mouse that only passes by skips no animation."""
        if self.client.is_seated and (not self.pace.busy or self.pace.halted):
            self.selection.glance_at(message.cell)
            self.redraw()

    def explain(self, trouble: Exception) -> str:
        if isinstance(trouble, RuleMistake):
            return f"Mend the house rules, then press {self.keys['house-rules']}. {trouble}"
        return str(trouble)

    # Drawing

    def draw(self) -> None:
        if not self.client.is_seated:
            self.field.blank()
            return
        try:
            self.field.show(self._tableau())
        except RuleMistake as mistake:
            self.field.show(self._tableau_without_odds(mistake))

    def _tableau(self) -> Tableau:
        client, width = self.client, self.outer_size.width
        trouble, advice = self.message or client.trouble, self._advice()
        notice = notice_rows(trouble, client.scenery.overlay, advice, width)
        if trouble and self.coach:
            notice = notice[:1] + notice_rows("", None, advice, width)
        briefing = with_own_keys(client.briefing, self.CONTROLS.values(), self.keys)
        title, footer, alarms = client.match.saved.title, self._kept_footer(), tuple(client.alarms)
        return Tableau(self.selection, client.scenery, title, client.lines, notice, footer, self.keys, briefing, alarms)

    def _kept_footer(self) -> Row:
        """Asking every control for its offer would take a tenth of a cursor move."""
        situation = self.client.scenery, offers.gist(self.selection), self.pace.paused, self.outer_size.width
        if self._footer[0] != situation:
            self._footer = situation, self.footer()
        return self._footer[1]

    def _tableau_without_odds(self, mistake: RuleMistake) -> Tableau:
        client, width = self.client, self.outer_size.width
        looking = Selection(self.selection.view, passive=True)
        looking.point_at(self.selection.cursor)
        buttons = (bars.button(name, self.keys, name) for name in ("log", "overlay", "menu", "quit"))
        notice, footer = notice_rows(self.explain(mistake), None, "", width), bars.footer(buttons, (), width)
        return Tableau(
            looking, Scenery(looking.view), client.match.saved.title, client.lines, notice, footer, self.keys
        )

    def _advice(self) -> str:
        keys = self.keys
        if self.turns.leaving:
            return f"Your turn is over. Press {keys['go']} to draw the curtain."
        if self.coach:
            self.coach.observe(self.selection, self.client.match.events(self.client.player), keys)
            return self.coach.advice
        if self.tools:
            return self.tools.advice
        if self.pace.paused:
            return f"Paused. {keys['pause']} goes on, and {keys['why']} says why the AI did what it just did."
        if shell_of(self).preferences.hints:
            return hint(self.selection, keys, self.client.scenery.traces)
        return prompt(self.selection, keys)

    # What comes next

    def turn_opened(self) -> None:
        """The fight is at rest: a human has a choice to make, or it is over."""
        if self.client.match.ending and not self.coach:
            self._switch_off_the_hints()
            self.show_report()
        elif self.selection.is_duel:
            self.orders.ask_for_the_draw()

    def next_lesson(self, after: "Coach") -> None:
        if coach := after.next():
            self.app.switch_screen(BattleScreen(coach.lesson.start(), coach=coach))
        else:
            self.dismiss()

    def _switch_off_the_hints(self) -> None:
        if shell_of(self).preferences.hints and self.client.match.humans and not self.tools:
            self.pages.prefer(hints=False)

    def show_report(self) -> None:
        from gunfight.tui.battle.debrief import Debrief

        match = self.client.match
        viewer = self.client.player if len(match.humans) == 1 else REFEREE
        Debrief(self.app, match, viewer, self.action_use, self._fight_again).open()

    def _fight_again(self, another: Callable[[], Match]) -> None:
        try:
            screen = type(self)(another())
        except Mistake as why:
            self.say(str(why))
            return
        series = screen.client.match.saved.series
        if self.client.autosave and series and series == score(self.client.match):
            screen.client.autosave = Autosave(replaces=self.client.autosave.path)
        self.app.switch_screen(screen)
