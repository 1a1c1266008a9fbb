"""How the rules of a report differ from the game's own, for a reader who does not have the files."""

from collections.abc import Iterator, Sequence

from gunfight.files.content.house_rules import DEFAULT_RULES, differences, load_rules
from gunfight.files.disk.folders import BUNDLED
from gunfight.lab.report.model import Section, Table
from gunfight.lab.variants import Variant


def rule_changes(variants: Sequence[Variant]) -> Section:
    tables = tuple(_tables(variants))
    return Section("The rules that were changed", "" if tables else "None. These are the game's own rules.", tables)


def _tables(variants: Sequence[Variant]) -> Iterator[Table]:
    for variant in {variant.label: variant for variant in variants if not variant.without}.values():
        lineage = variant.spec.lineage
        origin = DEFAULT_RULES if DEFAULT_RULES in lineage else lineage[0]
        if changes := differences(load_rules(BUNDLED + origin), variant.spec):
            rows = tuple((one.key, one.old or "not set", one.new or "not set") for one in changes)
            caption = f"How {variant.label} differs from the game's own {origin}"
            yield Table(caption, ("key", "was", "is"), rows, words=(1, 2))
