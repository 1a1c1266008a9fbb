"""What each key of a house-rules file means, in a sentence. The sentences are in the `keys.toml` files."""

from collections.abc import Sequence
from functools import cache

from gunfight.data.tables import Table, overlay, packaged_table
from gunfight.rules.registry import BASES, RulesSpec
from gunfight.rules.written.tables import ROWS_WITH_OWN_FIGURES


def meaning(spec: RulesSpec, title: str, key: str = "") -> str:
    """Of a key in the table `title`, or in any row of it. It is empty for a key that these rules do not have."""
    known = meanings(spec.lineage[0])
    if not key:
        return str(known[title])
    if title in known["own"]:
        return str(known["own"][title])
    declaring = ROWS_WITH_OWN_FIGURES.get(title, "")
    if key in spec.table.get(declaring, ()):
        return str(known["own"][declaring])
    return str(known.get(title, {}).get(key) or known["row"].get(key, ""))


def keys_in_a_rule(path: Sequence[str]) -> list[str]:
    """The keys of the rule language along a path inside a rule, without spans and the names in `let` and `set`.

    So `table.1-2.set.stress` gives `table` and `set`.
    """
    match path:
        case ["table", _, *inner]:
            return ["table", *keys_in_a_rule(inner)]
        case ["success" | "failure" as result, *inner]:
            return [result, *keys_in_a_rule(inner)]
    return list(path[:1])


@cache
def meanings(base: str) -> Table:
    """All of a base ruleset's, by table and key."""
    return overlay(packaged_table("gunfight.rules", "keys.toml"), packaged_table(BASES[base], "keys.toml"))
