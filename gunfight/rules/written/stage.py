"""What weaving knows as it goes through an attack: where it is, and what each name stands for there.

Whatever is known before the dice fall is a plain number, so most rules leave no variable in the tree at all. A
number becomes a variable at the first place where a rule may or may not set it.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from gunfight.data.names import slug
from gunfight.data.record import Record, replace
from gunfight.dice.binding import bound
from gunfight.dice.expression import AnyDice, Expression, dice_from
from gunfight.dice.formula import ZERO, Formula, Number, Text, Variable, names_in
from gunfight.engine.attack.flow import needs_a_script, reads, writes
from gunfight.engine.attack.tree import SHOOTER, If, Let, On, Script, Step, each
from gunfight.engine.ruleset.offers import Bystander, Scene, Victim
from gunfight.engine.state.components import Weapon
from gunfight.engine.state.world import Id
from gunfight.rules.written.facts import SHOOTER_NAMES, Facts, mode_in_formulas, number_of

SHOT_NAMES = frozenset(["shot", "rounds", "loaded"])


class Spot(Record):
    """A place in an attack's tree."""

    subject: Id
    """Whom a step happens to here, unless it is put in an `On`."""
    target: Id
    """Whom `target` means here."""
    slot: int
    kind: str
    """Which rules are for this place: `shot`, `strike`, `throw` or `unaimed`."""
    names: tuple[tuple[str, Formula], ...] = ()
    """Those of `shot`, `rounds`, `loaded`, `face`, `total`, `margin`, `damage` and `result` that are known here."""
    roll: str = ""
    """The rule of the attack roll that it is inside, if any."""
    on_a_hit: bool = False
    script: int = 0
    """How many scripts it is inside. A variable belongs to the script whose number ends its name."""
    shot_script: int = 0
    """The script that a `let` lasts for."""
    level: int = 0
    """How many blocks and wounds it is inside, which keeps their variables apart."""
    certain: bool = True
    """Nothing since the start of the shot's script can have kept the attack from coming here."""
    who: tuple[Id, ...] = ()
    may_hit: bool = True
    may_attack: bool = True
    may_fall: bool = True

    def knowing(self, **names: Formula) -> "Spot":
        return replace(self, names=tuple((dict(self.names) | names).items()))

    def local(self, name: str) -> str:
        """The name of a variable of this script's."""
        return f"{name}#{self.script}"

    def temporary(self, name: str) -> Variable:
        """A variable that is set here, and read only by what is inside this block or wound."""
        return Variable(self.local(f"{name}#{self.level}"))

    def on(self, fighter: Id, step: Step) -> Step:
        return step if fighter == self.subject else On(fighter, step)


class Stage:
    def __init__(self, facts: Facts, scene: Scene, nobody: Victim[Any]) -> None:
        """`nobody` is what formulas read where an attack has no target."""
        self.facts, self.scene, self.situation, self._nobody = facts, scene, scene.situation, nobody
        self.known: dict[str, Formula] = {}
        """What the rules woven so far have set."""
        self.dice: list[Formula] = []
        """Each `die` that a rule has given."""
        self._people = {other.fighter: other for other in scene.others}
        self._people[SHOOTER] = Bystander(SHOOTER, self.situation.shooter.as_victim)
        if self.situation.target:
            self._people[scene.target] = Bystander(
                scene.target, self.situation.target, self.situation.feet, self.situation.cover
            )

    def same_as(self, fighter: Id) -> Id:
        """A tree can name the shooter in two ways."""
        return SHOOTER if fighter == self.scene.shooter else fighter

    def is_someone(self, fighter: Id) -> bool:
        return fighter in self._people

    def anyone_is(self, condition: str) -> bool:
        return any(slug(held) == condition for one in self._people.values() for held in one.victim.conditions)

    def person(self, fighter: Id) -> Bystander[Any]:
        return self._people.get(fighter) or Bystander(fighter, self._nobody, self.situation.feet)

    def beside(self, fighter: Id) -> tuple[Id, ...]:
        return dict(self.scene.beside).get(fighter, ())

    def weapon(self, spot: Spot) -> Weapon:
        return self.situation.shooter.arms.weapons[spot.slot]

    def bind(self, formula: Formula, spot: Spot) -> Formula:
        return bound(formula, partial(self.value, spot=spot))

    def bind_dice(self, dice: AnyDice, spot: Spot) -> AnyDice:
        has_names = isinstance(dice, Expression) and names_in(dice.formula)
        return dice_from(self.bind(dice.formula, spot)) if has_names else dice

    def value(self, path: str, spot: Spot) -> Formula:
        owner, _, key = path.partition(".")
        match owner:
            case "shooter":
                return self.of_fighter(SHOOTER, key)
            case "target":
                return self.of_fighter(spot.target, key)
            case "who":
                return self.of_fighter(spot.who[0] if spot.who else spot.target, key)
            case "armor":
                return self.of_fighter(spot.target, path)
            case "weapon":
                # Under `blank`, a weapon's damage may have names in it.
                return self.known.get(f"gun {spot.slot}.{key}") or self._of_weapon(spot, key)
            case "feet":
                return Number(self.person(spot.target).feet)
            case "cover":
                return Text(self.person(spot.target).cover.word)
            case "speed" if changed := self.known.get(f"speed#{spot.shot_script}"):
                return changed
            case "bystanders":
                return Number(len(self.beside(spot.target)))
            case "mode":
                return Text(mode_in_formulas(self.facts.program, self.situation.mode))
        if path in (names := dict(spot.names)):
            return names[path]
        if path in SHOOTER_NAMES:
            return self.facts.of_shooter(self.situation.shooter, path, engaged=self.situation.engaged)
        # What is left is a `let`, or a name of a roll that this hit did not come from.
        return self.known.get(f"{path}#let#{spot.shot_script}", ZERO)

    def of_fighter(self, fighter: Id, key: str) -> Formula:
        """`key` may also be an armor's figure, as in `armor.soak`."""
        if changed := self.known.get(f"{fighter}.{key}"):
            return changed
        victim = self.person(fighter).victim
        if key.startswith("armor."):
            return self.facts.of_armor(victim, key.removeprefix("armor."))
        return self.facts.of_fighter(victim, key)

    def set_fighter(self, fighter: Id, key: str, value: Formula) -> Step:
        return self.set_variable(f"{fighter}.{key}", self.of_fighter(fighter, key), value)

    def set_variable(self, name: str, now: Formula, value: Formula, rule: str = "") -> Step:
        """`now` is what it stands at until this step is reached."""
        variable = now if isinstance(now, Variable) else Variable(name, number_of(now))
        self.known[name] = variable
        return Let(rule, variable, value)

    def set_local(self, name: str, value: Formula, spot: Spot, rule: str, start: Formula = ZERO) -> Step | None:
        """It takes no step to set a known number at a place that is sure to be reached."""
        now = self.known.get(name, start)
        if spot.certain and isinstance(value, Number) and not isinstance(now, Variable):
            self.known[name] = value
            return None
        return self.set_variable(name, now, value, rule)

    def closed(self, step: Step | None, spot: Spot) -> Step | None:
        """End the script that `spot` is in. The step needs one only if it has variables."""
        mark = f"#{spot.script}"
        self.known = {name: value for name, value in self.known.items() if not name.endswith(mark)}
        own = frozenset(name for name in reads(step) | writes(step) if name.endswith(mark))
        return shared(Script(step, own)) if step is not None and (own or needs_a_script(step)) else step

    def set_apart(self, step: Step) -> Step:
        """A step that keeps its variables to itself gets a script of its own, which is solved once for all attacks."""
        own = writes(step)
        return Script(step, own) if own and reads(step) <= own and own.isdisjoint(self.known) else step

    def _of_weapon(self, spot: Spot, key: str) -> Formula:
        figure = self.facts.of_weapon(self.weapon(spot), key)
        return self.bind(figure, spot) if names_in(figure) else figure


@lru_cache(maxsize=8192)
def shared(step: Step | None) -> Step | None:
    """The first of any equal steps. A tree that is made of such steps is compared with another at a glance."""
    return step


def steps(*parts: Step | None) -> Step | None:
    """Like `each`, but nothing if there are none."""
    return each(*parts) if any(parts) else None


def branch(
    condition: Formula, then: Callable[[], Step | None], otherwise: Callable[[], Step | None] | None = None
) -> Step | None:
    """Only a branch that can be taken is woven, since weaving one may set variables."""
    if isinstance(condition, Number):
        return then() if condition.value else otherwise() if otherwise else None
    either, other = then(), otherwise() if otherwise else None
    return None if either is None and other is None else If(condition, either, other)
