"""What is added to a roll, by name, so that every number can say where it came from."""

from gunfight.data.record import Record
from gunfight.data.schema import saved_as


@saved_as("modifier", "name value")
class Modifier(Record):
    name: str
    value: int


Modifiers = tuple[Modifier, ...]


def modifiers(*named: tuple[str, int]) -> Modifiers:
    """Make modifiers from names and values, leaving out any that is zero."""
    return tuple(Modifier(name, value) for name, value in named if value)


def total(modifiers: Modifiers) -> int:
    return sum([modifier.value for modifier in modifiers])
