"""The command that repeats a report."""

import shlex
from collections.abc import Mapping, Sequence


def command_line(command: str, names: Sequence[str], options: Mapping[str, object]) -> str:
    """Quoted for a shell. An option with no value is left out, and one with a tuple is given once for each."""
    words = []
    for option, given in options.items():
        for value in given if isinstance(given, tuple) else [given] if given else []:
            words += [option, str(value)]
    # A name that looks like an option has to come after `--`.
    words = [*words, "--", *names] if any(name.startswith("-") for name in names) else [*names, *words]
    return shlex.join(["gunfight", command, *words])
