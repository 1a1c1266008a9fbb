"""The market: a line for each thing that can be bought, sold or seen to, beside the squad."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical

from gunfight.campaign.market import SALE, SERVICE, Deal, can_pay, deals, gun_in_words, make_deal
from gunfight.campaign.run import Run
from gunfight.campaign.saving import SavedRun
from gunfight.data.names import counted
from gunfight.data.record import Record
from gunfight.tui.campaign.rows import purse, squad_preview
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.menu_screen import MenuScreen
from gunfight.tui.parts.preview import Preview
from gunfight.tui.parts.questions import Pick
from gunfight.tui.parts.text import Row, Span, spread
from gunfight.tui.parts.widgets import Flow, OptionList


class _Line(Record):
    title: str
    says: str
    deals: tuple[Deal, ...]
    """None, for a rule of the ruleset's that nobody has need of just now."""


class MarketScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "deal", "choose", id="menu.open"), BACK]

    def __init__(self, saved: SavedRun) -> None:
        super().__init__("")
        self._saved, self._lines, self._result = saved, list[_Line](), ""
        self._listed_for: Run | None = None
        self._result_at: int | None = None
        """The line that the result of the last deal is shown on."""
        self.list, self._squad = OptionList(), Preview()

    def body(self) -> ComposeResult:
        yield Vertical(self.list, id="side")
        yield Container(self._squad, id="stage")

    @property
    def _line(self) -> _Line | None:
        return None if self.list.highlighted is None or not self._lines else self._lines[self.list.highlighted]

    def fill(self) -> None:
        campaign, run = self._saved.campaign, self._saved.run
        if self._listed_for is run:
            return
        was_on = self._line
        self._listed_for, self._lines = run, self._what_is_offered()
        self.heading.update(f"Market · {purse(run)}")
        self._squad.depict(partial(squad_preview, campaign, run))
        self.list.set_options(Flow(partial(_line_rows, run, line)) for line in self._lines)
        titles = [line.title for line in self._lines]
        if not was_on:
            self.list.highlighted = 0
        elif was_on.title in titles:
            self.list.highlighted = titles.index(was_on.title)
        else:  # With no cursor, a spare Enter cannot buy whatever has moved up into the line's place.
            self.list.highlighted = None
        self._result_at = self.list.highlighted

    def _what_is_offered(self) -> list[_Line]:
        between, grouped = self._saved.campaign.between, dict[str, list[Deal]]()
        for deal in deals(self._saved.campaign, self._saved.run):
            grouped.setdefault(deal.title, []).append(deal)
        lines = [_Line(title, found[0].says, tuple(found)) for title, found in grouped.items()]
        for service, says in between.services.items():
            if not any(title.startswith(service) for title in grouped):
                lines.append(_Line(service, f"{says} There is no call for it now.", ()))
        return lines

    def note(self) -> str:
        says = self._line.says if self._line else ""
        return f"{self._result}\n{says}".strip()

    def on_option_list_option_highlighted(self) -> None:
        if self.list.highlighted != self._result_at:
            self.trouble = self._result = ""
        self._result_at = self.list.highlighted
        self.show_note()

    def on_option_list_option_selected(self) -> None:
        self.action_deal()

    def action_deal(self) -> None:
        line, run = self._line, self._saved.run
        if not line or not line.deals or not self.is_on_top:
            return
        if len(line.deals) == 1 or not can_pay(run, line.deals[0]):
            self._make(line.deals[0])
        else:
            question = Pick(line.title, [_for_whom(run, deal) for deal in line.deals], at=0)
            question.ask(self.app, lambda index: self._make(line.deals[index]))

    def _make(self, deal: Deal) -> None:
        def pay() -> None:
            before = self._saved.run
            self._saved.change(make_deal(before, deal))
            self._result = self._saved.trouble or _how_it_went(before, deal)

        self.attempt(pay)


def _how_it_went(before: Run, deal: Deal) -> str:
    """Only a service can go wrong."""
    if deal.kind != SERVICE:
        return "Done."
    was, now = before.member(deal.member), deal.after.member(deal.member)
    worked = (was.gun, was.marks) != (now.gun, now.marks)
    return ("Done." if worked else "It did not work.") + (f" {now.name} is wounded." if now.wounds > was.wounds else "")


def _for_whom(run: Run, deal: Deal) -> tuple[str, str]:
    if deal.kind == SALE:
        return f"Sell it for ${-deal.price}", ""
    member = run.member(deal.member)
    wounds = f", {counted(member.wounds, 'wound')}" if member.wounds else ""
    return f"For {member.name}: {member.role}, {gun_in_words(member.gun)}{wounds}", ""


def _line_rows(run: Run, line: _Line, width: int) -> list[Row]:
    if not line.deals:
        return [[Span(f" {line.title}", "quiet")]]
    deal = line.deals[0]
    costs = [f"+${-deal.price}" if deal.price < 0 else f"${deal.price}"] * bool(deal.price)
    costs += [counted(deal.rounds, "bullet")] * bool(deal.rounds)
    ink = "good" if deal.price < 0 else "key" if can_pay(run, deal) else "quiet"
    price, title = f" {', '.join(costs)} ", f" {line.title}"
    if deal.member and len(line.deals) == 1 and len(f"{title}: {deal.member}{price}") <= width:
        title += f": {deal.member}"
    return [spread([Span(title, "bright" if can_pay(run, deal) else "quiet")], [Span(price, ink)], width)]
