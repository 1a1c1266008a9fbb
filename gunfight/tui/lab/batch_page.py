"""A batch as it runs, and what it has found."""

import asyncio
import json
from contextlib import closing
from threading import Event

from textual import work

from gunfight.data.errors import Mistake
from gunfight.files.disk.naming import named_path
from gunfight.files.disk.writing import write_atomically
from gunfight.lab.batch import all_cores, run_batch
from gunfight.lab.exports import as_csv, as_markdown, as_records
from gunfight.lab.findings import Findings, Totals
from gunfight.lab.report import Section, fallen_map, heat, laid_out, sections
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.parts.page import Page
from gunfight.tui.parts.picture import picture
from gunfight.tui.parts.questions import Ask
from gunfight.tui.parts.text import Row, Span, clipped, gauge, row, wrapped

_SECONDS_A_FRAME = 0.25
_KEYS = {
    "s": ("s", "shortest"),
    "l": ("l", "longest"),
    "f": ("f", "by seed"),
    "m": ("m", "map"),
    "x": ("x", "export"),
    "escape": ("Esc", "stop"),
}


class BatchPage(Page[None]):
    MOST_WIDTH = 120

    def __init__(self, findings: Findings) -> None:
        several = {"v": ("v", "rules")} if findings.totals[1:] else {}
        super().__init__(findings.batch.scenario.name, several | _KEYS)
        self.findings, self.running, self._stop = findings, True, Event()
        self._chosen, self._shows_map, self._notice = 0, False, ""

    def on_mount(self) -> None:
        self._frames = self.set_interval(_SECONDS_A_FRAME, self.redraw)
        self._run()

    def on_unmount(self) -> None:
        self._stop.set()

    def press(self, key: str) -> None:
        self._notice = ""
        if key == "escape" and not self.running:
            self.dismiss()
            return
        if key == "escape":
            self._stop.set()
        elif key == "v":
            self._chosen = (self._chosen + 1) % len(self.findings.totals)
        elif key == "m":
            self._shows_map, self.top = not self._shows_map, 0
        elif key == "f":
            seeds = self.findings.batch.seeds
            self.app.push_screen(Ask("Which seed?", about=f"From {seeds[0]} to {seeds[-1]}."), self._open_typed)
        elif key == "x" and self.findings.fights:
            self._export()
        elif self.findings.fights:
            self._open(self._totals.shortest if key == "s" else self._totals.longest)
        self.redraw()

    def body(self, width: int, height: int) -> list[Row]:
        findings, wanted = self.findings, len(self.findings.batch.seeds)
        state = "stopping" if self.running and self._stop.is_set() else f"{findings.seconds:.0f} s"
        rows = [[*gauge(findings.fights, wanted, 20, "key"), Span(f" {findings.fights} of {wanted} fights, {state}")]]
        if findings.totals[1:]:
            rows.append(row(clipped(f"Fights and the map open under {self._totals.variant.label}.", width), "quiet"))
        rows += wrapped(self._notice, width, "warn")
        if findings.fights and self._shows_map:
            marks = {
                cell: Span(f"{n} ", f"bold bright on {_paper(n)}")
                for cell, n in sorted(heat(self._totals).items(), key=lambda pair: pair[1])
            }
            board = findings.batch.scenario.map.board
            rows += wrapped(f"Where fighters fell. {fallen_map(findings, self._totals).verdict}", width)
            return rows + picture(board, width, board.height, marks)
        for section in sections(findings, running=self.running):
            rows += _section(section, width)
        return rows + [[]] * (height - len(rows))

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
        self.running, self._keys = False, self._keys | {"escape": ("Esc", "back")}
        self._frames.stop()
        self.redraw()

    def _open_typed(self, seed: str | None) -> None:
        if seed and seed.isdecimal() and int(seed) in self.findings.batch.seeds:
            self._open(int(seed))
        elif seed:
            self._notice = f"{seed} is not one of this batch's seeds."
            self.redraw()

    @work(exclusive=True, group="replay")
    async def _open(self, seed: int) -> None:
        match = self.findings.batch.match(self._totals.variant, seed)
        # A command at a time, so that leaving the page need not wait for the whole fight.
        while not match.ending:
            match.play(await asyncio.to_thread(match.think))
        self.app.push_screen(ReplayScreen(match.saved))

    def _export(self) -> None:
        findings = self.findings
        texts = {".md": as_markdown(findings), ".csv": as_csv(findings), ".json": json.dumps(as_records(findings))}
        try:
            for suffix, text in texts.items():
                write_atomically(path := named_path("exports", f"{findings.batch.scenario.name} batch", suffix), text)
            self._notice = f"Markdown, CSV and JSON are in {path.parent}"
        except OSError as error:
            self._notice = f"It could not be written: {error.strerror}."


def _paper(level: int) -> str:
    return ("fire-paper", "zone-paper", "enemy-paper")[(level - 1) // 3]


def _section(section: Section, width: int) -> list[Row]:
    rows = [[], *wrapped(section.title, width, "bold key"), *wrapped(section.verdict, width)]
    for note in section.notes:
        rows += wrapped(note, width, "warn")
    rows += [[Span(label, "quiet"), Span(text, "bright")] for label, text in laid_out(section, width)]
    return rows + [row(line, "friend") for line in section.plot]
