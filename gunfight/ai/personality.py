"""The weights that the AI plays by."""

from functools import cache

from gunfight.data.model import Model, Percent, check
from gunfight.data.tables import packaged_table

USUAL_PERSONALITY = "steady"


class Personality(Model):
    drop: float
    caution: float
    flanking: float
    spacing: float
    advance: float
    impatience: float
    patience: float
    pin: float
    ambush: float
    magazine: float
    grenade: float
    friends: float
    risk_limit: Percent
    wounded: float
    prospects: float
    relief: float
    suspicion: float


@cache
def personalities() -> tuple[str, ...]:
    return tuple(packaged_table("gunfight.ai", "personalities.toml"))


@cache
def personality(name: str = USUAL_PERSONALITY) -> Personality:
    tables = packaged_table("gunfight.ai", "personalities.toml")
    return check(Personality, tables[USUAL_PERSONALITY] | tables[name], "personalities.toml", name)
