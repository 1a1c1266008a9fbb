"""The written rules as weaving takes them: sorted by moment, and less those that cannot apply to the attack in hand."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from gunfight.data.names import slug
from gunfight.data.record import Record, replace
from gunfight.dice.binding import bound
from gunfight.dice.formula import ZERO, Formula, FormulaMistake, Variable, compared_texts, names_in
from gunfight.engine.attack.flow import all_children
from gunfight.engine.attack.tree import Inflict, Step, Volley
from gunfight.engine.ruleset.offers import Scene, Situation, Victim
from gunfight.engine.state.commands import Shape
from gunfight.rules.written.facts import PEOPLE, Facts
from gunfight.rules.written.hit_points import hp_floor
from gunfight.rules.written.model import Block, Moment, Rule
from gunfight.rules.written.stage import Spot, Stage

KINDS = {Shape.SHOT: "shot", Shape.MELEE: "strike", Shape.THROW: "throw", Shape.CONE: "unaimed"}

_IN_ANY_ATTACK = "unaimed", "throw"
"""Any attack can send a bullet astray, or set off a drum."""
_SAME_ALL_THROUGH = "aim", "moved", "round", "speed", "in_melee", "mode"
_CHANGED_BY_ATTACKS = "hp", "down", "conditions", "weapon.damage"


class Placed(Record):
    """A rule, with what it is called."""

    key: str
    """As in the file: `steady-hand`."""
    name: str
    """As in the log. It differs from the key where the ruleset has a roll or a mode of that name."""
    rule: Rule


class Pattern(Record, eq=False, dict=True, gc=True):
    facts: Facts
    rules: Sequence[Placed]
    nobody: Victim[Any]
    """What formulas read where an attack has no target."""
    attack: Callable[[Situation[Any]], tuple[Volley, ...]]
    inflicted: Callable[[str], Inflict]

    @cached_property
    def at(self) -> dict[Moment, list[Placed]]:
        return {moment: [placed for placed in self.rules if placed.rule.when is moment] for moment in Moment}

    @cached_property
    def blocks(self) -> list[Block]:
        return [block for placed in self.rules for block in placed.rule.blocks()]

    @cached_property
    def formulas(self) -> list[Formula]:
        """The rules', and those that the ruleset leaves open."""
        written = [source.tree for block in self.blocks for source in block.formulas.values()]
        return [*written, *self.facts.base.open_formulas().values()]

    @cached_property
    def reads(self) -> frozenset[str]:
        return figures_read(self.formulas)

    @cached_property
    def hp_floor(self) -> int:
        return hp_floor(self.formulas)

    @cached_property
    def halts(self) -> bool:
        """Whether some rule can end a string of shots."""
        return any(block.jam or block.unload for block in self.blocks)

    @cached_property
    def has_open_attacks(self) -> bool:
        """Whether the ruleset's own trees have formulas to bind, as those of `blank` have."""
        return "attack.die" in self.facts.base.open_formulas()

    @cached_property
    def leaves_unaimed_alone(self) -> bool:
        """Whether a stray bullet can be passed over: no rule is for one, or reads what one does."""
        is_for_them = any(placed.rule.is_for(kind) for placed in self.rules for kind in _IN_ANY_ATTACK)
        is_read = self.at[Moment.FALL] or self.reads.intersection(_CHANGED_BY_ATTACKS)
        return not (is_for_them or is_read or self.has_open_attacks)

    @cached_property
    def leaves_hits_alone(self) -> bool:
        """Whether all that follows an attack roll can be passed over: no rule comes there, or reads what it does."""
        comes_there = any(self.at[moment] for moment in (Moment.HIT, Moment.MISS, Moment.HURT, Moment.FALL))
        return not (comes_there or self.reads.intersection(_CHANGED_BY_ATTACKS) or self.has_open_attacks)

    @cached_property
    def for_attacks(self) -> "Pattern":
        """Without the rules at `turn`, so that no attack keeps track of what only they read."""
        return replace(self, rules=[placed for placed in self.rules if placed.rule.when is not Moment.TURN])

    def narrowed_to(self, step: Step, scene: Scene) -> "Pattern":
        """With only the rules that may apply to this attack. Most attacks are left with few or none."""
        stage, mode = Stage(self.facts, scene, self.nobody), scene.situation.mode
        spot = Spot(scene.target, scene.target, mode.weapon, KINDS[mode.shape])
        slots, given = _slots_and_conditions(step)
        known = [
            (path, stage.value(path, spot))
            for path in self._settled_names
            if slots <= {mode.weapon} or not path.startswith("weapon.")
        ]
        known += [(path, ZERO) for path, name in self._conditions if name not in given and not stage.anyone_is(name)]
        return _narrowed(self, spot.kind, tuple(known))

    @cached_property
    def _guards(self) -> list[Formula]:
        return [placed.rule.condition.tree for placed in self.rules if placed.rule.condition]

    @cached_property
    def _settled_names(self) -> list[str]:
        """Those in the rules' `if`s that stay the same all through an attack."""
        changing = {*_CHANGED_BY_ATTACKS, *(figure_in(path) for block in self.blocks for path in block.assigns)}
        return [
            name
            for name in sorted({name for guard in self._guards for name in names_in(guard)})
            if (name in _SAME_ALL_THROUGH or name.startswith(("shooter.", "weapon.")))
            and figure_in(name) not in changing
        ]

    @cached_property
    def _conditions(self) -> list[tuple[str, str]]:
        """The conditions in the rules' `if`s that no rule can bring about, each as its path and its name."""
        if any(block.hits or block.attack for block in self.blocks):
            return []
        inflicted = {block.inflict for block in self.blocks}
        sought = (pair for guard in self._guards for pair in compared_texts(guard) if pair[0].endswith(".conditions"))
        return [(f"{owner}.{name}", name) for owner, name in sought if name not in inflicted]


def figures_read(formulas: Iterable[Formula]) -> frozenset[str]:
    """The names in them, with `shooter.`, `target.` or `who.` taken off. A condition is also `conditions.NAME`."""
    read = set[str]()
    for formula in formulas:
        read.update(map(figure_in, names_in(formula)))
        read.update(f"conditions.{text}" for name, text in compared_texts(formula) if name.endswith(".conditions"))
    return frozenset(read)


def figure_in(path: str) -> str:
    owner, _, rest = path.partition(".")
    return rest if owner in PEOPLE else path


@lru_cache(maxsize=1024)
def _narrowed(pattern: Pattern, kind: str, known: tuple[tuple[str, Formula], ...]) -> Pattern:
    values = dict(known)

    def may_apply(rule: Rule) -> bool:
        if not any(map(rule.is_for, (kind, *_IN_ANY_ATTACK))):
            return False
        with suppress(FormulaMistake):  # If the rule is reached, it is reported then.
            return (
                not rule.condition or bound(rule.condition.tree, lambda path: values.get(path, Variable(path))) != ZERO
            )
        return True

    return _with_only(pattern, tuple(placed.key for placed in pattern.rules if may_apply(placed.rule)))


@lru_cache(maxsize=256)
def _with_only(pattern: Pattern, keys: tuple[str, ...]) -> Pattern:
    rules = [placed for placed in pattern.rules if placed.key in keys]
    return pattern if len(rules) == len(pattern.rules) else replace(pattern, rules=rules)


@lru_cache(maxsize=8192)
def _slots_and_conditions(step: Step) -> tuple[frozenset[int], frozenset[str]]:
    """The weapons that a ruleset's tree fires, and the conditions that it can inflict on anyone."""
    slots = frozenset(shot.weapon for shot in step.shots) if isinstance(step, Volley) else frozenset()
    conditions = frozenset([slug(step.condition)]) if isinstance(step, Inflict) else frozenset()
    for more_slots, more_conditions in map(_slots_and_conditions, all_children(step)):
        slots, conditions = slots | more_slots, conditions | more_conditions
    return slots, conditions
