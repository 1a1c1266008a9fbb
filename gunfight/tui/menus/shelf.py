"""Choosing among saved fights, or among replays."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from gunfight.engine.state.events import REFEREE
from gunfight.files.disk.naming import Shelf, newest_first
from gunfight.files.saves.format import SavedFight, read_save
from gunfight.match.log.status import round_title, verdict
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.picture import picture
from gunfight.tui.parts.text import Row


class ShelfForm(Form):
    """The preview shows only the terrain, so that looking gives away nothing of a fight in progress."""

    def __init__(self, title: str, shelves: tuple[Shelf, ...], choose: Callable[[Path], object]) -> None:
        super().__init__(title)
        self._shelves, self._choose = shelves, choose
        self._paths: list[Path] = []
        self._opened: tuple[Path, SavedFight] | None = None

    def items(self) -> list[Item]:
        self._paths = newest_first(*self._shelves)
        items = [
            Item(_label(path), run=partial(self._choose, path), key=str(path), verb="open") for path in self._paths
        ]
        return items or [Item("Back", run=self.leave, about="There are none yet.")]

    def preview(self, width: int, height: int) -> list[Row]:
        return picture(self._saved().fight.world.board, width, height) if self._paths else []

    def note(self) -> str:
        if not self._paths:
            return self.current.about
        saved, path = self._saved(), self._paths[self.at]
        view, clock = saved.fight.view(REFEREE), saved.fight.world.clock
        state = (
            verdict(view, clock.ending.winner, clock.ending.cause)
            if clock.ending
            else f"It is {round_title(view, clock.round)}."
        )
        kind = {"autosaves": "Unfinished", "saves": "Saved"}.get(path.parent.name, "Played")
        when = datetime.fromtimestamp(path.stat().st_mtime)
        return f"{saved.title}, under {saved.spec.name}. {state} {kind} {when:%Y-%m-%d %H:%M}."

    def _saved(self) -> SavedFight:
        path = self._paths[self.at]
        if not self._opened or self._opened[0] != path:
            self._opened = path, read_save(path)
        return self._opened[1]


def _label(path: Path) -> str:
    if dated := re.fullmatch(r"(.*)-\d{4}(\d\d)(\d\d)-(\d\d)(\d\d)-\w+", path.stem):
        return "{1}-{2} {3}:{4} {0}".format(dated[1].replace("-", " "), *dated.groups()[1:])
    return f"{path.stem.replace('-', ' ')} (saved)"
