"""The controls that leave the fight as it is: they open a page, save it, or leave."""

from collections.abc import Callable
from functools import partial

from gunfight.ai.levels import advice
from gunfight.data.names import spoken
from gunfight.files.disk.naming import named_path
from gunfight.files.saves.format import write_save
from gunfight.tui.battle.controls import BY_NAME, CONTROLS
from gunfight.tui.battle.pages.help import HelpPage
from gunfight.tui.battle.pages.log import LogPage
from gunfight.tui.battle.turn_taking import TurnTaking
from gunfight.tui.parts.book_page import BookPage
from gunfight.tui.parts.palette import Entry, palette_of
from gunfight.tui.parts.questions import Ask, Notice
from gunfight.tui.parts.shell import shell_of


class SidePages:
    def __init__(self, battle: TurnTaking, use: Callable[..., None]) -> None:
        """`use` carries out one of the battle's controls."""
        self._battle, self._client, self._use = battle, battle.client, use

    def open(self, name: str, which: str) -> None:
        client, app = self._client, shell_of(self._battle)
        rules = client.selection.view.rules
        match name:
            case "log" | "line":
                app.push_screen(LogPage(client.lines, rules, int(which) if which else None))
            case "book":
                entry = next((entry.name for entry in rules.book.about([which])), "")
                app.push_screen(BookPage(rules.name, rules.book, entry))
            case "idea" if not client.selection.is_duel and not client.selection.is_placing:
                hint = partial(advice, client.selection.view, client.selection.actor)
                self._battle.consult(hint, lambda lines: app.push_screen(Notice("A hint", lines)))
            case "why":
                app.push_screen(Notice("Why the AI did that", client.match.last_reasons()))
            case "help":
                app.push_screen(HelpPage(client.selection, client.match.briefing(client.player)))
            case "commands":
                app.push_screen(palette_of(self.palette_entries()))
            case "save":
                question = Ask("Save this fight as", about=f"With no name, {client.match.saved.title}.")
                question.ask(app, self._save_as)
            case "menu":
                app.back_to_the_menu()
            case "quit":
                app.exit()

    def palette_entries(self) -> list[Entry]:
        selection, preferences = self._client.selection, shell_of(self._battle).preferences
        entries: list[Entry] = [(c.key, c.help, partial(self._use, c.name)) for c in CONTROLS if c.help]
        for action in selection.view.rules.actions(selection.combatant) if selection.fighter is not None else ():
            if action.name not in BY_NAME:
                entries.append(("", spoken(action.name), partial(self._use, "action", action.name)))
        animation, hints = "normal" if preferences.animation == "off" else "off", not preferences.hints
        entries.append(("", f"animation: {animation}", partial(self.prefer, animation=animation)))
        return [*entries, ("", f"hints: {'on' if hints else 'off'}", partial(self.prefer, hints=hints))]

    def prefer(self, **changes: object) -> None:
        self._battle.say(shell_of(self._battle).prefer(**changes))

    def _save_as(self, name: str) -> None:
        saved = self._client.match.saved
        try:
            write_save(path := named_path("saves", name or saved.title), saved)
            self._battle.say(f"Saved as {path.stem}.")
        except OSError as error:
            self._battle.say(f"It could not be saved: {error.strerror}.")
