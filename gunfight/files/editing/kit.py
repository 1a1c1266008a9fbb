"""A fighter's table, as a scenario holds it, changed through the options that a ruleset has."""

from contextlib import suppress
from copy import deepcopy
from functools import reduce
from typing import Any, Literal

from gunfight.data.errors import Mistake
from gunfight.data.model import check
from gunfight.data.names import slug
from gunfight.data.record import replace
from gunfight.data.tables import Table, overlay
from gunfight.engine.ruleset.kit_options import KitOption, Takes
from gunfight.engine.ruleset.offers import UNARMED, Loadout, Profile, Victim
from gunfight.engine.ruleset.protocol import Rules, sheet_of
from gunfight.files.content.fighters import MOST_WEAPONS, FighterEntry, WeaponEntry
from gunfight.rules.kit_options import options_of
from gunfight.rules.registry import BASES, RulesSpec

Part = Literal["fighter", "stats"] | int
"""A number is a weapon's place among those that are carried."""

_OF_ANY_FIGHTER = {
    "name": "What the log and the cards call them.",
    "role": "A role gives one knack.",
    "level": "The rules work out most stats from it.",
    "str": "Strength. 10 is ordinary.",
    "dex": "Dexterity. 10 is ordinary.",
    "con": "Constitution. 10 is ordinary.",
    "armor": "What they wear.",
    "attacks": "Blows that they strike in melee each turn, in place of the weapon's own number.",
    "speed": "Feet in a move, in place of what the rules give.",
    "morale": "Under the AI, they break on more than this on 2d6 when their side takes losses. 12 never breaks.",
    "down": "Whether they start the fight lying down.",
    "frozen": "Whether they stay where they are when the shooting starts, instead of running for cover.",
}
_OF_ANY_WEAPON = {
    "name": "The first gun that is carried starts in hand. Everyone also has fists.",
    "reloads": "Spare loads for a gun, or how many more are carried of something that is thrown.",
    "ammo": "What it is loaded with.",
    "other-ammo": "Spare loads of other kinds. Reloading offers them.",
    "fittings": "What is mounted on it.",
    "traits": "How it was made, and how it has been kept.",
}
_NO_USE = "It makes no difference under these rules."
_STOOD_IN_FOR = "These rules lack it, so a common weapon stands in."
_CHOSEN = Takes.ONE, Takes.SEVERAL, Takes.COUNTS


class Kit:
    """It changes the table in place. A change that raises a `Mistake` leaves the table as it was."""

    def __init__(self, table: Table, spec: RulesSpec, rules: Rules, *, civilian: bool = False) -> None:
        self.table, self.rules, self._civilian = table, rules, civilian
        base, *files = spec.lineage
        self._lineage = [slug(name, "_") for name in (base, *(name for name in files if name not in BASES))]
        """The keys of the tables of stats that these rules read, each laid over the one before."""
        self._declared = spec.table.get("stats", {})

    @property
    def name(self) -> str:
        return str(self.table.get("name", "Unnamed"))

    @property
    def weapons(self) -> list[Table]:
        carried = self.table.get("weapons", [] if self._civilian else ["pistol"])
        return [{"name": weapon} if isinstance(weapon, str) else dict(weapon) for weapon in carried]

    @property
    def has_room(self) -> bool:
        return len(self.weapons) < MOST_WEAPONS

    @property
    def armory(self) -> dict[str, str]:
        """Each weapon that can be carried, with its figures."""
        return {name: self.rules.book.row("weapons", name) for name in self.rules.stand_ins if name != UNARMED}

    def summary(self) -> str:
        """What it all comes to: "16 hp, AC 12, moves 30 ft"."""
        with suppress(Mistake):
            victim, rules = Victim(self._sheet()), self.rules
            return f"{rules.health(victim.sheet)} hp, {rules.summary(victim)}, moves {rules.speed(victim) // 12} ft"
        return ""

    def options(self, part: Part) -> list[KitOption]:
        """What a fighter has already stays on offer, even if these rules have no use for it."""
        if part == "stats":
            options = list(self.rules.stat_options)
        else:
            options = self._fighter_options() if part == "fighter" else self._weapon_options(part)
        options = [self._with_what_is_held(part, option) for option in options]
        return [option for option in options if option.choices or option.takes not in _CHOSEN]

    def value(self, part: Part, option: KitOption) -> Any:
        """A list for several, a table for counts, and nothing for what the rules work out."""
        value = self._given(part).get(option.key, option.usual)
        if option.takes not in _CHOSEN:
            return value
        if isinstance(value, str) and option.takes is not Takes.ONE:
            value = [name for name in value.split("+") if slug(name) != "none"]
        if option.takes is Takes.ONE:
            return value and slug(value)
        if isinstance(value, dict):
            return {slug(name): count for name, count in value.items()}
        names = [slug(name) for name in value or ()]
        return names if option.takes is Takes.SEVERAL else {name: names.count(name) for name in names}

    def worked_out(self, key: str) -> int | None:
        """What the rules make of a stat, if their sheet has it under that name."""
        with suppress(Mistake):
            if type(figure := getattr(self._sheet(), key, None)) is int:
                return figure
        return None

    def change(self, part: Part, option: KitOption, value: Any) -> None:
        """Nothing, or the usual value, takes the key out of the table."""
        if value == option.usual or (not value and not option.usual and option.takes in _CHOSEN):
            value = None
        elif isinstance(value, dict):
            value = {slug(name, "_"): count for name, count in value.items()}
        before, was_sound = deepcopy(self.table), self._mistake(part) is None
        if part == "fighter":
            _put(self.table, option.key, value)
        elif part == "stats":
            self._change_stat(option.key, value)
        else:
            self._change_weapon(part, option.key, value)
        if was_sound and (mistake := self._mistake(part)):
            self.table.clear()
            self.table.update(before)
            raise Mistake(mistake)

    def take_up(self, name: str) -> None:
        self._carry([*self.weapons, {"name": name}])

    def put_down(self, place: int) -> None:
        self._carry([weapon for other, weapon in enumerate(self.weapons) if other != place])

    def _given(self, part: Part) -> Table:
        if part == "stats":
            own = {key: value for key, value in self.table.items() if key in self._declared}
            return reduce(overlay, (self.table.get(name, {}) for name in self._lineage), own)
        return self.table if part == "fighter" else self.weapons[part]

    def _sheet(self) -> object:
        entry = check(FighterEntry, self.table, self.name)
        armor = entry.armor if entry.armor in self.rules.armors else "none"
        return sheet_of(self.rules, replace(entry.profile(self._given("stats")), armor=armor), self.name, "")

    def _mistake(self, part: Part) -> str | None:
        try:
            sheet = self._sheet()
            if (
                isinstance(part, int)
                and (entry := check(WeaponEntry, self.weapons[part], self.name)).name in self.rules.stand_ins
            ):
                self.rules.weapon(entry.loadout(entry.name), sheet)
        except (Mistake, ValueError) as mistake:
            return str(mistake)
        return None

    def _fighter_options(self) -> list[KitOption]:
        figures = {name: self.rules.book.row("armors", name) for name in self.rules.armors}
        armors = {name: f"It gives {given}." if given else "" for name, given in figures.items()}
        lists = {"armor": armors, "role": dict(self.rules.roles)}
        options = {option.key: option for option in options_of(FighterEntry, _OF_ANY_FIGHTER, str)}
        options |= {key: replace(options[key], takes=Takes.ONE, choices=choices) for key, choices in lists.items()}
        return [options[key] for key in _OF_ANY_FIGHTER if key != "frozen" or self._civilian]

    def _weapon_options(self, place: int) -> list[KitOption]:
        name = slug(self.weapons[place]["name"])
        extras = self.rules.extras_for(name) if name in self.rules.stand_ins else {}
        options = []
        for option in options_of(WeaponEntry, _OF_ANY_WEAPON, str):
            if option.key == "name":
                options.append(replace(option, takes=Takes.ONE, choices=self.armory))
            elif option.key != "reloads":
                offered = (extra for extra in option.choices if extra in extras and self._fits(name, option, extra))
                options.append(replace(option, choices={extra: extras[extra] for extra in offered}))
            elif name in self.rules.stand_ins and self._counts_reloads(name):
                options.append(option)
        return [*options, *self.rules.weapon_options]

    def _fits(self, weapon: str, option: KitOption, extra: str) -> bool:
        key = {"ammo": extra, "other_ammo": {extra: 1}}.get(option.key, [extra])
        try:
            self.rules.weapon(
                WeaponEntry.model_validate({"name": weapon, option.key: key}).loadout(weapon), self._anyone
            )
        except ValueError:
            return False
        return True

    def _counts_reloads(self, weapon: str) -> bool:
        return len({self.rules.weapon(Loadout(weapon, reloads), self._anyone) for reloads in (0, 1)}) > 1

    @property
    def _anyone(self) -> object:
        return self.rules.sheet(Profile(), "", "")

    def _with_what_is_held(self, part: Part, option: KitOption) -> KitOption:
        if option.takes not in _CHOSEN or not (held := self.value(part, option)):
            return option
        names = [held] if option.takes is Takes.ONE else held
        about = _STOOD_IN_FOR if option.key == "name" else _NO_USE
        return replace(option, choices=option.choices | {name: about for name in names if name not in option.choices})

    def _change_stat(self, key: str, value: Any) -> None:
        """Where it is written already, or else under the name of the ruleset that has it."""
        tables = [self.table] * (key in self._declared) + [self.table.get(name, {}) for name in self._lineage]
        holding = [table for table in tables if key in table]
        if value is None:
            for table in holding:
                del table[key]
        elif holding:
            holding[-1][key] = value
        else:
            self.table.setdefault(self._lineage[-1 if key in self._declared else 0], {})[key] = value
        for name in self._lineage:
            if self.table.get(name) == {}:
                del self.table[name]

    def _change_weapon(self, place: int, key: str, value: Any) -> None:
        """Another weapon comes without the old one's extras, which might not suit it."""
        weapons = self.weapons
        if key == "name":
            weapons[place] = {}
        _put(weapons[place], key, value)
        self._carry(weapons)

    def _carry(self, weapons: list[Table]) -> None:
        self.table["weapons"] = [weapon if len(weapon) > 1 else weapon["name"] for weapon in weapons]


def _put(table: Table, key: str, value: Any) -> None:
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value
