"""Turning one written rule into steps, at one place in an attack.

Within a block the order is: `if`, `let`, every other formula is read, the effects happen, and then its roll is made.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import cast

from gunfight.data.names import spoken
from gunfight.data.record import replace
from gunfight.dice.binding import folded
from gunfight.dice.expression import dice_from
from gunfight.dice.formula import (
    ONE,
    ZERO,
    Formula,
    Number,
    Variable,
    has_dice,
    names_in,
)
from gunfight.engine.attack.flow import blamed_on
from gunfight.engine.attack.tree import (
    SHOOTER,
    Assign,
    Cure,
    Drop,
    Halt,
    Harm,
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
from gunfight.rules.written.attack_rolls import BECOMES, with_varying
from gunfight.rules.written.loom import Loom
from gunfight.rules.written.model import Block, Moment, Source, Who
from gunfight.rules.written.notes import note_of
from gunfight.rules.written.pattern import Placed
from gunfight.rules.written.reading import Reading, is_personal
from gunfight.rules.written.stage import Spot, branch, shared, steps
from gunfight.rules.written.wounds import FALLS

_ON_THE_SHOT = "let", "die", "to_hit", "refuse", "becomes", "damage", "speed", "skip", "hp", "jam", "unload"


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
        if len(spot.who) > 1 and _is_decided_for_each(block):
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

        def body() -> Step | None:
            if at_random:
                return self._for_each(inside, partial(self._body, block), at_random=True)
            return self._body(block, inside)

        return steps(rolled, branch(holds, body))

    def _body(self, block: Block, spot: Spot) -> Step | None:
        note = note_of(self.placed, block)
        parts: list[Step | None] = [note and spot.on(self._about(spot), note)]
        for name, source in block.let.items():
            value = self.stage.bind(source.tree, spot)
            parts.append(self.stage.set_local(f"{name}#let#{spot.shot_script}", value, spot, self.name))
        reading = Reading(self.stage, self.placed, block, spot)
        theirs, own = [(one, reading.for_one(one)) for one in spot.who], reading.for_the_shot()
        if own.get("to_hit") == ZERO and block.keys_given == {"to_hit"}:
            return None  # A modifier of 0 is no news.
        parts += reading.steps
        parts += self._on_the_roll(block, spot, own)
        parts += self._assigned(block, spot, own, theirs)
        for one, read in theirs if block.acts_on_someone else ():
            parts += self._on_one(block, spot, one, read)
        if block.jam or block.unload:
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
        is_about_the_roll = (
            self.rule.when in (Moment.ATTACK, Moment.ROLL, Moment.MISS) and not self.rule.acts_on_someone
        )
        is_the_shooters = is_about_the_roll and spot.who == (spot.target,)
        return spot.who[0] if len(spot.who) == 1 and not is_the_shooters else SHOOTER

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
            if read["die"] not in stage.dice:
                stage.dice.append(read["die"])
            yield stage.set_local(local("die"), Number(1 + stage.dice.index(read["die"])), spot, self.name)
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
                yield (
                    stage.set_variable(f"gun {spot.slot}.{figure}", now, value)
                    if path in self.loom.pattern.reads
                    else None
                )
                yield Assign(figure, value, spot.slot)
                continue
            key = path if owner == "armor" else figure
            named = {"shooter": SHOOTER, "target": spot.target}.get(owner)
            for fighter, read in theirs if named is None else [(named, own)]:
                if stage.is_someone(fighter):
                    yield (
                        stage.set_fighter(fighter, key, read[f"set.{path}"]) if key in self.loom.pattern.reads else None
                    )
                    yield spot.on(fighter, Assign(key, read[f"set.{path}"]))

    def _on_one(self, block: Block, spot: Spot, one: Id, read: Mapping[str, Formula]) -> Iterator[Step | None]:
        loom, theirs = self.loom, replace(spot, subject=one)

        def to_them(step: Step | None) -> Step | None:
            return None if step is None else spot.on(one, step)

        if block.cure:
            yield to_them(loom.woven(Cure(loom.pattern.inflicted(block.cure).condition), theirs))
        if block.inflict:
            turns = read.get("turns")
            inflict = replace(loom.pattern.inflicted(block.inflict), turns=dice_from(turns) if turns else None)
            yield to_them(branch(folded(">", turns or ONE, ZERO), lambda: loom.woven(inflict, theirs)))
        for happens, effect in (block.pin, Pin()), (block.knock_down, KnockDown()), (block.drop, Drop(OUT)):
            yield to_them(loom.woven(effect, theirs)) if happens else None
        if "harm" in read and read["harm"] != ZERO:
            harm = Harm(self.name, (dice_from(read["harm"]),), least=0, strikes=False)
            yield to_them(loom.harm_by_a_rule(harm, theirs))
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
            rows = [
                Outcome(span, then(row), faces=block.spans[span], success=True) for span, row in block.table.items()
            ]
            roll = Roll(self.name, RollKind.TABLE, dice, (*rows, Outcome("no row")))
        else:
            success = Outcome("success", then(block.success), margin=at_least(0), success=True)
            outcomes = success, Outcome("failure", then(block.failure))
            roll = Roll(self.name, RollKind.SAVE, dice, outcomes, under=block.under is not None)
        return steps(rolled, spot.on(about, with_varying(roll, Varying(result, against=against))))


def _reads_who(source: Source) -> bool:
    return any(name.startswith("who.") for name in names_in(source.tree))


def _is_decided_for_each(block: Block) -> bool:
    """Whether its `if`, or anything that it does to the shot, depends on whom it is about."""
    keys = "if", *_ON_THE_SHOT
    return any(_reads_who(source) for key, source in block.formulas.items() if key.partition(".")[0] in keys)


def _needs_nobody(block: Block) -> bool:
    """Whether a block has anything to do when there is nobody for it to be about."""
    inner = list(block.blocks())
    acts_on_the_shot = any(one.keys_given.intersection(_ON_THE_SHOT) for one in inner)
    names_someone_else = any(one.who for one in inner[1:])
    sets_another = any(not is_personal(f"set.{path}") for one in inner for path in one.assigns)
    return acts_on_the_shot or names_someone_else or sets_another
