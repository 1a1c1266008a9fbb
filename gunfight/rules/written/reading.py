"""Reading all of a block's formulas before any of its effects happens, so that none sees what another has done."""

from gunfight.data.record import replace
from gunfight.dice.formula import Formula, Number, Variable, operands_of, with_operands
from gunfight.engine.attack.tree import SHOOTER, Let, Step
from gunfight.engine.state.world import Id
from gunfight.rules.written.model import Block, Source
from gunfight.rules.written.pattern import Placed
from gunfight.rules.written.stage import Spot, Stage

_READ_AT_ANOTHER_TIME = "if", "let", "roll", "against", "under"
_SET_AT_ONCE = "to_hit", "damage", "hp", "speed"
"""These are set before any other effect, and no two of them at the same moment."""
_ROLLED_LATER = "die", "harm"
"""So that the log shows their dice with what they do."""


class Reading:
    """Each method gives formulas by their keys. `steps` gathers the steps that hold their values still."""

    def __init__(self, stage: Stage, placed: Placed, block: Block, spot: Spot) -> None:
        self._stage, self._placed, self._block, self._spot = stage, placed, block, spot
        self.steps: list[Step] = []

    def for_one(self, fighter: Id) -> dict[str, Formula]:
        spot = replace(self._spot, who=(fighter,))
        return {key: self._read(key, source, spot) for key, source in self._block.formulas.items() if is_personal(key)}

    def for_the_shot(self) -> dict[str, Formula]:
        return {
            key: self._read(key, source, self._spot)
            for key, source in self._block.formulas.items()
            if key.partition(".")[0] not in _READ_AT_ANOTHER_TIME and not is_personal(key)
        }

    def _read(self, key: str, source: Source, spot: Spot) -> Formula:
        formula = self._stage.bind(source.tree, spot)
        if isinstance(formula, Number) or key in _SET_AT_ONCE:
            return formula
        mark = f"{self._placed.key} {key} {spot.who}"
        if key in _ROLLED_LATER:
            return self._with_variables_copied(formula, mark, spot)
        variable = spot.temporary(f"{key.rpartition('.')[2]}#{mark}")
        self.steps.append(spot.on(spot.who[0] if spot.who else SHOOTER, Let(self._placed.name, variable, formula)))
        return variable

    def _with_variables_copied(self, formula: Formula, mark: str, spot: Spot) -> Formula:
        if not isinstance(formula, Variable):
            operands = [self._with_variables_copied(operand, mark, spot) for operand in operands_of(formula)]
            return with_operands(formula, operands)
        copy = spot.temporary(f"{formula.name}#{mark}")
        self.steps.append(Let("", copy, replace(formula, part=None)))
        return replace(copy, part=formula.part)


def is_personal(key: str) -> bool:
    """Whether a formula is read once for each of those whom the block is about."""
    return key in ("harm", "hits", "turns") or (
        key.startswith("set.") and key.split(".")[1] not in ("weapon", "shooter", "target")
    )
