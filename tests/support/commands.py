"""Running `gunfight` in this process."""

import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO

from gunfight.cli.main import main


@dataclass
class Ran:
    status: int
    out: str
    err: str


def gunfight(line, *more):
    out, err, status = StringIO(), StringIO(), None
    with redirect_stdout(out), redirect_stderr(err):
        try:
            main([*shlex.split(line), *map(str, more)])
        except SystemExit as leaving:
            status = leaving.code
    return Ran(status, out.getvalue(), err.getvalue())


def as_json(line, *more):
    ran = gunfight(line, *more, "--json")
    assert ran.status == 0, ran.err
    return json.loads(ran.out)
