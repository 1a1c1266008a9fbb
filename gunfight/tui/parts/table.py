"""Textual's table, for figures that are only read. Its cells are spans, so none is read as markup."""

from collections.abc import Sequence

from rich.text import Text
from textual.widgets import DataTable

from gunfight.tui.parts.text import Row
from gunfight.tui.parts.theme import style_of


class Table(DataTable[Text], can_focus=False):
    """It is as tall as its rows, so the page that it is on does the scrolling."""

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(cursor_type="none", id=id)

    def fill(self, headings: Sequence[str], rows: Sequence[Sequence[Row]], *, figures: Sequence[str] = ()) -> None:
        """The columns that are named in `figures` are set to the right."""

        def cell(spans: Row, heading: str) -> Text:
            parts = ((span.text, style_of(span.ink, self.app.theme)) for span in spans)
            return Text.assemble(*parts, justify="right" if heading in figures else "left")

        lines = [[cell(*both) for both in zip(cells, headings, strict=True)] for cells in rows]
        self.clear(columns=True)
        for place, name in enumerate(headings):
            # Textual measures a column late, and keeps whatever it has drawn by then at the wrong width.
            heading = Text(name, justify="right" if name in figures else "left")
            self.add_column(heading, width=max(text.cell_len for text in (heading, *(line[place] for line in lines))))
        self.add_rows(lines)
