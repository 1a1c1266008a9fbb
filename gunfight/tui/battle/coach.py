"""Following the player through a lesson of the tutorial."""

from collections.abc import Callable
from itertools import dropwhile

from gunfight.data.record import replace
from gunfight.engine.queries.fighters import within_reach
from gunfight.engine.queries.first_aid import bleeding
from gunfight.engine.queries.goals import ROUND_LIMIT, WARD_LOST
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Aim, Out, Turn
from gunfight.grid.terrain import OBJECTIVE
from gunfight.match.tutorial import Step, lessons
from gunfight.tui.battle.control import KeyNames
from gunfight.tui.battle.hints import hint, worded
from gunfight.tui.battle.previews import Smoke, Try
from gunfight.tui.battle.selection import Selection

Check = Callable[[Selection, list[e.Event]], bool]


def _happened(kind: type[e.Event]) -> Check:
    return lambda selection, events: any(isinstance(event, kind) for event in events)


def _a_round_began_after(kind: type[e.Event]) -> Check:
    def check(selection: Selection, events: list[e.Event]) -> bool:
        since = dropwhile(lambda event: not isinstance(event, kind), events)
        return any(isinstance(event, e.RoundBegan) for event in since)

    return check


def _rolled(wanted: Callable[[e.Rolled], bool]) -> Check:
    return lambda selection, events: any(isinstance(event, e.Rolled) and wanted(event) for event in events)


def _rolled_with(modifier: str) -> Check:
    return _rolled(lambda roll: any(each.name == modifier for each in roll.modifiers))


def _now(wanted: Callable[[Selection], object]) -> Check:
    """Something that is true of the chosen fighter or the cursor, and may cease to be."""
    return lambda selection, events: selection.fighter is not None and bool(wanted(selection))


def _showing(wanted: Callable[[Try], object]) -> Check:
    return _now(lambda selection: isinstance(selection.preview, Try) and wanted(selection.preview))


def _both(first: Check, second: Check) -> Check:
    return lambda selection, events: first(selection, events) and second(selection, events)


def _bounces_often(shot: Try) -> bool:
    return bool(shot.forecast and shot.forecast.plan.room and shot.forecast.plan.room.ricochets > 1)


def _is_beside_the_fallen(selection: Selection) -> bool:
    view, world = selection.view, selection.view.world
    cells = [world.get(friend, Out).cell for friend in bleeding(world, view.side)]
    return any(within_reach(view.rules, world, selection.here.cell, cell) for cell in cells)


def _has_moved(selection: Selection, events: list[e.Event]) -> bool:
    return any(isinstance(event, e.Stepped) and not selection.view.is_enemy(event.fighter) for event in events)


def _has_won(selection: Selection, events: list[e.Event]) -> bool:
    return any(isinstance(event, e.Ended) and event.winner == selection.view.side for event in events)


_ARRIVED = _now(lambda selection: selection.here.cell in selection.view.world.board.marked(OBJECTIVE))
_HIDDEN = _now(lambda selection: selection.here.down and not selection.view.enemies)
_CHECKS: dict[str, Check] = {
    "arrived": _ARRIVED,
    "hidden": _HIDDEN,
    "hid for a round": _both(_HIDDEN, _a_round_began_after(e.StanceChanged)),
    "targeting": _showing(lambda shot: True),
    "fired": _happened(e.Attacked),
    "aiming": _now(lambda selection: selection.view.world.find(selection.actor, Aim)),
    "fired aimed": _rolled_with("aim"),
    "cone": _showing(lambda shot: shot.mode.shape is Shape.CONE),
    "pinned": _happened(e.Pinned),
    "on the flank": _both(_happened(e.Pinned), _ARRIVED),
    "flanked": _rolled_with("flanked"),
    "hard room": _showing(_bounces_often),
    "ricochet": _rolled(lambda roll: roll.rule == "ricochet"),
    "cloud": _now(lambda selection: isinstance(selection.preview, Smoke)),
    "smoked": _happened(e.Smoked),
    "beside the fallen": _now(_is_beside_the_fallen),
    "patched up": _happened(e.PatchedUp),
    "begun": _happened(e.RoundBegan),
    "moved": _has_moved,
    "won": _has_won,
}
_PIN_WORE_OFF = _a_round_began_after(e.Pinned)
_LOSSES = {WARD_LOST: "Help came too late.", ROUND_LIMIT: "The time for this lesson has run out."}


class Coach:
    def __init__(self, number: int = 0, attempt: int = 1) -> None:
        self.number, self.attempt = number, attempt
        self.lesson = replace(lessons()[number], seed=attempt)
        self.advice = ""
        self._passed = self._failed = False

    @property
    def finished(self) -> bool:
        """The lesson has been passed, or no longer can be. `next` is then what follows."""
        return self._passed or self._failed

    def next(self) -> "Coach | None":
        if self._failed:
            return Coach(self.number, self.attempt + 1)
        return Coach(self.number + 1) if self.number + 1 < len(lessons()) else None

    def observe(self, selection: Selection, events: list[e.Event], keys: KeyNames) -> None:
        """The step to teach is the one after the last whose check holds, so a step that is undone comes back."""
        if self.finished:
            return
        steps = self.lesson.steps
        done = max((place for place, step in enumerate(steps, 1) if _CHECKS[step.until](selection, events)), default=0)
        if done == len(steps):
            self._passed = True
            onward = "for the next lesson" if self.next() else "for the menu, and try a scenario"
            self.advice = f"Well done. Press {keys['go']} {onward}."
        elif why := self._why_it_is_lost(selection, events):
            self._failed = True
            self.advice = f"{why} Press {keys['go']} to try again, or {keys['menu']} for the menu."
        elif selection.fighter is not None:
            self.advice = _advice(steps[done], selection, keys)
        elif not self.advice:
            self.advice = worded(steps[done].say, keys)

    def _why_it_is_lost(self, selection: Selection, events: list[e.Event]) -> str:
        if ending := selection.view.world.clock.ending:
            if ending.winner == selection.view.side:
                return "You won, but not in the way that this lesson teaches."
            return _LOSSES.get(ending.cause, "You lost this one.")
        if self.lesson.steps[-1].until == "flanked" and _PIN_WORE_OFF(selection, events):
            return "The pin has worn off: one must pin and the other fire in the same turn."
        return ""


def _advice(step: Step, selection: Selection, keys: KeyNames) -> str:
    if not step.say:
        return hint(selection, keys)
    if selection.view.world.get(selection.actor, Turn).actions and selection.combatant.arms.held.loaded == 0:
        return worded("The gun is empty. Press {reload} to reload.", keys)
    return worded(step.say, keys)
