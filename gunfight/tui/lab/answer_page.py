"""What the pages that work out an answer have in common: a line of news, the report, and exporting it."""

import json
from collections.abc import Iterable
from threading import Event

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding

from gunfight.data.errors import Mistake
from gunfight.files.disk.naming import named_path
from gunfight.files.disk.writing import write_atomically
from gunfight.lab.report.model import Report
from gunfight.lab.report.writing import written_for
from gunfight.tui.lab.report_view import ReportView
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.widgets import Label, Scroller

EXPORT = Binding("x", "export", "export", id="batch.export")

_SECONDS_A_FRAME = 0.5


class AnswerPage(Dialog[None]):
    DEFAULT_CLASSES = "wide tall"

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.running, self.stop = True, Event()
        self.news, self.view = Label(), ReportView()
        self._notice = Label(classes="warn")
        self._notice.display = False

    def work_out(self) -> None:
        """On a thread of its own, until `stop` is set. What it hands over with `call_later` is dropped once the page
        has gone."""
        raise NotImplementedError

    def finish(self) -> None:
        """Show the answer."""
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield from (self.news, self._notice, Scroller(self.view))

    def on_mount(self) -> None:
        self._frames = self.set_interval(_SECONDS_A_FRAME, self.redraw)
        self.draw()
        self._run()

    def on_unmount(self) -> None:
        self.stop.set()

    def say(self, notice: str) -> None:
        self._notice.update(notice)
        self._notice.display = bool(notice)

    def export(self, name: str, report: Report, rows: Iterable[str], records: object) -> None:
        try:
            for suffix in ".html", ".md":
                write_atomically(path := named_path("exports", name, suffix), written_for(path, report))
            write_atomically(named_path("exports", name, ".csv"), rows)
            write_atomically(named_path("exports", name, ".json"), json.dumps(records))
            self.say(f"A page to post, Markdown, CSV and JSON are in {path.parent}")
        except OSError as error:
            self.say(f"It could not be written: {error.strerror}.")

    @work(thread=True)
    def _run(self) -> None:
        try:
            self.work_out()
        except Mistake as mistake:
            self.call_later(self.say, f"Stopped: {mistake}.")
        self.call_later(self._finish)

    def _finish(self) -> None:
        self.running = False
        self.refresh_bindings()
        self._frames.stop()
        self.finish()
        self.redraw()
