"""How well a level judges, remembers and looks ahead."""

from functools import cache

from gunfight.ai.personality import Personality, personality
from gunfight.data.model import Model, check
from gunfight.data.tables import packaged_table


class Skill(Model):
    remembers: int
    listens: bool
    cells: int
    places: int
    appraisals: int
    leads: bool
    anticipates: bool
    judgment: dict[str, float]

    def weights(self, character: str) -> Personality:
        return _judged(personality(character), tuple(self.judgment.items()))


@cache
def skills() -> dict[str, Skill]:
    tables = packaged_table("gunfight.ai", "skills.toml")
    return {level: check(Skill, table, "skills.toml", level) for level, table in tables.items()}


@cache
def _judged(weights: Personality, judgment: tuple[tuple[str, float], ...]) -> Personality:
    return weights.model_copy(update={name: getattr(weights, name) * times for name, times in judgment})
