"""What a person, the AI or a test can tell a fighter to do."""

from dataclasses import dataclass
from typing import TypeAlias

from gunfight.engine.world import Id
from gunfight.grid.terrain import Cell

REAL_RISK = 5
"""The percent chance of hitting a friend or a civilian that is worth a second thought."""


class Illegal(Exception):
    """A command that cannot be carried out. It says why, and has changed nothing."""


@dataclass(frozen=True, slots=True)
class Move:
    actor: Id
    to: Cell


@dataclass(frozen=True, slots=True)
class SetStance:
    actor: Id
    down: bool


@dataclass(frozen=True, slots=True)
class WorkDoor:
    actor: Id
    door: Cell


@dataclass(frozen=True, slots=True)
class Attack:
    """Fire, suppress, throw or strike, as the mode has it, at whatever is in a cell."""

    actor: Id
    mode: str
    at: Cell
    shots: int | None = None
    """Left out, as many as the mode usually fires."""


@dataclass(frozen=True, slots=True)
class Act:
    """One of the actions that the ruleset offers, such as aiming or reloading."""

    actor: Id
    action: str
    target: Id | None = None


@dataclass(frozen=True, slots=True)
class Watch:
    """Go on overwatch. The shot is held when its known risk to friends is over `risk_limit` percent."""

    actor: Id
    mode: str
    risk_limit: int = REAL_RISK


@dataclass(frozen=True, slots=True)
class Draw:
    """A duelist's secret pick."""

    actor: Id
    pick: str


@dataclass(frozen=True, slots=True)
class EndTurn:
    actor: Id


Command: TypeAlias = Move | SetStance | WorkDoor | Attack | Act | Watch | Draw | EndTurn
