"""The base rulesets, and how a table of figures becomes one that can be played."""

from functools import cache, partial
from importlib import import_module
from typing import Any

from gunfight.data.model import check
from gunfight.data.record import Record
from gunfight.data.tables import Table, overlay, packaged_table
from gunfight.engine.ruleset.protocol import Rules

BASES = {name: f"gunfight.rules.{name}" for name in ("osr", "d20", "dcc", "classic", "fengshui")}
"""Each name's package. It holds NAME.toml, book.toml, and a module `ruleset` with `FIGURES` and `RULESET`."""


class RulesSpec(Record):
    """A ruleset as plain data, fit to be saved or sent to another process."""

    lineage: tuple[str, ...]
    """The base ruleset's name, then that of each house-rules file laid over it."""
    table: Table
    source: str = ""
    """The file that it can be read from again."""
    settings: tuple[str, ...] = ()
    """What `--set` laid over that."""

    @property
    def name(self) -> str:
        return self.lineage[-1]

    def build(self, source: str = "") -> Rules:
        base = self.lineage[0]
        figures = check(_module(base).FIGURES, self.table, source or self.name)
        rules: Rules = _module(base).RULESET(self.name, figures, partial(_base_figures, base))
        return rules


@cache
def base_spec(name: str) -> RulesSpec:
    own = packaged_table(BASES[name], f"{name}.toml")
    return RulesSpec((name,), overlay(packaged_table("gunfight.rules", "shared.toml"), own))


def _module(name: str) -> Any:
    """Imported when first played, so that starting up does not pay for the others."""
    return import_module(f"{BASES[name]}.ruleset")


def _base_figures(name: str) -> Any:
    return base_spec(name).build().shared
