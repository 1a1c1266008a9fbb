"""Weaving written rules into the tree of an attack, whichever ruleset made it.

The moments are found in the tree itself: each attack roll has its `attack`, `roll` and `miss`, and each `Harm` its
`hit`, `hurt` and `fall`. So a ruleset does nothing to take written rules.
"""

from functools import lru_cache
from typing import Any, cast

from gunfight.data.names import slug
from gunfight.data.record import replace
from gunfight.dice.formula import ONE, ZERO, Formula, Number
from gunfight.engine.attack.flow import RuleMistake, all_children, needs_a_script, reads, writes
from gunfight.engine.attack.headline import headline
from gunfight.engine.attack.tree import (
    SHOOTER,
    Cure,
    Drop,
    Each,
    Harm,
    Inflict,
    Jam,
    KnockDown,
    On,
    Pin,
    Repeat,
    Roll,
    Script,
    SetSpeed,
    ShotString,
    Step,
    Stop,
    Volley,
    each,
    repeats,
    walk,
)
from gunfight.engine.ruleset.book import Tag
from gunfight.engine.ruleset.offers import Combatant, Mode, Scene, Situation
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.engine.state.events import RollKind
from gunfight.engine.state.world import Id
from gunfight.rules.written.attack_rolls import woven_attack_roll, woven_other_roll
from gunfight.rules.written.blocks import BlockWeaver
from gunfight.rules.written.model import Moment
from gunfight.rules.written.pattern import KINDS, Pattern, figures_read
from gunfight.rules.written.stage import Spot, Stage, shared, steps
from gunfight.rules.written.wounds import kind_of_hit, marked_out, woven_wound

_MOST_PLACES = 20_000


def woven_attack(pattern: Pattern, step: Step, scene: Scene) -> Step:
    """Raises `Illegal` if a rule refuses the attack."""
    pattern = pattern.for_attacks.narrowed_to(step, scene)
    return Weaver(pattern, scene).whole_attack(step) if pattern.rules or pattern.has_open_attacks else step


def woven_turn_start(pattern: Pattern, combatant: Combatant[Any], *, engaged: bool = False) -> Step | None:
    """It is woven like an attack on nobody, with the gun in hand."""
    if not pattern.at[Moment.TURN]:
        return None
    mode = Mode("", Shape.SHOT, combatant.arms.in_hand, ())
    return Weaver(pattern, Scene(Situation(combatant, mode, 0, 0, None, engaged=engaged))).turn_start()


class Weaver:
    """It serves for one attack."""

    def __init__(self, pattern: Pattern, scene: Scene) -> None:
        self.pattern, self.base, self.situation = pattern, pattern.facts.base, scene.situation
        self.stage = Stage(pattern.facts, scene, pattern.nobody)
        self._start = Spot(scene.target, scene.target, scene.situation.mode.weapon, KINDS[scene.situation.mode.shape])
        self._done: dict[object, tuple[Step | None, dict[str, Formula]]] = {}
        self._places = 0

    def whole_attack(self, step: Step) -> Step:
        parts = step.steps if isinstance(step, Each) else (step,)
        if parts and all(isinstance(part, Volley) for part in parts):
            step = self._string(cast(tuple[Volley, ...], parts))
        else:
            step = each(self.woven(step, self._numbered(self._start, ONE, ONE, self.stage.weapon(self._start).loaded)))
        return _with_shared_variables(step)

    def turn_start(self) -> Step | None:
        spot = replace(self._start, subject=SHOOTER, target=SHOOTER, script=1, shot_script=1)
        rules, speed = self.rules_at(Moment.TURN, spot), self.stage.known.get(spot.local("speed"))
        step = self.stage.closed(steps(rules, SetSpeed(speed) if speed else None), spot)
        return step and _with_shared_variables(step)

    def rules_at(self, moment: Moment, spot: Spot) -> Step | None:
        placed = [one for one in self.pattern.at[moment] if moment is Moment.TURN or one.rule.is_for(spot.kind)]
        if not placed:
            return None
        self._places += len(placed)
        if self._places > _MOST_PLACES:
            raise RuleMistake(
                f"rule.{placed[0].key}: hits and attacks bring rules into play at more places in one attack "
                f"than the limit of {_MOST_PLACES:,}"
            )
        return steps(*[BlockWeaver(self, one).woven(spot) for one in placed])

    def woven(self, step: Step | None, spot: Spot) -> Step | None:
        if step is None or (self.pattern.leaves_hits_alone and not _has_an_attack_roll(step)):
            return step
        key = step, spot, tuple(self.stage.known.items())
        if key not in self._done:
            self._done[key] = shared(self._woven(step, spot)), dict(self.stage.known)
        woven, known = self._done[key]
        self.stage.known = dict(known)
        return woven

    def harm_by_a_rule(self, harm: Harm, spot: Spot) -> Step:
        return woven_wound(self, harm, spot, kind="", by_a_rule=True)

    def ordinary_hits(self, count: Formula, victim: Id, spot: Spot) -> Step | None:
        if (isinstance(count, Number) and count.value < 1) or not self.stage.is_someone(victim):
            return None
        harm = headline(each(self._one_attack(victim, spot))).harm
        if harm is None or (harm.plus and not harm.dice):
            harm = headline(self._stray(victim, spot)).harm
        if harm is None:
            return None
        plain, spot = replace(harm, plus=None), replace(spot, may_hit=False, script=spot.script + 1)

        def one_hit() -> Step:
            return each(self.stage.closed(woven_wound(self, plain, spot, kind=spot.kind), spot))

        step = one_hit()
        if count == ONE:
            return step
        step = one_hit()  # Woven again, it reads the variables that the hit before it has set.
        return each(*[step] * repeats(count.value)) if isinstance(count, Number) else Repeat(count, step)

    def fresh_attack(self, victim: Id, spot: Spot) -> Step | None:
        attack = self._one_attack(victim, spot)
        step = self.woven(attack, replace(spot, may_attack=False, roll="", on_a_hit=False))
        # A script keeps this attack's kept totals from taking the place of those of the attack around it.
        keeps = any(isinstance(part, Roll) and part.keep for part in walk(attack))
        return Script(step) if step is not None and keeps else step

    def _woven(self, step: Step, spot: Spot) -> Step | None:
        match step:
            case Each():
                return steps(*[self.woven(part, spot) for part in step.steps])
            case On():
                inner = self.woven(step.step, replace(spot, subject=self.stage.same_as(step.subject)))
                return None if inner is None else On(step.subject, inner)
            case Volley():
                shots = tuple(replace(shot, step=self.woven(shot.step, spot)) for shot in step.shots)
                return Volley(shots, tuple(self.woven(aftermath, spot) for aftermath in step.aftermath))
            case Roll(kind=RollKind.ATTACK) if not self.base.book.has(step.rule, Tag.CONFIRMS):
                return woven_attack_roll(self, step, spot)
            case Roll():
                return woven_other_roll(self, step, spot)
            case Harm():
                return woven_wound(self, step, spot, kind=kind_of_hit(step, spot))
        return steps(step, self._tracked(step, spot.subject))

    def _tracked(self, step: Step, fighter: Id) -> Step | None:
        """Keeps up with what an effect does to anything that a later rule reads."""
        if not self.stage.is_someone(fighter):
            return None
        match step:
            case Inflict() | Cure() if (key := f"conditions.{slug(step.condition)}") in self.pattern.reads:
                return self.stage.set_fighter(fighter, key, ONE if isinstance(step, Inflict) else ZERO)
            case Pin() | KnockDown() if "down" in self.pattern.reads:
                return self.stage.set_fighter(fighter, "down", ONE)
            case Drop() if self.pattern.at[Moment.FALL]:
                return marked_out(self.stage, fighter)
        return None

    def _string(self, volleys: tuple[Volley, ...]) -> Step:
        shooter, stage = self.situation.shooter, self.stage
        loaded = [weapon.loaded for weapon in shooter.arms.weapons]
        number, rounds, woven = shooter.turn.attacks, 0, []
        must_count = self._must_count_shots(volleys)
        for volley in volleys:
            shots = []
            for shot in volley.shots:
                number, rounds = number + 1, rounds + shot.bullets
                spot = replace(self._start, slot=shot.weapon)
                spot = self._numbered(spot, Number(number), Number(shot.bullets), loaded[shot.weapon])
                loaded[shot.weapon] -= shot.cost
                counted = self._counted(number, rounds) if must_count else None
                shots.append(replace(shot, step=steps(counted, self.woven(shot.step, spot))))
            woven.append(Volley(tuple(shots), tuple(self.woven(step, spot) for step in volley.aftermath)))
        last, in_all = stage.known.get("last shot", Number(number)), stage.known.get("rounds fired", Number(rounds))
        spot = replace(self._start, script=1, shot_script=1)
        spot = self._numbered(spot, last, in_all, stage.weapon(spot).loaded)
        fired = stage.closed(self.rules_at(Moment.FIRED, spot), spot)
        return ShotString(tuple(woven), fired) if fired is not None or self.pattern.halts else each(*woven)

    def _numbered(self, spot: Spot, shot: Formula, rounds: Formula, loaded: int) -> Spot:
        """Only what some rule reads is filled in, so that shots which are alike are woven once."""
        numbers = {"shot": shot, "rounds": rounds, "loaded": Number(loaded)}
        return spot.knowing(**{name: number for name, number in numbers.items() if name in self.pattern.reads})

    def _must_count_shots(self, volleys: tuple[Volley, ...]) -> bool:
        """Whether a rule at `fired` reads how long a string was, and it may be cut short."""
        blocks = [block for placed in self.pattern.at[Moment.FIRED] for block in placed.rule.blocks()]
        read = figures_read(source.tree for block in blocks for source in block.formulas.values())
        if not read & {"shot", "rounds"} or sum(len(volley.shots) for volley in volleys) == 1:
            return False
        inside = (step for volley in volleys for step in walk(volley, SHOOTER))
        return self.pattern.halts or any(isinstance(step, Jam | Stop) for step in inside)

    def _counted(self, shot: int, rounds: int) -> Step:
        stage, so_far = self.stage, {"last shot": shot, "rounds fired": rounds}
        return each(*(stage.set_variable(name, stage.known.get(name, ZERO), Number(n)) for name, n in so_far.items()))

    def _one_attack(self, victim: Id, spot: Spot) -> Step | None:
        """The ruleset's tree for one more shot like this one, at `victim`."""
        if spot.kind in ("throw", "unaimed") or self.situation.mode.shape not in (Shape.SHOT, Shape.MELEE):
            return self._stray(victim, spot)
        now, person = self.situation, self.stage.person(victim)
        situation = Situation(now.shooter, now.mode, now.shots, person.feet, person.victim, person.cover, now.engaged)
        try:
            return self.pattern.attack(situation)[0].shots[0].step
        except Illegal:
            return None

    def _stray(self, victim: Id, spot: Spot) -> Step:
        person = self.stage.person(victim)
        return self.base.unaimed("stray", self.stage.weapon(spot), person.victim, person.cover)


@lru_cache(maxsize=8192)
def _has_an_attack_roll(step: Step) -> bool:
    if isinstance(step, Roll) and step.kind is RollKind.ATTACK:
        return True
    return any(map(_has_an_attack_roll, all_children(step)))


def _with_shared_variables(step: Step) -> Step:
    """Where one shot reads what another has set, the whole attack has to be solved as one."""
    return Script(step, reads(step) | writes(step)) if reads(step) or needs_a_script(step) else step
