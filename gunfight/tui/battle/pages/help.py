"""Help for what is on the screen: this fight, this map, this shot, and the keys."""

from gunfight.data.names import spoken
from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.attack.tree import Harm, Roll, walk
from gunfight.engine.queries.fighters import fighting_sides
from gunfight.engine.queries.goals import goal_of
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Side
from gunfight.match.log.status import goal_in_words
from gunfight.match.log.wording import those_that_hold
from gunfight.tui.battle.controls import CONTROLS
from gunfight.tui.battle.field.symbols import (
    AREA,
    BLOCKED,
    DRAWS_FIRE,
    HARD_FLOOR,
    HOLDING_GROUND,
    NOISE,
    REACH,
    ROOM,
    SMOKE,
    ZONE,
)
from gunfight.tui.battle.previews import Try
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.page import Page
from gunfight.tui.parts.sprites import Tile, in_small
from gunfight.tui.parts.terrain import terrain_look
from gunfight.tui.parts.text import Row, Span, fitted, row, wrapped

_TURN = (
    "A fighter moves and acts; b opens the rule book. Cover is whatever stands right next to the target, "
    "toward the shooter, so a shot from the side gets round it. Down behind low cover, a fighter can neither "
    "see nor be seen across it."
)
_CARD = (
    "On the shot card, hit is the chance to strike at least once, and drop the chance to take the target out "
    "of the fight. The bars are the spread of damage, and a ! marks a risk to a friend or a civilian."
)
_MARKS: list[tuple[Span | Tile, str]] = [
    (Span("R▴", "bold token on friend-paper"), "yours, up"),
    (Span("1▾", "bold token on enemy-paper"), "an enemy, down"),
    (Span("c▴", "bold token on civilian-paper"), "a civilian"),
    (Span("1◎", "bold token on enemy-paper"), "on overwatch"),
    (Span("1+", "bold token on enemy-paper"), "aiming"),
    (Span("─ ", "bold bad"), "an enemy's aim"),
    (Span("1!", "bold token on enemy-paper"), "pinned"),
    (Span("1?", "bold enemy on bar"), "last seen here"),
    (Span("R2", "bold reverse bad on page"), "bleeding: rounds left"),
    (NOISE, "gunfire heard"),
    (Span("† ", "bold enemy"), "out of the fight"),
    (REACH, "within a move"),
    (ZONE, "under automatic fire"),
    (AREA, "cone or blast"),
    (HARD_FLOOR, "hard room"),
    (ROOM, "this fire ricochets"),
    (HOLDING_GROUND, "holds the objective"),
    (SMOKE, "smoke"),
    (DRAWS_FIRE, "the walk draws fire"),
    (BLOCKED, "blocks the shot"),
]
_LEGEND_WIDTH = 25


class HelpPage(Page[None]):
    def __init__(self, selection: Selection, briefing: str) -> None:
        super().__init__("Help", {"escape": ("Esc", "back"), "?": ("", ""), "enter": ("", "")})
        self._selection, self._briefing = selection, briefing

    def body(self, width: int, height: int) -> list[Row]:
        sections = [
            ("This attack", [spans for text in self._about_the_attack() for spans in wrapped(text, width)]),
            ("A turn", wrapped(_TURN, width)),
            ("Keys", self._keys_rows(width)),
            ("The map", self._legend(width)),
            ("Tactics", [spans for text in self._tactics() for spans in wrapped(text, width, hang="  ")]),
            ("This fight", [spans for text in self._about_the_fight() for spans in wrapped(text, width)]),
        ]
        return [spans for title, rows in sections if rows for spans in (row(title, "bold friend"), *rows, row())][:-1]

    def _about_the_attack(self) -> list[str]:
        try:
            shot = self._selection.preview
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
        return [_CARD, *(entry.text for entry in self._selection.view.rules.book.about(names))]

    def _tactics(self) -> list[str]:
        """Those that the rules in play have. The rule book has their figures."""
        shared = self._selection.view.rules.shared
        return those_that_hold(
            (
                shared.suppression.takes_action,
                "Pin (s): those in the cone lose their next action. Get round them.",
            ),
            (shared.overwatch.follows_aim, "Aim (a): a better shot next turn, or at once if the target moves."),
            (shared.ricochet.enabled, "Ricochets (f): bullets fired into a hard room bounce at everyone in it."),
            (shared.smoke.enabled, "Smoke (t): it stops sight, and so overwatch, aim and cones."),
            (shared.light_cover.enabled, "Light cover: enough bullets shoot away a door, a table or a crate."),
            (
                shared.first_aid.enabled,
                "First aid: Shift+Tab finds a bleeding friend, and Enter goes to help.",
            ),
            (True, "A long walk: with no enemy about, point at somewhere far, and press Enter for each fighter."),
        )

    def _about_the_fight(self) -> list[str]:
        view = self._selection.view
        quiet = view.rules.shared.turns.quiet_rounds
        objective = f" Once shots are fired, {quiet} rounds without damage end it for the side nearest the objective."
        ends = f"The last side standing wins.{objective if view.world.setup.objective else ''}"
        goals = [(about.name, goal_in_words(view, side)) for side, about in view.world.all(Side)]
        aims = [f"{name} must: {', '.join(words)}." for name, words in goals if words]
        spare = f"A side that hurts more than {goal_of(view.world, view.home).spare} civilians loses."
        if len(fighting_sides(view.world)) < len(goals):
            aims.append(spare)
        return [self._briefing, *aims, f"{ends} After round {view.world.setup.round_limit} it is a draw."]

    def _keys_rows(self, width: int) -> list[Row]:
        keys = [("arrows", "move the cursor; so do h j k l, and a click. A second click is Enter")]
        keys += [(control.key, control.help) for control in CONTROLS if control.help]
        return [
            [Span(f"{'' if index else key:>7} ", "bold key"), *spans]
            for key, does in keys
            for index, spans in enumerate(wrapped(does, width - 8))
        ]

    def _legend(self, width: int) -> list[Row]:
        board = self._selection.view.world.board
        names = sorted(set(board.layer("name").ravel().tolist()))
        entries = _MARKS + [(terrain_look(name), spoken(name)) for name in names]
        across = max(1, width // _LEGEND_WIDTH)
        cells = [
            [*([look] if isinstance(look, Span) else in_small(look)), Span(fitted(f" {name}", _LEGEND_WIDTH - 2))]
            for look, name in entries
        ]
        return [
            [span for cell in cells[start : start + across] for span in cell] for start in range(0, len(cells), across)
        ]
