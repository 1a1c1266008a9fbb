"""A batch as it runs, and what it has found."""

import asyncio
import json
from contextlib import closing
from threading import Event
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.data.errors import Mistake
from gunfight.files.disk.naming import named_path
from gunfight.files.disk.writing import write_atomically
from gunfight.lab.batch import all_cores, run_batch
from gunfight.lab.exports import as_csv, as_markdown, as_records
from gunfight.lab.findings import Findings, Totals
from gunfight.lab.report import Section, fallen_map, heat, laid_out, sections
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.picture import picture
from gunfight.tui.parts.questions import Ask
from gunfight.tui.parts.text import Row, Span, clipped, gauge, row, wrapped
from gunfight.tui.parts.widgets import Flow, Label, Scroller

_SECONDS_A_FRAME = 0.25


class BatchPage(Dialog[None]):
    DEFAULT_CLASSES = "wide tall"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "next_rules", "rules", id="batch.rules"),
        Binding("s", "open_fight('shortest')", "shortest", id="batch.shortest"),
        Binding("l", "open_fight('longest')", "longest", id="batch.longest"),
        Binding("f", "ask_for_a_seed", "by seed", id="batch.seed"),
        Binding("m", "switch_the_map", "map", id="batch.map"),
        Binding("x", "export", "export", id="batch.export"),
        Binding("escape", "stop", "stop", id="menu.back"),
        BACK,
    ]

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings.batch.scenario.name)
        self.findings, self.running, self._stop = findings, True, Event()
        self._chosen, self._shows_map, self._notice = 0, False, ""
        self._progress, self._found = Label(), Label()

    def body(self) -> ComposeResult:
        yield from (self._progress, Scroller(self._found))

    def on_mount(self) -> None:
        self._frames = self.set_interval(_SECONDS_A_FRAME, self.redraw)
        self.draw()
        self._run()

    def on_unmount(self) -> None:
        self._stop.set()

    def draw(self) -> None:
        self._progress.update(Flow(self._progress_rows))
        self._found.update(Flow(self._map_rows if self.findings.fights and self._shows_map else self._report_rows))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"stop": self.running, "next_rules": len(self.findings.totals) > 1}.get(action, True)

    def action_stop(self) -> None:
        self._stop.set()
        self._say("")

    def action_next_rules(self) -> None:
        self._chosen = (self._chosen + 1) % len(self.findings.totals)
        self._say("")

    def action_switch_the_map(self) -> None:
        self._shows_map = not self._shows_map
        self.query_one(Scroller).scroll_home()
        self._say("")

    def action_ask_for_a_seed(self) -> None:
        seeds = self.findings.batch.seeds
        Ask("Which seed?", about=f"From {seeds[0]} to {seeds[-1]}.").ask(self.app, self._open_typed)

    def action_open_fight(self, which: str) -> None:
        if self.findings.fights:
            self._open(self._totals.shortest if which == "shortest" else self._totals.longest)

    def action_export(self) -> None:
        if not (findings := self.findings).fights:
            return
        texts = {".md": as_markdown(findings), ".csv": as_csv(findings), ".json": json.dumps(as_records(findings))}
        try:
            for suffix, text in texts.items():
                write_atomically(path := named_path("exports", f"{findings.batch.scenario.name} batch", suffix), text)
            self._say(f"Markdown, CSV and JSON are in {path.parent}")
        except OSError as error:
            self._say(f"It could not be written: {error.strerror}.")

    def _say(self, notice: str) -> None:
        self._notice = notice
        self.redraw()

    def _progress_rows(self, width: int) -> list[Row]:
        findings, wanted = self.findings, len(self.findings.batch.seeds)
        state = "stopping" if self.running and self._stop.is_set() else f"{findings.seconds:.0f} s"
        rows = [[*gauge(findings.fights, wanted, 20, "key"), Span(f" {findings.fights} of {wanted} fights, {state}")]]
        if findings.totals[1:]:
            rows.append(row(clipped(f"Fights and the map open under {self._totals.variant.label}.", width), "quiet"))
        return rows + wrapped(self._notice, width, "warn")

    def _map_rows(self, width: int) -> list[Row]:
        hottest_last = sorted(heat(self._totals).items(), key=lambda pair: pair[1])
        marks = {cell: Span(f"{n} ", f"bold bright on {_paper(n)}") for cell, n in hottest_last}
        board = self.findings.batch.scenario.map.board
        rows = wrapped(f"Where fighters fell. {fallen_map(self.findings, self._totals).verdict}", width)
        return rows + picture(board, width, board.height, marks)

    def _report_rows(self, width: int) -> list[Row]:
        return [spans for one in sections(self.findings, running=self.running) for spans in _section(one, width)]

    @property
    def _totals(self) -> Totals:
        return self.findings.totals[self._chosen]

    @work(thread=True)
    def _run(self) -> None:
        """On a thread of its own. What it hands over with `call_later` is dropped once the page has gone."""
        try:
            with closing(run_batch(self.findings.batch, all_cores(), self._stop)) as fights:
                for results in fights:
                    self.call_later(self.findings.add, results)
        except Mistake as mistake:
            self._notice = f"Stopped: {mistake}."
        self.call_later(self._finish)

    def _finish(self) -> None:
        self.running = False
        self.refresh_bindings()
        self._frames.stop()
        self.redraw()

    def _open_typed(self, seed: str) -> None:
        if seed.isdecimal() and int(seed) in self.findings.batch.seeds:
            self._open(int(seed))
        elif seed:
            self._say(f"{seed} is not one of this batch's seeds.")

    @work(exclusive=True, group="replay")
    async def _open(self, seed: int) -> None:
        match = self.findings.batch.match(self._totals.variant, seed)
        # A command at a time, so that leaving the page need not wait for the whole fight.
        while not match.ending:
            match.play(await asyncio.to_thread(match.think))
        self.open(ReplayScreen(match.saved))


def _paper(level: int) -> str:
    return ("fire-paper", "zone-paper", "enemy-paper")[(level - 1) // 3]


def _section(section: Section, width: int) -> list[Row]:
    rows = [[], *wrapped(section.title, width, "bold key"), *wrapped(section.verdict, width)]
    for note in section.notes:
        rows += wrapped(note, width, "warn")
    rows += [[Span(label, "quiet"), Span(text, "bright")] for label, text in laid_out(section, width)]
    return rows + [row(line, "friend") for line in section.plot]
