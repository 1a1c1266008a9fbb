"""The record of runs, finished or not, and the way to begin another."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from gunfight.ai.levels import DIFFICULTIES
from gunfight.ai.player import DEFAULT_LEVEL
from gunfight.campaign.checking import open_campaign
from gunfight.campaign.content import DEFAULT_CAMPAIGN, campaign_files
from gunfight.campaign.saving import SavedRun
from gunfight.campaign.story import standing
from gunfight.data.errors import Mistake
from gunfight.files.content.house_rules import rules_names
from gunfight.files.disk.naming import newest_first
from gunfight.match.rematch import fresh_seed
from gunfight.tui.campaign.flow import screen_for
from gunfight.tui.campaign.rows import STORY_WIDTH, story_rows
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.fields import Choice
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.rules_choice import RulesChoice
from gunfight.tui.parts.text import Row, Span, spread, wrapped
from gunfight.tui.parts.widgets import Flow, OptionList

_ITS_OWN = "its own"
_ABOUT = (
    "One squad, and a road of jobs with a keep at the end of it.",
    "At each stop, choose a job and spend what the last one paid. Bullets cost money, and so do bystanders.",
    "Wounds stay until they are paid for, and the dead stay dead. The run is saved after every command.",
)


class RunsForm(Form):
    AUTO_FOCUS = "#runs"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "start", "open", id="menu.start"), BACK]

    def __init__(self) -> None:
        super().__init__("Campaign")
        self.list = OptionList(id="runs")
        self.file = Choice("Story", list(campaign_files()), DEFAULT_CAMPAIGN, "The campaign of a new run.")
        self.file.display = len(self.file.choices) > 1
        self.rules = RulesChoice("Rules", [_ITS_OWN, *rules_names()], _ITS_OWN, "A new run plays under any ruleset.")
        self.enemy = Choice("Enemy", DIFFICULTIES, DEFAULT_LEVEL, "How well the foes of a new run fight.")
        self._runs: list[SavedRun | Mistake] = []
        self._is_stale = True

    def fields(self) -> ComposeResult:
        yield from (self.list, self.file, self.rules, self.enemy)

    @property
    def _chosen(self) -> SavedRun | Mistake | None:
        """Nothing, for a new run."""
        return self._runs[self.list.highlighted - 1] if self.list.highlighted and not self.focused_field else None

    def fill(self) -> None:
        if self._is_stale:
            self._list_the_runs()
        chosen, self.summary = self._chosen, ""
        self.preview.depict(partial(_preview, chosen))
        if isinstance(chosen, SavedRun):
            run, campaign = chosen.run, chosen.campaign
            self.summary = f"{campaign.name}, seed {run.seed}, under {campaign.spec.name}, against {run.enemy}."
        elif chosen:
            raise chosen

    def _list_the_runs(self) -> None:
        """The cursor goes to the newest that is unfinished."""
        self._is_stale, self._runs = False, [_read(path) for path in newest_first("runs")]
        new = Flow(lambda width: [[Span(" A new run", "bold key")]])
        self.list.set_options([new, *(Flow(partial(_line, saved)) for saved in self._runs)])
        going = (n for n, saved in enumerate(self._runs, 1) if isinstance(saved, SavedRun) and not saved.is_over)
        self.list.highlighted = next(going, 0)

    def on_screen_suspend(self) -> None:
        self._is_stale = True

    def on_option_list_option_highlighted(self) -> None:
        self.trouble = ""
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        self.action_start()

    def on_descendant_focus(self) -> None:
        self.redraw()

    def action_start(self) -> None:
        self.attempt_to_open(self._screen)

    def _screen(self) -> Screen[None]:
        if isinstance(chosen := self._chosen, Mistake):
            raise chosen
        if chosen:
            return screen_for(SavedRun.read(chosen.file))
        campaign = open_campaign(self.file.value, None if self.rules.value == _ITS_OWN else self.rules.value)
        return screen_for(SavedRun.begin(campaign, fresh_seed(), self.enemy.value))


def _read(path: Path) -> SavedRun | Mistake:
    try:
        return SavedRun.read(path, with_fight=False)
    except Mistake as mistake:
        return mistake


def _line(saved: SavedRun | Mistake, width: int) -> list[Row]:
    if isinstance(saved, Mistake):
        return [[Span(" Cannot be read", "bad")]]
    state = standing(saved.campaign, saved.run)
    ink = "good" if state == "won" else "quiet" if saved.is_over else "bright"
    return [spread([Span(f" {state.capitalize()}", ink)], [Span(f" {saved.run.enemy} ", "quiet")], width)]


def _preview(chosen: SavedRun | Mistake | None, width: int, height: int) -> list[Row]:
    room = min(width - 3, STORY_WIDTH)
    if isinstance(chosen, SavedRun):
        rows = story_rows(chosen.campaign, chosen.run, room)
        if len(rows) > height:
            rows = [*rows[: height - 1], [Span("...", "quiet")]]
    else:
        rows = [spans for paragraph in _ABOUT for spans in [*wrapped(paragraph, room), []]]
    return [[Span("  "), *spans] for spans in rows]
