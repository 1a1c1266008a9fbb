"""The side panel: the chosen fighter, and then whatever the cursor is on."""

from gunfight.data.names import coordinates, counted, spoken
from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.queries.best_shot import best_shot
from gunfight.engine.queries.fighters import fighter_at, health_left, nearest_first, victim_of
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import REAL_RISK, WorkDoor
from gunfight.engine.state.components import Aim, Arms, Cone, Identity, Out, Overwatch, Position, Turn
from gunfight.engine.state.world import Id
from gunfight.engine.systems.movement import after_walking
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.terrain import STOPS_EVERYTHING, Cell
from gunfight.match.log.wording import percent, those_that_hold
from gunfight.tui.battle.field.own_figures import own_figures
from gunfight.tui.battle.field.shot_card import add_shot
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.battle.previews import Try, Walk
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.card import Card, Need
from gunfight.tui.parts.text import Row, Span, gauge, row, spread

_MOST_TARGETS = 6


def side_card(selection: Selection, tokens: Tokens, briefing: str, width: int) -> Card:
    card, view = Card(width), selection.view
    if selection.fighter is not None:
        _fighter(card, view, tokens, selection.fighter)
        card.gap()
    there = fighter_at(view.world, selection.cursor)
    match preview := selection.preview:
        case Try():
            add_shot(card, selection, preview, tokens)
        case Walk():
            _walk(card, view, tokens, preview)
        case _ if there is None:
            _ground(card, view, tokens, selection.cursor)
            if isinstance(preview, WorkDoor):
                card.say(f"Opening it takes {view.rules.shared.movement.door_feet} ft.")
        case _ if there != selection.fighter:
            _fighter(card, view, tokens, there)
        case _ if briefing:
            card.say(briefing, need=Need.USEFUL)
        case _:
            _prospects(card, view, tokens, selection.actor)
    return card


def health(view: View, fighter: Id, width: int = 8) -> Row:
    full = view.rules.health(view.world.get(fighter, view.rules.sheet_type))
    left = max(0, health_left(view.rules, view.world, fighter))
    return [Span(" "), *gauge(left, full, width), Span(f" {left:>2}/{full}")]


def gun(view: View, fighter: Id, width: int) -> Row:
    weapon = view.world.get(fighter, Arms).held
    capacity, state = view.rules.capacity(weapon), row()
    if weapon.fault:
        turns = weapon.clearing - weapon.loading
        state = row(f" {weapon.fault}, {turns} turns" if turns > 1 else f" {weapon.fault}", "bad")
    elif capacity:
        ink = "bad" if not weapon.loaded else "warn" if 3 * weapon.loaded <= capacity else ""
        state = [Span(f" {weapon.loaded}/{capacity}", ink), Span(f" +{weapon.rounds - weapon.loaded}", "quiet")]
    return spread(row(spoken(weapon.name)), state, width)


def orders(view: View, fighter: Id) -> list[str]:
    """Stance, standing orders and conditions."""
    world = view.world
    victim, aim = victim_of(view.rules, world, fighter), world.find(fighter, Aim)
    state = ["down" if victim.down else "up", *map(spoken, dict.fromkeys(victim.conditions))]
    return state + those_that_hold(
        (victim.unaware, "unaware"),
        (aim, f"aiming at {aim and world.get(aim.target, Identity).name}"),
        (world.find(fighter, Overwatch), "on overwatch"),
        (world.owned_by(fighter, Cone), "suppressing"),
    )


def _fighter(card: Card, view: View, tokens: Tokens, fighter: Id) -> None:
    card.add(spread([tokens.named(fighter)], health(view, fighter), card.width))
    card.add(gun(view, fighter, card.width))
    state = orders(view, fighter) + own_figures(view.rules, view.world, fighter)
    if turn := view.world.find(fighter, Turn):
        actions = those_that_hold((not turn.actions, "no action"), (turn.actions > 1, f"{turn.actions} actions"))
        state = [f"{turn.inches / 12:g} ft left", *actions, *state]
    card.say(", ".join(state), "quiet", Need.USEFUL)
    arms = view.world.get(fighter, Arms)
    carried = ", ".join(spoken(w.name) for w in arms.weapons if w is not arms.held and (w.loaded or w.spare))
    extras = ", ".join(filter(None, [arms.held.ammo, *map(spoken, dict.fromkeys(arms.held.fittings))]))
    card.say("; ".join(those_that_hold((extras, extras), (carried, f"also {carried}"))), "quiet", Need.TRIVIA)


def _walk(card: Card, view: View, tokens: Tokens, walk: Walk) -> None:
    actor, (x, y) = walk.command.actor, walk.command.to
    verb = "crawl" if view.world.get(actor, Position).down else "walk"
    card.add(spread(row(f"{verb} {walk.inches / 12:g} ft", "bold"), row(f"to {x},{y}", "quiet"), card.width))
    if walk.beyond:
        card.say("as far as this turn goes", "quiet", Need.USEFUL)
    world = view.world
    cones = [cone_cells(world.board, cone) for _, cone in world.all(Cone) if actor not in cone.checked]
    if any(swept[y, x] for swept in cones for x, y in walk.path):
        card.say("! crosses suppressing fire", "bold bad")
    for enemy in view.enemies:
        eye = world.get(enemy, Position)
        if world.find(enemy, Overwatch) and any(field_of_view(world.board, eye.cell).sees(cell) for cell in walk.path):
            card.say(f"! {tokens.name(enemy)} is watching", "bold bad", hang="  ")
    card.gap()
    _prospects(card, after_walking(view, actor, walk.command.to), tokens, actor)


def _prospects(card: Card, view: View, tokens: Tokens, actor: Id) -> None:
    """The best shot from where the fighter is in `view`, and what could be fired back."""
    world, here = view.world, view.world.get(actor, Position).cell
    enemies = nearest_first(world, here, view.enemies)
    if not enemies:
        card.say("No enemy would be in sight." if world.get(actor, Turn).walked else "No enemy is in sight.", "quiet")
        return
    heading = row("hit drop", "quiet")
    if (shot := best_shot(view, actor, enemies[:_MOST_TARGETS])) and shot.odds and shot.mark is not None:
        count = f" ×{shot.command.shots}" if shot.command.shots else ""
        card.add(spread(row(f"best: {spoken(shot.command.mode)}{count}"), heading, card.width))
        chances = row(f" {percent(shot.odds.hit):>4} {percent(shot.odds.drop):>4}", "good")
        card.add(spread([Span(" "), tokens.named(shot.mark)], chances, card.width))
        if shot.endangers(REAL_RISK):
            card.say(" ! with a risk to friends", "bad", Need.USEFUL)
    else:
        card.say("No shot from here.", "quiet")
    card.gap()
    answers = [(enemy, back) for enemy in enemies[:_MOST_TARGETS] if (back := best_shot(view, enemy, [actor]))]
    card.add(spread(row("fired back:"), heading, card.width) if answers else row("None in view can fire back", "good"))
    for enemy, back in answers:
        odds = back.odds_for(actor)
        chances = row(f" {percent(odds.hit):>4} {percent(odds.drop):>4}", "bad")
        card.add(spread([Span(" "), tokens.named(enemy)], chances, card.width), Need.USEFUL)
        cover = field_of_view(world.board, world.get(enemy, Position).cell).cover(here)
        card.add(row(f"   you have {cover.word if cover else 'no'} cover", "quiet" if cover else "warn"), Need.EXTRA)


def _ground(card: Card, view: View, tokens: Tokens, cell: Cell) -> None:
    terrain = view.world.board[cell]
    card.add(spread(row(terrain.name, "bold"), row(coordinates(cell), "quiet"), card.width))
    stops = "any bullet" if terrain.stops == STOPS_EVERYTHING else f"as much as {terrain.stops} in of wood"
    facts = those_that_hold(
        (terrain.opaque, "blocks sight"),
        (terrain.cover, f"{terrain.cover.word} cover to those behind it"),
        (terrain.low, "hides someone who is down"),
        (terrain.stops, f"stops {stops}"),
        (terrain.hard, "hard: bullets bounce off it"),
        (terrain.bursts, "bursts like a grenade"),
        (terrain.walk == "climb", "can be climbed over"),
        (terrain.walk == "slow", "slow going"),
    )
    for fact in facts:
        card.say(fact, "quiet", Need.USEFUL, hang="  ")
    card.gap()
    for contact in view.knowledge.contacts:
        if contact.position.cell == cell and not contact.cold:
            ago = view.world.clock.round - contact.round
            when = f"{counted(ago, 'round')} ago" if ago else "this round"
            card.say(f"{tokens.name(contact.fighter)} was last seen here {when}. Press f to fire blind.")
    for fallen, out in view.world.all(Out):
        if out.cell == cell and out.leaves_a_body:
            card.say(f"{tokens.name(fallen)} is out of the fight.")
    if any(noise.near == cell for noise in view.knowledge.noises):
        card.say("Gunfire was heard near here.")
