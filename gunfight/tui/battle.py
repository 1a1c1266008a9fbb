"""The battle screen: keys and clicks become commands, and events become frames."""

import asyncio
from functools import partial

from textual import events, work
from textual.app import ComposeResult
from textual.screen import Screen

from gunfight.engine.commands import REAL_RISK, Attack, Command, Draw, EndTurn, Illegal
from gunfight.engine.events import REFEREE, Event
from gunfight.engine.forecast import forecast
from gunfight.engine.offers import Action
from gunfight.engine.systems.duel import BEATS
from gunfight.files.preferences import Preferences, save_preferences
from gunfight.match.wording import percent, spoken
from gunfight.tui.book_page import BookPage
from gunfight.tui.controls import BY_KEY, BY_NAME, CONTROLS, STEPS
from gunfight.tui.duel_page import duel_page
from gunfight.tui.field import Field
from gunfight.tui.help_page import HelpPage
from gunfight.tui.hints import hint
from gunfight.tui.log_page import LogPage
from gunfight.tui.map_view import MapView
from gunfight.tui.pace import Pace
from gunfight.tui.pages import Confirm, Curtain, Pick, key_of
from gunfight.tui.palette import Entry, palette_of
from gunfight.tui.panel import Panel
from gunfight.tui.playback import Playback
from gunfight.tui.report_page import ReportPage
from gunfight.tui.scenery import Scenery
from gunfight.tui.seat import Seat

_ANY_TIME = "quit", "help", "log", "pause", "overlay", "line", "book"


class BattleScreen(Screen[None]):
    def __init__(self, seat: Seat, preferences: Preferences) -> None:
        super().__init__()
        self.seat, self.preferences = seat, preferences
        self.field, self.pace = Field(), Pace()
        self._refusal = ""

    def compose(self) -> ComposeResult:
        yield self.field

    def on_mount(self) -> None:
        self._unfold([])

    def on_resize(self) -> None:
        board = self.seat.desk.view.world.board
        self.field.arrange_for(*self.size, board.width, board.height)
        self.call_after_refresh(self.redraw)

    def on_key(self, event: events.Key) -> None:
        # Keys are handled here, in order, and not by bindings, so that those typed ahead can be dropped.
        event.stop()
        control = BY_KEY.get(key := key_of(event))
        if control and (control.name in _ANY_TIME or self._heeds(event.time)):
            self.use(control.name)
        elif not control and self._heeds(event.time) and key in STEPS:
            self._nudge(STEPS[key])

    def on_map_view_clicked(self, message: MapView.Clicked) -> None:
        x, y = self.seat.desk.cursor
        if not self._heeds(message.time):
            return
        if message.cell == (x, y):
            self.use("go")
        else:
            self._nudge((message.cell[0] - x, message.cell[1] - y))

    def on_map_view_scrolled(self, message: MapView.Scrolled) -> None:
        if self._heeds(message.time):
            self._nudge(message.step)

    def on_panel_chosen(self, message: Panel.Chosen) -> None:
        name, _, which = message.choice.partition(":")
        if name in _ANY_TIME or self._heeds(message.time):
            self.use(name, which)

    def use(self, name: str, which: str = "") -> None:
        """Carry out a control, or say why it cannot be."""
        self._refusal = ""
        try:
            match self._command_for(name, which):
                case list() as actions:
                    self._offer(actions)
                case command if command:
                    self._confirm(command)
        except Illegal as why:
            self._refusal = str(why)
        if not self.pace.busy or self.pace.paused:
            self.redraw()

    def redraw(self) -> None:
        advice = hint(self.seat.desk) if self.preferences.hints else ""
        self.field.show(self.seat, self._refusal, "Paused. Space goes on." if self.pace.paused else advice)

    def _command_for(self, name: str, which: str) -> Command | list[Action] | None:
        seat, desk = self.seat, self.seat.desk
        match name:
            case "go" if seat.match.ending:
                self._show_report()
            case "mode" if which:
                desk.set_mode(which)
            case "go" if desk.is_duel:
                self._ask_for_the_draw()
            case "count":
                desk.set_shots(int(which))
            case "book":
                rules = desk.view.rules
                about = rules.book.about([which])
                self.app.push_screen(BookPage(rules.name, rules.book, about[0].name if about else ""))
            case "action":
                return desk.named_action(which)
            case "fighter":
                desk.go_to(int(which))
            case "end all":
                self._unfold(seat.play(*map(EndTurn, desk.view.ready or [desk.actor])))
            case "undo":
                seat.undo()
            case "overlay":
                seat.next_overlay()
            case "pause":
                self.pace.hurry.set() if seat.match.humans else self.pace.toggle_pause()
            case "log" | "line":
                self.app.push_screen(LogPage(seat.lines, desk.view.rules, int(which) if which else None))
            case "help":
                self.app.push_screen(HelpPage(desk, seat.match.saved.briefing))
            case "commands":
                self.app.push_screen(palette_of(self._palette_entries()))
            case "quit":
                self.app.exit()
            case _ if use := BY_NAME[name].use:
                return use(desk)
        return None

    def _palette_entries(self) -> list[Entry]:
        desk = self.seat.desk
        entries: list[Entry] = [(c.key, c.help, partial(self.use, c.name)) for c in CONTROLS if c.help]
        for action in desk.view.rules.actions(desk.figure) if desk.fighter is not None else ():
            entries.append(("", spoken(action.name), partial(self.use, "action", action.name)))
        for name, on in self.preferences:
            entries.append(("", f"turn {name} {'off' if on else 'on'}", partial(self._prefer, name, not on)))
        return entries

    def _prefer(self, name: str, on: bool) -> None:
        self.preferences = self.preferences.model_copy(update={name: on})
        try:
            save_preferences(self.preferences)
        except OSError as error:
            self._refusal = f"The setting could not be saved: {error.strerror}."
        self.redraw()

    def _nudge(self, step: tuple[int, int]) -> None:
        desk, self._refusal = self.seat.desk, ""
        desk.point_at((desk.cursor[0] + step[0], desk.cursor[1] + step[1]))
        self.redraw()

    def _heeds(self, when: float) -> bool:
        """Any key skips an animation. It counts as well only if nothing has surprised the player."""
        if self.pace.busy and not self.pace.paused:
            self.pace.hurry.set()
            if self.pace.surprised:
                return False
            self.workers.cancel_node(self)
            self._settle()
        return not self.pace.was_typed_ahead(when)

    def _offer(self, actions: list[Action]) -> None:
        options = [(spoken(action.name), spoken(action.deed).capitalize() + ".") for action in actions]
        self.app.push_screen(
            Pick("Which?", options), lambda i: None if i is None else self.use("action", actions[i].name)
        )

    def _ask_for_the_draw(self) -> None:
        draws = [Draw(self.seat.desk.actor, pick) for pick in BEATS]
        self.app.push_screen(duel_page(self.seat.desk), lambda i: None if i is None else self._confirm(draws[i]))

    def _confirm(self, command: Command) -> None:
        seen = forecast(self.seat.desk.view, command) if isinstance(command, Attack) else None
        if not seen or not seen.endangers(REAL_RISK):
            self._unfold(self.seat.play(command))
            return
        name = self.seat.scenery.tokens.name
        risks = [f"{name(friend)}: {percent(odds.hit)} to be hit" for friend, odds in seen.friends_at_risk.items()]
        question = Confirm("That puts a friend at risk", risks, "fire anyway", "hold fire")
        self.app.push_screen(question, lambda yes: self._unfold(self.seat.play(command)) if yes else None)

    def _unfold(self, seen: list[Event]) -> None:
        self.pace.begin(surprised=self.seat.is_a_surprise(seen))
        self._play_on(seen)

    @work(exclusive=True)
    async def _play_on(self, seen: list[Event]) -> None:
        seat, match = self.seat, self.seat.match
        await self._show_frames(seen)
        while not match.ending and not match.awaits_human:
            seat.look()
            self.redraw()
            await self.pace.unpaused()
            if not match.humans:
                self.pace.hurry.clear()
            await self._show_frames(seat.play(await asyncio.to_thread(match.think)))
        if not match.ending and not seat.has_the_turn:
            await self.app.push_screen_wait(Curtain(match.view(match.acting)))
            seat.player = match.acting
        self._settle()
        if match.ending:
            self._show_report()
        elif seat.desk.is_duel:
            self._ask_for_the_draw()

    async def _show_frames(self, seen: list[Event]) -> None:
        seat = self.seat
        if not self.preferences.animation or not seen:
            return
        before = Scenery(seat.desk.view)
        for frame in Playback(before, seat.match.view(seat.player)).frames(seen):
            if self.pace.hurry.is_set():
                return
            self.field.map.draw(before, frame.marks, frame.focus)
            if not seat.has_the_turn:
                seat.desk.point_at(frame.focus)
            await self.pace.linger(frame.seconds)

    def _settle(self) -> None:
        self.pace.finish()
        self.seat.look()
        self.redraw()

    def _show_report(self) -> None:
        match = self.seat.match
        if self.preferences.hints and match.humans:
            self._prefer("hints", False)
        player = self.seat.player if len(match.humans) == 1 else REFEREE
        self.app.push_screen(ReportPage(match, player), lambda key: self.use(BY_KEY[key or "escape"].name))
