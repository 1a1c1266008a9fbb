"""Saving a draft, with the questions that keep anything from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from gunfight.data.errors import Mistake
from gunfight.data.names import slug
from gunfight.files.disk.folders import Kind, is_bundled, named_files, user_folder
from gunfight.files.disk.naming import file_stem
from gunfight.files.disk.typed_paths import typed_path
from gunfight.files.editing.draft import Draft
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.menu_screen import MenuScreen
from gunfight.tui.parts.questions import Ask, Confirm

T = TypeVar("T")


class Saver:
    def __init__(self, screen: MenuScreen, draft: Draft, tell: Callable[[str], None]) -> None:
        """`tell` shows the news that it was saved."""
        self._screen, self._draft, self._tell = screen, draft, tell
        self._was_scenario = draft.is_scenario

    def save(self) -> None:
        """A map that has become a scenario needs a name of its own, since others may use the map."""
        draft = self._draft
        if not draft.path or is_bundled(draft.path) or (draft.on_disk and draft.is_scenario != self._was_scenario):
            self.save_as()
        else:
            self._write(draft.path)

    def save_as(self) -> None:
        about = "A plain name goes in your own folder, where the menu finds it. Or give a path that ends in .toml."
        self._ask(Ask("Save as", about=about), lambda name: self._write(self._path(name)))

    def _ask(self, page: Dialog[T], deed: Callable[[T], None]) -> None:
        page.ask(self._screen.app, lambda answer: self._screen.attempt(partial(deed, answer)) if answer else None)

    def _path(self, name: str) -> Path:
        kind: Kind = "scenarios" if self._draft.is_scenario else "maps"
        if name.lower().endswith(".toml"):
            return typed_path(name)
        if name.startswith(("~", "./", "../")) or Path(name).is_absolute():
            path = typed_path(name)
            if path.is_dir():
                raise Mistake(f"{path} is a folder. Add a name for the file.")
            return path.with_name(f"{path.name}.toml")
        if (taken := named_files(kind).get(stem := slug(file_stem(name)))) and is_bundled(taken):
            raise Mistake(f"{stem} is the name of one of the game's own {kind}. Choose another.")
        return user_folder() / kind / f"{stem}.toml"

    def _write(self, path: Path, *, sure: bool = False) -> None:
        if not sure and self._draft.would_overwrite(path):
            question = Confirm("Overwrite it?", [f"{path} holds something else."], "overwrite", "keep it")
            self._ask(question, lambda _: self._write(path, sure=True))
            return
        try:
            self._draft.save(path)
        except OSError as error:
            raise Mistake(f"It could not be saved: {error.strerror}.") from error
        self._was_scenario = self._draft.is_scenario
        try:
            self._draft.scenario()
        except Mistake:
            self._tell(f"Saved, though it is not yet playable, in {path}")
        else:
            self._tell(f"Saved in {path}")
