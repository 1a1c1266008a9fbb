"""What a fighter can do under fengshui, and how many shots it takes. A turn is one action."""

from collections.abc import Iterator

from gunfight.data.record import replace
from gunfight.dice.modifiers import modifiers
from gunfight.dice.swerve import Swerve
from gunfight.engine.attack.tree import Outcome, Roll, SetFault, at_least
from gunfight.engine.ruleset.offers import Action, Band, Combatant, Mode, Spread
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import Arms, Turn
from gunfight.engine.state.events import RollKind
from gunfight.rules.fengshui.figures import FengShuiFigures
from gunfight.rules.fengshui.sheet import DODGING, FengShuiSheet, impairment
from gunfight.rules.handling import (
    blows_a_turn,
    busy,
    cannot_fire,
    cut,
    draws,
    hurl_modes,
    reloads,
    strike_modes,
    throw_mode,
)

BOTH_GUNS, CARNAGE, ONE_MOOK = "both-guns", "carnage", "one-mook"

_USUAL_BURSTS = 2
_LONG_COUNTS = 1, 2, 5, 8


def modes_for(figures: FengShuiFigures, combatant: Combatant[FengShuiSheet]) -> Iterator[Mode]:
    refusal, stretch = busy(combatant.turn) or _too_early(combatant.turn), figures.attack.range_feet
    bands = tuple(Band(f"{-n:+}", (n + 1) * stretch - 1) for n in range(figures.attack.most_stretches))
    if figures.weapons[combatant.arms.held.name].kind == "gun":
        yield from _gun_modes(figures, combatant, bands)
    yield from hurl_modes(figures, combatant, refusal, lambda weapon: cut(bands, figures.throwing.feet, "throw"))
    yield from throw_mode(figures, combatant, refusal, lambda grenade: bands)
    yield from strike_modes(
        figures,
        combatant,
        refusal,
        worth=lambda weapon: figures.weapons[weapon.name].damage,
        blows=lambda weapon: blows_a_turn(combatant),
    )


def actions_for(figures: FengShuiFigures, combatant: Combatant[FengShuiSheet]) -> Iterator[Action]:
    gun, shots, sheet = combatant.arms.held, figures.shots, combatant.sheet
    row, refusal = figures.weapons[gun.name], busy(combatant.turn)

    def costing(action: Action, ticks: int) -> Action:
        after = replace(action.after, turn=after_spending(combatant.turn, max(0, ticks)))
        is_a_draw = action.kind is ActionKind.SWITCH and not action.takes
        early = "" if is_a_draw else _too_early(combatant.turn)
        return replace(action, after=after, pace=max(0, ticks) / shots.action, refusal=action.refusal or early)

    if row.kind == "gun":
        aimed = replace(combatant, aim=min(combatant.aim + 1, figures.aim.most))
        moved = "Aim is taken standing still." if combatant.turn.walked else ""
        yield costing(Action("aim", ActionKind.AIM, "takes aim", aimed, refusal or moved), 1)
        quicker = sheet.picks("lightning-reload")
        yield from (costing(action, row.reload - quicker) for action in reloads(combatant, row.capacity))
        if row.loose:
            one = next(reloads(combatant, row.capacity, most=1))
            yield costing(replace(one, name="load one round"), shots.one_round - quicker)
        if gun.fault == "jammed":
            yield costing(_clear(figures, combatant), shots.clear)
    for action in draws(figures, combatant):
        slow = figures.weapons[action.after.arms.held.name].concealment >= shots.hard_to_hide
        yield costing(action, (shots.slow_draw if slow else shots.draw) - sheet.picks("fast-draw"))
    yield from (costing(action, shots.pick_up) for action in _pick_ups(combatant))
    if not sheet.mook:
        yield _defense(figures, combatant)


def after_spending(turn: Turn, shots: int) -> Turn:
    """What costs nothing leaves the turn open. Either way, any head start has been used."""
    turn = replace(turn, head_start=0)
    return replace(turn, inches=0, actions=0, settled=True, ticks=shots) if shots else turn


def attack_cost(figures: FengShuiFigures, mode: str) -> int:
    return {"snapshot": figures.shots.snapshot, ONE_MOOK: figures.shots.carnage}.get(mode, figures.shots.action)


def is_signature(combatant: Combatant[FengShuiSheet], slot: int) -> bool:
    """It is the first weapon that they are listed with."""
    return slot == 0 and combatant.sheet.picks("signature-weapon") > 0


def other_hand(figures: FengShuiFigures, arms: Arms) -> int | None:
    """A second one-handed gun: one that can fire, if there is one."""
    light = [slot for slot, weapon in enumerate(arms.weapons) if figures.weapons[weapon.name].is_a_handgun]
    others = [slot for slot in light if slot != arms.in_hand] if arms.in_hand in light else []
    return min(others, key=lambda slot: bool(cannot_fire(arms.weapons[slot])), default=None)


def _too_early(turn: Turn) -> str:
    """Return the reason why only a draw or a gun attack is allowed, or "" if anything is."""
    return "Fast Draw: the first action must be a draw or a shot, or else wait." if turn.head_start else ""


def _gun_modes(
    figures: FengShuiFigures, combatant: Combatant[FengShuiSheet], bands: tuple[Band, ...]
) -> Iterator[Mode]:
    arms, sheet = combatant.arms, combatant.sheet
    row, burst = figures.weapons[arms.held.name], figures.auto.bullets

    def mode(name: str, rounds: int = 1) -> Mode:
        pace = 1 if combatant.turn.walked else attack_cost(figures, name) / figures.shots.action
        return Mode(
            name,
            Shape.SHOT,
            arms.in_hand,
            bands,
            pace=pace,
            refusal=busy(combatant.turn) or cannot_fire(arms.held, rounds),
        )

    yield from (mode("single"), mode("snapshot"))
    if row.automatic:
        most = max(1, arms.held.loaded // burst)
        counts = tuple(count for count in _LONG_COUNTS if count <= most)
        yield replace(mode("auto", burst), most=most, usual=min(most, _USUAL_BURSTS), counts=counts)
    if sheet.picks("both-guns-blazing") and (second := other_hand(figures, arms)) is not None:
        both = mode(BOTH_GUNS)
        yield replace(both, refusal=both.refusal or cannot_fire(arms.weapons[second]))
    if sheet.picks("carnival-of-carnage"):
        yield from (replace(mode(CARNAGE), spread=Spread("sight", 0)), mode(ONE_MOOK))
    if row.automatic and figures.suppression.enabled:
        cone = mode("suppress", figures.suppression.rounds)
        yield replace(cone, shape=Shape.CONE, bands=bands[-1:], degrees=figures.suppression.degrees)


def _clear(figures: FengShuiFigures, combatant: Combatant[FengShuiSheet]) -> Action:
    """Guns or Fix-It, against the gun's printed damage. Failing damages it, unless it is a Signature Weapon."""
    gun = combatant.arms.held
    failed = None if is_signature(combatant, combatant.arms.in_hand) else SetFault("damaged")
    outcomes = Outcome("cleared", SetFault(""), margin=at_least(0), success=True), Outcome("failed", failed)
    sheet = combatant.sheet
    skill = ("fix-it", sheet.fix_it) if sheet.fix_it > sheet.guns else ("guns", sheet.guns)
    bonuses = modifiers(skill, ("impaired", impairment(figures, combatant.wounds)))
    check = Roll("clear", RollKind.SAVE, Swerve(), outcomes, bonuses, figures.weapons[gun.name].damage)
    if "borrowed" in gun.fittings:
        combatant = combatant.holding(replace(gun, fittings=tuple(name for name in gun.fittings if name != "tuned")))
    return Action("clear", ActionKind.CLEAR, f"works at the jammed {gun.name}", combatant, busy(combatant.turn), check)


def _pick_ups(combatant: Combatant[FengShuiSheet]) -> Iterator[Action]:
    for number, loot in enumerate(combatant.loot, 1):
        gun = replace(loot.weapon, fittings=(*loot.weapon.fittings, "borrowed"))
        after = replace(combatant, arms=Arms((*combatant.arms.weapons, gun), len(combatant.arms.weapons)), aim=0)
        deed = f"picks up the {gun.name}"
        yield Action(f"pick up {gun.name} ({number})", ActionKind.SWITCH, deed, after, busy(combatant.turn), takes=loot)


def _defense(figures: FengShuiFigures, combatant: Combatant[FengShuiSheet]) -> Action:
    """A standing order, given or taken back for nothing. Its pace is what each dodge will cost."""
    others = tuple(name for name in combatant.conditions if name != DODGING)
    pace = figures.defense.shots / figures.shots.action
    if DODGING in combatant.conditions:
        return Action(
            "stop dodging", ActionKind.DEFEND, "stops dodging", replace(combatant, conditions=others), pace=-pace
        )
    return Action(
        "dodge", ActionKind.DEFEND, "starts to dodge", replace(combatant, conditions=(*others, DODGING)), pace=pace
    )
