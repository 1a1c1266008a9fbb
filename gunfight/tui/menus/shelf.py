"""Saved fights, or replays: opening one, renaming it or deleting it."""

import re
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from gunfight.data.names import spoken
from gunfight.engine.state.events import REFEREE
from gunfight.files.disk.naming import Shelf, newest_first, rename
from gunfight.files.saves.format import read_save
from gunfight.match.autosave import resumed
from gunfight.match.log.status import round_title, verdict
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.map_preview import map_preview
from gunfight.tui.parts.questions import Ask, Confirm
from gunfight.tui.parts.search_list import Entry, SearchList

_KINDS = {"autosaves": "Last played on", "saves": "Saved on", "replays": "Played on"}


class ShelfForm(Form):
    """The preview shows only the terrain, so that looking gives away nothing of a fight in progress."""

    AUTO_FOCUS = "SearchList OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "use", "open", id="menu.open"),
        Binding("r,f2", "rename", "rename", id="shelf.rename"),
        Binding("d,delete", "delete", "delete", id="shelf.delete"),
        BACK,
    ]

    def __init__(self, title: str, shelves: tuple[Shelf, ...], empty: str) -> None:
        """`empty` says how one comes to be there."""
        super().__init__(title)
        self._shelves, self._empty = shelves, empty
        self._paths: list[Path] = []
        self.list = SearchList(browsed=True)

    def screen_for(self, path: Path) -> Screen[None]:
        raise NotImplementedError

    def fields(self) -> ComposeResult:
        yield self.list

    def fill(self) -> None:
        self._list(self._path)
        self.preview.depict(None)
        self.refresh_bindings()
        self.summary = "None has that in its name." if self._paths else f"There are none yet. {self._empty}"
        if path := self._path:
            saved = read_save(path)
            view, clock = saved.fight.view(REFEREE), saved.fight.world.clock
            ending, going = clock.ending, f"It has come to {round_title(view, clock.round)}."
            state = verdict(view, ending.winner, ending.cause) if ending else going
            when = f"{_KINDS[path.parent.name]} {_changed(path):%Y-%m-%d at %H:%M}."
            self.summary = f"{saved.title}, under {saved.spec.name}. {state} {when}"
            self.preview.depict(partial(map_preview, saved.fight.world.board))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("use", "rename", "delete") or self._path is not None

    def on_search_list_chosen(self) -> None:
        self.action_use()

    def action_use(self) -> None:
        if path := self._path:
            self.attempt_to_open(partial(self.screen_for, path))

    def action_rename(self) -> None:
        if path := self._path:
            about = "It becomes a named save, which later play leaves as it is." * (path.parent.name == "autosaves")
            page = Ask("Rename it", _name(path), about)
            page.ask(self.app, lambda name: self.attempt(lambda: self._list(rename(path, name))))

    def action_delete(self) -> None:
        if path := self._path:
            page = Confirm(f"Delete {_name(path)}?", ["It cannot be brought back."], "delete it", "keep it")
            page.ask(self.app, lambda yes: self.attempt(path.unlink) if yes else None)

    @property
    def _path(self) -> Path | None:
        return None if self.list.index is None else self._paths[self.list.index]

    def _list(self, wanted: Path | None) -> None:
        """If that one has gone, the cursor stays where it was."""
        if (paths := newest_first(*self._shelves)) != self._paths:
            at = paths.index(wanted) if wanted in paths else min(self.list.index or 0, len(paths) - 1)
            entries = [
                Entry(_name(path), f"{_changed(path):%b %d %H:%M}", ink="friend" * (path.parent.name == "saves"))
                for path in paths
            ]
            self._paths = paths
            self.list.fill(entries, at)


class SavedFights(ShelfForm):
    def __init__(self) -> None:
        super().__init__("Saved fights", ("autosaves", "saves"), "A fight is kept here until it ends.")

    def screen_for(self, path: Path) -> Screen[None]:
        return BattleScreen(*resumed(path))


class Replays(ShelfForm):
    def __init__(self) -> None:
        super().__init__("Replays", ("replays",), "A fight comes here once it has been played to its end.")

    def screen_for(self, path: Path) -> Screen[None]:
        return ReplayScreen(read_save(path))


def _name(path: Path) -> str:
    """Without the time and the random part of one that the game named."""
    return spoken(re.sub(r"-\d{8}-\d{4}-\w+(?=(-job-\d+)?$)", "", path.stem)).strip()


def _changed(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime)
