"""How well a level judges, remembers and looks ahead."""

from collections.abc import Mapping
from enum import StrEnum, auto
from functools import cache, cached_property

from msgspec import convert

from gunfight.ai.personality import Personality
from gunfight.ai.terms import Term, Terms
from gunfight.data.record import Record
from gunfight.data.tables import packaged_table


class Tactic(StrEnum):
    """What a handicap can forbid, as in `veteran:no-aim`."""

    AIM = "aim"
    SUPPRESS = "suppress"
    RICOCHET = "ricochet"
    OVERWATCH = "overwatch"
    SMOKE = "smoke"


class Circumstance(StrEnum):
    """What a weight can depend on. Each is measured from 0 to 1, or from -1 where it says so."""

    ALWAYS = auto()
    HURT = auto()
    """The share of its endurance that the fighter has lost."""
    STRONGER = auto()
    """How much stronger its side is than it takes the enemy to be, from -1."""
    SCORING = auto()
    """How much nearer its side is to winning by a goal than the enemy is, from -1."""
    BLIND = auto()
    """No enemy is in its side's sight."""
    DEADLY = auto()
    """What a turn of its fire would do to an enemy in the open."""
    FOLLOWED = auto()
    """The share of its friends who have yet to act in this turn."""


Judgment = dict[Term, dict[Circumstance, float]]
"""A term's weight is the sum of these figures, each times its circumstance. A term that is left out is not measured."""


class Skill(Record, forbid_unknown_fields=True, dict=True, gc=True):
    """One level's figures, each of which is explained in skills.toml."""

    remembers: int
    listens: bool
    guesses: int
    suspects: bool
    cells: int
    vantages: int
    appraisals: int
    leads: int
    falls_back: bool
    splits: bool
    aims_between: bool
    tries_each_gun: bool
    places: bool
    judgment: Judgment
    forgoes: frozenset[Tactic] = frozenset()
    """What a handicap has taken from it."""

    @cached_property
    def heeds(self) -> list[Circumstance]:
        """Those that any of its weights depends on. No others need be measured."""
        return [one for one in Circumstance if any(one in figures for figures in self.judgment.values())]

    def weights(self, character: Personality, now: Mapping[Circumstance, float]) -> Terms:
        weights = {}
        for term, figures in self.judgment.items():
            weight = 0.0
            for circumstance, figure in figures.items():
                weight += figure * now[circumstance]
            weights[term] = weight * character.times.get(term, 1)
        return weights


@cache
def skills() -> dict[str, Skill]:
    tables = packaged_table("gunfight.ai", "skills.toml")
    tables["elite"]["judgment"] = packaged_table("gunfight.ai", "learned.toml")
    for table in tables.values():
        judgment = table["judgment"].items()
        table["judgment"] = {term: one if isinstance(one, dict) else {"always": one} for term, one in judgment}
    return convert(tables, dict[str, Skill])


def skill_of(level: str) -> Skill | None:
    """It leaves out any handicaps. A yardstick has none."""
    return skills().get(level.partition(":")[0])
