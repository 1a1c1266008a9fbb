"""Solving the parts of a tree in which written rules set variables and read them again.

It runs the steps over a table with a row for every way that things can stand, and drops each column as soon as it is
no longer live. Steps that touch no variable are handed back to the plain solver, whose answers are cached.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache, partial, reduce
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.dice.binding import folded
from gunfight.dice.cases import Cases, Column, together
from gunfight.dice.distribution import NEGLIGIBLE
from gunfight.dice.expression import AnyDice, Dice, distribution, is_endless
from gunfight.dice.formula import ZERO, Formula, FormulaMistake, Variable
from gunfight.dice.solving import RESULT, Parts, assigned, cases_of, followed_by, is_direct, parts_needed, values
from gunfight.dice.swerve import Swerve
from gunfight.engine.attack.faces import faces_by_omen
from gunfight.engine.attack.fate import HALTED, STOPPED, Fate, Whose, flags_of, flags_of_harm
from gunfight.engine.attack.flow import RuleMistake, blamed_on, dice_lists_read, needs_a_script, reads, rules_in, writes
from gunfight.engine.attack.liveness import (
    Names,
    Wanted,
    counts,
    effects_in,
    live_after_each,
    live_after_shots,
    live_after_volleys,
    live_before,
    live_in_a_loop,
    live_in_a_wound,
)
from gunfight.engine.attack.tallies import (
    DEALT,
    EXPLODED,
    FIRST_SPARE_FLAG,
    FLAGS,
    TALLIES,
    cleared,
    fate_of,
    flagged,
    joined,
    starting_points,
    with_fate,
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
    repeats,
)

PlainSolver = Callable[[Step | None, Whose, Keeps], Fate]

_FACE, _AMOUNT, _LEFT = Variable("#face"), Variable("#amount"), Variable("#left")
_NOBODY = Whose(fighter=-100, is_shooter=False, is_subject=False, cap=1)

_EFFECTS_AT_ONCE = 6
"""Each one doubles the cases."""
_COST_OF_A_STEP = 300
"""In cases. A step takes about that long, however few there are."""
_FEW_CASES = 150
"""It is quicker to roll dice for each of this many than to look for those that are alike."""


def fate_of_script(script: Script, whose: Whose, keeps: Keeps, plain: PlainSolver) -> Fate:
    cases = Cases.certain().having({Variable(name): total for name, total in keeps if name in reads(script)})
    return fate_of(_Solver(script, plain).solved(script.step, cases, Wanted(whose)), whose.cap)


@lru_cache(maxsize=256)
def effect_chances(step: Step) -> dict[str, float]:
    """The chance that each effect of a written rule happens at least once, to anyone, for those that can."""
    effects, chances = effects_in(step), {}
    for first in range(0, len(effects), _EFFECTS_AT_ONCE):
        wanted = Wanted(_NOBODY, effects[first : first + _EFFECTS_AT_ONCE])
        cases = _Solver(step, None).solved(step, Cases.certain(), wanted)
        for effect in wanted.effects:
            happens, otherwise = cases.split(cases[FLAGS] & _flag_of(effect, wanted))
            if happens:
                chances[effect] = min(float(happens.chances.sum()), 1 - NEGLIGIBLE) if otherwise else 1.0
    return chances


def _flag_of(effect: str, wanted: Wanted) -> int:
    return FIRST_SPARE_FLAG << wanted.effects.index(effect) if effect in wanted.effects else 0


class _Solver:
    """`run` takes the cases as they stand before a step, and gives them as they stand after it.

    `live` names the variables that are read later. The plain solver knows nothing of effects, so they go without one.
    """

    def __init__(self, tree: Step, plain: PlainSolver | None) -> None:
        self._plain = plain
        self._alone: dict[tuple[Step, Wanted, Names], Cases] = {}
        parts, self._with_dice = dice_lists_read(tree)
        self._parts = parts_needed(parts)

    def solved(self, step: Step, cases: Cases, wanted: Wanted) -> Cases:
        try:
            return self.run(step, cases, wanted, frozenset())
        except FormulaMistake as mistake:
            # The ruleset's own dice can be what makes the cases too many, after some rules have made them more.
            raise RuleMistake(f"{', '.join(rules_in(step)) or 'attack'}: {mistake}") from mistake

    def run(self, step: Step | None, cases: Cases, wanted: Wanted, live: Names) -> Cases:
        if step is not None and counts(step, wanted, live):
            if fate := self._plain_fate(step, wanted.whose, live):
                cases = with_fate(_narrowed(cases, live), fate)
            elif isinstance(step, Script) or (isinstance(step, Roll | Harm | Wound) and len(cases) > _FEW_CASES):
                cases = self._apart(step, cases, wanted, live)
            else:
                cases = self._stepped(step, cases, wanted, live)
        return _narrowed(cases, live)

    def _plain_fate(self, step: Step, whose: Whose, live: Names) -> Fate | None:
        """The fate of a step that stands apart from the variables, unless its damage is too large to be told apart."""
        if not self._plain or reads(step) or needs_a_script(step) or not live.isdisjoint(writes(step)):
            return None
        fate = self._plain(step, whose, ())
        return fate if all(len(chances) <= whose.cap for chances in fate.values()) else None

    def _apart(self, step: Step, cases: Cases, wanted: Wanted, live: Names) -> Cases:
        """Solves the step once for each set of values that it reads, and not for each of the cases."""
        outputs = writes(step) & live
        needed = live_before(step, wanted, outputs)
        inputs = [variable for variable in cases.columns if variable.name in needed]
        start, origins = starting_points(cases, inputs)
        results = None if inputs else self._alone.get((step, wanted, outputs))
        if results is None:
            results = _narrowed(self._stepped(step, start, wanted, outputs), outputs)
        if not inputs:
            self._alone[step, wanted, outputs] = results
        return joined(cases.keeping(live | TALLIES), origins, results, outputs)

    def _stepped(self, step: Step, cases: Cases, wanted: Wanted, live: Names) -> Cases:
        cases.budget.work(len(cases) + _COST_OF_A_STEP)
        match step:
            case Each():
                for part, still_live in zip(step.steps, live_after_each(step.steps, wanted, live), strict=True):
                    cases = self.run(part, cases, wanted, still_live)
                return cases
            case On():
                return self.run(step.step, cases, wanted.inside(step), live)
            case Script():
                return self.run(step.step, cases, wanted, live)
            case Written():
                with blamed_on(step.rule):
                    return self.run(step.step, cases, wanted, live)
            case Let():
                return assigned(cases, step.variable, step.formula, self._parts_for(step.variable))
            case If():
                holds, fails = cases.split(_values(cases, step.condition))
                return self._branches([(step.then, holds), (step.otherwise, fails)], wanted, live)
            case Repeat():
                return self._repeat(step, cases, wanted, live)
            case Roll():
                return self._roll(step, cases, wanted, live)
            case Harm():
                return self._wound(Wound(step, _AMOUNT), cases, wanted, live)
            case Wound():
                return self._wound(step, cases, wanted, live)
            case Volley():
                return self._volley(step, cases, wanted, live)
            case ShotString():
                return self._string(step, cases, wanted, live)
            case Note():
                return flagged(cases, _flag_of(step.effect, wanted))
        return flagged(cases, flags_of(step, wanted.whose))

    def _branches(self, branches: Iterable[tuple[Step | None, Cases | None]], wanted: Wanted, live: Names) -> Cases:
        """Each step is run for its own share of the cases."""
        results = []
        for step, cases in branches:
            if cases:
                results.append(self.run(step, _narrowed(cases, live_before(step, wanted, live)), wanted, live))
        return together(results).merged() if len(results) > 1 else results[0]

    def _parts_for(self, variable: Variable) -> Parts:
        return self._parts if variable.name in self._with_dice else ()

    def _repeat(self, repeat: Repeat, cases: Cases, wanted: Wanted, live: Names) -> Cases:
        # A repeat inside another has more variables live, and so a counter of its own.
        left, done = Variable(f"{_LEFT.name} {len(live)}"), []
        in_the_loop = live_in_a_loop(repeat, wanted, live) | {left.name}
        going: Cases | None = cases.having({left: repeats(_values(cases, repeat.times))})
        while going:
            going, finished = going.split(going[left] > 0)
            done.append(finished)
            if going:
                going = self.run(repeat.step, going.having({left: going[left] - 1}), wanted, in_the_loop)
        return together(done)

    def _roll(self, roll: Roll, cases: Cases, wanted: Wanted, live: Names) -> Cases:
        varying = roll.varying or Varying(_FACE)
        by_branch: dict[Step | None, list[Cases]] = defaultdict(list)
        for omen, rolled in self._faces(roll, varying.face, cases):
            face, against = rolled[varying.face], _kept(rolled, roll.against) + _values(rolled, varying.against)
            bonus = roll.bonus + _kept(rolled, roll.plus) + sum(_values(rolled, one) for _, one in varying.modifiers)
            margin = roll.margin(face, bonus, against)
            if roll.keep:
                rolled = rolled.having({Variable(roll.keep): face if roll.under else face + bonus})
            for then, taken in _outcomes_taken(roll, rolled.column(face), rolled.column(margin), omen).items():
                by_branch[then].append(rolled.rows(taken))
        return self._branches([(then, together(tables)) for then, tables in by_branch.items()], wanted, live)

    def _faces(self, roll: Roll, face: Variable, cases: Cases) -> list[tuple[str, Cases]]:
        if isinstance(roll.dice, Kept):
            return [("", cases.having({face: _kept(cases, roll.dice)}))]
        if isinstance(roll.dice, Swerve):
            cases = flagged(cases, EXPLODED)
            return [(omen, followed_by(cases, face, cases_of(faces))) for omen, faces in faces_by_omen(roll.dice)]
        return [("", self._rolled(cases, face, (roll.dice,)))]

    def _rolled(self, cases: Cases, target: Variable, pool: tuple[AnyDice, ...]) -> Cases:
        parts, cases = self._parts_for(target), flagged(cases, EXPLODED * any(map(is_endless, pool)))
        if not parts and all(isinstance(dice, Dice) for dice in pool):
            return followed_by(cases, target, cases_of(distribution(*pool)))
        return assigned(cases, target, reduce(partial(folded, "+"), [ZERO, *(dice.formula for dice in pool)]), parts)

    def _wound(self, wound: Wound, cases: Cases, wanted: Wanted, live: Names) -> Cases:
        harm, amount = wound.harm, wound.amount
        once_changed, at_the_end = live_in_a_wound(wound, wanted, live)
        cases = self._rolled(cases, amount, harm.dice)
        cases = cases.having({amount: harm.before_rules(cases.column(cases[amount]) + _kept(cases, harm.plus))})
        cases = _narrowed(cases, live_before(wound.changes, wanted, once_changed))
        cases = self.run(wound.changes, cases, wanted, once_changed)
        columns = {amount: np.maximum(cases[amount], 0)}
        if wanted.whose.is_subject:
            columns |= {DEALT: cases[DEALT] + columns[amount], FLAGS: cases[FLAGS] | flags_of_harm(harm)}
        cases = self.run(wound.after, cases.having(columns), wanted, at_the_end)
        if harm.then is None or not counts(harm.then, wanted, live):
            return cases
        lowest, highest = harm.only_for
        follows, others = cases.split((lowest <= cases[amount]) & (cases[amount] <= highest))
        follows = follows and follows.having({Variable(DAMAGE): follows[amount]})
        return self._branches([(harm.then, follows), (None, others)], wanted, live)

    def _volley(self, volley: Volley, cases: Cases, wanted: Wanted, live: Names) -> Cases:
        """A volley inside a shot is fired whether or not the volley outside it has been stopped."""
        stopped, going = cases.split(cases[FLAGS] & STOPPED)
        endings = [stopped and flagged(self._volley(volley, cleared(stopped, STOPPED), wanted, live), STOPPED)]
        lives = live_after_shots(volley, wanted, live)
        for shot, still_live, aftermath in zip_longest(volley.shots, lives, volley.aftermath):
            if not going:
                break
            going = self.run(shot.step, going, wanted, still_live)
            stopped, going = going.split(going[FLAGS] & STOPPED)
            endings.append(stopped and cleared(self.run(aftermath, stopped, wanted, live), STOPPED))
        endings.append(going and cleared(self.run(aftermath, going, wanted, live), STOPPED))
        return together(endings).merged()

    def _string(self, string: ShotString, cases: Cases, wanted: Wanted, live: Names) -> Cases:
        going: Cases | None = cases
        endings = []
        for volley, still_live in zip(string.volleys, live_after_volleys(string, wanted, live), strict=True):
            if going:
                going = self.run(volley, going, wanted, still_live)
                halted, going = going.split(going[FLAGS] & HALTED)
                endings.append(halted and cleared(halted, STOPPED | HALTED))
        return self.run(string.then, together([*endings, going]).merged(), wanted, live)


def _narrowed(cases: Cases, live: Names) -> Cases:
    """Without the columns that are no longer read, and with the cases that only they told apart made one."""
    if all(variable.name in live or variable.name in TALLIES for variable in cases.columns):
        return cases
    return cases.keeping(live | TALLIES).merged()


def _values(cases: Cases, formula: Formula) -> Any:
    """The value of a formula with no dice in each case, in the order of the cases."""
    if is_direct(formula):
        return values(cases, formula)
    numbered = assigned(cases.having({_LEFT: np.arange(len(cases))}), RESULT, formula)
    return numbered.column(numbered[RESULT])[np.argsort(numbered[_LEFT])]


def _kept(cases: Cases, number: int | Kept | None) -> Any:
    return cases[Variable(number.name)] - number.less if isinstance(number, Kept) else number or 0


def _outcomes_taken(roll: Roll, face: Column, margin: Column, omen: str) -> dict[Step | None, NDArray[np.bool_]]:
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
