"""A scenario's name, briefing, rules, opening and goals."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.ai.personality import USUAL_PERSONALITY, personalities
from gunfight.data.names import slug
from gunfight.data.tables import Table
from gunfight.files.content.house_rules import DEFAULT_RULES, rules_names
from gunfight.files.editing.draft import Draft, is_civilian
from gunfight.tui.menus.fight_form import OPENINGS
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.fields import Choice, FormField, Toggle, Typed
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.map_preview import map_preview
from gunfight.tui.parts.prose_field import Prose
from gunfight.tui.parts.rules_choice import RulesChoice
from gunfight.tui.parts.widgets import Label

_NONE = "none"
_GOALS = {
    "hold": "Rounds to end alone at the objective, which is painted as ◆.",
    "escape": "Fighters to get to the objective, which is painted as ◆.",
    "survive": "Rounds to last.",
}
_MOST_ROUNDS = 20


class GoalsForm(Form):
    """Each change is made to the draft at once."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "back", "done", id="menu.start"), BACK]

    def __init__(self, draft: Draft) -> None:
        super().__init__("Name and goals")
        self._draft = draft
        self._writes: dict[FormField[Any], Callable[[Any], None]] = {}
        self.preview.depict(partial(map_preview, draft.map.board))

    def fields(self) -> ComposeResult:
        table = self._draft.table
        yield self._for("name", Typed("Name", table.get("name", "")), _words)
        if not self._draft.is_scenario:
            self.summary = "Place a fighter to make it a scenario, with a briefing and goals."
            return
        yield self._for("briefing", Prose("Briefing", table.get("briefing", ""), "The player reads it first."), _words)
        rules = table.get("rules", DEFAULT_RULES)
        yield self._for("rules", RulesChoice("Rules", [rules, *rules_names()], rules, "It plays under any others too."))
        yield self._for("opening", Choice("Opening", OPENINGS, slug(table.get("opening", ""))))
        placing = Toggle("Placing", table.get("placing", True), "Whether a human's side first chooses where to start.")
        yield self._for("placing", placing)
        for number, side in enumerate(self._draft.sides):
            if not is_civilian(side):
                yield from self._side(number, side)

    def changed(self, field: FormField[Any]) -> None:
        self._writes[field](field.value)

    def _side(self, number: int, side: Table) -> ComposeResult:
        goal, character = side.get("goal", {}), slug(side.get("personality", USUAL_PERSONALITY))
        yield Label(side.get("name", f"Side {number + 1}"), classes="group")
        plays = Choice("  plays", personalities(), character, "How the AI weighs its choices, if it has this side.")
        yield self._for("personality", plays, side=number)
        for key, about in _GOALS.items():
            now = goal.get(key) or _NONE
            counts = Choice(f"  {key}", [_NONE, *range(1, _MOST_ROUNDS + 1), now], now, about)
            yield self._for(f"goal.{key}", counts, lambda count: None if count == _NONE else int(count), number)
        names = [kit["name"] for anyone in self._draft.sides for kit in anyone["fighter"] if "name" in kit]
        now = goal.get("protect", _NONE)
        ward = Choice("  protect", [_NONE, *names, now], now, "The side loses if this fighter falls.")
        yield self._for("goal.protect", ward, lambda name: None if name == _NONE else name, number)

    def _for(
        self, key: str, field: FormField[Any], written: Callable[[Any], Any] | None = None, side: int | None = None
    ) -> FormField[Any]:
        """`written` turns the field's value into the key's. Nothing takes the key out."""
        self._writes[field] = lambda value: self._draft.change({key: written(value) if written else value}, side)
        return field


def _words(text: str) -> str | None:
    return text.strip() or None
