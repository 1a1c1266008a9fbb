"""The attack rolls of dcc: strings of shots down the dice chain, autofire, energy weapons, missiles and blows."""

from gunfight.data.record import Record, replace
from gunfight.dice.expression import D20, AnyDice, Dice, is_rolled, multiplied, one_die_of
from gunfight.dice.modifiers import Modifiers, modifiers, total
from gunfight.engine.attack.tree import (
    SHOOTER,
    TARGET,
    Cure,
    Drop,
    Harm,
    Kept,
    On,
    Outcome,
    Roll,
    Shot,
    Step,
    Volley,
    at_least,
    chance,
    each,
)
from gunfight.engine.ruleset.offers import Bystander, Situation, Victim
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.events import RollKind
from gunfight.engine.state.world import Opening
from gunfight.grid.terrain import Cover
from gunfight.rules.dcc import tables
from gunfight.rules.dcc.figures import DccFigures, Setting
from gunfight.rules.dcc.offers import about_to_use
from gunfight.rules.dcc.sheet import STUNNED, DccSheet, along_the_chain, is_helpless, stepped, suffered
from gunfight.rules.rolls import one_of, one_pull, save, save_for_half, to_hit

_DEED, _SPRAY = "deed die", "autofire"
_SMALLEST_CRITICAL_DIE = 20


def attack(figures: DccFigures, situation: Situation[DccSheet]) -> tuple[Volley, ...]:
    mode, gun = situation.mode, situation.weapon
    situation = replace(situation, shooter=about_to_use(situation.shooter, mode.name))
    if mode.shape is Shape.CONE:
        return one_pull(mode, figures.suppression.rounds)
    setting = setting_of(figures, situation)
    if mode.shape is Shape.MELEE:
        bullets = 0
    elif mode.name == "auto":
        bullets = figures.auto_rounds(gun.name)
    else:
        bullets = 1
    drain = 0 if gun.ammo == "q-cell" else setting.drain * bullets
    steps = [_Attack(figures, situation, setting, place).step() for place in range(situation.shots)]
    return (Volley(tuple(Shot(mode.weapon, bullets, step, drain) for step in steps)),)


def throw(figures: DccFigures, situation: Situation[DccSheet], hit: Step, miss: Step | None) -> Step:
    """A grenade takes penalties for range only if its row gives one."""
    sheet, row = situation.shooter.sheet, figures.weapons[situation.weapon.name]
    ranges = row.ranges if row.kind == "grenade" and row.gives("range") else ()
    band = sum(situation.feet > end for end in ranges[:2])
    wounds = ((name, condition.attack) for name, condition in suffered(figures, situation.shooter.conditions))
    medium = "medium range", figures.range.medium if band == 1 else 0
    bonuses = modifiers(("attack", sheet.attack), ("agility", sheet.agility_to_hit), medium, *wounds)
    die = Dice(1, along_the_chain(D20.sides, -figures.range.long_steps if band == 2 else 0))
    return with_deed(sheet, to_hit("throw", bonuses, figures.throwing.ac, hit, miss, dice=die))


def with_deed(sheet: DccSheet, roll: Roll) -> Roll:
    """A warrior rolls a die in place of an attack bonus."""
    deed = Outcome("", replace(roll, plus=Kept(_DEED)), success=True)
    return Roll(_DEED, RollKind.TABLE, sheet.deed, (deed,), keep=_DEED) if is_rolled(sheet.deed) else roll


def setting_of(figures: DccFigures, situation: Situation[DccSheet]) -> Setting:
    """Return the energy weapon's setting that this attack uses, or a plain one for a weapon that has no settings."""
    row = figures.weapons[situation.weapon.name]
    plain = Setting.model_construct(name="", drain=1, damage=row.damage, stun=None, kill=None)
    return next((setting for setting in row.gun_settings if setting.name == situation.mode.name), plain)


def guard(figures: DccFigures, victim: Victim[DccSheet], cover: Cover) -> tuple[Modifiers, Modifiers]:
    """Return what the victim's cover and conditions do: the modifiers to the attack roll, then those to their AC."""
    hard = cover >= Cover.HALF and figures.optional.cover
    name = f"{cover.word} cover"
    penalties = modifiers(
        (name, figures.cover.soft if cover and not hard else 0),
        ("prone", figures.cover.prone if victim.down else 0),
    )
    wounds = [(name, condition.ac) for name, condition in suffered(figures, victim.conditions)]
    return penalties, modifiers((name, getattr(figures.cover, cover.word) if hard else 0), *wounds)


class _Attack(Record):
    """Builds the roll for one shot or blow of an action."""

    figures: DccFigures
    situation: Situation[DccSheet]
    setting: Setting
    place: int
    """How many shots of this attack came before it. Others of its string may have gone at another target."""

    def step(self) -> Step | None:
        situation = self.situation
        roll = with_deed(situation.shooter.sheet, self._autofire() if situation.mode.name == "auto" else self._aimed())
        return roll if self.place else each(roll, *self._used_up())

    @property
    def _aiming(self) -> bool:
        shooter = self.situation.shooter
        first = not self.place and not shooter.turn.attacks
        return bool(shooter.aim) and first and self.situation.mode.weapon == shooter.arms.in_hand

    @property
    def _dice(self) -> AnyDice:
        figures, situation = self.figures, self.situation
        sheet, row = situation.shooter.sheet, figures.weapons[situation.weapon.name]
        dice = row.backstab if row.backstab and self._is_backstab else self.setting.damage
        duel = situation.shooter.turn.opening is Opening.DUEL and sheet.duelist and figures.optional.duel
        return stepped(
            multiplied(dice, max(1, sheet.level) if duel else 1), figures.aim.damage_steps if self._aiming else 0
        )

    @property
    def _is_backstab(self) -> bool:
        target, row = self.situation.target, self.figures.weapons[self.situation.weapon.name]
        return bool(target and target.unaware and self.situation.shooter.sheet.backstab and not row.is_firearm)

    def _action_die(self) -> Dice:
        """Return the die to attack with. Steps up and down the dice chain are added together before the die moves."""
        figures, situation = self.figures, self.situation
        shooter, row, target = situation.shooter, figures.weapons[situation.weapon.name], situation.target
        long = situation.mode.shape is Shape.SHOT and bool(row.ranges) and situation.feet > row.ranges[1]
        steps = (figures.aim.attack_steps if self._aiming else 0) - shooter.turn.string - self.place
        if long:
            steps -= figures.range.long_steps
        if shooter.sheet.novice and row.is_firearm:
            steps -= figures.fighter.novice_steps
        if target and is_helpless(figures, target.conditions):
            steps += 1
        dice = shooter.sheet.action_dice
        used = 0 if shooter.turn.opening is Opening.DUEL else max(0, len(dice) - shooter.turn.actions)
        return Dice(1, along_the_chain(dice[used % len(dice)], steps))

    def _bonuses(self) -> Modifiers:
        figures, situation = self.figures, self.situation
        sheet, row = situation.shooter.sheet, figures.weapons[situation.weapon.name]
        wounds = suffered(figures, situation.shooter.conditions)
        state = [(name, condition.attack) for name, condition in wounds if not (condition.once and self.place)]
        if situation.mode.shape is Shape.MELEE:
            return modifiers(("attack", sheet.attack), ("strength", sheet.strength_to_hit), *state)
        medium = bool(row.ranges) and row.ranges[0] < situation.feet <= row.ranges[1]
        return modifiers(
            ("attack", sheet.attack),
            ("agility", sheet.agility_to_hit),
            ("medium range", figures.range.medium if medium else 0),
            ("into melee", figures.melee.into if situation.melee else 0),
            *state,
        )

    def _used_up(self) -> list[Step]:
        """List the steps that end any condition, the shooter's or the target's, that lasts for one attack."""
        shooter, target = self.situation.shooter, self.situation.target
        own = [On(SHOOTER, Cure(name)) for name, c in suffered(self.figures, shooter.conditions) if c.once and c.attack]
        theirs = suffered(self.figures, target.conditions if target else ())
        return [*own, *(Cure(name) for name, condition in theirs if condition.once and condition.ac)]

    def _fumbled(self) -> Outcome:
        if not self.figures.weapons[self.situation.weapon.name].is_firearm:
            return Outcome("natural 1", self.situation.on_miss, faces=(1, 1))
        return Outcome("fumble", tables.fumble(self.figures, self.situation, self.setting.damage), faces=(1, 1))

    def _aimed(self) -> Roll:
        figures, situation, die = self.figures, self.situation, self._action_die()
        target = situation.target
        melee = situation.mode.shape is Shape.MELEE
        if target is None:
            return self._at_nobody("shot")
        penalties, defenses = guard(figures, target, situation.cover)
        if melee:
            penalties = _negated(penalties)
        plain, critical = self._hit(target), self._hit(target, critical=True)
        faces = self._threat(target) if die.sides >= _SMALLEST_CRITICAL_DIE else 0
        top = critical if faces or self._is_backstab else plain
        outcomes = (
            self._fumbled(),
            Outcome("critical hit" if top is critical else "top face", top, faces=(die.sides, die.sides), success=True),
            Outcome(
                "critical hit", critical, faces=(die.sides - faces + 1, die.sides), margin=at_least(0), success=True
            ),
            Outcome("hit", critical if self._is_backstab else plain, margin=at_least(0), success=True),
            Outcome("miss", each(self._into_melee(), situation.on_miss)),
        )
        rule = "strike" if melee else "shot"
        against = target.sheet.ac + total(defenses)
        return Roll(rule, RollKind.ATTACK, die, outcomes, self._bonuses() + penalties, against, defenses=defenses)

    def _threat(self, target: Victim[DccSheet]) -> int:
        """Return how many of the die's top faces make a critical hit."""
        figures, shooter = self.figures, self.situation.shooter
        row = figures.weapons[self.situation.weapon.name]
        surprise = figures.optional.surprise and (target.unaware or shooter.turn.opening is Opening.SURPRISE)
        return shooter.sheet.threat + (
            figures.surprise.threat if surprise and row.is_firearm and not row.automatic else 0
        )

    def _hit(self, victim: Victim[DccSheet], *, critical: bool = False) -> Step:
        """Build the damage of a hit. A firearm's critical rolls on the table, and any other adds one die."""
        figures, setting, sheet = self.figures, self.setting, self.situation.shooter.sheet
        melee = self.situation.mode.shape is Shape.MELEE
        dice = self._dice
        deed = Kept(_DEED) if is_rolled(sheet.deed) and is_rolled(dice) else None
        strength = modifiers(("strength", sheet.strength if melee else 0))
        harm = Harm("strike" if melee else "shot", (dice,), strength, deed, least=int(setting.stun is None))
        wound: Step = harm
        if critical and figures.weapons[self.situation.weapon.name].is_firearm:
            wound = tables.critical(figures, sheet, victim.sheet, harm)
        elif critical:
            wound = replace(harm, dice=(dice, one_die_of(dice)))
        fortitude = modifiers(("fortitude", victim.sheet.fort))
        if setting.stun is not None:
            stun = tables.inflict(figures, STUNNED, stuns=True)
            wound = each(wound, save("stun", setting.stun, stun, None, fortitude))
        if setting.kill is not None:
            gone = each(Harm("disintegrate", (), least=0), Drop("dead"))
            return save("disintegrate", setting.kill, gone, wound, fortitude)
        return wound

    def _into_melee(self) -> Step | None:
        """A miss may turn into a new attack on one of the friends who are fighting the target."""
        if not (friends := [other for other in self.situation.melee if other.ally]):
            return None
        rule, bonuses = "into melee", self._bonuses()
        harm = Harm(rule, (self._dice,))
        attacks = [On(friend.fighter, to_hit(rule, bonuses, friend.victim.sheet.ac, harm)) for friend in friends]
        return chance(rule, self.figures.melee.stray_percent, one_of(rule, attacks))

    def _autofire(self) -> Roll:
        """One attack roll is compared with every AC in the square. Those hit share a damage roll, and each may save."""
        figures, situation, die = self.figures, self.situation, self._action_die()
        aimed_at = [Bystander(TARGET, situation.target, cover=situation.cover)] if situation.target else []
        if not (caught := [*aimed_at, *situation.crowd]):
            return self._at_nobody(_SPRAY)
        guards = [guard(figures, who.victim, who.cover) for who in caught]
        needs = [
            one.victim.sheet.ac + total(on) - total(penalties)
            for one, (penalties, on) in zip(caught, guards, strict=True)
        ]

        def spray(count: int, reached: int) -> Step:
            struck = [self._sprayed(who) for who, need in zip(caught, needs, strict=True) if need <= reached]
            deed = Kept(_DEED) if is_rolled(situation.shooter.sheet.deed) else None
            outcome = Outcome("", each(*struck), success=True)
            return Roll(_SPRAY, RollKind.TABLE, multiplied(self._dice, count), (outcome,), keep=_SPRAY, plus=deed)

        critical = die.sides >= _SMALLEST_CRITICAL_DIE
        everyone = spray(figures.auto.critical_dice if critical else figures.auto.dice, max(needs))
        hits = [
            Outcome(
                f"hits AC {need}",
                spray(figures.auto.dice, need),
                margin=at_least(need - needs[0]),
                success=need >= needs[0],
            )
            for need in sorted(set(needs), reverse=True)
        ]
        top = Outcome("critical hit" if critical else "top face", everyone, faces=(die.sides, die.sides), success=True)
        penalties, adds = guards[0]
        defenses = adds + _negated(penalties)
        outcomes = self._fumbled(), top, *hits, Outcome("miss", situation.on_miss)
        return Roll(_SPRAY, RollKind.ATTACK, die, outcomes, self._bonuses(), needs[0], defenses=defenses)

    def _at_nobody(self, rule: str) -> Roll:
        """A shot at an empty cell is still rolled, to see whether the gun fumbles."""
        outcomes = self._fumbled(), Outcome("it fires", self.situation.on_miss)
        return Roll(rule, RollKind.TABLE, self._action_die(), outcomes)

    def _sprayed(self, caught: Bystander[DccSheet]) -> Step:
        harm = Harm(_SPRAY, (), plus=Kept(_SPRAY))
        reflex = modifiers(("reflex", caught.victim.sheet.ref))
        step = save_for_half(self.figures.auto.dc, harm, reflex)
        return step if caught.fighter == TARGET else On(caught.fighter, step)


def _negated(parts: Modifiers) -> Modifiers:
    return tuple(replace(part, value=-part.value) for part in parts)
