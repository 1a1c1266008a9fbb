"""A scenario's name, briefing, rules and goals."""

from gunfight.ai.personality import USUAL_PERSONALITY, personalities
from gunfight.files.content.house_rules import DEFAULT_RULES, rules_names
from gunfight.files.editing.draft import Draft, is_civilian
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.picture import picture
from gunfight.tui.parts.text import Row

_NONE = "none"
_GOALS = {
    "hold": "Rounds to end alone at the objective, which is painted as ◆.",
    "escape": "Fighters to get to the objective, which is painted as ◆.",
    "survive": "Rounds to last.",
}


class GoalsForm(Form):
    WIDTH, LABEL_WIDTH = 32, 12

    def __init__(self, draft: Draft) -> None:
        super().__init__("Name and goals", name=draft.table.get("name", ""), briefing=draft.table.get("briefing", ""))
        self._draft = draft

    def items(self) -> list[Item]:
        draft, items = self._draft, [Item("Name", typed=True, key="name")]
        if not draft.is_scenario:
            return [*items, Item("Done", run=self.leave, about="Place a fighter to make it a scenario, with goals.")]
        items += [
            Item("Briefing", typed=True, key="briefing", about=self.values["briefing"]),
            self.showing("Rules", draft.table.get("rules", DEFAULT_RULES), rules_names(), key="rules"),
        ]
        for number, side in enumerate(draft.sides):
            if is_civilian(side):
                continue
            goal, names = side.get("goal", {}), [kit["name"] for kit in side["fighter"] if "name" in kit]
            character, label = side.get("personality", USUAL_PERSONALITY), side.get("name", f"Side {number + 1}")
            items.append(self.showing(label, character, personalities(), key=f"{number}:personality"))
            for key, about in _GOALS.items():
                counts = [_NONE, *map(str, range(1, 21))]
                items.append(self.showing(f"  {key}", goal.get(key) or _NONE, counts, about, f"{number}:goal.{key}"))
            items.append(
                self.showing("  protect", goal.get("protect", _NONE), [_NONE, *names], key=f"{number}:goal.protect")
            )
        return [*items, Item("Done", run=self.leave)]

    def changed(self, name: str) -> None:
        (side, _, key), text = name.rpartition(":"), self.values[name].strip()
        value = None if text in ("", _NONE) else int(text) if key.removeprefix("goal.") in _GOALS else text
        self._draft.change({key: value}, int(side) if side else None)

    def preview(self, width: int, height: int) -> list[Row]:
        return picture(self._draft.map.board, width, height)
