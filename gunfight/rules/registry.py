"""The base rulesets, and how a table of figures becomes one that can be played."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from gunfight.data.model import check
from gunfight.data.tables import Table, overlay, packaged_table
from gunfight.engine.ruleset import Rules
from gunfight.engine.settings import Common
from gunfight.rules.osr.figures import OsrFigures
from gunfight.rules.osr.ruleset import Osr


@dataclass(frozen=True)
class Base:
    figures: type[Common]
    ruleset: Callable[[str, Any], Rules]


BASES = {"osr": Base(OsrFigures, Osr)}


@dataclass(frozen=True)
class RulesSpec:
    """A ruleset as plain data, fit to be saved or sent to another process."""

    lineage: tuple[str, ...]
    """The base ruleset's name, then that of each house-rules file laid over it."""
    table: Table

    @property
    def name(self) -> str:
        return self.lineage[-1]

    def build(self, source: str = "") -> Rules:
        base = BASES[self.lineage[0]]
        return base.ruleset(self.name, check(base.figures, self.table, source or self.name))


@cache
def base_spec(name: str) -> RulesSpec:
    if name not in BASES:
        raise LookupError(name)
    own = packaged_table(f"gunfight.rules.{name}", f"{name}.toml")
    return RulesSpec((name,), overlay(packaged_table("gunfight.rules", "common.toml"), own))
