"""How a side's temperament changes what its level makes of things."""

from functools import cache

from msgspec import convert

from gunfight.ai.terms import HEADINGS, Terms
from gunfight.data.names import slug
from gunfight.data.record import Record
from gunfight.data.tables import packaged_table

USUAL_PERSONALITY = "steady"


class Personality(Record, eq=False):
    risk_limit: int
    """It takes no shot that is likelier than this percentage to hit a friend or a civilian."""
    times: Terms
    """What it multiplies some of the weights by."""


@cache
def personalities() -> tuple[str, ...]:
    return tuple(packaged_table("gunfight.ai", "personalities.toml"))


@cache
def personality(name: str = USUAL_PERSONALITY) -> Personality:
    table = convert(packaged_table("gunfight.ai", "personalities.toml")[name], dict[str, float])
    risk_limit = int(table.pop("risk_limit"))
    headings = {slug(heading): terms for heading, terms in HEADINGS.items()}
    return Personality(risk_limit, {term: times for key, times in table.items() for term in headings[slug(key)]})
