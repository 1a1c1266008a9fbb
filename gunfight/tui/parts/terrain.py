"""How each kind of terrain is drawn."""

from gunfight.tui.parts.text import Span

LOOKS = {
    "floor": Span("· ", "floor"),
    "objective": Span("◆ ", "key"),
    "stone wall": Span("██", "stone"),
    "concrete wall": Span("██", "steel"),
    "brick wall": Span("▓▓", "brick"),
    "wooden wall": Span("▒▒", "wood"),
    "closed door": Span("▐▌", "wood"),
    "open door": Span("╱ ", "wood"),
    "doorway": Span("_ ", "wood"),
    "window": Span("┄┄", "glass"),
    "firing slit": Span("╪╪", "stone"),
    "crate": Span("▤▤", "wood"),
    "low wall": Span("▄▄", "sand"),
    "table": Span("╥╥", "wood"),
    "car": Span("▟▙", "steel"),
    "fuel drum": Span("()", "drum"),
    "brush": Span("ψψ", "leaf"),
    "rough ground": Span("≈≈", "water"),
}
STEEL = Span("▓▓", "steel")


def terrain_look(name: str) -> Span:
    """Each gauge of steel has a name of its own, and they all look alike."""
    return LOOKS.get(name, STEEL)
