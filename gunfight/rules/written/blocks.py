"""Turning one written rule into steps, at one place in an attack.

Within a block the order is: `if`, `let`, every other formula is read, the effects happen, and then its roll is made.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Protocol, cast

from gunfight.data.names import spoken
from gunfight.data.record import Record, replace
from gunfight.dice.binding import folded
from gunfight.dice.expression import AnyDice, dice_from
from gunfight.dice.formula import (
    LARGEST,
    ONE,
    ZERO,
    Formula,
    Number,
    Variable,
    has_dice,
    names_in,
    operands_of,
    variables_in,
    with_operands,
)
from gunfight.engine.attack.flow import blamed_on, formulas_of, reads
from gunfight.engine.attack.tree import (
    SHOOTER,
    Assign,
    Cure,
    Drop,
    Halt,
    Harm,
    Inflict,
    Jam,
    KnockDown,
    Let,
    LoseTurn,
    Note,
    Outcome,
    Pin,
    Roll,
    Step,
    Unload,
    Varying,
    Written,
    at_least,
    each,
)
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import OUT
from gunfight.engine.state.events import RollKind
from gunfight.engine.state.world import Id
from gunfight.rules.rolls import one_of
from gunfight.rules.written.model import Block, Moment, Rule, Source, Who, span_of
from gunfight.rules.written.stage import Spot, Stage, branch, shared, steps

BECOMES = {"hit": ONE, "miss": Number(2)}
FALLS = Number(-LARGEST)
"""What `hp` stands at until a rule keeps the fighter up."""

_ON_THE_SHOT = "let", "die", "to_hit", "refuse", "becomes", "damage", "speed", "skip", "hp", "jam", "unload"
_ON_SOMEONE = "harm", "hits", "attack", "drop", "pin", "knock_down", "inflict", "cure", "assigns"


class Loom(Protocol):
    """What a rule's effects need of the weaver, since hits and attacks bring other rules into play."""

    stage: Stage
    dice: list[Formula]

    def woven(self, step: Step | None, spot: Spot) -> Step | None: ...

    def wound(self, harm: Harm, spot: Spot, *, kind: str, by_a_rule: bool = False) -> Step: ...

    def ordinary_hits(self, count: Formula, victim: Id, spot: Spot) -> Step | None: ...

    def fresh_attack(self, victim: Id, spot: Spot) -> Step | None: ...

    def inflicted(self, condition: str, turns: AnyDice | None) -> Inflict: ...

    def is_read(self, key: str) -> bool: ...


class Placed(Record):
    """A rule, with what it is called."""

    key: str
    """As in the file: `steady-hand`."""
    name: str
    """As in the log. It differs from the key where the ruleset has a roll or a mode of that name."""
    rule: Rule


class BlockWeaver:
    def __init__(self, loom: Loom, placed: Placed) -> None:
        self.loom, self.stage, self.placed, self.name, self.rule = loom, loom.stage, placed, placed.name, placed.rule

    def woven(self, spot: Spot) -> Step | None:
        place = f"rule.{self.placed.key}"
        usual: Who = "shooter" if self.rule.when in (Moment.TURN, Moment.FIRED) else "target"
        with blamed_on(place):
            step = self._block(self.rule, replace(spot, who=self._people(usual, spot)))
        return None if step is None else shared(Written(place, step))

    def _people(self, who: Who, spot: Spot) -> tuple[Id, ...]:
        if who == "shooter":
            return (SHOOTER,)
        if who == "target":
            return (spot.target,) if self.stage.is_someone(spot.target) else ()
        return self.stage.beside(spot.target)

    def _block(self, block: Block, spot: Spot) -> Step | None:
        spot = replace(spot, level=spot.level + 1, who=self._people(block.who, spot) if block.who else spot.who)
        if not spot.who and not _needs_nobody(block):
            return None
        at_random = block.who == "bystander"
        if any(
            _reads_who(source)
            for key, source in block.formulas().items()
            if key.partition(".")[0] in ("if", *_ON_THE_SHOT)
        ):
            return self._for_each(spot, partial(self._guarded, block, at_random=False), at_random=at_random)
        return self._guarded(block, spot, at_random=at_random)

    def _for_each(self, spot: Spot, weave: Callable[[Spot], Step | None], *, at_random: bool = False) -> Step | None:
        """For each of `spot.who` alone, or for one of them that a die picks."""
        if len(spot.who) <= 1:
            return weave(spot)
        parts = [weave(replace(spot, who=(one,), certain=spot.certain and not at_random)) for one in spot.who]
        if at_random and any(part is not None for part in parts):
            return one_of(self.name, [each(part) for part in parts])
        return steps(*parts)

    def _guarded(self, block: Block, spot: Spot, *, at_random: bool) -> Step | None:
        rolled, holds = self._number("if", block.condition, spot) if block.condition else (None, ONE)
        inside = spot if isinstance(holds, Number) else replace(spot, certain=False)
        if at_random:
            return steps(
                rolled, branch(holds, lambda: self._for_each(inside, partial(self._body, block), at_random=True))
            )
        return steps(rolled, branch(holds, lambda: self._body(block, inside)))

    def _body(self, block: Block, spot: Spot) -> Step | None:
        parts = [self._note(block, spot)]
        for name, source in block.let.items():
            value = self.stage.bind(source.tree, spot)
            parts.append(self.stage.set_local(f"{name}#let#{spot.shot_script}", value, spot, self.name))
        # Every formula is read before any effect is woven, so that none of them sees what another has done.
        reading = _Reading(self, spot, parts)
        theirs = [(one, reading.for_one(block, one)) for one in spot.who]
        own = reading.for_the_shot(block)
        parts += self._on_the_roll(block, spot, own)
        parts += self._assigned(block, spot, own, theirs)
        for one, read in theirs:
            parts += self._on_one(block, spot, one, read)
        parts += self._on_the_gun(block, spot, own)
        if block.roll and any(map(_reads_who, filter(None, (block.roll, block.against, block.under)))):
            parts.append(self._for_each(spot, partial(self._roll, block)) if spot.who else None)
        elif block.roll:
            parts.append(self._roll(block, spot))
        return steps(*parts)

    def _number(self, key: str, source: Source, spot: Spot) -> tuple[Step | None, Formula]:
        """A formula without its dice, and the step that rolls them first."""
        formula = self.stage.bind(source.tree, spot)
        if not has_dice(formula):
            return None, formula
        variable = spot.temporary(key)
        return spot.on(self._about(spot), Let(self.name, variable, formula)), variable

    def _about(self, spot: Spot) -> Id:
        """Whom the log names for a roll or a note."""
        is_theirs = self.rule.when not in (Moment.ATTACK, Moment.ROLL, Moment.MISS) or spot.who != (spot.target,)
        return spot.who[0] if len(spot.who) == 1 and is_theirs else SHOOTER

    def _note(self, block: Block, spot: Spot) -> Step | None:
        is_the_rule = block is self.rule
        words = effect_words(block, sometimes=not is_the_rule or block.condition is not None)
        if not is_the_rule and not (words or block.says):
            return None
        quiet = (
            is_the_rule
            and not words
            and (block.roll or self.rule.when in (Moment.ATTACK, Moment.HIT) or not block.says)
        )
        brief = ", ".join(words) if is_the_rule or not block.says else block.says.rstrip(".")
        effect = f"{spoken(self.placed.key)}: {brief}" if brief else ""
        note = Note(self.name, block.says or self.rule.says, counted=is_the_rule, told=not quiet, effect=effect)
        return spot.on(self._about(spot), note)

    def _on_the_roll(self, block: Block, spot: Spot, read: Mapping[str, Formula]) -> Iterator[Step | None]:
        """The keys that only one moment has."""
        stage, local = self.stage, spot.local
        if block.refuse:
            if spot.certain and spot.may_attack and spot.kind != "unaimed":
                raise Illegal(block.refuse)
            yield steps(
                stage.set_local(local("refused"), ONE, spot, self.name),
                spot.on(SHOOTER, Note(self.name, block.refuse, told=True)),
            )
        if "die" in read:
            if read["die"] not in self.loom.dice:
                self.loom.dice.append(read["die"])
            yield stage.set_local(local("die"), Number(1 + self.loom.dice.index(read["die"])), spot, self.name)
        if "to_hit" in read:
            name = local(f"{spoken(self.placed.key)}#to hit")
            step = stage.set_local(name, folded("+", stage.known.get(name, ZERO), read["to_hit"]), spot, self.name)
            yield step and spot.on(SHOOTER, step)
        if block.becomes:
            yield stage.set_local(local("becomes"), BECOMES[block.becomes], spot, self.name)
        if "damage" in read:
            yield Let(self.name, cast(Variable, dict(spot.names)["damage"]), read["damage"])
        if "hp" in read:
            yield stage.set_local(local("hp"), read["hp"], spot, self.name, FALLS)
        if "speed" in read:
            yield stage.set_local(local("speed"), read["speed"], spot, self.name, stage.value("speed", spot))
        if block.skip:
            yield LoseTurn()

    def _assigned(
        self, block: Block, spot: Spot, own: Mapping[str, Formula], theirs: Sequence[tuple[Id, Mapping[str, Formula]]]
    ) -> Iterator[Step | None]:
        stage = self.stage
        for path in block.assigns:
            owner, _, figure = path.rpartition(".")
            if owner == "weapon":
                value, now = own[f"set.{path}"], stage.value(path, spot)
                yield stage.set_variable(f"gun {spot.slot}.{figure}", now, value) if self.loom.is_read(path) else None
                yield Assign(figure, value, spot.slot)
                continue
            key = path if owner == "armor" else figure
            named = {"shooter": SHOOTER, "target": spot.target}.get(owner)
            for fighter, read in theirs if named is None else [(named, own)]:
                if stage.is_someone(fighter):
                    yield stage.set_fighter(fighter, key, read[f"set.{path}"]) if self.loom.is_read(key) else None
                    yield spot.on(fighter, Assign(key, read[f"set.{path}"]))

    def _on_one(self, block: Block, spot: Spot, one: Id, read: Mapping[str, Formula]) -> Iterator[Step | None]:
        loom, theirs = self.loom, replace(spot, subject=one)

        def to_them(step: Step | None) -> Step | None:
            return None if step is None else spot.on(one, step)

        if block.cure:
            yield to_them(loom.woven(Cure(loom.inflicted(block.cure, None).condition), theirs))
        if block.inflict:
            turns = read.get("turns")
            inflict = loom.inflicted(block.inflict, dice_from(turns) if turns else None)
            yield to_them(branch(folded(">", turns or ONE, ZERO), lambda: loom.woven(inflict, theirs)))
        for happens, effect in (block.pin, Pin()), (block.knock_down, KnockDown()), (block.drop, Drop(OUT)):
            yield to_them(loom.woven(effect, theirs)) if happens else None
        if "harm" in read and read["harm"] != ZERO:
            harm = Harm(self.name, (dice_from(read["harm"]),), least=0, strikes=False)
            yield to_them(loom.wound(harm, theirs, kind="", by_a_rule=True))
        if "hits" in read and spot.may_hit:
            if self.rule.when is Moment.ROLL and one == spot.target:
                yield self.stage.set_local(spot.local("hits"), read["hits"], spot, self.name, ONE)
            else:
                yield to_them(loom.ordinary_hits(read["hits"], one, theirs))
        if block.attack and spot.may_attack:
            yield to_them(loom.fresh_attack(one, theirs))

    def _on_the_gun(self, block: Block, spot: Spot, read: Mapping[str, Formula]) -> Iterator[Step]:
        if not self.stage.facts.base.capacity(self.stage.weapon(spot)):
            return
        if block.jam:
            yield Jam(block.jam.fault, spot.slot, read.get("jam.turns"))
        if block.unload:
            yield Unload(spot.slot)
        if block.jam or block.unload:
            yield Halt()

    def _roll(self, block: Block, spot: Spot) -> Step | None:
        assert block.roll is not None
        number = block.against or block.under
        rolled, against = self._number("against", number, spot) if number else (None, ZERO)
        result, about = spot.temporary("result"), self._about(spot)
        dice = dice_from(self.stage.bind(block.roll.tree, spot))
        inside = replace(spot, subject=about, certain=False).knowing(result=result)

        def then(result: Block | None) -> Step | None:
            return None if result is None else self._block(result, inside)

        if block.table:
            rows = [Outcome(span, then(row), faces=span_of(span), success=True) for span, row in block.table.items()]
            roll = Roll(self.name, RollKind.TABLE, dice, (*rows, Outcome("no row")))
        else:
            success = Outcome("success", then(block.success), margin=at_least(0), success=True)
            outcomes = success, Outcome("failure", then(block.failure))
            roll = Roll(self.name, RollKind.SAVE, dice, outcomes, under=block.under is not None)
        return steps(rolled, spot.on(about, with_varying(roll, Varying(result, against=against))))


def with_varying(roll: Roll, varying: Varying) -> Roll:
    """The roll with these parts. Any that is a known number goes where the plain solver can take it."""
    if isinstance(varying.against, Number) and isinstance(roll.against, int):
        roll, varying = replace(roll, against=roll.against + varying.against.value), replace(varying, against=ZERO)
    plain = replace(roll, varying=None)
    is_read = any(varying.face.name in reads(outcome.then) for outcome in roll.outcomes)
    return (
        replace(roll, varying=varying) if is_read or own_variables(plain) or varying != Varying(varying.face) else plain
    )


def own_variables(step: Step) -> bool:
    return any(map(variables_in, formulas_of(step)))


class _Reading:
    """Reads a block's formulas, and adds to `parts` the steps that hold their values still."""

    def __init__(self, weaver: BlockWeaver, spot: Spot, parts: list[Step | None]) -> None:
        self._weaver, self._spot, self._parts = weaver, spot, parts

    def for_one(self, block: Block, one: Id) -> dict[str, Formula]:
        sources = {key: source for key, source in block.formulas().items() if _is_personal(key)}
        return {key: self._read(key, source, replace(self._spot, who=(one,))) for key, source in sources.items()}

    def for_the_shot(self, block: Block) -> dict[str, Formula]:
        return {
            key: self._read(key, source, self._spot)
            for key, source in block.formulas().items()
            if key.partition(".")[0] not in ("if", "let", "roll", "against", "under") and not _is_personal(key)
        }

    def _read(self, key: str, source: Source, spot: Spot) -> Formula:
        formula = self._weaver.stage.bind(source.tree, spot)
        # These are set before any effect, and no two of them are set at the same moment.
        if isinstance(formula, Number) or key in ("to_hit", "damage", "hp", "speed"):
            return formula
        mark = f"{self._weaver.placed.key} {key} {spot.who}"
        if key in ("die", "harm"):
            return self._held_still(formula, mark, spot)
        variable = spot.temporary(f"{key.rpartition('.')[2]}#{mark}")
        self._parts.append(spot.on(spot.who[0] if spot.who else SHOOTER, Let(self._weaver.name, variable, formula)))
        return variable

    def _held_still(self, formula: Formula, mark: str, spot: Spot) -> Formula:
        """Its dice are rolled later, so that the log shows them with what they do. Its variables are copied now."""
        if not isinstance(formula, Variable):
            return with_operands(formula, [self._held_still(operand, mark, spot) for operand in operands_of(formula)])
        copy = spot.temporary(f"{formula.name}#{mark}")
        self._parts.append(Let("", copy, replace(formula, part=None)))
        return replace(copy, part=formula.part)


def effect_words(block: Block, *, sometimes: bool) -> list[str]:
    """What a block does, in a word or two each. A change to the damage is news only if it happens `sometimes`."""
    words = {
        f"a {block.becomes}": block.becomes,
        "damage": block.damage and sometimes,
        "harm": block.harm,
        "more hits": block.hits,
        "another attack": block.attack,
        "drop": block.drop,
        "pin": block.pin,
        "knocked down": block.knock_down,
        spoken(block.inflict or ""): block.inflict,
        "broken" if block.jam and block.jam.fault == "broken" else "jam": block.jam,
        "empty": block.unload,
        "stays up": block.hp,
        "no turn": block.skip,
    }
    return [word for word, happens in words.items() if happens]


def _is_personal(key: str) -> bool:
    """Whether a formula is read once for each of those whom the block is about."""
    return key in ("harm", "hits", "turns") or (
        key.startswith("set.") and key.split(".")[1] not in ("weapon", "shooter", "target")
    )


def _reads_who(source: Source) -> bool:
    return any(name.startswith("who.") for name in names_in(source.tree))


def _needs_nobody(block: Block) -> bool:
    """Whether a block has anything to do when there is nobody for it to be about."""
    inner = list(block.blocks())
    if any(getattr(one, key) for one in inner for key in _ON_THE_SHOT):
        return True
    elsewhere = any(one.who for one in inner[1:])
    return elsewhere or any(key.startswith("set.") and not _is_personal(key) for one in inner for key in one.formulas())
