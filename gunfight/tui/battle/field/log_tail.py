"""The end of the log, as it is shown under the map."""

from gunfight.data.record import replace
from gunfight.match.log.lines import Line, Tone
from gunfight.tui.parts.text import Row, wrapped

INKS = {
    Tone.PLAIN: "",
    Tone.QUIET: "quiet",
    Tone.NOTICE: "warn",
    Tone.GOOD: "good",
    Tone.BAD: "bad",
    Tone.HEADING: "bold bright",
}


def log_tail(lines: list[Line], width: int, height: int) -> list[Row]:
    """The newest lines. Where there is little room, moves give way to what matters more."""
    numbered = [(index, line) for index, line in enumerate(lines) if line.text]
    if height < 6:
        numbered = [(index, line) for index, line in numbered[-40:] if line.tone is not Tone.QUIET]
    rows = [
        [replace(spans[0], click=f"line:{index}")]
        for index, line in numbered[-height:]
        for spans in wrapped(line.text, width, INKS[line.tone], indent=" ", hang="  ")
    ]
    rows = rows[-height:] if height > 0 else []
    if rows and (first := rows[0][0]).text.startswith("   "):  # The start of its sentence has no room.
        rows[0] = [replace(first, text=f"...{first.text[3:]}")]
    return rows
