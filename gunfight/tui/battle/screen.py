"""The battle screen: keys and clicks become commands."""

from collections.abc import Callable, Mapping
from functools import partial

from textual import events

from gunfight.ai.levels import advice
from gunfight.data.errors import Mistake
from gunfight.engine.commands import REAL_RISK, Attack, Command, Draw, EndTurn, Illegal
from gunfight.engine.events import REFEREE
from gunfight.engine.forecast import forecast
from gunfight.engine.offers import Action
from gunfight.engine.systems.duel import BEATS
from gunfight.files.saves import write_save
from gunfight.files.shelf import named_path
from gunfight.match.autosave import Autosave
from gunfight.match.dice_by_hand import HandRolled
from gunfight.match.match import Match
from gunfight.match.rereading import reread_rules
from gunfight.match.wording import percent, spoken
from gunfight.tui.battle import bars
from gunfight.tui.battle.coach import Coach
from gunfight.tui.battle.controls import BY_KEY, BY_NAME, CONTROLS, STEPS
from gunfight.tui.battle.debrief import Debrief
from gunfight.tui.battle.dice_page import DicePage
from gunfight.tui.battle.duel_page import duel_page
from gunfight.tui.battle.field import Tableau, notice_rows
from gunfight.tui.battle.help_page import HelpPage
from gunfight.tui.battle.hints import hint
from gunfight.tui.battle.log_page import LogPage
from gunfight.tui.battle.map_view import MapView
from gunfight.tui.battle.referee_tools import RefereeTools
from gunfight.tui.battle.seat import Seat
from gunfight.tui.battle.turn_taking import TurnTaking
from gunfight.tui.parts.book_page import BookPage
from gunfight.tui.parts.pages import Ask, Confirm, Notice, Pick, key_of
from gunfight.tui.parts.palette import Entry, palette_of
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.shell import shell_of

_ANY_TIME = "quit", "help", "log", "pause", "overlay", "line", "book", "menu", "why"


class BattleScreen(TurnTaking):
    def __init__(self, match: Match, autosave: Autosave | None = None, coach: Coach | None = None) -> None:
        """A lesson is not saved."""
        super().__init__(Seat(match, None if coach else autosave or Autosave()))
        self.coach, self.message = coach, ""
        self.tools = RefereeTools(self.seat, self, self.attempt) if match.saved.refereed else None

    def on_mount(self) -> None:
        self.unfold([])

    def on_unmount(self) -> None:
        if self.seat.farewell or self.seat.match.ending:
            shell_of(self).farewell = self.seat.farewell

    def on_key(self, event: events.Key) -> None:
        # Keys are handled here, in order, and not by bindings, so that those typed ahead can be dropped.
        event.stop()
        control = BY_KEY.get(key := key_of(event))
        if control:
            self._act_at(event.time, control.name)
        elif self.heeds(event.time) and key in STEPS:
            self._nudge(STEPS[key])

    def on_map_view_clicked(self, message: MapView.Clicked) -> None:
        x, y = self.seat.desk.cursor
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

    def attempt(self, deed: Callable[[], Command | list[Action] | None]) -> None:
        self.message, moments = "", len(self.seat.match.saved.moments)
        try:
            match deed():
                case list() as actions:
                    self._offer(actions)
                case command if command:
                    self._confirm(command)
                case _ if len(self.seat.match.saved.moments) != moments and not self.pace.busy:
                    self.seat.keep()  # A ruling, or a step back.
                    self.unfold([])
        except (Illegal, Mistake) as why:
            self.message = str(why)
        if not self.pace.busy or self.pace.paused:
            self.redraw()

    def redraw(self) -> None:
        seat, desk, width = self.seat, self.seat.desk, self.size.width
        if not seat.is_seated:
            self.field.blank()
            return
        notice = notice_rows(self.message or seat.trouble, seat.scenery.overlay, self.advice(), width)
        watching = not seat.match.humans and not seat.match.ending
        footer = bars.footer(desk, width, watching=watching, can_undo=seat.match.can_undo)
        self.field.show(Tableau(desk, seat.scenery, seat.match.saved.title, seat.lines, notice, footer, seat.briefing))

    def advice(self) -> str:
        if self.leaving:
            return "Your turn is over. Press Enter to draw the curtain."
        if self.coach:
            self.coach.observe(self.seat.desk, self.seat.match.events(self.seat.player))
            return self.coach.advice
        if self.tools:
            return self.tools.advice
        if self.pace.paused:
            return "Paused. Space goes on, and y says why the AI did what it just did."
        return hint(self.seat.desk) if shell_of(self).preferences.hints else ""

    def turn_opened(self) -> None:
        if self.seat.match.ending and not self.coach:
            self._show_report()
        elif self.seat.desk.is_duel:
            self._ask_for_the_draw()

    def command_for(self, name: str, which: str) -> Command | list[Action] | None:
        seat, desk = self.seat, self.seat.desk
        match name:
            case "go" if self.coach and (self.coach.finished or seat.match.ending):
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
                reread_rules(seat.match)
            case "go" if seat.match.ending or desk.is_duel:
                self.turn_opened()
            case "mode" if which:
                desk.set_mode(which)
            case "count":
                desk.set_shots(int(which))
            case "action":
                return desk.named_action(which)
            case "fighter":
                desk.go_to(int(which))
            case "end all":
                self.unfold(seat.play(*map(EndTurn, desk.view.ready or [desk.actor])))
            case "undo":
                seat.undo()
            case "overlay":
                seat.next_overlay()
            case "pause" if seat.match.humans:
                self.pace.hurry.set()
            case "pause":
                self.pace.toggle_pause()
            case _ if name in BY_NAME and (use := BY_NAME[name].use):
                return use(desk)
            case _:
                self._open(name, which)
        return None

    def _go_on_to(self, coach: Coach | None) -> None:
        if coach:
            self.app.switch_screen(BattleScreen(coach.lesson.start(), coach=coach))
        else:
            self.dismiss()

    def _open(self, name: str, which: str) -> None:
        seat, rules, push = self.seat, self.seat.desk.view.rules, self.app.push_screen
        match name:
            case "log" | "line":
                push(LogPage(seat.lines, rules, int(which) if which else None))
            case "book":
                push(BookPage(rules.name, rules.book, next((entry.name for entry in rules.book.about([which])), "")))
            case "idea" if not seat.desk.is_duel:
                push(Notice("A hint", advice(seat.desk.view, seat.desk.actor)))
            case "why":
                push(Notice("Why the AI did that", seat.match.last_reasons()))
            case "help":
                push(HelpPage(seat.desk, seat.match.saved.briefing))
            case "commands":
                push(palette_of(self.palette_entries()))
            case "save":
                push(Ask("Save this fight as", about=f"With no name, {seat.match.saved.title}."), self._save_as)
            case "menu":
                shell_of(self).back_to_the_menu()
            case "quit":
                self.app.exit()

    def palette_entries(self) -> list[Entry]:
        desk, shell = self.seat.desk, shell_of(self)
        entries: list[Entry] = [(c.key, c.help, partial(self.use, c.name)) for c in CONTROLS if c.help]
        for action in desk.view.rules.actions(desk.figure) if desk.fighter is not None else ():
            entries.append(("", spoken(action.name), partial(self.use, "action", action.name)))
        animation, hints = "normal" if shell.preferences.animation == "off" else "off", not shell.preferences.hints
        entries.append(("", f"animation: {animation}", partial(self._prefer, animation=animation)))
        return [*entries, ("", f"hints: {'on' if hints else 'off'}", partial(self._prefer, hints=hints))]

    def _act_at(self, when: float, name: str, which: str = "") -> None:
        if self.leaving and name == "go":
            self.leaving.set()
        elif (name in _ANY_TIME and self.seat.is_seated) or self.heeds(when):
            self.use(name, which)

    def _prefer(self, **changes: object) -> None:
        self.message = shell_of(self).prefer(**changes)
        self.redraw()

    def _nudge(self, step: tuple[int, int]) -> None:
        desk, self.message = self.seat.desk, ""
        desk.point_at((desk.cursor[0] + step[0], desk.cursor[1] + step[1]))
        self.redraw()

    def _offer(self, actions: list[Action]) -> None:
        options = [(spoken(action.name), spoken(action.deed).capitalize() + ".") for action in actions]
        self.app.push_screen(
            Pick("Which?", options), lambda i: None if i is None else self.use("action", actions[i].name)
        )

    def _ask_for_the_draw(self) -> None:
        draws = [Draw(self.seat.desk.actor, pick) for pick in BEATS]
        self.app.push_screen(duel_page(self.seat.desk), lambda i: None if i is None else self.give(draws[i]))

    def _confirm(self, command: Command) -> None:
        seen = forecast(self.seat.desk.view, command) if isinstance(command, Attack) else None
        if not seen or not seen.endangers(REAL_RISK):
            self.give(command)
            return
        name = self.seat.scenery.tokens.name
        risks = [f"{name(friend)}: {percent(odds.hit)} to be hit" for friend, odds in seen.friends_at_risk.items()]
        question = Confirm("That puts a friend or a civilian at risk", risks, "fire anyway", "hold fire")
        self.app.push_screen(question, lambda yes: self.give(command) if yes else None)

    def give(self, command: Command) -> None:
        def play(faces: Mapping[int, int] | None) -> None:
            if faces is not None:
                self.unfold(self.seat.play(command, faces=faces), last_look=not isinstance(command, EndTurn | Draw))

        rolled = HandRolled(self.seat.match.saved.fight, command) if self.tools and self.tools.by_hand else None
        if rolled and not rolled.finished:
            self.app.push_screen(DicePage(self.seat.match.view(REFEREE), rolled), play)
        else:
            play({})

    def _save_as(self, name: str | None) -> None:
        try:
            if name is not None:
                write_save(path := named_path("saves", name or self.seat.match.saved.title), self.seat.match.saved)
                self.message = f"Saved as {path.stem}."
        except OSError as error:
            self.message = f"It could not be saved: {error.strerror}."
        self.redraw()

    def _show_report(self) -> None:
        match = self.seat.match
        if shell_of(self).preferences.hints and match.humans:
            self._prefer(hints=False)
        viewer = self.seat.player if len(match.humans) == 1 else REFEREE
        Debrief(self.app, match, self.use, self._fight_again).open(viewer)

    def _fight_again(self, another: Callable[[], Match]) -> None:
        try:
            self.app.switch_screen(type(self)(another()))
        except Mistake as why:
            self.message = str(why)
            self.redraw()
