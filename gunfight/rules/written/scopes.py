"""Which names a formula may use at each place, and what kind of value each one holds."""

from collections.abc import Collection, Iterable, Sequence

from gunfight.data.model import Model
from gunfight.data.names import unknown
from gunfight.dice.formula import (
    Formula,
    Items,
    Number,
    Text,
)
from gunfight.dice.kinds import Kind
from gunfight.engine.ruleset.offers import Profile
from gunfight.rules.figures import Row
from gunfight.rules.written.facts import PEOPLE, PROFILE_NAMES, SHOOTER_NAMES, STATE_NAMES, Facts, as_formula
from gunfight.rules.written.model import Moment

_SHOT_NAMES = "feet", "cover", "mode", "shot", "rounds", "bystanders"
_ROLL_NAMES = "face", "total", "margin"
RESERVED = (*SHOOTER_NAMES, *_SHOT_NAMES, *_ROLL_NAMES, *PEOPLE, "damage", "result", "weapon", "armor")
_FOLLOWS = {
    Moment.ATTACK: (),
    Moment.ROLL: (Moment.ATTACK,),
    Moment.HIT: (Moment.ATTACK, Moment.ROLL),
    Moment.MISS: (Moment.ATTACK, Moment.ROLL),
    Moment.HURT: (Moment.ATTACK, Moment.ROLL, Moment.HIT),
    Moment.FALL: (Moment.ATTACK, Moment.ROLL, Moment.HIT, Moment.HURT),
    Moment.FIRED: (),
    Moment.TURN: (),
}
"""The moments of the same shot that come before each."""

Scope = dict[str, Kind]


class Scopes:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.base, self.program = facts, facts.base, facts.program
        figures, sheet = self.base.figures, self.base.sheet(Profile(), "", "")
        self.profile = dict.fromkeys(PROFILE_NAMES, Kind.NUMBER) | {"role": Kind.TEXT}
        self.ruleset_stats = {
            name: _kind_of([facts.stat(sheet, name)]) for name in self.base.stat_names if name not in self.program.stats
        }
        self.fighter = (
            self.profile
            | self.ruleset_stats
            | numbers(*STATE_NAMES, *self.program.stats)
            | {"conditions": Kind.CONDITIONS}
        )
        self.weapon = _row_kinds(figures.weapons.values()) | numbers(*self.program.weapon_stats)
        self.armor = _row_kinds(figures.armors.values()) | numbers(*self.program.armor_stats)
        self.lets = {
            moment: [
                name
                for rule in self.program.rule.values()
                if rule.when is moment
                for block in rule.blocks()
                for name in block.let
            ]
            for moment in Moment
        }

    def of_figure(self, key: str) -> Scope:
        bare = self.profile | self.ruleset_stats | numbers(*self.program.stats, "max_hp")
        if "fighter.hp" in self.base.open_formulas():
            del bare["hp"], bare["max_hp"]  # They may be worked out from the stats.
        if key in ("stats", "fighter.hp"):
            return bare
        if key in ("turns.initiative", "first_aid.hp"):
            return bare | self.without_a_target()
        scope = self.at(Moment.ATTACK, self.lets[Moment.ATTACK])
        return {name: kind for name, kind in scope.items() if name != "weapon.damage" and not name.startswith("who.")}

    def without_a_target(self) -> Scope:
        owned = _of("shooter", self.fighter) | _of("weapon", self.weapon) | _of("armor", self.armor)
        return numbers(*SHOOTER_NAMES) | owned

    def at(self, moment: Moment, own_lets: Sequence[str]) -> Scope:
        scope = self.without_a_target() | _of("who", self.fighter)
        if moment is not Moment.TURN:
            scope |= numbers(*_SHOT_NAMES) | {"cover": Kind.TEXT, "mode": Kind.TEXT} | _of("target", self.fighter)
        if _FOLLOWS[moment]:
            scope |= numbers("total", "margin") | with_dice("face")
        if moment in (Moment.HIT, Moment.HURT, Moment.FALL):
            scope |= with_dice("damage")
        return scope | with_dice(*own_lets, *(name for before in _FOLLOWS[moment] for name in self.lets[before]))

    def settable(self, moment: Moment) -> list[str]:
        program = self.program
        owners = ["", "shooter.", "who."] + ([] if moment is Moment.TURN else ["target."])
        return [
            *(owner + name for owner in owners for name in program.stats),
            *(f"weapon.{name}" for name in program.weapon_stats),
            *(f"armor.{name}" for name in program.armor_stats),
        ]

    def why_unknown(self, name: str, scope: Scope, moment: Moment | None) -> str:
        if name.partition(".")[0] == "result":
            return "'result' is known only inside the success, failure or table of a roll"
        known_at = [one.value for one in Moment if name in self.at(one, self.lets[one])]
        if moment and moment in known_at:
            return f"{name!r} is used before the 'let' that sets it"
        if known_at:
            now = f"at {moment.value!r}" if moment else "here"
            return f"{name!r} is not known {now}; a rule can read it at {', '.join(map(repr, known_at))}"
        if f"shooter.{name}" in scope:
            return f"{name!r} is a fighter's; write shooter.{name}" + (
                f" or target.{name}" if f"target.{name}" in scope else ""
            )
        owner, dot, key = name.partition(".")
        if dot and (keys := [known.partition(".")[2] for known in scope if known.startswith(f"{owner}.")]):
            return f"these rules have no {name}: {unknown('name', key, keys)}"
        return unknown("name", name, scope)


def numbers(*names: str) -> Scope:
    return dict.fromkeys(names, Kind.NUMBER)


def with_dice(*names: str) -> Scope:
    return numbers(*names) | {f"{name}.dice": Kind.DICE for name in names}


def _of(owner: str, scope: Scope) -> Scope:
    return {f"{owner}.{name}": kind for name, kind in scope.items()}


def _row_kinds(rows: Collection[Row]) -> Scope:
    """A figure that holds a table of its own cannot be read."""
    kinds = {}
    for field in type(next(iter(rows))).model_fields:
        held = [getattr(row, field) for row in rows]
        parts = [part for value in held for part in (value if isinstance(value, tuple) else (value,))]
        if not any(isinstance(part, Model) for part in parts):
            kinds[field] = _kind_of(map(as_formula, held))
    return kinds | {"name": Kind.TEXT, "tags": Kind.TEXTS}


def _kind_of(values: Iterable[Formula]) -> Kind:
    kinds = set()
    for value in values:
        if isinstance(value, Items):
            kinds.add(Kind.NUMBERS if any(isinstance(item, Number) for item in value.items) else Kind.TEXTS)
        elif isinstance(value, Text):
            kinds.add(Kind.TEXT)
    return next((kind for kind in (Kind.NUMBERS, Kind.TEXTS, Kind.TEXT) if kind in kinds), Kind.NUMBER)
