"""Finding the mistakes in written rules, each with its key, its place in the formula and the likely fix."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from graphlib import CycleError

from gunfight.data.names import unknown
from gunfight.dice.binding import bound, no_names
from gunfight.dice.formula import (
    Formula,
    FormulaMistake,
    compared_texts,
    has_dice,
    names_in,
    written,
)
from gunfight.dice.grammar import tidied
from gunfight.dice.kinds import Kind, expect_a_number
from gunfight.dice.solving import formula_distribution
from gunfight.engine.ruleset.offers import UNARMED
from gunfight.grid.terrain import Cover
from gunfight.rules.written.facts import PEOPLE, PROFILE_NAMES, STATE_NAMES, Facts
from gunfight.rules.written.model import Block, Moment, Source
from gunfight.rules.written.roll_checks import roll_problems
from gunfight.rules.written.scopes import RESERVED, Scope, Scopes, numbers, with_dice

_KEYWORDS = "if", "else", "and", "or", "not", "in", "true", "false"
_SHARED_MODES = "strike", "throw", "suppress"
_LAB_MODES = "ricochet", "snipe"

_ONLY_AT = {
    "die": Moment.ATTACK, "to_hit": Moment.ATTACK, "refuse": Moment.ATTACK, "becomes": Moment.ROLL,
    "damage": Moment.HIT, "speed": Moment.TURN, "skip": Moment.TURN, "hp": Moment.FALL,
}  # fmt: skip

Problem = tuple[str, str]


def mistakes_in(facts: Facts) -> list[Problem]:
    return list(_Checker(facts).problems())


class _Checker:
    def __init__(self, facts: Facts) -> None:
        self.base, self.program, self.scopes = facts.base, facts.program, Scopes(facts)
        self.own_modes = (*self.base.mode_names(), *_SHARED_MODES)

    def problems(self) -> Iterator[Problem]:
        yield from self._own_figures()
        for key, formula in self.base.open_formulas().items():
            yield from self._formula(key, Source(written(formula), formula), self.scopes.of_figure(key))
        for name, mode in self.program.modes.items():
            if name in (*self.own_modes, *_LAB_MODES):
                yield f"modes.{name}", f"these rules have a mode called {name} already; choose another name"
            for key, source in mode.formulas.items():
                scope = self.scopes.without_a_target() | ({} if key.startswith("rounds") else numbers("rounds"))
                del scope["aim"], scope["in_melee"]
                yield from self._formula(f"modes.{name}.{key}", source, scope, dice=False)
        earlier: dict[Moment, list[str]] = defaultdict(list)
        for name, rule in self.program.rule.items():
            if rule.kinds and rule.when is Moment.TURN:
                yield f"rule.{name}.for", "has no meaning at 'turn', which is no attack"
            yield from self._block(f"rule.{name}", rule, rule.when, self.scopes.at(rule.when, earlier[rule.when]))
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
                scope = self.scopes.of_figure(title) if title == "stats" else {}
                yield from self._formula(f"{title}.{name}", source, scope, dice=False)
        try:
            program.stats_in_order()
        except CycleError as error:
            circle = error.args[1][::-1]
            yield f"stats.{circle[0]}", f"goes round in a loop: {' -> '.join(circle)}"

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
                yield from _new_name(f"{place}.{key}", name, RESERVED)
                scope = scope | with_dice(name)
            elif title == "set" and name not in (settable := self.scopes.settable(moment)):
                yield f"{place}.{key}", unknown("figure of this file's own", name, settable) + _HOW_TO_DECLARE
        yield from roll_problems(place, block)
        for key, result in block.results().items():
            yield from self._block(f"{place}.{key}", result, moment, scope | with_dice("result"))

    def _formula(
        self, place: str, source: Source, scope: Scope, *, dice: bool = True, moment: Moment | None = None
    ) -> Iterator[Problem]:
        def kind_of(name: str) -> Kind:
            if name not in scope:
                at = re.search(rf"(?<![\w.]){re.escape(name)}\b", tidied(source.text))
                where = f"at character {at.start() + 1}, " if at and source.text.casefold() != name else ""
                raise FormulaMistake(where + self.scopes.why_unknown(name, scope, moment))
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


def _new_name(place: str, name: str, in_use: Collection[str]) -> Iterator[Problem]:
    if name in (*in_use, *_KEYWORDS):
        yield place, f"the name {name!r} is in use already; choose another"
    elif not re.fullmatch(r"(?![dw]\d)[^\W\d]\w{0,39}", name):
        yield place, "a name is up to 40 letters, digits and underscores. It starts with a letter, and not like a die"
