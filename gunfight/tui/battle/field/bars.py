"""The one-line bars: the header, the turn order and the footer."""

from collections.abc import Iterable
from itertools import accumulate, groupby
from typing import TypeAlias

from gunfight.data.names import coordinates, counted
from gunfight.engine.queries.fighters import fighting_sides
from gunfight.engine.queries.first_aid import bleeding, rounds_to_live
from gunfight.engine.queries.goals import quiet_rounds_left
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.components import Goal, Identity, Initiative, Out, Placing, Position, Side, Turn
from gunfight.grid.terrain import Cell
from gunfight.match.log.status import goal_in_words, lead_in_words, round_title
from gunfight.tui.battle.control import KeyNames
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.parts.text import Row, Span, clipped, spread, width_of

Buttons: TypeAlias = Iterable[Row]
_NARROWEST_BUTTON = len(" d up ")
_LAST_ROUNDS = 3


def header(view: View, title: str, cursor: Cell, keys: KeyNames, width: int) -> Row:
    clock = view.world.clock
    when, verb = ("before the fight", "place") if view.world.all(Placing) else (round_title(view, clock.round), "move")
    turn = "the fight is over" if clock.ending else f"{clipped(view.world.get(clock.side, Side).name, 20)} to {verb}"
    state = [
        Span(f" · {clipped(view.rules.name, 14)} · {when} · ", "quiet"),
        Span(turn, "bold friend" if clock.side == view.side else "bold enemy"),
    ]
    right = [Span(f"{coordinates(cursor):>5}", "quiet"), *button("help", keys, "help")]
    name = Span(f" {clipped(title, max(8, width - width_of(state + right) - 2))}", "bold bright")
    return spread([name, *state], right, width)


def turn_order(view: View, tokens: Tokens, width: int) -> Row:
    """Those who are known of, first to act first. Whoever may act now is marked."""
    world = view.world
    places = {fighter: order.totals for fighter, order in world.all(Initiative) if not world.find(fighter, Out)}
    groups = [list(equals) for _, equals in groupby(sorted(places, key=places.__getitem__, reverse=True), places.get)]
    countdown = _bleeding(view) + _countdown(view) + _last_rounds(view)
    for short in (False, True):
        spans = [Span("─", "faint")]
        if world.all(Placing):
            spans.append(Span(" choose where to start ", "bold friend"))
        for group in groups:
            if view.rules.shared.turns.order is TurnOrder.SHOT_CLOCK:
                spans.append(Span(f" {max(0, places[group[0]][0])}:", "key"))
            for fighter in group:
                acting = bool(world.find(fighter, Turn))
                name = tokens.label(fighter) if short else world.get(fighter, Identity).name
                ink = f"{'bold' if acting else 'dim'} {tokens.role(fighter)}"
                click = f"fighter:{fighter}" if world.find(fighter, Position) else ""
                spans.append(Span(f" ▸{name}" if acting else f" {name}", ink, click))
            spans.append(Span(" ─", "faint"))
        if width_of(spans + countdown) <= width:
            break
    room = width - width_of(countdown)
    fitting = sum(end <= room for end in accumulate(width_of([span]) for span in spans))
    return spread(spans[: fitting or 1], countdown, width, "faint", "─")


def button(label: str, keys: KeyNames, *controls: str) -> Row:
    """With the key of each control. A click on the label is for the last."""
    between = "/" if any(keys[control].isalpha() or keys[control][1:] for control in controls) else ""
    shown = [Span((between if n else " ") + keys[control], "bold key", control) for n, control in enumerate(controls)]
    return [*shown, Span(f" {label} ", "", controls[-1])]


def footer(buttons: Buttons, kept_in_view: Buttons, width: int) -> Row:
    """Those that do not fit are left off, and once the line is full no more are asked for."""
    right = [span for spans in kept_in_view for span in spans]
    left: Row = []
    room = width - width_of(right)
    for spans in buttons:
        if (needed := width_of(spans)) <= room:
            left += spans
            room -= needed
        if room < _NARROWEST_BUTTON:
            break
    return spread(left, right, width)


def _bleeding(view: View) -> Row:
    """The friend who has least time left."""
    world = view.world
    friend = min(bleeding(world, view.home), key=lambda one: rounds_to_live(world, one), default=None)
    if friend is None or world.clock.ending:
        return []
    name, left = clipped(world.get(friend, Identity).name, 10), counted(rounds_to_live(world, friend), "round")
    return [Span(f" {name}: {left} to live ", "bold bad", f"fighter:{friend}"), Span("─", "faint")]


def _countdown(view: View) -> Row:
    """The player's own goal, or else the enemy's, or else how long the quiet can last."""
    for side in sorted(fighting_sides(view.world), key=lambda side: side != view.home):
        if words := goal_in_words(view, side):
            words += filter(None, [lead_in_words(view)])
            return [Span(f" {'' if side == view.home else 'they must '}{', '.join(words)} ", "key"), *_quiet(view, 2)]
    return _quiet(view, view.rules.shared.turns.quiet_rounds)


def _quiet(view: View, most: int) -> Row:
    """The quiet rounds that are left, once they are down to `most`."""
    left = quiet_rounds_left(view.rules, view.world)
    if left is None or view.world.clock.ending or left > most:
        return []
    return [Span(f" ◆ decides in {counted(left, 'quiet round')} ", "bold warn" if left <= 2 else "quiet")]


def _last_rounds(view: View) -> Row:
    """A warning of the round limit, unless a side that has only to last would have won by then."""
    world, limit = view.world, view.world.setup.round_limit
    left = limit - max(1, world.clock.round) + 1
    if left > _LAST_ROUNDS or world.clock.ending or any(0 < goal.survive <= limit for _, goal in world.all(Goal)):
        return []
    return [Span(" last round " if left == 1 else f" {left} rounds left ", "bold warn")]
