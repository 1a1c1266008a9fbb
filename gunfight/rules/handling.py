"""Handling weapons, in the ways that several rulesets share: drawing, loading, throwing and striking."""

from collections.abc import Callable, Iterator
from typing import Any

from gunfight.data.names import counted, spoken
from gunfight.data.record import replace
from gunfight.engine.ruleset.offers import UNARMED, Action, Band, Combatant, Mode, stat_block
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import Turn, Weapon
from gunfight.rules.figures import Figures

STRIKE, HURL = "strike", "hurl"


def busy(turn: Turn, mode: str = "") -> str:
    """Return the reason why the fighter cannot act, or "" if they can.

    A fighter who has made only some of their attacks may go on, but only in the same `mode`.
    """
    if not turn.actions:
        return "This turn's action is spent."
    if turn.mode and turn.mode != mode:
        return f"The rest of this turn's attacks must be {turn.mode}."
    return ""


def cannot_fire(gun: Weapon, rounds: int = 1) -> str:
    """Return the reason why the gun cannot fire that many rounds, or "" if it can."""
    if gun.fault:
        return f"The {spoken(gun.name)} is {gun.fault}."
    if gun.loading:
        return f"The {spoken(gun.name)} is half reloaded."
    if rounds and not gun.loaded:
        return f"The {spoken(gun.name)} is empty."
    if gun.loaded < rounds:
        return f"That takes {rounds} rounds, and {gun.loaded} are loaded."
    return ""


def done_with(combatant: Combatant[Any], *, settled: bool = False) -> Combatant[Any]:
    """Return the fighter with no action or movement left, for rules in which any move comes before the action."""
    return replace(combatant, turn=replace(combatant.turn, inches=0, actions=0, settled=settled))


def turn_after_shots(combatant: Combatant[Any], mode: Mode, shots: int) -> Turn:
    """Return what is left of the turn after an attack: no movement, but any unused shots may go at another target."""
    turn = combatant.turn
    has_shots_left = mode.splits and shots < mode.most
    return replace(
        turn, inches=0, actions=1 if has_shots_left else 0, attacks=turn.attacks + shots, mode=mode.name, settled=True
    )


def draws(figures: Figures, combatant: Combatant[Any]) -> Iterator[Action]:
    """Offer a free action to draw each other gun.

    The list starts after the gun in hand, so a player who always takes the first offer cycles through them all.
    """
    arms = combatant.arms
    guns = [slot for slot, weapon in enumerate(arms.weapons) if figures.weapons[weapon.name].kind == "gun"]
    for slot in sorted(set(guns) - {arms.in_hand}, key=lambda slot: (slot - arms.in_hand) % len(arms.weapons)):
        name = arms.weapons[slot].name
        after = replace(combatant, arms=replace(arms, in_hand=slot), aim=0)
        yield Action(f"draw {name} ({slot + 1})", ActionKind.SWITCH, f"draws the {name}", after, busy(combatant.turn))


def reloads(combatant: Combatant[Any], capacity: int, *, turns: int = 1, most: int | None = None) -> Iterator[Action]:
    """Offer a reload with the kind of round that is in the gun, and one with each other kind that is carried.

    A reload takes `turns` turns and puts in at most `most` rounds. Rounds that are taken out are kept as spares.
    The actions cost nothing as they stand: the caller takes their cost off the turn.
    """
    gun = combatant.arms.held
    for ammo, spare in ((gun.ammo, gun.spare), *gun.other_ammo):
        changing = ammo != gun.ammo
        refusal = busy(combatant.turn) or (f"The {spoken(gun.name)} is {gun.fault}." if gun.fault else "")
        if gun.loaded >= capacity and not changing:
            refusal = refusal or f"The {spoken(gun.name)} is full."
        elif not spare:
            refusal = refusal or f"There are no more rounds for the {spoken(gun.name)}."
        name, deed, kind = "reload", f"reloads the {gun.name}", "round"
        if changing:
            name, deed, kind = f"reload {ammo}", f"{deed} with {ammo}", f"{ammo} round"
        after = _emptied_for(gun, ammo, spare) if changing else gun
        rounds = min(capacity - after.loaded, after.spare, most or capacity)
        if gun.loading + 1 < turns:
            after = replace(gun, loading=gun.loading + 1)
            deed = f"{deed}: turn {gun.loading + 1} of {turns}"
        else:
            after = replace(after, loaded=after.loaded + rounds, spare=after.spare - rounds, loading=0)
            if most:
                deed = f"loads {counted(rounds, kind)} into the {gun.name}"
        yield Action(name, ActionKind.RELOAD, deed, combatant.holding(after), refusal)


def second_move(figures: Figures, combatant: Combatant[Any], inches: int, refusal: str = "") -> Action:
    turn = combatant.turn
    after = replace(combatant, turn=replace(turn, inches=turn.inches + inches, actions=max(0, turn.actions - 1)), aim=0)
    moved = "A move is never split round an attack." if turn.attacks and turn.walked else ""
    is_a_step = 0 < turn.walked <= 12 * figures.opportunity.step_feet < inches
    if figures.opportunity.enabled and is_a_step and not turn.inches:
        moved = moved or "A careful step is the whole of the turn's move."
    return Action("run", ActionKind.RUN, "runs", after, busy(turn) or refusal or moved)


def throw_mode(
    figures: Figures, combatant: Combatant[Any], refusal: str, bands_of: Callable[[Weapon], tuple[Band, ...]]
) -> Iterator[Mode]:
    """Offer to throw a grenade, if the fighter has any. Its range bands end at the ruleset's longest throw."""
    weapons = combatant.arms.weapons
    if grenades := [slot for slot, weapon in enumerate(weapons) if figures.weapons[weapon.name].kind == "grenade"]:
        slot = next((slot for slot in grenades if weapons[slot].loaded), grenades[0])
        refusal = refusal or (cannot_fire(weapons[slot]) if weapons[slot].loaded else "No grenades are left.")
        bands = cut(bands_of(weapons[slot]), figures.throwing.feet, "throw")
        yield Mode("throw", Shape.THROW, slot, bands, refusal=refusal)


def blows_a_turn(combatant: Combatant[Any], usual: int = 1) -> int:
    """Return the attacks in the fighter's stat block, or else the weapon's usual number."""
    return stat_block(combatant.sheet).attacks or usual


def strike_modes(
    figures: Figures,
    combatant: Combatant[Any],
    refusal: str,
    worth: Callable[[Weapon], float],
    blows: Callable[[Weapon], int] = lambda weapon: 1,
    *,
    with_fists: bool = False,
) -> list[Mode]:
    """Offer a melee attack with each kind of weapon that is carried.

    The first is `strike`, with the weapon that is worth most over all of its blows. `worth` gives the value of one
    blow, and `blows` gives how many the weapon strikes in this turn. Everyone has fists, but they are offered beside a
    better weapon only if `with_fists` is set.
    """
    weapons, reach = combatant.arms.weapons, (Band("melee", figures.movement.reach_feet),)
    slots = [slot for slot, weapon in enumerate(weapons) if figures.weapons[weapon.name].can_strike(weapon)]
    if not slots:  # A house rule has made fists into something else.
        return [Mode(STRIKE, Shape.MELEE, len(weapons) - 1, reach, refusal="There is nothing to strike with.")]
    best, *others = sorted(slots, key=lambda slot: -worth(weapons[slot]) * blows(weapons[slot]))
    others = [slot for slot in others if with_fists or weapons[slot].name != UNARMED]
    modes = []
    for slot in best, *others:
        most = max(1, blows(weapons[slot]))
        modes.append(Mode(STRIKE, Shape.MELEE, slot, reach, most, most, refusal=refusal))
    return _told_apart(modes, weapons, label="{}")


def hurl_modes(
    figures: Figures, combatant: Combatant[Any], refusal: str, bands_of: Callable[[Weapon], tuple[Band, ...]]
) -> list[Mode]:
    """Offer to hurl each kind of weapon that is made for it, and is still carried. The first is `hurl`."""
    weapons = combatant.arms.weapons
    modes = [
        Mode(HURL, Shape.SHOT, slot, bands_of(weapon), refusal=refusal)
        for slot, weapon in enumerate(weapons)
        if (row := figures.weapons[weapon.name]).is_hurled and row.can_strike(weapon)
    ]
    return _told_apart(modes, weapons, label="hurl {}")


def with_blows_shared_out(strike: Mode, turn: Turn) -> Mode:
    """Return a melee attack whose blows may go at several targets, less those that have been struck."""
    left = max(1, strike.most - turn.attacks)
    return replace(strike, most=left, usual=left, splits=True, refusal=strike.refusal or busy(turn, strike.name))


def plain_name(mode: Mode) -> str:
    """Return a mode's name without the weapon: `strike` for `strike-knife`."""
    return mode.name.partition("-")[0] if mode.label else mode.name


def cut(bands: tuple[Band, ...], feet: int, name: str = "") -> tuple[Band, ...]:
    """Return the range bands made to end at `feet`. If they fall short of it, a band called `name` is added."""
    nearer = tuple(band for band in bands if band.feet < feet)
    last_name = next((band.name for band in bands if band.feet >= feet), name)
    return (*nearer, Band(last_name, feet))


def _told_apart(modes: list[Mode], weapons: tuple[Weapon, ...], label: str) -> list[Mode]:
    """Keep one mode for each kind of weapon. All but the first get its name after their own, as in `strike-knife`."""
    by_weapon: dict[str, Mode] = {}
    for mode in modes:
        by_weapon.setdefault(weapons[mode.weapon].name, mode)
    if len(by_weapon) < 2:
        return modes[:1]
    return [
        replace(mode, name=mode.name if mode is modes[0] else f"{mode.name}-{weapon}", label=label.format(weapon))
        for weapon, mode in by_weapon.items()
    ]


def _emptied_for(gun: Weapon, ammo: str, spare: int) -> Weapon:
    """Return the gun unloaded and ready for `ammo`, with its old rounds put among the other kinds carried."""
    others = [(kind, rounds) for kind, rounds in gun.other_ammo if kind != ammo]
    if gun.loaded + gun.spare:
        others.append((gun.ammo, gun.loaded + gun.spare))
    return replace(gun, ammo=ammo, loaded=0, spare=spare, other_ammo=tuple(others))
