"""The odds of several attacks side by side: each weapon, at each range, under each set of rules."""

import re
from functools import cached_property
from threading import Event

from gunfight.data.errors import Mistake
from gunfight.data.names import slug
from gunfight.data.record import Record, replace
from gunfight.data.tables import Table, as_written, flattened
from gunfight.engine.ruleset.offers import Loadout, Profile
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Shape
from gunfight.files.content.house_rules import builtin_specs, load_rules
from gunfight.lab.command_line import command_line
from gunfight.lab.firing_range import Answer, NotInTheseRules, Question, answer, best_turn, every_attack
from gunfight.lab.trials import Counted, roll_trials
from gunfight.lab.turns_to_drop import turns_to_drop
from gunfight.lab.unused import unused
from gunfight.lab.variants import Variant, variants_of
from gunfight.rules.kit import KIT_WEAPONS

MOST_ATTACKS = 500

_LARGEST = 100_000
_USUAL = Question("")
_A_TIE = 1e-9


class Ground:
    """The rules that a survey is made under. With no names, they are every bundled game that has the settings' keys."""

    def __init__(self, names: tuple[str, ...] = (), settings: tuple[str, ...] = ()) -> None:
        self.names, self.settings = names, settings
        self.variants = variants_of([*map(load_rules, names)] or builtin_specs(), settings, strict=bool(names))
        self.rulesets = [variant.spec.build() for variant in self.variants]


class Survey(Record):
    """The attacks that were asked about."""

    weapons: tuple[str, ...] = ()
    """With none, every common gun."""
    feet: tuple[int, ...] = (_USUAL.feet,)
    shots: tuple[int, ...] = (_USUAL.shots,)
    question: Question = _USUAL
    """All else about the attack."""
    trials: int = 0
    seed: int = 0

    def command(self, ground: Ground) -> str:
        asked = self.question
        options = {
            "--rules": ground.names,
            "--set": ground.settings,
            "--range": ",".join(map(str, self.feet)),
            "--mode": asked.mode != _USUAL.mode and asked.mode,
            "--shots": self.shots != (_USUAL.shots,) and ",".join(map(str, self.shots)),
            "--cover": asked.cover and asked.cover.word,
            "--aim": asked.aim,
            "--ammo": asked.ammo,
            "--fitting": asked.fittings,
            "--shooter": ",".join(stats_as_typed(asked.shooter)),
            "--target": ",".join(stats_as_typed(asked.target)),
            "--trials": self.trials,
            "--seed": self.seed,
        }
        return command_line("odds", self.weapons, options)


def names_in(written: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(slug(name) for name in written.split(",") if name.strip()))


def numbers_in(written: str, what: str) -> tuple[int, ...]:
    """From a list such as `10,30,90`, in rising order."""
    numbers = [number.strip().removeprefix("+") for number in written.strip(", ").split(",")]
    if not all(re.fullmatch(r"\d{1,9}", number) and 1 <= int(number) <= _LARGEST for number in numbers):
        raise Mistake(f"{what} should be numbers from 1 to {_LARGEST}, with commas between them, not {written!r}")
    return tuple(sorted(set(map(int, numbers))))


def stats_as_typed(stats: Table) -> list[str]:
    return [
        f"{key}={value if isinstance(value, str) else as_written(value)}" for key, value in flattened(stats).items()
    ]


class Way(Record):
    """A way to use a weapon, turn after turn."""

    mode: str
    shots: int
    turns_to_drop: float | None


class Station(Record, eq=False):
    """One weapon at one range under one set of rules."""

    variant: Variant
    rules: Rules
    weapon: str
    feet: int
    ways: tuple[Way, ...]
    """The quickest in each mode that can reach the target. Suppressing fire is not for that, and is left out."""
    can_jam: frozenset[Way]

    @property
    def quickest(self) -> Way | None:
        return min((way for way in self.ways if way.turns_to_drop is not None), key=_slowness, default=None)

    @property
    def turns(self) -> float | None:
        return self.quickest.turns_to_drop if self.quickest else None


class Attack(Record, eq=False):
    """One that was asked about."""

    station: Station
    question: Question
    answer: Answer
    turns_to_drop: float | None
    best_turn: Answer | None
    unused: tuple[str, ...]
    rolled: Counted | None


class Surveyed:
    """What a survey has found, once `work_out` has been called."""

    def __init__(self, survey: Survey, ground: Ground) -> None:
        self.survey, self.ground, self.variants, self.rulesets = survey, ground, ground.variants, ground.rulesets
        self.stations: list[Station] = []
        self.attacks: list[Attack] = []
        self.left_out: list[str] = []
        if (count := len(self.variants) * len(self.weapons) * len(survey.feet) * len(survey.shots)) > MOST_ATTACKS:
            raise Mistake(f"that is {count} attacks to work out; the limit is {MOST_ATTACKS}")

    @cached_property
    def weapons(self) -> tuple[str, ...]:
        rules = self.rulesets[0]
        anyone = rules.sheet(Profile(), "", "")
        guns = (name for name in KIT_WEAPONS if rules.capacity(rules.weapon(Loadout(name), anyone)))
        return self.survey.weapons or tuple(guns)

    @property
    def is_of_one_attack(self) -> bool:
        return len(self.weapons) == len(self.survey.feet) == len(self.survey.shots) == 1

    def work_out(self, stop: Event | None = None) -> None:
        """Setting `stop` leaves it unfinished. An attack that cannot be made is left out, with the reason.

        That is a mistake instead if a weapon is unknown, if no attack is left, or if it is the only one that was asked
        of rules that were named.
        """
        survey = self.survey
        for weapon in self.weapons:
            if not any(weapon in rules.stand_ins for rules in self.rulesets):
                self._station(self.variants[0], self.rulesets[0], replace(survey.question, weapon=weapon))
                raise Mistake(self.left_out[0])
        for variant, rules in zip(self.variants, self.rulesets, strict=True):
            for weapon in self.weapons:
                for feet in survey.feet:
                    if stop and stop.is_set():
                        return
                    self._station(variant, rules, replace(survey.question, weapon=weapon, feet=feet))
        if self.left_out and (not self.attacks or (self.ground.names and self.is_of_one_attack)):
            raise Mistake(self.left_out[0])

    def _station(self, variant: Variant, rules: Rules, question: Question) -> None:
        try:
            station = Station(variant, rules, question.weapon, question.feet, *_ways(rules, question))
        except NotInTheseRules as why:
            self._leave_out(variant, why)
            return
        self.stations.append(station)
        for shots in self.survey.shots:
            try:
                self.attacks.append(self._attack(station, replace(question, shots=shots)))
            except NotInTheseRules as why:
                self._leave_out(variant, why)

    def _attack(self, station: Station, question: Question) -> Attack:
        rules, trials = station.rules, self.survey.trials
        asked = answer(rules, question)
        return Attack(
            station,
            question,
            asked,
            turns_to_drop(rules, question, asked.mode, asked.shots),
            best_turn(rules, question),
            tuple(unused(rules, question, with_best_turn=True)),
            roll_trials(asked, trials, self.survey.seed) if trials else None,
        )

    def _leave_out(self, variant: Variant, why: NotInTheseRules) -> None:
        if (reason := f"under {variant.label}: {why}") not in self.left_out:
            self.left_out.append(reason)


def is_as_quick(turns: float | None, fewest: float | None) -> bool:
    return turns is not None and fewest is not None and turns <= fewest + _A_TIE


def _ways(rules: Rules, question: Question) -> tuple[tuple[Way, ...], frozenset[Way]]:
    """The quickest in each mode, and all that can jam."""
    by_mode: dict[str, list[Way]] = {}
    can_jam = set()
    for mode, attack in every_attack(rules, question):
        if mode.shape is not Shape.CONE and question.feet <= mode.reach:
            way = Way(mode.name, attack.shots, turns_to_drop(rules, question, mode.name, attack.shots))
            by_mode.setdefault(mode.name, []).append(way)
            if way.turns_to_drop and attack.odds.jam:
                can_jam.add(way)
    return tuple(min(ways, key=_slowness) for ways in by_mode.values()), frozenset(can_jam)


def _slowness(way: Way) -> float:
    return float("inf") if way.turns_to_drop is None else round(way.turns_to_drop, 9)
