"""House rules: a file that `extends` a ruleset, and holds only what differs."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.names import slug, unknown
from gunfight.data.record import Record, replace
from gunfight.data.tables import Table, as_written, flattened, key_and_value, overlay, parse_setting, read_table
from gunfight.engine.ruleset.protocol import Rules
from gunfight.files.content.rows import laid_over, slips
from gunfight.files.disk.folders import (
    BUNDLED,
    as_meant_in,
    bundled_files,
    is_bundled,
    locate,
    named_files,
    names_own_file,
    plain_name,
)
from gunfight.files.disk.kinds import expect_kind
from gunfight.rules.ignored import ignored_keys
from gunfight.rules.registry import BASES, BLANK, base_spec
from gunfight.rules.registry import RulesSpec as RulesSpec

DEFAULT_RULES = "standard"


class Difference(Record):
    key: str
    old: str
    new: str
    """As written. Empty for a key that is not there."""

    def __str__(self) -> str:
        return f"{self.key} = {self.new or 'nothing'} ({f'was {self.old}' if self.old else 'new'})"


def builtin_rules() -> list[str]:
    """The finished games that are built in, which `odds` and the firing range compare unless told otherwise."""
    return [DEFAULT_RULES, *(name for name in BASES if name != BLANK)]


def builtin_specs() -> list[RulesSpec]:
    """The game's own, whatever the user's files are called."""
    return [load_rules(BUNDLED + name) for name in builtin_rules()]


def rules_names() -> list[str]:
    return list(dict.fromkeys([*builtin_rules(), *BASES, *named_files("rules")]))


def name_of(spec: RulesSpec) -> str:
    """Its name, marked as the game's own where a user's file of that name would be taken for it."""
    is_ours = spec.source in ("", DEFAULT_RULES) or is_bundled(Path(spec.source))
    return BUNDLED + spec.name if is_ours and names_own_file("rules", spec.name) else spec.name


def load_rules(name: str, near: Path = Path(), through: tuple[Path, ...] = ()) -> RulesSpec:
    """Each file is checked as it is laid on, so that a mistake is blamed on the file that holds it."""
    if plain_name(name) in BASES and not names_own_file("rules", name):
        return base_spec(plain_name(name))
    path = locate("rules", name, near, also_known=tuple(BASES))
    if path.resolve() in through:
        circle = " -> ".join(file.name for file in (*through, path))
        raise FileMistake(str(path), [("extends", f"goes round in a loop: {circle}")])
    return rules_from(read_table(path), path, through)


def rules_from(table: Table, path: Path, through: tuple[Path, ...] = ()) -> RulesSpec:
    changes = dict(expect_kind("house-rules file", table, path))
    parent_name = changes.pop("extends", None)
    if not isinstance(parent_name, str):
        strays = [(key, unknown("key", key, ["extends"])) for key in changes if isinstance(changes[key], str)]
        raise FileMistake(str(path), [*strays, ("extends", 'should name a ruleset, as in extends = "osr"')])
    parent = _extended_by(path, parent_name, (*through, path.resolve()))
    source = DEFAULT_RULES if path == bundled_files("rules")[DEFAULT_RULES] else str(path.resolve())
    _refuse_slips(parent, changes, str(path))
    spec = RulesSpec((*parent.lineage, slug(path.stem)), laid_over(parent.table, changes, str(path)), source)
    if source != DEFAULT_RULES:  # The game's own has no mistake to find, and every start would pay for the search.
        spec.build(str(path))
    return spec


def rules_named_in(path: Path, key: str, name: str, through: tuple[Path, ...] = ()) -> RulesSpec:
    try:
        return load_rules(as_meant_in(path, name), path.parent, through)
    except FileMistake:
        raise
    except Mistake as missing:
        raise FileMistake(str(path), [(key, str(missing))]) from missing


def _extended_by(path: Path, name: str, through: tuple[Path, ...] = ()) -> RulesSpec:
    """A `gritty.toml` that extends `gritty` means the bundled one."""
    is_namesake = slug(name) == slug(path.stem) and slug(name) in (*BASES, *bundled_files("rules"))
    return rules_named_in(path, "extends", BUNDLED + name if is_namesake else name, through)


def with_settings(spec: RulesSpec, settings: Sequence[str], *, from_a_save: bool = False) -> RulesSpec:
    """Lay `--set KEY=VALUE` over a ruleset. A slip, or a key that can have no effect, is refused.

    Those that a fight was saved with are past mending, so they pass.
    """
    if not settings:
        return spec
    source = f"--set (under {spec.name})"
    changes: Table = reduce(overlay, map(parse_setting, settings))
    if not from_a_save:
        _refuse_slips(spec, changes, source)
    # A key inside a row of a rule's table changes that row, and leaves the others.
    whole_tables = not any(".table." in key_and_value(setting)[0].lower() for setting in settings)
    changed = replace(
        spec,
        table=laid_over(spec.table, changes, source, whole_tables=whole_tables),
        settings=(*spec.settings, *settings),
    )
    given = set(map(slug, flattened(changes)))
    useless = [(key, problem) for key, problem in rules_warnings(changed.build(source)) if slug(key) in given]
    if useless and not from_a_save:
        raise FileMistake(source, useless)
    return changed


def rules_warnings(rules: Rules) -> list[tuple[str, str]]:
    """Each key that house rules set in vain, and why."""
    return [(key, f"has no effect: {reason}") for key, reason in ignored_keys(rules)]


def _refuse_slips(spec: RulesSpec, changes: Table, source: str) -> None:
    if problems := list(slips(spec.table, changes, source)):
        raise FileMistake(source, problems)


def with_settings_where_known(specs: list[RulesSpec], settings: Sequence[str]) -> list[RulesSpec]:
    """Rulesets that have no such key are left out, as long as one has."""
    changed, mistakes = [], []
    for spec in specs:
        try:
            changed.append(with_settings(spec, settings))
        except Mistake as mistake:
            mistakes.append(mistake)
    if mistakes and not changed:
        raise mistakes[0]
    return changed


def differences(old: RulesSpec, new: RulesSpec) -> list[Difference]:
    before, after = ({key: as_written(value) for key, value in flattened(s.table).items()} for s in (old, new))
    every = (Difference(key, before.get(key, ""), after.get(key, "")) for key in after | before)
    return [difference for difference in every if difference.old != difference.new]


def parent_of(spec: RulesSpec) -> RulesSpec:
    """What a house-rules file extends. A base ruleset is its own parent."""
    if not spec.source:
        return base_spec(spec.lineage[0])
    path = locate("rules", BUNDLED + DEFAULT_RULES if spec.source == DEFAULT_RULES else spec.source)
    return _extended_by(path, read_table(path)["extends"])
