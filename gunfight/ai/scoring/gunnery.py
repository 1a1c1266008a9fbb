"""What one fighter's attacks would do to another, by range and cover, from the ruleset's own odds."""

from bisect import bisect_left
from enum import IntEnum, auto
from functools import lru_cache
from math import ceil, isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.data.record import Record, replace
from gunfight.engine.attack.odds import Odds, odds
from gunfight.engine.attack.tree import Step, each
from gunfight.engine.queries.attacks.suppression import check_in_a_cone
from gunfight.engine.ruleset.offers import BlastVictim, Combatant, Mode, Situation, Victim
from gunfight.engine.ruleset.protocol import Rules, can_fire, with_written_rules
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.engine.state.components import Arms, Turn, Weapon
from gunfight.grid.board import Field
from gunfight.grid.sightlines import UNSEEN
from gunfight.grid.terrain import Cover

Scores = NDArray[np.float64]

A_DROP = 0.6
"""What taking someone out is worth on top of the damage, wherever the two have to make one figure."""
A_TURN = 0.3
"""About what one turn's fire is worth."""
_A_HINDRANCE = 0.2
"""What it is worth to leave an enemy slower, weaker or easier to hurt."""
_STATES_OF_HEALTH = 0.12, 0.25, 0.4, 0.6, 0.8, 1
"""The shares of their endurance that a victim is taken to have left. Few of them means few odds to work out."""
_USUAL_ENDURANCE = 25
_PLENTY = 10
_COVERS = UNSEEN + 1


class Use(IntEnum):
    """Which of a fighter's attacks are wanted."""

    DIRECT = auto()
    ENGAGED = auto()
    """The same, with an enemy at arm's length."""
    WITH_THE_GUN_IN_HAND = auto()
    ONE_SHOT = auto()
    """As on overwatch."""
    ONE_BLOW = auto()
    """As in an attack of opportunity."""
    CONE = auto()
    CONE_ON_AN_AIMER = auto()


_OUT_OF_TURN = Use.ONE_SHOT, Use.ONE_BLOW
_SHAPES = {
    Use.DIRECT: (Shape.SHOT, Shape.MELEE),
    Use.ENGAGED: (Shape.SHOT, Shape.MELEE),
    Use.WITH_THE_GUN_IN_HAND: (Shape.SHOT, Shape.MELEE),
    Use.ONE_SHOT: (Shape.SHOT,),
    Use.ONE_BLOW: (Shape.MELEE,),
    Use.CONE: (Shape.CONE,),
    Use.CONE_ON_AN_AIMER: (Shape.CONE,),
}


def effects_of(chances: Odds, endurance: int) -> tuple[float, float, float]:
    """The damage, as a share of their endurance; the chance to drop them; and the chance to leave them pinned."""
    damage = chances.mean_loss / endurance + _A_HINDRANCE * chances.hindrance
    return damage, chances.drop + chances.stun, chances.pin * (1 - chances.drop)


def harm(chances: Odds, endurance: int) -> float:
    damage, drop, _ = effects_of(chances, endurance)
    return damage + A_DROP * drop


@lru_cache(maxsize=4096)
def blast_effects(rules: Rules, weapon: str, victim: Victim[Any], feet: int) -> Scores:
    """As `effects_of` gives them, for a blast so many feet away."""
    endurance = rules.endurance(victim.sheet)
    chances = odds(rules.blast(BlastVictim(weapon, victim, feet)), endurance - victim.wounds)
    return np.array(effects_of(chances, endurance))


def bullet_cost(rules: Rules, weapon: Weapon, endurance: int) -> float:
    """One round, as a share of a full load. It is dearer from the last load, and cheaper against someone very tough."""
    capacity = rules.capacity(weapon)
    is_last_load = weapon.spare < capacity
    return (1 + is_last_load) / max(capacity, 10) * min(1, _USUAL_ENDURANCE / endurance)


class FiringChoice(Record):
    """One way of attacking one victim: a mode, and how many shots."""

    rules: Rules
    situation: Situation[Any]
    at_an_aimer: bool = False

    @property
    def mode(self) -> Mode:
        return self.situation.mode

    @property
    def shots(self) -> int:
        return self.situation.shots

    @property
    def ends(self) -> list[float]:
        """The ranges at which its odds change. A diagonal neighbor is within arm's length too."""
        slack = 1.6 if self.mode.shape is Shape.MELEE and not self.mode.run_up else 1
        return [band.feet * slack for band in self.mode.bands]


class Gunnery:
    """Some attacks on one victim. It is filled in as it is asked, and shared between decisions.

    Every figure is for the time that the attack takes, so a quick one counts for more.
    """

    def __init__(self, choices: tuple[FiringChoice, ...], endurance: int, left: int) -> None:
        self.choices, self._endurance, self._left = choices, endurance, left
        self.bullets = np.array([[_bullets(choice) / choice.mode.pace] for choice in choices])
        self._ends = np.array(sorted({end for choice in choices for end in choice.ends}))
        # A row for each band of range, and a column for each cover. The last band is out of range.
        best = np.zeros((len(self._ends) + 1, _COVERS))
        best[:-1, :UNSEEN] = np.nan
        self._best = best.ravel()
        self._effects = np.zeros((3, len(choices), best.size))

    def effects(self, feet: Field, cover: Field) -> Scores:
        """As `effects_of` gives them, indexed [effect, choice, place]."""
        entries = self._ends.searchsorted(feet) * _COVERS + cover
        self._look_up(entries)
        return self._effects.take(entries, axis=2)

    def best(self, feet: Field, cover: Field) -> Scores:
        """The harm of the best choice. The two arrays need only broadcast."""
        return self._look_up(self._ends.searchsorted(feet) * _COVERS + cover)

    def best_at(self, feet: int, cover: int) -> float:
        entry = bisect_left(self._ends, feet) * _COVERS + cover
        if isnan(self._best.item(entry)):
            self._work_out(entry)
        return self._best.item(entry)

    def _look_up(self, entries: Field) -> Scores:
        best = self._best.take(entries)
        if np.count_nonzero(unknown := np.isnan(best)):
            for entry in set(entries[unknown].tolist()):
                self._work_out(entry)
            best = self._best.take(entries)
        return best

    def _work_out(self, entry: int) -> None:
        band, cover = divmod(entry, _COVERS)
        for index, choice in enumerate(self.choices):
            if (own := bisect_left(choice.ends, self._ends[band])) < len(choice.mode.bands):
                feet = choice.mode.bands[own].feet
                self._effects[:, index, entry] = _effects(choice, feet, Cover(cover), self._endurance, self._left)
        damage, drop, _ = self._effects[:, :, entry]
        self._best[entry] = (damage + A_DROP * drop).max(initial=0)


@lru_cache(maxsize=16384)
def gunnery(rules: Rules, combatant: Combatant[Any], victim: Victim[Any], use: Use = Use.DIRECT) -> Gunnery:
    plain = typical(rules, combatant)
    unhurt = victim if rules.written and "hp" in rules.written.reads else replace(victim, wounds=0)
    is_engaged, at_an_aimer = use is Use.ENGAGED, use is Use.CONE_ON_AN_AIMER
    choices = tuple(
        FiringChoice(rules, Situation(plain, mode, shots, 0, unhurt, engaged=is_engaged), at_an_aimer)
        for mode, shots in _ways_to_attack(rules, combatant, use)
        if mode.is_for(victim)
    )
    endurance = rules.endurance(victim.sheet)
    return _shared_gunnery(choices, endurance, _roughly_left(endurance, victim.wounds))


_shared_gunnery = lru_cache(maxsize=16384)(Gunnery)


@lru_cache(maxsize=8192)
def _ways_to_attack(rules: Rules, combatant: Combatant[Any], use: Use) -> list[tuple[Mode, int]]:
    """Each mode is stripped of how many shots it could fire, so that its odds still serve as the gun empties."""
    return [
        (replace(mode, most=shots, usual=shots, counts=()), shots)
        for mode in rules.modes(combatant)
        if mode.shape in _SHAPES[use] and not mode.refusal
        if use is not Use.WITH_THE_GUN_IN_HAND or mode.weapon == combatant.arms.in_hand
        if use not in _OUT_OF_TURN or not (mode.run_up or mode.only_at)
        for shots in ((1,) if use in _OUT_OF_TURN else mode.worth_trying)
    ]


@lru_cache(maxsize=65536)
def _effects(choice: FiringChoice, feet: int, cover: Cover, endurance: int, left: int) -> tuple[float, ...]:
    effects = effects_of(odds(_tree(choice, feet, cover), left), endurance)
    return tuple(effect / choice.mode.pace for effect in effects)


@lru_cache(maxsize=16384)
def _tree(choice: FiringChoice, feet: int, cover: Cover) -> Step:
    """Nothing happens in one that is refused."""
    rules, situation = choice.rules, replace(choice.situation, feet=feet, cover=cover)
    try:
        if choice.mode.shape is Shape.CONE:
            return with_written_rules(rules, check_in_a_cone(rules, situation, aiming=choice.at_an_aimer), situation)
        return with_written_rules(rules, each(*rules.attack(situation)), situation)
    except Illegal:
        return each()


@lru_cache(maxsize=16384)
def _bullets(choice: FiringChoice) -> int:
    situation = replace(choice.situation, feet=choice.mode.reach)
    if choice.mode.shape is Shape.CONE:
        situation = replace(situation, target=None)
    try:
        return sum(volley.bullets for volley in choice.rules.attack(situation))
    except Illegal:
        return 0


@lru_cache(maxsize=8192)
def roughly(rules: Rules, victim: Victim[Any]) -> Victim[Any]:
    """The victim with their wounds rounded down to one of a few states of health, unless a written rule reads them."""
    if rules.written and "hp" in rules.written.reads:
        return victim
    endurance = rules.endurance(victim.sheet)
    return replace(victim, wounds=endurance - _roughly_left(endurance, victim.wounds))


def _roughly_left(endurance: int, wounds: int) -> int:
    healths = (ceil(share * endurance) for share in _STATES_OF_HEALTH)
    return next((health for health in healths if health >= endurance - wounds), endurance)


@lru_cache(maxsize=8192)
def roughly_armed(rules: Rules, combatant: Combatant[Any]) -> Combatant[Any]:
    """The fighter as far as next turn's attacks go: a gun that is not running low is taken to be full."""
    plain = typical(rules, combatant)
    weapons = tuple(
        full if gun.loaded >= min(_PLENTY, full.loaded) and not gun.fault and not gun.loading else gun
        for gun, full in zip(combatant.arms.weapons, plain.arms.weapons, strict=True)
    )
    return replace(combatant, arms=replace(plain.arms, weapons=weapons), wounds=plain.wounds, loot=(), patients=())


@lru_cache(maxsize=8192)
def typical(rules: Rules, combatant: Combatant[Any]) -> Combatant[Any]:
    """The fighter without what changes every turn, so that the same choices are met again and their odds reused.

    Whatever a written rule reads is kept as it is.
    """
    reads, turn = rules.written.reads if rules.written else frozenset(), combatant.turn
    weapons = tuple(
        Weapon(
            gun.name,
            gun.loaded if "loaded" in reads else rules.capacity(gun) or 1,
            0,
            gun.ammo,
            gun.fittings,
            counts=gun.counts,
        )
        for gun in combatant.arms.weapons
    )
    walked = turn.walked if "moved" in reads else 0
    return replace(
        combatant,
        arms=Arms(weapons, combatant.arms.in_hand),
        turn=Turn(0, turn.actions, walked, turn.attacks, turn.mode, opening=turn.opening, string=turn.string),
        wounds=combatant.wounds if "hp" in reads else 0,
        down=combatant.down and "down" in reads,
        loot=(),
        patients=(),
    )


def after_walking(combatant: Combatant[Any], inches: int) -> Combatant[Any]:
    if not inches:
        return combatant
    turn = replace(combatant.turn.with_string_ended(), walked=combatant.turn.walked + inches)
    return replace(combatant, turn=turn, aim=0, tracking=False)


@lru_cache(maxsize=8192)
def next_turn(rules: Rules, combatant: Combatant[Any]) -> Combatant[Any]:
    """The fighter on their feet, with a whole turn before them."""
    return replace(roughly_armed(rules, combatant), turn=rules.fresh_turn(combatant.as_victim), down=False, aim=0)


def is_ready(rules: Rules, combatant: Combatant[Any]) -> bool:
    """Whether the gun in hand could fire as it is, given a whole turn."""
    return can_fire(rules, next_turn(rules, combatant))
