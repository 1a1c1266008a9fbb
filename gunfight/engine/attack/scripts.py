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

from gunfight.data.record import replace
from gunfight.dice.binding import folded
from gunfight.dice.cases import Budget, Cases, Column, together
from gunfight.dice.distribution import NEGLIGIBLE
from gunfight.dice.expression import AnyDice, Dice, distribution, is_endless
from gunfight.dice.formula import ZERO, Formula, FormulaMistake, Variable
from gunfight.dice.solving import RESULT, Parts, assigned, cases_of, followed_by, is_direct, parts_needed, values
from gunfight.dice.swerve import Swerve
from gunfight.engine.attack.faces import faces_by_omen, stretches
from gunfight.engine.attack.fate import (
    FIRST_EFFECT,
    HALTED,
    STOPPED,
    USUAL_CAP,
    Fate,
    Whose,
    flag_of_effect,
    flags_of,
    flags_of_harm,
    within,
)
from gunfight.engine.attack.flow import (
    RuleMistake,
    blamed_on,
    dice_lists_read,
    flow_of,
    own_reads,
    reads,
    rules_in,
    tests_of,
    writes,
)
from gunfight.engine.attack.liveness import (
    Names,
    counts,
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
    FLAGS,
    TALLIES,
    Inputs,
    chances_by_flags,
    cleared,
    fate_of,
    flagged,
    followed_by_results,
    joined,
    only_effects,
    starting_from,
    starting_points,
    tallies_of,
)
from gunfight.engine.attack.tree import (
    ANY,
    DAMAGE,
    SHOOTER,
    TARGET,
    Each,
    Harm,
    If,
    Keeps,
    Kept,
    Let,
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
    subjects,
)

PlainSolver = Callable[[Step | None, Whose, Keeps], Fate]

_FACE, _AMOUNT, _LEFT = Variable("#face"), Variable("#amount"), Variable("#left")
_NOBODY = Whose(fighter=-100, is_shooter=False, is_subject=False, cap=USUAL_CAP)

_EFFECTS_AT_ONCE = 6
"""Each one doubles the cases."""
_COST_OF_A_STEP = 300
"""In cases. A step takes about that long, however few there are."""
_FEW_CASES = 150
"""It is quicker to roll dice for each of this many than to look for those that are alike."""
_LITTLE_WORK = 100_000
"""In cases. A step that takes more is not shared, since sharing may ask for more than is needed."""


def fate_of_script(script: Script, whose: Whose, keeps: Keeps, plain: PlainSolver) -> Fate:
    is_for_the_target = whose.is_subject and not whose.is_shooter and not whose.effects
    cases = _with_its_effects(script, whose.cap, plain) if is_for_the_target else None
    if cases is not None:
        return fate_of(cases.having({FLAGS: cases[FLAGS] % FIRST_EFFECT}), whose.cap)
    cases = Cases.certain().having({Variable(name): total for name, total in keeps if name in reads(script)})
    return fate_of(_Solver(script, plain).solved(script.step, cases, whose), whose.cap)


def chances_of_effects(step: Step, plain: PlainSolver) -> dict[str, float]:
    effects, chances = flow_of(step).effects, {}
    for first in range(0, len(effects), _EFFECTS_AT_ONCE):
        whose = replace(_NOBODY, effects=effects[first : first + _EFFECTS_AT_ONCE])
        totals = chances_by_flags(_Solver(step, plain).solved(step, Cases.certain(), whose))
        for effect in whose.effects:
            flag = flag_of_effect(effect, whose)
            if happens := [chance for flags, chance in totals.items() if flags & flag]:
                chances[effect] = min(sum(happens), 1 - NEGLIGIBLE) if len(happens) < len(totals) else 1.0
    return chances


def _with_its_effects(script: Script, cap: int, plain: PlainSolver) -> Cases | None:
    """A small script, such as most shots are, solved once for both its subject's fate and its effects."""
    flow = flow_of(script)
    if flow.reads or subjects(script) - {SHOOTER} or not 0 < len(flow.effects) <= _EFFECTS_AT_ONCE:
        return None
    return _if_small(script, Whose(TARGET, False, True, cap, flow.effects), (), plain)


@lru_cache(maxsize=256)
def _if_small(step: Step, whose: Whose, inputs: Inputs, plain: PlainSolver) -> Cases | None:
    """The tallies of a step from each of its starting points, if that takes little work. Other attacks share them."""
    try:
        cases = _Solver(step, plain).stepped(step, starting_from(inputs, Budget(_LITTLE_WORK)), whose, frozenset())
    except (FormulaMistake, RuleMistake):
        return None  # Anything but too much work is reported when the step is solved in the usual way.
    return _narrowed(cases, frozenset())


class _Solver:
    """`run` takes the cases as they stand before a step, and gives them as they stand after it.

    `live` names the variables that are read later.
    """

    def __init__(self, tree: Step, plain: PlainSolver) -> None:
        self._plain = plain
        self._alone: dict[tuple[Step, Whose, Names], Cases] = {}
        parts, self._with_dice = dice_lists_read(tree)
        self._parts = parts_needed(parts)

    def solved(self, step: Step, cases: Cases, whose: Whose) -> Cases:
        try:
            return self.run(step, cases, whose, frozenset())
        except FormulaMistake as mistake:
            # The ruleset's own dice can be what makes the cases too many, after some rules have made them more.
            raise RuleMistake(f"{', '.join(rules_in(step)) or 'attack'}: {mistake}") from mistake

    def run(self, step: Step | None, cases: Cases, whose: Whose, live: Names) -> Cases:
        if step is not None and counts(step, whose, live):
            if (results := self._ready_made(step, whose, live)) is not None:
                cases = followed_by_results(_narrowed(cases, live), results)
            elif isinstance(step, Wound) and (after := self._shared(step, cases, whose, live)) is not None:
                cases = after
            elif isinstance(step, Script) or (len(cases) > _FEW_CASES and _rolls_for_each_case(step)):
                cases = self._apart(step, cases, whose, live)
            else:
                cases = self.stepped(step, cases, whose, live)
        return _narrowed(cases, live)

    def _ready_made(self, step: Step, whose: Whose, live: Names) -> Cases | None:
        """The tallies of a step that stands apart from the variables, if there is a quicker way to them."""
        flow = flow_of(step)
        if flow.reads or flow.needs_a_script or not live.isdisjoint(flow.writes):
            return None
        if whose.fighter != _NOBODY.fighter and (flow.rolls or isinstance(step, Script)):
            fate = self._plain(step, whose, ())
            return tallies_of(fate) if max(map(len, fate.values())) <= whose.cap else None
        if isinstance(step, Script) and (cases := _with_its_effects(step, whose.cap, self._plain)) is not None:
            return only_effects(cases, [flag_of_effect(effect, whose) for effect in flow.effects])
        return None

    def _shared(self, wound: Wound, cases: Cases, whose: Whose, live: Names) -> Cases | None:
        """Solves a wound for one example of each kind of case that it tells apart, whatever the chance to hit."""
        needed = live_before(wound, whose, frozenset())
        if len(cases) > _FEW_CASES or not live.isdisjoint(writes(wound)) or (tests := tests_of(wound, needed)) is None:
            return None
        try:
            examples, origins = cases.groups([cases.column(_values(cases, test)) for test in tests])
        except FormulaMistake:
            return None  # It is a mistake only in the cases that come to that test.
        columns = cases.keeping(needed).rows(examples).columns
        inputs = tuple([(variable, tuple(column.tolist())) for variable, column in columns.items()])
        results = _if_small(wound, whose, inputs, self._plain)
        return results and joined(cases.keeping(live | TALLIES), origins, results, frozenset())

    def _apart(self, step: Step, cases: Cases, whose: Whose, live: Names) -> Cases:
        """Solves the step once for each set of values that it reads, and not for each of the cases."""
        outputs = writes(step) & live
        needed = live_before(step, whose, outputs)
        inputs = [variable for variable in cases.columns if variable.name in needed]
        start, origins = starting_points(cases, inputs)
        results = None if inputs else self._alone.get((step, whose, outputs))
        if results is None:
            results = _narrowed(self.stepped(step, start, whose, outputs), outputs).merged()
        if not inputs:
            self._alone[step, whose, outputs] = results
        return joined(cases.keeping(live | TALLIES), origins, results, outputs)

    def stepped(self, step: Step, cases: Cases, whose: Whose, live: Names) -> Cases:
        cases.budget.work(len(cases) + _COST_OF_A_STEP)
        match step:
            case Each():
                for part, still_live in zip(step.steps, live_after_each(step.steps, whose, live), strict=True):
                    cases = self.run(part, cases, whose, still_live)
                return cases
            case On():
                return self.run(step.step, cases, within(step, whose), live)
            case Script():
                return self.run(step.step, cases, whose, live)
            case Written():
                with blamed_on(step.rule):
                    return self.run(step.step, cases, whose, live)
            case Let():
                return assigned(cases, step.variable, step.formula, self._parts_for(step.variable))
            case If():
                holds, fails = cases.split(_values(cases, step.condition))
                return self._branches([(step.then, holds), (step.otherwise, fails)], whose, live)
            case Repeat():
                return self._repeat(step, cases, whose, live)
            case Roll():
                return self._roll(step, cases, whose, live)
            case Harm():
                return self._wound(Wound(step, _AMOUNT), cases, whose, live)
            case Wound():
                return self._wound(step, cases, whose, live)
            case Volley():
                return self._volley(step, cases, whose, live)
            case ShotString():
                return self._string(step, cases, whose, live)
        return flagged(cases, flags_of(step, whose))

    def _branches(self, branches: Iterable[tuple[Step | None, Cases | None]], whose: Whose, live: Names) -> Cases:
        """Each step is run for its own share of the cases."""
        results = []
        for step, cases in branches:
            if cases:
                results.append(self.run(step, _narrowed(cases, live_before(step, whose, live)), whose, live))
        return together(results).tidied() if len(results) > 1 else results[0]

    def _parts_for(self, variable: Variable) -> Parts:
        return self._parts if variable.name in self._with_dice else ()

    def _repeat(self, repeat: Repeat, cases: Cases, whose: Whose, live: Names) -> Cases:
        # A repeat inside another has more variables live, and so a counter of its own.
        left, done = Variable(f"{_LEFT.name} {len(live)}"), []
        in_the_loop = live_in_a_loop(repeat, whose, live) | {left.name}
        going: Cases | None = cases.having({left: repeats(_values(cases, repeat.times))})
        while going:
            going, finished = going.split(going[left] > 0)
            done.append(finished)
            if going:
                going = self.run(repeat.step, going.having({left: going[left] - 1}), whose, in_the_loop)
        return together(done)

    def _roll(self, roll: Roll, cases: Cases, whose: Whose, live: Names) -> Cases:
        if _is_the_same_in_every_case(roll):
            chances: dict[Step | None, float] = defaultdict(float)
            for outcome, faces in stretches(roll):
                chances[outcome.then] += faces.chances.sum()
            cases = cases.tidied_for(len(chances))
            return self._branches([(then, cases.scaled(chance)) for then, chance in chances.items()], whose, live)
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
        return self._branches([(then, together(tables)) for then, tables in by_branch.items()], whose, live)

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

    def _wound(self, wound: Wound, cases: Cases, whose: Whose, live: Names) -> Cases:
        harm, amount = wound.harm, wound.amount
        once_changed, at_the_end = live_in_a_wound(wound, whose, live)
        cases = self._rolled(cases, amount, harm.dice)
        cases = cases.having({amount: harm.before_rules(cases.column(cases[amount]) + _kept(cases, harm.plus))})
        cases = _narrowed(cases, live_before(wound.changes, whose, once_changed))
        cases = self.run(wound.changes, cases, whose, once_changed)
        columns = {amount: np.maximum(cases[amount], 0)}
        if whose.is_subject:
            columns |= {DEALT: cases[DEALT] + columns[amount], FLAGS: cases[FLAGS] | flags_of_harm(harm)}
        cases = self.run(wound.after, cases.having(columns), whose, at_the_end)
        if harm.then is None or not counts(harm.then, whose, live):
            return cases
        lowest, highest = harm.only_for
        follows, others = cases.split((lowest <= cases[amount]) & (cases[amount] <= highest))
        follows = follows and follows.having({Variable(DAMAGE): follows[amount]})
        return self._branches([(harm.then, follows), (None, others)], whose, live)

    def _volley(self, volley: Volley, cases: Cases, whose: Whose, live: Names) -> Cases:
        """A volley inside a shot is fired whether or not the volley outside it has been stopped."""
        stopped, going = cases.split(cases[FLAGS] & STOPPED)
        endings = [stopped and flagged(self._volley(volley, cleared(stopped, STOPPED), whose, live), STOPPED)]
        lives = live_after_shots(volley, whose, live)
        for shot, still_live, aftermath in zip_longest(volley.shots, lives, volley.aftermath):
            if not going:
                break
            going = self.run(shot.step, going, whose, still_live)
            stopped, going = going.split(going[FLAGS] & STOPPED)
            endings.append(stopped and cleared(self.run(aftermath, stopped, whose, live), STOPPED))
        endings.append(going and cleared(self.run(aftermath, going, whose, live), STOPPED))
        return together(endings).tidied()

    def _string(self, string: ShotString, cases: Cases, whose: Whose, live: Names) -> Cases:
        going: Cases | None = cases
        endings = []
        for volley, still_live in zip(string.volleys, live_after_volleys(string, whose, live), strict=True):
            if going:
                going = self.run(volley, going, whose, still_live)
                halted, going = going.split(going[FLAGS] & HALTED)
                endings.append(halted and cleared(halted, STOPPED | HALTED))
        return self.run(string.then, together([*endings, going]).tidied(), whose, live)


def _is_the_same_in_every_case(roll: Roll) -> bool:
    """Then only the chance of each outcome matters, and its faces need no cases."""
    return isinstance(roll.dice, Dice) and not (roll.varying or roll.keep or own_reads(roll))


def _rolls_for_each_case(step: Step) -> bool:
    return not _is_the_same_in_every_case(step) if isinstance(step, Roll) else isinstance(step, Harm | Wound)


def _narrowed(cases: Cases, live: Names) -> Cases:
    """Without the columns that are no longer read."""
    for variable in cases.columns:
        if variable.name not in live and variable.name not in TALLIES:
            return cases.keeping(live | TALLIES).tidied()
    return cases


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
