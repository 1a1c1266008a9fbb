"""Choosing what to edit."""

from pathlib import Path

from gunfight.files.disk.folders import named_files
from gunfight.files.editing.draft import Draft
from gunfight.tui.editor.screen import Editor
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.picture import picture
from gunfight.tui.parts.text import Row

_BLANK = "a blank map"


class OpenForm(Form):
    def __init__(self) -> None:
        super().__init__("The editor")

    def items(self) -> list[Item]:
        about = "The game's own files are never changed: yours is saved under a new name."
        items = [self.choice("Open", [_BLANK, "a map", "a scenario"], about)]
        if self.values["Open"] != _BLANK:
            items.append(self.choice("Which", list(self._files()), about))
        return [*items, Item("Edit", run=lambda: self.app.push_screen(Editor(self._draft())))]

    def preview(self, width: int, height: int) -> list[Row]:
        return picture(self._draft().map.board, width, height)

    def _files(self) -> dict[str, Path]:
        return named_files("maps" if self.values["Open"] == "a map" else "scenarios")

    def _draft(self) -> Draft:
        return Draft(None if self.values["Open"] == _BLANK else self._files()[self.values["Which"]])
