"""After a fight: its report, and from there the replay or another fight."""

from collections.abc import Callable
from functools import partial

from textual.app import App

from gunfight.engine.state.world import Id
from gunfight.files.content.house_rules import load_rules, rules_names
from gunfight.match.match import Match
from gunfight.match.rematch import rematch
from gunfight.tui.battle.pages.report import ReportPage
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.parts.questions import Pick
from gunfight.tui.parts.rules_choice import described

_CONTROLS = {"m": "menu", "L": "log"}


class Debrief:
    def __init__(
        self,
        app: App[object],
        match: Match,
        viewer: Id,
        use: Callable[[str], None],
        fight: Callable[[Callable[[], Match]], None],
    ) -> None:
        """`use` carries out one of the battle's controls. `fight` sets up a match, and plays it or says why not."""
        self._app, self._match, self._use, self._fight = app, match, use, fight
        self._viewer = viewer

    def open(self) -> None:
        self._app.push_screen(ReportPage(self._match, self._viewer), self._go_on)

    def _go_on(self, key: str | None) -> None:
        if key in ("r", "s"):
            self._fight(partial(rematch, self._match, swapped=key == "s"))
        elif key == "o":
            self._ask_for_other_rules()
        elif key == "p":
            self._app.push_screen(ReplayScreen(self._match.saved), lambda _: self.open())
        elif key in _CONTROLS:
            self._use(_CONTROLS[key])

    def _ask_for_other_rules(self) -> None:
        names = [name for name in rules_names() if name != self._match.saved.spec.name]

        def chosen(index: int | None) -> None:
            if index is None:
                self.open()
            else:
                self._fight(lambda: rematch(self._match, spec=load_rules(names[index])))

        self._app.push_screen(Pick("The same fight, under", described(names)), chosen)
