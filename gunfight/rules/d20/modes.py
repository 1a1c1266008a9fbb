"""The ways to attack under d20. `single`, `burst` and `auto` differ only in how many shots they offer."""

from collections.abc import Iterator
from functools import lru_cache

from gunfight.data.names import spoken
from gunfight.data.record import replace
from gunfight.dice.expression import distribution
from gunfight.engine.ruleset.offers import UNARMED, Band, Combatant, Mode, Spread
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Turn, Weapon
from gunfight.rules.d20.figures import D20Figures, D20Weapon
from gunfight.rules.d20.sheet import STUNNED, D20Sheet, is_disabled, speed_of
from gunfight.rules.d20.wounds import dice_of
from gunfight.rules.handling import (
    blows_a_turn,
    busy,
    cannot_fire,
    cut,
    strike_modes,
    throw_mode,
    with_blows_shared_out,
)

FLOOR_SHOT, SPLIT, CHARGE, COUP_DE_GRACE = "floor-shot", "split", "charge", "coup-de-grace"

_USUAL_BURST = 3
_LONG_COUNTS = 8, 10, 12, 15, 20, 30
_FEATS = {"pistol": "pistol-use", "rifle": "rifle-use", "automatic": "automatic-weapon-use"}


def modes_for(figures: D20Figures, combatant: Combatant[D20Sheet]) -> Iterator[Mode]:
    standard = no_standard_action(figures, combatant)
    if figures.weapons[combatant.arms.held.name].kind == "gun":
        yield from _gun_modes(figures, combatant)
    yield from throw_mode(figures, combatant, standard, lambda grenade: _throwing_bands(figures, grenade))
    strikes = _strikes(figures, combatant)
    yield from strikes
    if figures.weapons[combatant.arms.weapons[strikes[0].weapon].name].kind == "melee":
        yield from _charge(figures, combatant, strikes[0])
        yield from _coup_de_grace(figures, combatant, strikes[0])


def declared_shots(turn: Turn) -> int:
    """Return the size of the volley that is being split in this turn, or 0 if none is."""
    name, _, count = turn.mode.partition("-")
    return int(count) if name == SPLIT and count.isdigit() else 0


def no_run(combatant: Combatant[D20Sheet]) -> str:
    """Return the reason why the fighter cannot charge or sprint, or "" if they can."""
    if combatant.turn.walked or is_partial(combatant):
        return busy(combatant.turn) or "That takes the whole of a full round, with no other move."
    return busy(combatant.turn) or ("Nobody can run while they are down." if combatant.down else "")


def no_standard_action(figures: D20Figures, combatant: Combatant[D20Sheet]) -> str:
    moved = is_partial(combatant) and has_moved(figures, combatant)
    return busy(combatant.turn) or ("There is time for a move or an action, not both." if moved else "")


def no_full_round(figures: D20Figures, combatant: Combatant[D20Sheet]) -> str:
    if is_partial(combatant):
        return busy(combatant.turn) or "That takes a full round, and there is time for one action only."
    if has_moved(figures, combatant):
        return busy(combatant.turn) or f"That takes a full round, with no more than a {figures.fighter.step} ft step."
    return busy(combatant.turn)


def has_moved(figures: D20Figures, combatant: Combatant[D20Sheet]) -> bool:
    """Say whether the fighter has gone further in this turn than the free step."""
    return combatant.turn.walked > 12 * figures.fighter.step


def is_partial(combatant: Combatant[D20Sheet]) -> bool:
    """Say whether the fighter gets only a move or an action, as in an opening round or when disabled."""
    return bool(combatant.turn.opening) or is_disabled(combatant.as_victim)


def turn_after(figures: D20Figures, combatant: Combatant[D20Sheet], *, full_round: bool) -> Turn:
    """Return the turn once its action is spent. Only a fighter who has not yet moved may move afterwards."""
    turn = combatant.turn
    left = min(turn.inches, 12 * figures.fighter.step) if full_round or is_partial(combatant) else turn.inches
    return replace(turn, inches=0 if turn.walked else left, actions=0)


def fires_shot(row: D20Weapon, gun: Weapon) -> bool:
    return row.shot is not None and gun.ammo != "slug"


def increment(figures: D20Figures, gun: Weapon, shots: int) -> int:
    """Return the gun's range increment in feet. A scope lengthens it, but only when a single shot is fired."""
    row = figures.weapons[gun.name]
    plain = figures.shot.slug_increment if row.shot else row.increment
    return plain * figures.range.scope if "scope" in gun.fittings and shots == 1 else plain


def is_trained(figures: D20Figures, sheet: D20Sheet, row: D20Weapon, shots: int = 1) -> bool:
    most_semi_auto = figures.collateral.automatic_over
    is_automatic = row.rate > most_semi_auto and row.capacity > 1
    if figures.attack.automatic_covers and is_automatic and _FEATS["automatic"] in sheet.feats:
        return True
    return _FEATS["automatic" if shots > most_semi_auto else row.feat] in sheet.feats


def _strikes(figures: D20Figures, combatant: Combatant[D20Sheet]) -> list[Mode]:
    """A weapon's blows after the first need a full round. Each may go at a target of its own."""
    turn, splits = combatant.turn, figures.attack.splits
    unbegun = replace(combatant, turn=replace(turn, mode=""))
    one_blow = no_full_round(figures, unbegun)
    strikes = strike_modes(
        figures,
        combatant,
        one_blow if turn.attacks else no_standard_action(figures, unbegun),
        worth=lambda weapon: distribution(dice_of(figures.weapons[weapon.name], "")).mean,
        blows=lambda weapon: 1 if one_blow else blows_a_turn(combatant, figures.weapons[weapon.name].rate),
    )
    flanks = bool(figures.attack.flanking)
    return [replace(with_blows_shared_out(strike, turn) if splits else strike, flanks=flanks) for strike in strikes]


def _charge(figures: D20Figures, combatant: Combatant[D20Sheet], strike: Mode) -> Iterator[Mode]:
    """It is offered only with a weapon, which keeps it off the list of those who carry nothing but guns."""
    if figures.charge.enabled and combatant.arms.weapons[strike.weapon].name != UNARMED:
        turn = combatant.turn
        reach = Band(CHARGE, 2 * speed_of(combatant.as_victim) // 12 + figures.movement.reach_feet)
        refusal = busy(turn, CHARGE) if turn.mode == CHARGE else no_run(combatant)
        run_up = figures.charge.feet
        yield Mode(CHARGE, Shape.MELEE, strike.weapon, (reach,), refusal=refusal, run_up=run_up, flanks=strike.flanks)


def _coup_de_grace(figures: D20Figures, combatant: Combatant[D20Sheet], strike: Mode) -> Iterator[Mode]:
    """It is made with the gun in hand if that can fire, and otherwise with a blow."""
    if not figures.coup_de_grace.enabled:
        return
    gun, row = combatant.arms.held, figures.weapons[combatant.arms.held.name]
    refusal = no_full_round(figures, combatant)
    coup = Mode(
        COUP_DE_GRACE, Shape.MELEE, strike.weapon, strike.bands, refusal=refusal, provokes=True, only_at=STUNNED
    )
    if row.kind == "gun" and not cannot_fire(gun) and not _unmounted(figures, combatant, row):
        across_a_corner = Band("point blank", (3 * figures.movement.reach_feet + 1) // 2)
        coup = replace(coup, shape=Shape.SHOT, weapon=combatant.arms.in_hand, bands=(across_a_corner,))
    yield coup


def _gun_modes(figures: D20Figures, combatant: Combatant[D20Sheet]) -> Iterator[Mode]:
    gun, slot = combatant.arms.held, combatant.arms.in_hand
    most_semi_auto = figures.collateral.automatic_over
    row = figures.weapons[gun.name]
    unready = cannot_fire(gun) or _unmounted(figures, combatant, row)
    shot_refusal = no_standard_action(figures, combatant) or unready
    volley_refusal = no_full_round(figures, combatant) or unready
    most = max(1, min(row.rate, gun.loaded))
    scoped = "scope" in gun.fittings
    bands = _bands(figures, gun, 2)
    spread = Spread("line", bands[-1].feet) if fires_shot(row, gun) else None
    shot = Mode("single", Shape.SHOT, slot, bands, most, spread=spread)
    yield replace(
        shot, bands=_bands(figures, gun, 1), most=1 if volley_refusal or scoped else most, refusal=shot_refusal
    )
    if row.rate > 1 and row.capacity > 1:
        counts = tuple(range(2, min(most, most_semi_auto) + 1))
        refusal = volley_refusal or cannot_fire(gun, 2)
        yield replace(shot, name="burst", usual=min(most, _USUAL_BURST), counts=counts, refusal=refusal)
    if row.rate > most_semi_auto and row.capacity > 1:
        counts = (*(count for count in _LONG_COUNTS if count < most), most)
        yield replace(
            shot, name="auto", usual=most, counts=counts, refusal=volley_refusal or cannot_fire(gun, most_semi_auto + 1)
        )
    if (left := min(declared_shots(combatant.turn) - combatant.turn.attacks, gun.loaded)) > 0:
        name = combatant.turn.mode
        refusal = busy(combatant.turn, name) or unready
        yield replace(shot, name=name, label=SPLIT, most=left, usual=left, splits=True, refusal=refusal)
    if fires_shot(row, gun):
        floor = Spread("circle", figures.shot.floor_feet)
        yield Mode(FLOOR_SHOT, Shape.SHOT, slot, (Band("floor", bands[-1].feet),), spread=floor, refusal=shot_refusal)
    if figures.suppression.enabled:
        narrow = figures.suppression
        cone = Mode(
            "suppress", Shape.CONE, slot, bands[-1:], most, most, overshoot=narrow.overshoot, refusal=volley_refusal
        )
        yield replace(cone, degrees=narrow.degrees)
        yield replace(cone, name="sweep", degrees=row.arc)


def _bands(figures: D20Figures, gun: Weapon, shots: int) -> tuple[Band, ...]:
    row = figures.weapons[gun.name]
    shot, limit = figures.shot, figures.range.increments
    if fires_shot(row, gun):
        reach = shot.bird_feet if gun.ammo == "birdshot" else shot.cone_feet
        return cut((Band("one mass", shot.close_feet),), reach, "cone")
    step = increment(figures, gun, shots)
    bands = _increments(figures, step, limit + 1)
    silenced = "silencer" in gun.fittings and row.feat == "rifle"
    return cut(bands, min(limit * step, figures.range.silenced_feet) if silenced else limit * step)


def _throwing_bands(figures: D20Figures, grenade: Weapon) -> tuple[Band, ...]:
    """A grenade takes penalties for range only if its row gives an increment."""
    row = figures.weapons[grenade.name]
    if not row.gives("increment"):
        return ()
    return _increments(figures, row.increment, figures.throwing.feet // row.increment + 1)


@lru_cache(maxsize=1024)
def _increments(figures: D20Figures, feet: int, count: int) -> tuple[Band, ...]:
    """The first penalty comes at exactly one increment, so each band ends a foot short."""
    return tuple(Band(f"{figures.range.each * n:+}", (n + 1) * feet - 1) for n in range(count))


def _unmounted(figures: D20Figures, combatant: Combatant[D20Sheet], row: D20Weapon) -> str:
    on_tripod = "tripod" in combatant.arms.held.fittings and not has_moved(figures, combatant)
    needs_tripod = row.mounted and not on_tripod and combatant.sheet.size == "medium"
    if needs_tripod:
        return f"The {spoken(combatant.arms.held.name)} fires only from a tripod that has not been moved."
    return ""
