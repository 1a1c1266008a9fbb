"""The kit screen: whatever the rules in play let a fighter have, with what each thing does."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Tab, Tabs
from textual.widgets.option_list import Option

from gunfight.data.names import slug, spoken
from gunfight.files.editing.kit import Kit
from gunfight.tui.menus.kit_fields import KitFields, WeaponFields
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.fields import Fields, FormField
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.questions import Pick
from gunfight.tui.parts.text import Row, clipped, row, spread
from gunfight.tui.parts.widgets import Button, Flow, Label, OptionList, inked

_ROOMY = 24
"""A list of fighters that is this wide also says what they carry."""


class KitScreen(Form):
    """It changes the kits as it goes."""

    AUTO_FOCUS = "#fighters, Tabs"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go_in", "choose", id="menu.open", show=False),
        Binding("right", "go_in", show=False),
        Binding("left_square_bracket", "turn(-1)", "previous tab", id="kit.previous_tab", show=False),
        Binding("right_square_bracket", "turn(1)", "tab", tooltip="next tab", id="kit.next_tab"),
        Binding("n", "next_fighter", "fighter", tooltip="next fighter", id="kit.next_fighter"),
        Binding("a", "take_up", "add", tooltip="add a weapon", id="kit.add"),
        Binding("x", "put_down", "drop", tooltip="drop this weapon", id="kit.drop"),
        BACK,
    ]

    def __init__(self, sides: Mapping[str, Sequence[Kit]]) -> None:
        self._kits = [kit for kits in sides.values() for kit in kits]
        self.kit, self._at_first = self._kits[0], deepcopy([kit.table for kit in self._kits])
        super().__init__(f"Kits, under {self.kit.rules.name}")
        self._list, self._who, self._sheet = OptionList(id="fighters"), Label(id="who"), Fields(classes="explained")
        for side, kits in sides.items():
            self._list.add_option(Option(inked(side, "bold key"), disabled=True))
            self._list.add_options(Option(_in_the_list(kit), id=str(self._kits.index(kit))) for kit in kits)
        self._list.action_first()
        self._tabs = Tabs(*(Tab(name.capitalize(), id=name) for name in ("weapons", "fighter", "stats")))

    @property
    def is_changed(self) -> bool:
        return [kit.table for kit in self._kits] != self._at_first

    def body(self) -> ComposeResult:
        if self._kits[1:]:
            yield self._list
        yield Fields(self._who, self._tabs, self._sheet, id="kit")

    def fill(self) -> None:
        self._who.update(inked(self.kit.name, "bold bright") + inked(f"  {self.kit.summary()}", "quiet"))
        self._list.replace_option_prompt(str(self._kits.index(self.kit)), _in_the_list(self.kit))
        for fields in self._sheet.query(KitFields):
            fields.show_what_is_worked_out()

    def note(self) -> str:
        if self._list.has_focus:
            return "Choose a fighter, and press Enter to equip them."
        if self._tabs.has_focus:
            return "Left and Right change the tab, and Down goes into it."
        if self.has_class("-wide") and (field := self.focused_field):
            return "" if field.explanation == field.about else field.about  # The rest is beside it.
        return super().note()

    def changed(self, field: FormField[Any]) -> None:
        if isinstance(field.parent, KitFields):
            field.parent.keep(field)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        allowed = {
            "take_up": self._tabs.active == "weapons" and self.kit.has_room,
            "put_down": self._weapon_in_focus is not None,
            "next_fighter": len(self._kits) > 1,
        }
        return allowed.get(action, True)

    async def on_tabs_tab_activated(self) -> None:
        await self._lay_out()

    async def on_option_list_option_highlighted(self, message: OptionList.OptionHighlighted) -> None:
        if (kit := self._kits[int(message.option_id or 0)]) is not self.kit:
            self.kit = kit
            await self._lay_out()

    def action_go_in(self) -> None:
        if field := self.focused_field:
            field.action_open()
        else:
            self.focus_next(".control")

    def action_turn(self, step: int) -> None:
        (self._tabs.action_next_tab if step > 0 else self._tabs.action_previous_tab)()

    def action_next_fighter(self) -> None:
        self._list.action_cursor_down()

    def action_take_up(self) -> None:
        armory = list(self.kit.armory.items())

        def take_up(index: int) -> None:
            self.kit.take_up(armory[index][0])
            self.call_later(self._lay_out, len(self.kit.weapons) - 1)

        if self.is_on_top:
            Pick("Add a weapon", armory, at=0).ask(self.app, take_up)

    async def action_put_down(self) -> None:
        if (place := self._weapon_in_focus) is not None:
            self.kit.put_down(place)
            await self._lay_out(max(0, place - 1))

    @property
    def _weapon_in_focus(self) -> int | None:
        around = self.focused.ancestors if self.focused else []
        return next((node.place for node in around if isinstance(node, WeaponFields)), None)

    def _fields(self) -> ComposeResult:
        if self._tabs.active != "weapons":
            yield KitFields(self.kit, "stats" if self._tabs.active == "stats" else "fighter")
            return
        yield from (WeaponFields(self.kit, place) for place in range(len(self.kit.weapons)))
        if self.kit.has_room:
            yield Button("Add a weapon", "take_up")

    async def _lay_out(self, weapon: int | None = None) -> None:
        """The focus goes to that weapon, or to the tabs if it was on a field that has gone."""
        if not self.is_open:
            return
        with self.app.batch_update():
            if self._sheet.has_focus_within:
                self.set_focus(self._tabs)
            await self._sheet.remove_children()
            await self._sheet.mount_all(self._fields())
        for fields in self._sheet.query(WeaponFields):
            if fields.place == weapon:
                self.set_focus(fields.query(".control").first())
        self.trouble = ""
        self.refresh_bindings()
        self.redraw()


def _in_the_list(kit: Kit) -> Flow:
    return Flow(partial(_lines, kit))


def _lines(kit: Kit, width: int) -> list[Row]:
    role = row(f" {kit.table.get('role', '')} " * bool(kit.rules.roles), "quiet")
    rows = [spread(row(f" {kit.name}"), role if width >= _ROOMY else [], width)]
    carried = ", ".join(spoken(slug(weapon["name"])) for weapon in kit.weapons) or "unarmed"
    return [*rows, row(clipped(f"   {carried}", width), "quiet")] if width >= _ROOMY else rows
