"""Solving the parts of a tree in which written rules set variables and read them again.

It runs the steps over a table with a row for every way that things can stand, and drops each column as soon as no
later step reads it. Steps that touch no variable are handed back to the plain solver, whose answers are cached.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial, reduce
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.dice.binding import folded
from gunfight.dice.capped import capped
from gunfight.dice.cases import Cases, Column, together
from gunfight.dice.distribution import NEGLIGIBLE
from gunfight.dice.expression import AnyDice, Dice, distribution
from gunfight.dice.formula import ZERO, Formula, FormulaMistake, Variable, variables_in
from gunfight.dice.solving import RESULT, Parts, assigned, cases_of, followed_by, is_direct, parts_needed, values
from gunfight.dice.swerve import Swerve
from gunfight.engine.attack.faces import faces_by_omen
from gunfight.engine.attack.fate import CACHES, HALTED, STOPPED, Fate, Whose, flags_of, flags_of_harm, matters, within
from gunfight.engine.attack.flow import (
    RuleMistake,
    all_children,
    blamed_on,
    formulas_of,
    needs_a_script,
    own_reads,
    reads,
    writes,
)
from gunfight.engine.attack.tree import (
    ANY,
    DAMAGE,
    Each,
    Harm,
    If,
    Keeps,
    Kept,
    Let,
    Note,
    On,
    Repeat,
    Roll,
    Script,
    ShotString,
    Step,
    Varying,
    Volley,
    Wound,
    Written,
    children,
    repeats,
)

PlainSolver = Callable[[Step | None, Whose, Keeps], Fate]

_DEALT, _FLAGS, _ORIGIN = Variable("#dealt"), Variable("#flags"), Variable("#origin")
_BOOKKEEPING = frozenset(variable.name for variable in (_DEALT, _FLAGS, _ORIGIN))
_FACE, _AMOUNT, _LEFT = Variable("#face"), Variable("#amount"), Variable("#left")
_NOBODY = Whose(fighter=-100, is_shooter=False, is_subject=False, cap=1)

_FIRST_EFFECT_BIT = 12
_MOST_EFFECTS = 12

Names = frozenset[str]


def fate_of_script(script: Script, whose: Whose, keeps: Keeps, plain: PlainSolver) -> Fate:
    cases = Cases.certain().having({Variable(name): total for name, total in keeps if name in reads(script)})
    cases = _Solver(script, plain).solved(script.step, cases, whose)
    flags, dealt, fate = cases.column(cases[_FLAGS]), cases.column(cases[_DEALT]), Fate()
    for these in np.unique(flags).tolist():
        amounts, chances = dealt[flags == these], cases.chances[flags == these]
        excess = float(np.maximum(amounts - whose.cap, 0) @ chances)
        by_amount = np.bincount(np.minimum(amounts, whose.cap), chances).astype(np.float64, copy=False)
        fate[these] = capped(by_amount, whose.cap, excess)
    CACHES.count(fate.values())
    return fate


@lru_cache(maxsize=256)
def effect_chances(step: Step) -> dict[str, float]:
    """The chance that each effect of a written rule happens at least once, to anyone, for those that can."""
    effects = _effects_in(step)[:_MOST_EFFECTS]
    if not effects:
        return {}
    solver = _Solver(step, None, {effect: 1 << (_FIRST_EFFECT_BIT + place) for place, effect in enumerate(effects)})
    cases = solver.solved(step, Cases.certain(), _NOBODY)
    chances = {}
    for effect, bit in solver.effect_bits.items():
        happens, otherwise = cases.split(cases[_FLAGS] & bit)
        if happens:
            chances[effect] = min(float(happens.chances.sum()), 1 - NEGLIGIBLE) if otherwise else 1.0
    return chances


@lru_cache(maxsize=4096)
def _effects_in(step: Step) -> tuple[str, ...]:
    if isinstance(step, Note):
        return (step.effect,) if step.effect else ()
    return tuple(dict.fromkeys(effect for child in children(step) for effect in _effects_in(child)))


@lru_cache(maxsize=4096)
def _dice_read(step: Step) -> tuple[frozenset[Variable], frozenset[tuple[str, str]]]:
    """The parts of lists of dice that a step reads, and pairs of a variable that it sets and one that goes into it."""
    read = {variable for formula in formulas_of(step) for variable in variables_in(formula) if variable.part}
    sources = set[tuple[str, str]]()
    match step:
        case Let(variable=target) | Roll(varying=Varying(face=target)):
            sources = {(target.name, name) for name in own_reads(step)}
    for child in all_children(step):
        more_read, more_sources = _dice_read(child)
        read, sources = read | more_read, sources | more_sources
    return frozenset(read), frozenset(sources)


class _Solver:
    """`run` takes the cases as they stand before a step, and gives them as they stand after it.

    `live` names the variables that are read later. With `effect_bits`, it flags those effects, and has no plain solver.
    """

    def __init__(self, tree: Step, plain: PlainSolver | None, effect_bits: Mapping[str, int] | None = None) -> None:
        self._plain, self.effect_bits = plain, effect_bits or {}
        self._alone: dict[tuple[Script, Whose, Names], Cases] = {}
        self._last_rule = "the attack"
        read, sources = _dice_read(tree)
        self._parts = parts_needed(variable.part for variable in read if variable.part)
        self._with_dice = {variable.name for variable in read}
        while more := {source for target, source in sources if target in self._with_dice} - self._with_dice:
            self._with_dice |= more

    def solved(self, step: Step, cases: Cases, whose: Whose) -> Cases:
        try:
            return self.run(step, cases, whose, frozenset())
        except FormulaMistake as mistake:
            # The ruleset's own dice can be what makes the cases too many, after a rule has made them more.
            raise RuleMistake(f"{self._last_rule}: {mistake}") from mistake

    def run(self, step: Step | None, cases: Cases, whose: Whose, live: Names) -> Cases:
        if step is not None and self._counts(step, whose, live):
            fate = self._plain_fate(step, whose, live)
            cases = _with_fate(cases, fate) if fate else self._stepped(step, cases, whose, live)
        dead = [v.name for v in cases.columns if v.name not in live and v.name not in _BOOKKEEPING]
        return cases.without(*dead).merged() if dead else cases

    def _counts(self, step: Step, whose: Whose, live: Names) -> bool:
        return matters(step, whose) or not live.isdisjoint(writes(step)) or bool(self.effect_bits and _effects_in(step))

    def _plain_fate(self, step: Step, whose: Whose, live: Names) -> Fate | None:
        """The fate of a step that stands apart from the variables, unless its damage is too large to be told apart."""
        if not self._plain or reads(step) or writes(step) or needs_a_script(step):
            return None
        fate = self._plain(step, whose, ())
        return fate if all(len(chances) <= whose.cap for chances in fate.values()) else None

    def _stepped(self, step: Step, cases: Cases, whose: Whose, live: Names) -> Cases:
        match step:
            case Each():
                return self._in_turn(step.steps, cases, whose, live)
            case On():
                return self.run(step.step, cases, within(step, whose), live)
            case Written():
                self._last_rule = step.rule
                with blamed_on(step.rule):
                    return self.run(step.step, cases, whose, live)
            case Let():
                return assigned(cases, step.variable, step.formula, self._parts_for(step.variable))
            case If():
                branches = zip(cases.split(_values(cases, step.condition)), (step.then, step.otherwise), strict=True)
                return together(self.run(branch, some, whose, live) for some, branch in branches if some)
            case Repeat():
                return self._repeat(step, cases, whose, live)
            case Roll():
                return self._roll(step, cases, whose, live)
            case Harm():
                return self._harm(Wound(step, _AMOUNT), cases, whose, live)
            case Wound():
                return self._harm(step, cases, whose, live)
            case Volley():
                return self._volley(step, cases, whose, live)
            case ShotString():
                return self._string(step, cases, whose, live)
            case Script():
                return self._script(step, cases, whose, live)
            case Note():
                return _flagged(cases, self.effect_bits.get(step.effect, 0))
        return _flagged(cases, flags_of(step, whose))

    def _parts_for(self, variable: Variable) -> Parts:
        return self._parts if variable.name in self._with_dice else ()

    def _in_turn(self, steps: Sequence[Step | None], cases: Cases, whose: Whose, live: Names) -> Cases:
        lives = [live]
        for step in reversed(steps[1:]):
            lives.append(lives[-1] | self._reads(step, whose, lives[-1]))
        for step, still_live in zip(steps, reversed(lives), strict=False):
            cases = self.run(step, cases, whose, still_live)
        return cases

    def _reads(self, step: Step | None, whose: Whose, live: Names) -> Names:
        """A step that will be passed over reads nothing."""
        return reads(step) if step is not None and self._counts(step, whose, live) else frozenset()

    def _repeat(self, step: Repeat, cases: Cases, whose: Whose, live: Names) -> Cases:
        left, done = Variable(f"{_LEFT.name} {len(live)}"), []
        going: Cases | None = cases.having({left: repeats(_values(cases, step.times))})
        while going:
            going, finished = going.split(going[left] > 0)
            done.append(finished)
            if going:
                going = self.run(
                    step.step, going.having({left: going[left] - 1}), whose, live | reads(step) | {left.name}
                )
        return together(done)

    def _roll(self, roll: Roll, cases: Cases, whose: Whose, live: Names) -> Cases:
        varying = roll.varying or Varying(_FACE)
        by_branch: dict[Step | None, list[Cases]] = defaultdict(list)
        for omen, rolled in self._faces(roll, varying.face, cases):
            face, against = rolled[varying.face], _kept(rolled, roll.against) + _values(rolled, varying.against)
            bonus = roll.bonus + _kept(rolled, roll.plus) + sum(_values(rolled, one) for _, one in varying.modifiers)
            margin = roll.margin(face, bonus, against)
            if roll.keep:
                rolled = rolled.having({Variable(roll.keep): face if roll.under else face + bonus})
            for then, taken in _branches(roll, rolled.column(face), rolled.column(margin), omen).items():
                by_branch[then].append(rolled.rows(taken))
        results = []
        for then, tables in by_branch.items():
            narrowed = self.run(None, together(tables), whose, live | self._reads(then, whose, live))
            results.append(self.run(then, narrowed, whose, live))
        return together(results).merged()

    def _faces(self, roll: Roll, face: Variable, cases: Cases) -> list[tuple[str, Cases]]:
        if isinstance(roll.dice, Kept):
            return [("", cases.having({face: _kept(cases, roll.dice)}))]
        if isinstance(roll.dice, Swerve):
            return [(omen, followed_by(cases, face, cases_of(faces))) for omen, faces in faces_by_omen(roll.dice)]
        return [("", self._rolled(cases, face, (roll.dice,)))]

    def _rolled(self, cases: Cases, target: Variable, pool: tuple[AnyDice, ...]) -> Cases:
        parts = self._parts_for(target)
        if not parts and all(isinstance(dice, Dice) for dice in pool):
            return followed_by(cases, target, cases_of(distribution(*pool)))
        return assigned(cases, target, reduce(partial(folded, "+"), [ZERO, *(dice.formula for dice in pool)]), parts)

    def _harm(self, wound: Wound, cases: Cases, whose: Whose, live: Names) -> Cases:
        harm, amount = wound.harm, wound.amount
        cases = self._rolled(cases, amount, harm.dice)
        cases = cases.having({amount: harm.settle(cases.column(cases[amount]) + _kept(cases, harm.plus))})
        for_then = live | self._reads(harm.then, whose, live) | {amount.name}
        cases = self.run(wound.changes, cases, whose, for_then | self._reads(wound.after, whose, for_then))
        columns = {amount: np.maximum(cases[amount], 0)}
        if whose.is_subject:
            columns |= {_DEALT: cases[_DEALT] + columns[amount], _FLAGS: cases[_FLAGS] | flags_of_harm(harm)}
        cases = self.run(wound.after, cases.having(columns), whose, for_then)
        if harm.then is None:
            return cases
        dealt = cases[amount]
        follows, others = cases.split((harm.only_for[0] <= dealt) & (dealt <= harm.only_for[1]))
        if follows:
            follows = self.run(harm.then, follows.having({Variable(DAMAGE): follows[amount]}), whose, live)
        return together([follows, others and self.run(None, others, whose, live)])

    def _volley(self, volley: Volley, cases: Cases, whose: Whose, live: Names) -> Cases:
        """A volley inside a shot is fired whether or not the volley outside it has been stopped."""
        stopped, going = cases.split(cases[_FLAGS] & STOPPED)
        if stopped:
            stopped = _flagged(self._volley(volley, _cleared(stopped, STOPPED), whose, live), STOPPED)
        endings, still_live = [stopped], live | reads(volley)
        for shot, aftermath in zip_longest(volley.shots, volley.aftermath):
            if not going:
                break
            going = self.run(shot.step, going, whose, still_live)
            stopped, going = going.split(going[_FLAGS] & STOPPED)
            endings.append(stopped and _cleared(self.run(aftermath, stopped, whose, live), STOPPED))
        endings.append(going and _cleared(self.run(aftermath, going, whose, live), STOPPED))
        return together(endings).merged()

    def _string(self, string: ShotString, cases: Cases, whose: Whose, live: Names) -> Cases:
        going: Cases | None = cases
        endings, still_live = [], live | reads(string)
        for volley in string.volleys:
            if going:
                going = self.run(volley, going, whose, still_live)
                halted, going = going.split(going[_FLAGS] & HALTED)
                endings.append(halted and _cleared(halted, STOPPED | HALTED))
        return self.run(string.then, together([*endings, going]).merged(), whose, live)

    def _script(self, script: Script, cases: Cases, whose: Whose, live: Names) -> Cases:
        """It is solved once for each set of values that it reads, and not for each of the cases."""
        outputs = writes(script) & live
        inputs = [variable for variable in cases.columns if variable.name in reads(script) | outputs]
        if not inputs:
            key = script, whose, outputs
            if key not in self._alone:
                self._alone[key] = self.run(script.step, Cases({}, np.ones(1), cases.budget), whose, outputs)
            return _joined(cases, np.zeros(len(cases), np.int64), self._alone[key], outputs)
        examples, origins = cases.groups([cases.columns[variable] for variable in inputs])
        columns = {variable: cases.columns[variable][examples] for variable in inputs}
        start = Cases(columns | {_ORIGIN: np.arange(len(examples))}, np.ones(len(examples)), cases.budget)
        return _joined(cases, origins, self.run(script.step, start, whose, outputs), outputs)


def _values(cases: Cases, formula: Formula) -> Any:
    """The value of a formula with no dice in each case, in the order of the cases."""
    if is_direct(formula):
        return values(cases, formula)
    numbered = assigned(cases.having({_LEFT: np.arange(len(cases))}), RESULT, formula)
    return numbered.column(numbered[RESULT])[np.argsort(numbered[_LEFT])]


def _kept(cases: Cases, number: int | Kept | None) -> Any:
    return cases[Variable(number.name)] - number.less if isinstance(number, Kept) else number or 0


def _branches(roll: Roll, face: Column, margin: Column, omen: str) -> dict[Step | None, NDArray[np.bool_]]:
    """For each step that can follow a roll, the cases in which it does."""
    undecided, branches = np.ones(len(face), np.bool_), dict[Step | None, NDArray[np.bool_]]()
    for outcome in roll.outcomes:
        if outcome.omen not in ("", omen):
            continue
        taken = undecided
        for numbers, span in (face, outcome.faces), (margin, outcome.margin):
            if span != ANY:
                taken = taken & (span[0] <= numbers) & (numbers <= span[1])
        if taken.any():
            branches[outcome.then] = taken | branches[outcome.then] if outcome.then in branches else taken
            undecided = undecided & ~taken
    return branches


def _flagged(cases: Cases, flags: int) -> Cases:
    return cases.having({_FLAGS: cases[_FLAGS] | flags}) if flags else cases


def _cleared(cases: Cases, flags: int) -> Cases:
    return cases.having({_FLAGS: cases[_FLAGS] & ~flags})


def _with_fate(cases: Cases, fate: Fate) -> Cases:
    if len(fate) == 1 and len(chances := next(iter(fate.values()))) == 1 and chances[0]:
        return _flagged(cases, next(iter(fate)))
    tables = []
    for flags, chances in fate.items():
        amounts = np.flatnonzero(chances)
        tables.append(Cases({_DEALT: amounts, _FLAGS: np.full(len(amounts), flags)}, chances[amounts], cases.budget))
    return _joined(cases, np.zeros(len(cases), np.int64), together(tables), frozenset())


def _joined(cases: Cases, origins: Column, results: Cases, outputs: Names) -> Cases:
    """Each case, followed by each of the results that have its origin. Damage adds up, and so do flags."""
    theirs = results.column(results[_ORIGIN])
    order, counts = np.argsort(theirs, kind="stable"), np.bincount(theirs, minlength=int(origins.max()) + 1)
    each_has = counts[origins]
    cases.budget.spend(int(each_has.sum()))
    own_rows = np.arange(len(cases)).repeat(each_has)
    # A case's results lie side by side in `order`, from the first that has its origin.
    shifts = (counts.cumsum() - counts)[origins] - (each_has.cumsum() - each_has)
    before = cases.without(*outputs).rows(own_rows)
    after = results.rows(order[np.arange(len(own_rows)) + shifts[own_rows]])
    columns = {variable: column for variable, column in after.columns.items() if variable.name in outputs}
    columns |= {_DEALT: before[_DEALT] + after[_DEALT], _FLAGS: before[_FLAGS] | after[_FLAGS]}
    return Cases(before.having(columns).columns, before.chances * after.chances, cases.budget).merged()
