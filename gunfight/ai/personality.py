"""The weights that the AI plays by."""

from functools import cache

from msgspec import convert

from gunfight.data.record import Record
from gunfight.data.tables import packaged_table

USUAL_PERSONALITY = "steady"


class Personality(Record, forbid_unknown_fields=True):
    """A set of weights, each of which is explained in personalities.toml."""

    drop: float
    caution: float
    flanking: float
    spacing: float
    cohesion: float
    advance: float
    impatience: float
    patience: float
    pin: float
    denial: float
    rescue: float
    smoke: float
    ambush: float
    magazine: float
    grenade: float
    friends: float
    risk_limit: int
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
    return convert(tables[USUAL_PERSONALITY] | tables[name], Personality)
