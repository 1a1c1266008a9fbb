"""The base rulesets, and how a table of figures becomes one that can be played."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from importlib import import_module
from typing import Any, cast, get_args

from gunfight.data.model import check
from gunfight.data.record import Record
from gunfight.data.tables import Table, overlay, packaged_table
from gunfight.dice.formula import names_in
from gunfight.engine.ruleset.protocol import Rules
from gunfight.rules.written.tables import ROWS_WITH_OWN_FIGURES, WRITTEN_TABLES, split_off_written

BLANK = "blank"
BASES = {name: f"gunfight.rules.{name}" for name in ("osr", "d20", "dcc", "classic", "fengshui", BLANK)}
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
        """Raises a `FileMistake` that blames `source`."""
        return _built(_Recipe(self.lineage[0], self.name, source or self.name, repr(self.table), self.table))


@dataclass(frozen=True)
class _Recipe:
    base: str
    name: str
    source: str
    text: str
    """The table is compared as text, in which `1` is not `true` and the order of the rules counts."""
    table: Table = field(compare=False)


@lru_cache(maxsize=32)
def _built(recipe: _Recipe) -> Rules:
    """Opening a file, and each edit of one, asks for the same rules several times."""
    base, source = recipe.base, recipe.source
    model = _module(base).FIGURES
    row_keys = {
        title: get_args(model.model_fields[title].annotation)[1].model_fields for title in ROWS_WITH_OWN_FIGURES
    }
    figures, written = split_off_written(recipe.table, row_keys)
    also_known: dict[tuple[str, ...], Iterable[str]] = {(): WRITTEN_TABLES}
    also_known |= {
        (title,): ("tags", *written.get(declaring, ())) for title, declaring in ROWS_WITH_OWN_FIGURES.items()
    }
    rules = _module(base).RULESET(
        recipe.name, check(model, figures, source, also_known=also_known), partial(_base_figures, base)
    )
    if not written and not any(map(names_in, rules.open_formulas().values())) and base != BLANK:
        return cast(Rules, rules)
    from gunfight.rules.written.ruleset import with_written  # Only a few files need it, and it is slow to import.

    return with_written(rules, written, source)


@cache
def base_spec(name: str) -> RulesSpec:
    own = packaged_table(BASES[name], f"{name}.toml")
    return RulesSpec((name,), overlay(packaged_table("gunfight.rules", "shared.toml"), own))


def _module(name: str) -> Any:
    """Imported when first played, so that starting up does not pay for the others."""
    return import_module(f"{BASES[name]}.ruleset")


def _base_figures(name: str) -> Any:
    return check(_module(name).FIGURES, base_spec(name).table, name)
