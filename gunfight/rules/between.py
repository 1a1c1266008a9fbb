"""A ruleset's own rules for the time between fights, which a campaign reads.

They are in `between.toml`, beside the ruleset's figures. A ruleset that has none leaves the file out.
"""

from importlib.resources import files
from typing import Annotated, Literal

from pydantic import Field

from gunfight.data.model import Count, Model, Percent, Prose, Title
from gunfight.data.tables import Table, packaged_table
from gunfight.rules.registry import BASES, RulesSpec


class Mark(Model):
    """Something that a gun or a fighter carries from one fight to the next, and the one service that goes with it.

    The service adds a mark that comes by being bought, and takes away any other.
    """

    service: Title
    says: Prose
    comes: Literal["bought", "firing", "fault", "hiring", "condition"]
    """The first three are a gun's, and the others a fighter's."""
    causes: tuple[str, ...] = ()
    """The gun's faults, or the starts of the names of the fighter's conditions, that leave it."""

    price: Count = 0
    rounds: Count = 0
    """The ammunition that the service uses up."""
    chance: Percent = 100
    """That the service works. It is paid for either way."""
    mishap: Percent = 0
    """The chance that the service wounds the fighter."""
    needs: str = ""
    """A fitting that the gun must have."""
    group: str = ""
    """A gun has at most one mark of a group."""
    until: Literal["service", "job", "promotion"] = "service"

    fitting: str = ""
    trait: str = ""
    ammo: str = ""
    becomes: dict[str, str] = Field(default_factory=dict)
    """The guns that the service turns into others, in place of leaving a mark."""
    disables: bool = False
    stats: Table = Field(default_factory=dict)
    wounds: Count = 0
    """Taken on setting out for the next job with the mark, which then goes."""
    kills: bool = False
    """The fighter does not live to reach the next job."""

    @property
    def is_on_a_gun(self) -> bool:
        return self.comes in ("bought", "firing", "fault")


class Salvage(Model):
    service: Title
    says: Prose
    percent: Annotated[int, Field(ge=1, le=100)]
    """What a rebuilt round costs, as a share of a new one."""


class BetweenFights(Model):
    prices: dict[str, Count] = Field(default_factory=dict)
    """Of guns, in place of the campaign's."""
    salvage: Salvage | None = None
    marks: dict[str, Mark] = Field(default_factory=dict)

    @property
    def services(self) -> dict[str, str]:
        """What each one says, by its name."""
        salvage = {self.salvage.service: self.salvage.says} if self.salvage else {}
        return {mark.service: mark.says for mark in self.marks.values()} | salvage


def between_fights(spec: RulesSpec) -> Table:
    """Those of the base ruleset, as a table that fits `BetweenFights`."""
    package = BASES[spec.lineage[0]]
    return packaged_table(package, "between.toml") if files(package).joinpath("between.toml").is_file() else {}
