"""The shot card: the chances of an attack, where they come from, and who else is at risk."""

import numpy as np

from gunfight.engine.attack.headline import needs
from gunfight.engine.attack.odds import Odds
from gunfight.engine.attack.tree import Roll, RollKind
from gunfight.engine.fighters import endurance_left, fighter_at, victim_of
from gunfight.engine.forecast import Forecast
from gunfight.engine.ruleset import Shape
from gunfight.match.wording import counted, damage_dice, percent, spoken
from gunfight.tui.card import Card, Need
from gunfight.tui.desk import Desk
from gunfight.tui.previews import Try, try_attack
from gunfight.tui.text import Row, Span, fitted, row, spread
from gunfight.tui.tokens import Tokens

_BARS = "▁▂▃▄▅▆▇"
_FIGURES_WIDTH = 15


def add_shot(card: Card, desk: Desk, shot: Try, tokens: Tokens) -> None:
    _heading(card, desk, shot, tokens)
    _modes(card, desk, shot)
    card.gap()
    if not (forecast := shot.forecast):
        card.say(shot.refusal, "bad")
        return
    if forecast.plan.remark:
        card.say(forecast.plan.remark, "warn")
    _roll(card, forecast)
    _damage(card, forecast)
    card.gap()
    _room(card, forecast)
    _others(card, forecast)


def _heading(card: Card, desk: Desk, shot: Try, tokens: Tokens) -> None:
    rules, forecast = desk.view.rules, shot.forecast
    world = forecast.plan.declared.world if forecast else desk.view.world
    mark = forecast.mark if forecast else fighter_at(world, desk.cursor)
    feet = row(f" {world.board.feet(desk.here.cell, desk.cursor)} ft", "quiet")
    if mark is None:
        card.add(spread(row(f"at the {world.board[desk.cursor].name}"), feet, card.width))
        return
    if forecast and forecast.supposed is not None:
        known = mark in tokens.labels
        card.add(spread(row("if someone is there", "warn"), feet, card.width))
        who = tokens.name(mark) if known else "as tough as you"
        card.add(row(f"({who})", "quiet"), Need.USEFUL)
        return
    card.add(spread([Span("at "), tokens.named(mark)], feet, card.width))
    victim = victim_of(rules, world, mark)
    state = [f"{endurance_left(rules, world, mark)} hp", rules.summary(victim), *["down"] * victim.down]
    card.add(row(", ".join([*state, *victim.conditions]), "quiet"), Need.USEFUL)


def _modes(card: Card, desk: Desk, shot: Try) -> None:
    """Every way to attack this cell, side by side."""
    card.add(spread(row(), row("hit drop ammo", "quiet"), card.width))
    for mode in desk.view.rules.modes(desk.figure):
        chosen, direct = mode == shot.mode, mode in desk.direct_modes
        other = shot if chosen else try_attack(desk.view, desk.actor, mode, desk.cursor)
        if not (other.forecast or chosen or direct):
            continue
        figures, risky, shots = "-    -    -", False, ""
        if forecast := other.forecast:
            odds, count = forecast.odds, forecast.plan.declared.shots
            chances = f"{percent(odds.hit):>4} {percent(odds.drop):>4}" if odds else "   -    -"
            figures, risky = f"{chances} {forecast.plan.bullets:>4}", bool(forecast.friends_at_risk)
            shots = f"×{count}" * (mode.most > 1)
        ink = "bold bright on bar" if chosen else "" if other.forecast else "faint"
        room = card.width - _FIGURES_WIDTH - 2
        name = fitted(f"{fitted(spoken(mode.name), room - len(shots)).rstrip()} {shots}".rstrip(), room + 1)
        spans = [Span("▸" if chosen else " ", f"{ink} key"), Span(name, ink)]
        spans += [Span("!" if risky else " ", f"{ink} bold bad"), Span(f"{figures:>14}", ink)]
        need = Need.VITAL if chosen else Need.USEFUL if direct else Need.EXTRA
        card.add([span._replace(click=f"mode:{mode.name}") for span in spans], need)


def _roll(card: Card, forecast: Forecast) -> None:
    rolls = forecast.headline.rolls
    if not rolls:
        return
    first = rolls[0]
    if first.kind is RollKind.SAVE:
        card.add(row(f"they save on {_needed(first)}"))
    elif len({needs(roll) for roll in rolls}) > 1:
        card.say(f"needs {', '.join(map(_needed, rolls))}; the first:")
    else:
        card.add(row(f"{'each needs' if rolls[1:] else 'needs'} {_needed(first)} against {first.against}"))
    for modifier in first.modifiers:
        value = row(f"{modifier.value:+} ", "good" if modifier.value > 0 else "bad")
        card.add(spread(row(f"  {modifier.name}", "quiet"), value, min(card.width, 26)))
    if forecast.odds and forecast.odds.jam:
        card.add(row(f"{percent(forecast.odds.jam)} to jam", "warn"))


def _needed(roll: Roll) -> str:
    return "the impossible" if (face := needs(roll)) is None else f"{face}+"


def _damage(card: Card, forecast: Forecast) -> None:
    if harm := forecast.headline.harm:
        more = "".join(f", {modifier.name} {modifier.value:+}" for modifier in harm.modifiers)
        card.say(
            f"damage {damage_dice(harm.dice)}{more}" + f", less {harm.soak}" * bool(harm.soak),
            need=Need.USEFUL,
            hang="  ",
        )
    if forecast.odds and forecast.mark is not None and forecast.odds.mean_damage:
        attack = forecast.plan.declared
        mean = row(f" mean {forecast.odds.mean_damage:.1f}")
        left = endurance_left(attack.rules, attack.world, forecast.mark)
        card.add([*_histogram(forecast.odds, left, card.width - 10), *mean], Need.USEFUL)


def _histogram(odds: Odds, endurance: int, width: int) -> Row:
    """The spread of damage, given some. Amounts that would drop the target are in another color."""
    chances = odds.damage[1:]
    most = int(np.searchsorted(np.cumsum(chances), 0.99 * chances.sum())) + 1
    step = -(-most // max(width, 1))
    bars = np.add.reduceat(chances[:most], np.arange(0, most, step))
    heights = np.ceil(bars / bars.max() * len(_BARS) - 1e-9).astype(int)
    return [
        Span(_BARS[height - 1] if height else " ", "good" if 1 + index * step >= endurance else "quiet")
        for index, height in enumerate(heights.tolist())
    ]


def _room(card: Card, forecast: Forecast) -> None:
    if fire := forecast.plan.room:
        if fire.hard:
            card.say(f"hard room: {counted(fire.ricochets, 'ricochet')} each", "civilian")
        else:
            card.say("not a hard room:", "quiet", Need.USEFUL)
        card.say(fire.reason, "quiet", Need.USEFUL)


def _others(card: Card, forecast: Forecast) -> None:
    attack = forecast.plan.declared
    tokens = Tokens(forecast.view)
    friends = forecast.friends_at_risk
    for fighter, odds in sorted(
        forecast.affected.items(), key=lambda pair: (pair[0] not in friends, -pair[1].hit)
    ):
        if fighter != forecast.mark or fighter in friends:
            sign, ink = ("! ", "bold bad") if fighter in friends else ("+ ", "quiet")
            chance = row(f" {percent(odds.hit)} to be hit", ink)
            need = Need.VITAL if fighter in friends else Need.USEFUL
            card.add(spread(row(sign + tokens.name(fighter), ink), chance, card.width), need)
    if any(odds.pin for odds in forecast.affected.values()):
        card.say("pins everyone exposed in it", "quiet", Need.EXTRA)
    if attack.mode.shape is Shape.CONE and forecast.plan.zone:
        card.say("lasts until your next turn", "quiet", Need.EXTRA)
