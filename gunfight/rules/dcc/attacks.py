"""The attack rolls of dcc: strings of shots down the dice chain, autofire, energy weapons, missiles and blows."""

from gunfight.data.record import Record, replace
from gunfight.dice.expression import D20, Dice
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
from gunfight.rules.dcc.sheet import STUNNED, DccSheet, is_helpless, stepped, suffered
from gunfight.rules.rolls import one_of, one_pull, save, save_for_half, to_hit

_DEED, _SPRAY = "deed die", "autofire"
_SMALLEST_CRITICAL_DIE = 20


def attack(figures: DccFigures, situation: Situation[DccSheet]) -> tuple[Volley, ...]:
    mode, gun = situation.mode, situation.weapon
    if mode.shape is Shape.CONE:
        return one_pull(mode, figures.suppression.rounds)
    setting = setting_of(figures, situation)
    bullets = 0 if mode.shape is Shape.MELEE else figures.auto.rounds if mode.name == "auto" else 1
    drain = 0 if gun.ammo == "q-cell" else setting.drain * bullets
    steps = [_Attack(figures, situation, setting, place).step() for place in range(situation.shots)]
    return (Volley(tuple(Shot(mode.weapon, bullets, step, drain) for step in steps)),)


def throw(figures: DccFigures, situation: Situation[DccSheet], hit: Step, miss: Step | None) -> Step:
    """A grenade takes penalties for range only if its row gives one."""
    sheet, row = situation.shooter.sheet, figures.weapons[situation.weapon.name]
    ranges = row.ranges if row.kind == "grenade" and row.gives("range") else ()
    band = sum(situation.feet > end for end in ranges[:2])
    wounds = ((name, condition.attack) for name, condition in suffered(figures, situation.shooter.conditions))
    medium = "medium range", figures.range.medium * (band == 1)
    bonuses = modifiers(("attack", sheet.attack), ("agility", sheet.agility_to_hit), medium, *wounds)
    die = stepped(D20, -figures.range.long_steps * (band == 2))
    return with_deed(sheet, to_hit("throw", bonuses, figures.throwing.ac, hit, miss, dice=die))


def with_deed(sheet: DccSheet, roll: Roll) -> Roll:
    """A warrior rolls a die in place of an attack bonus."""
    deed = Outcome("", replace(roll, plus=Kept(_DEED)), success=True)
    return Roll(_DEED, RollKind.TABLE, sheet.deed, (deed,), keep=_DEED) if sheet.deed.count else roll


def setting_of(figures: DccFigures, situation: Situation[DccSheet]) -> Setting:
    """A weapon with no settings has just the one."""
    row = figures.weapons[situation.weapon.name]
    plain = Setting.model_construct(name="", drain=1, damage=row.damage, stun=None, kill=None)
    return next((setting for setting in row.gun_settings if setting.name == situation.mode.name), plain)


def guard(figures: DccFigures, victim: Victim[DccSheet], cover: Cover) -> tuple[Modifiers, Modifiers]:
    """What cover and their state take off the attack, and what they add to AC."""
    hard = cover >= Cover.HALF and figures.optional.cover
    name = f"{cover.word} cover"
    off = modifiers(
        (name, figures.cover.soft * (bool(cover) and not hard)), ("prone", figures.cover.prone * victim.down)
    )
    wounds = [(name, condition.ac) for name, condition in suffered(figures, victim.conditions)]
    return off, modifiers((name, getattr(figures.cover, cover.word) if hard else 0), *wounds)


class _Attack(Record):
    figures: DccFigures
    situation: Situation[DccSheet]
    setting: Setting
    place: int
    """How many shots of this action came before it."""

    def step(self) -> Step | None:
        situation = self.situation
        roll = with_deed(situation.shooter.sheet, self._autofire() if situation.mode.name == "auto" else self._aimed())
        return each(roll, *self._used_up()) if not self.place else roll

    @property
    def _aiming(self) -> bool:
        shooter = self.situation.shooter
        first = not self.place and not shooter.turn.attacks
        return bool(shooter.aim) and first and self.situation.mode.weapon == shooter.arms.in_hand

    @property
    def _dice(self) -> Dice:
        figures, situation = self.figures, self.situation
        sheet, row = situation.shooter.sheet, figures.weapons[situation.weapon.name]
        dice = row.backstab if row.backstab and self._is_backstab else self.setting.damage
        duel = situation.shooter.turn.opening is Opening.DUEL and sheet.duelist and figures.optional.duel
        return stepped(_times(dice, max(1, sheet.level) if duel else 1), figures.aim.damage_steps * self._aiming)

    @property
    def _is_backstab(self) -> bool:
        target, row = self.situation.target, self.figures.weapons[self.situation.weapon.name]
        return bool(target and target.unaware and self.situation.shooter.sheet.backstab and not row.is_firearm)

    def _action_die(self) -> Dice:
        """Every step is summed before the die stops at either end of the chain."""
        figures, situation = self.figures, self.situation
        shooter, row, target = situation.shooter, figures.weapons[situation.weapon.name], situation.target
        long = situation.mode.shape is Shape.SHOT and bool(row.ranges) and situation.feet > row.ranges[1]
        steps = figures.aim.attack_steps * self._aiming - self.place - figures.range.long_steps * long
        steps -= figures.fighter.novice_steps * (shooter.sheet.novice and row.is_firearm)
        steps += bool(target and is_helpless(figures, target.conditions))
        dice = shooter.sheet.action_dice
        used = 0 if shooter.turn.opening is Opening.DUEL else max(0, len(dice) - shooter.turn.actions)
        return stepped(Dice(1, dice[used % len(dice)]), steps)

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
            ("medium range", figures.range.medium * medium),
            ("into melee", figures.melee.into * bool(situation.melee)),
            *state,
        )

    def _used_up(self) -> list[Step]:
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
        target, melee = situation.target, situation.mode.shape is Shape.MELEE
        if target is None:
            return self._at_nobody("shot")
        off, defenses = guard(figures, target, situation.cover)
        if melee:
            off = _negated(off)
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
        rule, against = "strike" if melee else "shot", target.sheet.ac + total(defenses)
        return Roll(rule, RollKind.ATTACK, die, outcomes, self._bonuses() + off, against, defenses=defenses)

    def _threat(self, target: Victim[DccSheet]) -> int:
        figures, shooter = self.figures, self.situation.shooter
        row = figures.weapons[self.situation.weapon.name]
        surprise = figures.optional.surprise and (target.unaware or shooter.turn.opening is Opening.SURPRISE)
        return shooter.sheet.threat + figures.surprise.threat * (surprise and row.is_firearm and not row.automatic)

    def _hit(self, victim: Victim[DccSheet], *, critical: bool = False) -> Step:
        """Only firearms have a table. Any other critical is one more die."""
        figures, setting, sheet = self.figures, self.setting, self.situation.shooter.sheet
        melee, dice = self.situation.mode.shape is Shape.MELEE, self._dice
        deed = Kept(_DEED) if sheet.deed.count and dice.count else None
        strength = modifiers(("strength", sheet.strength * melee))
        harm = Harm("strike" if melee else "shot", (dice,), strength, deed, least=int(setting.stun is None))
        wound: Step = harm
        if critical and figures.weapons[self.situation.weapon.name].is_firearm:
            wound = tables.critical(figures, sheet, victim.sheet, harm)
        elif critical:
            wound = replace(harm, dice=(dice, replace(dice, count=min(1, dice.count), bonus=0)))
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
        """One roll against everyone in the square, one roll for damage, and a save each."""
        figures, situation, die = self.figures, self.situation, self._action_die()
        aimed_at = [Bystander(TARGET, situation.target, cover=situation.cover)] if situation.target else []
        if not (caught := [*aimed_at, *situation.crowd]):
            return self._at_nobody(_SPRAY)
        guards = [guard(figures, who.victim, who.cover) for who in caught]
        needs = [one.victim.sheet.ac + total(on) - total(off) for one, (off, on) in zip(caught, guards, strict=True)]

        def spray(count: int, reached: int) -> Step:
            struck = [self._sprayed(who) for who, need in zip(caught, needs, strict=True) if need <= reached]
            deed = Kept(_DEED) if situation.shooter.sheet.deed.count else None
            outcome = Outcome("", each(*struck), success=True)
            return Roll(_SPRAY, RollKind.TABLE, _times(self._dice, count), (outcome,), keep=_SPRAY, plus=deed)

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
        off, adds = guards[0]
        defenses = adds + _negated(off)
        outcomes = self._fumbled(), top, *hits, Outcome("miss", situation.on_miss)
        return Roll(_SPRAY, RollKind.ATTACK, die, outcomes, self._bonuses(), needs[0], defenses=defenses)

    def _at_nobody(self, rule: str) -> Roll:
        """The die still tells whether the gun fumbles."""
        outcomes = self._fumbled(), Outcome("it fires", self.situation.on_miss)
        return Roll(rule, RollKind.TABLE, self._action_die(), outcomes)

    def _sprayed(self, caught: Bystander[DccSheet]) -> Step:
        harm, reflex = Harm(_SPRAY, (), plus=Kept(_SPRAY)), modifiers(("reflex", caught.victim.sheet.ref))
        step = save_for_half(self.figures.auto.dc, harm, reflex)
        return step if caught.fighter == TARGET else On(caught.fighter, step)


def _negated(parts: Modifiers) -> Modifiers:
    return tuple(replace(part, value=-part.value) for part in parts)


def _times(dice: Dice, count: int) -> Dice:
    return replace(dice, count=dice.count * count, bonus=dice.bonus * count)
