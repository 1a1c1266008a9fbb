"""A demonstration as its file gives it. Each file in this folder is named for the ruleset that it shows."""

from functools import cache
from importlib.resources import files

from msgspec import convert

from gunfight.data.record import Record
from gunfight.data.tables import Table, packaged_table
from gunfight.grid.terrain import Cell

_PACKAGE = "gunfight.match.demos"


class Order(Record, forbid_unknown_fields=True):
    """One command. Everyone lets their turns go by until it can be given."""

    by: str
    """A fighter's name."""
    attack: str = ""
    """The name of a mode."""
    action: str = ""
    """The name of an action that the ruleset offers."""
    watch: str = ""
    """The mode to go on overwatch in."""
    at: str | Cell | None = None
    """The fighter or the cell that an attack or an action is at."""
    shots: int | None = None
    walk: Cell | None = None
    down: bool | None = None
    wait: bool = False
    """The fighter lets a turn go by."""
    draw: bool = False
    """In a duel, the shots come once both have drawn."""


class Step(Record, forbid_unknown_fields=True):
    """One thing to show. Its captions name figures in braces: the ruleset's, and as `this`, those of `Facts`."""

    rules: tuple[str, ...]
    """The entries of the book that go beside the dice."""
    then: str
    """The caption over the dice."""
    say: str = ""
    """The caption beside the shot card, before anything is rolled."""
    do: Order | None = None
    """Left out, the step shows the dice that opened the fight, such as initiative."""
    first: tuple[Order, ...] = ()
    """What is done beforehand to set it up, without a stop."""
    dice: tuple[int, ...] = ()
    """Scripted faces for `do`, in the order that they are drawn. Any others come from the scene's seed."""


class Scene(Record, forbid_unknown_fields=True):
    name: str
    scenario: Table
    """The keys of a scenario file. A map of 12 by 4 cells fits the smallest terminal."""
    step: tuple[Step, ...]
    seed: int = 1
    eyes: str = ""
    """A side's name. The scene is then played in fog, and its results are shown as that side perceives them."""


class Demo(Record, forbid_unknown_fields=True):
    rules: str
    about: str
    """One line for the menu."""
    scene: tuple[Scene, ...]


@cache
def demos() -> list[Demo]:
    names = sorted(file.name for file in files(_PACKAGE).iterdir() if file.name.endswith(".toml"))
    return [convert(packaged_table(_PACKAGE, name) | {"rules": name.removesuffix(".toml")}, Demo) for name in names]
