"""A rule book: what each rule says with the figures in play, the ruleset's tables, and the log's words for it all."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

from gunfight.data.names import slug
from gunfight.data.record import Record
from gunfight.engine.state.events import ONE_OF_THEM, Rolled, RollKind

ORIGINS = {
    "article": "the article's",
    "d20 article": "the d20 article's",
    "base game": "the base game's",
    "ours": "ours",
    "house": "a house rule",
}


class BookEntry(Record):
    name: str
    text: str
    origin: str
    """One of `ORIGINS`."""


class BookTable(Record):
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    """The last column of each is its origin."""

    def in_words(self, row: tuple[str, ...]) -> str:
        """Such as "damage 1d8, range 50/150, auto"."""
        _, *figures, notes, _ = row
        given = (
            (column, figure) for column, figure in zip(self.columns[1:], figures, strict=False) if figure not in "-"
        )
        facts = [figure if column == "text" else f"{column} {figure}" for column, figure in given]
        return ", ".join(filter(None, [*facts, notes]))


class Tag(StrEnum):
    """What the log, the report and the lab need to know about a rule, beyond its words."""

    COUNTED = "counted"
    """The lab counts each of its attack rolls and saves."""
    COUNTED_BY_CHANCE = "counted by chance"
    COUNTED_BY_DAMAGE = "counted by damage"
    CONFIRMS = "confirms"
    """Its attack roll only confirms the one before it."""
    AT_NOBODY = "at nobody"
    """Its attack roll is at a place or a thing, so a success is no hit on anyone."""
    NOBODYS_DOING = "nobody's doing"
    """Its damage is credited to no fighter."""
    ROUTINE = "routine"
    """Its roll has no line in the log, and goes with the dice of the line before."""


class Wording(Record, forbid_unknown_fields=True):
    """How the log tells a rule, a fire mode or a way of falling. `{}` stands for a fighter's name."""

    attack: str = ""
    """The verb for an attack that is made in this mode: "fires a burst". `{weapon}` stands for the weapon."""
    long_attack: str = ""
    """The same for more than two shots, whose number `{}` stands for."""
    special_attack: str = ""
    """The verb for an attack that this rule is rolled for, whatever its mode."""
    hits: str = ""
    """Gives the rule's damage a line of its own, apart from the attack: "The blast hits {}"."""
    misses: str = ""
    hurts: str = ""
    """For a check that no command asked for, when it does damage, and then when it does none."""
    spares: str = ""
    remark: str = ""
    """Gives a line to the rule's table, or to its attack roll when that succeeds."""
    falls: str = ""
    """Follows the name of someone who leaves the fight in this way."""
    counted_as: str = ""
    """For `broken`: what the lab calls a door or a crate that is shot apart."""
    soak: str = ""
    """What it calls the part of its damage that is taken off. That of `shot` serves for any rule with none."""
    see: tuple[str, ...] = ()
    """Other entries of the book that explain it."""
    tags: tuple[Tag, ...] = ()


_NO_WORDING = Wording()


class Book(Record, dict=True, gc=True):
    credit: str
    entries: tuple[BookEntry, ...]
    tables: tuple[BookTable, ...]
    wordings: dict[str, Wording]

    def wording(self, name: str) -> Wording:
        return self.wordings.get(name.replace("-", " "), _NO_WORDING)

    def has(self, rule: str, tag: Tag) -> bool:
        return tag in self.wording(rule).tags

    def soak(self, rule: str) -> str:
        return self.wording(rule).soak or self.wording("shot").soak

    def remark_on(self, roll: Rolled) -> str:
        """What the log says of a roll that is news in itself, such as a critical hit. Usually nothing."""
        if roll.kind is RollKind.TABLE:
            # The same rule may go on to roll a bare number, or to pick a victim.
            is_news = not roll.outcome.isdigit() and roll.outcome != ONE_OF_THEM
        else:
            is_news = roll.kind is RollKind.ATTACK and roll.success
        return self.wording(roll.rule).remark if is_news else ""

    def row(self, title: str, name: str) -> str:
        """The figures that its tables of this title give for this name, in words."""
        tables = (table for table in self.tables if table.title.partition(":")[0] == title)
        found = (table.in_words(row) for table in tables for row in table.rows if row[0] == name)
        return ", ".join(filter(None, found))

    def about(self, names: Iterable[str]) -> tuple[BookEntry, ...]:
        """The entries for these rules or modifiers. "half cover" finds "cover"."""
        found: list[BookEntry] = []
        for name in dict.fromkeys(names):
            for wanted in name, *self.wording(name).see:
                found += self._by_name.get(slug(wanted)) or self._by_name.get(wanted.rpartition(" ")[2], [])
        return tuple(dict.fromkeys(found))

    @cached_property
    def _by_name(self) -> dict[str, list[BookEntry]]:
        """A written rule may have the name of one of the ruleset's own."""
        by_name = defaultdict(list)
        for entry in self.entries:
            by_name[slug(entry.name)].append(entry)
        return dict(by_name)
