"""One shooter, one target and nobody else near: the odds of an attack, with no map."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import field

from gunfight.data.errors import Mistake
from gunfight.data.model import check
from gunfight.data.names import unknown
from gunfight.data.record import Record, replace
from gunfight.data.tables import Table
from gunfight.dice.expression import Dice, Expression, distribution
from gunfight.engine.attack.headline import Headline, headline
from gunfight.engine.attack.odds import Odds, effect_chances, odds
from gunfight.engine.attack.tree import Roll, Shot, Step, Volley, bullets_in, each, walk
from gunfight.engine.queries.attacks.blasts import thrown
from gunfight.engine.ruleset.offers import BlastVictim, Combatant, Loadout, Mode, Situation, Victim
from gunfight.engine.ruleset.protocol import Rules, sheet_of, with_written_rules
from gunfight.engine.state.commands import ActionKind, Illegal, Shape
from gunfight.engine.state.components import Arms, Weapon
from gunfight.files.content.deployment import arms_for
from gunfight.files.content.fighters import ProfileEntry
from gunfight.grid.terrain import Cover

PROFILE_KEYS = tuple(entry.alias or name for name, entry in ProfileEntry.model_fields.items())

MOST_AIMING = 20
SHOWN_CAP = 65_536
"""Amounts of damage from here up are shown as one."""

_RICOCHET, _SNIPE = "ricochet", "snipe"
_MOST_KEPT = 200
_MOST_ENDURED = 16_384


class NotInTheseRules(Mistake):
    """The ruleset has no such weapon or mode, or cannot use it like that."""


class Question(Record):
    weapon: str
    mode: str = "single"
    shots: int = 1
    feet: int = 30
    cover: Cover = Cover.NONE
    aim: int = 0
    ammo: str = ""
    fittings: tuple[str, ...] = ()
    shooter: Table = field(default_factory=dict)
    target: Table = field(default_factory=dict)


class Answer(Record):
    mode: str
    shots: int
    step: Step
    endurance: int

    @property
    def odds(self) -> Odds:
        """Raises a `Mistake` if both the target's endurance and the damage are huge, which could take minutes."""
        if self.endurance > _MOST_ENDURED and len(odds(self.step, _MOST_ENDURED).damage) > _MOST_ENDURED:
            raise Mistake(f"the damage and the target's hit points are both over the limit of {_MOST_ENDURED:,}")
        return odds(self.step, self.endurance)

    @property
    def odds_in_full(self) -> Odds:
        """For showing the chance of each amount of damage, which is slower to tell apart when the dice are huge."""
        return odds(self.step, self.endurance, cap=SHOWN_CAP)

    @property
    def headline(self) -> Headline:
        return headline(self.step)

    @property
    def effects(self) -> dict[str, float]:
        """The chance of each effect of a written rule."""
        return effect_chances(self.step)

    @property
    def bullets(self) -> int:
        return bullets_in(self.step)


def answer(rules: Rules, question: Question) -> Answer:
    combatant, victim = shooter_for(rules, question), target_for(rules, question)
    if question.mode == _RICOCHET:
        step = _ricochets(rules, combatant, victim, question)
        return Answer(_RICOCHET, question.shots, step, rules.endurance(victim.sheet))
    mode = _mode(rules, combatant, question)
    if mode.refusal:
        raise NotInTheseRules(mode.refusal)
    if question.shots > mode.most:
        raise NotInTheseRules(f"--shots can be at most {mode.most} for the {question.weapon} on {mode.name}")
    if question.feet > mode.reach and mode.shape is not Shape.MELEE:
        raise NotInTheseRules(f"{mode.name} with the {question.weapon} reaches only {mode.reach} ft")
    if mode.only_at:
        victim = replace(victim, conditions=(mode.only_at,))
    situation = Situation(combatant, mode, question.shots, question.feet, victim, question.cover)
    plain = attack_in(rules, situation)
    if question.mode != _SNIPE:
        return plain
    sniped = attack_in(rules, replace(situation, target=replace(victim, unready=True, unaware=True)))
    if sniped.step == plain.step:
        raise NotInTheseRules("an unaware target makes no difference")
    return replace(sniped, mode=_SNIPE)


def best_turn(rules: Rules, question: Question) -> Answer | None:
    """The mode and number of shots with the highest mean damage: the fair way to compare rulesets."""
    answers = (attack for _, attack in every_attack(rules, question))
    return max(answers, key=lambda one: (round(one.odds.mean_damage, 9), round(one.odds.drop, 9)), default=None)


def every_attack(rules: Rules, question: Question) -> Iterator[tuple[Mode, Answer]]:
    """With the question's weapon, in each mode and with each number of shots."""
    combatant, victim = replace(shooter_for(rules, question), tracking=False), target_for(rules, question)
    for mode in own_modes(rules, combatant):
        if not mode.refusal and not mode.run_up and (question.feet <= mode.reach or mode.shape is Shape.MELEE):
            for shots in [mode.most] if mode.shape is Shape.CONE else range(1, mode.most + 1):
                try:
                    attack = attack_in(rules, Situation(combatant, mode, shots, question.feet, victim, question.cover))
                except NotInTheseRules:
                    continue
                yield mode, attack


def target_for(rules: Rules, question: Question) -> Victim[Any]:
    return Victim(_sheet(rules, question.target, "--target"))


def modes_of(rules: Rules, weapon: str) -> list[str]:
    """The modes that can be asked about, if these rules have that weapon."""
    if weapon not in rules.stand_ins:
        return []
    return [*(mode.name for mode in own_modes(rules, shooter_for(rules, Question(weapon)))[1:]), _RICOCHET, _SNIPE]


def usual_ammo(rules: Rules, question: Question) -> str:
    """What the gun is loaded with when nothing is asked for. Empty where the rules do not say."""
    return rules.weapon(Loadout(question.weapon), _sheet(rules, question.shooter, "--shooter")).ammo


def attack_in(rules: Rules, situation: Situation[Any]) -> Answer:
    mode, victim = situation.mode, situation.target
    assert victim is not None
    step: Step
    if mode.shape is Shape.CONE:
        fired = rules.attack(replace(situation, target=None))[0].shots[0]
        step = Volley((replace(fired, step=each(rules.suppression(situation), fired.step)),))
    elif mode.shape is Shape.THROW:
        weapon = situation.shooter.arms.weapons[mode.weapon].name

        def landing(direction: object, feet: int, near_miss: bool) -> Step | None:
            return (
                rules.blast(BlastVictim(weapon, victim, feet, near_miss)) if feet <= rules.blast_feet(weapon) else None
            )

        step = thrown(rules, situation, landing)
    else:
        try:
            step = each(*rules.attack(situation))
        except Illegal as why:
            raise NotInTheseRules(str(why)) from why
    _refuse_huge_kept_rolls(step)
    return Answer(mode.name, situation.shots, _with_rules(rules, step, situation), rules.endurance(victim.sheet))


def _with_rules(rules: Rules, step: Step, situation: Situation[Any]) -> Step:
    try:
        return with_written_rules(rules, step, situation)
    except Illegal as why:
        raise NotInTheseRules(str(why)) from why


def _refuse_huge_kept_rolls(step: Step) -> None:
    """The rest of an attack is solved again for each total of dice that add to its roll, such as a deed die."""
    rolls = [part for part in walk(step) if isinstance(part, Roll)]
    added = {roll.plus.name for roll in rolls if roll.plus}
    for dice in (roll.dice for roll in rolls if roll.keep in added):
        if isinstance(dice, Dice | Expression) and distribution(dice).results[-1] > _MOST_KEPT:
            raise NotInTheseRules(f"{dice} is over the limit of {_MOST_KEPT} for dice that add to an attack roll")


def _ricochets(rules: Rules, combatant: Combatant[Any], victim: Victim[Any], question: Question) -> Step:
    """Fired in whichever mode puts the most bullets into the room."""
    settings, weapon = rules.shared.ricochet, combatant.arms.weapons[0]
    if not settings.enabled:
        raise NotInTheseRules("ricochets are switched off")
    strings = []
    for mode in own_modes(rules, combatant):
        if mode.shape is Shape.SHOT and not mode.refusal and question.shots <= mode.most:
            with suppress(Illegal):
                strings.append(each(*rules.attack(Situation(combatant, mode, question.shots, question.feet, None))))
    if not strings:
        raise NotInTheseRules(f"the {question.weapon} cannot fire {question.shots} shots in a turn")
    bullets = max(map(bullets_in, strings))
    count = bullets // settings.bullets_each * rules.bullet(weapon).bounces
    one = rules.unaimed("ricochet", weapon, victim, Cover.NONE)
    situation = Situation(combatant, own_modes(rules, combatant)[0], question.shots, question.feet, victim)
    return _with_rules(rules, Volley((Shot(0, bullets, each(*[one] * count)),)), situation)


def _mode(rules: Rules, combatant: Combatant[Any], question: Question) -> Mode:
    modes = {mode.name: mode for mode in own_modes(rules, combatant)}
    if not modes:
        raise NotInTheseRules(f"there is no attacking with the {question.weapon}")
    if question.mode in ("single", _SNIPE):
        # The plain attack comes first, whatever it is called.
        return next(iter(modes.values()))
    # A mode that offers several counts of rounds stands for the first of them.
    counts = [
        mode for mode in modes.values() if mode.rounds is not None and mode.name.rpartition("-")[0] == question.mode
    ]
    if question.mode not in modes and counts:
        return counts[0]
    if question.mode not in modes:
        raise NotInTheseRules(
            f"for the {question.weapon}, " + unknown("mode", question.mode, [*modes, _RICOCHET, _SNIPE])
        )
    return modes[question.mode]


def own_modes(rules: Rules, combatant: Combatant[Any]) -> list[Mode]:
    """A melee weapon's blow comes before any throw of it."""
    own = [mode for mode in rules.modes(combatant) if mode.weapon == 0]
    return sorted(own, key=lambda mode: mode.shape is not Shape.MELEE)


def shooter_for(rules: Rules, question: Question) -> Combatant[Any]:
    if question.weapon not in rules.stand_ins:
        raise NotInTheseRules(unknown("weapon", question.weapon, rules.stand_ins))
    sheet = _sheet(rules, question.shooter, "--shooter")
    try:
        weapons = [rules.weapon(Loadout(question.weapon, None, question.ammo, question.fittings), sheet)]
    except ValueError as unfit:
        raise NotInTheseRules(str(unfit)) from unfit
    # A mode that one gun does not offer may be one for a pair.
    for carried in (weapons, weapons * 2):
        combatant = Combatant(sheet, _arms(rules, sheet, carried), rules.fresh_turn(Victim(sheet)), tracking=True)
        if any(mode.name == question.mode for mode in rules.modes(combatant)):
            break
    else:
        combatant = replace(combatant, arms=_arms(rules, sheet, weapons))
    for _ in range(min(question.aim, MOST_AIMING)):
        aim = next((action for action in rules.actions(combatant) if action.kind is ActionKind.AIM), None)
        if aim is None:
            break
        combatant = replace(combatant, aim=aim.after.aim)
    return combatant


def _arms(rules: Rules, sheet: object, weapons: list[Weapon]) -> Arms:
    """A melee weapon is carried without fists, which the rules might otherwise pick over it."""
    arms = arms_for(rules, sheet, weapons)
    modes = rules.modes(Combatant(sheet, arms, rules.fresh_turn(Victim(sheet))))
    is_grenade = any(mode.shape is Shape.THROW for mode in modes)
    return arms if rules.capacity(weapons[0]) or is_grenade else Arms(tuple(weapons), 0)


def _sheet(rules: Rules, given: Table, option: str) -> object:
    """Stats that belong to other rulesets are passed over."""
    entry = check(ProfileEntry, {key: value for key, value in given.items() if key in PROFILE_KEYS}, option)
    if entry.armor not in rules.armors:
        raise NotInTheseRules(unknown("armor", entry.armor, rules.armors))
    stats = {key: value for key, value in given.items() if key in rules.stat_names}
    return sheet_of(rules, entry.profile(stats), option, "")
