"""Telling one attack: what it did to its target, then to everyone else, then what came of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise
from typing import TypeAlias

from gunfight.data.names import coordinates, counted, spoken
from gunfight.data.record import replace
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.book import Tag
from gunfight.engine.ruleset.offers import PINNED, UNARMED
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import BLEEDING, ESCAPED, Weapon
from gunfight.engine.state.events import RollKind
from gunfight.engine.state.world import Id
from gunfight.match.log.lines import Line, Narrator, Tone
from gunfight.match.log.wording import listed

Result: TypeAlias = (
    e.Rolled | e.Harmed | e.Pinned | e.Faulted | e.Afflicted | e.Exploded | e.Spent | e.Dropped | e.Battered | e.Broken
    | e.Applied | e.Assigned | e.Rallied
)  # fmt: skip
_Roll: TypeAlias = e.Rolled | e.Harmed | e.Applied
"""What goes with the dice behind a line."""

_BYSTANDER_HIT = "It also hits {}"
_REACTIONS = {
    "overwatch": ", on overwatch,",
    "held aim": ", who was aiming,",
    "attack of opportunity": ", given an opening,",
}


class Exchange(Narrator):
    def __init__(self, view: View, opening: e.Attacked | e.CheckBegan | e.Heard | None) -> None:
        super().__init__(view)
        self.opening = opening
        self.results: list[Result] = []

    @property
    def is_morale(self) -> bool:
        return isinstance(self.opening, e.CheckBegan) and self.opening.rule == "morale"

    def lines(self) -> Iterator[Line]:
        self.results = [
            self._untold_if_no_news(result, then) for result, then in pairwise([*self.results, None]) if result
        ]
        rolls = [result for result in self.results if isinstance(result, _Roll)]
        aside = self._side_effects([roll for roll in rolls if not isinstance(roll, e.Applied)])
        told_aside = {id(roll) for group in aside.values() for roll in group}
        own = [roll for roll in rolls if id(roll) not in told_aside and not (isinstance(roll, e.Applied) and roll.told)]
        # What a written rule does to someone on the side is told after the line that says they were hit.
        last_told = {fighter: rule for fighter, rule in aside if rule not in self._written_rules}
        later = [result for result in self.results if isinstance(result, e.Applied) and result.fighter in last_told]
        opening = list(self._opening(own))
        remarks = list(self._remarks([result for result in self.results if result not in later]))
        if not opening and any(isinstance(roll, e.Applied) for roll in rolls):
            remarks = self._with_the_dice(remarks, own)
        yield from opening
        yield from remarks
        for (fighter, rule), group in aside.items():
            wording, name = self.book.wording(rule), self.name(fighter)
            hit = (wording.hits or _BYSTANDER_HIT).format(name) + self._for(group)
            yield self._line(f"{hit if _hits(group) else wording.misses.format(name)}.", group)
            if last_told.get(fighter) == rule:
                yield from self._remarks([applied for applied in later if applied.fighter == fighter])
        consequences = filter(None, map(self._consequence, self.results))
        yield from dict.fromkeys(consequences) if self._written_rules else consequences

    def _untold_if_no_news(self, result: Result, then: Result | None) -> Result:
        """A written rule stays among the dice if it has no words and only changed a figure there, or came too late."""
        if not isinstance(result, e.Applied):
            return result
        rolls = [roll for roll in self.results if isinstance(roll, e.Rolled | e.Harmed)]
        is_a_modifier = any(modifier.name == result.rule for roll in rolls for modifier in roll.modifiers)
        is_too_late = isinstance(then, e.Pinned | e.Afflicted | e.Assigned) and self._fell(then.fighter)
        return replace(result, told=False) if (is_a_modifier and not result.says) or is_too_late else result

    @property
    def _written_rules(self) -> Sequence[str]:
        return self.view.rules.written.names if self.view.rules.written else ()

    def _remarks(self, results: Sequence[Result]) -> Iterator[Line]:
        """A written rule that has the same result several times is told once, with the count."""
        untold = Counter(result for result in results if isinstance(result, e.Applied) and result.told)
        for result in results:
            if isinstance(result, e.Applied) and result in untold:
                yield self._applied(result, untold.pop(result))
            elif line := self._remark(result):
                yield line

    def _with_the_dice(self, remarks: list[Line], rolls: list[_Roll]) -> list[Line]:
        """Written rules that come with no attack, as at the start of a turn, have no other line to show their dice."""
        if remarks:
            return [replace(remarks[0], dice=self.dice(rolls)), *remarks[1:]]
        first = next((roll for roll in rolls if isinstance(roll, e.Applied)), None)
        dice = self.dice(rolls)
        return [replace(self._applied(first), tone=Tone.QUIET, dice=dice)] if first and dice else []

    def _applied(self, applied: e.Applied, count: int = 1) -> Line:
        rule, name = f"{applied.rule[0].upper()}{applied.rule[1:]}", self.name(applied.fighter)
        if applied.says:
            if applied.counted and applied.by not in (None, applied.fighter) and self._changed_the_damage(applied):
                # The rule may be the shooter's or the target's, so both are named.
                name = f"{self.name(applied.by)} hits {name}"
            text = f"{rule} ({name}{_times(count).replace(' ', ', ', 1)}): {applied.says}"
        else:
            text = f"{rule} applies to {name}{_times(count)}"
        return Line(text if text[-1] in ".!?" else f"{text}.", Tone.NOTICE, rules=self.rules(applied.rule))

    def _changed_the_damage(self, applied: e.Applied) -> bool:
        harms = (result for result in self.results if isinstance(result, e.Harmed))
        return any(modifier.name == applied.rule for harm in harms for modifier in harm.modifiers)

    def _side_effects(self, rolls: list[_Roll]) -> dict[tuple[Id, str], list[_Roll]]:
        """Those that came to something. A chance that came to nothing stays with the attack's own dice."""
        groups: dict[tuple[Id, str], list[_Roll]] = {}
        for roll in rolls:
            beside = isinstance(self.opening, e.Attacked) and roll.fighter != self.opening.target
            if self.book.wording(roll.rule).hits or beside:
                groups.setdefault((roll.fighter, roll.rule), []).append(roll)
        return {
            (fighter, rule): group
            for (fighter, rule), group in groups.items()
            if _hits(group) or (self.book.wording(rule).misses and any(map(_is_a_close_call, group)))
        }

    def _opening(self, rolls: list[_Roll]) -> Iterator[Line]:
        hurt = listed([*dict.fromkeys(self.name(harm.fighter) for harm in _hits(rolls))] or [""])
        match self.opening:
            case e.Attacked() as attack:
                spent = sum(result.bullets for result in self.results if isinstance(result, e.Spent))
                first = (
                    [f"{spoken(attack.weapon)}: {counted(spent, 'round')}"] if spent and self._is_a_gun(attack) else []
                )
                if attack.target is not None and self._fell(attack.target) and self._goes_on_after_a_hit(rolls):
                    first.append(f"the whole attack is rolled before {self.name(attack.target)} falls")
                named = [m.name for r in rolls for m in (*getattr(r, "modifiers", ()), *getattr(r, "defenses", ()))]
                rules = (*attack.rules, "suppression") if attack.shape is Shape.CONE else attack.rules
                is_one_bullet = attack.mode in ("burst", "auto") and attack.shots == spent == 1
                text = self._attack(replace(attack, mode="single") if is_one_bullet else attack, rolls)
                if attack.shape is Shape.SHOT and any(roll.rule == "throw" for roll in rolls):
                    # A shot at a drum is rolled as a throw is, but it is none.
                    rolls = [replace(roll, rule="fuel drum") if roll.rule == "throw" else roll for roll in rolls]
                    named.append("throw")
                yield self._line(text, rolls, rules, named, first)
            case e.CheckBegan(rule="morale") if rolls:
                held = [self.name(f) for f in dict.fromkeys(roll.fighter for roll in rolls) if not self._fell(f)]
                holding = f": {listed(held)} {'hold' if held[1:] else 'holds'}" if held else ""
                yield self._line(f"Their nerve is tested{holding}.", rolls)
            case e.CheckBegan(rule="suppression", fighter=fighter):
                yield self._line(f"{self.subject(fighter)} is exposed in a cone of fire.", rolls, ["lingering fire"])
            case e.CheckBegan(rule=rule, fighter=fighter) if rule == BLEEDING:
                yield Line(f"Nobody has reached {self.name(fighter)} in time.", rules=self.rules("first aid"))
            case e.CheckBegan(rule=rule, fighter=fighter):
                wording = self.book.wording(rule)
                if text := wording.hurts if hurt else wording.spares:
                    yield Line(f"{text.format(self.subject(fighter))}.", Tone.QUIET, self.dice(rolls), self.rules(rule))
            case e.Heard(near=(x, y)):
                hits = f" hits {hurt}{self._for(rolls)}" if hurt else ""
                yield self._line(f"Gunfire from near {x},{y}{hits}.", rolls)
            case None if hurt:
                yield self._line(f"A shot from nowhere hits {hurt}{self._for(rolls)}.", rolls)

    def _is_a_gun(self, attack: e.Attacked) -> bool:
        rules = self.view.rules
        return attack.weapon in rules.stand_ins and rules.capacity(Weapon(attack.weapon)) > 0

    def _goes_on_after_a_hit(self, rolls: list[_Roll]) -> bool:
        later = (
            roll for roll in dropwhile(lambda roll: not isinstance(roll, e.Harmed), rolls) if isinstance(roll, e.Rolled)
        )
        return any(roll.kind is RollKind.ATTACK and not self.book.has(roll.rule, Tag.CONFIRMS) for roll in later)

    def _attack(self, attack: e.Attacked, rolls: list[_Roll]) -> str:
        who = self.subject(attack.fighter) + "".join(_REACTIONS.get(rule, "") for rule in attack.rules)
        place, used = coordinates(attack.at), [roll.rule for roll in rolls]
        if attack.shape is Shape.CONE:
            return f"{who} lays suppressing fire toward {place}."
        easy = next((roll for roll in rolls if isinstance(roll, e.Rolled) and roll.rule == "throw"), None)
        if attack.shape is Shape.THROW:
            wide = "" if easy and easy.success else ", and it goes wide"
            return f"{who} throws a {spoken(attack.weapon)} at {place}{wide}."
        blow = self.book.wording(attack.mode).attack or "strikes"
        deed = blow if attack.shape is Shape.MELEE else self._firing(attack, used)
        if "bank shot" in attack.rules:
            deed += " off the wall"
        if "penetration" in (*attack.rules, *used):
            deed += " through cover"
        if easy:
            return f"{who} {deed} at a fuel drum and {'hits' if easy.success else 'misses'}."
        if attack.target is None:
            return f"{who} {deed} at {place}."
        result = f"hits{self._for(rolls)}" if _hits(rolls) else "misses"
        is_armed = attack.shape is Shape.MELEE and attack.weapon != UNARMED
        weapon = f" with the {spoken(attack.weapon)}" if is_armed else ""
        return f"{who} {deed} at {self.name(attack.target)}{weapon} and {result}."

    def _firing(self, attack: e.Attacked, rules: list[str]) -> str:
        """The verb for an attack, given the rules that were rolled. A mode `a-b` with no words has those of `a`."""
        for rule in rules:
            if special := self.book.wording(rule).special_attack:
                return special
        for name in attack.mode, attack.mode.partition("-")[0]:
            wording = self.book.wording(name)
            if wording.long_attack and attack.shots > 2:
                return wording.long_attack.format(attack.shots)
            if wording.attack:
                return wording.attack.replace("{weapon}", spoken(attack.weapon))
        return f"fires ({spoken(attack.mode)})"

    def _remark(self, result: Result) -> Line | None:
        match result:
            case e.Exploded(drum=True):
                return Line("A fuel drum bursts.", Tone.NOTICE, rules=self.rules("blast"))
            case e.Exploded(center=(x, y)):
                return Line(f"The grenade goes off at {x},{y}.", Tone.NOTICE, rules=self.rules("blast"))
            case e.Rolled() if what := self.book.remark_on(result):
                text = f"{what}: {result.outcome}." if result.kind is RollKind.TABLE else f"{what}."
                return Line(text, Tone.NOTICE, self.dice([result]), self.rules(result.rule))
            case e.Battered() if result.harm.amount:
                text = f"The {result.thing} takes {result.harm.amount}."
                return Line(text, Tone.QUIET, self.dice([result.harm], result.thing), self.rules("broken"))
            case e.Broken(cell=(x, y)):
                how = "blown" if any(isinstance(other, e.Exploded) for other in self.results) else "shot"
                text = f"The {result.thing} at {x},{y} is {how} apart."
                return Line(text, Tone.NOTICE, rules=self.rules("broken", "light cover"))
        return None

    def _consequence(self, result: Result) -> Line | None:
        rule = ""
        match result:
            case e.Pinned() if not self._fell(result.fighter):
                only_crawls = result.how == PINNED and self.view.rules.shared.suppression.takes_action
                text, rule = f" is {result.how}{', and can only crawl' * only_crawls}", result.how
            case e.Afflicted() if not self._fell(result.fighter):
                lasting = "" if result.turns is None else f" for {counted(result.turns, 'turn')}"
                text = f" is {spoken(result.condition)}{lasting}"
            case e.Faulted() if not self._fell(result.fighter):
                text, rule = f"'s {spoken(result.weapon)} is {result.fault or 'ready again'}", "clear"
            case e.Rallied():
                text = f" stays up, with {result.hp} hp"
            case e.Assigned() if not self._fell(result.fighter) and not self._is_changed_again(result):
                whose = f"{spoken(result.weapon)}'s " if result.weapon else ""
                figure = result.figure.replace(".", "'s ").replace("_", " ")
                return Line(f"{self.subject(result.fighter)}'s {whose}{figure} is now {result.value}.", Tone.QUIET)
            case e.Dropped() if result.how == ESCAPED:
                tone = Tone.BAD if self.view.is_enemy(result.fighter) else Tone.GOOD
                return Line(f"{self.subject(result.fighter)} {self.fate(ESCAPED)}.", tone, rules=self.rules(ESCAPED))
            case e.Dropped() if not self._was_spared():
                text = f" {self.fate(result.how)}"
                rule = result.how
            case _:
                return None
        return Line(f"{self.subject(result.fighter)}{text}.", self.suffering(result.fighter), rules=self.rules(rule))

    def _was_spared(self) -> bool:
        """Whether this is a check whose own line has said that it did no harm, and so how it left them."""
        if not isinstance(self.opening, e.CheckBegan) or not self.book.wording(self.opening.rule).spares:
            return False
        return not any(isinstance(result, e.Harmed) for result in self.results)

    def _is_changed_again(self, change: e.Assigned) -> bool:
        changes = [result for result in self.results if isinstance(result, e.Assigned)]
        alike = [other for other in changes if replace(other, value=change.value) == change]
        return alike[-1] is not change

    def _fell(self, fighter: Id) -> bool:
        return any(isinstance(result, e.Dropped) and result.fighter == fighter for result in self.results)

    def _for(self, rolls: list[_Roll]) -> str:
        """The end of a sentence about hits: " twice for 9"."""
        hits = _hits(rolls)
        count, total = sum(hit.strikes for hit in hits), sum(hit.amount for hit in hits)
        times = _times(count)
        if total:
            return f"{times} for {total}"
        affected = [result.fighter for result in self.results if isinstance(result, e.Dropped | e.Afflicted)]
        return times if hits and hits[0].fighter in affected else f"{times}, to no effect"

    def _line(
        self,
        text: str,
        rolls: list[_Roll],
        rules: Sequence[str] = (),
        more: Sequence[str] = (),
        first: Sequence[str] = (),
    ) -> Line:
        tone = self.suffering(hits[0].fighter) if (hits := _hits(rolls)) else Tone.PLAIN
        return Line(text, tone, (*first, *self.dice(rolls)), self.rules(*rules, *(roll.rule for roll in rolls), *more))


def _times(count: int) -> str:
    return {0: "", 1: "", 2: " twice"}.get(count, f" {count} times")


def _hits(rolls: list[_Roll]) -> list[e.Harmed]:
    return [roll for roll in rolls if isinstance(roll, e.Harmed)]


def _is_a_close_call(roll: _Roll) -> bool:
    return isinstance(roll, e.Rolled) and roll.kind in (RollKind.ATTACK, RollKind.SAVE)
