"""How well a level judges, remembers and looks ahead."""

from enum import StrEnum
from functools import cache

from msgspec import convert

from gunfight.ai.personality import Personality, personality
from gunfight.data.record import Record, replace
from gunfight.data.tables import packaged_table


class Tactic(StrEnum):
    """What a handicap can forbid, as in `veteran:no-aim`."""

    AIM = "aim"
    SUPPRESS = "suppress"
    RICOCHET = "ricochet"
    OVERWATCH = "overwatch"
    SMOKE = "smoke"


class Skill(Record, forbid_unknown_fields=True):
    """One level's figures, each of which is explained in skills.toml."""

    remembers: int
    listens: bool
    cells: int
    places: int
    appraisals: int
    vantages: int
    leads: bool
    approaches: int
    falls_back: bool
    judgment: dict[str, float]
    forgoes: frozenset[Tactic] = frozenset()
    """What a handicap has taken from it."""

    def weights(self, character: str) -> Personality:
        return _judged(personality(character), tuple(self.judgment.items()))


@cache
def skills() -> dict[str, Skill]:
    return convert(packaged_table("gunfight.ai", "skills.toml"), dict[str, Skill])


@cache
def _judged(weights: Personality, judgment: tuple[tuple[str, float], ...]) -> Personality:
    return replace(weights, **{name: getattr(weights, name) * times for name, times in judgment})
