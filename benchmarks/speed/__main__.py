"""Every figure for speed and memory, each measured beside what it is compared with.

python benchmarks/speed [PART...]
"""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from gunfight.data.garbage import collect_seldom

PARTS = "sight", "shot_card", "written_rules", "cursor", "start", "batches", "decisions", "largest"


def main(parts):
    if len(parts) == 1:
        collect_seldom()
        for row in import_module(parts[0]).rows():
            print("|", " | ".join(row), "|", flush=True)
        return
    print("| Work | gunfight | Beside | Result |", "|---" * 4 + "|", sep="\n", flush=True)
    # Each part has a process of its own, so that its caches start cold and its memory is its own.
    for part in parts or PARTS:
        subprocess.run([sys.executable, Path(__file__).parent, part], check=True)


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["GUNFIGHT_HOME"] = home
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed game is not compiled at each start.
        main(sys.argv[1:])
