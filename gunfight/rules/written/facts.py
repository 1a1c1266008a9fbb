"""What the names in a formula stand for, before any dice of the attack are rolled."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from gunfight.data.names import slug
from gunfight.dice.binding import bound, no_names
from gunfight.dice.cases import Cases
from gunfight.dice.expression import Dice, Expression
from gunfight.dice.formula import Formula, Items, Number, Text
from gunfight.dice.solving import values
from gunfight.engine.attack.flow import blamed_on
from gunfight.engine.ruleset.offers import Attributes, Combatant, Mode, Victim
from gunfight.engine.state.components import Weapon
from gunfight.rules.base import FromFigures, remembered
from gunfight.rules.handling import plain_name
from gunfight.rules.written.model import OwnRow, Program, Source

PEOPLE = "shooter", "target", "who"
PROFILE_NAMES = "level", "str", "dex", "con"
STATE_NAMES = "hp", "max_hp", "down", "unaware", "conditions"
SHOOTER_NAMES = "round", "speed", "moved", "in_melee", "loaded", "aim"
"""Those that are known without a target."""


class Facts:
    def __init__(self, base: FromFigures[Any, Any], program: Program) -> None:
        self.base, self.program = base, program

    def of_shooter(self, combatant: Combatant[Any], path: str, *, engaged: bool = False) -> Formula:
        """Any name that needs no target. The weapon is the one in hand, and the armor is the shooter's own."""
        owner, _, key = path.partition(".")
        match owner:
            case "shooter" | "who":
                return self.of_fighter(combatant.as_victim, key)
            case "weapon":
                return self.of_weapon(combatant.arms.held, key)
            case "armor":
                return self.of_armor(combatant.as_victim, key)
            case "round":
                return Number(combatant.round)
            case "speed":
                return Number(self.speed(combatant.as_victim) // 12)
            case "moved":
                return Number(combatant.turn.walked // 12)
            case "in_melee":
                return Number(int(engaged))
            case "loaded":
                return Number(combatant.arms.held.loaded)
            case "aim":
                return Number(combatant.aim)
        return self.of_fighter(combatant.as_victim, path)

    def speed(self, victim: Victim[Any]) -> int:
        return self.base.speed(victim) if victim.counters.inches is None else victim.counters.inches

    def of_fighter(self, victim: Victim[Any], key: str) -> Formula:
        if key.startswith("conditions."):
            return Number(int(key.partition(".")[2] in map(slug, victim.conditions)))
        match key:
            case "hp":
                return Number(self.base.health(victim.sheet) - victim.wounds)
            case "down":
                return Number(int(victim.down))
            case "unaware":
                return Number(int(victim.unaware))
        counts = dict(victim.counters.counts)
        return Number(counts[key]) if key in counts else self.stat(victim.sheet, key)

    @remembered
    def stat(self, sheet: Any, key: str) -> Formula:
        """A figure of a fighter's that only a rule's `set` can change."""
        attributes = sheet.attributes or Attributes()
        profile = attributes.level, attributes.strength, attributes.dexterity, attributes.constitution
        known: dict[str, Any] = dict(zip(PROFILE_NAMES, profile, strict=True)) | dict(attributes.given)
        if key == "role":
            return Text(attributes.role)
        if key in ("hp", "max_hp"):
            return Number(self.base.health(sheet))
        if key in self.program.stats and key not in known:
            return self.own_stats(sheet)[key]
        if key in self.base.stat_names and hasattr(sheet, key):
            return as_formula(getattr(sheet, key))
        return as_formula(known[key] if key in known else self._defaults[key])

    @remembered
    def own_stats(self, sheet: Any) -> dict[str, Formula]:
        """The file's own, as the fighter starts with them."""
        given = dict((sheet.attributes or Attributes()).given)
        stats = {name: as_formula(given[name]) for name in self.program.stats if name in given}
        for name in self.program.stats_in_order():
            if name not in stats:
                with blamed_on(f"stats.{name}"):
                    formula = bound(self.program.stats[name].tree, lambda key: stats.get(key) or self.stat(sheet, key))
                    stats[name] = Number(number_of(formula))
        return stats

    def of_weapon(self, weapon: Weapon, key: str) -> Formula:
        if key in self.program.weapon_stats:
            return self._own(
                dict(weapon.counts).get(key), self.program.weapons.get(weapon.name), self.program.weapon_stats, key
            )
        return self._of_row(weapon.name, key)

    @remembered
    def _of_row(self, weapon: str, key: str) -> Formula:
        """A figure that is the same for every weapon of that name."""
        row = self.base.figures.weapons[weapon]
        if key == "tags":
            implied = self.base.gun_tags(weapon) if row.kind == "gun" else {}
            own = self.program.weapons.get(weapon, OwnRow()).tags
            return as_formula((*own, *(tag for tag, has in implied.items() if has), row.kind))
        return Text(weapon) if key == "name" else as_formula(getattr(row, key))

    def of_armor(self, victim: Victim[Any], key: str) -> Formula:
        name = (victim.sheet.attributes or Attributes()).armor
        if key == "tags":
            return as_formula(self.program.armors.get(name, OwnRow()).tags)
        if key in self.program.armor_stats:
            changed = dict(victim.counters.counts).get(f"armor.{key}")
            return self._own(changed, self.program.armors.get(name), self.program.armor_stats, key)
        # A fight's rules can be read again without an armor that someone whom the referee added is wearing.
        armors = self.base.figures.armors
        return Text(name) if key == "name" else as_formula(getattr(armors.get(name, armors["none"]), key))

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        """Of the ruleset's stats that are not on its sheet."""
        return {field.alias or name: field.default for name, field in self.base.stats.model_fields.items()}

    def _own(self, changed: int | None, row: OwnRow | None, declared: Mapping[str, Source], key: str) -> Formula:
        if changed is None and row:
            changed = (row.model_extra or {}).get(key)
        return bound(declared[key].tree, no_names) if changed is None else Number(changed)


def mode_in_formulas(program: Program, mode: Mode) -> str:
    """Each count of an added mode's `rounds` is a mode of its own, but they share the name that the file gave."""
    if mode.rounds is None:
        return plain_name(mode)
    return mode.name if mode.name in program.modes else mode.name.rpartition("-")[0]


def as_formula(value: Any) -> Formula:
    """A figure of a row, or a stat. One that was left out is 0."""
    match value:
        case str():
            return Text(slug(value))
        case Dice() | Expression():
            return value.formula
        case tuple():
            # A list of picks holds pairs of a name and a count.
            return Items(tuple(as_formula(item[0] if isinstance(item, tuple) else item) for item in value))
    return Number(int(value or 0))


def number_of(formula: Formula) -> int:
    """The value of a bound formula with no dice or variables. Raises a `FormulaMistake` if it divides by zero."""
    return formula.value if isinstance(formula, Number) else int(values(Cases.certain(), formula))
