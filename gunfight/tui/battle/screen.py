"""The battle screen: keys and clicks become commands."""

from collections.abc import Callable
from functools import partial

from textual import events

from gunfight.data.errors import Mistake
from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.ruleset.offers import Action
from gunfight.engine.state.commands import Command, EndTurn, Illegal
from gunfight.engine.state.events import REFEREE
from gunfight.match.autosave import Autosave
from gunfight.match.match import Match
from gunfight.match.rule_reload import reload_rules
from gunfight.tui.battle.client import Client
from gunfight.tui.battle.coach import Coach
from gunfight.tui.battle.controls import BY_KEY, BY_NAME
from gunfight.tui.battle.debrief import Debrief
from gunfight.tui.battle.field import bars
from gunfight.tui.battle.field.layout import Tableau, notice_rows
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.hints import hint, prompt
from gunfight.tui.battle.orders import Orders
from gunfight.tui.battle.referee_tools import RefereeTools
from gunfight.tui.battle.selection import Selection
from gunfight.tui.battle.side_pages import SidePages
from gunfight.tui.battle.turn_taking import TurnTaking, rule_trouble
from gunfight.tui.parts.keys import STEPS, key_of
from gunfight.tui.parts.map_view import MapView
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.shell import shell_of

_ANY_TIME = "quit", "help", "log", "pause", "overlay", "line", "book", "menu", "why"
_NEEDS_A_PAUSE = "save", "commands", "house rules"


class BattleScreen(TurnTaking):
    def __init__(self, match: Match, autosave: Autosave | None = None, coach: Coach | None = None) -> None:
        """A lesson is not saved."""
        super().__init__(Client(match, None if coach else autosave or Autosave()))
        self.coach = coach
        self.tools = RefereeTools(self, self.attempt) if match.saved.refereed else None
        self.orders, self.side_pages = Orders(self, self.tools), SidePages(self, self.use)

    def on_mount(self) -> None:
        self.unfold([])

    def on_unmount(self) -> None:
        if self.client.farewell or self.client.match.ending:
            shell_of(self).farewell = self.client.farewell

    def on_key(self, event: events.Key) -> None:
        # Keys are handled here, in order, and not by bindings, so that those typed ahead can be dropped.
        event.stop()
        control = BY_KEY.get(key := key_of(event))
        if control:
            self._act_at(event.time, control.name)
        elif self.heeds(event.time) and key in STEPS:
            self._nudge(STEPS[key])

    def on_map_view_clicked(self, message: MapView.Clicked) -> None:
        x, y = self.client.selection.cursor
        if message.cell == (x, y):
            self._act_at(message.time, "go")
        elif self.heeds(message.time):
            self._nudge((message.cell[0] - x, message.cell[1] - y))

    def on_map_view_scrolled(self, message: MapView.Scrolled) -> None:
        if self.heeds(message.time):
            self._nudge(message.step)

    def on_panel_chosen(self, message: Panel.Chosen) -> None:
        self._act_at(message.time, *message.choice.split(":", 1))

    def use(self, name: str, which: str = "") -> None:
        """Carry out a control, or say why it cannot be."""
        self.attempt(partial(self.command_for, name, which))

    def attempt(self, deed: Callable[[], Command | tuple[Command, ...] | list[Action] | None]) -> None:
        self.message, moments = "", len(self.client.match.saved.moments)
        try:
            match deed():
                case list() as actions:
                    self.orders.ask_which(actions, partial(self.use, "action"))
                case tuple() as commands:
                    self.orders.give_in_turn(commands)
                case command if command:
                    self.orders.give(command)
                case _ if len(self.client.match.saved.moments) != moments and not self.pace.busy:
                    self.client.keep()  # A ruling, or a step back.
                    self.unfold([])
        except RuleMistake as mistake:
            self.message = rule_trouble(mistake)
        except (Illegal, Mistake) as why:
            self.message = str(why)
        if not self.pace.busy or self.pace.paused:
            self.redraw()

    def draw(self) -> None:
        if not self.client.is_seated:
            self.field.blank()
            return
        try:
            self._draw_the_fight()
        except RuleMistake as mistake:
            self._draw_without_odds(rule_trouble(mistake))

    def _draw_without_odds(self, trouble: str) -> None:
        client, width = self.client, self.size.width
        looking = Selection(client.selection.view, passive=True)
        looking.point_at(client.selection.cursor)
        footer = bars.footer(looking, width, space="", can_undo=False)
        scenery, notice = Scenery(looking.view, None, None), notice_rows(trouble, None, "", width)
        self.field.show(Tableau(looking, scenery, client.match.saved.title, client.lines, notice, footer, ""))

    def _draw_the_fight(self) -> None:
        client, selection, width = self.client, self.client.selection, self.size.width
        trouble, advice = self.message or client.trouble, self.advice()
        notice = notice_rows(trouble, client.scenery.overlay, advice, width)
        if trouble and self.coach:
            notice = notice[:1] + notice_rows("", None, advice, width)
        watching = not client.match.humans and not client.match.ending
        space = ("go on" if self.pace.paused else "pause") if watching else ""
        footer = bars.footer(selection, width, space=space, can_undo=client.match.can_undo)
        self.field.show(
            Tableau(
                selection,
                client.scenery,
                client.match.saved.title,
                client.lines,
                notice,
                footer,
                client.briefing,
                tuple(client.alarms),
            )
        )

    def advice(self) -> str:
        if self.leaving:
            return "Your turn is over. Press Enter to draw the curtain."
        if self.coach:
            self.coach.observe(self.client.selection, self.client.match.events(self.client.player))
            return self.coach.advice
        if self.tools:
            return self.tools.advice
        if self.pace.paused:
            return "Paused. Space goes on, and y says why the AI did what it just did."
        return hint(self.client.selection) if shell_of(self).preferences.hints else prompt(self.client.selection)

    def turn_opened(self) -> None:
        if self.client.match.ending and not self.coach:
            self._show_report()
        elif self.client.selection.is_duel:
            self.orders.ask_for_the_draw()

    def command_for(self, name: str, which: str) -> Command | tuple[Command, ...] | list[Action] | None:
        client, selection = self.client, self.client.selection
        match name:
            case "go" if self.coach and (self.coach.finished or client.match.ending):
                self._go_on_to(self.coach.next())
            case "go" | "back" if self.tools and self.tools.carried is not None:
                self.tools.put_down(here=name == "go")
            case "referee" if self.tools:
                self.tools.open()
            case "undo" if self.tools:
                self.tools.step_back()
            case "referee":
                raise Illegal("This fight has no referee. Start one from the Lab, or with 'play --referee'.")
            case "house rules":
                reload_rules(client.match)
            case "go" if client.match.ending or selection.is_duel:
                self.turn_opened()
            case "mode" if which:
                selection.set_mode(which)
            case "count":
                selection.set_shots(int(which))
            case "action":
                return selection.named_action(which)
            case "fighter":
                selection.go_to(int(which))
            case "end all" if selection.is_placing:
                return selection.end_turn()
            case "end all":
                self.play(*map(EndTurn, selection.view.ready or [selection.actor]))
            case "undo":
                client.undo()
            case "overlay":
                client.next_overlay()
            case "pause" if client.match.humans:
                self.pace.hurry.set()
            case "pause":
                self.pace.toggle_pause()
            case _ if name in BY_NAME and (use := BY_NAME[name].use):
                return use(selection)
            case _:
                self.side_pages.open(name, which)
        return None

    def _go_on_to(self, coach: Coach | None) -> None:
        if coach:
            self.app.switch_screen(BattleScreen(coach.lesson.start(), coach=coach))
        else:
            self.dismiss()

    def _act_at(self, when: float, name: str, which: str = "") -> None:
        if self.leaving and name == "go":
            self.leaving.set()
        elif (name in _ANY_TIME and self.client.is_seated) or self.heeds(when):
            self.use(name, which)
        elif name in _NEEDS_A_PAUSE and not self.client.match.humans and not self.pace.paused:
            self.say("Pause first, with Space.")

    def _nudge(self, step: tuple[int, int]) -> None:
        selection, self.message = self.client.selection, ""
        selection.point_at((selection.cursor[0] + step[0], selection.cursor[1] + step[1]))
        self.redraw()

    def _show_report(self) -> None:
        match = self.client.match
        if shell_of(self).preferences.hints and match.humans:
            self.side_pages.prefer(hints=False)
        viewer = self.client.player if len(match.humans) == 1 else REFEREE
        Debrief(self.app, match, viewer, self.use, self._fight_again).open()

    def _fight_again(self, another: Callable[[], Match]) -> None:
        try:
            self.app.switch_screen(type(self)(another()))
        except Mistake as why:
            self.say(str(why))
