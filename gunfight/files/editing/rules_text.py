"""A whole ruleset as the text of a house-rules file, with a comment on every key."""

from collections.abc import Iterator

from gunfight.data.names import slug
from gunfight.data.tables import Table
from gunfight.files.content.rows import holds_rows, marked
from gunfight.files.disk.folders import BUNDLED, names_own_file
from gunfight.files.editing.toml_writing import key_text, line_text, value_text
from gunfight.rules.key_meanings import keys_in_a_rule, meaning
from gunfight.rules.registry import RulesSpec, base_spec

_COMMENT_COLUMN = 28


def as_toml(spec: RulesSpec) -> str:
    """It extends the base ruleset, and loads as the same rules."""
    base = spec.lineage[0]
    extends = value_text(BUNDLED + base if names_own_file("rules", base) else base)
    parts = [f"extends = {extends}  # {meaning(spec, 'extends')}\n"]
    for title, table in marked(base_spec(base).table, spec.table).items():
        if table and holds_rows(table):
            parts.append(_legend(spec, title, table))
            parts += [_row(title, name, row) for name, row in table.items()]
        else:
            lines = [_commented(key, value, meaning(spec, title, key)) for key, value in table.items()]
            parts.append(f"[{title}]\n" + "".join(lines))
    return "\n".join(parts)


def _commented(key: str, value: object, comment: str) -> str:
    line = f"{key_text((key,))} = {value_text(value)}"
    return f"{line:<{_COMMENT_COLUMN - 2}}  # {comment}\n"


def _legend(spec: RulesSpec, title: str, rows: Table) -> str:
    """Each key that the rows use is explained once, above them all."""
    keys: list[str] = []
    for row in rows.values():
        if title == "rule":
            keys += [key for path in _paths(row) for key in keys_in_a_rule(path)]
        else:
            keys += row
    width = max(map(len, keys), default=0)
    lines = [f"# {key:<{width}}  {meaning(spec, title, key)}\n" for key in dict.fromkeys(keys)]
    return f"# The keys of each [{title}.NAME]:\n" + "".join(lines)


def _paths(table: Table) -> Iterator[tuple[str, ...]]:
    """The keys that lead to each value."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from ((key, *inner) for inner in _paths(value))
        else:
            yield (key,)


def _row(title: str, name: str, row: Table) -> str:
    """It is named with hyphens, as everywhere else. Each span of a rule's table gets a line."""
    lines = []
    for key, value in row.items():
        if key == "table" and isinstance(value, dict) and value:
            lines += [line_text((key, span), result) for span, result in value.items()]
        else:
            lines.append(line_text((key,), value))
    return f"[{key_text((title, slug(name)))}]\n" + "".join(lines)
