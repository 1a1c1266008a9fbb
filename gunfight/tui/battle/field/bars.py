"""The one-line bars: the header, the turn order and the footer."""

from itertools import accumulate, groupby

from gunfight.data.names import counted
from gunfight.engine.queries.fighters import fighter_at, fighting_sides
from gunfight.engine.queries.first_aid import bleeding, rounds_to_live
from gunfight.engine.queries.goals import quiet_rounds_left
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.commands import Place, Shape, WorkDoor
from gunfight.engine.state.components import Identity, Initiative, Out, Placing, Position, Side, Turn
from gunfight.match.log.status import goal_in_words, lead_in_words, round_title
from gunfight.tui.battle.controls import BY_NAME, CONTROLS, Control
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.battle.previews import Aid, Choose, Finish, Smoke, Try, Walk
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.text import Row, Span, clipped, spread, width_of

_VERBS = {Shape.SHOT: "fire", Shape.CONE: "suppress", Shape.THROW: "throw", Shape.MELEE: "strike"}


def header(view: View, title: str, width: int) -> Row:
    clock = view.world.clock
    when, verb = ("before the fight", "place") if view.world.all(Placing) else (round_title(view, clock.round), "move")
    turn = "the fight is over" if clock.ending else f"{clipped(view.world.get(clock.side, Side).name, 20)} to {verb}"
    left = [
        Span(f" {clipped(title, max(8, width - 62))}", "bold bright"),
        Span(f" · {clipped(view.rules.name, 14)} · {when} · ", "quiet"),
        Span(turn, "bold friend" if clock.side == view.side else "bold enemy"),
    ]
    return spread(left, _button(BY_NAME["help"]), width)


def turn_order(view: View, tokens: Tokens, width: int) -> Row:
    """Those who are known of, first to act first. Whoever may act now is marked."""
    world = view.world
    places = {fighter: order.totals for fighter, order in world.all(Initiative) if not world.find(fighter, Out)}
    groups = [list(equals) for _, equals in groupby(sorted(places, key=places.__getitem__, reverse=True), places.get)]
    countdown = _bleeding(view) + _countdown(view)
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


def footer(selection: Selection, width: int, *, space: str, can_undo: bool) -> Row:
    """`space` is what that key would do, in a fight that is being watched."""
    if selection.fighter is None or selection.is_duel:
        enter = "draw" if selection.is_duel else "report" if selection.view.world.clock.ending else ""
        keys = {"go": enter, "pause": space} | {name: name for name in ("log", "overlay", "menu", "quit")}
        return [span for name, label in keys.items() if label for span in _button(BY_NAME[name], label)]
    always = _button(BY_NAME["end"]) + _button(BY_NAME["commands"], "more")
    if selection.is_placing:
        always = _button(BY_NAME["end"], "begin the fight")
    buttons = [_button(BY_NAME["go"], verb)] if (verb := _verb(selection)) else []
    labels = {"down": "up" if selection.here.down else "down"}
    buttons += [
        _button(control, labels.get(control.name) or control.label(selection))
        for control in CONTROLS
        if control.offered(selection)
    ]
    if can_undo:
        buttons.insert(3, _button(BY_NAME["undo"]))
    spans: Row = []
    for button in [*buttons, _button(BY_NAME["overlay"]), _button(BY_NAME["log"])]:
        if width_of(spans + button + always) <= width:
            spans += button
    return spread(spans, always, width)


def _verb(selection: Selection) -> str:
    match preview := selection.preview:
        case Walk():
            return "crawl" if selection.here.down else "walk"
        case Place() if not refusal(selection.view, preview):
            return "place" if fighter_at(selection.view.world, preview.to) is None else "swap"
        case Smoke() if preview.cloud:
            return "throw"
        case Aid() if preview.commands:
            return "go to them" if preview.refusal else "patch up"
        case Finish():
            return preview.verb
        case Try() if preview.forecast:
            return _VERBS[preview.mode.shape]
        case WorkDoor():
            return "open"
        case Choose():
            return "choose"
    return ""


def _button(control: Control, label: str = "") -> Row:
    key = "-+" if control.name == "shots" else control.key
    return [Span(f" {key}", "bold key", control.name), Span(f" {label or control.name} ", "", control.name)]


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
