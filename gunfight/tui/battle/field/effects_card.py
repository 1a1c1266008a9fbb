"""What an attack or a cloud does besides wounding: pins, ricochets, cover shot away and sight cut off."""

from gunfight.data.names import coordinates, counted
from gunfight.engine.queries.aiming import aiming_at
from gunfight.engine.queries.attacks.light_cover import bullets_left, is_light
from gunfight.engine.queries.fighters import sees, standing
from gunfight.engine.queries.forecast import Forecast
from gunfight.engine.queries.smoke import smoke_left
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import World
from gunfight.engine.systems.smoke import lay
from gunfight.grid.board import cells_of
from gunfight.grid.rooms import rooms_at
from gunfight.match.log.wording import listed
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.battle.previews import Smoke
from gunfight.tui.parts.card import Card, Need
from gunfight.tui.parts.text import row, spread


def add_pins(card: Card, forecast: Forecast, tokens: Tokens) -> None:
    attack = forecast.plan.declared
    if attack.mode.shape is not Shape.CONE:
        return
    pinned = [fighter for fighter, odds in forecast.affected.items() if odds.pin]
    at_risk = forecast.friends_at_risk
    friends = [tokens.name(fighter) for fighter in pinned if fighter in at_risk]
    enemies = [tokens.name(fighter) for fighter in pinned if fighter not in at_risk]
    if enemies:
        card.say(f"pins {listed(enemies)}", "bold good", hang="  ", click="book:pinned")
    if friends:
        card.say(f"! pins {listed(friends)}", "bold bad", hang="  ", click="book:pinned")
    if pinned:
        card.say(_cost_of_a_pin(attack.rules), "quiet", click="book:pinned")
    elif attack.rules.shared.suppression.pins:
        falls_short = attack.world.board.feet(attack.position.cell, attack.at) > attack.mode.reach
        card.say(f"pins nobody: reaches {attack.mode.reach} ft" if falls_short else "pins nobody in sight", "warn")
    for fighter in forecast.plan.cone.checked if forecast.plan.cone and attack.rules.shared.suppression.pins else ():
        if fighter not in pinned and fighter not in at_risk:
            why = "is down already" if attack.world.get(fighter, Position).down else "holds steady, aiming from cover"
            card.say(f"{tokens.name(fighter)} {why}", "warn", hang="  ", click="book:pinned")
    if forecast.plan.cone:
        card.say("lasts until your next turn", "quiet", Need.USEFUL)


def _cost_of_a_pin(rules: Rules) -> str:
    if rules.shared.suppression.takes_action:
        return "they go down, and next turn can only crawl"
    return "they go down, and lose any aim or overwatch"


def add_ricochets(card: Card, forecast: Forecast) -> None:
    """Any gunfire at a room says how many bullets bounce, or why none does."""
    attack, fire = forecast.plan.declared, forecast.plan.room
    settings, board = attack.rules.shared.ricochet, attack.world.board
    if fire and fire.ricochets:
        card.say(f"hard room: {counted(fire.ricochets, 'ricochet')}", "civilian", click="book:ricochet")
        card.say("at all in it" + ", half if down" * settings.down_halves, "quiet", Need.WORKING)
        if settings.pins_at:
            pins = "pins all who are up" if fire.pins else f"{counted(settings.pins_at, 'bullet')} would pin"
            card.say(pins, "civilian" if fire.pins else "quiet", Need.WORKING, click="book:ricochet")
        card.say(fire.reason, "quiet", Need.EXTRA)
        return
    if fire:
        why = f"it takes {counted(settings.bullets_each, 'bullet')}" if fire.hard else fire.reason
    elif not settings.enabled or not rooms_at(board, attack.at) or board[attack.at].opaque:
        return
    elif attack.mode.shape is Shape.CONE:
        why = "the cone does not reach inside"
    elif "penetration" in forecast.plan.rules:
        why = "spent on the way in"
    else:
        return
    card.say(f"no ricochets: {why}", "civilian", hang="  ", click="book:ricochet")


def add_light_cover(card: Card, forecast: Forecast) -> None:
    plan, attack = forecast.plan, forecast.plan.declared
    rules, world = attack.rules, attack.world
    for cell in plan.wears:
        name, left = world.board[cell].name, bullets_left(rules, world, cell) - plan.bullets
        if left <= 0:
            card.say(f"shoots the {name} away", "good", hang="  ", click="book:light cover")
        else:
            words = f"leaves the {name} {counted(left, 'bullet')} from breaking"
            card.say(words, "quiet", Need.USEFUL, hang="  ", click="book:light cover")
    blast = cells_of(plan.area) if attack.mode.shape is Shape.THROW and plan.area is not None else ()
    if any(is_light(rules, world.board[cell]) for cell in blast):
        card.say("clears light cover in the blast", "good", Need.USEFUL, hang="  ", click="book:light cover")


def add_smoke(card: Card, view: View, tokens: Tokens, smoke: Smoke) -> None:
    rules, world, command = view.rules, view.world, smoke.command
    card.add(spread(row("smoke", "bold"), row(f"at {coordinates(command.at)}", "quiet"), card.width))
    if not smoke.cloud:
        card.say(smoke.refusal, "bad")
        return
    card.say(f"lasts through round {smoke.cloud.until}", click="book:smoke")
    card.say("stops sight, not bullets", "quiet", Need.USEFUL)
    card.say(f"{smoke_left(rules, world, command.actor)} left; you can still move", "quiet", Need.USEFUL)
    card.gap()
    after = view.copy().world
    lay(rules, after, command)
    for sentence in _still_aiming(view, tokens, after):
        card.say(sentence, "bold bad", hang="  ")
    blinded = _blinded(view, tokens, after)
    for sentence in blinded:
        card.say(sentence, "good", hang="  ")
    if not blinded:
        card.say("It hides none of you from a known enemy, where you are now.", "warn")


def _still_aiming(view: View, tokens: Tokens, after: World) -> list[str]:
    return [
        f"! {tokens.name(enemy)} would still aim at {tokens.name(friend)}"
        for friend in standing(after, view.side)
        for enemy in aiming_at(after, friend)
        if enemy in view.enemies and sees(after, after.get(enemy, Position), after.get(friend, Position))
    ]


def _blinded(view: View, tokens: Tokens, after: World) -> list[str]:
    """A sentence for each enemy, seen or remembered, who would lose sight of someone."""
    world = view.world
    eyes = {enemy: world.get(enemy, Position) for enemy in view.enemies}
    eyes |= {c.fighter: c.position for c in view.knowledge.contacts if view.is_enemy(c.fighter) and not c.cold}
    friends = {friend: world.get(friend, Position) for friend in standing(world, view.side)}
    sentences = []
    for enemy, eye in eyes.items():
        lost = [tokens.name(f) for f, at in friends.items() if sees(world, eye, at) and not sees(after, eye, at)]
        if lost:
            sentences.append(f"hides {listed(lost)} from {tokens.name(enemy)}")
    return sentences
