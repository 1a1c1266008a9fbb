"""The ways that a fighter can attack under osr, and what each leaves of the turn."""

from collections.abc import Iterator

from gunfight.data.record import Record, replace
from gunfight.dice.expression import distribution
from gunfight.engine.ruleset.offers import ANY_RANGE, Band, Combatant, Mode
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Arms, Turn
from gunfight.rules.handling import (
    blows_a_turn,
    busy,
    cannot_fire,
    cut,
    strike_modes,
    throw_mode,
    turn_after_shots,
    with_blows_shared_out,
)
from gunfight.rules.osr.figures import OsrFigures, OsrWeapon
from gunfight.rules.osr.sheet import OsrSheet

_AKIMBO = "akimbo"
_MOST_FANNED = 20


class Pull(Record):
    """One pull of a trigger: the gun's slot, the rounds that it fires, and any penalty for fanning or two guns."""

    slot: int
    rounds: int
    penalty: tuple[str, int] = ("", 0)
    place: int = 0
    """With two guns, its number among all the pulls that both could make in a turn, from 1."""


def fire_of(mode: str) -> str:
    """Return a mode's kind of fire: `single`, `burst` or `auto`. Fanning and plain akimbo are single fire."""
    if mode.endswith("burst"):
        return "burst"
    if mode.endswith("auto"):
        return "auto"
    return "single"


def modes_for(figures: OsrFigures, combatant: Combatant[OsrSheet]) -> Iterator[Mode]:
    if (row := figures.weapons[combatant.arms.held.name]).kind == "gun":
        yield from _gun_modes(figures, combatant, row)
    yield from throw_mode(
        figures, combatant, busy(combatant.turn), lambda grenade: _bands(figures.weapons[grenade.name])
    )
    strikes = strike_modes(
        figures,
        combatant,
        "",
        worth=lambda weapon: distribution(figures.weapons[weapon.name].damage).mean,
        blows=lambda weapon: blows_a_turn(combatant, figures.weapons[weapon.name].rate),
    )
    yield from (with_blows_shared_out(strike, combatant.turn) for strike in strikes)


def pulls(figures: OsrFigures, combatant: Combatant[OsrSheet], mode: str) -> list[Pull]:
    """List the attacks that the fighter can still make in this mode and turn, as far as the loaded rounds allow."""
    arms, made = combatant.arms, combatant.turn.attacks
    if mode == "fan":
        shots = range(made, min(made + arms.held.loaded, _MOST_FANNED))
        return [Pull(arms.in_hand, 1, ("fanning", figures.fan.each * shot)) for shot in shots]
    hands = [(arms.in_hand, ("", 0))]
    if mode.startswith(_AKIMBO) and (off_hand := _off_hand(figures, arms)) is not None:
        main, off = figures.akimbo.hands if fire_of(mode) == "single" else figures.akimbo.automatic
        hands = [(arms.in_hand, ("main hand", main)), (off_hand, ("off hand", off))]
        made = combatant.turn.string  # An empty gun's pulls are passed over, so this may be more than the attacks.
    string, first = [], 1
    for slot, penalty in hands:
        weapon = arms.weapons[slot]
        row = figures.weapons[weapon.name]
        rounds = _rounds(figures, row, fire_of(mode))
        ready = 0 if weapon.fault and len(hands) > 1 else weapon.loaded // rounds
        places = range(max(first, made + 1), first + row.rate)[:ready]
        string += [Pull(slot, rounds, penalty, place) for place in places]
        first += row.rate
    return string


def after_attack(figures: OsrFigures, combatant: Combatant[OsrSheet], mode: Mode, shots: int) -> Turn:
    turn = turn_after_shots(combatant, mode, shots)
    if mode.name.startswith(_AKIMBO):
        return replace(turn, string=pulls(figures, combatant, mode.name)[shots - 1].place if turn.actions else 0)
    return turn


def _gun_modes(figures: OsrFigures, combatant: Combatant[OsrSheet], row: OsrWeapon) -> Iterator[Mode]:
    arms, bands = combatant.arms, _bands(row)
    names = [*row.fires, "fan"] if row.hammer else row.fires
    if (off_hand := _off_hand(figures, arms)) is not None:
        other = figures.weapons[arms.weapons[off_hand].name]
        names += [f"{_AKIMBO}-{fire}".removesuffix("-single") for fire in row.fires if fire in other.fires]
    for name in names:
        string = pulls(figures, combatant, name)
        rounds = _rounds(figures, row, fire_of(name))
        refusal = busy(combatant.turn, name) or cannot_fire(arms.held, rounds)
        own_bands = bands
        if name == "fan":
            own_bands = cut(bands, figures.fan.feet)
        elif name.startswith(_AKIMBO):
            own_bands = _bands_of_both(bands, other)
            if combatant.turn.string and string:  # The first gun may have run dry since it began.
                refusal = busy(combatant.turn, name)
            elif not any(pull.slot == off_hand for pull in string):
                refusal = refusal or "The other gun needs reloading."
        most = max(1, len(string))
        splits = figures.akimbo.splits or not name.startswith(_AKIMBO)
        yield Mode(name, Shape.SHOT, arms.in_hand, own_bands, most, most, splits, refusal=refusal)
    if row.auto and figures.suppression.enabled:
        cone = figures.suppression
        moved = "Suppression takes the whole turn." if combatant.turn.walked and not cone.after_moving else ""
        refusal = busy(combatant.turn) or cannot_fire(arms.held, cone.rounds) or moved
        yield Mode("suppress", Shape.CONE, arms.in_hand, bands[:1], degrees=cone.degrees, refusal=refusal)


def _bands(row: OsrWeapon) -> tuple[Band, ...]:
    if not row.has_range:
        return ()
    return Band("normal", row.range[0]), Band("far", row.range[1]), Band("beyond far", ANY_RANGE)


def _rounds(figures: OsrFigures, row: OsrWeapon, fire: str) -> int:
    return {"single": 1, "burst": row.burst, "auto": figures.auto.rounds}[fire]


def _off_hand(figures: OsrFigures, arms: Arms) -> int | None:
    """Return the slot of a second handgun, if the gun in hand is a handgun too."""
    handguns = [slot for slot, weapon in enumerate(arms.weapons) if figures.weapons[weapon.name].is_a_handgun]
    if arms.in_hand not in handguns:
        return None
    return next((slot for slot in handguns if slot != arms.in_hand), None)


def _bands_of_both(bands: tuple[Band, ...], other: OsrWeapon) -> tuple[Band, ...]:
    """Split the bands at the other gun's ranges too, since the odds of a pair change wherever either gun's do."""
    ends = sorted({*(band.feet for band in bands), *other.range})
    return tuple(cut(bands, feet)[-1] for feet in ends)
