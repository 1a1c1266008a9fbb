"""Saving a draft, with the questions that keep anything from being lost."""

from collections.abc import Callable
from pathlib import Path

from textual.app import App

from gunfight.data.errors import Mistake
from gunfight.data.names import slug
from gunfight.files.disk.folders import Kind, is_bundled, named_files, user_folder
from gunfight.files.disk.naming import file_stem
from gunfight.files.disk.typed_paths import typed_path
from gunfight.files.editing.draft import Draft
from gunfight.tui.parts.questions import Ask, Confirm


class Saver:
    def __init__(self, app: App[object], draft: Draft, attempt: Callable[[Callable[[], str | None]], None]) -> None:
        """`attempt` carries out a deed, and shows what it says or what went wrong."""
        self._app, self._draft, self._attempt = app, draft, attempt
        self._was_scenario = draft.is_scenario

    def save(self) -> str | None:
        """A map that has become a scenario needs a name of its own, since others may use the map."""
        draft = self._draft
        if not draft.path or is_bundled(draft.path) or (draft.on_disk and draft.is_scenario != self._was_scenario):
            self.save_as()
            return None
        return self._write(draft.path)

    def save_as(self) -> None:
        about = "A plain name goes in your own folder, where the menu finds it. Or give a path that ends in .toml."
        self._app.push_screen(
            Ask("Save as", about=about),
            lambda name: self._attempt(lambda: self._write(self._path(name))) if name else None,
        )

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

    def _write(self, path: Path, *, sure: bool = False) -> str | None:
        if not sure and self._draft.would_overwrite(path):
            question = Confirm("Overwrite it?", [f"{path} holds something else."], "overwrite", "keep it")
            self._app.push_screen(
                question, lambda yes: self._attempt(lambda: self._write(path, sure=True)) if yes else None
            )
            return None
        self._draft.save(path)
        self._was_scenario = self._draft.is_scenario
        try:
            self._draft.scenario()
        except Mistake:
            return f"Saved, though it is not yet playable, in {path}"
        return f"Saved in {path}"
