"""The side panel: the chosen fighter, and then whatever the cursor is on."""

from functools import lru_cache

from gunfight.data.names import coordinates, counted, spoken
from gunfight.data.record import replace
from gunfight.engine.queries.aiming import aim_is_held, aiming_at, holding_aim_on
from gunfight.engine.queries.attacks.light_cover import bullets_left, is_light
from gunfight.engine.queries.attacks.suppression import caught_in, cone_cells
from gunfight.engine.queries.best_shot import best_shot
from gunfight.engine.queries.fighters import (
    combatant_of,
    fighter_at,
    health_left,
    is_pinned,
    nearest_first,
    opening_now,
    victim_of,
)
from gunfight.engine.queries.first_aid import rounds_to_live
from gunfight.engine.queries.melee import is_only_a_step, threatening
from gunfight.engine.queries.smoke import smoke_left
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import REAL_RISK, WorkDoor
from gunfight.engine.state.components import Aim, Arms, Bleeding, Cloud, Cone, Identity, Out, Overwatch, Position, Turn
from gunfight.engine.state.world import Id, Opening
from gunfight.engine.systems.movement import after_walking
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.terrain import STOPS_EVERYTHING, Cell
from gunfight.match.log.wording import listed, percent, those_that_hold
from gunfight.tui.battle.control import KeyNames
from gunfight.tui.battle.field.effects_card import add_smoke
from gunfight.tui.battle.field.lines import short_of
from gunfight.tui.battle.field.own_figures import own_figures
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.field.shelter import in_words, shelter_at
from gunfight.tui.battle.field.shot_card import add_shot
from gunfight.tui.battle.field.shot_clock import add_action_times, add_next_turn
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.battle.previews import Aid, Smoke, Try, Walk
from gunfight.tui.battle.selection import Selection
from gunfight.tui.battle.threats import threats_on
from gunfight.tui.parts.card import Card, Need
from gunfight.tui.parts.text import Row, Span, gauge, row, spread, width_of

_MOST_TARGETS = 6


def side_card(selection: Selection, scenery: Scenery, briefing: str, keys: KeyNames, width: int) -> Card:
    card, view, tokens = Card(width), selection.view, scenery.tokens
    there, preview = fighter_at(view.world, selection.cursor), selection.preview
    if selection.fighter is not None:
        is_in_full = selection.is_placing or there == selection.fighter
        card.extend(_fighter(tokens, selection.fighter, width, is_in_full and not isinstance(preview, Try | Smoke)))
        card.gap()
    if isinstance(preview, Try | Smoke | Aid) and (aimers := holding_aim_on(view.rules, view.world, selection.actor)):
        card.say(f"! {tokens.name(aimers[0])} is aiming, and will fire first", "bold bad", hang="  ")
    match preview:
        case _ if selection.is_placing:
            card.say(briefing, need=Need.USEFUL)
        case Try():
            add_shot(card, selection, preview, tokens, keys)
        case Smoke():
            add_smoke(card, view, tokens, preview)
        case Aid():
            _aid(card, scenery, preview, keys)
        case Walk():
            arrived = after_walking(view, selection.actor, preview.command.to)
            _walk(card, scenery, preview, keys)
            add_next_turn(card, view, selection.actor, arrived.world.get(selection.actor, Turn))
            _about_the_cell(card, scenery, selection.cursor, keys)
            card.gap()
            _prospects(card, arrived, tokens, selection.actor)
        case _ if there is None:
            _ground(card, view, selection.cursor)
            _about_the_place(card, scenery, selection.cursor, keys)
            card.gap()
            _about_the_cell(card, scenery, selection.cursor, keys)
            if isinstance(preview, WorkDoor):
                card.say(f"Opening it takes {view.rules.shared.movement.door_feet} ft.")
        case _ if there != selection.fighter:
            card.extend(_fighter(tokens, there, width, True))
        case _ if briefing and not view.world.setup.placing:
            card.say(briefing, need=Need.USEFUL)
        case _:
            _prospects(card, view, tokens, selection.actor)
            card.gap()
            add_action_times(card, view, selection.actor)
            _about_the_place(card, scenery, selection.cursor, keys)
    return card


def role_of(view: View, fighter: Id) -> str:
    return view.rules.role_of(view.world.get(fighter, view.rules.sheet_type))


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
        (aiming_at(view.world, fighter), "aimed at"),
        (world.find(fighter, Overwatch), "on overwatch"),
        (world.owned_by(fighter, Cone), "suppressing"),
    )


@lru_cache(maxsize=4)
def _fighter(tokens: Tokens, fighter: Id, width: int, in_full: bool) -> Card:
    """`in_full` adds what their role, a pin or an enemy's aim means for them."""
    card, view = Card(width), tokens.view
    name, role, bar = [tokens.named(fighter)], role_of(view, fighter), health(view, fighter)
    if role or width_of(name + bar) > card.width:
        bar = health(view, fighter, 4)
    if role:
        name += row(f" {spoken(role)}", "quiet") if width_of(name + bar) + len(role) < card.width else []
    card.add(spread(name, bar, card.width))
    card.add(gun(view, fighter, card.width))
    state = orders(view, fighter) + own_figures(view.rules, view.world, fighter)
    if (turn := view.world.find(fighter, Turn)) and turn.opening is not Opening.PLACING:
        actions = those_that_hold((not turn.actions, "no action"), (turn.actions > 1, f"{turn.actions} actions"))
        state = [f"{turn.inches / 12:g} ft left", *actions, *state]
    card.say(", ".join(state), "quiet", Need.USEFUL)
    if in_full:
        _explain(card, view, tokens, fighter)
    arms = view.world.get(fighter, Arms)
    others = [spoken(w.name) for w in arms.weapons if w is not arms.held and (w.loaded or w.spare)]
    carried = ", ".join(others + those_that_hold((smoke_left(view.rules, view.world, fighter), "smoke")))
    extras = ", ".join(filter(None, [arms.held.ammo, *map(spoken, dict.fromkeys(arms.held.fittings))]))
    card.say("; ".join(those_that_hold((extras, extras), (carried, f"also {carried}"))), "quiet", Need.TRIVIA)
    return card


def _explain(card: Card, view: View, tokens: Tokens, fighter: Id) -> None:
    if is_pinned(view.world, fighter):
        when = "this" if view.world.find(fighter, Turn) else "next"
        card.say(f"Pinned: {when} turn they can only crawl.", "warn", click="book:pinned")
    if aimers := [tokens.name(aimer) for aimer in aiming_at(view.world, fighter) if view.is_enemy(aimer)]:
        stirring = "Moving or acting" if holding_aim_on(view.rules, view.world, fighter) else "Coming into sight"
        held = f" {stirring} draws the shot." if aim_is_held(view.rules) else ""
        card.say(f"! Aimed at by {listed(aimers)}.{held}", "bold bad", hang="  ")
    if view.world.find(fighter, Turn) and _would_rise_into_a_cone(view, fighter):
        card.say("! Getting up draws the suppressing fire.", "bold bad", hang="  ", click="book:lingering fire")
    if view.world.find(fighter, Turn) and (armed := threatening(view.rules, view.world, fighter)):
        warning = f"! Firing, reloading or walking off gives {listed([*map(tokens.name, armed)])} a free blow."
        card.say(warning, "bold bad", hang="  ", click="book:attack of opportunity")
    if role := role_of(view, fighter):
        card.say(view.rules.roles[role], "quiet", Need.USEFUL)


def _would_rise_into_a_cone(view: View, fighter: Id) -> bool:
    world, position = view.world, view.world.get(fighter, Position)
    if not position.down or not world.all(Cone):
        return False
    risen = view.copy().world
    risen.put(fighter, replace(position, down=False))
    return any(fighter in caught_in(risen, cone) for _, cone in world.all(Cone))


def _walk(card: Card, scenery: Scenery, walk: Walk, keys: KeyNames) -> None:
    view, world, actor, (x, y) = scenery.view, scenery.view.world, walk.command.actor, walk.command.to
    verb = "crawl" if world.get(actor, Position).down else "walk"
    card.add(spread(row(f"{verb} {walk.inches / 12:g} ft", "bold"), row(f"to {x},{y}", "quiet"), card.width))
    if walk.beyond:
        card.say("as far as this turn goes", "quiet", Need.USEFUL)
    cones = [cone_cells(world.board, cone) for _, cone in world.all(Cone) if actor not in cone.checked]
    if any(swept[y, x] for swept in cones for x, y in walk.path):
        card.say("! crosses suppressing fire", "bold bad")
    for threat in threats_on(view, actor, walk.path):
        card.say(f"! {scenery.tokens.name(threat.enemy)} {threat.doing}", "bold bad", hang="  ")
    if threatening(view.rules, world, actor) and is_only_a_step(view.rules, world, actor, walk.path):
        card.say("a careful step: it draws no blow, and ends the move", "good", click="book:attack of opportunity")
    if world.find(actor, Aim):
        card.say("moving loses your aim", "warn", Need.USEFUL)
    _about_the_place(card, scenery, walk.command.to, keys)


def _aid(card: Card, scenery: Scenery, aid: Aid, keys: KeyNames) -> None:
    view, friend = scenery.view, aid.command.friend
    card.add([scenery.tokens.named(friend), Span(" is bleeding", "bad")])
    card.say(f"{counted(rounds_to_live(view.world, friend), 'round')} to live, counting this one", "bad")
    if aid.refusal:
        card.say(aid.refusal, "warn")
    else:
        hp = view.rules.first_aid(combatant_of(view.rules, view.world, aid.command.actor))
        card.say(f"patch up: back with {hp} hp", "good", click="book:first aid")
    if aid.walk:
        card.gap()
        _walk(card, scenery, aid.walk, keys)


def _about_the_place(card: Card, scenery: Scenery, cell: Cell, keys: KeyNames) -> None:
    """What it means to be in a cell: for cover, for the objective, for ricochets and for smoke."""
    world, ricochet = scenery.view.world, scenery.view.rules.shared.ricochet
    if world.board[cell].standable:
        card.say(in_words(shelter_at(world.board, cell)), "good", Need.EXTRA, hang="  ", click="book:cover")
    if cell in scenery.holding_ground and world.board[cell].standable:
        if_up = ", if up" * scenery.view.rules.shared.objective.must_stand
        card.say(f"holds the ◆ here{if_up}", "key", Need.USEFUL, hang="  ", click="book:objective")
    if cell in scenery.hard_rooms:
        near = f" from within {ricochet.within_feet} ft" if ricochet.within_feet else ""
        key = f" ({keys['stance']})" if "stance" in keys else ""
        answer = f"Going down{key} halves it." if ricochet.down_halves else "Cover is no help."
        card.say(f"hard room: fire{near} bounces in here. {answer}", "civilian", Need.USEFUL, click="book:ricochet")
    if ends := [cloud.until for _, cloud in world.all(Cloud) if cell in cloud.cells]:
        card.say(f"smoke, through round {max(ends)}", "quiet", Need.USEFUL, hang="  ", click="book:smoke")


def _prospects(card: Card, view: View, tokens: Tokens, actor: Id) -> None:
    """The best shot from where the fighter is in `view`, and what could be fired back."""
    world, here = view.world, view.world.get(actor, Position).cell
    enemies = nearest_first(world, here, view.enemies)
    if opening_now(world) is Opening.DUEL:
        return  # The draw has rules of its own, so an ordinary turn's odds would be false.
    if not enemies:
        card.say("No enemy is in sight." if view is tokens.view else "No enemy would be in sight.", "quiet")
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


def _ground(card: Card, view: View, cell: Cell) -> None:
    terrain = view.world.board[cell]
    card.add(spread(row(terrain.name, "bold"), row(coordinates(cell), "quiet"), card.width))
    stops = "any bullet" if terrain.stops == STOPS_EVERYTHING else f"as much as {terrain.stops} in of wood"
    facts = those_that_hold(
        (terrain.opaque, "blocks sight"),
        (terrain.cover, f"{terrain.cover.word} cover behind it"),
        (terrain.low, "hides someone who is down"),
        (terrain.stops, f"stops {stops}"),
        (terrain.hard, "hard: bullets bounce off"),
        (terrain.bursts, "bursts like a grenade"),
        (terrain.walk == "climb", "can be climbed over"),
        (terrain.walk == "slow", "slow going"),
    )
    if is_light(view.rules, terrain):
        facts.append(f"{counted(bullets_left(view.rules, view.world, cell), 'bullet')} will shoot it away")
    for fact in facts:
        card.say(fact, "quiet", Need.USEFUL, hang="  ")


def _about_the_cell(card: Card, scenery: Scenery, cell: Cell, keys: KeyNames) -> None:
    """Who was seen, has fallen or was heard in it, and who has just walked or fired through it."""
    view, tokens, traces = scenery.view, scenery.tokens, scenery.traces
    walkers = [stride.fighter for stride in traces.strides if stride.start == cell]
    shooters = [attack.fighter for attack in traces.attacks if cell in short_of(attack.at, attack.path)]
    for deed, fighters in ("went this way", walkers), ("fired through here", shooters):
        if fighters:
            card.say(f"{listed([*map(tokens.name, dict.fromkeys(fighters))])} {deed}", "quiet", Need.EXTRA, hang="  ")
    for contact in view.knowledge.contacts:
        if contact.position.cell == cell and not contact.cold:
            ago = view.world.clock.round - contact.round
            when = f"{counted(ago, 'round')} ago" if ago else "this round"
            blind = f" Press {keys['fire-at']} to fire blind." if "fire-at" in keys else ""
            card.say(f"{tokens.name(contact.fighter)} was last seen here {when}.{blind}")
            if contact.pinned:
                card.say("Pinned: next turn they can only crawl.", "warn", click="book:pinned")
    for fallen, out in view.world.all(Out):
        if out.cell == cell and view.world.find(fallen, Bleeding) is not None:
            card.say(
                f"{tokens.name(fallen)} has {counted(rounds_to_live(view.world, fallen), 'round')} to live.", "bad"
            )
        elif out.cell == cell and view.rules.needs_aid(out.how):
            aid = f" Beside them, {keys['special']} gives first aid." if "special" in keys else ""
            card.say(f"{tokens.name(fallen)} is {out.how}.{aid}", "bad")
        elif out.cell == cell and out.leaves_a_body:
            card.say(f"{tokens.name(fallen)} is out of the fight.")
    if any(noise.near == cell for noise in view.knowledge.noises):
        card.say("Gunfire was heard near here.")
