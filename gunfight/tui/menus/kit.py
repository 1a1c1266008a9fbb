"""Changing what fighters carry. It edits their tables, as a scenario holds them, in place."""

from collections.abc import MutableMapping, Sequence
from typing import Any

from gunfight.data.names import slug
from gunfight.engine.ruleset.offers import UNARMED
from gunfight.engine.ruleset.protocol import Rules
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.text import Row, row, wrapped

_SLOTS, _NONE = 3, "none"
_NUMBERS = {
    "Level": ("level", 1, range(11)),
    "Strength": ("str", 10, range(3, 19)),
    "Dexterity": ("dex", 10, range(3, 19)),
}


class KitForm(Form):
    WIDTH, LABEL_WIDTH = 34, 10

    def __init__(self, fighters: Sequence[MutableMapping[str, Any]], rules: Rules) -> None:
        super().__init__("Kits")
        self._fighters, self._rules = fighters, rules

    @property
    def _fighter(self) -> MutableMapping[str, Any]:
        return self._fighters[int(self.values["Fighter"].partition(" ")[0]) - 1]

    def items(self) -> list[Item]:
        names = [f"{number} of {len(self._fighters)}" for number in range(1, len(self._fighters) + 1)]
        items, fighter = [self.choice("Fighter", names), Item("Name", typed=True)], self._fighter
        self.values.setdefault("Name", fighter.get("name", ""))
        for label, (key, usual, options) in _NUMBERS.items():
            items.append(self.showing(label, str(fighter.get(key, usual)), [str(number) for number in options]))
        items.append(self.showing("Armor", slug(fighter.get("armor", _NONE)), self._rules.armors))
        if self._rules.roles:
            role = slug(fighter.get("role", _NONE))
            items.append(self.showing("Role", role, [_NONE, *self._rules.roles], self._rules.roles.get(role, "")))
        carried = [*map(_name_of, fighter.get("weapons", ["pistol"])), *[_NONE] * _SLOTS]
        weapons = [_NONE, *(name for name in self._rules.stand_ins if name != UNARMED)]
        items += [self.showing(f"Weapon {slot + 1}", carried[slot], weapons) for slot in range(_SLOTS)]
        return [*items, Item("Done", run=self.leave)]

    def changed(self, name: str) -> None:
        fighter, value = self._fighter, self.values[name]
        if name == "Fighter":
            self.values["Name"] = fighter.get("name", "")
        elif name in _NUMBERS:
            fighter[_NUMBERS[name][0]] = int(value)
        elif name == "Role" and value == _NONE:
            fighter.pop("role", None)
        elif name in ("Name", "Armor", "Role"):
            fighter[name.lower()] = value.strip() or "Nobody"
        else:
            weapons, slot = list(fighter.get("weapons", ["pistol"])), int(name[-1]) - 1
            weapons[slot : slot + 1] = [value] if value != _NONE else []
            fighter["weapons"] = weapons

    def preview(self, width: int, height: int) -> list[Row]:
        rows = [row()]
        for fighter in self._fighters:
            kit = [*map(_name_of, fighter.get("weapons", ["pistol"]))]
            if fighter.get("armor", _NONE) != _NONE:
                kit.append(fighter["armor"])
            ink = "bold bright" if fighter is self._fighter else "quiet"
            role = f" ({fighter['role']})" if fighter.get("role") and self._rules.roles else ""
            rows += wrapped(f"{fighter.get('name', '')}{role}: {', '.join(kit)}", width, ink, indent=" ", hang="  ")
        return rows


def _name_of(weapon: Any) -> str:
    return slug(weapon if isinstance(weapon, str) else weapon["name"])
