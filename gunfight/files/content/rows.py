"""The rows of a ruleset's tables, such as `[weapons.pistol]`: adding one, merging into one, and replacing one."""

from collections.abc import Iterator

from gunfight.data.model import Model, check
from gunfight.data.names import one_slip_apart, slug, unknown
from gunfight.data.tables import Table, as_written, overlay
from gunfight.rules.written.tables import without_what_is_replaced


class Marks(Model):
    """What a row may say about itself. Either mark makes it stand alone, with nothing kept from an older row."""

    new: bool = False
    replace: bool = False


def laid_over(old: Table, changes: Table, source: str, *, whole_tables: bool = True) -> Table:
    """As `overlay`, but a marked row is taken whole, and the marks are left out.

    A rule's `table` is taken whole too, unless `whole_tables` is off.
    """
    merged = overlay(without_what_is_replaced(old, changes, whole_tables=whole_tables), changes)
    for title, name, row in _rows(old, changes):
        marks = _marks(row, source, f"{title}.{name}")
        whole = row if marks.new or marks.replace else merged[title][name]
        merged[title][name] = {key: value for key, value in whole.items() if key not in Marks.model_fields}
    return merged


def slips(old: Table, changes: Table, source: str) -> Iterator[tuple[str, str]]:
    """The place of each new row that looks like a misspelling of an old one, and what to say about it."""
    for title, name, row in _rows(old, changes):
        if title == "rule":
            # A new rule says when it comes, and a change to an old one need not.
            if name not in old[title] and "when" not in row:
                yield (
                    f"rule.{slug(name)}",
                    "needs 'when' if it is new; otherwise, " + unknown("rule", slug(name), map(slug, old[title])),
                )
            continue
        meant = _probably_meant(name, old[title])
        # Giving a stand-in is how a new weapon is written, so that too says that it is meant.
        if meant and "stand_in" not in row and not _marks(row, source, f"{title}.{name}").new:
            advice = f"If it is meant as a new one, set {title}.{slug(name)}.new = true"
            yield f"{title}.{slug(name)}", f"there is no such row; did you mean {slug(meant)!r}? {advice}"


def marked(old: Table, figures: Table) -> Table:
    """`figures`, with the marks that it needs to come out the same when it is laid over `old`."""
    marks: Table = {}
    for title, name, row in _rows(old, figures):
        if _probably_meant(name, old[title]):
            marks.setdefault(title, {})[name] = {"new": True}
        elif any(key not in row for key in old[title].get(name, {})):
            marks.setdefault(title, {})[name] = {"replace": True}
    return overlay(figures, marks)


def kept(old: Table, new: Table) -> Iterator[str]:
    """A line for each row that has changed, with the figures that it still has from before."""
    for title, name, row in _rows(old, new):
        before = old[title].get(name, {})
        same = [f"{key} = {as_written(row[key])}" for key in row if key != "origin" and row[key] == before.get(key)]
        if same and row != before:
            yield f"{title}.{name} keeps {', '.join(same)}"


def holds_rows(table: object) -> bool:
    return isinstance(table, dict) and all(isinstance(row, dict) for row in table.values())


def _rows(old: Table, changes: Table) -> Iterator[tuple[str, str, Table]]:
    """Each row in `changes`, after its table's title and its own name."""
    for title, table in changes.items():
        if holds_rows(old.get(title)) and isinstance(table, dict):
            yield from ((title, name, row) for name, row in table.items() if isinstance(row, dict))


def _marks(row: Table, source: str, place: str) -> Marks:
    return check(Marks, {key: row[key] for key in Marks.model_fields if key in row}, source, place)


def _probably_meant(name: str, rows: Table) -> str | None:
    """A number is no slip, whether it stands alone, as in `21`, or follows an old name, as in `pistol2`."""
    if name in rows or name.isdigit() or name.rstrip("0123456789") in rows:
        return None
    return next((known for known in rows if one_slip_apart(name, known)), None)
