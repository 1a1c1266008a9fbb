"""A stop on the road: the jobs on offer, the squad, and the way to the market."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.screen import Screen

from gunfight.campaign.content import Campaign
from gunfight.campaign.jobs import SQUAD, Offer, briefing, deployment_of, goal_in_words, offers, setting_out
from gunfight.campaign.promotion import promote, promotions
from gunfight.campaign.saving import SavedRun
from gunfight.campaign.squad import health_of
from gunfight.campaign.story import news, opening
from gunfight.data.names import counted, spoken
from gunfight.data.record import replace
from gunfight.engine.lineup import Lineup
from gunfight.grid.terrain import Cell
from gunfight.tui.campaign.job import FAREWELL
from gunfight.tui.campaign.market import MarketScreen
from gunfight.tui.campaign.rows import in_words, purse, roster, squad_preview
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.map_preview import map_preview
from gunfight.tui.parts.menu_screen import MenuScreen
from gunfight.tui.parts.picture import starting_marks
from gunfight.tui.parts.preview import Preview
from gunfight.tui.parts.questions import Confirm, Pick
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.text import Row, Span, spread
from gunfight.tui.parts.widgets import Flow, Label, OptionList


class StopScreen(MenuScreen):
    """The cursor starts on the market, so that a spare Enter takes no job."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "market", "market", id="menu.open"),
        Binding("enter", "take", "take the job", id="menu.open"),
        BACK,
    ]

    def __init__(self, saved: SavedRun, following: Callable[[], Screen[None]]) -> None:
        super().__init__("")
        self._saved, self._following = saved, following
        self._offers = offers(saved.campaign, saved.run)
        market = Flow(lambda width: [[Span(" Squad and market", "bright")], []])
        self.list = OptionList([market, *(Flow(partial(_offer_rows, offer)) for offer in self._offers)])
        self.list.highlighted = 0
        self._roster, self._preview = Label(id="roster"), Preview()

    def body(self) -> ComposeResult:
        yield Vertical(self.list, self._roster, id="side")
        yield Container(self._preview, id="stage")

    def on_mount(self) -> None:
        self.call_after_refresh(self._ask_for_a_promotion)

    def on_unmount(self) -> None:
        shell_of(self).farewell = self._saved.trouble or FAREWELL

    @property
    def _offer(self) -> Offer | None:
        return self._offers[self.list.highlighted - 1] if self.list.highlighted else None

    def fill(self) -> None:
        campaign, run = self._saved.campaign, self._saved.run
        self.heading.update(f"Stop {run.stop + 1} of {len(campaign.written.stop)} · {purse(run)} · {campaign.name}")
        self._roster.update(Flow(partial(roster, campaign, run)))
        self.trouble = self.trouble or self._saved.trouble
        if offer := self._offer:
            lineup = deployment_of(campaign, run, offer).lineup
            self._preview.depict(partial(map_preview, lineup.board, marks=_marks(offer, lineup)))
        else:
            self._preview.depict(partial(squad_preview, campaign, run))

    def note(self) -> str:
        campaign, run, offer = self._saved.campaign, self._saved.run, self._offer
        if not offer:
            return " ".join(news(run)) if run.chapters else f"{opening(campaign, run)} {_what_goodwill_does(campaign)}"
        job = offer.job
        carried = Counter([job.leader.gun, *offer.guns] if job.leader else offer.guns)
        guns = ", ".join(spoken(gun) + f" ×{count}" * (count > 1) for gun, count in carried.items())
        sentences = [f"{goal_in_words(offer, run)}.", briefing(offer), f"They carry: {guns}."]
        is_last_chance = run.goodwill == 1 and run.stop + 1 < len(campaign.written.stop)
        if job.civilians and not (is_last_chance and job.goodwill <= 0):
            sentences.append(f"Each bystander hurt costs ${campaign.written.prices.civilian} and 1 goodwill.")
        if is_last_chance:
            bystander = ", or hurting a bystander," * (bool(job.civilians) and job.goodwill <= 0)
            sentences.append(f"With 1 goodwill, losing{bystander} ends the run.")
        elif job.goodwill:
            sentences.append(_what_goodwill_does(campaign))
        if job.volunteer:
            joins = run.goodwill >= job.volunteer
            sentences.append("A volunteer joins you." if joins else f"A volunteer joins at {job.volunteer} goodwill.")
        return " ".join(sentences)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"market": not self._offer, "take": bool(self._offer)}.get(action, True)

    def on_option_list_option_highlighted(self) -> None:
        self.trouble = ""
        self.refresh_bindings()
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        """A click only shows a job, since taking one cannot be undone."""
        if not self._offer:
            self.action_market()

    def action_market(self) -> None:
        if not self._ask_for_a_promotion():
            self.open(MarketScreen(self._saved))

    def action_take(self) -> None:
        if not (offer := self._offer) or self._ask_for_a_promotion():
            return
        run = self._saved.run
        arriving = {member.name: member for member in setting_out(self._saved.campaign, run).squad}
        warnings = [
            f"{member.name} will reach the job with {counted(arriving[member.name].wounds, 'wound')}."
            if member.name in arriving
            else f"{member.name} will die on the road."
            for member in run.squad
            if arriving.get(member.name) != member
        ]
        if warnings:
            question = Confirm("Leave it untreated?", warnings, "set out", "stay")
            question.ask(self.app, lambda yes: self._set_out(offer) if yes else None)
        else:
            self._set_out(offer)

    def _set_out(self, offer: Offer) -> None:
        def go() -> None:
            self._saved.take(offer)
            self.app.switch_screen(self._following())

        self.attempt(go)

    def _ask_for_a_promotion(self) -> bool:
        """Returns whether one is due."""
        saved = self._saved
        campaign, run = saved.campaign, saved.run
        if not (choices := promotions(campaign, run)) or not self.is_on_top:
            return bool(choices)

        def chosen(index: int) -> None:
            saved.change(promote(campaign, run, choices[index]))
            self.redraw()
            self.call_after_refresh(self._ask_for_a_promotion)

        options = []
        for choice in choices:
            member, trait = run.member(choice.member), campaign.written.traits.get(choice.trait, {})
            gain = f"{in_words(choice.trait)}: {trait['says']}" if trait else "who has every trait"
            more = health_of(campaign, replace(member, level=member.level + 1)) - health_of(campaign, member)
            who = f"Level {member.level + 1} {member.role}, with the {spoken(member.gun.name)}"
            who += f". +{more} hp" if more > 0 else ""
            options.append((f"{member.name}, {gain}", who))
        title = "A promotion" if run.promotions == 1 else f"The first of {run.promotions} promotions"
        Pick(title, options, " ".join(news(run))).ask(self.app, chosen)
        return True


def _marks(offer: Offer, lineup: Lineup) -> dict[Cell, Span]:
    exits = lineup.squads[SQUAD].goal.place if offer.job.goal == "escape" else ()
    return dict.fromkeys(exits, Span("◆ ", "bold key on lit")) | starting_marks(lineup)


def _what_goodwill_does(campaign: Campaign) -> str:
    written = campaign.written
    needed = [written.jobs[kind].volunteer for kind in written.stop[-1].jobs]
    volunteer = f" At {needed[0]}, a volunteer joins the last job." if needed[0] and len(set(needed)) == 1 else ""
    return f"At 0 goodwill, the run ends.{volunteer}"


def _offer_rows(offer: Offer, width: int) -> list[Row]:
    job, risk = offer.job, offer.risk
    foes = counted(len(offer.guns), "foe") + f", level {offer.level}"
    gains = [f"and {offer.leader}"] * bool(job.leader)
    gains += [counted(risk.promotions, "promotion")] if risk.promotions else ["no promotion"] * (not job.leader)
    gains += [f"{job.goodwill:+} goodwill"] * bool(job.goodwill) + ["bystanders"] * bool(job.civilians)
    ink = "bad" if risk.foes + risk.levels > 0 else "good" if risk.foes + risk.levels < 0 else "warn"
    return [
        spread(
            [Span(f" {job.name}", "bold bright"), Span(f", {in_words(offer.ground)}")],
            [Span(f"${offer.pay} ", "key")] * bool(offer.pay),
            width,
        ),
        [Span(f"  {in_words(offer.risk_name)}", ink), Span(f": {foes}", "quiet")],
        [Span("  " + ", ".join(gains), "quiet")],
    ]
