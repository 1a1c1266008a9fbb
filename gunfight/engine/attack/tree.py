"""The steps that an attack is made of.

A step happens to its subject: the target, unless an enclosing `On` says otherwise. Trees are frozen and
hashable, so their odds can be cached.

A ruleset builds its trees from the first group of steps. Rules that are written in a house-rules file are woven
into those trees afterwards, with the steps from `Script` on, which can set variables and read them again.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from gunfight.data.record import Record
from gunfight.dice.expression import D100, AnyDice, Dice
from gunfight.dice.formula import ZERO, Formula, FormulaMistake, Variable
from gunfight.dice.modifiers import Modifiers, total
from gunfight.dice.swerve import Swerve
from gunfight.engine.state.events import RollKind
from gunfight.grid.terrain import Cell

SHOOTER = -1
"""Stands in an `On` for whoever makes the attack."""
TARGET = -2
"""Stands for the target where that has no id: on the firing range, or when it is a cell and what is in it."""

Span = tuple[int, int]
ANY: Span = (-(10**12), 10**12)

Amount = TypeVar("Amount", np.int64, NDArray[np.int64])


class Kept(Record):
    """A number from an enclosing step: the total of the roll, or the damage, that was kept as `name`."""

    name: str
    less: int = 0


class Outcome(Record):
    """One way that a roll can go. The first whose spans hold both the face and the margin is taken."""

    label: str
    then: "Step | None" = None
    faces: Span = ANY
    margin: Span = ANY
    success: bool = False
    omen: str = ""
    """Something that the dice must have shown besides their result, such as double sixes."""


class Varying(Record):
    """The parts of a roll that written rules decide as the dice fall. Such a roll is always inside a `Script`."""

    face: Variable
    """It is set to what the dice come to."""
    modifiers: tuple[tuple[str, Formula], ...] = ()
    against: Formula = ZERO
    """It is added to the roll's own."""


class Roll(Record):
    """An attack roll, a save, a chance or a table. Its margin is its total less `against`."""

    rule: str
    kind: RollKind
    dice: AnyDice | Swerve | Kept
    """With `Kept`, nothing is rolled: an earlier total is read again, against another number."""
    outcomes: tuple[Outcome, ...]
    modifiers: Modifiers = ()
    against: int | Kept = 0
    keep: str = ""
    plus: Kept | None = None
    defenses: Modifiers = ()
    """The parts of `against` that the situation gave, by name."""
    under: bool = False
    """The dice must stay at or under `against`. The modifiers then move that number, and the total is the face."""
    varying: Varying | None = None

    @property
    def bonus(self) -> int:
        return total(self.modifiers)

    def margin(self, face: Any, bonus: Any, against: Any) -> Any:
        """It takes numbers or arrays."""
        return against + bonus - face if self.under else face + bonus - against

    def branch(self, face: int, margin: int, omen: str = "") -> int:
        for index, outcome in enumerate(self.outcomes):
            (low, high), (least, most) = outcome.faces, outcome.margin
            if low <= face <= high and least <= margin <= most and outcome.omen in ("", omen):
                return index
        raise ValueError(f"the {self.rule} roll has no outcome for face {face} and margin {margin}")


class Harm(Record):
    """Damage. It counts as a hit even when none gets through."""

    rule: str
    dice: tuple[AnyDice, ...]
    modifiers: Modifiers = ()
    plus: Kept | None = None
    least: int = 1
    halved: int = 0
    """How many times."""
    soak: int = 0
    then: "Step | None" = None
    """Follows with the damage, and nothing else, kept as `DAMAGE`."""
    strikes: bool = True
    """Off for damage that is no hit, such as a gun's kick or bleeding."""
    only_for: Span = ANY
    """The amounts of damage that `then` follows."""

    def settle(self, rolled: Amount) -> Amount:
        """The damage for one result of the dice, or for an array of them."""
        amount = rolled + total(self.modifiers)
        settled: Amount = np.maximum(np.maximum(amount >> self.halved, self.least) - self.soak, 0)
        return settled

    def before_rules(self, rolled: Amount) -> Amount:
        """The damage that written rules start from. Only with a `least` below 0 can it be below 0."""
        return rolled + total(self.modifiers) if self.least < 0 else self.settle(rolled)


DAMAGE = "damage"


class Each(Record):
    steps: tuple["Step", ...]


class On(Record):
    subject: int
    step: "Step"


class Shot(Record):
    weapon: int
    """Its place among the shooter's weapons."""
    bullets: int
    step: "Step | None"
    drain: int | None = None
    """What it takes from the weapon, where that is not its bullets."""

    @property
    def cost(self) -> int:
        return self.bullets if self.drain is None else self.drain


class Volley(Record):
    """Shots fired one after another until a `Jam` or a `Stop`. It is one attack, for collateral damage."""

    shots: tuple[Shot, ...]
    aftermath: tuple["Step | None", ...] = ()
    """What follows, by the shot that the volley ended on."""

    @property
    def bullets(self) -> int:
        return sum([shot.bullets for shot in self.shots])


class Stop(Record):
    """Ends the volley once this shot is over, and with it any string that was being split between targets."""


class Jam(Record):
    """Ends the volley, and leaves the shooter's gun with a fault."""

    fault: str = "jammed"
    weapon: int | None = None
    """Its slot, if it is not the one that fired last."""
    turns: Formula | None = None
    """How many it takes to clear, where that is not left to the ruleset."""


class SetFault(Record):
    """Sets the fault of the gun in the subject's hand, or with none, mends it."""

    fault: str
    replaces: bool = True
    """Off for a fault that would be a mercy to a gun that already has one."""
    any_weapon: bool = False
    """Whatever is in their hand is affected, even if it is no gun."""


class LoseAmmunition(Record):
    pass


class KnockDown(Record):
    """The subject goes down, and loses any aim."""


class Delay(Record):
    """The subject loses any aim, and this many places on the shot clock."""

    ticks: int


class Cure(Record):
    condition: str


class Pin(Record):
    pass


class Drop(Record):
    """The subject is out of the fight, whatever their wounds."""

    how: str


class Inflict(Record):
    condition: str
    turns: AnyDice | Kept | None = None
    """With none, it lasts the fight."""
    stuns: bool = False
    """It is the point of the attack, so its chance is worked out."""
    hinders: bool = False
    """It leaves the victim able to act, but worse off, which the AI counts as something."""


class Explode(Record):
    center: Cell
    feet: int


class StrikeCover(Record):
    """The damage goes to whatever gives the target their cover, if that can be broken."""

    harm: Harm


class Script(Record):
    """A part of a tree in which variables are set and read. Those that are its `own` last only until it ends."""

    step: "Step"
    own: frozenset[str] = frozenset()


class Written(Record):
    """What one written rule adds to a tree. The rule is blamed for any mistake in it."""

    rule: str
    step: "Step"


class Let(Record):
    """Sets a variable. Any dice in the formula are logged under `rule`."""

    rule: str
    variable: Variable
    formula: Formula


class If(Record):
    condition: Formula
    """It has no dice, and nor has any other formula in a step but that of a `Let`."""
    then: "Step | None"
    otherwise: "Step | None" = None


class Repeat(Record):
    times: Formula
    step: "Step"


_MOST_REPEATS = 100


def repeats(times: Any) -> Any:
    """Refuses a number of repeats, or an array of them, that is over the limit."""
    if np.max(times) > _MOST_REPEATS:
        raise FormulaMistake(f"it can give more hits than the limit of {_MOST_REPEATS}; hold them down with min()")
    return times


class Wound(Record):
    """A `Harm` whose amount is put in a variable."""

    harm: Harm
    amount: Variable
    changes: "Step | None" = None
    """Comes once it is rolled, and may set the variable again."""
    after: "Step | None" = None
    """Comes once it is dealt, before the harm's own `then`."""


class Note(Record):
    """Tells the log that a written rule has come into play."""

    rule: str
    says: str
    counted: bool = False
    """It is the rule itself, and not one of its results."""
    told: bool = False
    """It gets a line of its own."""
    effect: str = ""
    """What the shot card calls it, to give its chance."""


class ShotString(Record):
    """Volleys that go on until a `Halt`, and then what follows however they ended."""

    volleys: tuple["Step", ...]
    then: "Step | None" = None


class Halt(Record):
    """Ends the whole string of shots, once this one is over."""


class Assign(Record):
    """Changes one of a file's own figures: the subject's, or with `weapon`, that of the shooter's gun in that slot."""

    figure: str
    value: Formula
    weapon: int | None = None


class Rally(Record):
    """The subject's endurance has run out, but they stay up with this many hit points."""

    hp: Formula


class Succumb(Record):
    """The subject's endurance has run out for good. The ruleset says how they fall, so this only tells the odds."""


class Unload(Record):
    weapon: int


class SetSpeed(Record):
    """How far the subject moves, until their next turn begins."""

    feet: Formula


class LoseTurn(Record):
    pass


Effect: TypeAlias = (
    Stop | Jam | Pin | Drop | SetFault | LoseAmmunition | KnockDown | Delay | Cure | Explode | StrikeCover
    | Assign | Rally | Succumb | Unload | SetSpeed | LoseTurn
)  # fmt: skip
"""Steps that roll nothing, and that whoever rolls the tree must apply."""
Step: TypeAlias = (
    Roll | Harm | Each | On | Volley | Inflict | Effect
    | Script | Written | Let | If | Repeat | Wound | Note | ShotString | Halt
)  # fmt: skip

Keeps = tuple[tuple[str, int], ...]


def recall(number: int | Kept | None, keeps: Keeps) -> int:
    return dict(keeps)[number.name] - number.less if isinstance(number, Kept) else number or 0


def at_least(number: int) -> Span:
    return number, ANY[1]


def each(*steps: Step | None) -> Step:
    present = [step for step in steps if step is not None]
    return present[0] if len(present) == 1 else Each(tuple(present))


def chance(rule: str, percent: int, then: Step | None, otherwise: Step | None = None) -> Roll:
    happens = Outcome("yes", then, margin=(ANY[0], 0), success=True)
    return Roll(rule, RollKind.CHANCE, D100, (happens, Outcome("no", otherwise)), against=percent)


def table(rule: str, rows: list[tuple[str, Step | None]]) -> Roll:
    """A die with a face for each row."""
    outcomes = (Outcome(label, step, faces=(face, face)) for face, (label, step) in enumerate(rows, 1))
    return Roll(rule, RollKind.TABLE, Dice(1, len(rows)), tuple(outcomes))


def walk(step: Step | None, subject: int | None = None) -> Iterator[Step]:
    """Every step that could happen to this step's subject, whose id may be given, in the order written."""
    if step is not None and not (isinstance(step, On) and step.subject != subject):
        yield step
        for child in children(step):
            yield from walk(child, subject)


def bullets_in(step: Step) -> int:
    """What an attack takes from its weapon if nothing stops it."""
    match step:
        case Volley():
            return sum(shot.cost for shot in step.shots)
        case Each(parts) | ShotString(parts):
            return sum(map(bullets_in, parts))
        case Script():
            return bullets_in(step.step)
    return 0


@lru_cache(maxsize=16384)
def subjects(step: Step | None) -> frozenset[int]:
    """Everyone whom an `On` names, anywhere in the tree."""
    named = frozenset([step.subject] if isinstance(step, On) else [])
    return named.union(*map(subjects, children(step)))


@lru_cache(maxsize=16384)
def children(step: Step | None) -> tuple[Step, ...]:
    """Each once, though a long volley repeats one step many times over."""
    steps: Sequence[Step | None]
    match step:
        case Each():
            steps = step.steps
        case Roll():
            steps = [outcome.then for outcome in step.outcomes]
        case On() | Written() | Script() | Repeat():
            return (step.step,)
        case Harm():
            steps = [step.then]
        case If():
            steps = [step.then, step.otherwise]
        case Wound():
            steps = [step.changes, step.harm, step.after]
        case ShotString():
            steps = [*step.volleys, step.then]
        case Volley():
            steps = [*[shot.step for shot in step.shots], *step.aftermath[-1:]]
        case _:
            return ()
    return tuple(dict.fromkeys(filter(None, steps)))
