"""Choosing what to edit."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.data.errors import Mistake
from gunfight.data.names import spoken
from gunfight.files.disk.folders import is_bundled, named_files
from gunfight.files.editing.draft import Draft
from gunfight.tui.editor.screen import Editor
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.map_preview import map_preview
from gunfight.tui.parts.search_list import Entry, SearchList


class OpenForm(Form):
    AUTO_FOCUS = "SearchList OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "edit", "edit", id="menu.open"), BACK]

    def __init__(self) -> None:
        super().__init__("The editor")
        self.list, self._paths = SearchList(browsed=True), list[Path | None]()

    def fields(self) -> ComposeResult:
        yield self.list

    def fill(self) -> None:
        """The player's own files come first, and one that they have just saved is among them."""
        files = [(path, name, "scenario") for name, path in named_files("scenarios").items()]
        files += [(path, name, "map") for name, path in named_files("maps").items()]
        files.sort(key=lambda file: is_bundled(file[0]))
        if (paths := [None, *(path for path, _, _ in files)]) != self._paths:
            entries = (Entry(spoken(name), kind, ink="friend" * (not is_bundled(path))) for path, name, kind in files)
            self._paths = paths
            self.list.fill([Entry("A blank map", ink="bright"), *entries])
        self.preview.depict(None)
        draft = self._draft()
        self.preview.depict(partial(map_preview, draft.map.board))
        self.summary = "Draw a map, and then place fighters on it to make it a scenario."
        if draft.path:
            ours = "The game's own files are never changed: yours is saved under a new name."
            self.summary = ours if is_bundled(draft.path) else str(draft.path)

    def on_search_list_chosen(self) -> None:
        self.action_edit()

    def action_edit(self) -> None:
        self.attempt_to_open(lambda: Editor(self._draft()))

    def _draft(self) -> Draft:
        if self.list.index is None:
            raise Mistake("No map or scenario has that in its name.")
        return Draft(self._paths[self.list.index])
