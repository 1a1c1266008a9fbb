"""A batch as it runs, and what it has found."""

import asyncio
from contextlib import closing
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType

from gunfight.lab.answers.deadliness import fallen_map
from gunfight.lab.answers.fights import fights_report, progress, so_far
from gunfight.lab.batch import all_cores, run_batch
from gunfight.lab.exports import as_csv, as_records
from gunfight.lab.findings import Findings, Totals
from gunfight.lab.result import Result
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.lab.answer_page import EXPORT, AnswerPage
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.questions import Ask
from gunfight.tui.parts.text import Row, Span, clipped, gauge, row
from gunfight.tui.parts.widgets import Flow, Scroller


class BatchPage(AnswerPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "next_rules", "rules", id="batch.rules"),
        Binding("s", "open_fight('shortest')", "shortest", id="batch.shortest"),
        Binding("l", "open_fight('longest')", "longest", id="batch.longest"),
        Binding("f", "ask_for_a_seed", "by seed", id="batch.seed"),
        Binding("m", "switch_the_map", "map", id="batch.map"),
        EXPORT,
        Binding("escape", "stop", "stop", id="menu.back"),
        BACK,
    ]

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings.batch.scenario.name)
        self.findings = findings
        self._chosen, self._shows_map = 0, False
        self._shown: object = None

    def work_out(self) -> None:
        with closing(run_batch(self.findings.batch, all_cores(), self.stop)) as fights:
            for results in fights:
                self.call_later(self._add, results)

    def finish(self) -> None:
        if self.findings.fights:
            self.entitle(fights_report(self.findings).title)

    def draw(self) -> None:
        findings, shows_map = self.findings, self._shows_map and bool(self.findings.fights)
        self.news.update(Flow(self._news))
        if (shown := (findings.fights, self.running, shows_map and self._totals)) == self._shown:
            return
        self._shown = shown
        if shows_map:
            self.view.show_sections([fallen_map(findings, self._totals)])
        elif self.running or not findings.fights:
            self.view.show_sections(so_far(findings))
        else:
            self.view.show(fights_report(findings))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"stop": self.running, "next_rules": len(self.findings.totals) > 1}.get(action, True)

    def action_stop(self) -> None:
        self.stop.set()
        self.redraw()

    def action_next_rules(self) -> None:
        self._chosen = (self._chosen + 1) % len(self.findings.totals)
        self.redraw()

    def action_switch_the_map(self) -> None:
        self._shows_map = not self._shows_map
        self.query_one(Scroller).scroll_home()
        self.say("")
        self.redraw()

    def action_ask_for_a_seed(self) -> None:
        seeds = self.findings.batch.seeds
        Ask("Which seed?", about=f"From {seeds[0]} to {seeds[-1]}.").ask(self.app, self._open_typed)

    def action_open_fight(self, which: str) -> None:
        if self.findings.fights:
            self._open(self._totals.shortest if which == "shortest" else self._totals.longest)

    def action_export(self) -> None:
        if (findings := self.findings).fights:
            report = fights_report(findings, to_publish=True)
            self.export(f"{findings.batch.scenario.name} batch", report, as_csv(findings), as_records(findings))

    def _add(self, results: tuple[Result, ...]) -> None:
        """A few more fights may come in after the margin is reached. Leaving them out keeps the batch repeatable."""
        if not self.findings.is_done:
            self.findings.add(results)
        if self.findings.is_done:
            self.stop.set()

    def _news(self, width: int) -> list[Row]:
        findings, variant = self.findings, self._totals.variant
        state = "stopping" if self.stop.is_set() else progress(findings)
        if not self.running:
            state = f"{findings.fights} of {findings.wanted} fights, in {findings.seconds:.0f} s"
        rows = [[*gauge(findings.fights, findings.wanted, 20, "key"), Span(f" {state}")]]
        if findings.totals[1:]:
            players = f", played by {','.join(variant.level)}" if variant.level else ""
            rows.append(row(clipped(f"Fights and the map open under {variant.label}{players}.", width), "quiet"))
        return rows

    @property
    def _totals(self) -> Totals:
        return self.findings.totals[self._chosen]

    def _open_typed(self, seed: str) -> None:
        if seed.isdecimal() and int(seed) in self.findings.batch.seeds:
            self._open(int(seed))
        elif seed:
            self.say(f"{seed} is not one of this batch's seeds.")

    @work(exclusive=True, group="replay")
    async def _open(self, seed: int) -> None:
        match = self.findings.batch.match(self._totals.variant, seed)
        # A command at a time, so that leaving the page need not wait for the whole fight.
        while not match.ending:
            match.play(await asyncio.to_thread(match.think))
        self.open(ReplayScreen(match.saved))
