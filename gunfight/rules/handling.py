"""Handling weapons, in the ways that several rulesets share: drawing, loading, throwing and striking."""

from collections.abc import Callable, Iterator
from typing import Any

from gunfight.data.names import counted, spoken
from gunfight.data.record import replace
from gunfight.engine.ruleset.offers import Action, Band, Combatant, Mode
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import Turn, Weapon
from gunfight.rules.figures import Figures


def busy(turn: Turn, mode: str = "") -> str:
    """Why no attack or action can be begun. A string of attacks that was split goes on in its own mode."""
    if not turn.actions:
        return "This turn's action is spent."
    if turn.mode and turn.mode != mode:
        return f"The rest of this turn's attacks must be {turn.mode}."
    return ""


def cannot_fire(gun: Weapon, rounds: int = 1) -> str:
    if gun.fault:
        return f"The {spoken(gun.name)} is {gun.fault}."
    if gun.loading:
        return f"The {spoken(gun.name)} is half reloaded."
    if rounds and not gun.loaded:
        return f"The {spoken(gun.name)} is empty."
    return f"That takes {rounds} rounds, and {gun.loaded} are loaded." if gun.loaded < rounds else ""


def done_with(combatant: Combatant[Any], *, settled: bool = False) -> Combatant[Any]:
    """After the turn's one action, where the move comes first."""
    return replace(combatant, turn=replace(combatant.turn, inches=0, actions=0, settled=settled))


def turn_after_shots(combatant: Combatant[Any], mode: Mode, shots: int) -> Turn:
    """The move comes first, so none is left. Attacks that were not made may go at another target."""
    turn, more = combatant.turn, mode.splits and shots < mode.most
    return replace(turn, inches=0, actions=int(more), attacks=turn.attacks + shots, mode=mode.name, settled=True)


def draws(figures: Figures, combatant: Combatant[Any]) -> Iterator[Action]:
    """Free, and listed from the one after the gun in hand, so that always taking the first goes round them all."""
    arms = combatant.arms
    guns = [slot for slot, weapon in enumerate(arms.weapons) if figures.weapons[weapon.name].kind == "gun"]
    for slot in sorted(set(guns) - {arms.in_hand}, key=lambda slot: (slot - arms.in_hand) % len(arms.weapons)):
        name, after = arms.weapons[slot].name, replace(combatant, arms=replace(arms, in_hand=slot), aim=0)
        yield Action(f"draw {name} ({slot + 1})", ActionKind.SWITCH, f"draws the {name}", after, busy(combatant.turn))


def reloads(combatant: Combatant[Any], capacity: int, *, turns: int = 1, most: int | None = None) -> Iterator[Action]:
    """One for the kind of round that is loaded, and one for each other kind carried. They leave the turn as it is.

    Rounds that are taken out are never lost.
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
        after = _swapped(gun, ammo, spare) if changing else gun
        rounds = min(capacity - after.loaded, after.spare, most or capacity)
        if gun.loading + 1 < turns:
            after, deed = replace(gun, loading=gun.loading + 1), f"{deed}: turn {gun.loading + 1} of {turns}"
        else:
            after = replace(after, loaded=after.loaded + rounds, spare=after.spare - rounds, loading=0)
            if most:
                deed = f"loads {counted(rounds, kind)} into the {gun.name}"
        yield Action(name, ActionKind.RELOAD, deed, combatant.holding(after), refusal)


def second_move(combatant: Combatant[Any], inches: int, refusal: str = "") -> Action:
    turn = combatant.turn
    after = replace(combatant, turn=replace(turn, inches=turn.inches + inches, actions=max(0, turn.actions - 1)), aim=0)
    moved = "A move is never split round an attack." if turn.attacks and turn.walked else ""
    return Action("run", ActionKind.RUN, "runs", after, busy(turn) or refusal or moved)


def throw_mode(
    figures: Figures, combatant: Combatant[Any], refusal: str, bands_of: Callable[[Weapon], tuple[Band, ...]]
) -> Iterator[Mode]:
    """Whatever a grenade's own range bands are, it can be thrown as far as any other."""
    weapons = combatant.arms.weapons
    if grenades := [slot for slot, weapon in enumerate(weapons) if figures.weapons[weapon.name].kind == "grenade"]:
        slot = next((slot for slot in grenades if weapons[slot].loaded), grenades[0])
        refusal = refusal or ("" if weapons[slot].loaded else "No grenades are left.")
        bands = cut(bands_of(weapons[slot]), figures.throwing.feet, "throw")
        yield Mode("throw", Shape.THROW, slot, bands, refusal=refusal)


def strike_mode(
    figures: Figures,
    combatant: Combatant[Any],
    refusal: str,
    worth: Callable[[Weapon], float],
    blows: Callable[[Weapon], int] = lambda weapon: 1,
) -> Mode:
    """With whichever melee weapon is worth most over all of its blows. Everyone has fists.

    `worth` is that of one blow, and `blows` is how many the weapon can still strike in this turn.
    """
    weapons = combatant.arms.weapons
    blades = [slot for slot, weapon in enumerate(weapons) if figures.weapons[weapon.name].kind == "melee"]
    reach = Band("melee", figures.movement.reach_feet)
    if not blades:  # A house rule has made fists into something else.
        return Mode("strike", Shape.MELEE, len(weapons) - 1, (reach,), refusal="There is nothing to strike with.")
    slot = max(blades, key=lambda slot: worth(weapons[slot]) * blows(weapons[slot]))
    most = max(1, blows(weapons[slot]))
    return Mode("strike", Shape.MELEE, slot, (reach,), most, most, refusal=refusal)


def cut(bands: tuple[Band, ...], feet: int, name: str = "") -> tuple[Band, ...]:
    """The same bands, ending at `feet`."""
    nearer = tuple(band for band in bands if band.feet < feet)
    return (*nearer, Band(next((band.name for band in bands if band.feet >= feet), name), feet))


def _swapped(gun: Weapon, ammo: str, spare: int) -> Weapon:
    others = [(kind, rounds) for kind, rounds in gun.other_ammo if kind != ammo]
    if gun.loaded + gun.spare:
        others.append((gun.ammo, gun.loaded + gun.spare))
    return replace(gun, ammo=ammo, loaded=0, spare=spare, other_ammo=tuple(others))
