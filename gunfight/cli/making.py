"""`edit` and `import`: making a battlefield."""

from pathlib import Path
from typing import Annotated

import typer

from gunfight.cli.play import Ascii, run_screens
from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown


def edit(
    name: Annotated[str, typer.Argument(metavar="[MAP|SCENARIO]", help="A name, or a .toml path, new or old.")] = "",
    ascii_only: Ascii = False,
) -> None:
    """Draw a map, or build a scenario."""
    from gunfight.files.editing.draft import Draft
    from gunfight.tui.editor.screen import Editor

    draft = Draft.named(name) if name else Draft()
    run_screens(lambda: Editor(draft), ascii_only=ascii_only)


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .dd2vtt, .uvtt or .df2vtt file.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="MAP", dir_okay=False, help="The map to write.")],
    walls: Annotated[str, typer.Option(metavar="MATERIAL", help="Such as stone, brick or wooden.")] = "stone",
    force: Annotated[bool, typer.Option("--force", help="Overwrite MAP if it exists.")] = False,
) -> None:
    """Turn a Universal VTT battle map into a map."""
    from gunfight.cli.common import write_file
    from gunfight.files.disk.typed_paths import is_same_file, typed_path
    from gunfight.files.editing.toml_writing import table_text
    from gunfight.files.uvtt.importing import MATERIALS, import_map

    material = {"wood": "wooden"}.get(slug(walls), slug(walls))
    if material not in MATERIALS:
        raise Mistake(unknown("wall material", walls, MATERIALS))
    file, output = typed_path(str(file)), typed_path(str(output))
    if is_same_file(file, output):
        raise Mistake(f"{output} is the file being imported; give the map another name")
    if output.exists() and not force:
        raise Mistake(f"{output} exists already; give another name, or --force to overwrite it")
    imported = import_map(file, material)
    board = imported.map.board
    write_file(output, table_text(imported.map.table))
    typer.echo(f"{output}: {board.width}x{board.height} cells of 2.5 ft, with {material} walls.")
    typer.echo("".join(f"  {note}\n" for note in imported.notes), nl=False)
