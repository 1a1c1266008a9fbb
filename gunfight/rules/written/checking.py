"""Finding the mistakes in written rules, each with its key, its place in the formula and the likely fix."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import cast

from gunfight.data.model import Model
from gunfight.data.names import slug, unknown
from gunfight.dice.binding import bound, no_names
from gunfight.dice.formula import (
    Formula,
    FormulaMistake,
    Items,
    Number,
    Text,
    compared_texts,
    has_dice,
    names_in,
    written,
)
from gunfight.dice.grammar import tidied
from gunfight.dice.kinds import Kind, expect_a_number
from gunfight.dice.solving import formula_distribution
from gunfight.engine.attack.tree import ANY
from gunfight.engine.ruleset.offers import PINNED, UNARMED, Profile
from gunfight.engine.state.components import Weapon
from gunfight.grid.terrain import Cover
from gunfight.rules.figures import Row
from gunfight.rules.written.facts import PEOPLE, PROFILE_NAMES, SHOOTER_NAMES, STATE_NAMES, Facts, as_formula
from gunfight.rules.written.model import Block, Moment, Source, span_of

_SHOT_NAMES = "feet", "cover", "mode", "shot", "rounds", "bystanders"
_ROLL_NAMES = "face", "total", "margin"
_RESERVED = (*SHOOTER_NAMES, *_SHOT_NAMES, *_ROLL_NAMES, *PEOPLE, "damage", "result", "weapon", "armor")
_KEYWORDS = "if", "else", "and", "or", "not", "in", "true", "false"
_SHARED_MODES = "strike", "throw", "suppress"
_LAB_MODES = "ricochet", "snipe"

_ONLY_AT = {
    "die": Moment.ATTACK, "to_hit": Moment.ATTACK, "refuse": Moment.ATTACK, "becomes": Moment.ROLL,
    "damage": Moment.HIT, "speed": Moment.TURN, "skip": Moment.TURN, "hp": Moment.FALL,
}  # fmt: skip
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
Problem = tuple[str, str]


def mistakes_in(facts: Facts) -> list[Problem]:
    return list(_Checker(facts).problems())


def doubts_in(facts: Facts) -> Iterator[Problem]:
    """Conditions that nothing gives and tags that nothing has. A file that extends this one may yet add them."""
    program, weapons = facts.program, facts.base.figures.weapons
    blocks = [(f"rule.{name}", block) for name, rule in program.rule.items() for block in rule.blocks()]
    conditions = {
        PINNED,
        *map(slug, facts.base.condition_names()),
        *(block.inflict for _, block in blocks if block.inflict),
    }
    tags = [cast(Items, facts.of_weapon(Weapon(name), "tags")).items for name in weapons]
    possible = {
        "conditions": ("no rule inflicts it", sorted(conditions)),
        "weapon.tags": ("no weapon has it", sorted({written(tag).strip("'") for some in tags for tag in some})),
        "armor.tags": ("no armor has it", sorted({tag for row in program.armors.values() for tag in row.tags})),
    }
    sources = [(place, source) for place, block in blocks for source in block.formulas.values()]
    sources += [(f"modes.{name}", source) for name, mode in program.modes.items() for source in mode.formulas.values()]
    sought = [(place, *pair) for place, source in sources for pair in compared_texts(source.tree)]
    for place, name, text in sought + [(place, "conditions", block.cure) for place, block in blocks if block.cure]:
        why, known = possible.get("conditions" if name.endswith("conditions") else name, ("", [text]))
        if text not in known:
            yield place, f"{why}: {unknown('name', text, known)}"


class _Checker:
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
            | _numbers(*STATE_NAMES, *self.program.stats)
            | {"conditions": Kind.CONDITIONS}
        )
        self.weapon = _row_kinds(figures.weapons.values()) | _numbers(*self.program.weapon_stats)
        self.armor = _row_kinds(figures.armors.values()) | _numbers(*self.program.armor_stats)
        self.own_modes = (*self.base.mode_names(), *_SHARED_MODES)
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

    def problems(self) -> Iterator[Problem]:
        yield from self._own_figures()
        for key, formula in self.base.open_formulas().items():
            yield from self._formula(key, Source(written(formula), formula), self._scope_of_figure(key))
        for name, mode in self.program.modes.items():
            if name in (*self.own_modes, *_LAB_MODES):
                yield f"modes.{name}", f"these rules have a mode called {name} already; choose another name"
            for key, source in mode.formulas.items():
                scope = self._without_a_target() | ({} if key.startswith("rounds") else _numbers("rounds"))
                del scope["aim"], scope["in_melee"]
                yield from self._formula(f"modes.{name}.{key}", source, scope, dice=False)
        earlier: dict[Moment, list[str]] = defaultdict(list)
        for name, rule in self.program.rule.items():
            if rule.kinds and rule.when is Moment.TURN:
                yield f"rule.{name}.for", "has no meaning at 'turn', which is no attack"
            yield from self._block(f"rule.{name}", rule, rule.when, self._scope_at(rule.when, earlier[rule.when]))
            earlier[rule.when] += [let for block in rule.blocks() for let in block.let]

    def _own_figures(self) -> Iterator[Problem]:
        program, figures = self.program, self.base.figures
        taken = {
            "stats": (*PROFILE_NAMES, *STATE_NAMES, "armor", "role", *self.base.stat_names),
            "weapon_stats": (*type(figures.weapons[UNARMED]).model_fields, "name", "tags", "new", "replace"),
            "armor_stats": (*type(figures.armors["none"]).model_fields, "name", "tags", "new", "replace"),
        }
        for title, in_use in taken.items():
            for name, source in getattr(program, title).items():
                yield from _new_name(f"{title}.{name}", name, in_use)
                scope = self._scope_of_figure(title) if title == "stats" else {}
                yield from self._formula(f"{title}.{name}", source, scope, dice=False)
        for name in program.stats:
            if circle := self._circle_from([name]):
                yield f"stats.{name}", f"goes round in a loop: {' -> '.join(circle)}"
                return

    def _circle_from(self, trail: list[str], seen: set[str] | None = None) -> list[str]:
        seen = set() if seen is None else seen
        for name in sorted(names_in(self.program.stats[trail[-1]].tree) & self.program.stats.keys()):
            if name == trail[0]:
                return [*trail, name]
            if name not in seen:
                seen.add(name)
                if circle := self._circle_from([*trail, name], seen):
                    return circle
        return []

    def _scope_of_figure(self, key: str) -> Scope:
        bare = self.profile | self.ruleset_stats | _numbers(*self.program.stats, "max_hp")
        if "fighter.hp" in self.base.open_formulas():
            del bare["hp"], bare["max_hp"]  # They may be worked out from the stats.
        if key in ("stats", "fighter.hp"):
            return bare
        if key in ("turns.initiative", "first_aid.hp"):
            return bare | self._without_a_target()
        scope = self._scope_at(Moment.ATTACK, self.lets[Moment.ATTACK])
        return {name: kind for name, kind in scope.items() if name != "weapon.damage" and not name.startswith("who.")}

    def _without_a_target(self) -> Scope:
        owned = _of("shooter", self.fighter) | _of("weapon", self.weapon) | _of("armor", self.armor)
        return _numbers(*SHOOTER_NAMES) | owned

    def _scope_at(self, moment: Moment, own_lets: Sequence[str]) -> Scope:
        scope = self._without_a_target() | _of("who", self.fighter)
        if moment is not Moment.TURN:
            scope |= _numbers(*_SHOT_NAMES) | {"cover": Kind.TEXT, "mode": Kind.TEXT} | _of("target", self.fighter)
        if _FOLLOWS[moment]:
            scope |= _numbers("total", "margin") | _with_dice("face")
        if moment in (Moment.HIT, Moment.HURT, Moment.FALL):
            scope |= _with_dice("damage")
        return scope | _with_dice(*own_lets, *(name for before in _FOLLOWS[moment] for name in self.lets[before]))

    def _block(self, place: str, block: Block, moment: Moment, scope: Scope) -> Iterator[Problem]:
        for key, only_at in _ONLY_AT.items():
            if getattr(block, key) and moment is not only_at:
                yield (
                    f"{place}.{key}",
                    f"can be set only when = {only_at.value!r}, and this rule is at {moment.value!r}",
                )
        if moment is Moment.TURN:
            for key in "hits", "attack":
                if getattr(block, key):
                    yield f"{place}.{key}", "has no meaning at 'turn', which is no attack; 'harm' does damage"
            if block.who not in (None, "shooter"):
                yield f"{place}.who", "at 'turn' there is only the shooter"
        if block.turns and not block.inflict:
            yield f"{place}.turns", "is how long a condition lasts, so it needs 'inflict'"
        for key, source in block.formulas.items():
            yield from self._formula(f"{place}.{key}", source, scope, moment=moment)
            title, _, name = key.partition(".")
            if title == "let":
                yield from _new_name(f"{place}.{key}", name, _RESERVED)
                scope = scope | _with_dice(name)
            elif title == "set" and name not in (settable := self._settable(moment)):
                yield f"{place}.{key}", unknown("figure of this file's own", name, settable) + _HOW_TO_DECLARE
        yield from _roll_problems(place, block)
        for key, result in block.results().items():
            yield from self._block(f"{place}.{key}", result, moment, scope | _with_dice("result"))

    def _settable(self, moment: Moment) -> list[str]:
        program = self.program
        owners = ["", "shooter.", "who."] + ([] if moment is Moment.TURN else ["target."])
        return [
            *(owner + name for owner in owners for name in program.stats),
            *(f"weapon.{name}" for name in program.weapon_stats),
            *(f"armor.{name}" for name in program.armor_stats),
        ]

    def _formula(
        self, place: str, source: Source, scope: Scope, *, dice: bool = True, moment: Moment | None = None
    ) -> Iterator[Problem]:
        def kind_of(name: str) -> Kind:
            if name not in scope:
                at = re.search(rf"(?<![\w.]){re.escape(name)}\b", tidied(source.text))
                where = f"at character {at.start() + 1}, " if at and source.text.casefold() != name else ""
                raise FormulaMistake(where + self._why_unknown(name, scope, moment))
            return scope[name]

        try:
            expect_a_number(source.tree, kind_of)
            self._check_choices(source.tree)
            if (not dice or place == "fighter.hp") and (
                has_dice(source.tree) or "weapon.damage" in names_in(source.tree)
            ):
                raise FormulaMistake("there can be no dice here")
            if not names_in(source.tree):
                formula_distribution(bound(source.tree, no_names))
        except FormulaMistake as mistake:
            yield place, f"in {source.text!r}: {mistake}"

    def _why_unknown(self, name: str, scope: Scope, moment: Moment | None) -> str:
        if name.partition(".")[0] == "result":
            return "'result' is known only inside the success, failure or table of a roll"
        known_at = [one.value for one in Moment if name in self._scope_at(one, self.lets[one])]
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

    def _check_choices(self, formula: Formula) -> None:
        """Text that a name is compared with must be something that the name can be."""
        choices = {
            "cover": [cover.word for cover in Cover],
            "mode": [*self.own_modes, *self.program.modes],
            "weapon.name": list(self.base.figures.weapons),
            "armor.name": list(self.base.figures.armors),
        }
        choices |= {name: list(self.program.roles) for name in ("role", *(f"{one}.role" for one in PEOPLE))}
        for name, text in compared_texts(formula):
            if name in choices and text not in choices[name]:
                raise FormulaMistake(unknown(name.removesuffix(".name").rpartition(".")[2], text, choices[name]))


_HOW_TO_DECLARE = ". Only what is declared in [stats], [weapon_stats] or [armor_stats] can be set"


def _roll_problems(place: str, block: Block) -> Iterator[Problem]:
    ways = [key for key in ("against", "under", "table") if getattr(block, key)]
    if not block.roll:
        for key in *ways, *(key for key in ("success", "failure") if getattr(block, key)):
            yield f"{place}.{key}", "needs a 'roll'"
    elif len(ways) != 1:
        yield (
            f"{place}.roll",
            "needs one of 'against', 'under' and 'table'" + (f", not {' and '.join(ways)}" if ways else ""),
        )
    elif block.table and (block.success or block.failure):
        yield f"{place}.table", "takes the place of 'success' and 'failure'"
    elif block.table:
        yield from ((f"{place}.table", problem) for problem in _table_problems(block.roll, list(block.table)))
    elif not block.success and not block.failure:
        yield f"{place}.roll", "needs a 'success' or a 'failure' to say what follows"


def _table_problems(roll: Source, rows: list[str]) -> Iterator[str]:
    """Where the roll has names in it, its least and greatest results are unknown, so only gaps between rows count."""
    spans = sorted((span_of(row), row) for row in rows)
    for ((_, high), first), ((low, _), second) in pairwise(spans):
        if low <= high:
            yield f"the rows {first} and {second} overlap at {low if low > ANY[0] else high}"
            return
    if names_in(roll.tree):
        gaps = [high + 1 for ((_, high), _), ((low, _), _) in pairwise(spans) if low > high + 1]
    else:
        try:
            chances = formula_distribution(bound(roll.tree, no_names))
        except (FormulaMistake, TypeError):
            return  # The roll has been found at fault already.
        results = chances.results[chances.chances > 0]
        for (low, high), _ in spans:
            results = results[(results < low) | (results > high)]
        gaps = results.tolist()
    if gaps:
        yield f"has a gap: no row is for a result of {gaps[0]} on {roll.text}. An empty row, {{}}, does nothing"


def _new_name(place: str, name: str, in_use: Collection[str]) -> Iterator[Problem]:
    if name in (*in_use, *_KEYWORDS):
        yield place, f"the name {name!r} is in use already; choose another"
    elif not re.fullmatch(r"(?![dw]\d)[^\W\d]\w{0,39}", name):
        yield place, "a name is up to 40 letters, digits and underscores. It starts with a letter, and not like a die"


def _numbers(*names: str) -> Scope:
    return dict.fromkeys(names, Kind.NUMBER)


def _with_dice(*names: str) -> Scope:
    return _numbers(*names) | {f"{name}.dice": Kind.DICE for name in names}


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
