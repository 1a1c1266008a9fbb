"""What a scenario may give a fighter or a weapon, described so that a screen can offer it without knowing the rules."""

from enum import Enum, auto
from typing import Any

from msgspec import field

from gunfight.data.record import Record


class Takes(Enum):
    NUMBER = auto()
    SWITCH = auto()
    TEXT = auto()
    ONE = auto()
    """Of the choices."""
    SEVERAL = auto()
    COUNTS = auto()
    """A number for each of several choices."""


class KitOption(Record, gc=True):
    key: str
    """As a scenario writes it."""
    takes: Takes
    about: str = ""
    choices: dict[str, str] = field(default_factory=dict)
    """Each with a sentence on what it does."""
    least: int = 0
    most: int = 0
    usual: Any = None
    """What it is when left out, or nothing if the rules work that out."""
