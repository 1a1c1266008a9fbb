"""Help for what is on the screen: this shot, the keys, this map and this fight, under the rules in play."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import zip_longest
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.attack.tree import Harm, Roll, walk
from gunfight.engine.queries.aiming import aim_is_held
from gunfight.engine.queries.fighters import fighting_sides
from gunfight.engine.queries.goals import goal_of
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Side
from gunfight.match.log.status import goal_in_words
from gunfight.match.log.wording import those_that_hold
from gunfight.tui.battle.control import KeyNames
from gunfight.tui.battle.hints import worded
from gunfight.tui.battle.pages.legend import legend_rows
from gunfight.tui.battle.previews import Try
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.sprites import Zoom
from gunfight.tui.parts.text import Row, Span, row, spread, wrapped
from gunfight.tui.parts.theme import in_colors
from gunfight.tui.parts.widgets import Flow, Label, Scroller

Section = tuple[str, Callable[[int], list[Row]]]
"""A title, and its rows for a width."""

_MOUSE = "Hovering shows what the cursor would. A click puts the cursor there, and a second click is {go}."
_TURN = (
    "A fighter moves and acts; {book} opens the rule book. Cover is whatever stands right next to the target, "
    "toward the shooter, so a shot from the side gets round it. Down behind low cover, a fighter can neither "
    "see nor be seen across it."
)
_CARD = (
    "On the shot card, hit is the chance to strike at least once, and drop the chance to take the target out "
    "of the fight. The bars are the spread of damage, and a ! marks a risk to a friend or a civilian."
)
_TWO_COLUMNS = 100


class HelpPage(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "back", show=False),
        Binding("?", "back", id="battle.help", show=False),
        BACK,
    ]

    def __init__(self, sections: list[Section]) -> None:
        super().__init__("Help")
        self._sections = sections
        self.add_class("wide", "tall")

    def body(self) -> ComposeResult:
        yield Scroller(Label(Flow(self._rows)))

    def _rows(self, width: int) -> list[Row]:
        rows: list[Row] = []
        for title, rows_for in self._sections:
            if section := rows_for(width):
                rows += [row(title, "bold friend"), *section, row()]
        # The map's colors are mixed from the theme's, which a label cannot do for itself.
        return [[Span(span.text, in_colors(span.ink, self.app.theme)) for span in spans] for spans in rows[:-1]]


def battle_help(
    selection: Selection, briefing: str, keys: KeyNames, key_list: list[tuple[str, str]], zoom: Zoom
) -> HelpPage:
    view = selection.view
    return HelpPage(
        [
            ("This attack", partial(_paragraphs, _about_the_attack(selection))),
            ("A turn", partial(_paragraphs, [worded(_TURN, keys), worded(_MOUSE, keys)])),
            ("Keys", partial(key_rows, key_list)),
            ("The map", partial(legend_rows, view, zoom)),
            ("Tactics", partial(_paragraphs, [worded(tactic, keys) for tactic in _tactics(view)], hang="  ")),
            ("This fight", partial(_paragraphs, [briefing, *_about_the_fight(view)])),
        ]
    )


def key_rows(key_list: list[tuple[str, str]], width: int) -> list[Row]:
    """In two columns, where there is room."""
    columns = 2 if width >= _TWO_COLUMNS else 1
    room, widest = width // columns, max(cell_len(keys) for keys, _ in key_list)
    entries = [
        [
            [Span(("" if index else keys).rjust(widest) + " ", "bold key"), *spans]
            for index, spans in enumerate(wrapped(does, room - widest - 2))
        ]
        for keys, does in key_list
    ]
    half = -(-len(entries) // columns)
    left, right = ([spans for entry in part for spans in entry] for part in (entries[:half], entries[half:]))
    return [spread(first, [], room) + second for first, second in zip_longest(left, right, fillvalue=row())]


def _paragraphs(texts: Iterable[str], width: int, hang: str = "") -> list[Row]:
    return [spans for text in texts for spans in wrapped(text, width, hang=hang)]


def _about_the_attack(selection: Selection) -> list[str]:
    try:
        shot = selection.preview
    except RuleMistake:
        return []  # The battle screen names the rule that is at fault.
    if not isinstance(shot, Try) or not shot.forecast:
        return []
    plan = shot.forecast.plan
    names = [step.rule for step in walk(plan.step, shot.forecast.mark) if isinstance(step, Roll | Harm)]
    names += plan.rules
    names += those_that_hold((plan.room, "ricochet"), (shot.mode.shape is Shape.CONE, "suppression"))
    for fighter in shot.forecast.affected:
        names += [step.rule for step in walk(plan.step, fighter) if isinstance(step, Roll)]
    names += [part.name for roll in shot.forecast.headline.rolls[:1] for part in roll.modifiers + roll.defenses]
    return [_CARD, *(entry.text for entry in selection.view.rules.book.about(names))]


def _tactics(view: View) -> list[str]:
    """Those that the rules in play have. The rule book has their figures."""
    shared = view.rules.shared
    is_timed = shared.turns.order is TurnOrder.SHOT_CLOCK
    return those_that_hold(
        (is_timed, "Time: the highest count acts next. The card says how much each choice takes off yours."),
        (
            shared.suppression.takes_action,
            "Pin ({suppress}): those in the cone lose their next action. Get round them.",
        ),
        (aim_is_held(view.rules), "Aim ({aim}): a better shot next turn, or at once if they move or act."),
        (shared.turns.keeps_aim, "Aim is kept for as long as you fire at the same target without moving."),
        (shared.ricochet.enabled, "Ricochets ({fire-at}): bullets fired into a hard room bounce at everyone in it."),
        (shared.opportunity.enabled, "Free blows: step away from an armed enemy before you fire, reload or run."),
        (shared.smoke.enabled, "Smoke ({smoke}): it stops sight, and so overwatch, aim and cones."),
        (shared.light_cover.enabled, "Light cover: enough bullets shoot away a door, a table or a crate."),
        (shared.first_aid.enabled, "First aid: {previous-target} finds a bleeding friend, and {go} goes to help."),
        (True, "A long walk: with no enemy about, point at somewhere far, and press {go} for each fighter."),
    )


def _about_the_fight(view: View) -> list[str]:
    quiet = view.rules.shared.turns.quiet_rounds
    objective = f" Once shots are fired, {quiet} rounds without damage end it for the side nearest the objective."
    ends = f"The last side standing wins.{objective if view.world.setup.objective else ''}"
    goals = [(about.name, goal_in_words(view, side)) for side, about in view.world.all(Side)]
    aims = [f"{name} must: {', '.join(words)}." for name, words in goals if words]
    if len(fighting_sides(view.world)) < len(goals):
        aims.append(f"A side that hurts more than {goal_of(view.world, view.home).spare} civilians loses.")
    return [*aims, f"{ends} After round {view.world.setup.round_limit} it is a draw."]
