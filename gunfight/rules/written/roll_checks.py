"""Finding the mistakes in a rule's `roll`: what it is measured against, and the gaps and overlaps of its table."""

from collections.abc import Iterator
from itertools import pairwise

from gunfight.dice.binding import bound, no_names
from gunfight.dice.formula import (
    FormulaMistake,
    names_in,
)
from gunfight.dice.solving import formula_distribution
from gunfight.engine.attack.tree import ANY
from gunfight.rules.written.model import Block, Source, span_of


def roll_problems(place: str, block: Block) -> Iterator[tuple[str, str]]:
    ways = [key for key in ("against", "under", "table") if getattr(block, key)]
    if not block.roll:
        for key in *ways, *(key for key in ("success", "failure") if getattr(block, key)):
            yield f"{place}.{key}", "needs a 'roll'"
    elif len(ways) != 1:
        yield (
            f"{place}.roll",
            "needs one of 'against', 'under' and 'table'" + (f", not {' and '.join(ways)}" if ways else ""),
        )
    elif block.table and (block.success or block.failure):
        yield f"{place}.table", "takes the place of 'success' and 'failure'"
    elif block.table:
        yield from ((f"{place}.table", problem) for problem in _table_problems(block.roll, list(block.table)))
    elif not block.success and not block.failure:
        yield f"{place}.roll", "needs a 'success' or a 'failure' to say what follows"


def _table_problems(roll: Source, rows: list[str]) -> Iterator[str]:
    """Where the roll has names in it, its least and greatest results are unknown, so only gaps between rows count."""
    spans = sorted((span_of(row), row) for row in rows)
    for ((_, high), first), ((low, _), second) in pairwise(spans):
        if low <= high:
            yield f"the rows {first} and {second} overlap at {low if low > ANY[0] else high}"
            return
    if names_in(roll.tree):
        gaps = [high + 1 for ((_, high), _), ((low, _), _) in pairwise(spans) if low > high + 1]
    else:
        try:
            chances = formula_distribution(bound(roll.tree, no_names))
        except (FormulaMistake, TypeError):
            return  # The roll has been found at fault already.
        results = chances.results[chances.chances > 0]
        for (low, high), _ in spans:
            results = results[(results < low) | (results > high)]
        gaps = results.tolist()
    if gaps:
        yield f"has a gap: no row is for a result of {gaps[0]} on {roll.text}. An empty row, {{}}, does nothing"
