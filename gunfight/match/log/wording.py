"""Figures as words, the same in the log, on the shot card and on the command line."""

import re
from collections.abc import Iterable, Sequence

from gunfight.data.record import replace
from gunfight.dice.expression import AnyDice, Dice, Expression
from gunfight.dice.formula import ZERO, Formula, Variable, has_dice, variables_in, written
from gunfight.dice.modifiers import Modifiers
from gunfight.dice.modifiers import total as sum_of
from gunfight.engine.attack.odds import Odds
from gunfight.engine.attack.tree import Harm, If, Let, Roll, Step, children
from gunfight.engine.state.events import SOAKED, Applied, Harmed, Rolled, RollKind

_SPAN = re.compile(r"[-<>=\d][-+=.\d]*")
"""The label of a row in a written rule's table, such as `4-5`."""


def percent(chance: float, places: int = 0) -> str:
    """0% and 100% are kept for certainties."""
    least = 10.0 ** -(2 + places)
    if least < chance < 1 - least:
        chance = round(chance, 9)  # The same chance, reached two ways, must not round two ways.
    if 0 < chance < least:
        return f"<{least:.{places}%}"
    return f">{1 - least:.{places}%}" if 1 - least < chance < 1 else f"{chance:.{places}%}"


def risk(odds: Odds) -> str:
    """A written rule can hurt someone whom no bullet hits, and a cone can pin someone whom it cannot hurt."""
    if odds.pin and not odds.hit and not odds.harmed:
        return f"{percent(odds.pin)} to be pinned"
    return f"{percent(odds.hit)} to be hit" if odds.hit else f"{percent(odds.harmed)} to be hurt"


def listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def those_that_hold(*phrases: tuple[object, str]) -> list[str]:
    return [phrase for holds, phrase in phrases if holds]


def damage_dice(pool: Iterable[AnyDice]) -> str:
    return " + ".join(
        f"{dice}, explodes {dice.explodes_from}+" if isinstance(dice, Dice) and dice.exploding else str(dice)
        for dice in pool
    )


def die_name(dice: object) -> str:
    return re.sub(r"\b1d", "d", str(dice))


def has_words(event: Rolled | Harmed | Applied) -> bool:
    """A written rule with no `says` needs no line among the dice, since its modifier or its roll bears its name."""
    return not isinstance(event, Applied) or bool(event.says) or event.told


def in_full(event: Rolled | Harmed | Applied, name: str, soak: str = "") -> str:
    """One line of the dice behind a sentence of the log. `name` is that of the fighter whom it is about."""
    match event:
        case Rolled(kind=RollKind.DAMAGE) if soak:
            parts = tuple(replace(part, name=soak) if part.name == SOAKED else part for part in event.modifiers)
            return _roll_in_full(replace(event, modifiers=parts), name)
        case Rolled():
            return _roll_in_full(event, name)
        case Harmed():
            return _harm_in_full(event, name, soak or SOAKED)
    return f"{event.rule}, {name}: {event.says or 'it applies'}"


def _roll_in_full(roll: Rolled, name: str) -> str:
    if roll.dice and not roll.faces:
        dice = str(roll.dice)
    else:
        dice = f"{die_name(roll.dice)} rolls {_faces(roll.faces, roll.dice)}" if roll.dice else f"the same {roll.total}"
    is_a_sum = (
        len(roll.faces) > 1
        or (isinstance(roll.dice, Expression) and roll.faces != (roll.total,))
        or (isinstance(roll.dice, Dice) and roll.faces and roll.dice.bonus)
    )
    if roll.under:
        limit = f" ({roll.against}{added(roll.modifiers)})" if roll.modifiers else ""
        total, against = (
            f" = {roll.total}" if is_a_sum else "",
            f"for {roll.against + sum_of(roll.modifiers)} or less{limit}",
        )
    else:
        total = f"{added(roll.modifiers)} = {roll.total}" if roll.modifiers or is_a_sum else ""
        against = f"against {roll.against}" + (f" ({added(roll.defenses).removeprefix(', ')})" if roll.defenses else "")
    match roll.kind:
        case RollKind.ATTACK:
            what = roll.rule if roll.fighter == roll.by else f"{roll.rule} at {name}"
            return f"{what}: {dice}{total}, {against}: {roll.outcome}"
        case RollKind.SAVE:
            return f"{name}, {roll.rule}: {dice}{total}, {against}: {roll.outcome}"
        case RollKind.CHANCE:
            return f"{roll.rule}, {name}: {dice}, for a {roll.against}% chance: {roll.outcome}"
        case RollKind.TABLE:
            whose = f", {name}" if roll.fighter == roll.by else ""
            outcome = f"row {roll.outcome}" if _SPAN.fullmatch(roll.outcome) else roll.outcome
            return f"{roll.rule}{whose}: {dice}{total}" + (f": {outcome}" if outcome else "")
        case RollKind.DAMAGE:
            return f"damage rolled for {name}: {dice}{total}"


def _harm_in_full(harm: Harmed, name: str, soak: str) -> str:
    if not harm.dice and [modifier.name for modifier in harm.modifiers] == ["rolled"]:
        return f"damage to {name}: {harm.amount}, as rolled"  # No written rule changed it.
    parts = added(harm.modifiers) + lessened(harm) + (f" for {soak}" if harm.soak else "")
    bonus = sum(dice.bonus for dice in harm.dice if isinstance(dice, Dice))
    if harm.faces:
        worked = next((dice for dice in harm.dice if isinstance(dice, Expression)), None)
        parts = f" rolls {_faces(harm.faces, worked)}{f', {bonus:+}' if bonus else ''}{parts}"
    if harm.faces or any(not isinstance(dice, Dice) or dice.bonus for dice in harm.dice):
        parts = f"({damage_dice(harm.dice)}){parts}"
    elif not harm.modifiers:
        return f"a hit on {name}, with no damage to roll"
    return f"damage to {name}: {parts.removeprefix(', ')} = {harm.amount}"


def to_reach(roll: Roll) -> str:
    """The number that a roll is made against, before its modifiers."""
    more = roll.varying.against if roll.varying else ZERO
    return "a number that varies" if more != ZERO else str(roll.against)


def lessened(harm: Harm | Harmed) -> str:
    return ", halved" * harm.halved + (f", less {harm.soak}" if harm.soak else "")


def parts_of(roll: Roll, attack: Step) -> list[tuple[str, str, str]]:
    """Each modifier's name, its figure, and its ink: good or bad for the attacker, or a warning that it is unknown."""
    own = [(part.name, f"{part.value:+}", "good" if part.value > 0 else "bad") for part in roll.modifiers]
    own += [(name, figure, "warn") for name, figure in varying_parts(roll, attack).items()]
    return own + [(part.name, f"vs {part.value:+}", "good" if part.value < 0 else "bad") for part in roll.defenses]


def varying_parts(roll: Roll, attack: Step) -> dict[str, str]:
    """The modifiers of written rules that are not known before the dice are rolled, each with its dice or "varies"."""
    return {name: _dice_behind(value, attack) for name, value in roll.varying.modifiers} if roll.varying else {}


def _dice_behind(value: Formula, attack: Step) -> str:
    formulas = _set_to(value.name, attack) if isinstance(value, Variable) else set()
    formula = formulas.pop() if len(formulas) == 1 else None
    if formula is None or variables_in(formula) or not has_dice(formula):
        return "varies"
    dice = die_name(written(formula))
    return dice if dice.startswith("-") else f"+{dice}"


def _set_to(variable: str, step: Step) -> set[Formula | None]:
    """Each formula that the variable is given. None stands for any that it is given only sometimes."""
    if isinstance(step, Let):
        return {step.formula} if step.variable.name == variable else set()
    formulas = {formula for child in children(step) for formula in _set_to(variable, child)}
    return {None} if formulas and isinstance(step, If) else formulas


def _faces(faces: tuple[int, ...], dice: object = None) -> str:
    """Faces that are simply added up are shown as a sum."""
    if isinstance(dice, Expression):
        return ", ".join(map(str, faces))
    if isinstance(dice, Dice) and dice.worst:
        return " and ".join(map(str, faces))
    return "".join(f"{face:+}" for face in faces).removeprefix("+")


def added(modifiers: Modifiers) -> str:
    return "".join(f", {modifier.name} {modifier.value:+}" for modifier in modifiers)
