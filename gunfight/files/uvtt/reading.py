"""A Universal VTT file, as line segments in grid squares from the map's top left corner."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, model_validator

from gunfight.data.errors import FileMistake
from gunfight.data.model import check
from gunfight.data.record import Record
from gunfight.files.content.maps import MOST_CELLS_A_SIDE
from gunfight.files.uvtt.outlines import Outline, Point, walls_and_furniture

Segment = tuple[Point, Point]

MOST_BYTES = 200_000_000
MOST_SQUARES = (MOST_CELLS_A_SIDE - 1) // 2
MOST_POINTS = 100_000

_Number = Annotated[float, Field(ge=-1e6, le=1e6)]


class _Part(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, part: object) -> object:
        """Some programs write null for what a map does not have."""
        return {key: value for key, value in part.items() if value is not None} if isinstance(part, dict) else part


class _Point(_Part):
    x: _Number = 0
    y: _Number = 0


class _Resolution(_Part):
    map_origin: _Point = _Point()
    map_size: _Point


class _Portal(_Part):
    bounds: tuple[_Point, _Point]
    closed: bool = True


class _File(_Part):
    resolution: _Resolution
    line_of_sight: list[list[_Point]] = []
    objects_line_of_sight: list[list[_Point]] = []
    portals: list[_Portal] = []
    lights: list[object] = []


class Drawing(Record):
    width: int
    height: int
    walls: list[Segment]
    doors: list[Segment]
    windows: list[Segment]
    thick_walls: list[Outline]
    """Those drawn as outlines. Their edges are among the `walls`."""
    objects: list[Outline]
    cropped: int
    """How many walls and portals lay wholly outside the map."""
    lights: int


def read_drawing(path: Path) -> Drawing:
    written = _read(path)
    size, origin = written.resolution.map_size, written.resolution.map_origin
    width, height = round(size.x), round(size.y)
    if not (2 <= width <= MOST_SQUARES and 2 <= height <= MOST_SQUARES):
        problem = f"is {width}x{height} squares; the limit is from 2 to {MOST_SQUARES} a side"
        raise FileMistake(str(path), [("resolution.map_size", problem)])
    if sum(map(len, written.line_of_sight + written.objects_line_of_sight)) + len(written.portals) > MOST_POINTS:
        raise FileMistake(str(path), [("line_of_sight", f"is over the limit of {MOST_POINTS:,} points")])

    def placed(points: Sequence[_Point]) -> list[Point]:
        return [complex(point.x - origin.x, point.y - origin.y) for point in points]

    lines = [placed(line) for line in written.line_of_sight if len(line) > 1]
    objects = [placed(outline) for outline in written.objects_line_of_sight if outline]
    thick_walls: list[Outline] = []
    if not lines:
        thick_walls, objects = walls_and_furniture(objects)
    lines += [[*outline, outline[0]] for outline in thick_walls]
    doors = [placed(portal.bounds) for portal in written.portals if portal.closed]
    windows = [placed(portal.bounds) for portal in written.portals if not portal.closed]
    every = [[pair for line in kind for pair in pairwise(line)] for kind in (lines, doors, windows)]
    inside = [[part for segment in kind for part in _clipped(segment, width, height)] for kind in every]
    cropped = sum(start != end for kind in every for start, end in kind) - sum(map(len, inside))
    return Drawing(width, height, inside[0], inside[1], inside[2], thick_walls, objects, cropped, len(written.lights))


def _read(path: Path) -> _File:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise FileMistake(str(path), [("", "is over the limit of 200 MB for an imported map")])
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise FileMistake(str(path), [("", f"cannot be read: {error.strerror}")]) from error
    except (ValueError, RecursionError) as error:
        raise FileMistake(str(path), [("", f"is not a Universal VTT map, which is JSON: {error}")]) from error
    return check(_File, document, str(path))


def _clipped(segment: Segment, width: int, height: int) -> Iterator[Segment]:
    """The part within the map, or just outside it, where a wall on its very edge may have been drawn."""
    start, end = segment
    run = end - start
    first, last = 0.0, 1.0
    for at, along, size in (start.real, run.real, width), (start.imag, run.imag, height):
        if along:
            enters, leaves = sorted(((-0.4 - at) / along, (size + 0.4 - at) / along))
            first, last = max(first, enters), min(last, leaves)
        elif not -0.4 <= at <= size + 0.4:
            return
    if run and first < last:
        yield start + first * run, start + last * run
