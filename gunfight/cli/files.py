"""`sight`, `list` and `check`: looking at files without playing them."""

import re
from pathlib import Path
from typing import Annotated

import typer

from gunfight.cli.common import AsJson, print_json
from gunfight.data.errors import Mistake

_COVER_MARKS = {"none": ".", "soft": "s", "half": "h", "slit": "S"}


def sight(
    map_name: Annotated[str, typer.Argument(metavar="MAP", help="A name from 'gunfight list', or a path.")],
    at: Annotated[str, typer.Argument(metavar="X,Y", help="Column and row, from 0,0 at the top left.")],
    as_json: AsJson = False,
) -> None:
    """Show a map as seen from one cell, with the cover in each."""
    from gunfight.files.content.maps import load_map
    from gunfight.grid.board import cells_of
    from gunfight.grid.field_of_view import field_of_view

    board = load_map(map_name).board
    if not (numbers := re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", at)):
        raise Mistake(f"{at!r} should be a column and a row, such as 3,4")
    origin = int(numbers[1]), int(numbers[2])
    if origin not in board:
        raise Mistake(f"{at} is off the map, which runs from 0,0 to {board.width - 1},{board.height - 1}")
    open_to_people = ~board.layer("opaque") & (board.layer("walk") != "no")
    if not open_to_people[origin[::-1]]:
        raise Mistake(f"{at} is a {board[origin].name}; choose a cell that someone could be in")
    around = field_of_view(board, origin)
    visible = {cell: around.cover(cell).word for cell in cells_of(around.clear & open_to_people)}
    if as_json:
        print_json({"visible": [{"at": cell, "cover": cover} for cell, cover in visible.items()]})
        return

    def mark(cell: tuple[int, int]) -> str:
        if cell == origin:
            return "@"
        if not board[cell].standable or board[cell].opaque:
            return board[cell].glyph
        return _COVER_MARKS[visible[cell]] if cell in visible else " "

    for y in range(board.height):
        typer.echo(" ".join(mark((x, y)) for x in range(board.width)).rstrip())
    typer.echo("\n@ you   . no cover   s soft   h half   S slit   blank: out of sight")


def list_names(as_json: AsJson = False) -> None:
    """List the rulesets, scenarios, maps, campaigns and fighters of the bestiary that can be named."""
    from gunfight.campaign.content import campaign_files
    from gunfight.files.content.bestiary import bestiary
    from gunfight.files.content.house_rules import rules_names
    from gunfight.files.disk.folders import named_files, user_folder

    names = {"rules": rules_names(), "scenarios": list(named_files("scenarios")), "maps": list(named_files("maps"))}
    names["campaigns"] = list(campaign_files())
    try:
        names["bestiary"] = list(bestiary())
    except Mistake as mistake:
        names["bestiary"] = []
        typer.echo(mistake, err=True)
    if as_json:
        print_json(names)
        return
    for kind, found in names.items():
        typer.echo(f"{kind:10} {', '.join(found) or 'none yet'}")
    typer.echo(f"\nYour own go in the folders rules, scenarios, maps, campaigns and bestiary under {user_folder()}")


def check(paths: Annotated[list[Path], typer.Argument(metavar="FILE...")]) -> None:
    """Check maps, scenarios, bestiaries, house rules, campaigns and saves for mistakes."""
    from gunfight.campaign.checking import check_campaign, is_a_campaign
    from gunfight.files.checking import check_file, warnings_about

    mistakes = []
    for path in paths:
        try:
            if is_a_campaign(path):
                typer.echo(f"{path}: ok, {check_campaign(path)}")
                continue
            typer.echo(f"{path}: ok, {check_file(path)}")
            for place, problem in warnings_about(path):
                typer.echo(f"{path}: warning: {place}: {problem}")
        except Mistake as mistake:
            mistakes.append(str(mistake))
    if mistakes:
        raise Mistake("\n".join(mistakes))
