"""What looks like a slip in written rules, though it may be meant."""

from collections.abc import Iterator
from typing import cast

from gunfight.data.names import slug, unknown
from gunfight.dice.formula import (
    Items,
    compared_texts,
    written,
)
from gunfight.engine.ruleset.offers import PINNED
from gunfight.engine.state.components import Weapon
from gunfight.rules.written.facts import Facts


def doubts_in(facts: Facts) -> Iterator[tuple[str, str]]:
    """Conditions that nothing gives and tags that nothing has. A file that extends this one may yet add them."""
    program, weapons = facts.program, facts.base.figures.weapons
    blocks = [(f"rule.{name}", block) for name, rule in program.rule.items() for block in rule.blocks()]
    conditions = {
        PINNED,
        *map(slug, facts.base.condition_names()),
        *(block.inflict for _, block in blocks if block.inflict),
    }
    tags = [cast(Items, facts.of_weapon(Weapon(name), "tags")).items for name in weapons]
    possible = {
        "conditions": ("no rule inflicts it", sorted(conditions)),
        "weapon.tags": ("no weapon has it", sorted({written(tag).strip("'") for some in tags for tag in some})),
        "armor.tags": ("no armor has it", sorted({tag for row in program.armors.values() for tag in row.tags})),
    }
    sources = [(place, source) for place, block in blocks for source in block.formulas.values()]
    sources += [(f"modes.{name}", source) for name, mode in program.modes.items() for source in mode.formulas.values()]
    sought = [(place, *pair) for place, source in sources for pair in compared_texts(source.tree)]
    sought += [(place, "conditions", block.cure) for place, block in blocks if block.cure]
    for place, name, text in sought:
        kind = "conditions" if name.endswith("conditions") else name
        why, known = possible.get(kind, ("", []))
        if kind in possible and text not in known:
            yield place, f"{why}: {unknown('name', text, known)}"
