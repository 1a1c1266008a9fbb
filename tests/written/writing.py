"""House-rules files written inside a test, each in the test's own home folder."""

import os
from pathlib import Path
from textwrap import dedent

from arena import Arena, ask, only

from gunfight.engine.state import events as e


def written(text, base="blank", name="mine"):
    """Returns its path."""
    path = Path(os.environ["GUNFIGHT_HOME"]).with_name(f"{name}.toml")
    path.write_text(f"extends = '{base}'\n{dedent(text)}", encoding="utf-8")
    return str(path)


def rule(when, *keys, name="test"):
    return "\n".join([f"[rule.{name}]", f"when = '{when}'", *keys, ""])


def fight(*tables, grid="A...Z", base="blank", **more):
    """Under `blank`, a d20 hits on 10, a pistol does 1d6, and everyone has 10 hp."""
    return Arena(grid, written("\n".join(tables), base), **more)


def asked(*tables, base="blank", weapon="pistol", **question):
    return ask(written("\n".join(tables), base), weapon, **question)


def applied(events):
    """The rules that came into play, in order."""
    return [event.rule for event in only(e.Applied, events) if event.counted]


def harms(events):
    return [event.amount for event in only(e.Harmed, events)]
