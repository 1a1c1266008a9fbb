"""The shape of blank.toml, and of any house rules laid over it. Each key needs a line in keys.toml."""

from typing import Self

from pydantic import model_validator

from gunfight.data.model import Bonus, Model, Name, Positive
from gunfight.dice.expression import FormulaDice
from gunfight.engine.ruleset import shared_figures
from gunfight.engine.ruleset.shared_figures import Few
from gunfight.rules.figures import NO_LONG_RELOADS, ConeFigures, Figures, Row, Speed, Unused, WeaponRow


class Fighter(Model):
    hp: FormulaDice
    feet: Speed


class Attack(Model):
    die: FormulaDice
    against: FormulaDice | None = None
    under: FormulaDice | None = None

    @model_validator(mode="after")
    def _has_one_number(self) -> Self:
        if (self.against is None) == (self.under is None):
            raise ValueError("should have either 'against' or 'under'")
        return self


class Aim(Model):
    most: Few


class Morale(shared_figures.Morale):
    holds_on: Bonus


class BlankWeapon(WeaponRow):
    damage: FormulaDice


class BlankFigures(Figures):
    fighter: Fighter
    attack: Attack
    aim: Aim
    suppression: ConeFigures
    morale: Morale
    armors: dict[Name, Row]
    weapons: dict[Name, BlankWeapon]

    def unused(self) -> Unused:
        return super().unused() | {"turns.unbroken_reloads": NO_LONG_RELOADS}


class Stats(Model):
    """What a scenario or `odds` may set for one fighter, besides the stats that a file declares."""

    hp: Positive | None = None
