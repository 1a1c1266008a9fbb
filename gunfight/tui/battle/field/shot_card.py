"""The shot card: the chances of an attack, where they come from, and who else is at risk."""

from collections import Counter
from math import ceil, isclose

import numpy as np

from gunfight.data.names import coordinates, spoken
from gunfight.data.record import replace
from gunfight.dice.expression import D20
from gunfight.engine.attack.headline import needs, varies
from gunfight.engine.attack.odds import Odds
from gunfight.engine.attack.tree import ANY, TARGET, Drop, Harm, Roll, walk
from gunfight.engine.queries.aiming import aim_is_held
from gunfight.engine.queries.fighters import fighter_at, health_left, victim_of
from gunfight.engine.queries.forecast import Forecast
from gunfight.engine.queries.melee import provokes, threatening
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.events import RollKind
from gunfight.match.log.wording import (
    added,
    damage_dice,
    die_name,
    lessened,
    listed,
    parts_of,
    percent,
    risk,
    those_that_hold,
    to_reach,
)
from gunfight.tui.battle.control import KeyNames
from gunfight.tui.battle.field.effects_card import add_light_cover, add_pins, add_ricochets
from gunfight.tui.battle.field.own_figures import own_figures
from gunfight.tui.battle.field.shot_clock import add_next_turn, is_on_the_clock
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.battle.previews import Try, try_after_aiming, try_attack
from gunfight.tui.battle.selection import Selection
from gunfight.tui.battle.threats import free_blow_in_words, threats_on
from gunfight.tui.parts.card import Card, Need
from gunfight.tui.parts.text import Row, Span, clipped, fitted, row, spread

_BARS = "▁▂▃▄▅▆▇"
_FIGURES_WIDTH = 14
_SLIGHT_RISK = 2
"""Percent. Those at no more risk than this share one line."""


def add_shot(card: Card, selection: Selection, shot: Try, tokens: Tokens, keys: KeyNames) -> None:
    _heading(card, selection, shot, tokens)
    _modes(card, selection, shot)
    _aiming(card, selection, shot, keys["aim"])
    _splitting(card, selection, shot, keys["split"])
    card.gap()
    if not (forecast := shot.forecast):
        card.say(shot.refusal, "bad")
        return
    if forecast.plan.remark:
        card.say(forecast.plan.remark, "warn")
    _price(card, selection, forecast, tokens)
    add_next_turn(card, selection.view, selection.actor, forecast.plan.turn)
    if forecast.supposed is not None:
        tokens = Tokens(forecast.view)  # It has someone whom the side has only guessed at.
    add_pins(card, forecast, tokens)
    _roll(card, forecast)
    _damage(card, forecast)
    _effects(card, forecast)
    _curve(card, selection, shot)
    card.gap()
    add_ricochets(card, forecast)
    add_light_cover(card, forecast)
    _others(card, forecast, tokens)


def _heading(card: Card, selection: Selection, shot: Try, tokens: Tokens) -> None:
    rules, forecast = selection.view.rules, shot.forecast
    world = forecast.plan.declared.world if forecast else selection.view.world
    mark = forecast.mark if forecast else fighter_at(world, selection.cursor)
    feet = row(f" {world.board.feet(selection.here.cell, selection.cursor)} ft", "quiet")
    if mark is None or mark == TARGET:
        card.add(spread(row(f"at the {world.board[selection.cursor].name}"), feet, card.width))
        card.say(f"{forecast.endurance(TARGET)} hp" if forecast and mark else "", "quiet", Need.USEFUL)
        return
    if forecast and forecast.supposed is not None:
        known = mark in tokens.labels
        card.add(spread(row("if someone is there", "warn"), feet, card.width))
        who = tokens.name(mark) if known else "as tough as you"
        card.add(row(f"({who})", "quiet"), Need.USEFUL)
        return
    card.add(spread([Span("at "), tokens.named(mark)], feet, card.width))
    victim = victim_of(rules, world, mark)
    state = [f"{health_left(rules, world, mark)} hp", rules.summary(victim)]
    state += those_that_hold((victim.down, "down"), (victim.unaware, "unaware"))
    state += map(spoken, dict.fromkeys(victim.conditions))
    state += own_figures(rules, world, mark)
    state += filter(None, [spoken(rules.role_of(victim.sheet))])
    card.say(", ".join(state), "quiet", Need.USEFUL)


def _modes(card: Card, selection: Selection, shot: Try) -> None:
    """Every way to attack this cell, side by side."""
    rules, direct_modes = selection.view.rules, selection.direct_modes
    is_timed = is_on_the_clock(selection.view, selection.actor)
    card.add(spread(row("time" * is_timed, "key"), row("hit drop ammo", "quiet"), card.width))
    modes = rules.modes(selection.combatant)
    if shot.mode.shape in (Shape.CONE, Shape.THROW) and fighter_at(selection.view.world, selection.cursor) is None:
        modes = tuple(mode for mode in modes if mode.shape is shot.mode.shape)  # A shot would have no odds to compare.
    for mode in modes:
        chosen, direct = mode == shot.mode, mode in direct_modes
        other = shot if chosen else try_attack(selection.view, selection.actor, mode, selection.cursor)
        if not (other.forecast or chosen or direct):
            continue
        figures, risky, shots = "-    -    -", False, ""
        if forecast := other.forecast:
            odds, count = forecast.odds, forecast.plan.declared.shots
            chances = f"{percent(odds.hit):>4} {percent(odds.drop):>4} " if odds else "   -    - "
            if odds and odds.pin and not odds.hit:
                chances = " only pins"
            figures, risky = f"{chances}{forecast.plan.bullets:>4}", forecast.endangers(_SLIGHT_RISK)
            shots = f"×{count}" if mode.most > 1 else ""
        ink = "bold bright on bar" if chosen else "" if other.forecast else "faint"
        turn = forecast.plan.turn if forecast else rules.after_attack(selection.combatant, mode, mode.usual)
        time = f"{rules.ticks_for(turn)} " if is_timed else ""
        room = card.width - _FIGURES_WIDTH - 1 - len(time) - risky
        label = spoken(mode.label or mode.name)
        name = f"{label} {shots}"
        name = fitted(name if len(name) <= room else label, room)
        spans = [Span("▸" if chosen else " ", f"{ink} key"), Span(time, f"{ink} key"), Span(name, ink)]
        spans += [Span("!" * risky, f"{ink} bold bad"), Span(f"{figures:>14}", ink)]
        need = Need.VITAL if chosen else Need.USEFUL if direct else Need.EXTRA
        card.add([replace(span, click=f"mode:{mode.name}") for span in spans], need)


def _price(card: Card, selection: Selection, forecast: Forecast, tokens: Tokens) -> None:
    """What the attacker must go through to make the attack. Its odds are those once they have."""
    view, actor, run_up = selection.view, selection.actor, forecast.plan.run_up
    if run_up:
        card.say(f"runs to {coordinates(run_up[-1])} first", "warn", click=f"book:{forecast.command.mode}")
        for threat in threats_on(view, actor, run_up):
            card.say(f"! {tokens.name(threat.enemy)} {threat.doing}", "bold bad", hang="  ")
    for enemy in threatening(view.rules, view.world, actor):
        if provokes(view.rules, view.world, forecast.command):
            blow = free_blow_in_words(view, enemy, actor, selection.here.cell)
            card.say(f"! {tokens.name(enemy)} {blow}", "bold bad", hang="  ", click="book:attack of opportunity")
    if forecast.own_fall:
        card.say(f"! the effort will drop {tokens.name(actor)}", "bold bad", hang="  ")


def _splitting(card: Card, selection: Selection, shot: Try, key: str) -> None:
    """One more row, where the volley that is showing could be shared out instead."""
    shots = shot.forecast.plan.declared.shots if shot.forecast and shot.mode.shape is Shape.SHOT else 0
    splits = (action for action in selection.actions(ActionKind.SPLIT) if not action.refusal)
    if selection.view.enemies[1:] and any(action.shots == shots for action in splits):
        card.add([Span(f" {key}", "bold key", "split"), Span(" splits the volley", "quiet", "split")], Need.USEFUL)


def _aiming(card: Card, selection: Selection, shot: Try, key: str) -> None:
    """One more row: what the fighter could do next turn by aiming now."""
    view, target = selection.view, fighter_at(selection.view.world, selection.cursor)
    if target is None or shot.mode.shape is not Shape.SHOT:
        return
    later = try_after_aiming(view, selection.actor, shot.mode, target)
    if not later or not later.odds:
        return
    figures = f"{percent(later.odds.hit):>4} {percent(later.odds.drop):>4} {later.plan.bullets:>4}"
    turn = selection.actions(ActionKind.AIM)[0].after.turn
    time = f"{view.rules.ticks_for(turn)} " if is_on_the_clock(view, selection.actor) else ""
    spans = spread([Span(f" {time}", "key"), Span(key, "bold key"), Span(" aimed")], row(figures), card.width)
    card.add([replace(span, click="aim") for span in spans], Need.USEFUL)
    when = "next turn, or if they act" if aim_is_held(view.rules) else "next turn"
    card.add(row(f" {when}", "quiet"), Need.USEFUL)


def _roll(card: Card, forecast: Forecast) -> None:
    headline, odds = forecast.headline, forecast.odds
    for roll in headline.path:
        if roll.kind is RollKind.CHANCE:
            card.say(f"{roll.rule}: {roll.against}% to go on", "warn")
    if headline.rolls:
        first = headline.rolls[0]
        card.say(_needs(headline.rolls, card.width), hang="  ", click=f"book:{first.rule}")
        dice = [roll for roll in headline.path if first.plus and roll.keep == first.plus.name]
        added_dice = [(roll.rule, f"+{die_name(roll.dice)}", "good") for roll in dice]
        for name, value, ink in added_dice + parts_of(first, forecast.plan.step):
            spans = spread(row(f"  {name}", "quiet"), row(f" {value}", ink), min(card.width, 26))
            card.add([replace(span, click=f"book:{name}") for span in spans], Need.WORKING)
    for chance, what in ((odds.jam, "to jam"), (odds.stun, "to stun")) if odds else ():
        # A written rule that accounts for all of it is listed by name instead.
        if chance and not any(isclose(chance, named) for named in forecast.effects.values()):
            card.add(row(f"{percent(chance)} {what}", "warn"))


def _effects(card: Card, forecast: Forecast) -> None:
    """A row for each, and the likeliest are the last to give way. A table's rows go without its name if they must."""
    rules = Counter(effect.partition(": ")[0] for effect in forecast.effects)
    for effect, chance in sorted(forecast.effects.items(), key=lambda pair: -pair[1]):
        rule, _, result = effect.partition(": ")
        text = f"{percent(chance):>3} {effect}"
        if len(text) > card.width and rules[rule] > 1:
            text = f"{percent(chance):>3} {result}"
        card.add([Span(clipped(text, card.width), "warn", f"book:{rule}")], Need.USEFUL)


def _needs(rolls: tuple[Roll, ...], width: int) -> str:
    first = rolls[0]
    if first.kind is RollKind.SAVE:
        return f"they save on {_needed(first)}"
    if any(varies(roll) or (roll.varying and roll.varying.modifiers) for roll in rolls):
        return f"rolls {die_name(first.dice)} {'under' if first.under else 'against'} {to_reach(first)}"
    different = list(dict.fromkeys(map(_needed, rolls)))
    if different[1:]:
        return f"needs {', then '.join(different)}; the first:"
    against = (
        f", from {first.against}"
        if first.under and first.modifiers
        else ""
        if first.under
        else f" against {first.against}"
    )
    text = f"{'each needs' if rolls[1:] else 'needs'} {different[0]}{against}"
    return text if len(text) <= width else text.replace("against", "vs")


def _needed(roll: Roll) -> str:
    die = f" on {die_name(roll.dice)}" if roll.dice != D20 else ""
    if (face := needs(roll)) is None:
        return "the impossible"
    return f"{face} or less{die}" if roll.under else f"{face}+{die}"


def _damage(card: Card, forecast: Forecast) -> None:
    harm, odds = forecast.headline.harm, forecast.odds
    if harm and (dice := _dice_of(harm, forecast.headline.path)):
        more = added(harm.modifiers) + lessened(harm)
        if changers := forecast.headline.changed_by:
            more += f", then {listed(changers)}"
        if harm.only_for == ANY and any(isinstance(step, Drop) for step in walk(harm.then)):
            more += ", and a save or die"
        card.say(f"damage {dice}{more}", need=Need.USEFUL, hang="  ")
    if odds and forecast.mark is not None and odds.mean_damage:
        bars = _histogram(odds, forecast.endurance(forecast.mark), card.width - 10)
        card.add([*bars, Span(f" mean {odds.mean_damage:.1f}")], Need.USEFUL)


def _dice_of(harm: Harm, path: tuple[Roll, ...]) -> str:
    """What it adds from an earlier roll is named by that roll's dice, or as the margin."""
    kept = [roll for roll in path if harm.plus and roll.keep == harm.plus.name]
    more = ["margin" if roll.kind is RollKind.ATTACK else str(roll.dice) for roll in kept]
    return " + ".join(part for part in (damage_dice(harm.dice), *more) if part not in ("", "0"))


def _curve(card: Card, selection: Selection, shot: Try) -> None:
    """Mean damage for each number of shots, round the one chosen, so that the best is plain."""
    mode, forecast = shot.mode, shot.forecast
    if not forecast or not forecast.odds or mode.splits or mode.most < 3 or mode.shape is not Shape.SHOT:
        return
    chosen, room = forecast.plan.declared.shots, max(3, card.width - 6)
    first = max(1, min(chosen - room // 2, mode.most - room + 1))
    counts = range(first, min(first + room, mode.most + 1))
    tries = (
        try_attack(selection.view, selection.actor, mode, selection.cursor, count + 1).forecast
        for count in range(mode.most)
    )
    means = [(seen.odds.mean_damage or seen.odds.drop) if seen and seen.odds else 0 for seen in tries]
    if not (most := max(means)):
        return
    best = 1 + means.index(most)
    bars = [
        Span(
            _BARS[round(mean / most * (len(_BARS) - 1))],
            "key" if count == chosen else "good" if count == best else "quiet",
            f"count:{count}",
        )
        for count, mean in zip(counts, means[first - 1 :], strict=False)
    ]
    card.add([Span(f"{first:>2} ", "quiet"), *bars, Span(f" {counts[-1]}", "quiet")])
    card.add([Span(" " * (3 + chosen - first) + "▴", "key")], Need.EXTRA)
    card.add(row(f"by count: {best} does most", "quiet"), Need.USEFUL)


def _histogram(odds: Odds, endurance: int, width: int) -> Row:
    """The spread of damage, given some, up to 99% of it. Amounts that would drop the target are in another color."""
    chances = odds.damage[1:]
    most = int(np.searchsorted(np.cumsum(chances), 0.99 * chances.sum())) + 1
    step = ceil(most / max(width, 1))
    bars = np.add.reduceat(chances[:most], np.arange(0, most, step))
    heights = [ceil(bar * len(_BARS) - 1e-9) for bar in (bars / bars.max()).tolist()]
    return [
        Span(_BARS[height - 1] if height else " ", "good" if 1 + index * step >= endurance else "quiet")
        for index, height in enumerate(heights)
    ]


def _others(card: Card, forecast: Forecast, tokens: Tokens) -> None:
    friends, harmed = forecast.friends_at_risk, {fighter: odds.harmed for fighter, odds in forecast.affected.items()}
    slight = [fighter for fighter in friends if 0 < 100 * harmed[fighter] <= _SLIGHT_RISK]
    slight = slight if slight[1:] else []
    for fighter, odds in sorted(forecast.affected.items(), key=lambda pair: (pair[0] not in friends, -pair[1].hit)):
        if not harmed[fighter] and not odds.hit:
            continue  # They are only pinned, which has its own line.
        if fighter in friends and fighter not in slight:
            card.add(_at_risk(card, f"! {tokens.name(fighter)}", odds, "bold bad"))
        elif fighter != forecast.mark and fighter not in friends and 100 * harmed[fighter] > _SLIGHT_RISK:
            card.add(_at_risk(card, f"+ {tokens.name(fighter)}", odds, "quiet"), Need.USEFUL)
    if slight:
        card.say(f"! {len(slight)} friends, up to {percent(max(harmed[friend] for friend in slight))}", "bad")


def _at_risk(card: Card, who: str, odds: Odds, ink: str) -> Row:
    return spread(row(who, ink), row(f" {risk(odds)}", ink), card.width)
