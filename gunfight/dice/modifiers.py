"""What is added to a roll, by name, so that every number can say where it came from."""

from collections import defaultdict
from collections.abc import Iterable

from gunfight.data.record import Record
from gunfight.data.schema import saved_as


@saved_as("modifier", "name value")
class Modifier(Record):
    name: str
    value: int


Modifiers = tuple[Modifier, ...]


def modifiers(*named: tuple[str, int]) -> Modifiers:
    """Make modifiers from names and values, leaving out any that is zero."""
    return tuple([Modifier(name, value) for name, value in named if value])


def total(modifiers: Modifiers) -> int:
    return sum([modifier.value for modifier in modifiers])


def summed_by_name(parts: Iterable[Modifier]) -> Modifiers:
    """With each name once. Any that comes to zero is left out."""
    sums: dict[str, int] = defaultdict(int)
    for part in parts:
        sums[part.name] += part.value
    return modifiers(*sums.items())
