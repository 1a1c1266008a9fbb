"""A screen of choices down the left, with a preview of what they come to on the right."""

from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container

from gunfight.tui.parts.fields import Fields, FormField
from gunfight.tui.parts.menu_screen import MenuScreen
from gunfight.tui.parts.preview import Preview


class Form(MenuScreen):
    """The note explains the field that has the focus, or else gives the summary."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.preview, self.summary = Preview(), ""

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def changed(self, field: FormField[Any]) -> None:
        """The player has changed it. `fill` follows."""

    def body(self) -> ComposeResult:
        yield Fields(*self.fields(), id="side")
        yield Container(self.preview, id="stage")

    @property
    def focused_field(self) -> FormField[Any] | None:
        around = self.focused.ancestors if self.focused else []
        return next((field for field in around if isinstance(field, FormField)), None)

    def note(self) -> str:
        return (self.focused_field.explanation if self.focused_field else "") or self.summary

    def on_form_field_changed(self, message: FormField.Changed) -> None:
        if self.is_open:
            self.attempt(partial(self.changed, message.field))

    def on_descendant_focus(self) -> None:
        self.show_note()

    def on_descendant_blur(self) -> None:
        if self.is_on_top:
            self.trouble = ""

    def on_search_list_highlighted(self) -> None:
        self.trouble = ""
        self.redraw()
