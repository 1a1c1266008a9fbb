"""The shape of the tables that hold written rules: `[rule]`, `[modes]`, and the file's own figures."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, PlainValidator, model_validator

from gunfight.data.model import AnyCase, Model, Name, Prose
from gunfight.data.names import slug
from gunfight.data.record import Record
from gunfight.data.tables import as_written, flattened
from gunfight.dice.formula import LARGEST, ONE, Formula, FormulaMistake, names_in
from gunfight.dice.grammar import parse_formula, tidied
from gunfight.engine.attack.tree import ANY, Span, at_least

MOST_RULES = 200
_MOST_NESTING = 6


class Moment(StrEnum):
    ATTACK = "attack"
    ROLL = "roll"
    HIT = "hit"
    MISS = "miss"
    HURT = "hurt"
    FALL = "fall"
    FIRED = "fired"
    TURN = "turn"


AttackKind = Literal["shot", "strike", "throw", "unaimed"]
Who = Literal["target", "shooter", "bystander", "bystanders"]


class Source(Record):
    """A formula, with the text that it was written as."""

    text: str
    tree: Formula


def _source(value: object) -> Source:
    if isinstance(value, bool | int):
        value = str(int(value))
    if not isinstance(value, str):
        raise ValueError(f"should be a whole number, or a formula in quotes, not {as_written(value):.40}")
    try:
        return Source(" ".join(value.split()), parse_formula(value))
    except FormulaMistake as mistake:
        raise ValueError(str(mistake)) from mistake


class Jamming(Record):
    fault: str
    turns: Source | None = None


def _jamming(value: object) -> Jamming | None:
    match value:
        case bool():
            return Jamming("jammed") if value else None
        case str() if slug(value) == "broken":
            return Jamming("broken")
        case {"turns": turns} if isinstance(value, dict) and len(value) == 1:
            return Jamming("jammed", _source(turns))
    raise ValueError('should be true, "broken", or a table such as { turns = "1d6" }')


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def span_of(text: str) -> Span:
    """The results that a row of a table is for. Raises `ValueError`."""
    plain = "".join(tidied(text).split())
    if found := re.fullmatch(r"(-?\d{1,9})(?:(?:-|\.\.|to)(-?\d{1,9}))?", plain):
        # On percentile dice, 00 is a hundred.
        low, high = (100 if end == "00" else int(end) for end in (found[1], found[2] or found[1]))
        if low <= high:
            return low, high
    elif found := re.fullmatch(r"(-?\d{1,9})\+", plain):
        return at_least(int(found[1]))
    elif found := re.fullmatch(r"(<=|<|>=|>)(-?\d{1,9})", plain):
        sign, number = found[1], int(found[2])
        if sign.startswith("<"):
            return ANY[0], number if sign == "<=" else number - 1
        return at_least(number if sign == ">=" else number + 1)
    raise ValueError(
        f'{text!r} is no span of results; write one such as 3, 1-2, "6+" or "<=0", with the lower number first'
    )


def _readable_span(text: str) -> str:
    span_of(text)
    return text


OwnFigure = Annotated[int, Field(ge=-LARGEST, le=LARGEST)]
WrittenFormula = Annotated[Source, PlainValidator(_source)]
_Flattened = BeforeValidator(lambda table: flattened(table) if isinstance(table, dict) else table)
_OneOrMore = BeforeValidator(_as_list)


class Block(Model):
    """The keys of a rule, and of a `success`, a `failure` or a row of a table inside one."""

    says: Prose = ""
    condition: WrittenFormula | None = Field(None, alias="if")
    let: dict[str, WrittenFormula] = Field({})
    who: Annotated[Who, AnyCase] | None = None

    die: WrittenFormula | None = None
    to_hit: WrittenFormula | None = None
    refuse: Prose = ""
    becomes: Annotated[Literal["hit", "miss"], AnyCase] | None = None
    damage: WrittenFormula | None = None
    speed: WrittenFormula | None = None
    skip: bool = False
    hp: WrittenFormula | None = None

    harm: WrittenFormula | None = None
    hits: WrittenFormula | None = None
    attack: bool = False
    drop: bool = False
    pin: bool = False
    knock_down: bool = False
    inflict: Name | None = None
    turns: WrittenFormula | None = None
    cure: Name | None = None
    jam: Annotated[Jamming | None, PlainValidator(_jamming)] = None
    unload: bool = False
    assigns: Annotated[dict[str, WrittenFormula], _Flattened] = Field({}, alias="set")

    roll: WrittenFormula | None = None
    against: WrittenFormula | None = None
    under: WrittenFormula | None = None
    success: "Block | None" = None
    failure: "Block | None" = None
    table: dict[Annotated[str, AfterValidator(_readable_span)], "Block"] = Field({})

    def results(self) -> dict[str, "Block"]:
        """The blocks that can follow its roll, by their keys."""
        named = {"success": self.success, "failure": self.failure}
        rows = {f"table.{span}": row for span, row in self.table.items()}
        return {key: block for key, block in named.items() if block} | rows

    @cached_property
    def keys_given(self) -> frozenset[str]:
        """Those that do something."""
        describing = "says", "condition", "when", "kinds", "enabled", "who"
        return frozenset(key for key in type(self).model_fields if getattr(self, key) and key not in describing)

    @cached_property
    def acts_on_someone(self) -> bool:
        effects = {"harm", "hits", "attack", "drop", "pin", "knock_down", "inflict", "cure"}
        return any(effects & block.keys_given for block in self.blocks())

    @cached_property
    def formulas(self) -> dict[str, Source]:
        """Its own, by their keys, in the order in which they are read."""
        formulas = {"if": self.condition} | {f"let.{name}": source for name, source in self.let.items()}
        for key in "die", "to_hit", "damage", "speed", "hp", "harm", "hits", "turns":
            formulas[key] = getattr(self, key)
        formulas["jam.turns"] = self.jam.turns if self.jam else None
        formulas |= {f"set.{name}": source for name, source in self.assigns.items()}
        formulas |= {"roll": self.roll, "against": self.against, "under": self.under}
        return {key: source for key, source in formulas.items() if source}

    @cached_property
    def spans(self) -> dict[str, Span]:
        """The results that each row of its table is for."""
        return {row: span_of(row) for row in self.table}

    def blocks(self) -> Iterator["Block"]:
        """Itself, and every block inside it."""
        yield self
        for result in self.results().values():
            yield from result.blocks()


class Rule(Block):
    when: Annotated[Moment, AnyCase]
    kinds: Annotated[tuple[Annotated[AttackKind, AnyCase], ...], _OneOrMore, Field(min_length=1)] | None = Field(
        None, alias="for"
    )
    enabled: bool = True

    def is_for(self, kind: str) -> bool:
        if self.kinds:
            return kind in self.kinds
        if self.when is Moment.FIRED:
            return kind in ("shot", "unaimed")
        return kind == "shot" or self.when in (Moment.HURT, Moment.FALL, Moment.TURN)

    @model_validator(mode="before")
    @classmethod
    def _not_too_deep(cls, table: Any) -> Any:
        """It looks at the plain tables, since making models of very deep ones would overflow the stack."""
        level = [table]
        for _ in range(_MOST_NESTING + 1):
            level = [result for block in level if isinstance(block, dict) for result in _results_in(block)]
        if level:
            raise ValueError(f"has rolls inside rolls more deeply than the limit of {_MOST_NESTING}")
        return table


def _results_in(block: dict[str, Any]) -> list[Any]:
    rows = block.get("table")
    named = [block[key] for key in ("success", "failure") if key in block]
    return [*named, *(rows.values() if isinstance(rows, dict) else ())]


class AddedMode(Model):
    says: Prose = ""
    condition: WrittenFormula | None = Field(None, alias="if")
    shots: WrittenFormula = Source("1", ONE)
    rounds: Annotated[tuple[WrittenFormula, ...], _OneOrMore, Field(min_length=1, max_length=12)] = (Source("1", ONE),)
    enabled: bool = True

    @cached_property
    def formulas(self) -> dict[str, Source]:
        counts = {
            f"rounds[{place}]" if len(self.rounds) > 1 else "rounds": one for place, one in enumerate(self.rounds, 1)
        }
        return ({"if": self.condition} if self.condition else {}) | {"shots": self.shots} | counts


class OwnRow(Model):
    """What a weapon's or an armor's row gives beyond the ruleset's own keys: tags, and the file's own figures."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, OwnFigure] = Field(init=False)

    tags: Annotated[tuple[Name, ...], _OneOrMore] = ()


class Program(Model):
    """All that a file and those that it extends have written."""

    rule: Annotated[dict[Name, Rule], Field(max_length=MOST_RULES)] = Field({})
    modes: Annotated[dict[Name, AddedMode], Field(max_length=20)] = Field({})
    roles: Annotated[dict[Name, Prose], Field(max_length=50)] = Field({})
    """Each with a line that explains it. Rules give it its effect, by reading `shooter.role`."""
    stats: dict[str, WrittenFormula] = Field({})
    weapon_stats: dict[str, WrittenFormula] = Field({})
    armor_stats: dict[str, WrittenFormula] = Field({})
    weapons: dict[Name, OwnRow] = Field({})
    armors: dict[Name, OwnRow] = Field({})

    def stats_in_order(self) -> list[str]:
        """Each comes after those that it reads. Raises a `CycleError`."""
        reads = {name: sorted(names_in(source.tree) & self.stats.keys()) for name, source in self.stats.items()}
        return list(TopologicalSorter(reads).static_order())
