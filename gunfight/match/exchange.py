"""Telling one attack: what it did to its target, then to everyone else, then who fell."""

from collections.abc import Iterator
from typing import TypeAlias

from gunfight.engine import events as e
from gunfight.engine.attack.tree import RollKind
from gunfight.engine.ruleset import Shape
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.match.lines import Line, Narrator, Tone
from gunfight.match.wording import counted, harm_in_full, listed, roll_in_full, spoken

Result: TypeAlias = e.Rolled | e.Harmed | e.Pinned | e.Jammed | e.Afflicted | e.Exploded | e.Spent | e.Dropped
_Roll: TypeAlias = e.Rolled | e.Harmed

_FIRING = {
    "single": "fires",
    "burst": "fires a burst",
    "auto": "fires full auto",
    "fan": "fans the hammer",
    "akimbo": "fires both guns",
}
_SIDE_EFFECTS = {
    "collateral": ("Wild fire hits {}", "Wild fire just misses {}"),
    "stray": ("A stray bullet hits {}", "A stray bullet just misses {}"),
    "ricochet": ("Ricochets hit {}", "Ricochets whine past {}"),
    "into melee": ("The shot hits {} instead", ""),
    "suppression": ("The suppressing fire hits {}", "{} escapes the suppressing fire"),
    "blast": ("The blast hits {}", ""),
}
_FALLS = {
    "out": "is out of the fight",
    "dead": "is killed",
    "fled": "breaks and flees",
    "surrendered": "surrenders",
}


class Exchange(Narrator):
    def __init__(self, view: View, opening: e.Attacked | e.Reacted | e.Heard | None) -> None:
        super().__init__(view)
        self.opening = opening
        self.results: list[Result] = []

    @property
    def is_morale(self) -> bool:
        return isinstance(self.opening, e.Reacted) and self.opening.rule == "morale"

    def lines(self) -> Iterator[Line]:
        rolls = [result for result in self.results if isinstance(result, _Roll)]
        aside = self._side_effects(rolls)
        told_aside = {id(roll) for group in aside.values() for roll in group}
        yield from self._opening([roll for roll in rolls if id(roll) not in told_aside])
        for result in self.results:
            if isinstance(result, e.Exploded) and result.drum:
                yield Line("A fuel drum bursts.", Tone.NOTICE, rules=self.rules("blast"))
            elif isinstance(result, e.Exploded):
                yield Line(f"The grenade goes off at {result.center[0]},{result.center[1]}.", Tone.NOTICE)
        for (fighter, rule), group in aside.items():
            hit, missed = _SIDE_EFFECTS[rule]
            text = (
                f"{hit.format(self.name(fighter))}{_for(group)}"
                if _hits(group)
                else missed.format(self.name(fighter))
            )
            yield self._line(f"{text}.", group)
        yield from self._consequences()

    def _side_effects(self, rolls: list[_Roll]) -> dict[tuple[Id, str], list[_Roll]]:
        """Those that came to something. A chance that came to nothing stays with the attack's own dice."""
        groups: dict[tuple[Id, str], list[_Roll]] = {}
        for roll in rolls:
            if roll.rule in _SIDE_EFFECTS:
                groups.setdefault((roll.fighter, roll.rule), []).append(roll)
        return {
            (fighter, rule): group
            for (fighter, rule), group in groups.items()
            if _hits(group) or (_SIDE_EFFECTS[rule][1] and any(map(_is_a_close_call, group)))
        }

    def _opening(self, rolls: list[_Roll]) -> Iterator[Line]:
        hurt = listed([*dict.fromkeys(self.name(harm.fighter) for harm in _hits(rolls))] or [""])
        match self.opening:
            case e.Attacked() as attack:
                spent = sum(result.bullets for result in self.results if isinstance(result, e.Spent))
                ammunition = (
                    [f"{spoken(attack.weapon)}: {counted(spent, 'round')}"]
                    if attack.shape in _GUNFIRE
                    else []
                )
                aimed = any(m.name == "aim" for roll in rolls for m in roll.modifiers)
                rules = (*attack.rules, *["aim"] * aimed, *["suppression"] * (attack.shape is Shape.CONE))
                yield self._line(self._attack(attack, rolls), rolls, *rules, first=ammunition)
            case e.Reacted(rule="morale"):
                held = [self.name(r.fighter) for r in rolls if isinstance(r, e.Rolled) and r.success]
                holding = f": {listed(held)} {'hold' if held[1:] else 'holds'}" if held else ""
                yield self._line(f"Their nerve is tested{holding}.", rolls)
            case e.Reacted(rule="suppression", fighter=fighter):
                yield self._line(
                    f"{self.subject(fighter)} is exposed in a cone of fire.", rolls, "suppression"
                )
            case e.Reacted(rule=rule, fighter=fighter):
                yield self._line(f"{self.subject(fighter)} checks for {rule}.", rolls, rule)
            case e.Heard(near=(x, y)):
                yield self._line(
                    f"Gunfire from near {x},{y}{f' hits {hurt}{_for(rolls)}' * bool(hurt)}.", rolls
                )
            case None if hurt:
                yield self._line(f"A shot from nowhere hits {hurt}{_for(rolls)}.", rolls)

    def _attack(self, attack: e.Attacked, rolls: list[_Roll]) -> str:
        who = self.subject(attack.fighter) + ", on overwatch," * ("overwatch" in attack.rules)
        place = f"{attack.at[0]},{attack.at[1]}"
        if attack.shape is Shape.CONE:
            return f"{who} lays suppressing fire toward {place}."
        easy = next((roll for roll in rolls if isinstance(roll, e.Rolled) and roll.rule == "throw"), None)
        if attack.shape is Shape.THROW:
            wide = "" if easy and easy.success else ", and it goes wide"
            return f"{who} throws a {spoken(attack.weapon)} at {place}{wide}."
        if attack.shape is Shape.MELEE:
            deed = f"strikes at {self.name(attack.target)}"
        else:
            deed = _FIRING.get(attack.mode.partition("-")[0], f"fires ({spoken(attack.mode)})")
            deed += " off the wall" * ("bank shot" in attack.rules)
            deed += " through cover" * ("penetration" in (*attack.rules, *(roll.rule for roll in rolls)))
            if easy:
                return f"{who} {deed} at a fuel drum and {'hits' if easy.success else 'misses'}."
            if attack.target is None:
                return f"{who} {deed} at {place}."
            deed += f" at {self.name(attack.target)}"
        hits = [harm for harm in _hits(rolls) if harm.fighter == attack.target]
        return f"{who} {deed} and {f'hits{_for([*hits])}' if hits else 'misses'}."

    def _consequences(self) -> Iterator[Line]:
        fallen = [result.fighter for result in self.results if isinstance(result, e.Dropped)]
        for result in self.results:
            match result:
                case e.Pinned() if result.fighter not in fallen:
                    yield Line(f"{self.subject(result.fighter)} is pinned.", self.suffering(result.fighter))
                case e.Afflicted() if result.fighter not in fallen:
                    lasting = "" if result.turns is None else f" for {counted(result.turns, 'turn')}"
                    text = f"{self.subject(result.fighter)} is {result.condition}{lasting}."
                    yield Line(text, self.suffering(result.fighter), rules=self.rules(result.condition))
                case e.Jammed():
                    text = f"{self.subject(result.fighter)}'s gun jams."
                    yield Line(text, self.suffering(result.fighter), rules=self.rules("jam"))
                case e.Dropped():
                    yield Line(
                        f"{self.subject(result.fighter)} {_FALLS[result.how]}.",
                        self.suffering(result.fighter),
                    )

    def _line(self, text: str, rolls: list[_Roll], *rules: str, first: list[str] | None = None) -> Line:
        dice = [
            roll_in_full(roll, self.name(roll.fighter))
            if isinstance(roll, e.Rolled)
            else harm_in_full(roll, self.name(roll.fighter))
            for roll in rolls
        ]
        tone = self.suffering(hits[0].fighter) if (hits := _hits(rolls)) else Tone.PLAIN
        return Line(text, tone, (*(first or []), *dice), self.rules(*rules, *(roll.rule for roll in rolls)))


_GUNFIRE = Shape.SHOT, Shape.CONE


def _hits(rolls: list[_Roll]) -> list[e.Harmed]:
    return [roll for roll in rolls if isinstance(roll, e.Harmed)]


def _is_a_close_call(roll: _Roll) -> bool:
    return isinstance(roll, e.Rolled) and roll.kind in (RollKind.ATTACK, RollKind.SAVE)


def _for(rolls: list[_Roll]) -> str:
    hits = _hits(rolls)
    times = {1: "", 2: " twice"}.get(len(hits), f" {len(hits)} times")
    total = sum(hit.amount for hit in hits)
    return f"{times} for {total}" if total else f"{times}, to no effect"
