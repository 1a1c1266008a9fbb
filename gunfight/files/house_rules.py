"""House rules: a file that `extends` a ruleset, and holds only what differs."""

from collections.abc import Sequence
from pathlib import Path

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.names import slug, unknown
from gunfight.data.tables import Table, overlay, parse_setting, read_table
from gunfight.files.folders import locate, named_files
from gunfight.files.kinds import expect_kind
from gunfight.rules.registry import BASES, RulesSpec, base_spec

DEFAULT_RULES = "standard"


def builtin_rules() -> list[str]:
    return [DEFAULT_RULES, *BASES]


def rules_names() -> list[str]:
    return list(dict.fromkeys([*builtin_rules(), *named_files("rules")]))


def load_rules(name: str, near: Path = Path(), through: tuple[Path, ...] = ()) -> RulesSpec:
    """Each file is checked as it is laid on, so that a mistake is blamed on the file that holds it."""
    if slug(name) in BASES:
        return base_spec(slug(name))
    path = locate("rules", name, near, also_known=tuple(BASES))
    if path.resolve() in through:
        circle = " -> ".join(file.name for file in (*through, path))
        raise FileMistake(str(path), [("extends", f"goes round in a loop: {circle}")])
    changes = dict(expect_kind("house-rules file", read_table(path), path))
    parent_name = changes.pop("extends", None)
    if not isinstance(parent_name, str):
        strays = [(key, unknown("key", key, ["extends"])) for key in changes if isinstance(changes[key], str)]
        raise FileMistake(str(path), [*strays, ("extends", 'should name a ruleset, as in extends = "osr"')])
    parent = rules_named_in(path, "extends", parent_name, (*through, path.resolve()))
    spec = RulesSpec((*parent.lineage, slug(path.stem)), overlay(parent.table, changes))
    spec.build(str(path))
    return spec


def rules_named_in(path: Path, key: str, name: str, through: tuple[Path, ...] = ()) -> RulesSpec:
    try:
        return load_rules(name, path.parent, through)
    except FileMistake:
        raise
    except Mistake as missing:
        raise FileMistake(str(path), [(key, str(missing))]) from missing


def with_settings(spec: RulesSpec, settings: Sequence[str]) -> RulesSpec:
    """Lay `--set KEY=VALUE` over a ruleset."""
    table = spec.table
    for setting in settings:
        table = overlay(table, parse_setting(setting))
    changed = RulesSpec(spec.lineage, table)
    if settings:
        changed.build(f"--set (under {spec.name})")
    return changed


def with_settings_where_known(specs: list[RulesSpec], settings: Sequence[str], *, strict: bool) -> list[RulesSpec]:
    """Unless `strict`, rulesets that have no such key are left out, as long as one has."""
    changed, mistakes = [], []
    for spec in specs:
        try:
            changed.append(with_settings(spec, settings))
        except Mistake as mistake:
            mistakes.append(mistake)
    if mistakes and (strict or not changed):
        raise mistakes[0]
    return changed


def as_toml(extends: str, changes: Table) -> str:
    """A house-rules file. The rows of a table are named with hyphens, as everywhere else."""
    import tomlkit  # Only writing needs it, and it is slow to import.

    def with_hyphens(table: Table) -> Table:
        of_rows = all(isinstance(value, dict) for value in table.values())
        return {slug(key) if of_rows else key: value for key, value in table.items()}

    tables = {key: with_hyphens(value) if isinstance(value, dict) else value for key, value in changes.items()}
    return tomlkit.dumps({"extends": extends} | tables)
