"""What the parts of weaving need of each other, since one rule's hits and attacks bring other rules into play."""

from typing import Protocol

from gunfight.dice.formula import Formula
from gunfight.engine.attack.tree import Harm, Step
from gunfight.engine.state.world import Id
from gunfight.rules.written.model import Moment
from gunfight.rules.written.pattern import Pattern
from gunfight.rules.written.stage import Spot, Stage


class Loom(Protocol):
    """`weaving.Weaver` is the only one."""

    pattern: Pattern
    stage: Stage

    def woven(self, step: Step | None, spot: Spot) -> Step | None:
        """A step of the ruleset's own, with the rules woven in."""

    def rules_at(self, moment: Moment, spot: Spot) -> Step | None: ...

    def harm_by_a_rule(self, harm: Harm, spot: Spot) -> Step: ...

    def ordinary_hits(self, count: Formula, victim: Id, spot: Spot) -> Step | None: ...

    def fresh_attack(self, victim: Id, spot: Spot) -> Step | None: ...
