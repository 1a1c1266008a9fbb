"""The pages that open over a battle, and leave the fight as it is."""

from functools import partial

from gunfight.ai.levels import advice
from gunfight.data.names import spoken
from gunfight.engine.state.commands import Illegal
from gunfight.files.disk.naming import named_path
from gunfight.files.saves.format import write_save
from gunfight.tui.battle.field_screen import FieldScreen
from gunfight.tui.battle.hints import with_own_keys
from gunfight.tui.battle.orders import Orders
from gunfight.tui.battle.pages.help import battle_help
from gunfight.tui.battle.pages.log import LogPage
from gunfight.tui.battle.turn_taking import TurnTaking
from gunfight.tui.parts.book_page import BookPage
from gunfight.tui.parts.palette import Entry, palette_of
from gunfight.tui.parts.questions import Ask, Notice
from gunfight.tui.parts.shell import shell_of


class SidePages:
    def __init__(self, screen: FieldScreen, turns: TurnTaking, orders: Orders) -> None:
        self._screen, self._turns, self._client, self._orders = screen, turns, turns.client, orders

    def log(self, line: int | None = None) -> None:
        self._screen.app.push_screen(LogPage(self._client.lines, self._client.selection.view.rules, line))

    def book(self, rule: str = "") -> None:
        rules = self._client.selection.view.rules
        entry = next((entry.name for entry in rules.book.about([rule])), "")
        self._screen.app.push_screen(BookPage(rules.name, rules.book, entry))

    def hint(self) -> None:
        selection = self._client.selection
        if selection.is_duel or selection.is_placing:
            raise Illegal("There are no hints until the fight has begun.")
        thought = partial(advice, selection.view, selection.actor)
        self._turns.consult(thought, lambda lines: self._screen.app.push_screen(Notice("A hint", lines)))

    def reasons(self) -> None:
        self._screen.app.push_screen(Notice("Why the AI did that", self._client.match.last_reasons()))

    def help(self) -> None:
        screen, client = self._screen, self._client
        briefing = with_own_keys(client.match.briefing(client.player), screen.CONTROLS.values(), screen.keys)
        page = battle_help(client.selection, briefing, screen.keys, screen.key_list(), screen.field.map.zoom)
        screen.app.push_screen(page)

    def save(self) -> None:
        question = Ask("Save this fight as", about=f"Leave it empty to call it {self._client.match.saved.title}.")
        question.ask(self._screen.app, self._save_as)

    def palette(self) -> None:
        entries = [*self._screen.palette_entries(), *self._own_actions(), *self._switches()]
        self._screen.app.push_screen(palette_of(entries))

    def prefer(self, **changes: object) -> None:
        self._screen.say(shell_of(self._screen).prefer(**changes))

    def _own_actions(self) -> list[Entry]:
        """Those of the ruleset that no control is named for, such as drawing one gun of several."""
        selection = self._client.selection
        actions = selection.view.rules.actions(selection.combatant) if selection.fighter is not None else ()
        names = [action.name for action in actions if action.name not in self._screen.CONTROLS]
        return [("", spoken(name), partial(self._orders.take_action, name)) for name in names]

    def _switches(self) -> list[Entry]:
        preferences = shell_of(self._screen).preferences
        animation, hints = "normal" if preferences.animation == "off" else "off", not preferences.hints
        return [
            ("", f"animation: {animation}", partial(self.prefer, animation=animation)),
            ("", f"hints: {'on' if hints else 'off'}", partial(self.prefer, hints=hints)),
        ]

    def _save_as(self, name: str) -> None:
        saved = self._client.match.saved
        try:
            write_save(path := named_path("saves", name or saved.title), saved)
            self._screen.say(f"Saved as {path.stem}.")
        except OSError as error:
            self._screen.say(f"It could not be saved: {error.strerror}.")
