"""A cursor move with a cone and its card, at each zoom, against rebuilding the same map as one `Static`."""

import asyncio
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from measuring import slow_end
from rich.text import Text
from terminal import cost_of_key, running
from textual.app import App
from textual.widgets import Static

from gunfight.engine.state.commands import Shape
from gunfight.files.content.deployment import deploy
from gunfight.files.content.maps import Map
from gunfight.files.content.scenarios import scenario_from
from gunfight.files.preferences import Preferences
from gunfight.grid.board import cells_of
from gunfight.grid.generate import generate
from gunfight.match.match import Match
from gunfight.tui.app import GunfightApp
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.parts.sprites import ZOOMS, drawn
from gunfight.tui.parts.theme import NIGHT, style_of

SIZE = 200, 52
"""The whole of an 80x40 map shows at the smallest zoom."""
LAP = [key for key in ("up", "right", "down", "left") for _ in range(9)]
MOVES = 108


class Rebuilt(App):
    def __init__(self, frames):
        super().__init__()
        self.frames = cycle(frames)

    def compose(self):
        yield Static()

    def on_key(self):
        text = Text(no_wrap=True)
        for row in next(self.frames):
            for span in row:
                text.append(span.text, style_of(f"on unlit {span.ink}", NIGHT.name))
            text.append("\n")
        self.query_one(Static).update(text)


def cell_by_cell(view):
    """The lines that the map is showing, with the spans of each cell."""
    rows = ([drawn(tile, view.zoom) for tile in row] for row in view.tiles)
    lines = [[span for cell in row for span in cell[line]] for row in rows for line in range(view.zoom.lines)]
    return lines[: view.size.height]


def face_to_face():
    """Eight machine-gunners a side, on scattered cover, a dozen cells apart."""
    field = Map("Field", generate("open ground", 1, 80, 40))
    floor = cells_of(field.board.layer("glyph") == ".")
    lines = ([cell for cell in floor if cell[0] == x and cell[1] > 12][:16:2] for x in (34, 46))
    squads = ([{"name": f"{x},{y}", "at": [x, y], "weapons": ["machine-gun"]} for x, y in line] for line in lines)
    sides = [{"name": name, "fighter": squad} for name, squad in zip(("Blue", "Red"), squads, strict=True)]
    return deploy(scenario_from({"map": field.table, "side": sides, "placing": False}, Path("field")))


async def measure(zoom):
    screen = BattleScreen(Match.start(face_to_face(), 0, ["idle"]))
    screen.field.map.chosen_zoom = zoom
    times, frames = [], []
    async with running(app := GunfightApp(Preferences(animation="off"), lambda: screen), SIZE) as pilot:
        await pilot.pause(0.5)
        selection = screen.selection
        selection.point_at((42, 24))
        await cost_of_key(app, "s")
        for key in islice(cycle(LAP), MOVES):
            times.append(await cost_of_key(app, key))
            assert selection.preview.mode.shape is Shape.CONE
            assert selection.preview.forecast
            frames.append(cell_by_cell(screen.field.map))
    async with running(app := Rebuilt(frames), SIZE) as pilot:
        await pilot.pause(0.5)
        return times, [await cost_of_key(app, "up") for _ in range(20)]


def rows():
    for zoom in ZOOMS:
        ours, theirs = asyncio.run(measure(zoom))
        work = f"A cursor move, with a cone and its card, in cells of {zoom.columns}x{zoom.lines}"
        times = f"{median(ours):.1f} ms, and {slow_end(ours):.1f} at the 95th percentile"
        yield (
            work,
            times,
            f"one `Static`, {median(theirs):.0f} ms",
            f"{median(theirs) / median(ours):.1f} times as fast",
        )
